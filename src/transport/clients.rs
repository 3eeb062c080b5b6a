//! A pooled client for each route, with everything that reqwest would decide by itself turned off.

use std::sync::Mutex;
use std::time::Duration;

use reqwest::{Client, Proxy, redirect, retry};

use super::dns::Resolver;
use super::trace::Dialing;
use super::{MAX_RESPONSE_HEADERS, Route, Via, tls};
use crate::error::{Code, Result};
use crate::policy::reach::Reach;
use crate::runtime::lock;

const MOST_CLIENTS: usize = 32;
/// Under the 5 s after which Node's and Apache's servers close, so that a pooled socket is seldom stale.
const IDLE: Duration = Duration::from_secs(4);
/// Ends sockets that no call waits for any more. A call's own deadline is kept elsewhere.
const ABANDONED: Duration = Duration::from_secs(300);

/// The most recently used comes last.
static CLIENTS: Mutex<Vec<(Route, Client)>> = Mutex::new(Vec::new());

pub fn get(route: &Route) -> Result<Client> {
    let mut clients = lock(&CLIENTS);
    let entry = match clients.iter().rposition(|(known, _)| known == route) {
        Some(index) => clients.remove(index),
        None => (route.clone(), build(route)?),
    };
    let client = entry.1.clone();
    if clients.len() == MOST_CLIENTS {
        clients.remove(0);
    }
    clients.push(entry);
    Ok(client)
}

pub fn forget(route: &Route) {
    lock(&CLIENTS).retain(|(known, _)| known != route);
}

pub fn build(route: &Route) -> Result<Client> {
    let failed =
        |error: reqwest::Error| Code::Request.because(format!("cannot set up the client: {}", error.without_url()));
    let builder = Client::builder()
        .redirect(redirect::Policy::none())
        .retry(retry::never())
        .no_proxy()
        .tls_backend_preconfigured(tls::client_config(route.tls.as_ref(), route.http1_only)?)
        .connector_layer(tower_layer::layer_fn(Dialing))
        .connect_timeout(ABANDONED)
        .pool_idle_timeout(IDLE)
        .http1_max_headers(MAX_RESPONSE_HEADERS)
        .http1_allow_obsolete_multiline_headers_in_responses(true)
        .http1_allow_spaces_after_header_name_in_responses(true)
        .http2_max_header_list_size(400 << 10)
        .http2_initial_stream_window_size(8 << 20)
        .http2_initial_connection_window_size(16 << 20)
        .http2_max_frame_size(256 << 10);
    #[cfg(target_os = "linux")]
    let builder = builder.tcp_user_timeout(ABANDONED);
    let builder = match &route.via {
        Via::Direct(reach) => builder.dns_resolver(Resolver(*reach)),
        Via::Proxy(url) => builder.dns_resolver(Resolver(Reach::All)).proxy(Proxy::all(url.clone()).map_err(failed)?),
        #[cfg(unix)]
        Via::Socket(path) => builder.unix_socket(path.clone()),
        #[cfg(windows)]
        Via::Socket(path) => builder.windows_named_pipe(path.clone()),
    };
    builder.build().map_err(failed)
}
