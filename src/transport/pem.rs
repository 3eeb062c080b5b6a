//! PEM files, read again only when they change.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::SystemTime;

use rustls::RootCertStore;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};

use crate::runtime::lock;

const MAX_BYTES: u64 = 16 << 20;

pub struct Contents {
    pub certificates: Vec<CertificateDer<'static>>,
    pub key: Option<PrivateKeyDer<'static>>,
    roots: OnceLock<RootCertStore>,
}

impl Contents {
    pub fn roots(&self) -> &RootCertStore {
        self.roots.get_or_init(|| {
            let mut roots = RootCertStore::empty();
            roots.add_parsable_certificates(self.certificates.iter().map(|der| CertificateDer::from(der.as_ref())));
            roots
        })
    }
}

/// One reading of a file. Equal only to itself, so a changed file gets new connections.
#[derive(Clone)]
pub struct Pem(Arc<Contents>);

impl PartialEq for Pem {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Deref for Pem {
    type Target = Contents;

    fn deref(&self) -> &Contents {
        &self.0
    }
}

impl Pem {
    pub fn read(path: &Path) -> io::Result<Self> {
        type Stamp = (SystemTime, u64);
        static KNOWN: Mutex<BTreeMap<PathBuf, (Stamp, Pem)>> = Mutex::new(BTreeMap::new());

        let metadata = fs::metadata(path)?;
        if !metadata.is_file() || metadata.len() > MAX_BYTES {
            return Err(io::Error::other("it must be a regular file of at most 16 MiB"));
        }
        let stamp = (metadata.modified()?, metadata.len());
        if let Some((_, pem)) = lock(&KNOWN).get(path).filter(|(known, _)| *known == stamp) {
            return Ok(pem.clone());
        }
        let pem = Self::parse(encoding_rs::UTF_8.decode(&fs::read(path)?).0.as_bytes());
        lock(&KNOWN).insert(path.into(), (stamp, pem.clone()));
        Ok(pem)
    }

    fn parse(text: &[u8]) -> Self {
        let certificates = CertificateDer::pem_slice_iter(text).flatten().collect();
        let has_key = memchr::memmem::find(text, b"PRIVATE KEY").is_some();
        let key = has_key.then(|| PrivateKeyDer::from_pem_slice(text).ok()).flatten();
        Self(Arc::new(Contents { certificates, key, roots: OnceLock::new() }))
    }

    pub fn read_certificates(path: &Path) -> io::Result<Self> {
        let pem = Self::read(path)?;
        if pem.certificates.is_empty() { Err(io::Error::other("it holds no PEM certificate")) } else { Ok(pem) }
    }
}
