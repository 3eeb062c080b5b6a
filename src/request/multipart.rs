//! Multipart bodies, written as `fetch` writes `FormData`.

use std::fmt::Write;
use std::iter::repeat_with;
use std::mem::take;
use std::sync::Arc;

use http::HeaderValue;

use super::body::{Part, Upload};
use super::params::StringMap;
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

pub fn parts(fields: &StringMap, files: Vec<(String, Upload)>, boundary: &str) -> Vec<Part> {
    let opening =
        |name: &str| format!("--{boundary}\r\nContent-Disposition: form-data; name=\"{}\"", escaped(&crlf(name)));
    let mut parts = Vec::new();
    let mut text = String::new();
    for (name, value) in fields {
        _ = write!(text, "{}\r\n\r\n{}\r\n", opening(name), crlf(value));
    }
    for (name, upload) in files {
        let file_name = escaped(&upload.path.file_name().unwrap_or_default().to_string_lossy());
        _ = write!(
            text,
            "{}; filename=\"{file_name}\"\r\nContent-Type: {}\r\n\r\n",
            opening(&name),
            upload.media_type()
        );
        parts.extend([Part::Bytes(take(&mut text).into()), Part::File(Arc::new(upload))]);
        text.push_str("\r\n");
    }
    _ = write!(text, "--{boundary}--\r\n");
    parts.push(Part::Bytes(text.into()));
    parts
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
            let [Part::Bytes(body)] = &parts(&[(name, "v".into())].into(), Vec::new(), "b")[..] else { panic!() };
            let lines: Vec<&str> = str::from_utf8(body).unwrap().split("\r\n").collect();
            assert_eq!([lines[0], lines[2], lines[3], lines[4]], ["--b", "", "v", "--b--"]);
            assert_eq!(lines[1].matches(['"', '\r', '\n']).count(), 2);
        });
    }
}
