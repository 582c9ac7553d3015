//! A throwaway project in a temporary folder.

use std::collections::BTreeMap;

use crate::pipeline::apply;
use crate::pipeline::project::Project;
use crate::registry::Registry;
use crate::registry::descriptor::output_path;
use crate::sys::diagnostic::{Diagnostic, Error};
use crate::sys::folder::Folder;
use crate::sys::paths;
use crate::sys::report::Report;
use crate::sys::scope::SOURCE_DIR;

pub type Files = BTreeMap<String, String>;

pub struct Trial {
    _folder: tempfile::TempDir,
    pub project: Project,
}

impl Trial {
    pub fn new(files: &Files, registry: &Registry) -> Result<Self, Error> {
        let failed = |error| Diagnostic::io("create a project in", &std::env::temp_dir().display().to_string(), &error);
        let folder = tempfile::Builder::new().prefix("hostwright trial ").tempdir().map_err(failed)?;
        let root = dunce::canonicalize(folder.path()).map_err(failed)?;
        let files: Result<Vec<_>, Diagnostic> =
            files.iter().map(|(path, text)| Ok((output_path(path)?, text.clone().into_bytes().into()))).collect();
        apply::files::write(&root, files?, true)?;
        Ok(Self { _folder: folder, project: Project::at(root, registry) })
    }

    /// The files outside `.hostwright/`.
    pub fn files(&self) -> Files {
        let root = self.project.root();
        let files = Folder::read(root, "", root, &mut Report::default()).files.into_iter();
        let outside = files.filter(|(path, _)| !paths::is_within(path, SOURCE_DIR));
        outside.map(|(path, file)| (path, String::from_utf8_lossy(&file.bytes).into_owned())).collect()
    }
}
