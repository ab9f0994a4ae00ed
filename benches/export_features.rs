//! Exports the feature vectors of the candidates of labeled tasks, for `train.py` and `train_network.py`.
//!
//! `--list-features` and `--list-inputs` print the names of the log-linear model's features and of the network's inputs,
//! in index order. Otherwise stdin is JSON: the model, the documents and the tasks. Stdout is little-endian `f32`s, in
//! the format of [`encode_features`] or, if the model has networks, of [`encode_inputs`].

use std::io::{self, Write};

use rayon::prelude::*;
use rexample::document::{Document, Span};
use rexample::infer::training::{
    Network, SparseVector, TaskEvaluation, TrainingTask, Weights, evaluate_model, list_feature_names, list_input_names,
};
use serde::Deserialize;

/// The number of candidates beyond `max_candidates` that are exported for having the highest F1.
const ORACLE_CANDIDATE_COUNT: usize = 8;
/// For the network, one in this many of the remaining candidates is exported too, and represents the others.
const SAMPLING_STRIDE: usize = 6;

#[derive(Deserialize)]
struct Input {
    /// The default is the embedded weights.
    weights: Option<Vec<[f32; 2]>>,
    /// The tables of the networks for lines and for fragments.
    networks: Option<[String; 2]>,
    /// The number of highest-scoring candidates to export per search.
    max_candidates: usize,
    documents: Vec<String>,
    tasks: Vec<LabeledTask>,
}

/// A labeled task. Each span is a line index, a start byte offset and an exclusive end byte offset.
#[derive(Deserialize)]
struct LabeledTask {
    document: usize,
    fragments: bool,
    corrections: usize,
    positives: Vec<[usize; 3]>,
    negatives: Vec<[usize; 3]>,
    expected: Vec<[usize; 3]>,
}

struct Exporter {
    weights: Weights,
    networks: Option<[Network; 2]>,
    max_candidates: usize,
    documents: Vec<Document>,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    match std::env::args().nth(1).as_deref() {
        Some("--list-features") => return Ok(list_feature_names().try_for_each(|n| writeln!(io::stdout(), "{n}"))?),
        Some("--list-inputs") => return Ok(list_input_names().try_for_each(|n| writeln!(io::stdout(), "{n}"))?),
        _ => {}
    }
    let input: Input = serde_json::from_str(&io::read_to_string(io::stdin())?)?;
    let weights = input.weights.map(|weights| weights.try_into().map(Weights)).transpose();
    let exporter = Exporter {
        weights: weights.map_err(|_| "expected one weight pair per name in --list-features")?.unwrap_or_default(),
        networks: input.networks.map(|tables| tables.map(|table| Network::parse(&table))),
        max_candidates: input.max_candidates,
        documents: input.documents.into_iter().map(Document::new).collect::<Result<_, _>>()?,
    };
    let numbers: Vec<Vec<f32>> =
        input.tasks.par_iter().enumerate().map(|(index, labels)| exporter.export_task(index, labels)).collect();
    let bytes: Vec<u8> = numbers.iter().flatten().flat_map(|number| number.to_le_bytes()).collect();
    Ok(io::stdout().write_all(&bytes)?)
}

impl Exporter {
    /// Returns the output for task `index`: one search, and one more after each simulated correction of the first error.
    fn export_task(&self, index: usize, labels: &LabeledTask) -> Vec<f32> {
        let to_spans = |triples: &[[usize; 3]]| {
            triples.iter().map(|&[line, start, end]| Span { line, bytes: start..end }).collect::<Vec<_>>()
        };
        let mut task = TrainingTask {
            document: &self.documents[labels.document],
            positives: to_spans(&labels.positives),
            negatives: to_spans(&labels.negatives),
            are_fragments: labels.fragments,
            expected: to_spans(&labels.expected).into_iter().collect(),
        };
        let network = self.networks.as_ref().map(|networks| &networks[usize::from(labels.fragments)]);
        let mut numbers = Vec::new();
        for round in 0..=labels.corrections {
            let mut evaluation = evaluate_model(&task, &self.weights, network);
            let top_count = self.max_candidates.min(evaluation.candidates.len());
            evaluation.candidates[top_count..].sort_by(|a, b| b.1.total_cmp(&a.1));
            let (search, kept_count) = ([index as f32, round as f32], top_count + ORACLE_CANDIDATE_COUNT);
            if network.is_some() {
                numbers.extend(encode_inputs(search, &evaluation, kept_count));
            } else {
                evaluation.candidates.truncate(kept_count);
                numbers.extend(encode_features(search, &evaluation));
            }
            let Some(error_span) = evaluation.first_error else { break };
            if task.expected.contains(&error_span) { &mut task.positives } else { &mut task.negatives }
                .push(error_span);
        }
        numbers
    }
}

/// Writes `search`, which is the task index and the correction count, then the example diversity, the candidate count
/// and the predicate count. Each candidate then writes its F1 and two rows: its features, and the predicates that it
/// drops or requires. Each predicate writes the row of its features. A row is its length, followed by an index and a
/// value for each entry.
fn encode_features(search: [f32; 2], evaluation: &TaskEvaluation) -> Vec<f32> {
    let (mut predicates, mut rows) = (Vec::<&SparseVector>::new(), Vec::new());
    for (features, f1) in &evaluation.candidates {
        let mut intern_predicate = |predicate| {
            predicates.iter().position(|&known| known == predicate).unwrap_or_else(|| {
                predicates.push(predicate);
                predicates.len() - 1
            })
        };
        let incidence: SparseVector =
            features.predicate_features.iter().map(|predicate| (intern_predicate(predicate), 1.0)).collect();
        rows.extend([*f1].into_iter().chain(encode_row(&features.candidate_features)).chain(encode_row(&incidence)));
    }
    let counts = [evaluation.example_diversity, evaluation.candidates.len() as f32, predicates.len() as f32];
    search.into_iter().chain(counts).chain(rows).chain(predicates.into_iter().flat_map(encode_row)).collect()
}

fn encode_row(entries: &SparseVector) -> impl Iterator<Item = f32> {
    [entries.len() as f32].into_iter().chain(entries.iter().flat_map(|&(index, value)| [index as f32, value]))
}

/// Writes pairs of a column and a value. Each candidate starts with columns 0 to 4: the two numbers of `search`, its F1,
/// its log-linear score, and the number of candidates that it represents. Its inputs follow, from column 5. The first
/// `kept_count` candidates are all written.
fn encode_inputs(search: [f32; 2], evaluation: &TaskEvaluation, kept_count: usize) -> Vec<f32> {
    let mut numbers = Vec::new();
    for (index, (features, f1)) in evaluation.candidates.iter().enumerate() {
        let stride = if index < kept_count { 1 } else { SAMPLING_STRIDE };
        if index % stride == 0 {
            let header = [search[0], search[1], *f1, features.linear_score, stride as f32];
            let inputs = features.network_inputs.iter().map(|&(index, value)| (header.len() + index, value));
            let entries = header.into_iter().enumerate().chain(inputs);
            numbers.extend(entries.flat_map(|(column, value)| [column as f32, value]));
        }
    }
    numbers
}
