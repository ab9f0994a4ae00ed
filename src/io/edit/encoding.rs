//! Decodes and encodes text so that unedited bytes round-trip, even invalid ones.

use std::borrow::Cow;
use std::io::{self, BufRead, Cursor, Read};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use rustc_hash::FxHashSet;

use super::charset::Charset;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum TextEncoding {
    Utf8,
    /// Edited as UTF-8, in which an unpaired surrogate is three invalid bytes.
    Utf16 {
        is_big_endian: bool,
    },
    /// An ASCII-compatible encoding, so line terminators are the same as in ASCII.
    Legacy(&'static Encoding, Charset),
}

impl TextEncoding {
    /// `label` is the value of `--encoding`, in lowercase.
    pub fn from_encoding(encoding: &'static Encoding, label: &str) -> Result<Self, String> {
        match encoding {
            _ if encoding == UTF_8 => Ok(Self::Utf8),
            _ if encoding == UTF_16LE || encoding == UTF_16BE => {
                Ok(Self::Utf16 { is_big_endian: encoding == UTF_16BE })
            }
            _ if encoding.is_ascii_compatible() => Ok(Self::Legacy(encoding, Charset::from_label(label, encoding))),
            _ => Err(format!("{} cannot be edited line by line; convert it with iconv", encoding.name())),
        }
    }

    /// Returns a reader of the bytes to edit: `bytes` transcoded to UTF-8 for UTF-16, and unchanged otherwise.
    pub fn wrap_reader(self, bytes: Box<dyn BufRead + Send>) -> Box<dyn Read + Send> {
        match self {
            Self::Utf16 { is_big_endian } => {
                Box::new(Utf16Reader { bytes, is_big_endian, pending_bytes: Vec::new(), decoded: Cursor::default() })
            }
            _ => bytes,
        }
    }

    /// Converts `bytes` back to the file's encoding: the inverse of [`Self::wrap_reader`].
    pub fn to_file_bytes(self, bytes: &[u8]) -> Cow<'_, [u8]> {
        let Self::Utf16 { is_big_endian } = self else { return bytes.into() };
        let (mut utf16_bytes, mut surrogate) = (Vec::with_capacity(2 * bytes.len()), Vec::new());
        let mut push = |code_unit: u16| {
            utf16_bytes.extend(if is_big_endian { code_unit.to_be_bytes() } else { code_unit.to_le_bytes() })
        };
        for chunk in bytes.utf8_chunks() {
            chunk.valid().encode_utf16().for_each(&mut push);
            surrogate.extend_from_slice(chunk.invalid());
            if let [_, high, low] = surrogate[..] {
                push(0xd000 | u16::from(high & 0x3f) << 6 | u16::from(low & 0x3f));
                surrogate.clear();
            }
        }
        utf16_bytes.into()
    }

    /// Decodes `bytes` for inference, with U+FFFD for invalid sequences.
    pub fn decode_lossy(self, bytes: &[u8]) -> Cow<'_, str> {
        match self {
            Self::Legacy(encoding, _) => encoding.decode_without_bom_handling(bytes).0,
            _ => String::from_utf8_lossy(bytes),
        }
    }

    pub fn get_name(self) -> &'static str {
        match self {
            Self::Utf8 => "UTF-8",
            Self::Utf16 { .. } => "UTF-16",
            Self::Legacy(_, Charset::Ascii) => "ASCII",
            Self::Legacy(encoding, _) => encoding.name(),
        }
    }

    /// Returns `None` if `bytes`, which come from [`Self::wrap_reader`], are invalid.
    pub fn decode(self, bytes: &[u8]) -> Option<Cow<'_, str>> {
        match self {
            Self::Legacy(_, Charset::Ascii) if !bytes.is_ascii() => None,
            Self::Legacy(encoding, _) => encoding.decode_without_bom_handling_and_without_replacement(bytes),
            _ => simdutf8::basic::from_utf8(bytes).ok().map(Cow::Borrowed),
        }
    }

    /// Encodes `new_line`, the edited form of `old_line`, which was decoded from `old_bytes`.
    ///
    /// Fails if the result would decode to other text, or if the bytes of unedited text would change.
    pub fn encode_line<'n>(self, old_bytes: &[u8], old_line: &str, new_line: &'n str) -> Result<Cow<'n, [u8]>, String> {
        let Self::Legacy(encoding, charset) = self else { return Ok(new_line.as_bytes().into()) };
        if encoding.encode(old_line).0 != old_bytes {
            return Err(format!("encoding {old_line:?} as {} again would change unedited bytes", self.get_name()));
        }
        let is_encodable = |character: char| {
            let text = character.to_string();
            let bytes = encoding.encode(&text).0;
            charset.contains(&bytes) && self.decode(&bytes).is_some_and(|decoded| decoded == text)
        };
        let mut checked_characters: FxHashSet<char> = old_line.chars().filter(|c| !c.is_ascii()).collect();
        match new_line.chars().find(|&c| !c.is_ascii() && checked_characters.insert(c) && !is_encodable(c)) {
            Some(character) => Err(format!("the encoding given by --encoding cannot represent {character:?}")),
            None => Ok(encoding.encode(new_line).0),
        }
    }
}

/// Transcodes UTF-16 to UTF-8. Unlike the `encoding_rs` decoder it preserves unpaired surrogates, so no bytes are lost.
struct Utf16Reader {
    bytes: Box<dyn BufRead + Send>,
    is_big_endian: bool,
    /// The bytes of an incomplete character.
    pending_bytes: Vec<u8>,
    decoded: Cursor<Vec<u8>>,
}

impl Read for Utf16Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.decoded.fill_buf()?.is_empty() {
            let input = self.bytes.fill_buf()?;
            let length = input.len();
            self.pending_bytes.extend_from_slice(input);
            self.bytes.consume(length);
            match (length, self.pending_bytes.len()) {
                (0, 0) => return Ok(0),
                (0, 1) => return Err(io::Error::other("its UTF-16 ends in the middle of a character")),
                _ => {}
            }
            let decode_unit = if self.is_big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
            let mut units: Vec<u16> = self.pending_bytes.as_chunks().0.iter().copied().map(decode_unit).collect();
            units.pop_if(|last| length > 0 && (0xd800..0xdc00).contains(last));
            self.pending_bytes.drain(..2 * units.len());
            let mut utf8_bytes = Vec::new();
            for c in char::decode_utf16(units) {
                match c.map_err(|error| error.unpaired_surrogate()) {
                    Ok(c) => utf8_bytes.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
                    Err(surrogate) => {
                        utf8_bytes.extend([0xed, 0x80 | (surrogate >> 6 & 0x3f) as u8, 0x80 | (surrogate & 0x3f) as u8])
                    }
                }
            }
            self.decoded = Cursor::new(utf8_bytes);
        }
        self.decoded.read(buffer)
    }
}
