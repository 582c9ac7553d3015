//! What `doctor` asks of this machine. It is safe in a stranger's clone: it runs nothing that the
//! project names or holds.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use minijinja::context;

use crate::formats::syntax::Format;
use crate::formats::template;
use crate::model::adapter::Done;
use crate::sys::git::Checkout;
use crate::sys::{encoding, file, limits, paths, process, text};

const TIMEOUT: Duration = Duration::from_secs(15);
/// How much of a program's output is searched for its version.
const VERSION_OUTPUT_CHARACTERS: usize = 4096;

/// The version that `program --version` prints. A program of the clone is not run.
pub fn version(program: &Path, root: &Path) -> Option<String> {
    if is_foreign(program, root) {
        return None;
    }
    let printed = output(program, &["--version".into()], String::new(), root)?;
    find_version(&text::clip(&printed, VERSION_OUTPUT_CHARACTERS)).map(str::to_string)
}

/// Whether `program` may have come with the clone that holds the project at `root`.
pub fn is_foreign(program: &Path, root: &Path) -> bool {
    !is_outside(program, &clone_folders(root))
}

/// What `program` prints for `input`, when it runs in an empty folder.
pub fn output(program: &Path, arguments: &[String], input: String, root: &Path) -> Option<String> {
    // Its interpreter is looked up too, and must not be the project's either.
    let clone = clone_folders(root);
    let search_path = env::var_os("PATH")?;
    let safe_folders = env::split_paths(&search_path).filter(|folder| is_outside(folder, &clone));
    let empty_folder = tempfile::tempdir().ok()?;
    let mut command = Command::new(program);
    command.args(arguments).current_dir(empty_folder.path()).env("PATH", env::join_paths(safe_folders).ok()?);
    let finished = process::run_to_end(command, input, Some(Instant::now() + TIMEOUT)).ok()?;
    Some(encoding::lossy(&finished.stdout))
}

/// Whether `path` is absolute, and in none of the `clone` folders.
fn is_outside(path: &Path, clone: &[PathBuf]) -> bool {
    // A link may lead into the clone, or lie in it, so the path and its parent are both resolved.
    let resolved = path.ancestors().take(2).filter_map(|above| dunce::canonicalize(above).ok());
    let mut spellings = resolved.chain([path.to_path_buf()]);
    path.is_absolute()
        && !spellings.any(|spelling| clone.iter().any(|folder| paths::strip_root(folder, &spelling).is_some()))
}

/// The first word that starts with a digit and has a dot, without punctuation around it or a leading `v`.
fn find_version(printed: &str) -> Option<&str> {
    printed
        .split_whitespace()
        .map(|word| word.trim_matches(|c: char| !c.is_ascii_alphanumeric()).trim_start_matches('v'))
        .find(|word| word.starts_with(|c: char| c.is_ascii_digit()) && word.contains('.'))
}

/// The project, each checkout that it lies in, and the main checkout of a worktree. A home folder under git
/// holds the user's own programs, and is no clone.
fn clone_folders(root: &Path) -> Vec<PathBuf> {
    let home = env::home_dir().and_then(|home| dunce::canonicalize(home).ok());
    let checkouts = root.ancestors().filter_map(Checkout::at);
    let tops = checkouts.flat_map(|checkout| [checkout.main_top(), Some(checkout.top)]).flatten();
    tops.filter(|top| Some(top) != home.as_ref()).chain([root.into()]).collect()
}

/// Whether the user's own settings show that they have taken a step.
pub fn is_done(done: &Done, root: &Path) -> bool {
    evaluate(done, root).unwrap_or(false)
}

/// None if the settings file cannot be read, or the condition cannot be evaluated.
fn evaluate(done: &Done, root: &Path) -> Option<bool> {
    let path = env::home_dir()?.join(paths::normalize(&done.file).ok()?);
    let (bytes, _) = file::read(&path, &done.file, limits::EDITED_BYTES).ok()??;
    let data = Format::from_extension(&done.file)?.settings_value(&encoding::lossy(&bytes)).ok()?;
    let context = context! { data => template::value(&data), root => root.to_str() };
    template::holds(&template::environment(), &done.holds, context).ok()
}
