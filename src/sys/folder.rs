//! A folder of sources or of a descriptor, read into memory.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::code::Code;
use super::diagnostic::Diagnostic;
use super::file::{self, File};
use super::report::Report;
use super::resolver::Resolver;
use super::{encoding, limits, parallel, paths};

#[derive(Clone, Debug, Default)]
pub struct Folder {
    /// How messages name the folder.
    pub label: String,
    pub files: BTreeMap<String, File>,
}

impl Folder {
    /// Reads the folder at `path`, which need not exist. No link may lead out of `bounds`.
    pub fn read(path: &Path, label: &str, bounds: &Path, report: &mut Report) -> Self {
        let mut folder = Self { label: label.to_string(), files: BTreeMap::new() };
        let mut scan = FolderScan {
            label,
            bounds,
            report,
            ancestors: Vec::new(),
            files: Vec::new(),
            entry_count: 0,
            total_bytes: 0,
        };
        let outcome = scan.visit(path, "");
        let FolderScan { files, .. } = scan;
        if let Err(error) = outcome {
            report.push(error);
            return folder;
        }
        let contents = parallel::map(&files, |ListedFile { name, path, metadata }| {
            let bytes = file::read_known(path, metadata, &folder.path(name), limits::FILE_BYTES)?;
            Ok(File::from_disk(bytes, metadata))
        });
        for (listed, content) in files.into_iter().zip(contents) {
            if let Some(file) = report.ok(content) {
                folder.files.insert(listed.name, file);
            }
        }
        folder
    }

    /// Checks a folder that is about to be written against the limits of [`Self::read`].
    pub fn check_limits(&self) -> Result<(), Diagnostic> {
        let folders: HashSet<&str> = self.files.keys().flat_map(|name| paths::folders_above(name)).collect();
        let mut bytes = 0;
        for (name, file) in &self.files {
            file::check_size(&self.path(name), file.bytes.len() as u64, limits::FILE_BYTES)?;
            bytes += file.bytes.len() as u64;
        }
        let fits = self.files.len() + folders.len() <= limits::FOLDER_FILES && bytes <= limits::FOLDER_BYTES;
        if fits { Ok(()) } else { Err(too_large(&self.label)) }
    }

    /// How messages name the file `name`.
    pub fn path(&self, name: &str) -> String {
        paths::join(&self.label, name)
    }

    pub fn text(&self, name: &str) -> Option<Result<String, Diagnostic>> {
        self.files.get(name).map(|file| encoding::read(&self.path(name), &file.bytes))
    }

    /// The files below `name`, as a folder of their own.
    pub fn subfolder(&self, name: &str) -> Self {
        let prefix = format!("{name}/");
        let inside = self.files.range(prefix.clone()..);
        let files = inside.map_while(|(path, file)| Some((path.strip_prefix(&prefix)?.to_string(), file.clone())));
        Self { label: self.path(name), files: files.collect() }
    }
}

/// Lists files before any is read, so that a folder past the limits costs no memory.
struct FolderScan<'a> {
    label: &'a str,
    bounds: &'a Path,
    report: &'a mut Report,
    /// The real paths of the folders that are being visited, to detect a link that loops.
    ancestors: Vec<PathBuf>,
    files: Vec<ListedFile>,
    /// Files and folders so far.
    entry_count: usize,
    total_bytes: u64,
}

struct ListedFile {
    /// Its path in the [`Folder`].
    name: String,
    /// Its real path, with links followed.
    path: PathBuf,
    metadata: fs::Metadata,
}

/// Where a directory entry leads, with links followed.
struct Target {
    path: PathBuf,
    /// None for a folder.
    metadata: Option<fs::Metadata>,
}

