//! Cookies that are set along one redirect chain, and forgotten after it.

use cookie_store::CookieStore;
use encoding_rs::mem::{decode_latin1, encode_latin1_lossy};
use http::header::{COOKIE, SET_COOKIE};
use http::{HeaderMap, HeaderValue};
use url::Url;

#[derive(Default)]
pub struct Cookies(Option<CookieStore>);

impl Cookies {
    pub fn store(&mut self, headers: &HeaderMap, url: &Url) {
        for value in headers.get_all(SET_COOKIE) {
            // The rules refuse some, such as one for another domain.
            _ = self.0.get_or_insert_default().parse(&decode_latin1(value.as_bytes()), url);
        }
    }

    /// Joins the caller's cookies, replacing any of the same name.
    pub fn add_to(&self, headers: &mut HeaderMap, url: &Url) {
        let mut ours = self.0.as_ref().map(|store| store.matches(url)).unwrap_or_default();
        if ours.is_empty() {
            return;
        }
        ours.sort_by_key(|cookie| std::cmp::Reverse(cookie.path.len()));
        let callers = headers.get(COOKIE).map(|value| decode_latin1(value.as_bytes())).unwrap_or_default();
        let is_kept =
            |pair: &&str| !pair.is_empty() && !ours.iter().any(|cookie| pair.split('=').next() == Some(cookie.name()));
        let kept = callers.split(';').map(str::trim).filter(is_kept).map(String::from);
        let pairs: Vec<String> =
            kept.chain(ours.iter().map(|cookie| format!("{}={}", cookie.name(), cookie.value()))).collect();
        if let Ok(value) = HeaderValue::from_bytes(&encode_latin1_lossy(&pairs.join("; "))) {
            headers.insert(COOKIE, value);
        }
    }
}
