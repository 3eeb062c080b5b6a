//! A project's `.http-allowlist.json`.

use std::fmt::Display;
use std::fs::{self, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use super::hosts::{Destination, HostList};
use crate::error::{Code, Error, Result};
use crate::runtime::lock;

pub const FILE_NAME: &str = ".http-allowlist.json";
const MAX_BYTES: u64 = 1 << 20;
const SHAPE: &str = r#"it must look like {"allow": ["api.example.com"]}"#;

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Contents {
    #[serde(alias = "Allow", alias = "ALLOW")]
    allow: Vec<String>,
}

pub struct AllowlistFile {
    pub path: PathBuf,
    last: Mutex<Option<(Stamp, Arc<HostList>)>>,
}

/// A file's identity and the time of its last change, which no edit can leave as they were.
type Stamp = (u64, SystemTime);

/// `None` while a further edit could still fall in the same tick of the file system's clock.
#[cfg(unix)]
fn stamp(metadata: &Metadata) -> Option<Stamp> {
    use std::os::unix::fs::MetadataExt;
    use std::time::Duration;

    let (seconds, nanoseconds) = (metadata.ctime().try_into().ok()?, metadata.ctime_nsec().try_into().ok()?);
    let changed = SystemTime::UNIX_EPOCH + Duration::new(seconds, nanoseconds);
    let tick = Duration::from_millis(if nanoseconds == 0 { 2000 } else { 50 });
    (changed.elapsed().ok()? > tick).then_some((metadata.ino(), changed))
}

/// Windows gives only a time that a copy can set back, so the file is read for every call.
#[cfg(windows)]
fn stamp(_: &Metadata) -> Option<Stamp> {
    None
}

impl AllowlistFile {
    pub fn in_folder(folder: &Path) -> Self {
        Self { path: folder.join(FILE_NAME), last: Mutex::default() }
    }

    /// The list as it is now, if there is one.
    pub fn current(&self) -> Result<Option<Arc<HostList>>> {
        let Some(metadata) = self.metadata().map_err(|fault| self.broken(fault))? else { return Ok(None) };
        let stamp = stamp(&metadata);
        let mut last = lock(&self.last);
        if let Some((_, list)) = last.as_ref().filter(|(seen, _)| Some(*seen) == stamp) {
            return Ok(Some(list.clone()));
        }
        let list = Arc::new(self.read()?.1);
        *last = stamp.map(|stamp| (stamp, list.clone()));
        Ok(Some(list))
    }

    /// Adds an entry, unless the file has gone or allows it by now.
    pub fn add(&self, to: &Destination) -> Result<()> {
        static EDITING: Mutex<()> = Mutex::new(());
        let _turn = lock(&EDITING);
        if self.current()?.is_none_or(|list| list.allows(to)) {
            return Ok(());
        }
        // A host that a URL allows, such as `*.com`, must not become a pattern or break the file.
        let entry = to.to_string();
        let failed =
            |fault: &dyn Display| Code::Config.because(format!("cannot add {to} to {}: {fault}", self.path.display()));
        if !HostList::parse(&[&entry]).is_ok_and(|list| list.names_exactly(to)) {
            return Err(failed(&"it is no plain host name"));
        }
        let (mut contents, _) = self.read()?;
        contents.allow.push(entry);
        self.replace(&contents).map_err(|fault| failed(&fault))
    }

    fn read(&self) -> Result<(Contents, HostList)> {
        let bytes = fs::read(&self.path).map_err(|fault| self.broken(fault))?;
        let contents = parse(&bytes).map_err(|fault| self.broken(fault))?;
        let list = HostList::parse(&contents.allow).map_err(|fault| self.broken(fault))?;
        Ok((contents, list))
    }

    fn metadata(&self) -> io::Result<Option<Metadata>> {
        // A link that leads nowhere is a broken list, not an absent one.
        let metadata = match fs::symlink_metadata(&self.path) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(None),
            Ok(metadata) if metadata.is_symlink() => fs::metadata(&self.path)?,
            other => other?,
        };
        if !metadata.is_file() || metadata.len() > MAX_BYTES {
            return Err(io::Error::other("it must be a regular file of at most 1 MiB"));
        }
        Ok(Some(metadata))
    }

    fn replace(&self, contents: &Contents) -> io::Result<()> {
        let path = fs::canonicalize(&self.path)?;
        let mut draft = NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
        writeln!(draft, "{}", serde_json::to_string_pretty(contents)?)?;
        draft.as_file().set_permissions(fs::metadata(&path)?.permissions())?;
        draft.as_file().sync_all()?;
        draft.persist(&path)?;
        Ok(())
    }

    fn broken(&self, fault: impl Display) -> Error {
        Code::Config.because(format!("{} allows nothing until it is mended: {fault}", self.path.display()))
    }
}

fn parse(bytes: &[u8]) -> std::result::Result<Contents, String> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    // serde would also read a struct from an array.
    if !text.trim_start().starts_with('{') {
        return Err(SHAPE.into());
    }
    serde_json::from_str(&text).map_err(|error| format!("{error}; {SHAPE}"))
}