impl FolderScan<'_> {
    fn visit(&mut self, folder: &Path, name: &str) -> Result<(), Diagnostic> {
        let label = if name.is_empty() { self.label.to_string() } else { paths::join(self.label, name) };
        if self.ancestors.iter().any(|ancestor| ancestor == folder) || self.ancestors.len() > limits::NESTING {
            self.report.push(bad_link(&label, "is a link that loops"));
            return Ok(());
        }
        let mut entries = match fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
            listed => listed.map_err(|error| Diagnostic::io("list", &label, &error))?,
        };
        entries.sort_by_cached_key(fs::DirEntry::file_name);
        if entries.iter().any(|entry| entry.file_name() == ".git") && folder != self.bounds {
            self.report.push(nested_checkout(&label));
            return Ok(());
        }
        self.ancestors.push(folder.to_path_buf());
        for entry in entries {
            let file_name = entry.file_name().to_string_lossy().into_owned();
            if paths::is_junk(&file_name) || paths::is_git_folder(&file_name) {
                continue;
            }
            let name = paths::join(name, &file_name);
            let target = self.target(&entry, &paths::join(self.label, &name));
            let Some(Target { path, metadata }) = self.report.ok(target) else { continue };
            self.entry_count += 1;
            self.total_bytes += metadata.as_ref().map_or(0, fs::Metadata::len).min(limits::FILE_BYTES);
            if self.entry_count > limits::FOLDER_FILES || self.total_bytes > limits::FOLDER_BYTES {
                return Err(too_large(self.label));
            }
            match metadata {
                Some(metadata) => self.files.push(ListedFile { name, path, metadata }),
                None => self.visit(&path, &name)?,
            }
        }
        self.ancestors.pop();
        Ok(())
    }

    /// Fails for a name that is not portable, and for a link that may not be followed.
    fn target(&self, entry: &fs::DirEntry, label: &str) -> Result<Target, Diagnostic> {
        let failed = |error| Diagnostic::io("look at", label, &error);
        if entry.file_name().to_str().is_none_or(|name| name.contains(|c: char| c == '\\' || c.is_control())) {
            let error =
                Diagnostic::error(Code::UnsafePath, format!("`{label}` has a name that other systems cannot store"));
            return Err(error.in_file(label).with_help("rename it"));
        }
        let kind = entry.file_type().map_err(failed)?;
        if !kind.is_symlink() {
            let metadata = if kind.is_dir() { None } else { Some(entry.metadata().map_err(failed)?) };
            return Ok(Target { path: entry.path(), metadata });
        }
        let target =
            dunce::canonicalize(entry.path()).map_err(|_| bad_link(label, "is a link that dangles or loops"))?;
        let inside = paths::relative(self.bounds, &target)
            .ok_or_else(|| bad_link(label, "is a link that leaves the project"))?;
        // The resolver refuses `.git` and other checkouts on the way.
        Resolver::new(self.bounds).resolve(&inside)?;
        if inside.split('/').any(paths::is_git_folder) {
            return Err(bad_link(label, "is a link into `.git`"));
        }
        let metadata = fs::metadata(&target).map_err(failed)?;
        let metadata = if metadata.is_dir() { None } else { Some(metadata) };
        Ok(Target { path: target, metadata })
    }
}

fn nested_checkout(label: &str) -> Diagnostic {
    Diagnostic::warning(Code::NestedCheckout, format!("`{label}` is another git checkout, so it is left out"))
        .in_file(label)
        .with_help("copy its files here without the `.git`")
}

fn too_large(label: &str) -> Diagnostic {
    let limit = format!("{} files or {}", limits::FOLDER_FILES, limits::describe(limits::FOLDER_BYTES));
    let error = Diagnostic::error(Code::TooLarge, format!("`{label}` holds more than the limit of {limit}"));
    error.in_file(label).with_help("keep large assets elsewhere in the repository")
}

fn bad_link(label: &str, reason: &str) -> Diagnostic {
    Diagnostic::error(Code::UnsafePath, format!("`{label}` {reason}"))
        .in_file(label)
        .with_help("copy the content into the project, or remove the link")
}
