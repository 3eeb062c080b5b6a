//! Checks a server's certificate against the user's roots, then the system's, which are loaded only if needed.

use std::fmt;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, DigitallySignedStruct, Error, SignatureScheme};

use super::pem::Pem;
use super::tls::PROVIDER;

const UNKNOWN_ISSUER: Error = Error::InvalidCertificate(CertificateError::UnknownIssuer);

pub struct Verifier {
    /// `None` checks nothing.
    pub trust: Option<Vec<Pem>>,
}

struct Claim<'a> {
    leaf: &'a CertificateDer<'a>,
    intermediates: &'a [CertificateDer<'a>],
    name: &'a ServerName<'a>,
    now: UnixTime,
}

impl Claim<'_> {
    fn check_against(&self, pem: &Pem) -> Result<(), Error> {
        let leaf = ParsedCertificate::try_from(self.leaf)?;
        let is_pinned = || pem.certificates().contains(self.leaf);
        let algorithms = PROVIDER.signature_verification_algorithms.all;
        match verify_server_cert_signed_by_trust_anchor(&leaf, pem.roots(), self.intermediates, self.now, algorithms) {
            // `openssl req -x509` marks its certificates as CAs. webpki finds that only after it has checked the dates.
            Err(error) if is_ca_used_as_leaf(&error) => is_pinned().then_some(()).ok_or(UNKNOWN_ISSUER),
            other => other,
        }?;
        verify_server_name(&leaf, self.name)
            .or_else(|error| if is_pinned() && self.is_named_by_cn() { Ok(()) } else { Err(error) })
    }

    /// Node and curl go by the common name when there is no other, as in a plain `openssl req -x509`.
    fn is_named_by_cn(&self) -> bool {
        const COMMON_NAME: [u8; 5] = [6, 3, 0x55, 4, 3];
        let (Ok(leaf), ServerName::DnsName(name)) = (webpki::EndEntityCert::try_from(self.leaf), self.name) else {
            return false;
        };
        let name = name.as_ref().as_bytes();
        let is_match = |field: &[u8]| {
            field.starts_with(&COMMON_NAME)
                && usize::from(field[6]) == name.len()
                && field[7..].eq_ignore_ascii_case(name)
        };
        leaf.valid_dns_names().next().is_none() && leaf.subject().windows(7 + name.len()).any(is_match)
    }

    #[cfg(not(any(target_os = "macos", windows)))]
    fn check_against_system(&self) -> Result<(), Error> {
        // The usual crates read SSL_CERT_FILE in place of these, where it must add to them.
        const BUNDLES: [&str; 5] = [
            "/etc/ssl/certs/ca-certificates.crt",
            "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",
            "/etc/pki/tls/certs/ca-bundle.crt",
            "/etc/ssl/ca-bundle.pem",
            "/etc/ssl/cert.pem",
        ];
        let bundle = BUNDLES.iter().find_map(|path| Pem::read_certificates(path.as_ref()).ok());
        self.check_against(&bundle.ok_or(UNKNOWN_ISSUER)?)
    }

    #[cfg(any(target_os = "macos", windows))]
    fn check_against_system(&self) -> Result<(), Error> {
        let system = rustls_platform_verifier::Verifier::new(PROVIDER.clone())?;
        system.verify_server_cert(self.leaf, self.intermediates, self.name, &[], self.now).map(drop)
    }
}

fn is_ca_used_as_leaf(error: &Error) -> bool {
    let Error::InvalidCertificate(CertificateError::Other(other)) = error else { return false };
    matches!(other.0.downcast_ref(), Some(webpki::Error::CaUsedAsEndEntity))
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        leaf: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let Some(trust) = &self.trust else { return Ok(ServerCertVerified::assertion()) };
        let claim = Claim { leaf, intermediates, name, now };
        let system = std::iter::once_with(|| claim.check_against_system());
        let mut most_telling = UNKNOWN_ISSUER;
        for verdict in trust.iter().map(|pem| claim.check_against(pem)).chain(system) {
            match verdict {
                Ok(()) => return Ok(ServerCertVerified::assertion()),
                Err(error) if most_telling == UNKNOWN_ISSUER => most_telling = error,
                Err(_) => {}
            }
        }
        Err(most_telling)
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        leaf: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.unless_insecure(|| {
            verify_tls12_signature(message, leaf, signature, &PROVIDER.signature_verification_algorithms)
        })
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        leaf: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.unless_insecure(|| {
            verify_tls13_signature(message, leaf, signature, &PROVIDER.signature_verification_algorithms)
        })
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        PROVIDER.signature_verification_algorithms.supported_schemes()
    }
}

impl Verifier {
    /// A signature by an unchecked key proves nothing, and checking it would refuse the old certificates of devices.
    fn unless_insecure(
        &self,
        check: impl FnOnce() -> Result<HandshakeSignatureValid, Error>,
    ) -> Result<HandshakeSignatureValid, Error> {
        if self.trust.is_some() { check() } else { Ok(HandshakeSignatureValid::assertion()) }
    }
}

impl fmt::Debug for Verifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Verifier").finish_non_exhaustive()
    }
}
