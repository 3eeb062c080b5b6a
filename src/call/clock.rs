//! The deadline of one attempt.

use std::sync::Mutex;
use std::time::Duration;

use tokio::task::unconstrained;
use tokio::time::{Instant, sleep};

use crate::error::{Code, Error, Result};
use crate::runtime::lock;

#[derive(Clone, Copy)]
pub enum Limit {
    Total(Duration),
    WithoutProgress(Duration),
}

impl Limit {
    fn duration(self) -> Duration {
        let (Self::Total(duration) | Self::WithoutProgress(duration)) = self;
        duration
    }

    fn exceeded(self) -> Error {
        let ms = self.duration().as_millis();
        let message = match self {
            Self::Total(_) => format!("timeoutMs ({ms} ms) ran out"),
            Self::WithoutProgress(_) => format!("no progress for {ms} ms (timeoutMs sets a total limit instead)"),
        };
        Code::Timeout.because(message).transient()
    }
}

struct State {
    /// Moves later with each pause, and with progress if that counts.
    start: Instant,
    paused_at: Option<Instant>,
    restarts_on_progress: bool,
}

pub struct Clock(Mutex<State>);

impl Default for Clock {
    fn default() -> Self {
        Self(Mutex::new(State { start: Instant::now(), paused_at: None, restarts_on_progress: false }))
    }
}

impl Clock {
    /// Runs `work` against a fresh deadline.
    pub async fn within<T>(&self, limit: Limit, work: impl Future<Output = Result<T>>) -> Result<T> {
        let restarts_on_progress = matches!(limit, Limit::WithoutProgress(_));
        *lock(&self.0) = State { start: Instant::now(), paused_at: None, restarts_on_progress };
        let deadline = async {
            while let Some(left) = self.left_of(limit.duration()) {
                sleep(left).await;
            }
        };
        tokio::select! {
            biased;
            outcome = work => outcome,
            () = unconstrained(deadline) => Err(limit.exceeded()),
        }
    }

    fn left_of(&self, allowed: Duration) -> Option<Duration> {
        let state = lock(&self.0);
        match state.paused_at {
            Some(paused_at) => Some(allowed.saturating_sub(paused_at - state.start).max(Duration::from_millis(50))),
            None => allowed.checked_sub(state.start.elapsed()),
        }
    }

    /// Waits for something that is not the server's doing, such as a person.
    pub async fn paused<T>(&self, wait: impl Future<Output = T>) -> T {
        let paused_at = Instant::now();
        lock(&self.0).paused_at = Some(paused_at);
        let outcome = wait.await;
        let mut state = lock(&self.0);
        state.start += paused_at.elapsed();
        state.paused_at = None;
        outcome
    }

    pub fn note_progress(&self) {
        let mut state = lock(&self.0);
        if state.restarts_on_progress && state.paused_at.is_none() {
            state.start = Instant::now();
        }
    }
}
