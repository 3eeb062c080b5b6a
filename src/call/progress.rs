//! Progress reports, and how often they may be made.

use std::mem::replace;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use serde::Serialize;
use tokio::time::sleep;

use super::Call;
use crate::runtime::{lock, submit};

const GAP: Duration = Duration::from_millis(100);

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Upload,
    Download,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Progress {
    pub phase: Direction,
    pub bytes: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub total_bytes: Option<u64>,
}

#[derive(Default)]
struct State {
    /// A report went out less than `GAP` ago.
    is_resting: bool,
    held: Option<Progress>,
}

#[derive(Default)]
pub struct Throttle(Mutex<State>);

impl Call {
    /// Records that a file transfer has moved on.
    pub fn advance(self: &Arc<Self>, progress: Progress) {
        self.clock.note_progress();
        let mut state = lock(&self.throttle.0);
        if replace(&mut state.is_resting, true) {
            state.held = Some(progress);
        } else {
            self.caller.report(progress);
            // An upload may be on a runtime that ends before the call does.
            let call = Arc::downgrade(self);
            _ = submit(|| report_held(call));
        }
    }
}

/// The latest report goes out when its time comes, even if the transfer has stalled since.
async fn report_held(call: Weak<Call>) {
    loop {
        sleep(GAP).await;
        let Some(call) = call.upgrade() else { return };
        let mut state = lock(&call.throttle.0);
        state.is_resting = state.held.is_some();
        let Some(progress) = state.held.take() else { return };
        call.caller.report(progress);
    }
}
