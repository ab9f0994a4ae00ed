//! Reads files and stdin as UTF-8 text.

mod document;
mod gzip;
mod invalid_bytes;
mod lossy;
mod transcoder;

use std::fmt::{self, Display};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use same_file::Handle;

use self::gzip::GzipReader;
pub(crate) use self::invalid_bytes::InvalidByteReporter;
pub(crate) use self::lossy::LossyText;
use self::transcoder::Transcoder;
use super::error::IoError;
use crate::text::lines::count_line_breaks;

/// The path argument that denotes stdin.
pub(crate) const STDIN: &str = "-";

/// The maximum length of the prefix from which the format of a file is detected.
const MAX_HEAD_BYTES: usize = 8 * 1024;

const UTF_32_BOMS: [&[u8; 4]; 2] = [b"\xff\xfe\0\0", b"\0\0\xfe\xff"];
const GZIP_MAGIC: &[u8] = b"\x1f\x8b";
/// The magic bytes of each format, and a command that decompresses it to stdout.
const UNSUPPORTED_COMPRESSION_FORMATS: [(&[u8], &str); 4] =
    [(b"\xfd7zXZ\0", "xzcat"), (b"\x28\xb5\x2f\xfd", "zstdcat"), (b"BZh91AY&SY", "bzcat"), (b"PK\x03\x04", "unzip -p")];

/// An open file or stdin.
pub(crate) struct Input<'a> {
    /// The name used in messages.
    pub name: InputName<'a>,
    /// The size in bytes, if it is an uncompressed regular file.
    pub size: Option<u64>,
    /// The encoding of the file.
    pub encoding: &'static Encoding,
    /// Its text as UTF-8 without a BOM. A sequence that is invalid in `encoding` is read as invalid UTF-8.
    pub reader: Box<dyn Read + Send>,
}

impl<'a> Input<'a> {
    /// Opens `path`, or stdin for `-`, and decompresses it if it is gzipped. A BOM overrides `specified_encoding`.
    pub fn open(path: &'a Path, specified_encoding: Option<&'static Encoding>) -> Result<Self, IoError> {
        let name = InputName(path);
        let RawInput { mut bytes, size, rejection_reason, encoding, .. } = RawInput::open(path, specified_encoding)?;
        rejection_reason.map_or(Ok(()), |reason| Err(name.create_error(reason)))?;
        let bom = Encoding::for_bom(bytes.fill_buf().map_err(|error| name.create_error(error))?);
        bytes.consume(bom.map_or(0, |(_, length)| length));
        let reader: Box<dyn Read + Send> =
            if encoding == UTF_8 { bytes } else { Box::new(Transcoder::new(bytes, encoding)) };
        Ok(Self { name, size, encoding, reader })
    }
}

/// The undecoded bytes of an open file or stdin, and the properties detected from their prefix.
pub(crate) struct RawInput {
    pub bytes: Box<dyn BufRead + Send>,
    /// The size in bytes, if it is an uncompressed regular file.
    pub size: Option<u64>,
    pub encoding: &'static Encoding,
    pub has_nul: bool,
    /// Why it must not be read: it is not text in a supported encoding, or it is also stdout.
    pub rejection_reason: Option<String>,
}

impl RawInput {
    /// Like [`Input::open`], but does not transcode the bytes.
    pub fn open(path: &Path, specified_encoding: Option<&'static Encoding>) -> Result<Self, IoError> {
        let name = InputName(path);
        let (bytes, mut size, handle): (Box<dyn Read + Send>, _, _) = if path == Path::new(STDIN) {
            (Box::new(io::stdin()), None, Handle::stdin())
        } else if path.is_dir() {
            return Err(name.create_error(format_args!(
                "it is a directory; specify its files, as in {}",
                path.join("*").display()
            )));
        } else {
            let file = File::open(path).map_err(|error| name.create_error(error))?;
            let size = file.metadata().ok().filter(|metadata| metadata.is_file()).map(|metadata| metadata.len());
            let handle = file.try_clone().and_then(Handle::from_file);
            (Box::new(file), size, handle)
        };
        let mut bytes = buffer_head(bytes).map_err(|error| name.create_error(error))?;
        if bytes.fill_buf().map_err(|error| name.create_error(error))?.starts_with(GZIP_MAGIC) {
            bytes = buffer_head(GzipReader::new(bytes)).map_err(|error| name.create_error(error))?;
            size = None;
        }
        let head = bytes.fill_buf().map_err(|error| name.create_error(error))?;
        let rejection_reason = if handle.is_ok_and(|handle| is_redirected_stdout(&handle)) {
            Some("the input file is also stdout; redirect the output to another file".to_owned())
        } else if UTF_32_BOMS.iter().any(|bom| head.starts_with(*bom)) {
            Some("UTF-32 is not supported; convert the file with iconv -f UTF-32 -t UTF-8".to_owned())
        } else {
            detect_non_text(head).filter(|_| specified_encoding.is_none())
        };
        let has_nul = head.contains(&0);
        let encoding = Encoding::for_bom(head).map(|bom| bom.0).or(specified_encoding).unwrap_or(UTF_8);
        Ok(RawInput { bytes, size, encoding, has_nul, rejection_reason })
    }
}

