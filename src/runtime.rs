//! The one thread that does all network I/O, and the ways to keep slow work off it.

use std::fmt::Display;
use std::panic::resume_unwind;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{io, thread};

use tokio::runtime::{Builder, Runtime};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::task::{JoinHandle, yield_now};

use crate::error::{Code, Result};

/// Work on more bytes than this would hold up other calls noticeably.
pub const INLINE_BYTES: usize = 256 * 1024;

/// How long the thread stays awake after a call starts. A nearby server answers within it, and a busy caller calls
/// again; being woken for each would cost a third of a small request's time.
const LINGER: Duration = Duration::from_micros(500);

/// Calls started between two looks at the sockets. Many at once would pass each stage in a convoy, while the server and
/// the caller's thread wait in turn.
const STARTS_A_TURN: usize = 8;

/// Spawns a task. The task is built on the network thread, which spares the caller's thread that work.
type Errand = Box<dyn FnOnce() + Send>;

/// Starts the runtime at first use. A failure, such as a lack of descriptors, is not remembered.
pub fn submit<F: Future<Output = ()> + Send + 'static>(task: impl FnOnce() -> F + Send + 'static) -> Result<()> {
    static INBOX: Mutex<Option<UnboundedSender<Errand>>> = Mutex::new(None);
    let failed = |cause: &dyn Display| Code::Request.because(format!("cannot start the network thread: {cause}"));
    let mut inbox = lock(&INBOX);
    let inbox = match &*inbox {
        Some(inbox) => inbox,
        None => inbox.insert(start().map_err(|error| failed(&error))?),
    };
    inbox.send(Box::new(|| drop(tokio::spawn(Box::pin(task()))))).map_err(|error| failed(&error))
}

/// A runtime for one thread, with its own pool for blocking work.
pub fn build() -> io::Result<Runtime> {
    Builder::new_current_thread().enable_all().thread_name("pi-http-work").build()
}

fn start() -> io::Result<UnboundedSender<Errand>> {
    let runtime = build()?;
    let (sender, inbox) = unbounded_channel();
    thread::Builder::new().name("pi-http".into()).spawn(move || runtime.block_on(serve(inbox)))?;
    Ok(sender)
}

async fn serve(mut inbox: UnboundedReceiver<Errand>) {
    let mut errands = Vec::new();
    while inbox.recv_many(&mut errands, STARTS_A_TURN).await > 0 {
        // In a crowd there is work enough, and polling would only take the processor from the server or the caller.
        let awake_until = Instant::now() + if errands.len() == 1 { LINGER } else { Duration::ZERO };
        errands.drain(..).for_each(|errand| errand());
        // Runs the tasks and polls the sockets, without sleeping.
        yield_now().await;
        while inbox.is_empty() && Instant::now() < awake_until {
            thread::yield_now();
            yield_now().await;
        }
    }
}

/// Work on another thread. It starts at once, and runs to its end even if nobody waits for it.
pub struct Background<T>(JoinHandle<T>);

impl<T> From<JoinHandle<T>> for Background<T> {
    fn from(task: JoinHandle<T>) -> Self {
        Self(task)
    }
}

impl<T: Send + 'static> Background<T> {
    pub fn start(work: impl FnOnce() -> T + Send + 'static) -> Self {
        Self(tokio::task::spawn_blocking(work))
    }

    /// Can be called again if the wait was given up.
    pub async fn finish(&mut self) -> T {
        (&mut self.0).await.unwrap_or_else(|error| resume_unwind(error.into_panic()))
    }
}

/// Does blocking work after a delay, unless it is dropped first.
pub struct Alarm(JoinHandle<()>);

impl Alarm {
    pub fn after(delay: Duration, work: impl FnOnce() + Send + 'static) -> Self {
        Self(tokio::spawn(async move {
            tokio::time::sleep(delay).await;
            blocking(work).await;
        }))
    }
}

impl Drop for Alarm {
    fn drop(&mut self) {
        self.0.abort();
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
