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

/// Parsed only as far as it is used: a bundle takes milliseconds, and an earlier file may already have the root.
#[derive(Default)]
pub struct Contents {
    text: String,
    certificates: OnceLock<Vec<CertificateDer<'static>>>,
    roots: OnceLock<RootCertStore>,
    key: OnceLock<Option<PrivateKeyDer<'static>>>,
}

impl Contents {
    pub fn certificates(&self) -> &[CertificateDer<'static>] {
        self.certificates.get_or_init(|| CertificateDer::pem_slice_iter(self.text.as_bytes()).flatten().collect())
    }

    pub fn roots(&self) -> &RootCertStore {
        self.roots.get_or_init(|| {
            let mut roots = RootCertStore::empty();
            roots.add_parsable_certificates(self.certificates().iter().map(|der| CertificateDer::from(der.as_ref())));
            roots
        })
    }

    pub fn key(&self) -> Option<&PrivateKeyDer<'static>> {
        self.key.get_or_init(|| PrivateKeyDer::from_pem_slice(self.text.as_bytes()).ok()).as_ref()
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
        let text = encoding_rs::UTF_8.decode(&fs::read(path)?).0.into_owned();
        let pem = Self(Arc::new(Contents { text, ..Contents::default() }));
        lock(&KNOWN).insert(path.into(), (stamp, pem.clone()));
        Ok(pem)
    }

    pub fn read_certificates(path: &Path) -> io::Result<Self> {
        let pem = Self::read(path)?;
        if pem.certificates().is_empty() { Err(io::Error::other("it holds no PEM certificate")) } else { Ok(pem) }
    }
}
