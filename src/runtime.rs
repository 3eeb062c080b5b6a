//! The one thread that does all network I/O, and the ways to keep slow work off it.

use std::future::pending;
use std::io;
use std::panic::resume_unwind;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

use tokio::runtime::{Builder, Handle};
use tokio::task::JoinHandle;

use crate::error::{Code, Result};

/// Work on more bytes than this would hold up other calls noticeably.
pub const INLINE_BYTES: usize = 256 * 1024;

/// Starts the runtime at first use. A failure, such as a lack of descriptors, is not remembered.
pub fn handle() -> Result<Handle> {
    static HANDLE: Mutex<Option<Handle>> = Mutex::new(None);
    let mut handle = lock(&HANDLE);
    if let Some(handle) = &*handle {
        return Ok(handle.clone());
    }
    let started =
        start().map_err(|error| Code::Request.because(format!("cannot start the network thread: {error}")))?;
    Ok(handle.insert(started).clone())
}

fn start() -> io::Result<Handle> {
    let runtime = Builder::new_current_thread().enable_all().thread_name("pi-http-work").build()?;
    let handle = runtime.handle().clone();
    thread::Builder::new().name("pi-http".into()).spawn(move || runtime.block_on(pending::<()>()))?;
    Ok(handle)
}

/// Work on a pool thread. It starts at once, and runs to its end even if nobody waits for it.
pub struct Background<T>(JoinHandle<T>);

impl<T: Send + 'static> Background<T> {
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self(tokio::task::spawn_blocking(work))
    }

    /// Can be called again if the wait was given up.
    pub async fn finish(&mut self) -> T {
        (&mut self.0).await.unwrap_or_else(|error| resume_unwind(error.into_panic()))
    }
}

pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    Background::start(work).finish().await
}

/// Runs `work` here when it is small, since a change of thread costs more than it would.
pub async fn sized<T: Send + 'static>(bytes: usize, work: impl FnOnce() -> T + Send + 'static) -> T {
    if bytes <= INLINE_BYTES { work() } else { blocking(work).await }
}

/// A panic ends one call; it must not lock the others out.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
