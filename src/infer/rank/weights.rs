//! The weights of the ranking model, which `benches/train.py` writes to `weights.tsv`.
//!
//! A weight is the log-odds that one unit of a feature adds to a candidate, or to the role of a line predicate. Each row
//! has a feature's name and its weights at example diversity 0 and 1. The score interpolates between the two.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::model::{FEATURE_COUNT, list_feature_names};

const WEIGHTS_TSV: &str = include_str!("weights.tsv");

/// The weights of each feature at example diversity 0 and 1.
#[derive(Debug, Clone)]
pub struct Weights(pub [[f32; 2]; FEATURE_COUNT]);

impl Default for Weights {
    /// Returns the trained weights. A feature that has no row in `weights.tsv` has weight 0 until it is trained.
    fn default() -> Self {
        static TRAINED: LazyLock<Weights> = LazyLock::new(|| Weights::parse(WEIGHTS_TSV));
        TRAINED.clone()
    }
}

impl Weights {
    /// Parses the embedded table `tsv`. A feature without a row has weight 0.
    pub(super) fn parse(tsv: &'static str) -> Self {
        let rows: FxHashMap<_, _> = parse_rows(tsv).collect();
        let mut weights = [[0.0; 2]; FEATURE_COUNT];
        for (pair, name) in weights.iter_mut().zip(list_feature_names()) {
            *pair = rows.get(name).copied().unwrap_or_default();
        }
        Self(weights)
    }

    pub(crate) fn interpolate(&self, example_diversity: f32) -> [f32; FEATURE_COUNT] {
        self.0.map(|[similar, diverse]| similar + example_diversity * (diverse - similar))
    }
}

/// Returns the feature name and the weights in each row of `tsv`.
fn parse_rows(tsv: &'static str) -> impl Iterator<Item = (&'static str, [f32; 2])> {
    let parse_row = |row: &'static str| {
        let (name, weights) = row.split_once('\t')?;
        let (similar, diverse) = weights.split_once('\t')?;
        Some((name, [similar.parse().ok()?, diverse.parse().ok()?]))
    };
    let rows = tsv.lines().skip(1);
    rows.map(move |row| parse_row(row).unwrap_or_else(|| panic!("row {row:?} must have a name and 2 numbers")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::infer::rank::predicate_order::PREDICATE_ORDER_TSV;

    #[test]
    fn predicate_order_names_only_defined_features() {
        for (name, _) in parse_rows(PREDICATE_ORDER_TSV) {
            assert!(list_feature_names().any(|defined| defined == name), "unknown {name} in predicate_order.tsv");
        }
    }

    #[test]
    fn weights_file_has_one_row_per_feature() {
        let mut row_names: Vec<_> = parse_rows(WEIGHTS_TSV).map(|(name, _)| name).collect();
        let mut feature_names: Vec<_> = list_feature_names().collect();
        row_names.sort_unstable();
        feature_names.sort_unstable();
        assert_eq!(row_names, feature_names, "weights.tsv and features.rs disagree: run benches/train.py");
    }
}
