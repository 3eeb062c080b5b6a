//! Which response headers the text shows.

use crate::response::{Content, Held, Reply};
use crate::settings::{Config, Format};

/// Meant for browsers, caches and the connection itself.
const NOISE: [&str; 30] = [
    "accept-ch",
    "access-control-expose-headers",
    "alt-svc",
    "connection",
    "content-security-policy",
    "content-security-policy-report-only",
    "critical-ch",
    "cross-origin-embedder-policy",
    "cross-origin-embedder-policy-report-only",
    "cross-origin-opener-policy",
    "cross-origin-opener-policy-report-only",
    "cross-origin-resource-policy",
    "expect-ct",
    "feature-policy",
    "keep-alive",
    "nel",
    "origin-agent-cluster",
    "p3p",
    "permissions-policy",
    "referrer-policy",
    "report-to",
    "reporting-endpoints",
    "strict-transport-security",
    "transfer-encoding",
    "x-content-type-options",
    "x-dns-prefetch-control",
    "x-download-options",
    "x-frame-options",
    "x-permitted-cross-domain-policies",
    "x-xss-protection",
];

/// Of use only in chasing a failure.
const NOISE_ON_SUCCESS: [&str; 14] = [
    "cf-ray",
    "date",
    "vary",
    "x-accepted-oauth-scopes",
    "x-amz-cf-id",
    "x-amz-id-2",
    "x-amz-request-id",
    "x-cache-hits",
    "x-fastly-request-id",
    "x-github-media-type",
    "x-github-request-id",
    "x-powered-by",
    "x-served-by",
    "x-timer",
];

pub fn is_shown(name: &str, reply: &Reply, format: Format, config: &Config) -> bool {
    match (&config.show_headers, &reply.content) {
        (Some(names), _) => names.iter().any(|shown| shown == "*" || shown == name),
        _ if format == Format::Raw => true,
        // They were shown when the response arrived.
        (None, Content::Held(Held { saved_at: Some(_), .. })) => name == "content-type",
        _ => !(NOISE.contains(&name) || (reply.head.status.is_success() && NOISE_ON_SUCCESS.contains(&name))),
    }
}
