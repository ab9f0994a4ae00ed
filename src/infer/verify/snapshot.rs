//! An owned copy of a request, with which an outcome verifies its candidates in another style.

use crate::budget::Budget;
use crate::error::Error;
use crate::infer::{Example, Field, Options, Request, render_verified};
use crate::regex::expr::Regex;
use crate::regex::render::{RenderStyle, Rendered};
use crate::text::document::{Document, Span};

type OwnedExample = (String, Option<Span>);

pub(crate) struct RequestSnapshot {
    examples: Vec<OwnedExample>,
    counter_examples: Vec<OwnedExample>,
    /// The name, example and byte range of each field.
    fields: Vec<(String, String, std::ops::Range<usize>)>,
    document: Option<Document>,
    fragments: bool,
    options: Options,
}

impl RequestSnapshot {
    pub fn new(request: &Request<'_>) -> Self {
        let copy_examples = |examples: &[Example<'_>]| {
            examples.iter().map(|example| (example.text.to_owned(), example.span.clone())).collect()
        };
        let copy_field = |field: &Field<'_>| (field.name.to_owned(), field.example.to_owned(), field.bytes.clone());
        Self {
            examples: copy_examples(&request.examples),
            counter_examples: copy_examples(&request.counter_examples),
            fields: request.fields.iter().map(copy_field).collect(),
            document: request.document.cloned(),
            fragments: request.fragments,
            options: request.options.clone(),
        }
    }

    /// Renders `regex` in `style`, verified on the examples, counter-examples and document of the request.
    pub fn render_verified(&self, regex: &Regex, style: RenderStyle) -> Result<Rendered, Error> {
        let fields = self.fields.iter().filter(|_| style.captures);
        let request = Request {
            examples: borrow_examples(&self.examples),
            counter_examples: borrow_examples(&self.counter_examples),
            fields: fields.map(|(name, example, bytes)| Field { name, example, bytes: bytes.clone() }).collect(),
            document: self.document.as_ref(),
            previous: None,
            fragments: self.fragments,
            style,
            options: self.options.clone(),
        };
        render_verified(regex, &request, &Budget::default())
    }
}

fn borrow_examples(examples: &[OwnedExample]) -> Vec<Example<'_>> {
    examples.iter().map(|(text, span)| Example { text, span: span.clone() }).collect()
}

/// Outcomes are compared by their results, which do not depend on the order of the examples. All snapshots are equal.
impl PartialEq for RequestSnapshot {
    fn eq(&self, _other: &Self) -> bool {
        true
    }
}

impl std::fmt::Debug for RequestSnapshot {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("RequestSnapshot").finish_non_exhaustive()
    }
}
