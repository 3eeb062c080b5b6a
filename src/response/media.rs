//! What a Content-Type says that a body is.

use encoding_rs::Encoding;
use http::header::CONTENT_TYPE;

use crate::transport::wire::Head;

pub struct Media {
    /// `type/subtype` in lower case; empty without a Content-Type.
    pub essence: String,
    pub charset: Option<String>,
}

impl Media {
    pub fn of(head: &Head) -> Self {
        let value = head.headers.get_all(CONTENT_TYPE).iter().next_back();
        Self::parse(&value.map(|value| String::from_utf8_lossy(value.as_bytes())).unwrap_or_default())
    }

    /// Lenient, since servers write `charset = "x"` and end with `;`, which strict parsers refuse whole.
    pub fn parse(value: &str) -> Self {
        let mut pieces = value.split([';', ',']).map(str::trim);
        let essence = pieces.next().unwrap_or_default().to_ascii_lowercase();
        let charset = pieces
            .filter_map(|piece| piece.split_once('='))
            .find(|(name, _)| name.trim().eq_ignore_ascii_case("charset"));
        let charset = charset.map(|(_, label)| label.trim_matches([' ', '"', '\''])).filter(|label| !label.is_empty());
        Self { essence, charset: charset.map(String::from) }
    }

    pub fn declared_encoding(&self) -> Option<&'static Encoding> {
        Encoding::for_label_no_replacement(self.charset.as_ref()?.as_bytes())
    }

    /// The last part of the subtype: `json` for `application/problem+json`, `yaml` for `application/x-yaml`.
    fn syntax(&self) -> &str {
        self.essence.rsplit(['/', '+']).next().unwrap_or_default().trim_start_matches("x-")
    }

    pub fn is_text(&self) -> bool {
        self.essence.is_empty()
            || self.essence.starts_with("text/")
            || self.essence.starts_with("application/x-amz-json")
            || self.is_json_lines()
            || matches!(
                self.syntax(),
                "json" | "xml" | "javascript" | "ecmascript" | "www-form-urlencoded" | "yaml" | "toml" | "graphql"
            )
    }

    pub fn is_html(&self) -> bool {
        matches!(self.essence.as_str(), "text/html" | "application/xhtml+xml")
    }

    pub fn is_json(&self) -> bool {
        self.syntax() == "json"
    }

    pub fn is_xml(&self) -> bool {
        self.syntax() == "xml"
    }

    pub fn is_events(&self) -> bool {
        self.essence == "text/event-stream"
    }

    pub fn is_json_lines(&self) -> bool {
        matches!(self.syntax(), "ndjson" | "jsonl" | "jsonlines") || self.essence == "application/stream+json"
    }

    pub fn is_stream(&self) -> bool {
        self.is_events() || self.is_json_lines()
    }

    pub fn extension(&self) -> &'static str {
        match self.syntax() {
            "json" => "json",
            "xml" => "xml",
            "html" => "html",
            "csv" => "csv",
            _ if self.is_json_lines() => "ndjson",
            _ => "txt",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_told_by_its_label() {
        let text =
            "Text/CSV application/problem+json image/svg+xml application/x-yaml application/x-ndjson application/toml";
        assert!(text.split(' ').chain([""]).all(|label| Media::parse(label).is_text()));
        let binary = "application/octet-stream image/png application/vnd.openxmlformats-officedocument.wordprocessingml.document";
        assert!(!binary.split(' ').any(|label| Media::parse(label).is_text()));
    }

    #[test]
    fn a_charset_is_found_however_it_is_written() {
        for value in [
            "text/plain;charset=gbk",
            "text/plain; a=b; CHARSET = \"GBK\";",
            "text/plain; charset='gb2312', text/plain",
        ] {
            assert_eq!(Media::parse(value).declared_encoding(), Some(encoding_rs::GBK), "{value}");
        }
    }
}
