//! One request and its response, on a pooled connection. No redirects, retries or decoding.

mod clients;
mod dns;
mod failure;
mod lane;
mod outgoing;
mod pem;
mod tls;
pub mod trace;
mod verify;
pub mod wire;

use std::path::PathBuf;
use std::sync::Arc;

use http::HeaderMap;
use url::Url;

use self::lane::{LARGEST_POOLED_BODY, Lane};
use self::outgoing::Outgoing;
pub use self::tls::{Tls, check_files};
use self::trace::Trace;
use self::wire::{Head, Wire};
use crate::call::Call;
use crate::error::{Code, Result};
use crate::policy::reach::Reach;
use crate::request::Hop;

const MAX_RESPONSE_HEADERS: usize = 1000;

/// Everything that decides how a connection is made. Calls share connections only when all of it is equal.
#[derive(Clone, PartialEq)]
pub struct Route {
    pub via: Via,
    pub tls: Option<Tls>,
    /// HTTP/2 has no Host header to override.
    pub http1_only: bool,
}

#[derive(Clone, PartialEq)]
pub enum Via {
    Direct(Reach),
    Proxy(Url),
    Socket(PathBuf),
}

pub async fn exchange(
    call: &Arc<Call>,
    route: &Route,
    hop: &Hop,
    headers: HeaderMap,
    trace: &Arc<Trace>,
) -> Result<(Head, Wire)> {
    let mut request = reqwest::Request::new(hop.method.clone(), hop.url.clone());
    *request.headers_mut() = headers;
    *request.body_mut() = Some(reqwest::Body::wrap(Outgoing::new(hop.body.as_ref(), call, trace)));
    let (lane, outcome) = if hop.body.as_ref().is_some_and(|body| body.length > LARGEST_POOLED_BODY) {
        let lane = Lane::open()
            .await
            .map_err(|error| Code::Request.because(format!("cannot start the upload: {error}")).transient())?;
        let outcome = lane.run(trace.follow(clients::build(route)?.execute(request))).await;
        (Some(lane), outcome)
    } else {
        (None, trace.follow(clients::get(route)?.execute(request)).await)
    };
    let response = outcome.map_err(|error| failure::explain(&error, route, trace, &call.settings))?;
    if response.headers().len() > MAX_RESPONSE_HEADERS {
        return Err(Code::Request.because(failure::TOO_MANY_HEADERS));
    }
    Ok(Wire::split(response, trace.clone(), lane))
}

/// Makes the next request on this route open a new connection.
pub fn distrust_pool(route: &Route) {
    clients::forget(route);
}
