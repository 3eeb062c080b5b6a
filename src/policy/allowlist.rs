//! A project's `.http-allowlist.json`.

use std::fmt::Display;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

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
    /// The last bytes read and their meaning. Comparing bytes, unlike times, misses no edit.
    last: Mutex<Option<(Vec<u8>, Arc<HostList>)>>,
}

impl AllowlistFile {
    pub fn in_folder(folder: &Path) -> Self {
        Self { path: folder.join(FILE_NAME), last: Mutex::default() }
    }

    /// The list as it is now, if there is one.
    pub fn current(&self) -> Result<Option<Arc<HostList>>> {
        let Some(bytes) = self.read().map_err(|fault| self.broken(fault))? else { return Ok(None) };
        let mut last = lock(&self.last);
        if last.as_ref().is_none_or(|(seen, _)| *seen != bytes) {
            let list = parse(&bytes).and_then(|contents| HostList::parse(&contents.allow));
            *last = Some((bytes, Arc::new(list.map_err(|fault| self.broken(fault))?)));
        }
        Ok(last.as_ref().map(|(_, list)| list.clone()))
    }

    /// Adds an entry, unless the file has gone or allows it by now.
    pub fn add(&self, to: &Destination) -> Result<()> {
        static EDITING: Mutex<()> = Mutex::new(());
        let _turn = lock(&EDITING);
        let Some(bytes) = self.read().map_err(|fault| self.broken(fault))? else { return Ok(()) };
        let mut contents = parse(&bytes).map_err(|fault| self.broken(fault))?;
        if HostList::parse(&contents.allow).map_err(|fault| self.broken(fault))?.allows(to) {
            return Ok(());
        }
        // A host that a URL allows, such as `*.com`, must not become a pattern or break the file.
        let entry = to.to_string();
        let failed =
            |fault: &dyn Display| Code::Config.because(format!("cannot add {to} to {}: {fault}", self.path.display()));
        if !HostList::parse(&[&entry]).is_ok_and(|list| list.names_exactly(to)) {
            return Err(failed(&"it is no plain host name"));
        }
        contents.allow.push(entry);
        self.replace(&contents).map_err(|fault| failed(&fault))
    }

    fn read(&self) -> io::Result<Option<Vec<u8>>> {
        // A link that leads nowhere is a broken list, not an absent one.
        let metadata = match fs::symlink_metadata(&self.path) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => return Ok(None),
            Ok(metadata) if metadata.is_symlink() => fs::metadata(&self.path)?,
            other => other?,
        };
        if !metadata.is_file() || metadata.len() > MAX_BYTES {
            return Err(io::Error::other("it must be a regular file of at most 1 MiB"));
        }
        fs::read(&self.path).map(Some)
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
