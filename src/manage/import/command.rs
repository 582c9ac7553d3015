//! The `import` command, from the paths that the user typed to its result.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{Imported, NotImported};
use crate::manage::sync::{self, SyncReport, WriteMode};
use crate::pipeline::load::config;
use crate::pipeline::project::Project;
use crate::registry::Registry;
use crate::sys::code::Code;
use crate::sys::diagnostic::{Diagnostic, Error};
use crate::sys::paths;
use crate::sys::progress::Progress;

#[derive(Serialize)]
pub struct ImportReport {
    pub imported: Vec<Imported>,
    pub left: Vec<NotImported>,
    /// False if there is nothing to import, and nothing new stays in place.
    #[serde(skip)]
    pub has_plan: bool,
    /// Empty if nothing is imported.
    #[serde(flatten)]
    pub sync: SyncReport,
}

/// Imports the `typed` paths, which are relative to `directory`, or everything if there are none.
pub fn run(
    project: &Project,
    directory: &Path,
    typed: &[PathBuf],
    mode: WriteMode,
    progress: &dyn Progress,
) -> Result<ImportReport, Error> {
    refuse_home_folder(project)?;
    let paths = typed.iter().map(|path| locate(project, directory, path)).collect::<Result<Vec<_>, _>>()?;
    let only = if paths.is_empty() { None } else { Some(&paths[..]) };
    let lock = sync::lock(project, mode.dry_run, progress)?;
    let import = super::plan(project, only, mode.force, &lock)?;
    let sync = match &import.plan {
        Some(plan) => sync::carry_out(plan, mode, &lock, progress)?,
        None => SyncReport::default(),
    };
    Ok(ImportReport { imported: import.imported, left: import.not_imported, has_plan: import.plan.is_some(), sync })
}

/// The hosts' files in the home folder belong to the user's global set-up. A project there would compete for them.
fn refuse_home_folder(project: &Project) -> Result<(), Diagnostic> {
    let Ok(personal) = Project::global(&Registry::builtin()) else { return Ok(()) };
    if personal.root() != project.root() || config::find(&project.resolver())?.is_some() {
        return Ok(());
    }
    let help = format!(
        "run it in a project; for your own set-up, copy the text into `~/{}/` and run `hostwright sync --global`",
        personal.resolver().scope().source_dir()
    );
    Err(Diagnostic::error(Code::NoProject, "`import` would start a project in your home folder").with_help(help))
}

/// Turns `typed` into a path from the project's root. It is looked for in `directory`, and then in the root, because
/// the messages of `sync` name files from there.
fn locate(project: &Project, directory: &Path, typed: &Path) -> Result<String, Diagnostic> {
    let here = dunce::canonicalize(directory).unwrap_or_default();
    let candidates = [here.join(typed), project.root().join(typed)].map(|path| paths::collapse(&path));
    let existing = candidates.iter().find(|path| path.symlink_metadata().is_ok());
    let relative_to_root = |path: &PathBuf| {
        paths::relative(project.root(), path)
            .or_else(|| paths::relative(project.root(), &dunce::canonicalize(path).ok()?))
    };
    existing.and_then(relative_to_root).ok_or_else(|| {
        Diagnostic::error(Code::MissingFile, format!("there is no `{}` in this project", typed.display()))
            .with_help("name one of a host's files or folders, or none to import them all")
    })
}
