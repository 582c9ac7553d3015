//! The `audit` command: finds the project that a path is in, and makes the repairs.

use std::path::Path;

use serde::Serialize;

use crate::host::layout::HostLayout;
use crate::pipeline::apply::{self, Lock};
use crate::pipeline::plan::diff::FileDiff;
use crate::pipeline::project::Project;
use crate::registry::Registry;
use crate::sys::diagnostic::{Diagnostic, Error};
use crate::sys::paths;
use crate::sys::report::Report;
use crate::sys::scope::SOURCE_DIR;

#[derive(Serialize)]
pub struct AuditReport {
    /// What is left after any repairs.
    pub findings: Vec<Diagnostic>,
    /// How many of the findings `--fix` would repair.
    pub repairable: usize,
    pub repaired: Vec<FileDiff>,
    /// How many files were looked at.
    pub files: usize,
}

/// Audits what lies in `only`, a path from the project's root.
pub fn run(project: &Project, only: &str, fix: bool) -> Result<AuditReport, Error> {
    let _lock = fix.then(|| Lock::for_writing(project.root()));
    let mut audit = super::audit(project, only)?;
    let mut repaired = Vec::new();
    if fix && !audit.repairs.is_empty() {
        apply::write_untracked(project.root(), &audit.repairs)?;
        repaired = audit.repairs.iter().map(FileDiff::of).collect();
        audit = super::audit(project, only)?;
    }
    Ok(AuditReport { findings: audit.findings, repairable: audit.repairable, repaired, files: audit.files })
}

/// The project that `path` is in, and the path from its root.
pub fn locate(path: &Path) -> Result<(Project, String), Error> {
    let missing = |error| {
        Diagnostic::io("open", &path.display().to_string(), &error).with_help("name a file or folder that exists")
    };
    let real = dunce::canonicalize(path).map_err(missing)?;
    let registry = Registry::from_environment();
    let folder = if real.is_dir() { &real } else { real.parent().unwrap_or(&real) };
    let mut project = Project::find(folder, &registry)?;
    let has_root_marker = || [".git", SOURCE_DIR].iter().any(|name| folder.join(name).exists());
    // Outside a checkout, the root is the parent of the host's folder.
    if project.root() == folder
        && !has_root_marker()
        && let Some(root) = enclosing_host_folder(folder, &registry).and_then(Path::parent)
    {
        project = Project::at(root.into(), &registry);
    }
    let only = paths::relative(project.root(), &real).unwrap_or_default();
    Ok((project, only))
}

/// The nearest hidden folder, at or above `folder`, that some host keeps its files in.
fn enclosing_host_folder<'a>(folder: &'a Path, registry: &Registry) -> Option<&'a Path> {
    let layouts = HostLayout::hosts(registry, &mut Report::default());
    folder.ancestors().find(|ancestor| {
        let prefix = format!("{}/", ancestor.file_name().unwrap_or_default().to_string_lossy());
        prefix.starts_with('.')
            && layouts.iter().flat_map(HostLayout::places).any(|place| place.path.starts_with(&prefix))
    })
}
