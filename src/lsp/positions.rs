//! Converts between LSP positions, in the negotiated encoding, and lines and byte offsets.

use tower_lsp::lsp_types::{Position, PositionEncodingKind, Range};

use crate::ide::document::buffer::Buffer;
use crate::ide::document::edit::{Extent, Point};

/// The unit in which the client counts columns.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(super) enum PositionEncoding {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

impl PositionEncoding {
    /// Returns the first supported encoding in `offered`, or UTF-16.
    pub fn negotiate<'a>(mut offered: impl Iterator<Item = &'a str>) -> Self {
        let known = |name| [Self::Utf8, Self::Utf16, Self::Utf32].into_iter().find(|it| it.to_kind().as_str() == name);
        offered.find_map(known).unwrap_or_default()
    }

    pub fn to_kind(self) -> PositionEncodingKind {
        match self {
            Self::Utf8 => PositionEncodingKind::UTF8,
            Self::Utf16 => PositionEncodingKind::UTF16,
            Self::Utf32 => PositionEncodingKind::UTF32,
        }
    }

    /// Converts `position`, clamped to its line and to the document.
    pub fn to_point(self, buffer: &Buffer, position: Position) -> Point {
        let (index, column) = (position.line as usize, position.character as usize);
        let line = buffer.line(index);
        let chars = match self {
            Self::Utf8 => line.byte_to_char(column.min(line.len_bytes())),
            Self::Utf16 => line.utf16_cu_to_char(column.min(line.len_utf16_cu())),
            Self::Utf32 => column.min(line.len_chars()),
        };
        Point { line: index, byte: line.char_to_byte(chars) }.min(buffer.end_point())
    }

    /// Converts `range`, whose ends may be in either order.
    pub fn to_extent(self, buffer: &Buffer, range: Range) -> Extent {
        let (start, end) = (self.to_point(buffer, range.start), self.to_point(buffer, range.end));
        start.min(end)..start.max(end)
    }

    pub fn to_position(self, buffer: &Buffer, point: Point) -> Position {
        let line = buffer.line(point.line);
        let chars = line.byte_to_char(point.byte.min(line.len_bytes()));
        let column = match self {
            Self::Utf8 => line.char_to_byte(chars),
            Self::Utf16 => line.char_to_utf16_cu(chars),
            Self::Utf32 => chars,
        };
        Position::new(point.line as u32, column as u32)
    }

    pub fn to_range(self, buffer: &Buffer, extent: &Extent) -> Range {
        Range::new(self.to_position(buffer, extent.start), self.to_position(buffer, extent.end))
    }
}
