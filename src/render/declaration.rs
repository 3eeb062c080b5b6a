//! The charset that an HTML or XML document declares for itself.

use encoding_rs::Encoding;

/// How far into a document its own declaration is looked for.
const DECLARATION_BYTES: usize = 4096;

/// Reads `<?xml encoding=…?>`, `<meta charset=…>` or `<meta http-equiv content="…; charset=…">`.
pub fn declared_in(bytes: &[u8]) -> Option<&'static Encoding> {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(DECLARATION_BYTES)]).to_ascii_lowercase();
    let mut rest = start.as_str();
    loop {
        rest = rest.split_once('<')?.1;
        let tag;
        (tag, rest) = rest.split_once(if rest.starts_with("!--") { "-->" } else { ">" })?;
        let key = match tag.split([' ', '\t', '\r', '\n']).next() {
            Some("?xml") => "encoding",
            Some("meta") if tag.contains("http-equiv") || !tag.contains("content") => "charset",
            _ => continue,
        };
        let value = tag.split_once(key).and_then(|(_, value)| value.trim_start().strip_prefix('='));
        let label =
            value.and_then(|value| value.split(['"', '\'', ' ', ';', '/', '?']).find(|piece| !piece.trim().is_empty()));
        if let Some(encoding) = label.and_then(|label| Encoding::for_label_no_replacement(label.as_bytes())) {
            // A declaration that could be read as ASCII is not in UTF-16, whatever it says.
            return Some(encoding.output_encoding());
        }
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{GBK, SHIFT_JIS, UTF_8};

    use super::*;
    use crate::seeded;

    #[test]
    fn finds_a_declaration_and_nothing_that_only_looks_like_one() {
        for (document, encoding) in [
            ("<!doctype html><META CharSet = Shift_JIS>", Some(SHIFT_JIS)),
            ("<meta content='text/html; charset=gbk' http-equiv=content-type />", Some(GBK)),
            ("<?xml version=\"1.0\" encoding=\"GB2312\"?>", Some(GBK)),
            ("<meta charset=utf-16>", Some(UTF_8)),
            ("<!-- <b> <meta charset=gbk> --><meta charset=sjis>", Some(SHIFT_JIS)),
            ("<meta name=about content='charset=gbk'><script charset=gbk>charset=gbk", None),
        ] {
            assert_eq!(declared_in(document.as_bytes()), encoding, "{document}");
        }
    }

    #[test]
    fn only_a_whole_tag_declares() {
        seeded::check(5000, |rng| {
            let document =
                seeded::jumble(rng, &["<", "<meta ", "charset", "=", "gbk", "\"", ">", "<!--", "-->", "é", " "], 10);
            let has_tag = ["<meta ", "charset", "=", "gbk", ">"].iter().all(|piece| document.contains(piece));
            assert!(declared_in(document.as_bytes()).is_none_or(|encoding| encoding == GBK && has_tag), "{document}");
        });
    }
}
