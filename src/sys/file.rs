//! One file: its bytes and its mode, read within a limit on its size.

use std::fs;
use std::io::{self, Read};
#[cfg(unix)]
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::Arc;

use super::code::Code;
use super::diagnostic::Diagnostic;
use super::limits;

#[derive(Clone, Debug)]
pub struct File {
    pub bytes: Arc<Vec<u8>>,
    pub executable: bool,
    /// The permission bits that no copy may have, because not everyone may read the original.
    pub withheld_mode: u32,
    /// It is a symbolic link, and `bytes` are its target.
    pub is_link: bool,
}

impl File {
    pub fn from_disk(bytes: Vec<u8>, metadata: &fs::Metadata) -> Self {
        Self { executable: is_executable(metadata), withheld_mode: withheld_mode(metadata), ..bytes.into() }
    }

    pub fn link(target: &str) -> Self {
        Self { is_link: true, ..target.as_bytes().to_vec().into() }
    }

    pub fn link_target(&self) -> &str {
        str::from_utf8(&self.bytes).unwrap_or_default()
    }

    /// A file with `bytes` and the mode of `old`, if there is one.
    pub fn replacing(old: Option<&Self>, bytes: Vec<u8>) -> Self {
        match old {
            Some(old) => Self { bytes: bytes.into(), is_link: false, ..*old },
            None => bytes.into(),
        }
    }
}

impl From<Vec<u8>> for File {
    fn from(bytes: Vec<u8>) -> Self {
        Self { bytes: bytes.into(), executable: false, withheld_mode: 0, is_link: false }
    }
}

#[cfg(unix)]
pub fn is_executable(metadata: &fs::Metadata) -> bool {
    metadata.permissions().mode() & 0o100 != 0
}

#[cfg(not(unix))]
pub fn is_executable(_: &fs::Metadata) -> bool {
    false
}

/// The permission bits of the group, and of others, if they may not read the file.
#[cfg(unix)]
pub fn withheld_mode(metadata: &fs::Metadata) -> u32 {
    let mode = metadata.permissions().mode();
    let group_bits = if mode & 0o040 == 0 { 0o070 } else { 0 };
    let other_bits = if mode & 0o004 == 0 { 0o007 } else { 0 };
    group_bits | other_bits
}

#[cfg(not(unix))]
pub fn withheld_mode(_: &fs::Metadata) -> u32 {
    0
}

/// A regular file's bytes and metadata, or none if there is nothing at `path`. `label` names it in errors.
pub fn read(path: &Path, label: &str, limit: u64) -> Result<Option<(Vec<u8>, fs::Metadata)>, Diagnostic> {
    match fs::metadata(path) {
        Ok(metadata) => Ok(Some((read_known(path, &metadata, label, limit)?, metadata))),
        Err(error) if is_absent(&error) => Ok(None),
        Err(error) => Err(Diagnostic::io("read", label, &error)),
    }
}

/// The symbolic link at `path`, if there is one, with its own metadata.
pub fn read_link(path: &Path) -> Option<(File, fs::Metadata)> {
    let target = fs::read_link(path).ok()?;
    Some((File::link(&target.to_string_lossy().replace('\\', "/")), path.symlink_metadata().ok()?))
}

/// Like [`read`], for a caller that already has the `metadata`.
pub fn read_known(path: &Path, metadata: &fs::Metadata, label: &str, limit: u64) -> Result<Vec<u8>, Diagnostic> {
    // Opening a named pipe would block, so its kind is checked first.
    if !metadata.is_file() {
        let kind = if metadata.is_dir() { "a folder" } else { "a special file" };
        let error = Diagnostic::error(Code::NotAFile, format!("`{label}` is {kind}, where a file is expected"));
        return Err(error.in_file(label).with_help("move it out of the way"));
    }
    check_size(label, metadata.len(), limit)?;
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    let read = fs::File::open(path).and_then(|file| file.take(limit).read_to_end(&mut bytes));
    read.map_err(|error| Diagnostic::io("read", label, &error))?;
    Ok(bytes)
}

pub fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

/// The help for a symbolic link that git checked out as a text file.
pub const FLATTENED_LINK_HELP: &str = "run `git config core.symlinks true` and check the path out again, which on Windows \
                                       needs Developer Mode; or replace it with a real file or folder";

/// The link's target, if `content` is one bare path. That is how git writes a link when `core.symlinks` is off.
pub fn flattened_link(content: &[u8]) -> Option<&str> {
    const MAX_TARGET_BYTES: usize = 255;
    let text = std::str::from_utf8(content).ok()?;
    let is_path = (1..=MAX_TARGET_BYTES).contains(&text.len()) && !text.contains(char::is_whitespace);
    is_path.then_some(text)
}

pub fn check_size(file: &str, size: u64, limit: u64) -> Result<(), Diagnostic> {
    if size <= limit {
        return Ok(());
    }
    let message = format!("`{file}` is larger than the limit of {}", limits::describe(limit));
    Err(Diagnostic::error(Code::TooLarge, message)
        .in_file(file)
        .with_help("split it, or keep the bulk in a file that hostwright does not read"))
}
