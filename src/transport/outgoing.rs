//! Feeds a request body to the connection, reading each file one block ahead.

use std::pin::{Pin, pin};
use std::sync::{Arc, Weak};
use std::task::{Context, Poll, ready};
use std::vec;

use bytes::Bytes;
use http_body::{Frame, SizeHint};

use super::trace::{Phase, Trace};
use crate::call::{Call, Direction, Progress};
use crate::error::{Error, Result};
use crate::request::body::{Body, Part, Upload};
use crate::runtime::Background;

const BLOCK_BYTES: u64 = 1 << 20;
/// Small enough that a slow link still shows progress.
const FRAME_BYTES: usize = 256 << 10;

pub struct Outgoing {
    parts: vec::IntoIter<Part>,
    reading: Option<Reading>,
    ready: Bytes,
    sent: u64,
    length: u64,
    /// Set for a file transfer.
    call: Option<Arc<Call>>,
    /// Gone once the request is over, as when the server answers early. The rest is then not sent.
    trace: Weak<Trace>,
}

struct Reading {
    upload: Arc<Upload>,
    offset: u64,
    block: Background<Result<Bytes>>,
}

impl Reading {
    fn start(upload: Arc<Upload>, offset: u64) -> Option<Self> {
        let file = upload.clone();
        (offset < upload.length).then(|| Self {
            upload,
            offset,
            block: Background::start(move || file.read(offset, BLOCK_BYTES)),
        })
    }
}

impl Outgoing {
    pub fn new(body: Option<&Body>, call: &Arc<Call>, trace: &Arc<Trace>) -> Self {
        Self {
            parts: body.map(|body| body.parts.clone()).unwrap_or_default().into_iter(),
            reading: None,
            ready: Bytes::new(),
            sent: 0,
            length: body.map_or(0, |body| body.length),
            call: body.is_some_and(Body::has_files).then(|| call.clone()),
            trace: Arc::downgrade(trace),
        }
    }

    fn poll_bytes(&mut self, cx: &mut Context<'_>) -> Poll<Result<Option<Bytes>>> {
        while self.ready.is_empty() {
            if let Some(Reading { upload, offset, block }) = &mut self.reading {
                self.ready = ready!(pin!(block.finish()).poll(cx))?;
                self.reading = Reading::start(upload.clone(), *offset + self.ready.len() as u64);
                continue;
            }
            match self.parts.next() {
                Some(Part::Bytes(bytes)) => self.ready = bytes,
                Some(Part::File(upload)) => self.reading = Reading::start(upload, 0),
                None => return Poll::Ready(Ok(None)),
            }
        }
        Poll::Ready(Ok(Some(self.ready.split_to(self.ready.len().min(FRAME_BYTES)))))
    }
}

impl http_body::Body for Outgoing {
    type Data = Bytes;
    type Error = Error;

    fn poll_frame(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<Result<Frame<Bytes>>>> {
        let trace = self.trace.upgrade().ok_or_else(Error::aborted)?;
        // hyper may report only that the connection ended, so the cause is left where the call will find it.
        let next =
            ready!(self.poll_bytes(cx)).inspect_err(|error| trace.facts().upload_failure = Some(error.clone()))?;
        self.sent += next.as_ref().map_or(0, |bytes| bytes.len() as u64);
        trace.reach(if self.sent == self.length { Phase::Waiting } else { Phase::Sending });
        if let Some(call) = &self.call {
            call.advance(Progress { phase: Direction::Upload, bytes: self.sent, total_bytes: Some(self.length) });
        }
        Poll::Ready(next.map(|bytes| Ok(Frame::data(bytes))))
    }

    /// hyper first asks this as it writes the request's head: from then on the server may have it.
    fn is_end_stream(&self) -> bool {
        let is_done = self.sent == self.length;
        if let Some(trace) = self.trace.upgrade() {
            trace.reach(if is_done { Phase::Waiting } else { Phase::Sending });
        }
        is_done
    }

    fn size_hint(&self) -> SizeHint {
        SizeHint::with_exact(self.length - self.sent)
    }
}
