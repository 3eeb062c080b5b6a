//! What a call must not leave behind, however it ends: files, the folders made for them, and a child process.

use std::fs;
use std::path::PathBuf;
use std::sync::Mutex;

use tempfile::TempPath;

use crate::error::{Error, Result};
use crate::helper_process::Process;
use crate::runtime::lock;

#[derive(Default)]
pub struct Pile {
    pub file: Option<TempPath>,
    /// Outermost first.
    pub folders: Vec<PathBuf>,
    pub helper: Option<Process>,
    swept: bool,
}

#[derive(Default)]
pub struct Litter(Mutex<Pile>);

impl Litter {
    /// Makes or disposes of something and records it in one step, which a sweep cannot come between. May block.
    pub fn change<T>(&self, step: impl FnOnce(&mut Pile) -> Result<T>) -> Result<T> {
        let mut pile = lock(&self.0);
        if pile.swept { Err(Error::aborted()) } else { step(&mut pile) }
    }

    /// Does the job of `sweep` if that needs no waiting.
    pub fn close_if_empty(&self) -> bool {
        let Ok(mut pile) = self.0.try_lock() else { return false };
        let is_empty = pile.file.is_none() && pile.folders.is_empty() && pile.helper.is_none();
        pile.swept |= is_empty;
        is_empty
    }

    /// Failures are dropped: they must not replace the error that ended the call.
    pub fn sweep(&self) {
        let mut pile = lock(&self.0);
        pile.swept = true;
        drop(pile.helper.take());
        drop(pile.file.take());
        while let Some(folder) = pile.folders.pop() {
            _ = fs::remove_dir(folder);
        }
    }
}
