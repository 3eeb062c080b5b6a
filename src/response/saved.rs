//! Originals and views, kept in a private folder so that no request need be sent twice. All of it blocks.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use tempfile::TempDir;
use url::Url;

use super::{Content, End, Held, Reply};
use crate::error::{Code, Result};
use crate::request::MAX_BODY_BYTES;
use crate::runtime::lock;
use crate::transport::wire::Head;
use crate::wording::quoted;

const MOST_BYTES: usize = 512 << 20;
/// A file counts as at least this, which bounds their number.
const LEAST_BYTES: usize = 64 << 10;
/// Heads are kept in memory, and may take up this share of the folder's bound.
const HEAD_WEIGHT: usize = 16;

/// The response that an original came with.
#[derive(Clone)]
pub struct Origin {
    pub head: Head,
    pub url: Url,
    pub end: End,
}

struct Entry {
    path: PathBuf,
    size: usize,
    origin: Option<Origin>,
}

struct Store {
    folder: Option<TempDir>,
    /// Oldest first.
    entries: VecDeque<Entry>,
    size: usize,
    serial: u64,
}

static STORE: Mutex<Store> = Mutex::new(Store { folder: None, entries: VecDeque::new(), size: 0, serial: 0 });

impl Store {
    fn folder(&mut self) -> io::Result<&Path> {
        // A cleaner of temporary files may have removed it during a long run.
        let folder = match self.folder.take().filter(|folder| folder.path().exists()) {
            Some(folder) => folder,
            None => {
                let mut builder = tempfile::Builder::new();
                #[cfg(unix)]
                builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
                builder.prefix("pi-http-").tempdir()?
            }
        };
        Ok(self.folder.insert(folder).path())
    }

    fn create(&mut self, extension: &str, size: usize, origin: Option<Origin>) -> io::Result<(File, PathBuf)> {
        while self.size + size > MOST_BYTES
            && let Some(oldest) = self.entries.pop_front()
        {
            self.size -= oldest.size;
            _ = fs::remove_file(oldest.path);
        }
        self.serial += 1;
        let name = format!("{}.{extension}", self.serial);
        let path = self.folder()?.join(name);
        let file = File::create_new(&path)?;
        self.size += size;
        self.entries.push_back(Entry { path: path.clone(), size, origin });
        Ok((file, path))
    }
}

/// With an `origin`, the file can be given as a later call's `url`.
pub fn save(bytes: &[u8], extension: &str, origin: Option<Origin>) -> io::Result<PathBuf> {
    let headers = origin.iter().flat_map(|origin| &origin.head.headers);
    let head_bytes: usize = headers.map(|(name, value)| name.as_str().len() + value.len()).sum();
    let size = bytes.len().max(LEAST_BYTES).max(head_bytes * HEAD_WEIGHT);
    let (mut file, path) = lock(&STORE).create(extension, size, origin)?;
    file.write_all(bytes).inspect_err(|_| _ = fs::remove_file(&path))?;
    Ok(path)
}

pub fn reopen(path: PathBuf) -> Result<Reply> {
    let shown = quoted(&path.to_string_lossy());
    let origin = lock(&STORE).entries.iter().rfind(|entry| entry.path == path).and_then(|entry| entry.origin.clone());
    let Origin { head, url, end } = origin.ok_or_else(|| {
        Code::Request.because(format!(
            "{shown} is not an http:// or https:// URL, nor the path of a response that is still saved"
        ))
    })?;
    let read = || {
        let file = File::open(&path)?;
        // Masking can make a body longer than it was read.
        let most = file.metadata()?.len().min(2 * MAX_BODY_BYTES as u64);
        let mut bytes = Vec::with_capacity(most as usize);
        file.take(most).read_to_end(&mut bytes).map(|_| bytes)
    };
    let bytes =
        read().map_err(|error| Code::Request.because(format!("cannot read the saved response {shown}: {error}")))?;
    let content = Content::Held(Held { bytes: bytes.into(), end, saved_at: Some(path) });
    let notes = vec!["read from the saved response; nothing was sent".into()];
    Ok(Reply { head, url, content, redirects: Vec::new(), attempts: 0, notes })
}

pub fn remove_all() {
    let mut store = lock(&STORE);
    (store.folder, store.entries, store.size) = (None, VecDeque::new(), 0);
}
