//! Builds a human-readable log template from sample messages: `login failed for <user> from <ipv4>`.

use super::clustering::line_counts::truncate_at_separator;
use crate::budget::Budget;
use crate::infer::align::document_sample::DocumentSample;
use crate::infer::align::table::{AlignedRow, AlignmentTable};
use crate::infer::synthesize::find_preceding_key;
use crate::jobs::preview::format_prefix;
use crate::patterns::recognize_pattern;
use crate::text::direction::StringEnd;
use crate::text::lexer::WordType;
use crate::text::lexicon;
use crate::text::numeral::Numeral;
use crate::text::substrings::find_common_affixes;

/// The length of the prefix of each message that is aligned, which takes quadratic time. The rest is one placeholder.
const MAX_ALIGNED_BYTES: usize = 320;

/// A longer message is cut, so that a list of kinds has room for the exception.
const MAX_CHARS_BEFORE_EXCEPTION: usize = 100;

/// A template with a placeholder in angle brackets for each variable part.
#[derive(Debug, Clone, Default)]
pub(crate) struct LogTemplate {
    pub text: String,
    /// The constant parts, in order.
    constants: Vec<String>,
    is_after_constant: bool,
}

impl LogTemplate {
    /// Builds the template of `messages`, which must not be empty.
    pub(crate) fn from_messages(messages: &[&str]) -> Self {
        let mut template = Self::default();
        match messages {
            [only] => template.add_constant(only),
            _ if messages.iter().all(|message| message.len() <= MAX_ALIGNED_BYTES) => {
                template.add_aligned_messages(messages)
            }
            _ => {
                template.add_aligned_messages(&collect_distinct(
                    messages.iter().map(|message| truncate_at_separator(message, MAX_ALIGNED_BYTES)),
                ));
                template.text.push_str(if template.text.ends_with("<text>") { "" } else { " <text>" });
            }
        }
        template.text = template.text.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
        template
    }

    fn add_aligned_messages(&mut self, messages: &[&str]) {
        let table = AlignmentTable::new(
            DocumentSample::from_lines(messages.iter().copied()),
            messages.len(),
            0,
            &Budget::default(),
        );
        let rows = table.rows(0..messages.len());
        let get_values = |slot: usize| collect_distinct(rows.iter().filter_map(|row| row.value(slot)));
        let is_kept = |&slot: &usize| {
            let has_no_adjacent_gap = |row: &AlignedRow<'_, '_>| {
                (slot..slot + 2).all(|gap_index| row.gap_words(gap_index).is_some_and(<[_]>::is_empty))
            };
            rows.iter().all(|row| row.word(slot).is_some())
                && (rows.iter().all(|row| row.value(slot) == rows[0].value(slot))
                    || rows.iter().all(|row| row.word(slot).is_some_and(|word| word.word_type == WordType::Data))
                    || rows.iter().all(has_no_adjacent_gap))
        };
        let mut previous_slot = None;
        for slot in (0..table.slot_count()).filter(is_kept).map(Some).chain([None]) {
            let bytes = |row: &AlignedRow<'_, '_>, slot: Option<usize>| Some(row.word(slot?)?.bytes());
            self.add_gap(&collect_distinct(rows.iter().map(|row| {
                let start = bytes(row, previous_slot).map_or(0, |bytes| bytes.end);
                &row.text[start..bytes(row, slot).map_or(row.text.len(), |bytes| bytes.start)]
            })));
            slot.inspect(|&slot| self.add_values(&get_values(slot)));
            previous_slot = slot;
        }
    }

    /// Returns a template that displays `text` and has no constants, so that every line matches it.
    pub(crate) fn from_label(text: &str) -> Self {
        Self { text: text.to_owned(), ..Self::default() }
    }

    /// Prefixes the text with the identifier `event`, unless it shows it already. If `event` is a message template with
    /// named placeholders in braces, they get angle brackets like all others.
    pub(crate) fn with_event(mut self, event: &str) -> Self {
        if event.split_ascii_whitespace().eq(self.text.split_ascii_whitespace()) {
            self.text = self.text.replace('{', "<").replace('}', ">");
        } else if !self.text.contains(event) {
            self.text = format!("{event} {}", self.text);
        }
        self
    }

    /// Appends the names of the `exceptions` in a stack trace, or a placeholder if there are none.
    pub(crate) fn with_stack_trace(mut self, exceptions: &str) -> Self {
        self.text = format_prefix(&self.text, MAX_CHARS_BEFORE_EXCEPTION);
        self.text.extend([" ⏎ ", if exceptions.is_empty() { "<stack trace>" } else { exceptions }]);
        self
    }

    /// The constant parts. A line matches the template if it contains all of them in this order.
    pub fn constants(&self) -> &[String] {
        &self.constants
    }

