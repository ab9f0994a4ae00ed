//! A decomposition of a column into a structure of smaller columns.

use super::column::{ColumnValue, ValueColumn, build_column};
use super::cost;
use super::field::find_min_max;
use super::row::UnitRow;
use super::structure::{ListStructure, ValueStructure};

#[derive(Debug, Clone)]
pub(super) struct Decomposition<'a> {
    pub(super) structure: ValueStructure<ValueColumn<'a>>,
    /// The bits that encode the path of each value through `structure`, and which substrings are duplicates.
    pub(super) choice_bits: f64,
}

impl<'a> Decomposition<'a> {
    /// Returns a single part for all `values`, which is optional if some of them are empty.
    pub(super) fn from_values(mut values: Vec<ColumnValue<'a>>) -> Self {
        let value_count = values.len();
        values.retain(|value| !value.tokens.is_empty());
        if values.is_empty() {
            return Self { structure: ValueStructure::empty(), choice_bits: 0.0 };
        }
        let present_count = values.len();
        let (column, counts) = build_column(values);
        let part = Self { structure: ValueStructure::Part(column), choice_bits: cost::count_duplicate_bits(&counts) };
        if present_count < value_count { part.into_optional(present_count, value_count) } else { part }
    }

    /// Makes this decomposition optional, given that it covers `present_count` of `value_count` values.
    pub(super) fn into_optional(self, present_count: usize, value_count: usize) -> Self {
        let choice_bits = self.choice_bits + cost::count_presence_bits(present_count, value_count);
        Self { structure: ValueStructure::Optional(Box::new(self.structure)), choice_bits }
    }

    pub(super) fn sequence(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut choice_bits = 0.0;
        let structure = ValueStructure::sequence(parts.into_iter().map(|part| {
            choice_bits += part.choice_bits;
            part.structure
        }));
        Self { structure, choice_bits }
    }

    /// Splits each row before the units at `split_indexes(row)`, which must be ascending and equally many for all rows.
    pub(super) fn split_rows<C: IntoIterator<Item = usize>>(
        rows: &[UnitRow<'a>],
        split_indexes: impl Fn(&UnitRow<'a>) -> C,
    ) -> Self {
        let mut columns: Vec<Vec<ColumnValue<'a>>> = Vec::new();
        for row in rows {
            let mut start = 0;
            for (index, end) in split_indexes(row).into_iter().chain([row.units.len()]).enumerate() {
                if index == columns.len() {
                    columns.push(Vec::with_capacity(rows.len()));
                }
                columns[index].push(row.slice(start..end.max(start)));
                start = end.max(start);
            }
        }
        Self::sequence(columns.into_iter().map(Self::from_values))
    }

    /// Returns the union of `branches`, each paired with the number of values that it covers.
    pub(super) fn union(branches: impl IntoIterator<Item = (Self, usize)>) -> Self {
        let (branches, counts): (Vec<Self>, Vec<usize>) = branches.into_iter().unzip();
        let choice_bits =
            cost::count_choice_bits(&counts) + branches.iter().map(|branch| branch.choice_bits).sum::<f64>();
        Self {
            structure: ValueStructure::Union(branches.into_iter().map(|branch| branch.structure).collect()),
            choice_bits,
        }
    }

    /// Returns a list of `item` and `separator`. `counts` has the number of items in each value.
    pub(super) fn list(item: Self, separator: Self, counts: &[usize]) -> Self {
        let choice_bits = item.choice_bits + separator.choice_bits + cost::count_length_bits(counts.iter().copied());
        let range = find_min_max(counts.iter().copied());
        let list = ListStructure {
            item: item.structure,
            separator: separator.structure,
            length_range: range,
            list_count: counts.len(),
            item_count: counts.iter().sum(),
        };
        Self { structure: ValueStructure::List(Box::new(list)), choice_bits }
    }
}
