//! Decompositions that partition the values of a column into the branches of a union.

use std::collections::BTreeMap;

use super::column::{ColumnValue, count_tokens};
use super::decomposition::Decomposition;
use super::row::{AlignmentUnit, UnitRow};

const MAX_BRANCHES: usize = 6;
/// With more tokens than this per value, a union of more than three branches is unreadable.
const LONG_BRANCH_TOKENS: usize = 12;

type ValuePartition<'a> = Vec<Vec<ColumnValue<'a>>>;

/// Returns unions that partition `rows` by format, and by the class, the signature or the key of the first unit.
///
/// If `has_many_rows`, a long format with a single row indicates that more formats exist, so its union is dropped.
pub(super) fn propose_unions<'a>(rows: &[UnitRow<'a>], has_many_rows: bool) -> Vec<Decomposition<'a>> {
    let values: Vec<ColumnValue<'a>> = rows.iter().map(|row| row.value).collect();
    let mut partitions = vec![partition_by_format(rows)];
    if has_many_rows && count_tokens(&values) > LONG_BRANCH_TOKENS * rows.len() {
        partitions.retain(|groups| groups.len() <= 3 && groups.iter().all(|group| group.len() > 1));
    } else {
        partitions.extend([
            partition_rows(rows, |row| row.units[0].class),
            partition_rows(rows, |row| row.units[0].to_signature()),
            partition_rows(rows, |row| row.units[0].key),
        ]);
    }
    partitions.retain(|groups| (2..=MAX_BRANCHES).contains(&groups.len()) && groups.len() < rows.len().max(3));
    partitions.dedup();
    partitions.into_iter().map(build_union).collect()
}

/// Returns a union with a branch per format (sequence of unit signatures), with no limit on the branch count.
pub(super) fn build_format_union<'a>(rows: &[UnitRow<'a>]) -> Decomposition<'a> {
    build_union(partition_by_format(rows))
}

fn partition_by_format<'a>(rows: &[UnitRow<'a>]) -> ValuePartition<'a> {
    partition_rows(rows, |row| row.units.iter().map(AlignmentUnit::to_signature).collect::<Vec<_>>())
}

fn build_union(groups: ValuePartition<'_>) -> Decomposition<'_> {
    Decomposition::union(groups.into_iter().map(|values| {
        let count = values.len();
        (Decomposition::from_values(values), count)
    }))
}

/// Groups the values of `rows` by `get_key`. The groups are sorted by the text of their first value.
fn partition_rows<'a, K: Ord>(rows: &[UnitRow<'a>], get_key: impl Fn(&UnitRow<'a>) -> K) -> ValuePartition<'a> {
    let mut groups: BTreeMap<K, Vec<ColumnValue<'a>>> = BTreeMap::new();
    rows.iter().for_each(|row| groups.entry(get_key(row)).or_default().push(row.value));
    let mut groups: ValuePartition<'a> = groups.into_values().collect();
    groups.sort_by_key(|values| values[0].text);
    groups
}
