//! A response as it arrives: its head, and its body's bytes, whole or with an error.

use std::future::poll_fn;
use std::net::IpAddr;
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use encoding_rs::mem::decode_latin1;
use http::header::{AsHeaderName, CONTENT_LENGTH, TRANSFER_ENCODING};
use http::{HeaderMap, HeaderValue, StatusCode, Version};
use http_body::Body;
use hyper::ext::ReasonPhrase;
use tokio::task::yield_now;
use tokio::time::timeout;

use super::failure;
use super::lane::Lane;
use super::trace::{Phase, Trace};
use crate::error::Result;

const MOST_DISCARDED: u64 = 64 << 10;
const LONGEST_DISCARD: Duration = Duration::from_millis(500);

#[derive(Clone)]
pub struct Head {
    pub status: StatusCode,
    pub reason: String,
    pub headers: HeaderMap,
    pub peer: Option<IpAddr>,
}

impl Head {
    /// A copy to keep. Header values are slices of the connection's buffer, and a clone would hold on to all of it.
    pub fn detached(&self) -> Self {
        let copy = |(name, value): (&http::HeaderName, &HeaderValue)| {
            Some((name.clone(), HeaderValue::from_bytes(value.as_bytes()).ok()?))
        };
        Self { headers: self.headers.iter().filter_map(copy).collect(), reason: self.reason.clone(), ..*self }
    }

    /// The last value, if it is ASCII.
    pub fn text(&self, name: impl AsHeaderName) -> Option<&str> {
        self.headers.get_all(name).iter().next_back()?.to_str().ok()
    }
}

pub struct Wire {
    body: reqwest::Body,
    trace: Arc<Trace>,
    /// The body's size before decoding, if the server gave it.
    pub length: Option<u64>,
    ends_with_connection: bool,
    _lane: Option<Lane>,
}

impl Wire {
    pub(super) fn split(response: reqwest::Response, trace: Arc<Trace>, lane: Option<Lane>) -> (Head, Self) {
        let peer = response.remote_addr().map(|address| address.ip());
        let (http::response::Parts { status, version, headers, extensions, .. }, body) =
            http::Response::<reqwest::Body>::from(response).into_parts();
        let reason = match extensions.get::<ReasonPhrase>() {
            Some(phrase) => decode_latin1(phrase.as_bytes()).into(),
            None => status.canonical_reason().unwrap_or_default().into(),
        };
        let length = body.size_hint().exact();
        let mut facts = trace.facts();
        (facts.phase, facts.status, facts.expected) = (Phase::Reading, Some(status), length);
        drop(facts);

        let is_framed = version == Version::HTTP_2
            || headers.contains_key(CONTENT_LENGTH)
            || headers.contains_key(TRANSFER_ENCODING);
        (
            Head { status, reason, headers, peer },
            Self { body, trace, length, ends_with_connection: !is_framed, _lane: lane },
        )
    }

    /// Reads a small body that nobody wants to its end. Dropping it would close an HTTP/1.1 connection, or reset an
    /// HTTP/2 stream, which servers put up with only so often.
    pub async fn discard(mut self) {
        let drain = async move {
            while self.trace.facts().received < MOST_DISCARDED && matches!(self.next().await, Ok(Some(_))) {}
        };
        let draining = tokio::spawn(timeout(LONGEST_DISCARD, drain));
        // A body that is already here frees its connection for the next request. A slow one holds up nothing.
        _ = timeout(Duration::from_millis(1), draining).await;
        yield_now().await;
    }

    pub async fn next(&mut self) -> Result<Option<Bytes>> {
        loop {
            match poll_fn(|cx| Pin::new(&mut self.body).poll_frame(cx)).await {
                Some(Ok(frame)) => {
                    let Some(bytes) = frame.into_data().ok().filter(|bytes| !bytes.is_empty()) else { continue };
                    self.trace.facts().received += bytes.len() as u64;
                    return Ok(Some(bytes));
                }
                // Many servers close TLS without saying so. Node, Bun and curl take that as the end too.
                Some(Err(error)) if self.ends_with_connection && failure::is_unannounced_close(&error) => {
                    return Ok(None);
                }
                Some(Err(error)) => return Err(failure::broken_body(&error)),
                None => return Ok(None),
            }
        }
    }
}
