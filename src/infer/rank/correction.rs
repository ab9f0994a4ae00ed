//! The model that ranks the hypotheses of a correction: a linear term, plus one hidden layer of rectified units.
//!
//! `benches/train_corrections.py` writes its weights to `correction_weights.tsv`. Terms in the feature definitions:
//! - "The number of" means `ln(1 + count)`. A statement is 1 if true, otherwise 0.
//! - Unlabeled matches are *kept*, *lost* or *gained* relative to the previous regex. The last two are *changes*.
//! - The *new label* is the first label in the document that the previous regex violates.
//! - The *margin* of a match is its similarity to the nearest positive example minus that to the nearest negative one.
//! - A *distinguishing* property is one that all positive examples have and a negative example lacks.

use std::ops::{Index, IndexMut};
use std::sync::LazyLock;

macro_rules! define_correction_features {
    ($($feature:ident $doc:literal,)*) => {
        /// A feature of a hypothesis.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub(crate) enum CorrectionFeature { $(#[doc = $doc] $feature),* }

        /// The name of each feature, in index order.
        pub const CORRECTION_FEATURE_NAMES: &[&str] = &[$(stringify!($feature)),*];
    };
}

define_correction_features! {
    // The correction. These are equal for all hypotheses, so they act only through the hidden layer.
    Fragments "The examples are fragments.",
    Unreviewed "The user has not seen the previous regex.",
    NegativeShare "The fraction of the violated labels that are negative.",
    PositiveCount "The number of positive examples.",
    NegativeCount "The number of negative examples.",
    LabeledFraction "The number of labels relative to the sampled lines, which is high in a list of values (linear).",
    ExampleLength "The number of bytes in a positive example.",
    PreviousLookahead "The previous regex has a negative lookahead.",
    LabelSimilarity "The similarity of a violated label to the nearest other positive example.",
    ExampleSimilarity "The similarity of the last positive example to the nearest one that is not that label.",
    PreviousCount "The number of previous matches.",
    ReviewedCount "The number of previous matches before the new label.",
    LabelPosition "The fraction of the sample that precedes the new label.",
    PreviousConsensus "`ReviewedConsensus` of the previous regex.",

    // The derivation. Each source has a statement that it contributed, and the number of its cost.
    Search "A search for all labels found the match set.",
    SearchCost "Its score deficit in that search.",
    SearchVariant "It is a variant of a search result, not of the previous regex.",
    SearchVariantCost "The score deficit of that result.",
    Replacement "It has a component of a search result.",
    ReplacementCost "The score deficit of that result.",
    SharedPattern "It has a token pattern that all positive examples share.",
    SharedPatternCost "The cost of that pattern.",
    Restriction "A context is extended to the end of the line.",
    RestrictionCost "The cost of the extension.",
    SearchUnion "It is a union with the result of a search for the missed examples.",
    SearchUnionCost "The score deficit of that result.",
    PatternUnion "It is a union with a token pattern of a missed example.",
    PatternUnionCost "The cost of that pattern.",
    Mutation "It is a mutation of the previous regex.",
    MutationCost "The cost of the edit.",
    Exclusion "It excludes a token pattern of a negative example.",
    ExclusionCost "The cost of that pattern.",
    Exception "It excludes the text of the negative examples.",
    ExceptionCount "The number of those examples.",
    StepCount "The fewest sources from which it is derived (linear).",
    Length "The number of characters in a regex for fragments.",
    LengthGrowth "`Length` minus that of the previous regex.",
    Lookahead "The regex has a negative lookahead.",

    // The size of the change.
    Count "The number of matches.",
    KeptNone "No match is kept.",
    LostAny "A match is lost.",
    LostCount "The number of lost matches.",
    LostFraction "The fraction of the previous matches that are lost.",
    GainedAny "A match is gained.",
    UnexplainedCount "The number of gained matches to which an earlier example is nearer than a violated label.",
    GainedCount "The number of gained matches.",
    GainedFraction "The fraction of the matches that are gained.",
    Exchanged "The smaller of `LostFraction` and `GainedFraction`.",
    Reversal "Matches are gained after a negative example, or lost after a positive one.",
    ReversalFraction "`GainedFraction` after a negative example, and `LostFraction` after a positive one.",
    Resized "The fraction of the gained matches that overlap a lost match.",
    ChangeCount "The number of changes.",

    // The position of the changes. A user who reads from the top has accepted the matches before the new label.
    EarlierAny "A change precedes the new label.",
    EarlierLostCount "The number of lost matches before the new label.",
    EarlierGainedCount "The number of gained matches before the new label.",
    EarlierFraction "The fraction of the changes that precede the new label.",
    NearbyCount "The number of changes in the lines directly before the new label.",
    LabeledLineCount "The number of changes in labeled lines.",
    LabelLikelihood "The log-probability that a user labels the new label and no other change.",

    // The agreement with the match sets of the search for all labels.
    Consensus "The expected F1 against them, weighted by their scores.",
    ReviewedConsensus "The expected F1 against them, weighted by their scores and `LabelLikelihood`.",
    ConsensusPrecision "The expected precision with the same weights.",
    ConsensusRecall "The expected recall with the same weights.",

    // The resemblance to the labels, as a mean over the lost, the gained or all matches.
    LostSimilarity "The similarity of the lost matches to the nearest positive example.",
    LostNewSimilarity "The similarity of the lost matches to a violated label.",
    LostNearestToNew "The fraction of the lost matches to which no positive example is nearer than that label.",
    LostMargin "The margin of the lost matches.",
    LostNearerToNegative "The fraction of the lost matches with a negative margin.",
    LostShared "The fraction of the positive examples' shared properties that the lost matches have.",
    LostDistinguishing "The fraction of the distinguishing properties that the lost matches have.",
    LostAllDistinguishing "The fraction of the lost matches that have all distinguishing properties.",
    GainedSimilarity "`LostSimilarity` for the gained matches.",
    GainedNewSimilarity "`LostNewSimilarity` for the gained matches.",
    GainedNearestToNew "`LostNearestToNew` for the gained matches.",
    GainedMargin "`LostMargin` for the gained matches.",
    GainedNearerToNegative "`LostNearerToNegative` for the gained matches.",
    GainedShared "`LostShared` for the gained matches.",
    GainedDistinguishing "`LostDistinguishing` for the gained matches.",
    GainedAllDistinguishing "`LostAllDistinguishing` for the gained matches.",
    MeanSimilarity "`LostSimilarity` for all matches.",
    MeanNewSimilarity "`LostNewSimilarity` for all matches.",
    MeanNearestToNew "`LostNearestToNew` for all matches.",
    MeanMargin "`LostMargin` for all matches.",
    MeanNearerToNegative "`LostNearerToNegative` for all matches.",
    MeanShared "`LostShared` for all matches.",
    MeanDistinguishing "`LostDistinguishing` for all matches.",
    MeanAllDistinguishing "`LostAllDistinguishing` for all matches.",
}

