//! The ranking network: one hidden layer that corrects the score of the log-linear model in a document.
//!
//! `benches/train_network.py` writes one table for lines and one for fragments. A row has the name of an input, its
//! direct weight in the score, and its weight in each hidden unit. The rows `Bias` and `Output` have the hidden units'
//! biases and their weights in the score; the direct weight of `Output` is that of the log-linear score.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::features::{CandidateFeature, PredicateFeature};
use super::inputs::{INPUT_COUNT, NetworkInput, list_input_names};
use super::model::{FeatureSink, PredicateRole, ScoreAccumulator, predicate_feature_index};

const HIDDEN_UNIT_COUNT: usize = 31;
/// The tables have integers, in units of this.
const WEIGHT_UNIT: f32 = 0.001;

pub(crate) static LINE_NETWORK: LazyLock<Network> = LazyLock::new(|| Network::parse(include_str!("lines.tsv")));
pub(crate) static SPAN_NETWORK: LazyLock<Network> = LazyLock::new(|| Network::parse(include_str!("spans.tsv")));

/// A direct weight, followed by a weight for each hidden unit.
type WeightRow = [f32; 1 + HIDDEN_UNIT_COUNT];

/// The value of each input, by index.
pub(crate) type InputVector = [f32; INPUT_COUNT];

/// The weights of a network.
pub struct Network {
    input_rows: Vec<WeightRow>,
    bias_row: WeightRow,
    output_row: WeightRow,
}

impl Network {
    /// Parses a table. An input without a row has weight 0.
    ///
    /// # Panics
    /// If a weight is not an integer.
    pub fn parse(tsv: &str) -> Self {
        let rows: FxHashMap<&str, &str> = tsv.lines().filter_map(|row| row.split_once('\t')).collect();
        let parse_row = |name: &str| {
            let mut row = WeightRow::default();
            for (weight, cell) in row.iter_mut().zip(rows.get(name).into_iter().flat_map(|cells| cells.split('\t'))) {
                *weight = WEIGHT_UNIT * cell.parse::<i32>().expect("a weight must be an integer") as f32;
            }
            row
        };
        let input_rows = list_input_names().map(|name| parse_row(&name)).collect();
        Self { input_rows, bias_row: parse_row("Bias"), output_row: parse_row("Output") }
    }

    /// Returns the score of a candidate. The activation is bounded, so unusual inputs have a limited effect.
    pub(crate) fn compute_score(&self, candidate: &InputCollector<'_>) -> f32 {
        let mut sums = self.bias_row;
        for (row, &value) in self.input_rows.iter().zip(&candidate.inputs).filter(|(_, value)| **value != 0.0) {
            sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum += weight * value);
        }
        let hidden = sums.iter().zip(&self.output_row).skip(1).map(|(sum, weight)| weight * sum / (1.0 + sum.abs()));
        self.output_row[0] * candidate.linear_score.total() + sums[0] + hidden.sum::<f32>()
    }
}

/// A feature sink that computes the log-linear score of a candidate, and collects the inputs of the network.
#[derive(Clone)]
pub(crate) struct InputCollector<'w> {
    pub linear_score: ScoreAccumulator<'w>,
    pub inputs: InputVector,
}

impl FeatureSink for InputCollector<'_> {
    fn add_feature(&mut self, feature: CandidateFeature, value: impl Into<f32>) {
        let value = value.into();
        self.linear_score.add_feature(feature, value);
        self.inputs[feature as usize] += value;
    }

    /// The input of a predicate feature is its maximum over the predicates with `role`.
    fn add_predicate(&mut self, role: PredicateRole, features: &[(PredicateFeature, f32)]) {
        self.linear_score.add_predicate(role, features);
        for &(feature, value) in features {
            let input = &mut self.inputs[predicate_feature_index(role, feature)];
            *input = input.max(value);
        }
    }

    fn set_input(&mut self, input: NetworkInput, value: impl Into<f32>) {
        self.inputs[input.to_index()] = value.into();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_name_only_defined_inputs() {
        let names: Vec<String> = list_input_names().chain(["Bias", "Output"].map(str::to_owned)).collect();
        for row in [include_str!("lines.tsv"), include_str!("spans.tsv")].into_iter().flat_map(str::lines) {
            let cells: Vec<&str> = row.split('\t').collect();
            assert_eq!(names.iter().filter(|name| *name == cells[0]).count(), 1, "{}", cells[0]);
            assert_eq!(cells.len(), 2 + HIDDEN_UNIT_COUNT, "{}", cells[0]);
        }
    }
}
