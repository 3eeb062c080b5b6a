//! Reads a path the way that people and models write one.

use std::env::home_dir;
use std::path::{Component, Path, PathBuf};

use url::Url;

/// An absolute path without `.` or `..`. Drops a leading `@`, and reads `~` and `file:` URLs.
pub fn resolve(written: &str, base: &Path) -> PathBuf {
    let text = written.strip_prefix('@').unwrap_or(written);
    let joined = if let Some(path) = from_file_url(text) {
        path
    } else if let Ok(rest) = Path::new(text).strip_prefix("~")
        && let Some(home) = home_dir()
    {
        home.join(rest)
    } else if let Some(path) = from_shell_drive(text).filter(|_| cfg!(windows)) {
        path.into()
    } else {
        base.join(text)
    };
    normalize(&joined)
}

fn from_file_url(text: &str) -> Option<PathBuf> {
    text.starts_with("file:/").then(|| Url::parse(text).ok()?.to_file_path().ok())?
}

/// Git Bash, WSL and Cygwin write `C:\tmp` as `/c/tmp`, `/mnt/c/tmp` and `/cygdrive/c/tmp`.
fn from_shell_drive(text: &str) -> Option<String> {
    let rest = ["/mnt/", "/cygdrive/", "/"].iter().find_map(|mount| text.strip_prefix(mount))?;
    let (drive, path) = rest.split_once('/').unwrap_or((rest, ""));
    let is_drive = matches!(drive.as_bytes(), [letter] if letter.is_ascii_alphabetic());
    is_drive.then(|| format!("{}:\\{}", drive.to_ascii_uppercase(), path.replace('/', "\\")))
}

fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => _ = normal.pop(),
            other => normal.push(other),
        }
    }
    normal
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[cfg(unix)]
    fn reads_every_spelling() {
        for (written, path) in [
            ("a/./b/../c", "/base/a/c"),
            ("@a", "/base/a"),
            ("@~/a", home_dir().unwrap().join("a").to_str().unwrap()),
            ("~a", "/base/~a"),
            ("/c/tmp", "/c/tmp"),
            ("../../..", "/"),
            ("file:///tmp/a%20b", "/tmp/a b"),
        ] {
            assert_eq!(resolve(written, Path::new("/base")), Path::new(path));
        }
    }

    #[test]
    fn reads_drives_as_unix_shells_write_them() {
        for written in ["/c/tmp/a.zip", "/mnt/c/tmp/a.zip", "/cygdrive/C/tmp/a.zip"] {
            assert_eq!(from_shell_drive(written).unwrap(), "C:\\tmp\\a.zip");
        }
        for written in ["/tmp/a.zip", "//c/a", "c/a", "/mnt/data/a"] {
            assert_eq!(from_shell_drive(written), None);
        }
    }
}
