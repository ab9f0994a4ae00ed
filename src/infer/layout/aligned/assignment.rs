//! Assigns the words of a line to columns, by a beam search for the assignment of least cost. It recovers the cells of
//! rows in which a value overflows and displaces those after it.

use super::column::Column;
use super::words::Word;

/// The number of partial assignments that are kept after each word.
const BEAM_WIDTH: usize = 4;
/// The widest gap after an overflowing value.
const MAX_OVERFLOW_GAP: usize = 2;

/// The cost of a value that is displaced as far as the previous one.
const SHIFTED_COST: f32 = 0.2;
/// The cost of a value that overlaps its column but is at neither edge.
const UNALIGNED_COST: f32 = 0.6;
/// The cost of a value that directly follows an overflowing one.
const DISPLACED_COST: f32 = 0.7;
/// The cost of a value outside its column, to which each position of distance adds [`DISTANCE_COST`].
const OUTSIDE_COST: f32 = 1.0;
const DISTANCE_COST: f32 = 0.15;
/// The cost of a space in a column of single words, a wide gap inside a value, or a word in the next column.
const VIOLATION_COST: f32 = 2.0;
/// The cost of an empty cell in a required column.
const MISSING_VALUE_COST: f32 = 1.7;
/// The cost of an empty cell while it is unknown whether the column is required.
const UNKNOWN_EMPTY_COST: f32 = 0.3;
/// The cost of a row may be this much per value.
const MAX_COST_PER_VALUE: f32 = 0.9;

/// The best assignment of one line.
pub(super) struct RowFit {
    /// One entry per column.
    pub cells: Vec<Option<Word>>,
    pub cost: f32,
    /// Whether single spaces separate all words, and a value before the last has several, as in a sentence.
    is_unpadded_text: bool,
}

impl RowFit {
    fn count_values(&self) -> usize {
        self.cells.iter().flatten().count()
    }

    pub fn is_row(&self) -> bool {
        let value_count = self.count_values();
        let max_cost_per_value = if self.is_unpadded_text { SHIFTED_COST } else { MAX_COST_PER_VALUE };
        (value_count >= 2 || self.cost == 0.0) && self.cost <= max_cost_per_value * value_count as f32
    }
}

/// The assignment of one word, and through `parent` of all words before it.
#[derive(Clone, Copy)]
struct Step {
    column_index: usize,
    /// How far the word's cell is displaced to the right.
    shift: usize,
    cost: f32,
    /// The index of the previous word's step.
    parent: usize,
}

pub(super) fn assign_words(words: &[Word], columns: &[Column]) -> RowFit {
    let (mut steps, mut beam_start, mut candidates) = (Vec::<Step>::new(), 0, Vec::new());
    for (word_index, word) in words.iter().enumerate() {
        match word_index.checked_sub(1) {
            None => propose_new_cells(word, None, columns, &mut candidates),
            Some(previous_index) => {
                for (parent, &step) in steps.iter().enumerate().skip(beam_start) {
                    let (previous_word, step) = (&words[previous_index], Step { parent, ..step });
                    let cost = step.cost + compute_continuation_cost(word, previous_word, step, columns);
                    candidates.push(Step { cost, ..step });
                    propose_new_cells(word, Some((previous_word, step)), columns, &mut candidates);
                }
            }
        }
        beam_start = steps.len();
        candidates.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        for candidate in candidates.drain(..) {
            let beam = &steps[beam_start..];
            if beam.len() < BEAM_WIDTH && beam.iter().all(|step| step.column_index != candidate.column_index) {
                steps.push(candidate);
            }
        }
    }
    let compute_total_cost =
        |step: &Step| step.cost + columns[step.column_index + 1..].iter().map(get_empty_cost).sum::<f32>();
    let final_costs = (beam_start..steps.len()).map(|index| (index, compute_total_cost(&steps[index])));
    let (mut index, cost) = final_costs.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((0, f32::INFINITY));
    let mut cells: Vec<Option<Word>> = vec![None; columns.len()];
    for word in words.iter().rev() {
        let mut cell = word.clone();
        cells[steps[index].column_index].take().inspect(|rest| cell.extend_to(rest));
        cells[steps[index].column_index] = Some(cell);
        index = steps[index].parent;
    }
    let has_inner_phrase = cells
        .iter()
        .rev()
        .skip(1)
        .flatten()
        .any(|cell| words.iter().any(|word| cell.start < word.start && word.end <= cell.end));
    let is_unpadded_text = words.array_windows().all(|[left, right]| right.start == left.end + 1) && has_inner_phrase;
    RowFit { cells, cost, is_unpadded_text }
}

