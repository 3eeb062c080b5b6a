//! The caller's headers, and the defaults that fill their gaps.

use base64::prelude::{BASE64_STANDARD, Engine};
use encoding_rs::mem::{encode_latin1_lossy, is_str_latin1};
use http::header::{
    ACCEPT, ACCEPT_ENCODING, AUTHORIZATION, CONTENT_LENGTH, COOKIE, RANGE, TRANSFER_ENCODING, USER_AGENT,
};
use http::{HeaderMap, HeaderName, HeaderValue, Method};

use super::Hop;
use super::params::StringMap;
use crate::error::{Code, Result};
use crate::wording::quoted;

const MAX_BYTES: usize = 256 << 10;
/// `HeaderMap` panics near 32,768.
const MAX_COUNT: usize = 10_000;

/// `expand` returns the value with its secrets filled in, if it has any.
pub fn from_caller(written: &StringMap, expand: impl Fn(&str) -> Result<Option<String>>) -> Result<HeaderMap> {
    let size: usize = written.iter().map(|(name, value)| name.len() + value.len()).sum();
    if size > MAX_BYTES || written.len() > MAX_COUNT {
        return Err(Code::InvalidParams.because("the request headers are past their limit of 256 KiB or 10,000 names"));
    }
    let mut headers = HeaderMap::new();
    for (written_name, text) in written {
        let bad_name = |_| Code::Request.because(format!("{} is not a valid header name", quoted(written_name)));
        let name: HeaderName = written_name.parse().map_err(bad_name)?;
        // A wrong length or framing would cut or corrupt the body.
        if name == CONTENT_LENGTH || name == TRANSFER_ENCODING {
            continue;
        }
        let expanded = expand(text)?;
        let text = expanded.as_deref().unwrap_or(text);
        let encoded = basic_credentials(text).filter(|_| name == AUTHORIZATION);
        let value = value_of(&name, encoded.as_deref().unwrap_or(text), expanded.is_some(), headers.get(&name))?;
        headers.insert(name, value);
    }
    Ok(headers)
}

/// Encodes `Basic user:password`, which a model cannot do reliably, and with a secret not at all. Base64 has no colon.
fn basic_credentials(text: &str) -> Option<String> {
    let (scheme, pair) = text.trim().split_once(' ')?;
    (scheme.eq_ignore_ascii_case("basic") && pair.contains(':'))
        .then(|| format!("Basic {}", BASE64_STANDARD.encode(pair.trim_start())))
}

/// `earlier` is the value of the same name in another letter case, which this one joins.
fn value_of(name: &HeaderName, text: &str, has_secret: bool, earlier: Option<&HeaderValue>) -> Result<HeaderValue> {
    let invalid = |fault| Code::Request.because(format!("the value of the header {name} has {fault}"));
    let text = text.trim_matches([' ', '\t', '\r', '\n']);
    if !is_str_latin1(text) {
        return Err(invalid("a character outside Latin-1; percent-encode it"));
    }
    let mut bytes = encode_latin1_lossy(text);
    if let Some(earlier) = earlier {
        bytes = [earlier.as_bytes(), &bytes].join(if name == COOKIE { b"; " } else { b", " }.as_slice()).into();
    }
    let mut value = HeaderValue::from_bytes(&bytes).map_err(|_| invalid("a line break or control character"))?;
    value.set_sensitive(has_secret || earlier.is_some_and(HeaderValue::is_sensitive));
    Ok(value)
}

pub fn with_defaults(hop: &Hop, is_download: bool) -> HeaderMap {
    let mut headers = hop.headers.clone();
    headers.reserve(4);
    // A range of a compressed body cannot be decoded.
    let codings = if is_download || headers.contains_key(RANGE) { "identity" } else { "gzip, deflate, br, zstd" };
    let agent = concat!("pi-http-native/", env!("CARGO_PKG_VERSION"));
    for (name, value) in [(ACCEPT, "*/*"), (USER_AGENT, agent), (ACCEPT_ENCODING, codings)] {
        headers.entry(name).or_insert(HeaderValue::from_static(value));
    }
    let expects_body = matches!(hop.method, Method::POST | Method::PUT | Method::PATCH);
    if let Some(length) = hop.body.as_ref().map(|body| body.length).or(expects_body.then_some(0)) {
        headers.insert(CONTENT_LENGTH, length.into());
    }
    headers
}
