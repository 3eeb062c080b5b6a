//! Redirects, by the Fetch standard, with fewer headers crossing to another origin.

use std::mem::replace;

use http::header::{ACCEPT, ACCEPT_LANGUAGE, LOCATION, RANGE, SET_COOKIE, USER_AGENT};
use http::{HeaderName, HeaderValue, Method, StatusCode};
use percent_encoding::{CONTROLS, percent_encode};
use url::Url;

use super::cookies::Cookies;
use crate::error::{Code, Result};
use crate::request::{Hop, target};
use crate::response::Redirect;
use crate::transport::wire::Head;

pub struct Chain {
    /// The request to make next.
    pub hop: Hop,
    pub redirects: Vec<Redirect>,
    pub cookies: Cookies,
}

impl Chain {
    pub fn new(hop: Hop) -> Self {
        Self { hop, redirects: Vec::new(), cookies: Cookies::default() }
    }

    /// Moves on to the next hop, if `head` is a redirect.
    pub fn follow(&mut self, head: &Head, most: usize, notes: &mut Vec<String>) -> Result<bool> {
        if most == 0 || !matches!(head.status.as_u16(), 301..=303 | 307 | 308) {
            return Ok(false);
        }
        let Some(location) = location(head, &self.hop.url)? else { return Ok(false) };
        if self.redirects.len() == most {
            return Err(Code::Request.because(format!("too many redirects (more than {most})")));
        }
        self.cookies.store(&head.headers, &self.hop.url);

        let hop = &mut self.hop;
        let method = hop.method.clone();
        if becomes_get(head.status, &method) {
            // After a 303 that is what the server means.
            if head.status != StatusCode::SEE_OTHER {
                notes.push(format!("{method} became GET at the {} redirect, without its body", head.status.as_u16()));
            }
            (hop.method, hop.body) = (Method::GET, None);
            remove_headers(hop, |name, _| describes_body(name));
        }
        if !keeps_credentials(&hop.url, &location) {
            let dropped = remove_headers(hop, |name, value| value.is_sensitive() || !may_cross_origins(name));
            if !dropped.is_empty() {
                let names: Vec<&str> = dropped.iter().map(HeaderName::as_str).collect();
                notes.push(format!(
                    "not sent to another origin ({}): {}",
                    location.origin().ascii_serialization(),
                    names.join(", ")
                ));
            }
        }
        let url = replace(&mut hop.url, location.clone());
        let cookies = head.headers.get_all(SET_COOKIE).iter().cloned().collect();
        self.redirects.push(Redirect {
            status: head.status,
            method,
            url,
            next_method: hop.method.clone(),
            location,
            cookies,
        });
        Ok(true)
    }
}

fn location(head: &Head, base: &Url) -> Result<Option<Url>> {
    let refused = |fault: String| Code::Request.because(format!("cannot follow the redirect's Location: {fault}"));
    let mut values = head.headers.get_all(LOCATION).iter();
    let Some(value) = values.next() else { return Ok(None) };
    if values.any(|other| other != value) {
        return Err(refused("there are several, and they differ".into()));
    }
    let written = percent_encode(value.as_bytes(), CONTROLS).to_string();
    let url = base.join(&written).map_err(|error| refused(format!("it is not a valid URL ({error})")))?;
    if !matches!(url.scheme(), "http" | "https") {
        return Err(refused(format!("its scheme is {}:, not http: or https:", url.scheme())));
    }
    target::requestable(url).map(Some).map_err(|error| refused(error.message))
}

fn becomes_get(status: StatusCode, method: &Method) -> bool {
    match status.as_u16() {
        301 | 302 => method == Method::POST,
        303 => method != Method::GET && method != Method::HEAD,
        _ => false,
    }
}

/// The same origin, or the same host going from http to https on the default ports.
fn keeps_credentials(from: &Url, to: &Url) -> bool {
    let is_upgrade = (from.scheme(), from.port(), to.scheme(), to.port()) == ("http", None, "https", None);
    from.host() == to.host() && (is_upgrade || (from.scheme(), from.port()) == (to.scheme(), to.port()))
}

fn describes_body(name: &HeaderName) -> bool {
    name.as_str().starts_with("content-")
}

fn may_cross_origins(name: &HeaderName) -> bool {
    describes_body(name) || [ACCEPT, ACCEPT_LANGUAGE, USER_AGENT, RANGE].contains(name)
}

fn remove_headers(hop: &mut Hop, is_removed: impl Fn(&HeaderName, &HeaderValue) -> bool) -> Vec<HeaderName> {
    let names: Vec<HeaderName> =
        hop.headers.iter().filter(|(name, value)| is_removed(name, value)).map(|(name, _)| name.clone()).collect();
    for name in &names {
        hop.headers.remove(name);
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_stay_within_an_origin_or_its_upgrade() {
        for (from, to, kept) in [
            ("https://a.test/x", "https://a.test:443/y", true),
            ("http://a.test", "https://a.test", true),
            ("https://a.test", "http://a.test", false),
            ("http://a.test:8080", "https://a.test:8080", false),
            ("http://a.test", "https://a.test:8443", false),
            ("https://a.test", "https://b.a.test", false),
        ] {
            assert_eq!(keeps_credentials(&from.parse().unwrap(), &to.parse().unwrap()), kept, "{from} {to}");
        }
    }
}
