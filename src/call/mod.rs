//! What every stage of one call shares: its settings, its clock, its way out and its line to the caller.

mod clock;
pub mod litter;
mod progress;

use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;
use tokio::sync::oneshot;
use tokio_util::sync::CancellationToken;

use self::clock::Clock;
pub use self::clock::Limit;
use self::litter::Litter;
use self::progress::Throttle;
pub use self::progress::{Direction, Progress};
use crate::error::{Error, Result};
use crate::settings::Settings;

/// The program that made the call.
pub trait Caller: Send + Sync {
    fn report(&self, progress: Progress);
    fn ask(&self, question: Question) -> oneshot::Receiver<Approval>;
}

/// A destination that an allowlist refused, and that the person may let through.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Question {
    pub host: String,
    pub url: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub redirected_from: Option<String>,
    pub by_config: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Approval {
    Once,
    Always,
    No,
}

pub struct Call {
    pub settings: Arc<Settings>,
    pub caller: Box<dyn Caller>,
    pub cancel: CancellationToken,
    pub clock: Clock,
    pub litter: Litter,
    throttle: Throttle,
}

impl Call {
    pub fn new(settings: Arc<Settings>, caller: Box<dyn Caller>) -> Self {
        let (cancel, clock, litter, throttle) = Default::default();
        Self { settings, caller, cancel, clock, litter, throttle }
    }

    pub async fn unless_aborted<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        tokio::select! {
            biased;
            () = self.cancel.cancelled() => Err(Error::aborted()),
            outcome = work => outcome,
        }
    }
}
