//! Finds what there is to check at a path: a project, descriptors, or loose sources.

use std::fs;
use std::path::{Path, PathBuf};

use strum::VariantArray;

use crate::model::item::ItemKind;
use crate::pipeline::project::Project;
use crate::registry::{Kind, Origin, Registry, Store};
use crate::sys::diagnostic::{Diagnostic, Error};
use crate::sys::paths::{self, is_junk};
use crate::sys::scope::SOURCE_DIR;

/// How far below the path a descriptor may be, as in `rules/packs/ID`.
const MAX_DEPTH: usize = 4;

pub struct FoundDescriptor {
    pub kind: Kind,
    pub id: String,
    pub path: PathBuf,
}

/// A folder of sources outside any project, such as `skills/`.
pub struct LooseSources {
    pub kind: ItemKind,
    pub path: PathBuf,
    /// What messages call the folder.
    pub label: String,
}

#[derive(Default)]
pub struct Targets {
    /// The project's registry, plus the descriptors that were found.
    pub registry: Registry,
    pub project: Option<Project>,
    pub descriptors: Vec<FoundDescriptor>,
    pub sources: Vec<LooseSources>,
    /// If set, only the findings in this file or folder are reported.
    pub only: Option<String>,
}

fn descriptor_kind(folder: &Path) -> Option<Kind> {
    Kind::ALL.into_iter().find(|kind| {
        ["yaml", "yml"].iter().any(|extension| folder.join(kind.stem()).with_extension(extension).is_file())
    })
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn item_kind(folder: &Path) -> Option<ItemKind> {
    ItemKind::VARIANTS.iter().copied().find(|kind| file_name(folder) == kind.list().into_str())
}

fn subfolders(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut folders: Vec<_> = entries
        .filter(|path| path.is_dir() && !file_name(path).starts_with('.') && !is_junk(&file_name(path)))
        .collect();
    folders.sort();
    folders
}

/// `start_project` is the project that the command was started in. Messages name files from its root.
pub fn find(start_project: &Project, path: Option<&Path>) -> Result<Targets, Error> {
    let path = match path {
        Some(path) => dunce::canonicalize(path).map_err(|error| {
            Diagnostic::io("open", &path.display().to_string(), &error).with_help("name a file or folder that exists")
        })?,
        None => start_project.root().to_path_buf(),
    };
    let folder = if path.is_dir() { &path } else { path.parent().unwrap_or(&path) };
    let project = Project::find(folder, &Registry::from_environment())?;
    let source_dir = project.root().join(SOURCE_DIR);
    let targets = Targets { registry: project.registry().clone(), ..Targets::default() };
    let mut finder = Finder { label_root: start_project.root(), targets };

    let ancestors = || folder.ancestors().take(MAX_DEPTH);
    if let Some(descriptor) = ancestors().find(|ancestor| descriptor_kind(ancestor).is_some()) {
        // A pack may imply the one beside it.
        for sibling in descriptor.parent().map(subfolders).unwrap_or_default() {
            finder.register(&sibling);
        }
        finder.search(descriptor, 0);
    } else if source_dir.is_dir() && (path == project.root() || path.starts_with(&source_dir)) {
        finder.add_project(project, &source_dir, &path);
    } else if let Some(sources) = ancestors().find(|ancestor| item_kind(ancestor).is_some() && *ancestor != path) {
        finder.search(sources, 0);
        finder.targets.only = Some(finder.label(&path));
    } else if path.is_dir() {
        finder.search(&path, 0);
    }
    Ok(finder.targets)
}

struct Finder<'a> {
    /// The folder that messages name files from.
    label_root: &'a Path,
    targets: Targets,
}

impl Finder<'_> {
    fn label(&self, path: &Path) -> String {
        paths::relative(self.label_root, path).unwrap_or_else(|| path.display().to_string())
    }

    /// Adds `project`, and those of its descriptors that are at or below `path`.
    fn add_project(&mut self, project: Project, source_dir: &Path, path: &Path) {
        for kind in Kind::ALL {
            for folder in subfolders(&source_dir.join(kind.folder_name())) {
                if folder.starts_with(path) {
                    self.targets.descriptors.push(FoundDescriptor { kind, id: file_name(&folder), path: folder });
                }
            }
        }
        if path != source_dir {
            self.targets.only = paths::relative(project.root(), path);
        }
        self.targets.project = Some(project);
    }

    /// Adds `folder` to the registry, if it holds a descriptor.
    fn register(&mut self, folder: &Path) -> Option<FoundDescriptor> {
        let kind = descriptor_kind(folder)?;
        let id = file_name(folder);
        let path = dunce::canonicalize(folder).ok()?;
        let store = Store::Disk { path: path.clone(), label: self.label(folder), bounds: path.clone() };
        self.targets.registry.add(kind, &id, Origin::Registered, store);
        Some(FoundDescriptor { kind, id, path })
    }

    fn search(&mut self, folder: &Path, depth: usize) {
        if let Some(descriptor) = self.register(folder) {
            self.targets.descriptors.push(descriptor);
            return;
        }
        let count_before = self.targets.descriptors.len();
        if depth < MAX_DEPTH {
            for subfolder in subfolders(folder).iter().filter(|subfolder| !subfolder.is_symlink()) {
                self.search(subfolder, depth + 1);
            }
        }
        let holds_descriptors = self.targets.descriptors.len() > count_before;
        // Any deeper folder called `commands` or `styles` is more likely the project's own code.
        if depth <= 1
            && !holds_descriptors
            && let Some(kind) = item_kind(folder)
        {
            let label = self.label(folder);
            self.targets.sources.push(LooseSources { kind, path: folder.to_path_buf(), label });
        }
    }
}
