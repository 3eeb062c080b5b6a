//! How far one request has come. An error reports it, and it decides whether sending again is safe.

use std::sync::{Arc, Mutex, MutexGuard};
use std::task::{Context, Poll};

use http::StatusCode;
use tower_service::Service;

use crate::error::Error;
use crate::runtime::lock;

#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub enum Phase {
    #[default]
    Preparing,
    Dns,
    Connecting,
    Tls,
    Sending,
    Waiting,
    Reading,
}

#[derive(Default)]
pub struct Facts {
    pub phase: Phase,
    /// The proxy, without its credentials.
    pub proxy: Option<String>,
    /// A connection was opened for this request, rather than taken from the pool.
    pub dialed: bool,
    pub asked_for_certificate: bool,
    /// The connection closed without a response.
    pub dropped: bool,
    /// An HTTP/2 server said that it did not process the request.
    pub declined: bool,
    pub upload_failure: Option<Error>,
    pub status: Option<StatusCode>,
    pub received: u64,
    pub expected: Option<u64>,
}

impl Facts {
    pub fn may_have_arrived(&self) -> bool {
        self.phase >= Phase::Sending && !self.declined
    }
}

#[derive(Default)]
pub struct Trace(Mutex<Facts>);

tokio::task_local! {
    /// Lets hooks that belong to a shared client find the request that they are working for.
    static CURRENT: Arc<Trace>;
}

impl Trace {
    pub fn facts(&self) -> MutexGuard<'_, Facts> {
        lock(&self.0)
    }

    pub fn reach(&self, phase: Phase) {
        let mut facts = self.facts();
        if phase > facts.phase {
            facts.phase = phase;
        }
    }

    pub(super) fn follow<F: Future>(self: &Arc<Self>, request: F) -> impl Future<Output = F::Output> + use<F> {
        CURRENT.scope(self.clone(), request)
    }
}

/// Records a step in making a connection. One that the pool finishes in the background belongs to no request.
pub(super) fn while_connecting(record: impl FnOnce(&mut Facts)) {
    _ = CURRENT.try_with(|trace| {
        let mut facts = trace.facts();
        if facts.phase < Phase::Sending {
            record(&mut facts);
        }
    });
}

/// Wraps a client's connector, to see when it is used.
#[derive(Clone)]
pub(super) struct Dialing<S>(pub S);

impl<S: Service<R>, R> Service<R> for Dialing<S> {
    type Response = S::Response;
    type Error = S::Error;
    type Future = S::Future;

    fn poll_ready(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        self.0.poll_ready(cx)
    }

    fn call(&mut self, destination: R) -> S::Future {
        while_connecting(|facts| (facts.phase, facts.dialed) = (Phase::Connecting, true));
        self.0.call(destination)
    }
}
