//! `rateLimitMs`: the least gap between requests to one host, across all calls.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex};

use tokio::time::{Instant, sleep_until};
use url::Url;

use crate::call::Call;
use crate::policy::hosts::{Destination, Host};
use crate::runtime::lock;

/// When the host may next be asked. Calls queue on the lock, in order.
type Turn = Arc<tokio::sync::Mutex<Instant>>;

static TURNS: LazyLock<Mutex<HashMap<Host, Turn>>> = LazyLock::new(Mutex::default);

pub async fn wait_for_turn(call: &Call, url: &Url) {
    let gap = call.settings.config.rate_limit;
    if gap.is_zero() {
        return;
    }
    let host = Destination::of(url).host;
    if host.is_loopback() {
        return;
    }
    let turn = turn_of(host);
    let wait = async {
        let mut next = turn.lock().await;
        sleep_until(*next).await;
        *next = Instant::now() + gap;
    };
    call.clock.paused(wait).await;
}

fn turn_of(host: Host) -> Turn {
    let now = Instant::now();
    let mut turns = lock(&TURNS);
    turns.retain(|_, turn| Arc::strong_count(turn) > 1 || turn.try_lock().is_ok_and(|next| *next > now));
    turns.entry(host).or_insert_with(|| Arc::new(now.into())).clone()
}
