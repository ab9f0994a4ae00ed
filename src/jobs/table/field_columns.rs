//! Recognizes named fields that are whole cells of a layout. Each such field is its column in every row.

use std::ops::Range;

use crate::infer::Request;
use crate::infer::layout::{Cells, Layout};

/// The named fields of a request, with copies of their examples.
#[derive(Default)]
pub(crate) struct FieldCells(Vec<FieldCell>);

struct FieldCell {
    name: String,
    example: String,
    bytes: Range<usize>,
}

impl FieldCells {
    /// Returns no fields if `request` selects only some rows, by counter-examples, or parts of rows.
    pub fn from_request(request: &Request<'_>) -> Self {
        let takes_all_rows = request.counter_examples.is_empty() && !request.fragments;
        let fields = request.fields.iter().filter(|_| takes_all_rows).map(|field| FieldCell {
            name: field.name.to_owned(),
            example: field.example.to_owned(),
            bytes: field.bytes.clone(),
        });
        Self(fields.collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns the name of each field and that of its column, in the order of the columns. Returns `None` unless every
    /// field is a whole cell, and fields with the same name are in the same column.
    pub fn find_columns(&self, layout: &Layout) -> Option<Vec<(String, String)>> {
        let (mut cells, mut columns) = (Cells::new(), Vec::<(usize, &String)>::new());
        for field in &self.0 {
            let is_row = layout.split_line(&field.example, &mut cells).is_row();
            let index = cells.iter().position(|cell| is_row && cell.as_ref() == Some(&field.bytes))?;
            match columns.iter().find(|(_, name)| **name == field.name) {
                Some(&(other_index, _)) if other_index != index => return None,
                Some(_) => {}
                None => columns.push((index, &field.name)),
            }
        }
        columns.sort_unstable();
        Some(
            columns.into_iter().map(|(index, name)| (name.clone(), layout.get_column_names()[index].clone())).collect(),
        )
    }
}
