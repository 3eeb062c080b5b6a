//! What becomes of a response's body: decoded, then held in memory or written to a file.

mod content_range;
mod decode;
pub mod download;
pub mod media;
pub mod read;
mod resume;
pub mod saved;
mod target;
mod writer;

use std::path::PathBuf;

use bytes::Bytes;
use http::{HeaderValue, Method, StatusCode};
use url::Url;

use crate::transport::wire::Head;

pub struct Reply {
    pub head: Head,
    pub url: Url,
    pub content: Content,
    pub redirects: Vec<Redirect>,
    pub attempts: u32,
    pub notes: Vec<String>,
}

pub struct Redirect {
    pub status: StatusCode,
    pub method: Method,
    pub url: Url,
    pub next_method: Method,
    pub location: Url,
    pub cookies: Vec<HeaderValue>,
}

pub enum Content {
    Held(Held),
    Downloaded { path: PathBuf, bytes: u64 },
}

#[derive(Clone)]
pub struct Held {
    pub bytes: Bytes,
    pub end: End,
    /// Set when it was read back from a saved response.
    pub saved_at: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum End {
    Complete,
    /// There was more than this many bytes. Any that are held past it are there only for masking.
    Limit(usize),
    /// A stream that was still open at the deadline.
    Deadline,
}
