//! Whether a broken download can go on where it stopped.

use std::time::Duration;

use http::header::{CONTENT_ENCODING, CONTENT_RANGE, DATE, ETAG, IF_RANGE, LAST_MODIFIED, RANGE};
use http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode};
use httpdate::parse_http_date;
use url::Url;

use super::content_range;
use crate::request::Hop;
use crate::transport::wire::Head;

pub struct Resume {
    pub url: Url,
    /// The size of the whole, once a response has given it.
    pub total: Option<u64>,
    validator: (HeaderName, HeaderValue),
}

impl Resume {
    pub fn offered_by(head: &Head, total: Option<u64>, hop: &Hop) -> Option<Self> {
        let is_plain_get = hop.method == Method::GET && !hop.headers.contains_key(RANGE);
        let name =
            strong_validator(head).filter(|_| is_plain_get && head.status == StatusCode::OK && !is_encoded(head))?;
        let value = head.headers.get(&name)?.clone();
        Some(Self { url: hop.url.clone(), total, validator: (name, value) })
    }

    pub fn ask(&self, headers: &mut HeaderMap, offset: u64) {
        headers.insert(RANGE, format!("bytes={offset}-").parse().expect("digits make a header value"));
        headers.insert(IF_RANGE, self.validator.1.clone());
    }

    /// The size of the whole, if `head` brings exactly the rest of the same thing.
    pub fn continued_by(&self, head: &Head, offset: u64) -> Option<u64> {
        let (first, last, total) = content_range::parse(head.text(CONTENT_RANGE)?)?;
        let (name, value) = &self.validator;
        let is_same =
            head.headers.get(name).is_none_or(|now| now == value) && self.total.is_none_or(|known| known == total);
        let is_the_rest = head.status == StatusCode::PARTIAL_CONTENT && first == offset && last + 1 == total;
        (is_same && is_the_rest && !is_encoded(head)).then_some(total)
    }
}

fn is_encoded(head: &Head) -> bool {
    head.headers.get_all(CONTENT_ENCODING).iter().any(|value| !value.as_bytes().eq_ignore_ascii_case(b"identity"))
}

/// RFC 9110, 13.1.5: a date serves only without an ETag, and only if the file had not just changed.
fn strong_validator(head: &Head) -> Option<HeaderName> {
    if let Some(tag) = head.headers.get(ETAG) {
        return (!tag.is_empty() && !tag.as_bytes().starts_with(b"W/")).then_some(ETAG);
    }
    let [modified, sent] = [LAST_MODIFIED, DATE].map(|name| parse_http_date(head.text(name)?).ok());
    (sent?.duration_since(modified?).ok()? >= Duration::from_secs(1)).then_some(LAST_MODIFIED)
}
