//! Copies a tree into a temporary folder.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::disk;
use crate::sys::{file, paths};

/// Copies each of `entries`, which are below `from` and come after their folders, to the same place below `to`.
pub fn entries(from: &Path, to: &Path, entries: impl IntoIterator<Item = PathBuf>) -> io::Result<()> {
    for source in entries {
        let Ok(name) = source.strip_prefix(from) else { continue };
        if let Err(error) = copy_entry(from, &source, &to.join(name))
            && !file::is_absent(&error)
        {
            return Err(io::Error::new(error.kind(), format!("{}: {error}", name.display())));
        }
    }
    Ok(())
}

/// Skips special files, and links that lead out of `root`.
fn copy_entry(root: &Path, source: &Path, destination: &Path) -> io::Result<()> {
    let kind = fs::symlink_metadata(source)?.file_type();
    if kind.is_dir() {
        disk::make_folder(destination)?;
    } else if kind.is_file() {
        disk::copy(source, destination)?;
    } else if kind.is_symlink()
        && let Some(target) = relative_target(root, source)
    {
        disk::link(&target, destination)?;
    }
    Ok(())
}

/// The relative path from a link to its target, if that is inside `root`. Through any other link, a write could
/// reach a file outside the copy.
fn relative_target(root: &Path, link: &Path) -> Option<PathBuf> {
    let folder = link.parent()?;
    let target = match dunce::canonicalize(link) {
        Ok(target) => target,
        Err(_) => paths::collapse(&folder.join(fs::read_link(link).ok()?)),
    };
    let up_to_root: PathBuf = folder.strip_prefix(root).ok()?.components().map(|_| "..").collect();
    Some(Path::new(".").join(up_to_root).join(target.strip_prefix(root).ok()?))
}
