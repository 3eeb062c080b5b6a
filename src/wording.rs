//! Puts outside text into messages and notes.

use std::borrow::Cow;

/// Escapes whatever could start a new line or drive a terminal.
pub fn one_line(text: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| (c.is_control() && c != '\t') || matches!(c, '\u{2028}' | '\u{2029}');
    let is_plain_ascii = text.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~'));
    if is_plain_ascii || !text.contains(is_unsafe) {
        return text.into();
    }
    let mut line = String::with_capacity(text.len());
    for c in text.chars() {
        if is_unsafe(c) { line.extend(c.escape_default()) } else { line.push(c) }
    }
    line.into()
}

/// The longest start of `text` that has at most `bytes` bytes and splits no character.
pub fn prefix(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// Cuts `text` to about `bytes`, and shows that it did.
pub fn clip(text: &str, bytes: usize) -> Cow<'_, str> {
    if text.len() <= bytes { text.into() } else { format!("{}…", prefix(text, bytes)).into() }
}

/// A caller's value, as an error quotes it.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", clip(text, 200))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn line_breaks_and_escapes_become_text() {
        assert_eq!(one_line("a\r\nb\x1b[0m\u{85}\u{2028}\té"), "a\\r\\nb\\u{1b}[0m\\u{85}\\u{2028}\té");
    }

    #[test]
    fn a_clip_splits_no_character() {
        assert_eq!(clip("日本語", 7), "日本…");
        assert_eq!(clip("日本語", 9), "日本語");
    }
}
