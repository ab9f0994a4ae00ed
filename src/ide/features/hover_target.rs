//! Decides whether to show a hover at a position, and for which regex or selection.

use super::hover::PreviewRegex;
use crate::ide::document::edit::{Extent, Point};
use crate::ide::document::state::DocumentState;
use crate::ide::settings::EditorSettings;

#[derive(Debug, Clone)]
pub(crate) enum HoverTarget {
    /// The editor's selection, whose regex may not have been inferred yet.
    Selection(Extent),
    Regex(PreviewRegex),
}

impl HoverTarget {
    /// Returns the target at `point`, if `settings` enable a hover for it. It runs no search.
    pub fn find_at(file: &DocumentState, point: Point, settings: &EditorSettings) -> Option<Self> {
        let find_regex = || {
            let is_enabled = settings.ui.hover_regexes || file.inserted_regexes.spans.contains_point(point);
            is_enabled.then(|| PreviewRegex::find_at(file, point, settings))?.map(Self::Regex)
        };
        let find_selection = |is_enabled: bool| {
            let extent = file
                .selection
                .clone()
                .filter(|selection| is_enabled && selection.start <= point && point <= selection.end)?;
            // The end of a selection of whole lines is the start of a line that is not selected.
            (point < extent.end || point.byte > 0).then_some(Self::Selection(extent))
        };
        let find_mark = || {
            let session = file.session.as_ref().filter(|session| session.marks.contains_point(point))?;
            Some(Self::Regex(PreviewRegex::from_session(file, session, settings)))
        };
        find_regex()
            .or_else(|| find_selection(file.is_selection_invoked))
            .or_else(find_mark)
            .or_else(|| find_selection(settings.ui.hover_selections))
    }
}
