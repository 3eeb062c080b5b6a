//! Progress reports, and how often they may be made.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::runtime::lock;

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
pub struct Throttle(Mutex<Option<Instant>>);

impl Throttle {
    pub fn lets_through(&self) -> bool {
        let mut last = lock(&self.0);
        let is_due = last.is_none_or(|last| last.elapsed() >= GAP);
        if is_due {
            *last = Some(Instant::now());
        }
        is_due
    }
}
