//! A scratch project with a scratch HOME beside it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;

pub type Tree = BTreeMap<String, Vec<u8>>;

pub struct Scratch {
    _folder: tempfile::TempDir,
    pub root: PathBuf,
    pub home: PathBuf,
}

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code().unwrap_or(-1), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{self}");
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stdout.contains(text) || self.stderr.contains(text), "expected `{text}` in:\n{self}");
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

impl std::fmt::Display for Run {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "exit {}\n--- stdout\n{}--- stderr\n{}", self.code, self.stdout, self.stderr)
    }
}

impl Scratch {
    /// An empty checkout whose path has a space.
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let base = dunce::canonicalize(folder.path()).unwrap();
        let (root, home) = (base.join("my app"), base.join("home"));
        fs::create_dir_all(root.join(".git")).unwrap();
        fs::write(root.join(".git/HEAD"), "ref: refs/heads/main\n").unwrap();
        fs::create_dir(&home).unwrap();
        Self { _folder: folder, root, home }
    }

    /// A project for `hosts` without the workflow, with `more` lines of config.
    pub fn with(hosts: &str, more: &str) -> Self {
        let project = Self::new();
        project.config(hosts, more);
        project
    }

    pub fn config(&self, hosts: &str, more: &str) {
        let workflow = if more.contains("workflow:") { "" } else { "workflow: false\n" };
        self.source("config.yaml", format!("version: 1\nhosts: [{hosts}]\n{workflow}{more}\n"));
    }

    pub fn put(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn source(&self, path: &str, content: impl AsRef<[u8]>) {
        self.put(&format!(".hostwright/{path}"), content);
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    #[track_caller]
    pub fn replace(&self, path: &str, old: &str, new: &str) {
        assert!(self.read(path).contains(old), "`{old}` is not in {path}");
        self.put(path, self.read(path).replace(old, new));
    }

    pub fn has(&self, path: &str) -> bool {
        self.root.join(path).symlink_metadata().is_ok()
    }

    /// Every file and link, and each empty folder, without `.git`.
    pub fn everything(&self) -> Tree {
        let mut tree = files(&self.root);
        tree.retain(|path, _| !path.starts_with(".git/"));
        tree
    }

    /// The same without `.hostwright`.
    pub fn tree(&self) -> Tree {
        let mut tree = self.everything();
        tree.retain(|path, _| !path.starts_with(".hostwright/"));
        tree
    }

    pub fn holding(&self, text: &str) -> Vec<String> {
        self.tree()
            .into_iter()
            .filter(|(_, bytes)| String::from_utf8_lossy(bytes).contains(text))
            .map(|(path, _)| path)
            .collect()
    }

    /// The binary with an empty environment, so that it can find no other program.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hostwright"));
        self.isolate(&mut command).args(arguments.split_whitespace()).current_dir(&self.root).stdin(Stdio::null());
        command
    }

    /// Leaves `command` only the scratch HOME, and what no program on Windows can do without.
    pub fn isolate<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.env_clear().env("HOME", &self.home);
        if cfg!(windows) {
            let needed =
                ["SystemRoot", "TEMP", "PATHEXT"].map(|name| (name, std::env::var_os(name).unwrap_or_default()));
            command.env("USERPROFILE", &self.home).envs(needed);
        }
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.command(arguments).output().unwrap().into()
    }

    /// The ids of the `hosts` or the `packs`.
    pub fn ids(&self, what: &str) -> Vec<String> {
        let listed = self.run(&format!("list {what} --format json")).exits(0).json();
        listed["items"].as_array().unwrap().iter().map(|item| item["id"].as_str().unwrap().to_string()).collect()
    }

    /// Syncs, and holds it to its promise that there is no drift afterwards.
    #[track_caller]
    pub fn sync(&self) -> Run {
        let run = self.run("sync").exits(0);
        self.run("check").exits(0);
        run
    }

    /// A run that must end with `code` and leave every file alone.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, code: i32) -> Run {
        let before = self.everything();
        let run = self.run(arguments).exits(code);
        assert!(self.everything() == before, "the tree changed:\n{run}");
        run
    }
}

pub fn symlink(target: impl AsRef<Path>, link: impl AsRef<Path>) -> std::io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, link);
    #[cfg(windows)]
    {
        use std::os::windows::fs::{symlink_dir, symlink_file};
        let (target, link) = (target.as_ref().components().collect::<PathBuf>(), link.as_ref());
        if link.with_file_name(&target).is_dir() { symlink_dir(target, link) } else { symlink_file(target, link) }
    }
}

/// It does nothing on Windows, which has no modes.
#[cfg_attr(windows, expect(unused_variables))]
pub fn set_mode(path: &Path, mode: u32) {
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode)).unwrap();
}

pub fn files(root: &Path) -> Tree {
    let (mut tree, mut pending) = (Tree::new(), vec![root.to_path_buf()]);
    while let Some(path) = pending.pop() {
        let name = path.strip_prefix(root).unwrap().to_string_lossy().replace('\\', "/");
        if path.is_symlink() {
            tree.insert(name, fs::read_link(&path).unwrap().to_string_lossy().replace('\\', "/").into_bytes());
        } else if path.is_dir() {
            let before = pending.len();
            pending.extend(fs::read_dir(&path).unwrap().map(|entry| entry.unwrap().path()));
            tree.extend((pending.len() == before && !name.is_empty()).then(|| (name + "/", Vec::new())));
        } else {
            tree.insert(name, fs::read(&path).unwrap());
        }
    }
    tree
}

/// The files of one folder of this repository.
pub fn checkout(folder: &str) -> Tree {
    files(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder))
}

pub fn next_app() -> Scratch {
    let project = Scratch::new();
    project.put(
        "package.json",
        r#"{"packageManager": "pnpm@10.0.0", "scripts": {"lint": "eslint .", "test": "vitest run", "typecheck": "tsc --noEmit"},
            "dependencies": {"next": "15", "react": "19"}, "devDependencies": {"typescript": "5"}}"#,
    );
    for path in ["tsconfig.json", "next.config.ts", "app/layout.tsx", "app/page.tsx"] {
        project.put(path, "{}\n");
    }
    project
}

/// Holds the part of a page after its `<!-- generated -->` line to `wanted`. `UPDATE_DOCS=1` rewrites it.
#[track_caller]
pub fn assert_generated(page: &str, wanted: &str) {
    const MARK: &str = "<!-- generated -->\n\n";
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(page);
    let text = fs::read_to_string(&path).unwrap();
    let (head, generated) = text.split_once(MARK).unwrap();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(path, format!("{head}{MARK}{wanted}")).unwrap();
    } else {
        assert!(generated == wanted, "{page} is stale; run `UPDATE_DOCS=1 cargo test`");
    }
}
