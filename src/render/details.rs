//! `HttpDetails`, with secrets masked.

use std::borrow::Cow;
use std::time::Duration;

use encoding_rs::mem::decode_latin1;
use http::header::SET_COOKIE;
use http::{HeaderMap, HeaderValue};
use serde::Serialize;

use super::shown::{BodyDetails, Data, Shown};
use crate::policy::mask::Mask;
use crate::response::Reply;
use crate::wording::{clip, one_line};

const LONGEST_NOTE: usize = 1000;

#[derive(Serialize)]
pub struct Report<'a> {
    pub details: Details<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    image: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    data: Option<Data>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Details<'a> {
    pub status: u16,
    pub status_text: Cow<'a, str>,
    pub url: Cow<'a, str>,
    pub headers: Vec<Header<'a>>,
    body: BodyDetails,
    redirects: Vec<Redirect<'a>>,
    attempts: u32,
    duration_ms: u128,
    pub notes: Vec<String>,
}

#[derive(Serialize)]
pub struct Header<'a> {
    pub name: Cow<'a, str>,
    pub value: Cow<'a, str>,
}

#[derive(Serialize)]
struct Redirect<'a> {
    status: u16,
    url: Cow<'a, str>,
    location: Cow<'a, str>,
}

impl<'a> Report<'a> {
    /// All that does not depend on the body.
    pub fn of(reply: &'a Reply, mask: &Mask) -> Self {
        let redirects = reply.redirects.iter().map(|hop| Redirect {
            status: hop.status.as_u16(),
            url: mask.text(hop.url.as_str()),
            location: mask.text(hop.location.as_str()),
        });
        let details = Details {
            status: reply.head.status.as_u16(),
            status_text: mask.text(&reply.head.reason),
            url: mask.text(reply.url.as_str()),
            headers: headers(&reply.head.headers, mask),
            body: BodyDetails::default(),
            redirects: redirects.collect(),
            attempts: reply.attempts,
            duration_ms: 0,
            notes: reply.notes.iter().map(|note| one_line(&clip(&mask.text(note), LONGEST_NOTE)).into()).collect(),
        };
        Self { details, image: None, data: None }
    }

    pub fn complete(&mut self, shown: Shown, duration: Duration, wants_data: bool) {
        self.data = shown.data.or_else(|| wants_data.then(|| Data::new(&shown.text, shown.body.truncated)));
        self.image = shown.image;
        self.details.body = shown.body;
        self.details.notes.extend(shown.notes);
        self.details.duration_ms = duration.as_millis();
    }
}

pub fn header_text<'a>(value: &'a HeaderValue, mask: &Mask) -> Cow<'a, str> {
    match mask.bytes(value.as_bytes()) {
        Cow::Borrowed(bytes) => decode_latin1(bytes),
        Cow::Owned(bytes) => decode_latin1(&bytes).into_owned().into(),
    }
}

/// As `fetch` lists them: sorted, with repeats joined, but for Set-Cookie.
fn headers<'a>(map: &'a HeaderMap, mask: &Mask) -> Vec<Header<'a>> {
    let header = |(name, value): (&'a http::HeaderName, _)| Header {
        name: mask.text(name.as_str()),
        value: header_text(value, mask),
    };
    let mut headers: Vec<Header> = map.iter().map(header).collect();
    headers.sort_by(|a, b| a.name.cmp(&b.name));
    headers.dedup_by(|repeat, first| {
        let joins = repeat.name == first.name && first.name != SET_COOKIE.as_str();
        if joins {
            first.value.to_mut().extend([", ", &repeat.value]);
        }
        joins
    });
    headers
}
