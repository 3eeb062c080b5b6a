//! A download, across its attempts: what is saved, as what, and when it is done.

use std::path::Path;
use std::sync::Arc;

use http::header::RANGE;
use http::{HeaderMap, StatusCode};

use super::Content;
use super::decode::{Coding, Codings, Decoded};
use super::resume::Resume;
use super::target::Target;
use super::writer::{Draft, Writer};
use crate::call::{Call, Direction, Progress};
use crate::error::{Code, Result};
use crate::request::{self, Hop};
use crate::runtime;
use crate::transport::trace::Trace;
use crate::transport::wire::{Head, Wire};

/// A decoded body past both is taken for a decompression bomb.
const BOMB_BYTES: u64 = 1 << 30;
const BOMB_RATIO: u64 = 100;

pub struct Download {
    call: Arc<Call>,
    target: Target,
    sha256: Option<String>,
    writer: Writer,
    /// Of the response that the file's first bytes came with.
    head: Option<Head>,
    resume: Option<Resume>,
    notes: Vec<String>,
}

impl Download {
    pub async fn prepare(call: &Arc<Call>, download: request::Download) -> Result<Self> {
        let call = call.clone();
        runtime::blocking(move || {
            let (target, file) = call.litter.change(|pile| Target::prepare(&download, &call.settings, pile))?;
            let writer = Writer::new(file, download.sha256.is_some());
            Ok(Self { call, target, sha256: download.sha256, writer, head: None, resume: None, notes: Vec::new() })
        })
        .await
    }

    fn resuming(&self, hop: &Hop) -> Option<&Resume> {
        self.resume.as_ref().filter(|resume| self.writer.length > 0 && resume.url == hop.url)
    }

    pub fn ask_for_the_rest(&self, headers: &mut HeaderMap, hop: &Hop) {
        if let Some(resume) = self.resuming(hop) {
            resume.ask(headers, self.writer.length);
        }
    }

    /// Whether the answer to our Range is of no use, so that the whole must be asked for.
    pub fn gives_up_resuming(&mut self, head: &Head, hop: &Hop) -> bool {
        let is_useless =
            |resume: &Resume| head.status != StatusCode::OK && resume.continued_by(head, self.writer.length).is_none();
        let gives_up = self.resuming(hop).is_some_and(is_useless);
        if gives_up {
            self.resume = None;
        }
        gives_up
    }

    pub fn saves(&self, head: &Head, hop: &Hop) -> bool {
        match head.status.as_u16() {
            204 | 205 => false,
            206 => hop.headers.contains_key(RANGE) || self.resuming(hop).is_some(),
            _ => head.status.is_success(),
        }
    }

    pub async fn receive(&mut self, head: Head, wire: Wire, hop: &Hop, trace: &Trace) -> Result<()> {
        let offset = self.writer.length;
        let (codings, total) = match self.resuming(hop).and_then(|resume| resume.continued_by(&head, offset)) {
            Some(total) => {
                self.notes = vec![format!("the download resumed at byte {offset}")];
                (Vec::new(), Some(total))
            }
            None => {
                self.writer.start_over().await.map_err(|fault| self.target.failure(fault))?;
                let codings = self.codings_to_undo(&head)?;
                self.resume = Resume::offered_by(&head, wire.length, hop);
                self.head = Some(head);
                let total = wire.length.filter(|_| codings.is_empty());
                (codings, total)
            }
        };
        self.call.clock.note_progress();
        let mut body = Decoded::new(wire, &codings);
        while let Some(chunk) = body.next().await? {
            self.writer.write(chunk).await.map_err(|fault| self.target.failure(fault))?;
            let bytes = self.writer.length;
            if !codings.is_empty() && bytes > BOMB_BYTES && bytes / BOMB_RATIO > trace.facts().received {
                return Err(self.target.failure("it decodes to more than 1 GiB and 100 times its size as sent"));
            }
            self.call.advance(Progress { phase: Direction::Download, bytes, total_bytes: total });
        }
        if let Some(total) = total.filter(|total| *total != self.writer.length) {
            self.resume = None;
            return Err(Code::Request
                .because(format!("the download has {} bytes, not {total}", self.writer.length))
                .transient());
        }
        Ok(())
    }

    fn codings_to_undo(&mut self, head: &Head) -> Result<Vec<Coding>> {
        let Codings { mut known, note } = Codings::of(head)?;
        self.notes = note.into_iter().collect();
        if known.first().is_some_and(|first| archive_named_by(&self.target.path) == Some(*first)) {
            self.notes.push(format!("left packed ({}), as the file's name says", known.remove(0).name()));
        }
        if !known.is_empty() {
            let names: Vec<&str> = known.iter().map(|coding| coding.name()).collect();
            self.notes.push(format!("sent as {}, and saved decoded", names.join(", ")));
        }
        Ok(known)
    }

    pub async fn commit(self, notes: &mut Vec<String>) -> Result<(Head, Content)> {
        let Self { call, target, sha256, writer, head, .. } = self;
        notes.extend(self.notes);
        notes.extend(sha256.as_ref().map(|_| "sha256 matches".into()));
        let content = Content::Downloaded { path: target.path.clone(), bytes: writer.length };

        let checked = target.clone();
        let check = move |draft: &Draft| match (sha256, draft.sha256()) {
            (Some(expected), Some(actual)) if expected != actual => {
                Err(checked.failure(format!("its sha256 is {actual}, not the expected {expected}")))
            }
            _ => checked.secure(&draft.file).map_err(|fault| checked.failure(fault)),
        };
        call.unless_aborted(async { writer.finish(check).await.map_err(|fault| target.failure(fault))? }).await?;
        // No abort interrupts this step: the result must say what happened to the file.
        runtime::blocking(move || call.litter.change(|pile| target.commit(pile))).await?;
        Ok((head.expect("a response was received"), content))
    }
}

fn archive_named_by(path: &Path) -> Option<Coding> {
    match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
        "gz" | "tgz" => Some(Coding::Gzip),
        "br" => Some(Coding::Brotli),
        "zst" => Some(Coding::Zstd),
        _ => None,
    }
}
