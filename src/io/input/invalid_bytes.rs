//! Reports the first byte of an input that is invalid in its encoding.

use encoding_rs::Encoding;

use super::{Input, InputName, LossyText};
use crate::io::error::IoError;

/// Warns of the first invalid byte of one input.
pub(crate) struct InvalidByteReporter<'a> {
    name: InputName<'a>,
    encoding: &'static Encoding,
    /// `None` after the warning.
    report_warning: Option<fn(IoError)>,
}

impl<'a> InvalidByteReporter<'a> {
    pub fn new(input: &Input<'a>, report_warning: fn(IoError)) -> Self {
        Self { name: input.name, encoding: input.encoding, report_warning: Some(report_warning) }
    }

    /// Checks the next `block` of the input, which follows `line_offset` lines.
    pub fn check_block(&mut self, block: &LossyText<'_>, line_offset: usize) {
        if let Some(valid_prefix) = block.find_valid_prefix()
            && let Some(report_warning) = self.report_warning.take()
        {
            report_warning(self.name.create_invalid_byte_error(self.encoding, line_offset, valid_prefix));
        }
    }
}
