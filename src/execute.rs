//! One call, from start to end.

use std::panic::AssertUnwindSafe;
use std::pin::pin;
use std::sync::Arc;
use std::time::Instant;

use futures_util::FutureExt;
use tokio::task::yield_now;

use crate::call::Call;
use crate::error::{Code, Error, Result};
use crate::render::{self, Output, helper};
use crate::request::{self, Input, Plan, Source};
use crate::response::saved;
use crate::wording::one_line;
use crate::{runtime, send};

/// By the time this returns, the call has left nothing behind.
pub async fn execute(call: &Arc<Call>, input: Input) -> Result<Output> {
    let outcome = AssertUnwindSafe(run(call, input)).catch_unwind().await;
    let outcome =
        outcome.unwrap_or_else(|_| Err(Code::Request.because("an internal error in pi-http-native ended the call")));
    if !call.litter.close_if_empty() {
        let call = call.clone();
        runtime::blocking(move || call.litter.sweep()).await;
    }
    if outcome.is_err() {
        // Lets the connection's task see that its request is gone, and close the socket.
        yield_now().await;
    }
    outcome.map_err(|error| Error { message: one_line(&call.settings.mask.text(&error.message)).into(), ..error })
}

async fn run(call: &Arc<Call>, input: Input) -> Result<Output> {
    let started = Instant::now();
    let Plan { source, showing } = call.unless_aborted(pin!(prepare(call, input))).await.map_err(Error::unsent)?;
    let reply = match source {
        Source::Network(request) => send::fetch(call, request, &showing).await?,
        Source::Saved(path) => call.unless_aborted(runtime::blocking(|| saved::reopen(path))).await?,
    };
    render::render(call, reply, showing, started).await.map_err(|error| error.and("The response had already arrived"))
}

async fn prepare(call: &Arc<Call>, input: Input) -> Result<Plan> {
    let plan = request::plan(input, &call.settings).await?;
    if let Some(filter) = &plan.showing.jq {
        helper::check_filter(call, filter).await?;
    }
    Ok(plan)
}