const FEATURE_COUNT: usize = CORRECTION_FEATURE_NAMES.len();
const WEIGHTS_TSV: &str = include_str!("correction_weights.tsv");

/// The value of each feature, in index order.
#[derive(Debug, Clone)]
pub struct CorrectionFeatures(pub [f32; FEATURE_COUNT]);

impl Default for CorrectionFeatures {
    fn default() -> Self {
        Self([0.0; FEATURE_COUNT])
    }
}

impl CorrectionFeatures {
    pub(crate) fn set_values<const N: usize>(&mut self, features: [CorrectionFeature; N], values: [f32; N]) {
        features.into_iter().zip(values).for_each(|(feature, value)| self[feature] = value);
    }
}

impl Index<CorrectionFeature> for CorrectionFeatures {
    type Output = f32;

    fn index(&self, feature: CorrectionFeature) -> &f32 {
        &self.0[feature as usize]
    }
}

impl IndexMut<CorrectionFeature> for CorrectionFeatures {
    fn index_mut(&mut self, feature: CorrectionFeature) -> &mut f32 {
        &mut self.0[feature as usize]
    }
}

/// The weights of the model. Each row has one column for the linear term, and then one for each hidden unit.
#[derive(Debug)]
pub struct CorrectionModel {
    feature_rows: Vec<Vec<f32>>,
    bias_row: Vec<f32>,
    output_row: Vec<f32>,
}

impl CorrectionModel {
    /// Returns the model in `correction_weights.tsv`.
    pub(crate) fn get_trained() -> &'static Self {
        static TRAINED: LazyLock<CorrectionModel> =
            LazyLock::new(|| CorrectionModel::parse(WEIGHTS_TSV).expect("correction_weights.tsv must be valid"));
        &TRAINED
    }

    /// Parses `tsv`, whose rows are named after a feature, `Bias` or `Output`. A feature without a row has weight 0.
    /// Returns `None` if one of the other two rows is missing or malformed.
    pub fn parse(tsv: &str) -> Option<Self> {
        let parse_row = |name: &str| -> Option<Vec<f32>> {
            let cells = tsv.lines().find_map(|row| row.strip_prefix(name)?.strip_prefix('\t'))?;
            cells.split('\t').map(|cell| cell.parse().ok()).collect()
        };
        let feature_rows = CORRECTION_FEATURE_NAMES.iter().map(|name| parse_row(name).unwrap_or_default()).collect();
        Some(Self { feature_rows, bias_row: parse_row("Bias")?, output_row: parse_row("Output")? })
    }

    pub(crate) fn compute_score(&self, features: &CorrectionFeatures) -> f32 {
        let mut units = self.bias_row.clone();
        for (row, &value) in self.feature_rows.iter().zip(&features.0).filter(|(_, value)| **value != 0.0) {
            units.iter_mut().zip(row).for_each(|(unit, weight)| *unit += weight * value);
        }
        units[1..].iter_mut().for_each(|unit| *unit = unit.max(0.0));
        units.iter().zip(&self.output_row).map(|(unit, weight)| unit * weight).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_file_has_one_full_row_per_feature() {
        let model = CorrectionModel::get_trained();
        for (row, name) in model.feature_rows.iter().zip(CORRECTION_FEATURE_NAMES) {
            assert_eq!(row.len(), model.output_row.len(), "no weights for {name}: run benches/train_corrections.py");
        }
    }

    #[test]
    fn only_the_hidden_units_are_rectified() {
        let model = CorrectionModel::parse("Count\t-1\t1\t-1\nBias\t0\t0.5\t0\nOutput\t1\t2\t3\n").unwrap();
        let mut features = CorrectionFeatures::default();
        features[CorrectionFeature::Count] = 2.0;
        assert_eq!(model.compute_score(&features), -2.0 + 2.0 * 2.5);
    }
}
