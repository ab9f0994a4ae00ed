//! Requests that read a session, choose a candidate or end the session.

use std::sync::Arc;

use serde_json::json;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{Range, Url};

use crate::budget::Budget;
use crate::ide::document::document_type::DocumentType;
use crate::ide::document::edit::to_extent;
use crate::ide::document::state::DocumentState;
use crate::ide::error::RequestError;
use crate::ide::inference::marks::MatchUnit;
use crate::ide::inference::match_counts::CandidateMatchCounts;
use crate::ide::inference::session::InferenceSession;
use crate::ide::presentation::display;
use crate::ide::presentation::rows::CandidateRow;
use crate::ide::settings::EditorSettings;
use crate::lsp::progress::ProgressReporter;
use crate::lsp::protocol;
use crate::lsp::protocol::{ChooseParams, DidChangeSession, DocumentParams};
use crate::lsp::server::Server;
use crate::lsp::tasks::CancellationPolicy;
use crate::report::ReportedCandidate;
use crate::text::document::Span;

/// The limit applies to examples and to counter-examples separately.
const MAX_LISTED_MARKS: usize = 1000;

impl Server {
    pub async fn on_session(&self, params: DocumentParams) -> Result<Option<protocol::SessionResult>> {
        let file = self.update_match_counts(&params.uri, self.state.snapshot(&params.uri)?).await?;
        let settings = self.configuration.get_settings().await;
        Ok(file.session.as_ref().map(|session| self.to_session_result(&params.uri, &file, session, &settings)))
    }

    pub async fn on_marks(&self, params: DocumentParams) -> Result<Vec<protocol::MarkResult>> {
        let file = self.state.snapshot(&params.uri)?;
        let labels = file.trial_labels.to_marks();
        let marks = match &file.session {
            _ if self.is_trial_target(&params.uri) => &labels,
            Some(session) => &session.marks,
            None => return Err(RequestError::NoSession.into()),
        };
        let mark = |span: &Span, is_positive| {
            let extent = marks.to_mark_extent(span)?;
            let text = if marks.are_fragments() {
                file.buffer.get_span_text(span)
            } else {
                file.buffer.line(span.line).into()
            };
            let range = self.client_capabilities().encoding.to_range(&file.buffer, &extent);
            Some(protocol::MarkResult { range, text: display::format_quotation(&text), wanted: is_positive })
        };
        let positives = marks.positives.iter().take(MAX_LISTED_MARKS).filter_map(|span| mark(span, true));
        let negatives = marks.negatives.iter().take(MAX_LISTED_MARKS).filter_map(|span| mark(span, false));
        let mut listed: Vec<_> = positives.chain(negatives).collect();
        listed.sort_by_key(|mark| mark.range.start);
        Ok(listed)
    }

    pub async fn on_choose(&self, params: ChooseParams) -> Result<Option<protocol::SessionResult>> {
        let ChooseParams { uri, candidate } = params;
        let chosen = self.state.update_document(&uri, |file| {
            let session = file.session.as_mut().ok_or(RequestError::NoSession)?;
            let choice = session.chosen.select_index(Some(candidate))?;
            Arc::make_mut(session).choose(choice);
            Ok::<_, RequestError>(session.chosen.clone())
        })??;
        self.state.set_last_regex(&uri, &chosen);
        self.state.end_trial_on(&uri);
        self.notify_current_session(uri).await
    }

    pub async fn on_clear(&self, params: DocumentParams) -> Result<()> {
        self.tasks.stop(|job| job.uri == params.uri);
        self.state.end_trial_in(&params.uri);
        if self.state.set_session(&params.uri, self.state.next_sequence(), None) {
            self.notify_session(&params.uri, None).await;
        }
        Ok(())
    }