    fn add_gap(&mut self, values: &[&str]) {
        if let [only] = values {
            return self.add_constant(only);
        }
        let non_blank: Vec<&str> = values.iter().copied().filter(|value| !value.trim_ascii().is_empty()).collect();
        let get_space = |is_present: bool| if is_present { " " } else { "" };
        self.is_after_constant = false;
        self.text.push_str(get_space(non_blank.iter().all(|value| value.starts_with([' ', '\t']))));
        if !non_blank.is_empty() {
            self.add_variable(&collect_distinct(non_blank.iter().map(|value| value.trim_ascii())));
            self.text.push_str(get_space(non_blank.iter().all(|value| value.ends_with([' ', '\t']))));
        }
    }

    /// Appends a slot with `values`, split into parts where that is more informative than one placeholder:
    /// `blk_<number>`, `<ipv4>:<number>`, `<number>ms`.
    fn add_values(&mut self, values: &[&str]) {
        if let [only] = values {
            return self.add_constant(only);
        }
        let is_proper_affix = |affix: &&str| values.iter().all(|value| value.len() > affix.len());
        let is_numbered = |prefix: &str| values.iter().all(|value| value[prefix.len()..].starts_with(char::is_numeric));
        let is_constant_prefix =
            |prefix: &&str| is_numbered(prefix) || (prefix.len() > 2 && prefix.ends_with(['_', '-', '/', '.']));
        let is_unit =
            |unit: &&str| values.iter().all(|value| Numeral::parse(&value[..value.len() - unit.len()]).is_some());
        let halves = values.iter().map(|value| value.split_once(':').filter(|(a, b)| !a.is_empty() && !b.is_empty()));
        let halves = halves.collect::<Option<(Vec<_>, Vec<_>)>>();
        if is_numbered("") && is_unit(&"")
            || recognize_pattern(values, &[]).is_some_and(|pattern| !pattern.is_free_form())
        {
            self.add_variable(values);
        } else if let Some(prefix) =
            find_common_affixes(values, StringEnd::Start).into_iter().filter(is_proper_affix).rfind(is_constant_prefix)
        {
            self.add_constant(prefix);
            self.add_values(&collect_distinct(values.iter().map(|value| &value[prefix.len()..])));
        } else if let Some(unit) =
            find_common_affixes(values, StringEnd::End).into_iter().filter(is_proper_affix).find(is_unit)
        {
            self.add_variable(&values.iter().map(|value| &value[..value.len() - unit.len()]).collect::<Vec<_>>());
            self.add_constant(unit);
        } else if let Some((hosts, ports)) =
            halves.filter(|(_, ports)| ports.iter().all(|port| port.parse::<u16>().is_ok()))
        {
            self.add_values(&collect_distinct(hosts));
            self.add_constant(":");
            self.add_values(&collect_distinct(ports));
        } else {
            self.add_variable(values);
        }
    }

    fn add_constant(&mut self, text: &str) {
        self.text.push_str(text);
        match self.constants.last_mut().filter(|_| self.is_after_constant) {
            Some(constant) => constant.push_str(text),
            None if text.trim_ascii().is_empty() => return,
            None => self.constants.push(text.to_owned()),
        }
        self.is_after_constant = true;
    }

    fn add_variable(&mut self, values: &[&str]) {
        let all = |test: fn(&str) -> bool| values.iter().all(|value| test(value));
        let is_numeric = all(|value| Numeral::parse(value).is_some());
        let name = match if is_numeric { None } else { recognize_pattern(values, &[]) } {
            _ if is_numeric => "number",
            Some(pattern) => pattern.name(),
            None if values.iter().any(|value| value.contains([' ', '\t'])) => "text",
            None if all(|value| value.contains(|c: char| c.is_ascii_digit())) => "id",
            None => "name",
        };
        // `user <user>` is more informative than `user <name>`.
        let key = (name == "name")
            .then(|| find_preceding_key(&self.text))
            .flatten()
            .filter(|key| lexicon::precedes_name(key));
        // Consecutive variable words merge into one `<text>`.
        let preceding_text = ["<name>", "<text>"].into_iter().find_map(|last| self.text.trim_end().strip_suffix(last));
        // Adjacent variables, such as a path and its query string, share one placeholder.
        if !self.is_after_constant && self.text.ends_with('>') {
            return;
        }
        match preceding_text.map(str::len).filter(|_| matches!(name, "name" | "text")) {
            Some(start) => self.text.replace_range(start.., "<text>"),
            None => self.text.extend(["<", key.as_deref().unwrap_or(name), ">"]),
        }
        self.is_after_constant = false;
    }
}

/// Returns `texts` sorted and without duplicates. Unlike `sort_distinct` it needs no hash set, as there are only a few.
fn collect_distinct<'a>(texts: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let mut texts: Vec<&str> = texts.into_iter().collect();
    texts.sort_unstable();
    texts.dedup();
    texts
}
