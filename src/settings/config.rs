//! `options.config`, validated.

use std::path::PathBuf;
use std::time::Duration;

use indexmap::IndexMap;
use serde::Deserialize;

use crate::error::{Code, Error, Result};
use crate::fields::Fields;
use crate::policy::hosts::{HostList, Pattern};
use crate::policy::proxy::{self, ProxySetting};
use crate::policy::secrets;
use crate::wording::quoted;

const MAX_REDIRECTS: u64 = 20;
const MAX_DELAY_MS: u64 = 3_600_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Raw,
    Readable,
}

impl Format {
    pub const EXPECTED: &str = r#""raw" or "readable""#;
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Backoff {
    Exponential,
    Fixed,
}

pub struct ClientCert {
    pub cert: PathBuf,
    pub key: PathBuf,
}

pub struct Config {
    pub allow: Option<HostList>,
    pub secrets: Option<IndexMap<String, HostList>>,
    pub proxy: ProxySetting,
    pub ca: Vec<PathBuf>,
    pub client_certs: Vec<(Pattern, ClientCert)>,
    pub sockets: Vec<(Pattern, PathBuf)>,
    pub max_redirects: usize,
    pub retry_delay: Duration,
    pub retry_backoff: Backoff,
    pub rate_limit: Duration,
    /// In lower case.
    pub show_headers: Option<Vec<String>>,
    pub format: Format,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CertPaths {
    cert: String,
    key: String,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum ProxyValue {
    Url(String),
    Switch(bool),
}

impl Config {
    pub fn parse(json: &str, resolve: impl Fn(&str) -> PathBuf) -> Result<Self> {
        let mut fields = Fields::parse(json, "the configuration", Code::Config)?;
        let allow: Option<Vec<String>> = fields.take("allow", "an array of host patterns")?;
        let secrets = fields.take("secrets", r#"an object like {"GITHUB_TOKEN": ["api.github.com"]}"#)?;
        let ca: Option<Vec<String>> = fields.take("ca", "an array of paths")?;
        let client_certs = fields.take("clientCerts", r#"an object like {"host": {"cert": path, "key": path}}"#)?;
        let sockets = fields.take("sockets", r#"an object like {"docker": "/var/run/docker.sock"}"#)?;
        let show_headers: Option<Vec<String>> = fields.take("showHeaders", "an array of header names")?;
        let backoff = fields.take("retryBackoff", r#""exponential" or "fixed""#)?;

        let config = Self {
            allow: allow.map(|entries| HostList::parse(&entries).map_err(under("allow"))).transpose()?,
            secrets: secrets.map(secret_bindings).transpose().map_err(under("secrets"))?,
            proxy: proxy_setting(fields.take("proxy", "a URL or false")?).map_err(under("proxy"))?,
            ca: ca.iter().flatten().map(|path| resolve(path)).collect(),
            client_certs: by_host(client_certs, |CertPaths { cert, key }| ClientCert {
                cert: resolve(&cert),
                key: resolve(&key),
            })
            .map_err(under("clientCerts"))?,
            sockets: by_host(sockets, |path: String| resolve(&path)).map_err(under("sockets"))?,
            max_redirects: fields.take_number("maxRedirects", 0..=MAX_REDIRECTS)?.unwrap_or(MAX_REDIRECTS) as usize,
            retry_delay: Duration::from_millis(fields.take_number("retryDelayMs", 0..=MAX_DELAY_MS)?.unwrap_or(300)),
            retry_backoff: backoff.unwrap_or(Backoff::Exponential),
            rate_limit: Duration::from_millis(fields.take_number("rateLimitMs", 0..=MAX_DELAY_MS)?.unwrap_or(0)),
            show_headers: show_headers.map(|names| names.iter().map(|name| name.trim().to_lowercase()).collect()),
            format: fields.take("format", Format::EXPECTED)?.unwrap_or(Format::Raw),
        };
        fields.finish()?;
        Ok(config)
    }
}

fn under(key: &'static str) -> impl Fn(String) -> Error {
    move |fault| Code::Config.because(format!("{key}: {fault}"))
}

type Parsed<T> = std::result::Result<T, String>;

fn secret_bindings(written: IndexMap<String, Vec<String>>) -> Parsed<IndexMap<String, HostList>> {
    let bind = |(name, hosts): (String, Vec<String>)| {
        if !secrets::is_name(&name) {
            return Err("each key must be the name of an environment variable, such as GITHUB_TOKEN".into());
        }
        let hosts = HostList::parse(&hosts).map_err(|fault| format!("{name}: {fault}"))?;
        Ok((name, hosts))
    };
    written.into_iter().map(bind).collect()
}

fn proxy_setting(value: Option<ProxyValue>) -> Parsed<ProxySetting> {
    match value {
        None => Ok(ProxySetting::Environment),
        Some(ProxyValue::Switch(false)) => Ok(ProxySetting::Off),
        Some(ProxyValue::Switch(true)) => Err("it must be a URL or false".into()),
        Some(ProxyValue::Url(url)) => proxy::parse(&url).map(ProxySetting::Fixed),
    }
}

fn by_host<W, T>(written: Option<IndexMap<String, W>>, convert: impl Fn(W) -> T) -> Parsed<Vec<(Pattern, T)>> {
    let entry = |(host, value): (String, W)| match Pattern::parse(&host)? {
        pattern if pattern.is_one_host() => Ok((pattern, convert(value))),
        _ => Err(format!("{} must name one host", quoted(&host))),
    };
    written.into_iter().flatten().map(entry).collect()
}
