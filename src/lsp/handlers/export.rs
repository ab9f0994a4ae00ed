//! `rexample/render` and `rexample/insert`: a candidate as text, or as an edit.

use std::collections::HashMap;

use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{
    DocumentChanges, OneOf, OptionalVersionedTextDocumentIdentifier, Range, TextDocumentEdit, TextEdit, Url,
    WorkspaceEdit,
};

use super::current_regex::CurrentRegex;
use crate::ide::document::inserted_regexes::InsertedRegex;
use crate::ide::document::state::DocumentState;
use crate::ide::error::RequestError;
use crate::ide::features::insertion_edit::InsertionEdit;
use crate::ide::features::runnable_regex::RunnableRegex;
use crate::ide::features::short_form::is_short_form_equivalent;
use crate::ide::features::typed_regex::TypedRegex;
use crate::ide::inference::candidate::CandidateHandle;
use crate::ide::inference::marks::MatchUnit;
use crate::ide::settings::{EditorSettings, LiteralSetting};
use crate::lsp::names::Named;
use crate::lsp::progress::ProgressReporter;
use crate::lsp::protocol::{InsertParams, RenderParams, RenderResult, check_argument};
use crate::lsp::server::Server;
use crate::lsp::tasks::CancellationPolicy;
use crate::regex::render::{Language, RenderStyle};

impl Server {
    pub async fn on_render(&self, params: RenderParams) -> Result<RenderResult> {
        let CurrentRegex { regex, uri } = match &params.uri {
            Some(uri) => self.get_current_regex(uri, &self.state.snapshot(uri)?, params.or_last == Some(true)).await?,
            None => self.get_last_regex()?,
        };
        match regex.select_index(params.candidate)? {
            RunnableRegex::Candidate(choice) => self.render_candidate(&uri, choice, &params).await,
            RunnableRegex::Typed(typed) => self.render_typed_regex(&uri, typed, &params).await,
        }
    }

    /// Renders `choice`, whose examples are in the document `uri`.
    async fn render_candidate(
        &self,
        uri: &Url,
        choice: CandidateHandle,
        params: &RenderParams,
    ) -> Result<RenderResult> {
        let file = self.state.snapshot(uri).ok();
        let language = file.as_ref().and_then(|file| file.language);
        let mut settings =
            self.resolve_settings(file.as_ref(), params.captures.or(choice.has_fields().then_some(true))).await;
        let literal = params.literal.map_or(LiteralSetting::Bare, |literal| literal.0);
        if let LiteralSetting::Language(_) = literal {
            (settings.literal, settings.flavor) = (literal, None);
        }
        settings.flavor = params.flavor.and_then(|flavor| flavor.0).or(settings.flavor);
        let style = RenderStyle { anchors: params.anchors.unwrap_or(true), ..settings.resolve_style(language) };
        let is_flavor_required = settings.is_flavor_chosen() || literal != LiteralSetting::Bare;
        // The short form is equivalent only in the document that it was verified in.
        let file = file.filter(|_| params.uri.as_ref() == Some(uri) && params.short == Some(true));
        let (task, chosen) =
            (self.tasks.start(uri, CancellationPolicy::OnCancelOnly, ProgressReporter::Disabled), choice.clone());
        let render = move |budget| {
            let is_short_form_valid = file.is_some_and(|file| is_short_form_equivalent(&file, &chosen, &budget));
            if let Some(short) = is_short_form_valid.then(|| chosen.render_short(style, &budget)).flatten() {
                return Ok((short, style.flavor, true));
            }
            let render_full =
                |flavor| Ok((chosen.render_verified(RenderStyle { flavor, ..style }, &budget)?, flavor, false));
            render_full(style.flavor).or_else(|error: RequestError| match is_flavor_required {
                true => Err(error),
                false => render_full(chosen.get_search_style().flavor),
            })
        };
        let (regex, flavor, is_short) = task.run(render).await??;
        let language = settings.resolve_literal_language(language).filter(|_| literal != LiteralSetting::Bare);
        let text = language.map(|language| language.literal(&regex.text)).unwrap_or(regex.text.clone());
        let multiline = choice.get_unit() == MatchUnit::Record;
        if !is_short {
            // It may be pasted beside its examples.
            self.expect_insertion(
                uri,
                InsertedRegex { source_text: text.clone(), regex: regex.text, choice, is_local: true },
            );
        }
        Ok(RenderResult { text, group: regex.group, flavor: flavor.name(), multiline })
    }

    /// Renders the regex that is tried on the document `uri`: as it is written, unless a flavor is requested.
    async fn render_typed_regex(&self, uri: &Url, typed: TypedRegex, params: &RenderParams) -> Result<RenderResult> {
        let language = if let Some(Named(LiteralSetting::Language(it))) = params.literal { Some(it) } else { None };
        let flavor = params.flavor.and_then(|flavor| flavor.0).or(language.map(Language::flavor));
        let (file, multiline, own_flavor) = (self.state.snapshot(uri)?, typed.is_multiline(), typed.flavor);
        let task = self.tasks.start(uri, CancellationPolicy::OnCancelOnly, ProgressReporter::Disabled);
        let convert = move |budget| match flavor {
            Some(flavor) => typed.convert_to(flavor, &*file.get_document(&budget)?),
            None => Ok(typed.text),
        };
        let regex = task.run(convert).await??;
        let text = language.map(|language| language.literal(&regex)).unwrap_or(regex);
        Ok(RenderResult { text, group: 0, flavor: flavor.unwrap_or(own_flavor).name(), multiline })
    }

