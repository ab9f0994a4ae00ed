//! Builds contexts that skip text between the fragment and what the examples' lines start or end with.

use super::contexts::{ContextGenerator, ContextKind, SpanContext, build_positional_context};
use crate::infer::rank::features::CandidateFeature;
use crate::regex::expr::{CharSet, Expr};
use crate::text::direction::StringEnd;
use crate::text::indentation::{get_indentation, strip_indentation};
use crate::text::lexer::{is_word_char, measure_run};

/// A left context skips text up to the first of these that follows all examples, so a line has one match.
const STOP_CHARS: [char; 6] = ['(', '=', ':', ';', '{', '>'];

impl ContextGenerator<'_, '_> {
    pub fn add_distant_contexts(&self, contexts: &mut Vec<SpanContext>) {
        let exprs = match self.end {
            StringEnd::Start => self.build_line_start_exprs(),
            StringEnd::End => self.build_line_end_expr().map(|expr| vec![(expr, None)]),
        };
        contexts.extend(exprs.into_iter().flatten().map(|(expr, feature)| {
            let features = [CandidateFeature::DistantContext].into_iter().chain(feature);
            let context = build_positional_context(expr, features.map(|feature| (feature, 1.0)).collect());
            SpanContext { kind: ContextKind::Other, ..context }
        }));
    }

    /// Builds expressions from the shared indentation or first word to the fragment, such as `    \S[^(]* ` for the
    /// name in a method declaration. Each comes with the feature of its start.
    fn build_line_start_exprs(&self) -> Option<Vec<(Expr, Option<CandidateFeature>)>> {
        let texts = &self.adjacent_texts;
        let nearest_chars: CharSet = texts.iter().filter_map(|text| strip_indentation(text).chars().last()).collect();
        if nearest_chars.is_empty() || nearest_chars.intersects(self.word_chars) {
            return None;
        }
        let following_texts = self.input.positives.iter().map(|example| {
            let span = example.span.as_ref()?;
            Some(&self.input.document?.line(span.line)[span.bytes.start..])
        });
        let following_texts: Vec<&str> = following_texts.collect::<Option<_>>()?;
        let is_stop =
            |c: char| following_texts.iter().all(|text| text.contains(c)) && texts.iter().all(|text| !text.contains(c));
        let stop = following_texts[0].chars().filter(|c| STOP_CHARS.contains(c)).find(|&c| is_stop(c))?;
        let skipped_chars = CharSet::from_iter([stop]).complement();
        let gap = Expr::concat([Expr::class(skipped_chars.clone()).star(), Expr::class(nearest_chars)]);
        let any_words = Expr::concat([Expr::class(self.word_chars.clone()), gap.clone()]);
        let has_only_indentation = texts.iter().any(|text| strip_indentation(text).is_empty());
        let any_words = if has_only_indentation { any_words.optional() } else { any_words };
        let (indentation, first_text) = (get_indentation(texts[0]), strip_indentation(texts[0]));
        let first_word = &first_text[..measure_run(first_text, StringEnd::Start, is_word_char, |_| false)];
        let any_indentation = || Expr::class(CharSet::blanks()).star();
        // The caller discards those that some example does not match.
        Some(vec![
            (Expr::concat([any_indentation(), any_words.clone()]), None),
            (Expr::concat([Expr::literal(indentation), any_words]), Some(CandidateFeature::ExactIndentation)),
            (Expr::concat([any_indentation(), Expr::literal(first_word), gap]), Some(CandidateFeature::LeadingWord)),
        ])
    }

    /// Builds an expression from the shared next delimiter to the shared last character, such as `\(.*\{`.
    fn build_line_end_expr(&self) -> Option<Expr> {
        let text = self.adjacent_texts[0];
        let delimiter_end = get_indentation(text).len() + strip_indentation(text).chars().next()?.len_utf8();
        let (delimiter, last_char) = (&text[..delimiter_end], text[delimiter_end..].chars().last()?);
        (!delimiter.ends_with(is_word_char) && last_char.is_ascii_punctuation()).then(|| {
            Expr::concat([Expr::literal(delimiter), Expr::class(CharSet::any()).star(), Expr::literal(last_char)])
        })
    }
}
