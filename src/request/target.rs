//! Which URLs can be requested.

use std::path::Path;

use url::Url;

use crate::error::{Code, Error, Result};
use crate::wording::quoted;

/// The most that `http::Uri` holds: 64 KiB less two bytes.
const MAX_URL_BYTES: usize = 65_534;

pub enum Target {
    Web(Url),
    /// A path or a `file:` URL.
    Local,
}

pub fn parse(written: &str) -> Result<Target> {
    check_length(written, Code::InvalidParams)?;
    if written.starts_with("file:") || Path::new(written.trim_start().trim_start_matches('@')).is_absolute() {
        return Ok(Target::Local);
    }
    let url = Url::parse(written).map_err(|error| match error {
        url::ParseError::RelativeUrlWithoutBase => not_a_url(written),
        _ => Code::Request.because(format!("{} is not a valid URL: {error}", shown(written))),
    })?;
    check_length(url.as_str(), Code::InvalidParams)?;
    requestable(url).map(Target::Web)
}

/// Drops the fragment, which is never sent.
pub fn requestable(mut url: Url) -> Result<Url> {
    url.set_fragment(None);
    check_length(url.as_str(), Code::Request)?;
    if !matches!(url.scheme(), "http" | "https") {
        return Err(not_a_url(url.as_str()));
    }
    if !url.username().is_empty() || url.password().is_some() {
        return Err(Code::Request.because(
            r#"the URL holds credentials (userinfo); send the header "Authorization: Basic user:password" instead"#,
        ));
    }
    Ok(url)
}

pub fn not_a_url(written: &str) -> Error {
    let error = Code::Request.because(format!("{} is not an http:// or https:// URL", shown(written)));
    match written.split_once(":/") {
        Some((scheme, _)) if scheme.ends_with("unix") => {
            error.and("The sockets setting gives a unix socket a host name")
        }
        Some(_) => error,
        None => error.and("Start it with its scheme"),
    }
}

fn check_length(url: &str, code: Code) -> Result<()> {
    if url.len() > MAX_URL_BYTES { Err(code.because("the URL is longer than 64 KiB")) } else { Ok(()) }
}

/// Leaves out what may be a password.
fn shown(written: &str) -> String {
    quoted(&written.rsplit_once('@').map_or(written.into(), |(_, rest)| format!("…@{rest}")))
}
