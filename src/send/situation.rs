//! Adds to an error what a model needs for its next step: the phase, the hops, and whether the server may have acted.

use url::Url;

use super::redirect::Chain;
use crate::error::Error;
use crate::policy::mask::Mask;
use crate::transport::trace::{Facts, Phase};
use crate::wording::clip;

pub fn describe(mut error: Error, chain: &Chain, facts: &Facts, attempts: u32, mask: &Mask) -> Error {
    // Masked before it is cut, or half a secret could remain.
    let shown = |url: &Url| clip(&mask.text(url.as_str()), 200).into_owned();
    let hop = &chain.hop;
    let proxy = facts.proxy.as_ref().map(|proxy| format!(" through the proxy {proxy}")).unwrap_or_default();
    error = error.and(format!("{} {}{proxy} {}", hop.method, shown(&hop.url), progress(facts)));
    if facts.may_have_arrived() && !hop.method.is_safe() {
        error = error.and("It may have taken effect, so check before repeating it");
    }
    if !chain.redirects.is_empty() {
        let hops =
            chain.redirects.iter().map(|hop| format!("{} {} {}", hop.status.as_u16(), hop.method, shown(&hop.url)));
        error = error.and(format!("Redirects so far: {}", hops.collect::<Vec<_>>().join(" -> ")));
    }
    if attempts > 1 { error.and(format!("{attempts} attempts were made")) } else { error }
}

fn progress(facts: &Facts) -> String {
    let phase = match facts.phase {
        _ if facts.declined => return "was declined by the server, unprocessed".into(),
        Phase::Preparing => return "was not sent".into(),
        Phase::Dns => "in the DNS look-up",
        Phase::Connecting => "while connecting",
        Phase::Tls => "in the TLS handshake",
        Phase::Sending => "while sending",
        Phase::Waiting => "while waiting for the response",
        Phase::Reading => {
            let status = facts.status.map_or(0, |status| status.as_u16());
            let expected = facts.expected.map(|length| format!(" of {length}")).unwrap_or_default();
            return format!(
                "reached the server, and stopped after reading HTTP {status} and {}{expected} bytes",
                facts.received
            );
        }
    };
    format!(
        "stopped {phase}, and {}",
        if facts.may_have_arrived() { "may have reached the server" } else { "was not sent" }
    )
}
