//! Cookies that are set along one redirect chain, and forgotten after it.

use std::cmp::Reverse;

use cookie_store::{Cookie, CookieDomain, CookieStore};
use encoding_rs::mem::{decode_latin1, encode_latin1_lossy};
use http::header::{COOKIE, SET_COOKIE};
use http::{HeaderMap, HeaderValue};
use url::Url;

#[derive(Default)]
pub struct Cookies {
    store: Option<CookieStore>,
    /// Names that a response has expired, as a logout does.
    expired: Vec<String>,
}

impl Cookies {
    pub fn store(&mut self, headers: &HeaderMap, url: &Url) {
        let parse = |value: &HeaderValue| Cookie::parse(decode_latin1(value.as_bytes()).into_owned(), url).ok();
        let is_for_a_whole_tld = |cookie: &Cookie| matches!(&cookie.domain, CookieDomain::Suffix(domain) if !domain.contains('.') && url.host_str() != Some(domain));
        for cookie in headers.get_all(SET_COOKIE).iter().filter_map(parse).filter(|cookie| !is_for_a_whole_tld(cookie))
        {
            self.expired.extend(cookie.is_expired().then(|| cookie.name().into()));
            // The rules refuse some, such as one for another domain.
            _ = self.store.get_or_insert_default().insert(cookie, url);
        }
    }

    /// Joins the caller's cookies, less those that the chain has replaced or expired.
    pub fn add_to(&self, headers: &mut HeaderMap, url: &Url) {
        let mut ours = self.store.as_ref().map(|store| store.matches(url)).unwrap_or_default();
        if ours.is_empty() && self.expired.is_empty() {
            return;
        }
        ours.sort_by_key(|cookie| Reverse(cookie.path.len()));
        let callers =
            headers.remove(COOKIE).map(|value| decode_latin1(value.as_bytes()).into_owned()).unwrap_or_default();
        let outdated: Vec<&str> =
            ours.iter().map(|cookie| cookie.name()).chain(self.expired.iter().map(String::as_str)).collect();
        let is_kept = |pair: &&str| !pair.is_empty() && !outdated.contains(&pair.split('=').next().unwrap_or_default());
        let kept = callers.split(';').map(str::trim).filter(is_kept).map(String::from);
        let pairs: Vec<String> =
            kept.chain(ours.iter().map(|cookie| format!("{}={}", cookie.name(), cookie.value()))).collect();
        let value = HeaderValue::from_bytes(&encode_latin1_lossy(&pairs.join("; "))).ok();
        headers.extend(value.filter(|value| !value.is_empty()).map(|value| (COOKIE, value)));
    }
}
