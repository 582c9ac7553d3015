//! Writes files that no manifest tracks: scaffolds, schemas and renderings.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::write_untracked;
use crate::pipeline::plan::Change;
use crate::sys::code::Code;
use crate::sys::diagnostic::{Diagnostic, Error};
use crate::sys::file::File;
use crate::sys::resolver::Resolver;
use crate::sys::{limits, paths};

/// The changes that write `files`, leaving out those that already have that content.
pub fn changes(
    resolver: &Resolver,
    files: impl IntoIterator<Item = (String, File)>,
) -> Result<Vec<Change>, Diagnostic> {
    let mut changes = Vec::new();
    for (path, file) in files {
        let change = Change::unmanaged(resolver, &path, None, limits::FILE_BYTES)?;
        if change.before() != Some(&file.bytes) {
            changes.push(Change { after: Some(file), is_irreplaceable: false, ..change });
        }
    }
    Ok(changes)
}

/// The nearest folder that exists, canonical, and the path of `folder` from there.
pub fn nearest_existing_folder(folder: &Path) -> Result<(PathBuf, String), Diagnostic> {
    let failed = |error| Diagnostic::io("open", &folder.display().to_string(), &error);
    let absolute = std::path::absolute(folder).map_err(failed)?;
    let existing = absolute.ancestors().find(|above| above.exists()).unwrap_or(&absolute);
    let root = dunce::canonicalize(existing).map_err(failed)?;
    // Fails if it is a file, or may not be read.
    fs::read_dir(&root).map_err(failed)?;
    Ok((root, paths::relative(existing, &absolute).unwrap_or_default()))
}

/// Writes `files` below `folder`, all or none. Unless it may `overwrite`, a different file there is a conflict.
pub fn write(folder: &Path, files: impl IntoIterator<Item = (String, File)>, overwrite: bool) -> Result<(), Error> {
    let (root, prefix) = nearest_existing_folder(folder)?;
    let files = files.into_iter().map(|(path, file)| (paths::join(&prefix, &path), file));
    let changes = changes(&Resolver::new(&root), files)?;
    if !overwrite {
        let overwrites = changes.iter().filter(|change| change.before.is_some());
        let conflicts: Vec<Diagnostic> = overwrites.map(|change| conflict(&root.join(&change.path))).collect();
        if !conflicts.is_empty() {
            return Err(Error::Conflict(conflicts));
        }
    }
    write_untracked(&root, &changes)
}

fn conflict(path: &Path) -> Diagnostic {
    Diagnostic::error(Code::Conflict, format!("`{}` is already there, and differs", path.display()))
        .with_help("use an empty folder, or run with `--force` to replace it")
}

/// The result of a command that writes such files.
#[derive(Serialize)]
pub struct WrittenFiles {
    pub files: Vec<String>,
}
