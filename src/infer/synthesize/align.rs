//! Alignment: proposes the decompositions of a column that the solver explores.
//!
//! Most structures are reachable through many sequences of splits. So when one split is clearly correct, few others
//! are proposed, and the remaining splits are found in the resulting columns.

use super::column::ColumnValue;
use super::decomposition::Decomposition;
use super::row::{UnitClass, UnitSplitter};
use super::structure::ValueStructure;
use super::table::{AlignmentAnchor, MIN_TALL_COLUMN_ROWS, TextCategory, UnitTable};
use super::{lists, splits, unions};
use crate::text::lexer::PatternId;

/// More aligned columns than this at one end of the rows are treated as a header.
const MAX_NON_HEADER_COLUMNS: usize = 4;

/// The decompositions that alignment proposes for one column.
pub(super) struct ProposedDecompositions<'a> {
    pub(super) decompositions: Vec<Decomposition<'a>>,
    /// Whether alignment failed on the values, so that the fAST search may find a better decomposition.
    pub(super) is_unaligned: bool,
    /// Whether the column must be decomposed regardless of cost.
    pub(super) is_required: bool,
}

pub(super) fn propose_decompositions<'a>(column: &[ColumnValue<'a>]) -> ProposedDecompositions<'a> {
    let from_decompositions =
        |decompositions| ProposedDecompositions { decompositions, is_unaligned: false, is_required: false };
    let mut splitter = UnitSplitter::new(column);
    let mut table = UnitTable::new(column, &splitter);
    if column.len() == 1 {
        return from_decompositions(lists::propose_lists(&table, |_| true));
    }
    if let Some(decomposition) = splits::split_brackets(&table.rows) {
        return ProposedDecompositions { is_required: true, ..from_decompositions(vec![decomposition]) };
    }
    let is_user_pattern = |anchor: &&AlignmentAnchor<'_>| {
        matches!(anchor.class, UnitClass::Pattern(PatternId::User(_))) && anchor.has_uniform_count()
    };
    if let Some(user_anchor) = table.anchors.iter().find(is_user_pattern) {
        return ProposedDecompositions {
            is_required: table.rows.iter().any(|row| row.units.len() > 1),
            ..from_decompositions(splits::split_at_anchor(&table.rows, user_anchor))
        };
    }
    // Inside a word, letters and digits often align by chance, so no split is clearly correct.
    let is_one_word = table.rows.iter().all(|row| matches!(&row.units[..], [unit] if unit.is_alphanumeric()));
    if is_one_word {
        splitter.joins_words = false;
        table = UnitTable::new(column, &splitter);
    }
    let (rows, text_category) = (&table.rows, table.text_category);
    let has_many_rows = rows.len() >= MIN_TALL_COLUMN_ROWS;
    let is_free_text = text_category == TextCategory::Sentences && has_many_rows;
    // An anchor with the same count in every row is outside any list or optional part.
    let has_uniform_anchor = !is_one_word
        && table.anchors.iter().any(|anchor| anchor.has_uniform_count() && anchor.class != UnitClass::Number);

    // A period may be a separator, so for lists, numbers that occur in only some rows are not joined.
    let list_table = splitter.without_unshared_numbers(column).map(|splitter| UnitTable::new(column, &splitter));
    let mut decompositions = lists::propose_lists(list_table.as_ref().unwrap_or(&table), |anchor| {
        anchor.has_uniform_count() || !(has_uniform_anchor || is_free_text)
    });
    let aligned = splits::split_aligned_units(rows);
    let is_unaligned =
        aligned.is_none() && text_category == TextCategory::Data && !has_uniform_anchor && !table.is_large;
    let split_cells = || splits::split_at_anchor(rows, table.find_delimiter()?).pop();
    if let Some(decomposition) = splits::split_common_affixes(rows).or(aligned).or_else(split_cells) {
        decompositions.push(decomposition);
        if !is_one_word {
            return from_decompositions(decompositions);
        }
    }

    let ends: Vec<Decomposition<'a>> = splits::split_aligned_ends(rows).collect();
    let has_header =
        ends.iter().any(|decomposition| decomposition.structure.collect_parts().len() > MAX_NON_HEADER_COLUMNS);
    decompositions.extend(ends);
    if table.is_large || (has_header && has_many_rows) {
        return from_decompositions(decompositions);
    }
    if is_free_text {
        // Split off a label, as in `kernel: …`, or a field before the first space.
        let labels = table
            .anchors
            .iter()
            .filter(|anchor| anchor.min_count > 0 && (anchor.has_uniform_count() || anchor.text == ":"));
        decompositions.extend(labels.filter_map(|anchor| splits::split_at_anchor(rows, anchor).into_iter().next()));
        decompositions.extend(splits::split_at_outer_spaces(rows).chain(unions::propose_unions(rows, has_many_rows)));
        return from_decompositions(decompositions);
    }
    let is_split_point = |anchor: &&AlignmentAnchor<'_>| match anchor.class {
        _ if anchor.has_uniform_count() => true,
        _ if has_uniform_anchor => false,
        UnitClass::Whitespace => text_category == TextCategory::Data,
        UnitClass::Word(_) => true,
        _ => text_category != TextCategory::Sentences || anchor.min_count > 0,
    };
    decompositions
        .extend(table.anchors.iter().filter(is_split_point).flat_map(|anchor| splits::split_at_anchor(rows, anchor)));
    if text_category != TextCategory::Data {
        decompositions.extend(splits::split_at_outer_spaces(rows));
    }
    if !has_header {
        decompositions.extend(unions::propose_unions(rows, has_many_rows));
    }
    if !has_uniform_anchor && text_category != TextCategory::Sentences {
        splitter.joins_words = false;
        decompositions.extend(splits::split_outer_units(&splitter.split_column(column), text_category));
    }
    // A sequence of only optional parts is an imprecise union: it also matches both parts or neither.
    let is_optional = |part: &ValueStructure<_>| matches!(part, ValueStructure::Optional(_));
    decompositions.retain(|decomposition| match &decomposition.structure {
        ValueStructure::Sequence(parts) => !parts.iter().all(is_optional),
        _ => true,
    });
    ProposedDecompositions { is_unaligned, ..from_decompositions(decompositions) }
}
