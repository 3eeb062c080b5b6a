//! Turns parameters into a plan. Whatever can be refused without the network is refused here.

pub mod body;
pub mod headers;
mod multipart;
mod params;
mod slips;
pub mod target;

use std::path::PathBuf;
use std::time::Duration;

use http::{HeaderMap, Method};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use url::Url;

use self::body::Body;
use self::params::Params;
pub use self::params::{Input, MAX_BODY_BYTES};
use self::target::Target;
use crate::call::Limit;
use crate::error::{Code, Result};

use crate::runtime;
use crate::settings::{Format, Settings};
use crate::wording::quoted;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
const DEFAULT_MAX_BYTES: usize = 51_200;
const RESERVED_IN_QUERY: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub struct Plan {
    pub source: Source,
    pub showing: Showing,
}

#[expect(clippy::large_enum_variant, reason = "the large one is the usual one")]
pub enum Source {
    Network(Request),
    /// What may be a response that an earlier call saved.
    Saved(PathBuf),
}

/// How the body is to be shown.
pub struct Showing {
    pub format: Format,
    pub jq: Option<String>,
    pub max_bytes: usize,
}

pub struct Request {
    pub first: Hop,
    pub insecure: bool,
    pub limit: Limit,
    pub retries: u32,
    pub download: Option<Download>,
    pub notes: Vec<String>,
}

/// One request of a redirect chain.
pub struct Hop {
    pub method: Method,
    pub url: Url,
    /// The caller's, and the body's type. A value that holds a secret is marked sensitive.
    pub headers: HeaderMap,
    pub body: Option<Body>,
}

pub struct Download {
    pub path: PathBuf,
    pub overwrite: bool,
    /// In lower case.
    pub sha256: Option<String>,
}

pub async fn plan(input: Input, settings: &Settings) -> Result<Plan> {
    let text_limit = settings.agent.text_limit;
    let mut params = runtime::sized(input.params.len(), move || Params::parse(input, text_limit)).await?;
    let showing = showing(&mut params, settings.config.format)?;
    let source = match target::parse(&params.url)? {
        Target::Web(url) => Source::Network(request(url, params, &showing, settings).await?),
        Target::Local if params.only_reads() => Source::Saved(settings.resolve(params.url.trim())),
        Target::Local => {
            return Err(Code::Request.because("url is a local path, and a saved response can only be read"));
        }
    };
    Ok(Plan { source, showing })
}

fn showing(params: &mut Params, default: Format) -> Result<Showing> {
    let format = match (params.format, &params.jq) {
        (Some(Format::Raw), Some(_)) => return Err(Code::InvalidParams.because(r#"jq cannot go with format "raw""#)),
        (_, Some(_)) => Format::Readable,
        (format, None) => format.unwrap_or(default),
    };
    Ok(Showing { format, jq: params.jq.take(), max_bytes: params.max_bytes.unwrap_or(DEFAULT_MAX_BYTES) })
}

async fn request(mut url: Url, params: Params, showing: &Showing, settings: &Settings) -> Result<Request> {
    let source = params.body.choose()?;
    let method = method(params.method.as_deref(), source.is_some())?;
    let download = download(params.download, &method, showing, settings)?;

    let unexpanded = url.clone();
    let has_host_header = params.headers.keys().any(|name| name.eq_ignore_ascii_case("host"));
    let expand = |text: &str, encode: fn(&str) -> String| {
        let Some(secrets) = settings.secrets.as_ref().filter(|_| text.contains("${")) else { return Ok(None) };
        secrets.expand(text, |secret, value| {
            if has_host_header {
                return Err(Code::Blocked.because("a Host header cannot go with a secret"));
            }
            secret.check_destination(&unexpanded, params.insecure).map(|()| encode(value))
        })
    };
    let mut headers = headers::from_caller(&params.headers, |value| expand(value, str::to_owned))?;
    let in_query = |value: &str| utf8_percent_encode(value, RESERVED_IN_QUERY).to_string();
    if let Some(query) = expand(url.query().unwrap_or_default(), in_query)? {
        url.set_query(Some(&query));
    }

    let notes = slips::notes(&unexpanded, &params.headers, source.as_ref(), settings);
    let body = match source {
        Some(source) => Some(Body::open(source, &mut headers, settings).await?),
        None => None,
    };
    let limit = match params.timeout {
        None if download.is_some() || body.as_ref().is_some_and(Body::has_files) => {
            Limit::WithoutProgress(DEFAULT_TIMEOUT)
        }
        timeout => Limit::Total(timeout.unwrap_or(DEFAULT_TIMEOUT)),
    };
    let first = Hop { method, url, headers, body };
    Ok(Request { first, insecure: params.insecure, limit, retries: params.retries, download, notes })
}

fn method(written: Option<&str>, has_body: bool) -> Result<Method> {
    use Method as M;
    let Some(written) = written else { return Ok(if has_body { M::POST } else { M::GET }) };
    let standard = [M::GET, M::POST, M::PUT, M::PATCH, M::DELETE, M::HEAD, M::OPTIONS, M::TRACE, M::CONNECT];
    let known = standard.into_iter().find(|method| method.as_str().eq_ignore_ascii_case(written));
    match known.or_else(|| written.parse().ok()) {
        None => Err(Code::Request.because(format!("{} is not a valid method", quoted(written)))),
        Some(M::CONNECT) => Err(Code::Request.because("the method CONNECT is not supported")),
        Some(method @ (M::GET | M::HEAD)) if has_body => {
            Err(Code::InvalidBody
                .because(format!("{method} cannot have a body; use POST, or put the data in the query")))
        }
        Some(method) => Ok(method),
    }
}

fn download(
    params: params::DownloadParams,
    method: &Method,
    showing: &Showing,
    settings: &Settings,
) -> Result<Option<Download>> {
    let params::DownloadParams { path, overwrite, sha256 } = params;
    let fault = match &path {
        None if overwrite => "overwrite needs downloadPath",
        None if sha256.is_some() => "sha256 needs downloadPath",
        None => return Ok(None),
        Some(_) if showing.jq.is_some() => "downloadPath cannot go with jq",
        Some(_) if method == Method::HEAD => "downloadPath cannot go with HEAD, which has no body",
        Some(path) if path.trim().is_empty() || path.ends_with(std::path::is_separator) || path.contains('\0') => {
            "downloadPath must name a file"
        }
        Some(path) => return Ok(Some(Download { path: settings.resolve(path), overwrite, sha256 })),
    };
    Err(Code::InvalidDownload.because(fault))
}