    /// Returns `file` with the match counts of its session updated.
    pub(super) async fn update_match_counts(&self, uri: &Url, mut file: DocumentState) -> Result<DocumentState> {
        let Some(session) = file.session.clone().filter(|session| !session.is_counted()) else { return Ok(file) };
        let (snapshot, chosen) = (file.clone(), session.chosen.clone());
        let count = move |budget| {
            CandidateMatchCounts::compute(&session.chosen, &snapshot, session.match_counts.as_ref(), &budget)
        };
        let task = self.tasks.start(uri, CancellationPolicy::OnCancelOnly, ProgressReporter::Disabled);
        // An edit can make a record exceed its limit. The session then has no counts.
        let counts = task.run(count).await?.ok();
        // The next count is incremental from this one, even if the text has changed since.
        self.state.update_document(uri, |live| {
            let Ok(changes) = live.changes_since(&file) else { return };
            let mut counts = counts.clone();
            changes.iter().for_each(|change| counts.iter_mut().for_each(|counts| counts.apply_change(change)));
            if let Some(session) = live.session.as_mut().filter(|session| session.chosen.is_from_same_search(&chosen)) {
                Arc::make_mut(session).match_counts = counts;
            }
        })?;
        file.session.iter_mut().for_each(|session| Arc::make_mut(session).match_counts = counts.clone());
        Ok(file)
    }

    pub(super) fn to_session_result(
        &self,
        uri: &Url,
        file: &DocumentState,
        session: &InferenceSession,
        settings: &EditorSettings,
    ) -> protocol::SessionResult {
        let settings = settings.with_overrides(session.overrides);
        let style = settings.resolve_style(file.language);
        let flavor_error = session.chosen.render_verified(style, &Budget::default()).err();
        let flavor_note = flavor_error
            .filter(|_| settings.is_flavor_chosen())
            .map(|error| format!("shown in {}: {error}", session.chosen.get_search_style().flavor.name()));
        let to_candidate = |row: CandidateRow| {
            let CandidateRow { choice, summary, tag, difference, abbreviation, regex, short } = row;
            let (label, matches) = (choice.get_label().name(), session.get_match_count(&choice));
            let reported = ReportedCandidate {
                regex: regex.text,
                short,
                group: regex.group,
                label,
                matches,
                confidence: choice.get_confidence(),
            };
            protocol::CandidateResult { reported, summary, tag, difference, gist: display::format_label(&abbreviation) }
        };
        protocol::SessionResult {
            uri: uri.clone(),
            fragments: session.marks.are_fragments(),
            records: session.marks.unit == MatchUnit::Record,
            examples: self.to_label_ranges(file, session, &session.marks.positives),
            counter_examples: self.to_label_ranges(file, session, &session.marks.negatives),
            candidates: CandidateRow::for_session(session, style).into_iter().map(to_candidate).collect(),
            chosen: session.chosen.index(),
            question: session.question.as_ref().map(|span| self.to_question(file, session.marks.unit, span)),
            inserts_below: file.document_type != DocumentType::Code,
            stop: session.stop.name(),
            notes: session.notes.iter().cloned().chain(flavor_note).collect(),
        }
    }

    pub(super) async fn notify_session(&self, uri: &Url, session: Option<&protocol::SessionResult>) {
        if self.client_capabilities().is_plugin {
            self.client.send_notification::<DidChangeSession>(json!({ "uri": uri, "session": session })).await;
        }
    }

    /// Sends `rexample/didChangeSession` with the current session, and returns that session.
    pub(super) async fn notify_current_session(&self, uri: Url) -> Result<Option<protocol::SessionResult>> {
        self.update_match_counts(&uri, self.state.snapshot(&uri)?).await?;
        // Another request may have changed the session during the count, so the snapshot is taken again.
        let (settings, file) = (self.configuration.get_settings().await, self.state.snapshot(&uri)?);
        let session = file.session.as_ref().map(|session| self.to_session_result(&uri, &file, session, &settings));
        self.notify_session(&uri, session.as_ref()).await;
        Ok(session)
    }

    pub(super) fn to_label_ranges(
        &self,
        file: &DocumentState,
        session: &InferenceSession,
        marks: &[Span],
    ) -> Vec<Range> {
        let encoding = self.client_capabilities().encoding;
        session.marks.to_extents(marks).iter().map(|extent| encoding.to_range(&file.buffer, extent)).collect()
    }

    fn to_question(&self, file: &DocumentState, unit: MatchUnit, span: &Span) -> protocol::Question {
        let range = self.client_capabilities().encoding.to_range(&file.buffer, &to_extent(span));
        let (text, number) = (display::format_quotation(&file.buffer.get_span_text(span)), span.line + 1);
        let subject = match unit {
            MatchUnit::Line => format!("line {number}"),
            MatchUnit::Fragment => format!("“{text}” in line {number}"),
            MatchUnit::Record => format!("the record at line {number}"),
        };
        let context = display::format_quotation(&String::from(file.buffer.line(span.line)));
        protocol::Question { range, text, subject, context }
    }
}
