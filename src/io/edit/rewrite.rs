//! Applies a substitution to a block of encoded, and possibly invalid, bytes.

use std::borrow::Cow;
use std::ops::Range;

use memchr::{memchr2, memrchr2};

use super::encoding::TextEncoding;
use crate::io::blocks::Block;
use crate::regex::matcher::{LineChange, Rewriter};

const BOM: &[u8] = b"\xef\xbb\xbf";

pub(crate) struct EditedBlock<'b> {
    pub new_bytes: Cow<'b, [u8]>,
    pub match_count: usize,
    /// The number of changes that were not made because of invalid bytes.
    pub skipped_count: usize,
}

/// Returns the length of the file's BOM if `block` starts with it, or 0. The BOM is not part of the first line.
pub(crate) fn get_bom_length(block: Block<'_>) -> usize {
    if block.byte_offset == 0 && block.bytes.starts_with(BOM) { BOM.len() } else { 0 }
}

/// Applies `rewriter` to each line of `block`. Fails, with the reason, if an edited line cannot be encoded.
pub(crate) fn rewrite_block<'b>(
    block: Block<'b>,
    rewriter: &Rewriter,
    encoding: TextEncoding,
) -> Result<EditedBlock<'b>, String> {
    let (bytes, bom_length) = (block.bytes, get_bom_length(block));
    let is_legacy = matches!(encoding, TextEncoding::Legacy(..));
    let text = simdutf8::basic::from_utf8(bytes).ok().filter(|_| !is_legacy);
    let find_next_line = |from: usize| -> Option<Range<usize>> {
        let offset = from + if is_legacy { 0 } else { rewriter.count_skippable_bytes(bytes.get(from..)?) };
        let start = memrchr2(b'\n', b'\r', bytes.get(from..offset)?).map_or(from, |end| from + end + 1);
        (offset < bytes.len())
            .then(|| start..memchr2(b'\n', b'\r', &bytes[offset..]).map_or(bytes.len(), |end| offset + end))
    };
    let (mut out, mut new, mut copied_end, mut match_count, mut skipped_count) = (Vec::new(), String::new(), 0, 0, 0);
    for line in std::iter::successors(find_next_line(bom_length), |line| find_next_line(line.end + 1)) {
        let old_bytes = &bytes[line.clone()];
        let mut splice = |range: Range<usize>, new_bytes: &[u8]| {
            out.reserve(if copied_end == 0 { bytes.len() + bytes.len() / 8 } else { 0 });
            out.extend_from_slice(&bytes[copied_end..line.start + range.start]);
            out.extend_from_slice(new_bytes);
            copied_end = line.start + range.end;
        };
        match text.map_or_else(|| encoding.decode(old_bytes), |text| Some(text[line.clone()].into())) {
            Some(old) => {
                new.clear();
                let count = rewriter.write_line(&old, &mut new);
                if count > 0 {
                    splice(0..line.len(), &encoding.encode_line(old_bytes, &old, &new)?);
                    match_count += count;
                }
            }
            None if is_legacy => skipped_count += rewriter.find_changes(&encoding.decode_lossy(old_bytes)).len(),
            None => {
                let (changes, skipped_changes) = partition_changes(old_bytes, rewriter);
                (match_count, skipped_count) = (match_count + changes.len(), skipped_count + skipped_changes.len());
                changes.into_iter().for_each(|change| splice(change.bytes, change.text.as_bytes()));
            }
        }
    }
    let new_bytes = if match_count == 0 {
        bytes.into()
    } else {
        out.extend_from_slice(&bytes[copied_end..]);
        out.into()
    };
    Ok(EditedBlock { new_bytes, match_count, skipped_count })
}

/// Returns the changes to a `line` of invalid UTF-8: first the safe ones, then those that contain or adjoin an invalid
/// byte and so may split a character of another encoding. An invalid byte is matched as a letter.
fn partition_changes(line: &[u8], rewriter: &Rewriter) -> (Vec<LineChange>, Vec<LineChange>) {
    let masked_line: String =
        line.utf8_chunks().flat_map(|chunk| [chunk.valid(), &"xxx"[..chunk.invalid().len()]]).collect();
    rewriter.find_changes(&masked_line).into_iter().partition(|change| {
        let range = change.bytes.start.saturating_sub(1)..line.len().min(change.bytes.end + 1);
        line[range.clone()] == masked_line.as_bytes()[range]
    })
}
