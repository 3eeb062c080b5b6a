//! The place that a download goes to: checked before anything is sent, and filled whole or not at all. All of it blocks.

use std::fmt::Display;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::call::litter::Pile;
use crate::error::{Code, Error, Result};
use crate::policy::allowlist;
use crate::request::Download;
use crate::settings::Settings;

const EXISTS: &str = "it already exists; set overwrite to replace it";
const MOST_LINKS: usize = 40;
const LONGEST_NAME: usize = 255;

#[derive(Clone)]
pub struct Target {
    /// As the caller named it.
    pub path: PathBuf,
    /// Where its links lead.
    real: PathBuf,
    overwrite: bool,
}

impl Target {
    /// Returns the temporary file to write, which `pile` owns until `commit`.
    pub fn prepare(download: &Download, settings: &Settings, pile: &mut Pile) -> Result<(Self, File)> {
        let target =
            Self { path: download.path.clone(), real: real_path(&download.path), overwrite: download.overwrite };
        if target.is_protected(settings) {
            return Err(Code::Blocked
                .because(format!("a download may not write {}, which holds settings", target.path.display())));
        }
        let file = target.open_draft(pile).map_err(|fault| target.failure(fault))?;
        Ok((target, file))
    }

    fn is_protected(&self, settings: &Settings) -> bool {
        // Some file systems ignore case, final dots and spaces, and a `:stream` suffix.
        let is_allowlist = |name: &std::ffi::OsStr| {
            let name = name.to_string_lossy();
            name.split(':')
                .next()
                .unwrap_or_default()
                .trim_end_matches(['.', ' '])
                .eq_ignore_ascii_case(allowlist::FILE_NAME)
        };
        let mut protected = settings.agent.protected_paths.iter().chain([&settings.allowlist_file.path]);
        self.path.iter().chain(&self.real).any(is_allowlist)
            || protected.any(|path| real_path(path).as_os_str().eq_ignore_ascii_case(&self.real))
    }

    fn open_draft(&self, pile: &mut Pile) -> io::Result<File> {
        let folder = self.real.parent().ok_or_else(|| io::Error::other("it is a folder"))?;
        // Windows would say so only at the rename.
        if self.real.file_name().is_some_and(|name| name.to_string_lossy().encode_utf16().count() > LONGEST_NAME) {
            return Err(io::Error::other("its file name is too long"));
        }
        let missing: Vec<PathBuf> =
            folder.ancestors().take_while(|folder| !folder.exists()).map(PathBuf::from).collect();
        pile.folders = missing.into_iter().rev().collect();
        fs::create_dir_all(folder)?;
        let existing = self.existing()?;
        if !self.overwrite && fs::symlink_metadata(&self.path).is_ok() {
            return Err(io::Error::other(EXISTS));
        }
        // A rename would replace a file that its owner has made read-only.
        if let Some(Err(error)) = existing.as_ref().map(|_| File::options().write(true).open(&self.real))
            && error.kind() == ErrorKind::PermissionDenied
        {
            return Err(error);
        }
        // The name is short, since the target's may be as long as names can be. `create_new` gives the usual mode.
        let draft = tempfile::Builder::new()
            .prefix(".pi-http-")
            .suffix(".part")
            .make_in(folder, |path| File::create_new(path))?;
        let (file, path) = draft.into_parts();
        pile.file = Some(path);
        existing.map_or(Ok(()), |old| inherit(&file, &old))?;
        Ok(file)
    }

    fn existing(&self) -> io::Result<Option<Metadata>> {
        match fs::metadata(&self.real) {
            Ok(metadata) if metadata.is_file() => Ok(Some(metadata)),
            Ok(metadata) if metadata.is_dir() => Err(io::Error::other("it is a folder; name a file in it")),
            Ok(_) => Err(io::Error::other("it is not a regular file")),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Before an old file is given up, the new one must be on the disk.
    pub fn secure(&self, draft: &File) -> io::Result<()> {
        let Some(old) = self.existing()?.filter(|_| self.overwrite) else { return Ok(()) };
        inherit(draft, &old)?;
        draft.sync_all()
    }

    pub fn commit(&self, pile: &mut Pile) -> Result<()> {
        let draft = pile.file.take().ok_or_else(Error::aborted)?;
        match if self.overwrite { draft.persist(&self.real) } else { draft.persist_noclobber(&self.real) } {
            Ok(()) => pile.folders.clear(),
            Err(failed) if failed.error.kind() == ErrorKind::AlreadyExists => return Err(self.failure(EXISTS)),
            Err(failed) => return Err(self.failure(failed.error)),
        }
        Ok(())
    }

    pub fn failure(&self, fault: impl Display) -> Error {
        Code::Download.because(format!("cannot save {}: {fault}", self.path.display()))
    }
}

fn inherit(draft: &File, old: &Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away; for anyone else it stays their own.
        _ = fchown(draft, Some(old.uid()), Some(old.gid()));
    }
    draft.set_permissions(old.permissions())
}

/// As `fs::canonicalize`, but the file, or the one that a link names, need not exist yet.
fn real_path(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(link) = fs::read_link(&path) else { break };
        path.pop();
        path.push(link);
    }
    let resolved = path.ancestors().find_map(|start| {
        let mut real = fs::canonicalize(start).ok()?;
        real.extend(path.strip_prefix(start).ok()?);
        Some(real)
    });
    resolved.unwrap_or(path)
}