    pub async fn on_insert(&self, params: InsertParams) -> Result<TextDocumentEdit> {
        let InsertParams { uri, positions, ranges, source, candidate, captures } = params;
        check_argument(positions.is_none() || ranges.is_none(), "positions", "must not be combined with `ranges`")?;
        let ranges =
            ranges.or(positions.map(|all| all.into_iter().map(|position| Range::new(position, position)).collect()));
        check_argument(ranges.as_deref().is_none_or(are_disjoint), "ranges", "must be non-empty and disjoint")?;
        let file = self.state.snapshot(&uri)?;
        let (source, choice) = self.get_choice(source.or(ranges.is_none().then(|| uri.clone())), candidate)?;
        let captures = captures.or(choice.has_fields().then_some(true));
        let settings = self.resolve_settings((source == uri).then_some(&file), captures).await;
        let edits = self.plan_insertions(&uri, &file, ranges, choice, settings).await?;
        Ok(self.to_document_edit(&uri, &file, edits))
    }

    /// Returns the insertions for `ranges`, or for a line below the examples. Verification runs on a worker thread.
    pub(super) async fn plan_insertions(
        &self,
        uri: &Url,
        file: &DocumentState,
        ranges: Option<Vec<Range>>,
        choice: CandidateHandle,
        settings: EditorSettings,
    ) -> Result<Vec<InsertionEdit>> {
        let (file, encoding) = (file.clone(), self.client_capabilities().encoding);
        let plan = move |_| match ranges {
            Some(ranges) => {
                let extents = ranges.into_iter().map(|range| encoding.to_extent(&file.buffer, range));
                extents.map(|extent| InsertionEdit::at_selection(&file, &extent, &choice, &settings)).collect()
            }
            None => InsertionEdit::below_examples(&file, &choice, &settings).map(|insertion| vec![insertion]),
        };
        Ok(self.tasks.start(uri, CancellationPolicy::OnCancelOnly, ProgressReporter::Disabled).run(plan).await??)
    }

    /// The edit for a client's menu or for `workspace/applyEdit`.
    pub(super) fn to_workspace_edit(&self, uri: &Url, file: &DocumentState, insertion: InsertionEdit) -> WorkspaceEdit {
        self.build_workspace_edit(uri, file, vec![self.to_text_edit(uri, file, insertion)])
    }

    /// Returns `edits` as a workspace edit, which names the version of `file` if the client supports that.
    pub(super) fn build_workspace_edit(&self, uri: &Url, file: &DocumentState, edits: Vec<TextEdit>) -> WorkspaceEdit {
        if !self.client_capabilities().supports_versioned_edits {
            return WorkspaceEdit::new(HashMap::from([(uri.clone(), edits)]));
        }
        let edit = TextDocumentEdit {
            text_document: OptionalVersionedTextDocumentIdentifier::new(uri.clone(), file.buffer.version),
            edits: edits.into_iter().map(OneOf::Left).collect(),
        };
        WorkspaceEdit { document_changes: Some(DocumentChanges::Edits(vec![edit])), ..Default::default() }
    }

    fn to_document_edit(&self, uri: &Url, file: &DocumentState, edits: Vec<InsertionEdit>) -> TextDocumentEdit {
        TextDocumentEdit {
            text_document: OptionalVersionedTextDocumentIdentifier::new(uri.clone(), file.buffer.version),
            edits: edits.into_iter().map(|insertion| OneOf::Left(self.to_text_edit(uri, file, insertion))).collect(),
        }
    }

    fn to_text_edit(&self, uri: &Url, file: &DocumentState, insertion: InsertionEdit) -> TextEdit {
        self.expect_insertion(uri, insertion.inserted_regex);
        TextEdit::new(self.client_capabilities().encoding.to_range(&file.buffer, &insertion.old), insertion.text)
    }

    fn expect_insertion(&self, uri: &Url, inserted_regex: InsertedRegex) {
        // Nothing is written into a document that has been closed.
        let _ = self.state.update_document(uri, |file| file.inserted_regexes.expect_insertion(inserted_regex));
    }

    /// Returns a candidate of the session in `uri`, or of the last regex if `uri` is `None`, with its document's URI.
    fn get_choice(&self, uri: Option<Url>, candidate: Option<usize>) -> Result<(Url, CandidateHandle)> {
        let (uri, chosen) = match uri {
            Some(uri) => {
                (uri.clone(), self.state.snapshot(&uri)?.session.ok_or(RequestError::NoSession)?.chosen.clone())
            }
            None => self.state.get_last_regex().map(|last| (last.uri, last.choice)).ok_or(RequestError::NoSession)?,
        };
        Ok((uri, chosen.select_index(candidate)?))
    }

    /// Returns the settings, with the overrides of the session in `file` and with `captures` applied.
    pub(super) async fn resolve_settings(
        &self,
        file: Option<&DocumentState>,
        captures: Option<bool>,
    ) -> EditorSettings {
        let overrides = file.and_then(|file| file.session.as_ref()).map(|session| session.overrides);
        let settings = self.configuration.get_settings().await.with_overrides(overrides.unwrap_or_default());
        EditorSettings { captures: captures.unwrap_or(settings.captures), ..settings }
    }
}

/// Whether there is at least one of `ranges`, and no two overlap.
fn are_disjoint(ranges: &[Range]) -> bool {
    let mut bounds: Vec<_> = ranges.iter().map(|it| (it.start.min(it.end), it.start.max(it.end))).collect();
    bounds.sort_unstable();
    !bounds.is_empty() && bounds.array_windows().all(|[first, second]| first.1 <= second.0)
}
