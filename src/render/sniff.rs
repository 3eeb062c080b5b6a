//! What a body's bytes are, whatever its label says.

use super::charset::Charset;
use crate::response::media::Media;

const SNIFFED_BYTES: usize = 8 << 10;

fn start_of(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.len().min(SNIFFED_BYTES)]
}

pub fn has_nul(bytes: &[u8], charset: &Charset) -> bool {
    !charset.is_utf16() && memchr::memchr(0, start_of(bytes)).is_some()
}

/// For the readable format, which believes the bytes over the label.
pub fn is_binary(bytes: &[u8], media: &Media, charset: &Charset) -> bool {
    let start = start_of(bytes);
    // Real pages hold a stray NUL now and then, and HTML has rules for it.
    if media.is_html() && infer::text::is_html(start) {
        return false;
    }
    // A PDF can be all ASCII. Other signatures are as short as "BM", which text may start with too.
    if has_nul(bytes, charset) || start.starts_with(b"%PDF-") {
        return true;
    }
    let is_cut = start.len() < bytes.len();
    let is_utf8 = || !str::from_utf8(start).is_err_and(|error| error.error_len().is_some() || !is_cut);
    if charset.is_utf16() {
        false
    } else if media.is_text() {
        !is_utf8() && signature(bytes).is_some_and(|kind| kind.matcher_type() != infer::MatcherType::Text)
    } else {
        start.iter().any(|byte| matches!(byte, 1..=8 | 14..=26 | 28..=31))
            || !(media.declared_encoding().is_some() || is_utf8())
    }
}

pub fn signature(bytes: &[u8]) -> Option<infer::Type> {
    infer::get(start_of(bytes))
}

pub fn is_html(text: &str, media: &Media) -> bool {
    let is_unlabelled = media.essence.is_empty() || !media.is_text();
    media.is_html() || (is_unlabelled && infer::text::is_html(start_of(text.as_bytes())))
}

pub fn may_be_json(text: &str) -> bool {
    text.trim_start().starts_with(['{', '['])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bytes_count_for_more_than_the_label() {
        let table: [(&[u8], &str, bool); 6] = [
            (b"<!DOCTYPE html><p>a\0b", "text/html", false),
            (b"\x1f\x8b\x08\0", "text/html", true),
            (b"%PDF-1.4 all ASCII", "text/plain", true),
            (b"BMW and GIF are words", "", false),
            (b"plain words", "application/octet-stream", false),
            (b"\xff\x01\x02", "application/octet-stream", true),
        ];
        for (bytes, label, expected) in table {
            let media = Media::parse(label);
            assert_eq!(is_binary(bytes, &media, &Charset::of(bytes, &media)), expected, "{bytes:?}");
        }
    }
}
