//! Writes and hashes a download in large batches on a pool thread, while the next batch arrives.

use std::fs::File;
use std::io::{self, IoSlice, Seek, Write};
use std::mem::take;
use std::sync::{Arc, Mutex};

use aws_lc_rs::digest::{Context, SHA256};
use bytes::Bytes;

use crate::runtime::{Background, lock};

const BATCH_BYTES: usize = 1 << 20;
/// What one `writev` takes.
const BATCH_CHUNKS: usize = 1024;

pub struct Draft {
    pub file: File,
    hash: Option<Context>,
}

impl Draft {
    fn append(&mut self, batch: &[Bytes]) -> io::Result<()> {
        if let Some(hash) = &mut self.hash {
            batch.iter().for_each(|chunk| hash.update(chunk));
        }
        let mut slices: Vec<IoSlice> = batch.iter().map(|chunk| IoSlice::new(chunk)).collect();
        let mut rest = &mut slices[..];
        while !rest.is_empty() {
            match self.file.write_vectored(rest) {
                Ok(0) => return Err(io::ErrorKind::WriteZero.into()),
                Ok(written) => IoSlice::advance_slices(&mut rest, written),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    fn clear(&mut self) -> io::Result<()> {
        self.hash = self.hash.as_ref().map(|_| Context::new(&SHA256));
        self.file.set_len(0)?;
        self.file.rewind()
    }

    /// In hex, if it was asked for.
    pub fn sha256(&self) -> Option<String> {
        Some(self.hash.clone()?.finish().as_ref().iter().map(|byte| format!("{byte:02x}")).collect())
    }
}

/// A wait here can be given up at any point without losing or repeating a byte.
pub struct Writer {
    /// Bytes taken so far, written or not.
    pub length: u64,
    draft: Arc<Mutex<Draft>>,
    batch: Vec<Bytes>,
    batch_bytes: usize,
    busy: Option<Background<io::Result<()>>>,
}

impl Writer {
    pub fn new(file: File, hashes: bool) -> Self {
        let draft = Draft { file, hash: hashes.then(|| Context::new(&SHA256)) };
        Self { length: 0, draft: Arc::new(draft.into()), batch: Vec::new(), batch_bytes: 0, busy: None }
    }

    pub async fn write(&mut self, chunk: Bytes) -> io::Result<()> {
        self.length += chunk.len() as u64;
        self.batch_bytes += chunk.len();
        self.batch.push(chunk);
        if self.batch_bytes >= BATCH_BYTES || self.batch.len() >= BATCH_CHUNKS {
            self.settle().await?;
            self.busy = Some(self.start(Draft::append));
        }
        Ok(())
    }

    pub async fn start_over(&mut self) -> io::Result<()> {
        if self.length > 0 {
            self.settle().await?;
            self.length = 0;
            self.busy = Some(self.start(|draft, _| draft.clear()));
        }
        Ok(())
    }

    /// Writes what is left, and hands the whole file to `last_step` on the same thread.
    pub async fn finish<T: Send + 'static>(
        mut self,
        last_step: impl FnOnce(&Draft) -> T + Send + 'static,
    ) -> io::Result<T> {
        self.settle().await?;
        self.start(|draft, batch| draft.append(batch).map(|()| last_step(draft))).finish().await
    }

    fn start<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&mut Draft, &[Bytes]) -> T + Send + 'static,
    ) -> Background<T> {
        let (draft, batch) = (self.draft.clone(), take(&mut self.batch));
        self.batch_bytes = 0;
        Background::start(move || work(&mut lock(&draft), &batch))
    }

    async fn settle(&mut self) -> io::Result<()> {
        let Some(busy) = &mut self.busy else { return Ok(()) };
        let outcome = busy.finish().await;
        self.busy = None;
        outcome
    }
}
