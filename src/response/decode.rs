//! Undoes content codings as the bytes arrive.

use std::io;
use std::pin::Pin;

use async_compression::tokio::bufread::{BrotliDecoder, DeflateDecoder, GzipDecoder, ZlibDecoder, ZstdDecoder};
use async_compression::zstd::DParameter;
use bytes::{Bytes, BytesMut};
use futures_util::stream::{self, BoxStream, StreamExt, TryStreamExt};
use http::header::{CONTENT_ENCODING, TRANSFER_ENCODING};
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::task::yield_now;
use tokio_util::io::StreamReader;

use crate::error::{Code, Error, Result};
use crate::transport::wire::{Head, Wire};

const MOST_CODINGS: usize = 5;
const CHUNK_BYTES: usize = 64 << 10;
/// The 8 MiB that RFC 9659 allows a server to ask for.
const ZSTD_WINDOW_LOG: u32 = 23;

#[derive(Clone, Copy, PartialEq)]
pub enum Coding {
    Gzip,
    Deflate,
    Brotli,
    Zstd,
}

impl Coding {
    pub fn name(self) -> &'static str {
        match self {
            Self::Gzip => "gzip",
            Self::Deflate => "deflate",
            Self::Brotli => "br",
            Self::Zstd => "zstd",
        }
    }
}

#[derive(Default)]
pub struct Codings {
    /// In the order that they were applied.
    pub known: Vec<Coding>,
    /// Says why the body stays as it was sent.
    pub note: Option<String>,
}

impl Codings {
    pub fn of(head: &Head) -> Result<Self> {
        let mut known = Vec::new();
        for value in [CONTENT_ENCODING, TRANSFER_ENCODING].into_iter().flat_map(|name| head.headers.get_all(name)) {
            for name in String::from_utf8_lossy(value.as_bytes()).to_ascii_lowercase().split(',') {
                known.push(match name.trim() {
                    "" | "identity" | "chunked" => continue,
                    "gzip" | "x-gzip" => Coding::Gzip,
                    "deflate" => Coding::Deflate,
                    "br" => Coding::Brotli,
                    "zstd" => Coding::Zstd,
                    other => {
                        let note = format!("the body is left as sent, since its Content-Encoding is unknown: {other}");
                        return Ok(Self { known: Vec::new(), note: Some(note) });
                    }
                });
            }
        }
        if known.len() > MOST_CODINGS {
            return Err(Code::Request.because(format!("the body has more than {MOST_CODINGS} content codings")));
        }
        Ok(Self { known, note: None })
    }
}

type Chunks = BoxStream<'static, io::Result<Bytes>>;

pub enum Decoded {
    AsSent(Wire),
    Through(Chunks),
}

impl Decoded {
    pub fn new(wire: Wire, codings: &[Coding]) -> Self {
        if codings.is_empty() {
            return Self::AsSent(wire);
        }
        let sent = stream::try_unfold(wire, async |mut wire| {
            Ok(wire.next().await.map_err(io::Error::other)?.map(|bytes| (bytes, wire)))
        });
        Self::Through(codings.iter().rev().fold(sent.boxed(), |chunks, coding| undo(*coding, chunks)))
    }

    pub async fn next(&mut self) -> Result<Option<Bytes>> {
        match self {
            Self::AsSent(wire) => wire.next().await,
            Self::Through(chunks) => chunks.try_next().await.map_err(explain),
        }
    }
}

/// Keeps the network's failures apart from the decoder's.
fn explain(error: io::Error) -> Error {
    error.downcast().unwrap_or_else(|error: io::Error| {
        Code::Request
            .because(format!("the body is cut short, or does not decode as its Content-Encoding says: {error}"))
            .transient()
    })
}

fn undo(coding: Coding, mut encoded: Chunks) -> Chunks {
    let start = async move {
        // An empty body is empty in every coding.
        let Some(first) = encoded.try_next().await? else { return io::Result::Ok(stream::empty().boxed()) };
        let is_zlib = first[0] & 0x8f == 8;
        let input = StreamReader::new(stream::iter([Ok(first)]).chain(encoded.fuse()));
        // Reading on for further members also finds a body that was cut short after its first.
        macro_rules! all_members {
            ($decoder:expr) => {{
                let mut decoder = $decoder;
                decoder.multiple_members(true);
                chunks_of(Box::pin(decoder))
            }};
        }
        Ok(match coding {
            Coding::Gzip => all_members!(GzipDecoder::new(input)),
            Coding::Deflate if is_zlib => all_members!(ZlibDecoder::new(input)),
            Coding::Deflate => all_members!(DeflateDecoder::new(input)),
            Coding::Brotli => all_members!(BrotliDecoder::new(input)),
            Coding::Zstd => {
                all_members!(ZstdDecoder::with_params(input, &[DParameter::window_log_max(ZSTD_WINDOW_LOG)]))
            }
        })
    };
    stream::once(start).try_flatten().boxed()
}

fn chunks_of(decoder: Pin<Box<dyn AsyncRead + Send>>) -> Chunks {
    let next = async |(mut decoder, mut buffer): (Pin<Box<dyn AsyncRead + Send>>, BytesMut)| {
        // A little input can decode for a long time. Other calls, and this one's deadline, get a turn meanwhile.
        if buffer.capacity() == 0 {
            yield_now().await;
            buffer.reserve(CHUNK_BYTES);
        }
        let read = decoder.read_buf(&mut buffer).await?;
        Ok((read > 0).then(|| (buffer.split().freeze(), (decoder, buffer))))
    };
    stream::try_unfold((decoder, BytesMut::with_capacity(CHUNK_BYTES)), next).boxed()
}
