//! The charsets whose labels WHATWG maps to a larger encoding.
//!
//! `iso-8859-1` selects windows-1252, for example. That is harmless for reading, but `€` written as 0x80 is a control
//! character to every program that takes the label literally.

use encoding_rs::{EUC_KR, Encoding, GBK, SHIFT_JIS, WINDOWS_874, WINDOWS_1252, WINDOWS_1254};

/// The part of an encoding that a label names.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Charset {
    Full,
    Ascii,
    /// Without the characters that Windows puts at 0x80 to 0x9F.
    Iso8859,
    /// GB 2312 or EUC-KR, without the extensions of GBK or code page 949.
    Euc,
    /// Without the NEC, IBM and user-defined rows of code page 932.
    ShiftJis,
}

impl Charset {
    /// Returns the charset of `label`, which is a lowercase label of `encoding`.
    pub fn from_label(label: &str, encoding: &'static Encoding) -> Self {
        let names_code_page = ["windows", "cp125", "dos", "ms932", "gbk"].iter().any(|name| label.contains(name));
        match label {
            "ascii" | "us-ascii" | "ansi_x3.4-1968" => Self::Ascii,
            _ if names_code_page => Self::Full,
            _ if [WINDOWS_1252, WINDOWS_1254, WINDOWS_874].contains(&encoding) => Self::Iso8859,
            _ if [GBK, EUC_KR].contains(&encoding) => Self::Euc,
            _ if encoding == SHIFT_JIS => Self::ShiftJis,
            _ => Self::Full,
        }
    }

    /// Whether the charset has the non-ASCII character that its encoding writes as `bytes`.
    pub fn contains(self, bytes: &[u8]) -> bool {
        match self {
            Self::Full => true,
            Self::Ascii => false,
            Self::Iso8859 => matches!(bytes, [0xa0..=0xff]),
            Self::Euc => matches!(bytes, [0xa1..=0xfe, 0xa1..=0xfe]),
            Self::ShiftJis => matches!(bytes, [0xa1..=0xdf] | [0x81..=0x84 | 0x88..=0xea, _]),
        }
    }
}
