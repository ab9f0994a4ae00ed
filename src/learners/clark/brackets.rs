//! Brackets and quotes, which are taken to pair up wherever they can.

use super::lexicon::{Lexicon, TokenId};

const BRACKETS: [(&str, &str); 3] = [("(", ")"), ("[", "]"), ("{", "}")];
const QUOTES: [&str; 2] = ["\"", "'"];

/// Whether the two could enclose something.
pub(super) fn is_pair(opener: &str, closer: &str) -> bool {
    BRACKETS.contains(&(opener, closer)) || opener == closer && QUOTES.contains(&opener)
}

/// For each token that closes a bracket or a quote, the place of the one that opens it.
pub(super) fn pair_up(word: &[TokenId], lexicon: &Lexicon) -> Vec<Option<usize>> {
    let text = |at: usize| lexicon.text(word[at]);
    let mut openers = vec![None; word.len()];
    let mut open = Vec::new();
    let mut at = 0;
    while at < word.len() {
        if BRACKETS.iter().any(|&(opener, _)| opener == text(at)) {
            open.push(at);
        } else if QUOTES.contains(&text(at)) {
            let mut line = (at + 1..word.len()).take_while(|&end| text(end) != "\n");
            if let Some(end) = line.find(|&end| word[end] == word[at] && text(end - 1) != "\\") {
                openers[end] = Some(at);
                at = end;
            }
        } else {
            openers[at] = open.pop_if(|opener| is_pair(text(*opener), text(at)));
        }
        at += 1;
    }
    openers
}
