//! Whom one connection trusts, and what it shows of itself.

use std::fmt::Display;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use rustls::client::ResolvesClientCert;
use rustls::crypto::aws_lc_rs::kx_group::{SECP256R1, SECP384R1, X25519, X25519MLKEM768};
use rustls::crypto::{CryptoProvider, aws_lc_rs};
use rustls::sign::CertifiedKey;
use rustls::{ClientConfig, SignatureScheme};

use super::pem::Pem;
use super::trace::{Phase, while_connecting};
use super::verify::Verifier;
use crate::error::{Code, Error, Result};
use crate::policy::hosts::Destination;
use crate::settings::{ClientCert, Settings};

pub static PROVIDER: LazyLock<Arc<CryptoProvider>> = LazyLock::new(|| {
    // The order of browsers. rustls puts P-384 before X25519, which adds 2 ms to a handshake with an OpenSSL server.
    let kx_groups = vec![X25519MLKEM768, X25519, SECP256R1, SECP384R1];
    Arc::new(CryptoProvider { kx_groups, ..aws_lc_rs::default_provider() })
});

#[derive(Clone, PartialEq)]
pub struct Tls {
    /// Roots beside the system's. `None` checks nothing.
    trust: Option<Vec<Pem>>,
    /// A certificate and its key.
    identity: Option<(Pem, Pem)>,
}

impl Tls {
    pub fn for_hop(to: &Destination, insecure: bool, settings: &Settings) -> Result<Self> {
        let client_cert = settings.config.client_certs.iter().find(|(host, _)| host.matches(to));
        let identity = client_cert.map(|(_, paths)| identity(paths)).transpose()?;
        if insecure {
            return Ok(Self { trust: None, identity });
        }
        let mut trust = configured_roots(settings)?;
        // As in Node, a variable that names no usable file stops nothing. A failed check mentions it.
        trust.extend(settings.env_roots.iter().filter_map(|(_, path)| Pem::read(path).ok()));
        Ok(Self { trust: Some(trust), identity })
    }
}

/// Finds a broken file before the first hop is sent, rather than at the hop that needs it.
pub fn check_files(settings: &Settings) -> Result<()> {
    configured_roots(settings)?;
    settings.config.client_certs.iter().try_for_each(|(_, paths)| identity(paths).map(drop))
}

fn configured_roots(settings: &Settings) -> Result<Vec<Pem>> {
    settings
        .config
        .ca
        .iter()
        .map(|path| Pem::read_certificates(path).map_err(|fault| unusable("ca", path, fault)))
        .collect()
}

fn identity(ClientCert { cert, key }: &ClientCert) -> Result<(Pem, Pem)> {
    let chain = Pem::read_certificates(cert).map_err(|fault| unusable("clientCerts", cert, fault))?;
    match Pem::read(key) {
        Ok(pem) if pem.key().is_some() => Ok((chain, pem)),
        Ok(_) => Err(unusable("clientCerts", key, "it holds no unencrypted PEM private key")),
        Err(fault) => Err(unusable("clientCerts", key, fault)),
    }
}

fn unusable(setting: &str, path: &Path, fault: impl Display) -> Error {
    Code::Config.because(format!("{setting}: cannot use {}: {fault}", path.display()))
}

/// reqwest needs a configuration for plain HTTP too; with no `tls`, it is one that is never used.
pub fn client_config(tls: Option<&Tls>, http1_only: bool) -> Result<ClientConfig> {
    let trust = tls.map_or(Some(Vec::new()), |tls| tls.trust.clone());
    let certified = tls.and_then(|tls| tls.identity.as_ref()).and_then(|(chain, key)| {
        Some(CertifiedKey::from_der(chain.certificates().to_vec(), key.key()?.clone_key(), &PROVIDER).map(Arc::new))
    });
    let mismatch = |error| Code::Config.because(format!("clientCerts: the key does not suit the certificate: {error}"));
    let mut config = ClientConfig::builder_with_provider(PROVIDER.clone())
        .with_safe_default_protocol_versions()
        .map_err(|error| Code::Request.because(format!("cannot set up TLS: {error}")))?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(Verifier { trust }))
        .with_client_cert_resolver(Arc::new(Identity(certified.transpose().map_err(mismatch)?)));
    config.alpn_protocols = ["h2", "http/1.1"].into_iter().skip(http1_only.into()).map(Vec::from).collect();
    Ok(config)
}

#[derive(Debug)]
struct Identity(Option<Arc<CertifiedKey>>);

impl ResolvesClientCert for Identity {
    fn resolve(&self, _issuers: &[&[u8]], _schemes: &[SignatureScheme]) -> Option<Arc<CertifiedKey>> {
        while_connecting(|facts| facts.asked_for_certificate = true);
        self.0.clone()
    }

    /// rustls asks this as each handshake starts, which reqwest gives no other sign of.
    fn has_certs(&self) -> bool {
        while_connecting(|facts| facts.phase = Phase::Tls);
        self.0.is_some()
    }
}
