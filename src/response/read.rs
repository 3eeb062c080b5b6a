//! Reads a body into memory, no further than is needed.

use std::ops::Deref;

use bytes::{Bytes, BytesMut};
use http::header::CONTENT_LENGTH;
use serde::de::IgnoredAny;

use super::decode::{Codings, Decoded};
use super::media::Media;
use super::{Content, End, Held};
use crate::error::Result;
use crate::request::{MAX_BODY_BYTES, Showing};
use crate::runtime::INLINE_BYTES;
use crate::settings::Format;
use crate::transport::wire::{Head, Wire};

pub struct Reader {
    head: Head,
    /// The media type, where it matters: only the readable format knows streams.
    media: Option<Media>,
    max_bytes: usize,
    lookahead: usize,
    bytes: Collected,
    end: End,
    note: Option<String>,
}

impl Reader {
    pub fn new(head: Head, showing: &Showing, lookahead: usize) -> Self {
        let media = (showing.format == Format::Readable).then(|| Media::of(&head));
        let bytes = Collected::One(Bytes::new());
        Self { head, media, max_bytes: showing.max_bytes, lookahead, bytes, end: End::Deadline, note: None }
    }

    /// What has arrived is a result even if the deadline comes first.
    pub fn is_stream(&self) -> bool {
        // Docker and Kubernetes label their endless JSON lines as plain JSON.
        let starts_with_json_line = || {
            let end = memchr::memchr(b'\n', &self.bytes[..self.bytes.len().min(INLINE_BYTES)]);
            end.is_some_and(|end| serde_json::from_slice::<IgnoredAny>(&self.bytes[..end]).is_ok())
        };
        let is_unsized = !self.head.headers.contains_key(CONTENT_LENGTH);
        self.media
            .as_ref()
            .is_some_and(|media| media.is_stream() || (media.is_json() && is_unsized && starts_with_json_line()))
    }

    pub async fn read(&mut self, wire: Wire) -> Result<()> {
        let limit = match &self.media {
            Some(media) if !(media.is_events() && wire.length.is_none()) => MAX_BODY_BYTES,
            _ => self.max_bytes,
        };
        let Codings { known, note } = Codings::of(&self.head)?;
        let length = wire.length.filter(|_| known.is_empty()).map(|length| length as usize);
        self.note = note;

        // One byte more shows that there is more, unless the length has said so already.
        let needed = limit + self.lookahead;
        let enough = if length.is_some_and(|length| length > needed) { needed } else { needed + 1 };
        let mut body = Decoded::new(wire, &known);
        while self.bytes.len() < enough {
            let Some(mut chunk) = body.next().await? else {
                self.end = End::Complete;
                return Ok(());
            };
            chunk.truncate(enough - self.bytes.len());
            self.bytes.push(chunk, length.unwrap_or(0).min(enough));
        }
        self.end = End::Limit(limit);
        Ok(())
    }

    pub fn finish(self, notes: &mut Vec<String>) -> (Head, Content) {
        notes.extend(self.note);
        let bytes = match self.bytes {
            Collected::One(bytes) => bytes,
            Collected::Many(bytes) => bytes.freeze(),
        };
        (self.head, Content::Held(Held { bytes, end: self.end, saved_at: None }))
    }
}

/// Most bodies come in one chunk, which needs no copy.
enum Collected {
    One(Bytes),
    Many(BytesMut),
}

impl Deref for Collected {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::One(bytes) => bytes,
            Self::Many(bytes) => bytes,
        }
    }
}

impl Collected {
    fn push(&mut self, chunk: Bytes, expected: usize) {
        match self {
            Self::One(first) if first.is_empty() => *first = chunk,
            Self::One(first) => {
                let mut all = BytesMut::with_capacity(expected.max(first.len() + chunk.len()));
                all.extend_from_slice(first);
                all.extend_from_slice(&chunk);
                *self = Self::Many(all);
            }
            Self::Many(all) => all.extend_from_slice(&chunk),
        }
    }
}
