//! Simulates corrections of labeled tasks and exports their hypotheses, for `train_corrections.py` and `ablation.py`.
//!
//! With `--list-features`, prints the feature names in index order. Otherwise stdin is JSON: the model, the documents
//! and the tasks. Stdout is little-endian `f32`s. Each answer writes its task index, its kind, its F1 on the document,
//! the F1 of the previous regex on the sample, and its hypothesis count. Each hypothesis writes its F1 and features.

use std::io::{self, Write};

use rayon::prelude::*;
use rexample::document::{Document, Span};
use rexample::infer::correction_training::{
    CORRECTION_FEATURE_NAMES, CorrectionModel, CorrectionOptions, CorrectionResult, SimulatedUser,
};
use serde::Deserialize;

#[derive(Deserialize)]
struct Input {
    /// The text of `correction_weights.tsv`.
    model: String,
    uses_mutations: bool,
    documents: Vec<String>,
    tasks: Vec<LabeledTask>,
}

/// A labeled task. Each span is a line index, a start byte offset and an exclusive end byte offset.
#[derive(Deserialize)]
struct LabeledTask {
    document: usize,
    fragments: bool,
    labels: Vec<[usize; 3]>,
    expected: Vec<[usize; 3]>,
    /// Which mistake the user labels in each correction.
    choices: Vec<MistakeChoice>,
    /// Whether the final labels are also given all at once.
    replays_labels: bool,
}

#[derive(Deserialize, Clone, Copy)]
#[serde(rename_all = "snake_case")]
enum MistakeChoice {
    /// The first mistake at or after this line index, or else the first one.
    FromLine(usize),
    /// The mistake at this index, modulo the number of mistakes.
    Index(usize),
}

#[derive(Clone, Copy)]
enum AnswerKind {
    First,
    Correction,
    /// A search for all labels at once.
    Search,
    /// A correction of the regex for the positive examples, which the user has not seen.
    Unreviewed,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    if std::env::args().any(|argument| argument == "--list-features") {
        return Ok(CORRECTION_FEATURE_NAMES.iter().try_for_each(|name| writeln!(io::stdout(), "{name}"))?);
    }
    let input: Input = serde_json::from_str(&io::read_to_string(io::stdin())?)?;
    let model = &CorrectionModel::parse(&input.model).ok_or("the model needs the rows Bias and Output")?;
    let options = CorrectionOptions { model, uses_mutations: input.uses_mutations, ..CorrectionOptions::default() };
    let documents: Vec<Document> = input.documents.into_iter().map(Document::new).collect::<Result<_, _>>()?;
    let export_task = |(index, task): (usize, &LabeledTask)| {
        let mut numbers = Vec::new();
        simulate_task(task, &documents[task.document], options, |kind, f1, result| {
            numbers.extend([
                index as f32,
                f32::from(kind as u8),
                f1,
                result.previous_f1,
                result.hypotheses.len() as f32,
            ]);
            numbers.extend(result.hypotheses.iter().flat_map(|(features, f1)| [*f1].into_iter().chain(features.0)));
        });
        numbers.into_iter().flat_map(f32::to_le_bytes).collect()
    };
    let outputs: Vec<Vec<u8>> = input.tasks.par_iter().enumerate().map(export_task).collect();
    Ok(outputs.iter().try_for_each(|bytes| io::stdout().write_all(bytes))?)
}

/// Passes the kind, the F1 and the hypotheses of each answer to `record`.
fn simulate_task(
    task: &LabeledTask,
    document: &Document,
    options: CorrectionOptions<'_>,
    mut record: impl FnMut(AnswerKind, f32, &CorrectionResult),
) {
    let to_span = |&[line, start, end]: &[usize; 3]| Span { line, bytes: start..end };
    let (labels, expected) = (task.labels.iter().map(to_span).collect(), task.expected.iter().map(to_span).collect());
    let mut user = SimulatedUser { document, expected, labels, are_fragments: task.fragments };
    let mut review = |user: &SimulatedUser<'_>, kind, result: &CorrectionResult| {
        let (f1, mistakes) = result.regex.as_ref().and_then(|regex| user.review_regex(regex)).unwrap_or_default();
        record(kind, f1, result);
        mistakes
    };
    let search = |user: &SimulatedUser<'_>| CorrectionResult { regex: user.search_regex(true), ..Default::default() };
    let mut result = search(&user);
    let mut mistakes = review(&user, AnswerKind::First, &result);
    for &choice in &task.choices {
        let Some((previous, mistake)) = result.regex.zip(choose_mistake(&mistakes, choice)) else { break };
        user.labels.push(mistake.clone());
        result = user.correct_regex(&previous, options).unwrap_or_default();
        mistakes = review(&user, AnswerKind::Correction, &result);
    }
    if task.replays_labels && (user.labels.len() > task.labels.len() || task.choices.is_empty()) {
        review(&user, AnswerKind::Search, &search(&user));
        let options = CorrectionOptions { is_reviewed: false, ..options };
        if let Some(result) = user.search_regex(false).and_then(|previous| user.correct_regex(&previous, options)) {
            review(&user, AnswerKind::Unreviewed, &result);
        }
    }
}

fn choose_mistake(mistakes: &[Span], choice: MistakeChoice) -> Option<&Span> {
    match choice {
        MistakeChoice::FromLine(line) => mistakes.iter().find(|span| span.line >= line).or(mistakes.first()),
        MistakeChoice::Index(index) => mistakes.get(index.checked_rem(mistakes.len())?),
    }
}
