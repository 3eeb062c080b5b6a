//! Which proxy, if any, a destination is reached through.

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use url::Url;

use super::hosts::Destination;
use super::mask::Hidden;
use super::no_proxy::NoProxy;
use crate::error::{Code, Result};
use crate::settings::Environment;

#[derive(Clone)]
pub enum ProxySetting {
    Environment,
    Off,
    Fixed(Url),
}

pub struct Proxy {
    /// The setting or variable that it came from.
    pub source: String,
    /// An invalid value is an error only for the requests that would use it.
    pub url: std::result::Result<Url, String>,
}

pub struct Proxies {
    pub http: Option<Proxy>,
    pub https: Option<Proxy>,
    /// The variable and its value.
    pub exempt_list: Option<(String, String)>,
    exempt: NoProxy,
}

impl Proxies {
    pub fn new(setting: ProxySetting, env: &Environment) -> Self {
        let proxy_for = |name: &str| match &setting {
            ProxySetting::Off => None,
            ProxySetting::Fixed(url) => Some(Proxy { source: "the proxy setting".into(), url: Ok(url.clone()) }),
            ProxySetting::Environment => {
                let (source, value) = variable(env, name).or_else(|| variable(env, "all_proxy"))?;
                Some(Proxy { source, url: parse(&value) })
            }
        };
        let exempt_list = variable(env, "no_proxy");
        let exempt = NoProxy::parse(exempt_list.as_ref().map_or("", |(_, list)| list));
        Self { http: proxy_for("http_proxy"), https: proxy_for("https_proxy"), exempt_list, exempt }
    }

    pub fn for_hop(&self, to: &Destination, is_https: bool) -> Result<Option<&Url>> {
        let proxy = if is_https { &self.https } else { &self.http };
        let Some(Proxy { source, url }) = proxy.as_ref().filter(|_| !to.host.is_loopback() && !self.exempt.exempts(to))
        else {
            return Ok(None);
        };
        url.as_ref().map(Some).map_err(|fault| Code::Config.because(format!("{source} is invalid: {fault}")))
    }

    /// The credentials as a proxy's error page could repeat them.
    pub fn to_hide(&self) -> impl Iterator<Item = Hidden> {
        let urls = [&self.http, &self.https].into_iter().flatten().filter_map(|proxy| proxy.url.as_ref().ok());
        urls.filter(|url| !url.username().is_empty() || url.password().is_some())
            .flat_map(|url| {
                let pair = format!("{}:{}", url.username(), url.password().unwrap_or_default());
                let pair = percent_decode_str(&pair).decode_utf8_lossy().into_owned();
                let token = BASE64_STANDARD.encode(&pair);
                [Some(token), url.password().map(|_| pair)].into_iter().flatten()
            })
            .map(|value| Hidden { value, stand_in: "[proxy credentials]".into() })
    }
}

/// Lower case wins, as in curl and undici.
fn variable(env: &Environment, name: &str) -> Option<(String, String)> {
    [name.to_owned(), name.to_uppercase()].into_iter().find_map(|name| {
        let value = env.get(&name)?.trim();
        (!value.is_empty()).then(|| (name, value.to_owned()))
    })
}

/// The fault never repeats the text, which may hold a password.
pub fn parse(text: &str) -> std::result::Result<Url, String> {
    let (scheme, rest) = text.trim().split_once("://").unwrap_or(("http", text.trim()));
    let scheme = match scheme.to_ascii_lowercase().as_str() {
        "http" => "http",
        "https" => "https",
        // The proxy looks names up: a network that needs one often has no other DNS.
        "socks5" | "socks5h" => "socks5h",
        _ => return Err("a proxy URL must start with http://, https:// or socks5://".into()),
    };
    let url = Url::parse(&format!("{scheme}://{rest}")).map_err(|error| format!("it is not a proxy URL ({error})"))?;
    if url.host().is_none() || url[url::Position::BeforePath..].contains('@') {
        return Err("it is not a proxy URL (percent-encode any /, ? or # in the password)".into());
    }
    Ok(url)
}

pub fn without_credentials(url: &Url) -> String {
    format!("{}://{}", url.scheme(), &url[url::Position::BeforeHost..url::Position::AfterPort])
}

#[cfg(test)]
mod tests {
    use super::super::hosts::tests::to;
    use super::*;

    fn chosen(variables: &[(&str, &str)], url: &str) -> Result<Option<String>> {
        let env = variables.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
        let proxies = Proxies::new(ProxySetting::Environment, &env);
        Ok(proxies.for_hop(&to(url), url.starts_with("https"))?.map(without_credentials))
    }

    #[test]
    fn the_most_particular_variable_wins() {
        let env =
            [("http_proxy", "u:p@a:1"), ("HTTP_PROXY", "b:2"), ("https_proxy", " "), ("ALL_PROXY", "socks5://c:3")];
        assert_eq!(chosen(&env, "http://x.test").unwrap().unwrap(), "http://a:1");
        assert_eq!(chosen(&env, "https://x.test").unwrap().unwrap(), "socks5h://c:3");
        assert_eq!(chosen(&env, "http://app.localhost").unwrap(), None);
    }

    #[test]
    fn an_invalid_proxy_is_an_error_without_its_password() {
        for value in ["ftp://u:hunter2@p", "http://u:hunter2@p:port", "http://u:1/hunter2@p", "http://"] {
            let error = chosen(&[("HTTP_PROXY", value)], "http://x.test").unwrap_err();
            assert!(error.message.contains("HTTP_PROXY") && !error.message.contains("hunter2"), "{error}");
        }
    }
}
