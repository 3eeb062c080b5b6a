//! Finds the cause inside a library's error, and its remedy.

use std::error::Error as StdError;
use std::io::{self, ErrorKind};
use std::iter::successors;

use rustls::{AlertDescription, CertificateError};

use super::pem::Pem;
use super::trace::{Facts, Phase, Trace};
use super::{Route, Via};
use crate::error::{Code, Error};
use crate::settings::Settings;

pub const TOO_MANY_HEADERS: &str = "the response's headers are past their limit of 1,000 fields or about 400 KiB";

type Cause = dyn StdError + 'static;

/// `io::Error::source` skips the error that it wraps.
fn causes(error: &Cause) -> impl Iterator<Item = &Cause> {
    successors(Some(error), |&error| match (error.downcast_ref::<io::Error>(), error.downcast_ref::<h2::Error>()) {
        (Some(io), _) => io.get_ref().map(|inner| inner as &Cause),
        (_, Some(h2)) => h2.get_io().map(|io| io as &Cause),
        _ => error.source(),
    })
}

fn find<T: StdError + 'static>(error: &Cause) -> Option<&T> {
    causes(error).find_map(Cause::downcast_ref)
}

fn innermost(error: &Cause) -> String {
    causes(error).last().map(Cause::to_string).unwrap_or_default()
}

pub fn is_unannounced_close(error: &reqwest::Error) -> bool {
    find::<io::Error>(error).is_some_and(|io| io.kind() == ErrorKind::UnexpectedEof)
}

fn is_closed(error: &reqwest::Error) -> bool {
    use ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
    find::<hyper::Error>(error)
        .is_some_and(|hyper| hyper.is_incomplete_message() || hyper.is_canceled() || hyper.is_closed())
        || find::<io::Error>(error)
            .is_some_and(|io| matches!(io.kind(), BrokenPipe | ConnectionAborted | ConnectionReset | UnexpectedEof))
}

pub fn broken_body(error: &reqwest::Error) -> Error {
    let cause = if is_unannounced_close(error) { "the connection closed".into() } else { innermost(error) };
    Code::Request.because(format!("the body was cut short: {cause}")).transient()
}

/// Explains why no response came, and notes in `trace` what that says about sending again.
pub fn explain(error: &reqwest::Error, route: &Route, trace: &Trace, settings: &Settings) -> Error {
    let mut facts = trace.facts();
    if let Some(ours) = facts.upload_failure.take().or_else(|| find::<Error>(error).cloned()) {
        return ours;
    }
    if let Some(tls) = find::<rustls::Error>(error) {
        return tls_failure(tls, &facts, settings);
    }
    if find::<hyper::Error>(error).is_some_and(hyper::Error::is_parse_too_large) {
        return Code::Request.because(TOO_MANY_HEADERS);
    }
    facts.dropped = is_closed(error);
    facts.declined = find::<h2::Error>(error).is_some_and(|h2| {
        let refusal = if h2.is_go_away() { h2::Reason::NO_ERROR } else { h2::Reason::REFUSED_STREAM };
        h2.is_remote() && h2.reason() == Some(refusal)
    });

    let cause = innermost(error);
    let message = match &route.via {
        _ if error.is_builder() => return Code::Request.because(format!("the URL cannot be sent: {cause}")),
        Via::Socket(path) if error.is_connect() => format!("cannot connect to the socket {}: {cause}", path.display()),
        Via::Proxy(_) if error.is_connect() => format!("cannot connect through the proxy: {cause}"),
        _ if facts.dropped && facts.asked_for_certificate => {
            format!("the server closed the connection ({cause}). {SHOW_CERT}")
        }
        _ if facts.dropped => format!("the server closed the connection ({cause})"),
        _ if error.is_connect() => format!("cannot connect: {cause}"),
        _ if find::<hyper::Error>(error).is_some_and(hyper::Error::is_parse) => {
            format!("the response is not valid HTTP: {cause}")
        }
        _ => cause,
    };
    Code::Request.because(message).transient()
}

const ADD_CA: &str =
    "To trust it, name its CA's PEM file in NODE_EXTRA_CA_CERTS or the ca setting (insecure skips the check)";
const SHOW_CERT: &str = "The server asked for a client certificate, which the clientCerts setting supplies";

fn tls_failure(error: &rustls::Error, facts: &Facts, settings: &Settings) -> Error {
    let failure = Code::Request.because(format!("TLS failed: {error}"));
    match error {
        rustls::Error::InvalidCertificate(CertificateError::UnknownIssuer | CertificateError::BadSignature) => {
            let untrusted = Code::Request
                .because("TLS failed: the certificate is self-signed or from an unknown issuer")
                .and(ADD_CA);
            settings.env_roots.iter().fold(untrusted, |error, (variable, path)| match Pem::read_certificates(path) {
                Ok(_) => error,
                Err(fault) => error.and(format!("{variable} was ignored: {}: {fault}", path.display())),
            })
        }
        // The verifiers of Windows and macOS report some unknown issuers by a code of their own.
        rustls::Error::InvalidCertificate(CertificateError::Other(_)) => failure.and(ADD_CA),
        rustls::Error::InvalidCertificate(_) => failure.and("The certificate needs mending (insecure skips the check)"),
        rustls::Error::AlertReceived(alert)
            if facts.asked_for_certificate || *alert == AlertDescription::CertificateRequired =>
        {
            failure.and(SHOW_CERT)
        }
        _ if facts.phase > Phase::Tls => failure.transient(),
        rustls::Error::InvalidMessage(_) => failure.and("That port may speak plain http://"),
        _ => failure,
    }
}
