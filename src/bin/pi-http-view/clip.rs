//! Shortens text for a message or a sample.

use std::borrow::Cow;

/// The first `chars` characters, and an ellipsis if there were more.
pub fn clip(text: &str, chars: usize) -> Cow<'_, str> {
    match text.char_indices().nth(chars) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}
