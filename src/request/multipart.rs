//! Multipart bodies, written as `fetch` writes `FormData`.

use std::fmt::Write;
use std::iter::repeat_with;
use std::mem::replace;

use http::HeaderValue;

use crate::error::{Code, Result};

pub fn boundary() -> String {
    "pi-http-".chars().chain(repeat_with(fastrand::alphanumeric).take(24)).collect()
}

pub fn is_declared_by(content_type: &HeaderValue) -> bool {
    content_type.as_bytes().to_ascii_lowercase().starts_with(b"multipart/")
}

/// The declared type and its parameters, with the real boundary.
pub fn content_type(declared: Option<&HeaderValue>, boundary: &str) -> Result<HeaderValue> {
    let invalid = || Code::InvalidBody.because("files needs a multipart/* Content-Type; leave it out, or use bodyFile");
    let written = match declared {
        None => "multipart/form-data",
        Some(value) => {
            value.to_str().ok().filter(|_| is_declared_by(value) && !value.is_sensitive()).ok_or_else(invalid)?
        }
    };
    let is_kept = |piece: &&str| !piece.is_empty() && !piece.to_ascii_lowercase().starts_with("boundary");
    let kept: Vec<&str> = written.split(';').map(str::trim).filter(is_kept).collect();
    format!("{}; boundary={boundary}", kept.join("; ")).parse().map_err(|_| invalid())
}

/// A file field, apart from its content.
pub struct FileField<'a> {
    pub name: &'a str,
    pub file_name: String,
    pub media_type: &'a str,
}

/// The text before each file's content, and the text after the last.
pub fn frame<'a>(
    fields: impl IntoIterator<Item = (&'a String, &'a String)>,
    files: impl IntoIterator<Item = FileField<'a>>,
    boundary: &str,
) -> Vec<String> {
    let opening =
        |name: &str| format!("--{boundary}\r\nContent-Disposition: form-data; name=\"{}\"", escaped(&crlf(name)));
    let mut texts = Vec::new();
    let mut text = String::new();
    for (name, value) in fields {
        _ = write!(text, "{}\r\n\r\n{}\r\n", opening(name), crlf(value));
    }
    for FileField { name, file_name, media_type } in files {
        _ = write!(
            text,
            "{}; filename=\"{}\"\r\nContent-Type: {media_type}\r\n\r\n",
            opening(name),
            escaped(&file_name)
        );
        texts.push(replace(&mut text, "\r\n".into()));
    }
    _ = write!(text, "--{boundary}--\r\n");
    texts.push(text);
    texts
}

fn crlf(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n").replace('\n', "\r\n")
}

fn escaped(name: &str) -> String {
    name.replace('"', "%22").replace('\r', "%0D").replace('\n', "%0A")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::seeded;

    #[test]
    fn a_declared_type_keeps_all_but_its_boundary() {
        let declared = HeaderValue::from_static("Multipart/related; BOUNDARY=x;type=\"text/xml\";");
        assert_eq!(content_type(Some(&declared), "b").unwrap(), "Multipart/related; type=\"text/xml\"; boundary=b");
        assert!(content_type(Some(&HeaderValue::from_static("application/json")), "b").is_err());
    }

    #[test]
    fn no_name_escapes_its_quotes_or_its_line() {
        seeded::check(2000, |rng| {
            let name = seeded::jumble(rng, &["\"", "\r", "\n", "; filename=", "--b", "é", " "], 8);
            let body = frame([(&name, &"v".into())], [], "b").concat();
            let lines: Vec<&str> = body.split("\r\n").collect();
            assert_eq!([lines[0], lines[2], lines[3], lines[4]], ["--b", "", "v", "--b--"]);
            assert_eq!(lines[1].matches(['"', '\r', '\n']).count(), 2);
        });
    }
}
