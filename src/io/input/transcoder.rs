//! Conversion to UTF-8 that keeps invalid input detectable.

use std::io::{self, BufRead, Cursor, Read};

use encoding_rs::{Decoder, DecoderResult, Encoding};

/// Output for each malformed sequence. It is invalid UTF-8, so callers handle all encodings as they handle UTF-8.
const MALFORMED_MARKER: u8 = 0xff;
const BUFFER_BYTES: usize = 32 * 1024;

/// Reads `source` as UTF-8, with [`MALFORMED_MARKER`] where `encoding_rs` would silently write U+FFFD.
pub(super) struct Transcoder<R> {
    source: R,
    /// `None` after the end of `source`.
    decoder: Option<Decoder>,
    decoded: Cursor<Vec<u8>>,
}

impl<R: BufRead> Transcoder<R> {
    pub(super) fn new(source: R, encoding: &'static Encoding) -> Self {
        Self { source, decoder: Some(encoding.new_decoder_without_bom_handling()), decoded: Cursor::default() }
    }
}

impl<R: BufRead> Read for Transcoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.decoded.fill_buf()?.is_empty()
            && let Some(decoder) = &mut self.decoder
        {
            let input = self.source.fill_buf()?;
            let (is_last, output) = (input.is_empty(), self.decoded.get_mut());
            output.resize(BUFFER_BYTES, 0);
            let (mut consumed, mut written) = (0, 0);
            let result = loop {
                // The last byte is reserved for a marker.
                let capacity = &mut output[written..BUFFER_BYTES - 1];
                let (result, read_count, write_count) =
                    decoder.decode_to_utf8_without_replacement(&input[consumed..], capacity, is_last);
                (consumed, written) = (consumed + read_count, written + write_count);
                let DecoderResult::Malformed(..) = result else { break result };
                output[written] = MALFORMED_MARKER;
                written += 1;
                if written > BUFFER_BYTES / 2 {
                    break result;
                }
            };
            output.truncate(written);
            self.decoded.set_position(0);
            self.source.consume(consumed);
            if is_last && result == DecoderResult::InputEmpty {
                self.decoder = None;
            }
        }
        self.decoded.read(buffer)
    }
}
