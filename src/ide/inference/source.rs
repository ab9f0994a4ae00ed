//! The inputs of a search, retained to verify its candidates in another style.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::marks::{MatchUnit, SessionMarks};
use crate::budget::Budget;
use crate::error::Error;
use crate::ide::document::masked_text::MaskedText;
use crate::infer::candidates::records::RecordLabels;
use crate::infer::verify::records::verify_records;
use crate::infer::{Options, Request, rebuild_groups, render_verified};
use crate::regex::expr::Regex;
use crate::regex::expr::record::RecordRegex;
use crate::regex::render::{Flavor, RenderStyle, Rendered};
use crate::text::document::{Document, Span};

type VerificationResult = Result<Rendered, Error>;

/// The results for the keys that have been requested.
type ResultCache<Key, Value> = Mutex<Vec<(Key, Result<Value, Error>)>>;

#[derive(Debug)]
pub(crate) struct InferenceSource {
    masked_text: MaskedText,
    /// The contiguous copy of `masked_text`. It is weak because a candidate is long-lived, and the next search of a
    /// large text waits until this copy is freed.
    document: Weak<Document>,
    marks: SessionMarks,
    options: Options,
    /// A menu requests the same rendering on every cursor move, and verification reads the whole document.
    render_cache: ResultCache<(Regex, RenderStyle), Rendered>,
    record_render_cache: ResultCache<(RecordRegex, Flavor), Rendered>,
    /// Maps a regex that was inferred without capture groups to the regex with them.
    capture_cache: ResultCache<Regex, Regex>,
}

impl InferenceSource {
    pub fn new(masked_text: MaskedText, document: &Arc<Document>, marks: SessionMarks, options: Options) -> Self {
        Self {
            masked_text,
            document: Arc::downgrade(document),
            marks,
            options,
            render_cache: Mutex::default(),
            record_render_cache: Mutex::default(),
            capture_cache: Mutex::default(),
        }
    }

    pub fn render_verified(&self, regex: &Regex, style: RenderStyle, budget: &Budget) -> VerificationResult {
        self.get_or_compute(&self.render_cache, (regex.clone(), style), budget, |document| {
            render_verified(regex, &self.build_request(document, style), budget)
        })
    }

    pub fn render_record_verified(&self, regex: &RecordRegex, flavor: Flavor, budget: &Budget) -> VerificationResult {
        self.get_or_compute(&self.record_render_cache, (regex.clone(), flavor), budget, |document| {
            // The search has checked the labels, and the matches of `regex` do not depend on the flavor.
            let verified =
                verify_records(regex, document, RecordLabels { examples: &[], negative_lines: &[] }, flavor)?;
            Ok(Rendered { text: verified.text, group: 0 })
        })
    }

    pub fn add_capture_groups(&self, regex: &Regex, budget: &Budget) -> Result<Regex, Error> {
        let style = RenderStyle { captures: true, ..RenderStyle::default() };
        self.get_or_compute(&self.capture_cache, regex.clone(), budget, |document| {
            rebuild_groups(regex, &self.build_request(document, style), budget)
        })
    }

    fn get_or_compute<Key: PartialEq, Value: Clone>(
        &self,
        cache: &ResultCache<Key, Value>,
        key: Key,
        budget: &Budget,
        compute: impl FnOnce(&Document) -> Result<Value, Error>,
    ) -> Result<Value, Error> {
        // The lock is held throughout, so that concurrent requests wait for one result and do not each copy the text.
        let mut cache = cache.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, result)) = cache.iter().find(|entry| entry.0 == key) {
            return result.clone();
        }
        let result = compute(&*self.get_document()?);
        cache.extend((!budget.is_cancelled()).then(|| (key, result.clone())));
        result
    }

    pub fn get_unit(&self) -> MatchUnit {
        self.marks.unit
    }

    pub fn has_fields(&self) -> bool {
        !self.marks.fields.is_empty()
    }

    fn get_document(&self) -> Result<Arc<Document>, Error> {
        self.document
            .upgrade()
            .map_or_else(|| Document::new(self.masked_text.get_text(self.masked_text.line_range())).map(Arc::new), Ok)
    }

    /// Builds the request for marks that are lines or fragments.
    pub fn build_request<'a>(&'a self, document: &'a Document, style: RenderStyle) -> Request<'a> {
        let Self { marks, options, .. } = self;
        let examples = |spans: &[Span]| spans.iter().filter_map(|span| marks.to_example(document, span)).collect();
        let positives: Vec<_> = examples(&marks.positives);
        Request {
            fields: if style.captures { marks.fields.to_request_fields(&positives) } else { Vec::new() },
            examples: positives,
            counter_examples: examples(&marks.negatives),
            document: Some(document),
            previous: None,
            fragments: marks.are_fragments(),
            style,
            options: options.clone(),
        }
    }
}
