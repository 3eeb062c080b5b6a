//! JSON without its indentation. Every token is copied, so digits and key order cannot change.

use serde::de::IgnoredAny;

/// `None` if `text` is not JSON, or would still be longer than `most`.
pub fn minified(text: &str, most: usize) -> Option<String> {
    let mut compact = Vec::new();
    let (mut in_string, mut is_escaped) = (false, false);
    for byte in text.bytes() {
        if !in_string && matches!(byte, b' ' | b'\t' | b'\r' | b'\n') {
            continue;
        }
        if compact.len() == most {
            return None;
        }
        compact.push(byte);
        in_string ^= byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
    }
    serde_json::from_str::<IgnoredAny>(text).ok()?;
    String::from_utf8(compact).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_space_between_tokens_goes() {
        let text = "{\r\n\t\"z \\\" \\\\\": 1.00,\n \"a\": [ 1736184243098437392, \" é \" ] }";
        let compact = r#"{"z \" \\":1.00,"a":[1736184243098437392," é "]}"#;
        assert_eq!(minified(text, compact.len()).unwrap(), compact);
        assert_eq!(minified(text, compact.len() - 1), None);
        assert_eq!(minified("[1 2]", 100), None);
    }
}