/// Whether `input` is the regular file that stdout writes to. A terminal or a socket may be both input and output.
fn is_redirected_stdout(input: &Handle) -> bool {
    Handle::stdout().is_ok_and(|stdout| stdout == *input)
        && input.as_file().metadata().is_ok_and(|metadata| metadata.is_file())
}

/// Buffers `reader` so that the first `fill_buf` returns any BOM whole, even if a pipe delivers it byte by byte.
fn buffer_head(mut reader: impl Read + Send + 'static) -> io::Result<Box<dyn BufRead + Send>> {
    let (mut head, mut length) = (vec![0; MAX_HEAD_BYTES], 0);
    // No BOM contains a line feed, so a short first line does not block.
    while length < UTF_32_BOMS[0].len() && !head[..length].contains(&b'\n') {
        match reader.read(&mut head[length..])? {
            0 => return Ok(Box::new(Cursor::new(head[..length].to_vec()))),
            read_count => length += read_count,
        }
    }
    head.truncate(length);
    Ok(Box::new(Cursor::new(head).chain(BufReader::new(reader))))
}

/// Returns an error message if `head`, the prefix of a file, is neither UTF-8 text nor starts with a BOM.
fn detect_non_text(head: &[u8]) -> Option<String> {
    if let Some((_, command)) = UNSUPPORTED_COMPRESSION_FORMATS.iter().find(|(magic, _)| head.starts_with(magic)) {
        return Some(format!("it is compressed; decompress it with {command}, or use gzip"));
    }
    if Encoding::for_bom(head).is_some() || !head.contains(&0) {
        return None;
    }
    // A log can contain a run of NULs after a crash. In UTF-16, NULs alternate with non-NUL bytes.
    let is_mostly = |is_unit: fn(&[u8]) -> bool| {
        head.as_chunks::<2>().0.iter().filter(|unit| is_unit(&unit[..])).count() * 4 > head.len()
    };
    let label = match (is_mostly(|unit| unit[0] != 0 && unit[1] == 0), is_mostly(|unit| unit[0] == 0 && unit[1] != 0)) {
        (true, _) => "utf-16le",
        (_, true) => "utf-16be",
        _ => {
            let invalid_count: usize = head.utf8_chunks().map(|chunk| chunk.invalid().len()).sum();
            let control_count = head.iter().filter(|byte| matches!(byte, 1..=8 | 14..=26)).count();
            let advice =
                "it is not text in UTF-8; if it is text, specify its encoding with --encoding, such as utf-16le";
            return ((invalid_count + control_count) * 20 > head.len()).then(|| advice.to_owned());
        }
    };
    Some(format!("it looks like UTF-16 with no BOM; use --encoding {label}"))
}

/// The name of an input in messages.
#[derive(Debug, Clone, Copy)]
pub(crate) struct InputName<'a>(pub &'a Path);

impl InputName<'_> {
    /// Creates an error whose message is this name followed by `reason`.
    pub(crate) fn create_error(self, reason: impl Display) -> IoError {
        IoError::File { name: self.to_string(), reason: reason.to_string() }
    }

    /// Creates the error for a byte that is invalid in `encoding`, after `line_offset` lines and `valid_prefix`.
    pub(crate) fn create_invalid_byte_error(
        self,
        encoding: &'static Encoding,
        line_offset: usize,
        valid_prefix: &[u8],
    ) -> IoError {
        let (line, encoding) = (line_offset + count_line_breaks(valid_prefix) + 1, encoding.name());
        let advice = "specify its encoding with --encoding, such as windows-1252";
        self.create_error(format_args!("line {line} is not {encoding}; {advice}"))
    }
}

impl Display for InputName<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 == Path::new(STDIN) { out.write_str("stdin") } else { self.0.display().fmt(out) }
    }
}
