//! How much text a body may take up.

use memchr::memchr_iter;

use super::head::Preamble;
use crate::settings::{Format, TextLimit};
use crate::wording::prefix;

#[derive(Clone, Copy)]
pub struct Room {
    pub bytes: usize,
    lines: usize,
}

impl Room {
    pub fn beside(preamble: &Preamble, format: Format, limit: Option<TextLimit>) -> Self {
        let Some(limit) = limit else { return Self { bytes: usize::MAX, lines: usize::MAX } };
        // For the Body line and the notes about the body, which are not written yet.
        let (mut bytes, mut lines) = (if format == Format::Raw { 400 } else { 1600 }, 12);
        for part in preamble.parts() {
            bytes += part.len();
            lines += memchr_iter(b'\n', part.as_bytes()).count();
        }
        Self { bytes: limit.bytes.saturating_sub(bytes), lines: limit.lines.saturating_sub(lines).max(1) }
    }

    pub fn at_most(self, bytes: usize) -> Self {
        Self { bytes: self.bytes.min(bytes), ..self }
    }

    pub fn fits(self, text: &str) -> bool {
        self.cut(text).len() == text.len()
    }

    pub fn cut(self, text: &str) -> &str {
        let text = prefix(text, self.bytes);
        if text.len() < self.lines {
            return text;
        }
        memchr_iter(b'\n', text.as_bytes()).nth(self.lines - 1).map_or(text, |end| &text[..end])
    }

    /// The most bytes whose base64 fits.
    pub fn before_base64(self) -> usize {
        self.bytes / 4 * 3
    }
}