/// Appends to `candidates` the steps in which `word` starts a cell in a column after that of `previous`.
fn propose_new_cells(word: &Word, previous: Option<(&Word, Step)>, columns: &[Column], candidates: &mut Vec<Step>) {
    let (first_index, mut base_cost, parent) =
        previous.map_or((0, 0.0, 0), |(_, step)| (step.column_index + 1, step.cost, step.parent));
    for (column_index, column) in columns.iter().enumerate().skip(first_index) {
        let (position_cost, shift) = compute_position_cost(word, previous, column);
        candidates.push(Step { column_index, shift, cost: base_cost + position_cost, parent });
        if column.start >= word.end {
            break;
        }
        base_cost += get_empty_cost(column);
    }
}

/// Returns the cost of `word` as the first word of a value of `column`, and the displacement that this implies.
fn compute_position_cost(word: &Word, previous: Option<(&Word, Step)>, column: &Column) -> (f32, usize) {
    let is_aligned_after =
        |shift: usize| word.start >= shift && column.is_aligned(word.start - shift, word.end - shift);
    let is_padded = previous.is_some_and(|(previous_word, _)| word.start - previous_word.end > MAX_OVERFLOW_GAP);
    let offset = match (column.left_edge, column.right_edge) {
        (left_edge, Some(right_edge)) if left_edge.is_none() || is_padded => word.end.saturating_sub(right_edge),
        (left_edge, _) => word.start.saturating_sub(left_edge.unwrap_or(column.start)),
    };
    let distance = (column.start + 1).saturating_sub(word.end) + (word.start + 1).saturating_sub(column.end);
    let is_displaced = |previous_word: &Word| {
        offset > 0 && word.start > column.start && (!is_padded || previous_word.end >= column.start)
    };
    match previous {
        _ if is_aligned_after(0) => (0.0, 0),
        Some((_, step)) if is_aligned_after(step.shift) => (SHIFTED_COST, step.shift),
        _ if distance == 0 => (UNALIGNED_COST, offset),
        Some((previous_word, _)) if is_displaced(previous_word) => (DISPLACED_COST, offset),
        None if word.end <= column.start && column.left_edge.is_none() => (UNALIGNED_COST, 0),
        _ => (OUTSIDE_COST + DISTANCE_COST * distance as f32, offset),
    }
}

/// Returns the cost of `word` as a further word of the value that `step` assigned `previous_word` to.
fn compute_continuation_cost(word: &Word, previous_word: &Word, step: Step, columns: &[Column]) -> f32 {
    let (column, next_column) = (&columns[step.column_index], columns.get(step.column_index + 1));
    let gap = word.start - previous_word.end;
    // A displacement is unreliable until the edges are learned.
    let shift = if column.is_required.is_some() { step.shift } else { 0 };
    let is_in_next_column = next_column.is_some_and(|next| word.end > next.start + shift);
    // Dates pad a day or a year with a second space.
    let is_wide_gap = gap > 2 || (gap == 2 && word.start >= column.end);
    let violation_count =
        [!column.has_phrases, is_in_next_column, is_wide_gap].into_iter().filter(|&is_true| is_true).count();
    match next_column {
        // Free text in the last column costs the same for any number of words.
        None if column.has_phrases => f32::from(is_wide_gap) * SHIFTED_COST,
        None if !is_wide_gap => f32::from(previous_word.start <= column.end) * SHIFTED_COST,
        _ => VIOLATION_COST * violation_count as f32,
    }
}

fn get_empty_cost(column: &Column) -> f32 {
    column.is_required.map_or(UNKNOWN_EMPTY_COST, |is_required| f32::from(is_required) * MISSING_VALUE_COST)
}
