//! A runtime for one large upload, so that its socket can be closed.
//!
//! hyper closes an abandoned connection only once it has written out its buffer, which a server that has stopped reading
//! never lets it do, and reqwest gives no hold on the connection's task. Ending the task's runtime ends it for certain.

use std::io;
use std::thread;

use tokio::runtime::Handle;
use tokio::sync::oneshot;

use crate::runtime::{self, Background};

/// A smaller body fits the system's own buffers, and is better served by a pooled connection.
pub const LARGEST_POOLED_BODY: u64 = 1 << 20;

/// Dropping it ends every task in it.
pub struct Lane {
    handle: Handle,
    _open: oneshot::Sender<()>,
}

impl Lane {
    pub async fn open() -> io::Result<Self> {
        let (opened, lane) = oneshot::channel();
        // A runtime may not be dropped inside another, so it lives on its own thread from the start.
        thread::Builder::new().name("pi-http-upload".into()).spawn(move || {
            let runtime = match runtime::build() {
                Ok(runtime) => runtime,
                Err(error) => return drop(opened.send(Err(error))),
            };
            let (open, closed) = oneshot::channel();
            _ = opened.send(Ok(Self { handle: runtime.handle().clone(), _open: open }));
            _ = runtime.block_on(closed);
        })?;
        lane.await.map_err(io::Error::other)?
    }

    pub async fn run<T: Send + 'static>(&self, work: impl Future<Output = T> + Send + 'static) -> T {
        Background::from(self.handle.spawn(work)).finish().await
    }
}
