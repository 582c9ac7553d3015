//! What the run-time scenarios need beyond a scratch project: git, a shell and stdin.

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use crate::scratch::{Run, Scratch, symlink};

/// All that a test may find on its PATH, so that it never starts an agent host of the machine's.
const PROGRAMS: [&str; 9] = ["git", "sh", "cat", "sleep", "head", "tr", "uname", "dirname", "readlink"];

impl Scratch {
    pub fn programs(&self) -> PathBuf {
        let folder = self.home.join("bin");
        if std::fs::create_dir(&folder).is_ok() && cfg!(unix) {
            for name in PROGRAMS {
                symlink(which::which(name).unwrap(), folder.join(name)).unwrap();
            }
        }
        folder
    }

    /// A PATH of those programs. On Windows they are in git's own folders, which they cannot leave.
    pub fn search_path(&self) -> OsString {
        let above_git = which::which("git").ok().filter(|_| cfg!(windows));
        let gits_top = above_git.iter().flat_map(|git| git.ancestors()).find(|top| top.join("usr/bin/sh.exe").exists());
        let gits_folders = gits_top.into_iter().flat_map(|top| [top.join("cmd"), top.join("usr").join("bin")]);
        std::env::join_paths([self.programs()].into_iter().chain(gits_folders)).unwrap()
    }

    /// One of those programs, to be started in the project.
    pub fn program(&self, name: &str) -> Command {
        let mut command = Command::new(which::which_in(name, Some(self.search_path()), &self.root).expect(name));
        self.isolate(&mut command).env("PATH", self.search_path()).current_dir(&self.root);
        command
    }

    /// The binary with those programs on its PATH.
    pub fn equipped(&self, arguments: &[&str]) -> Command {
        let mut command = self.command("");
        command.args(arguments).env("PATH", self.search_path());
        command
    }

    /// Puts a shell script on that PATH in the place of a host.
    pub fn stand_in(&self, name: &str, script: &str) {
        // Written by a child, since a file that this process has open for writing cannot be run.
        let mut install = Command::new("sh");
        install.args(["-c", "cat > \"$0\" && chmod +x \"$0\""]).arg(self.programs().join(name));
        feed(install, format!("#!/bin/sh\n{script}\n")).exits(0);
    }

    pub fn feed(&self, arguments: &str, input: impl AsRef<[u8]>) -> Run {
        feed(self.equipped(&arguments.split_whitespace().collect::<Vec<_>>()), input)
    }

    #[track_caller]
    pub fn git(&self, arguments: &str) -> String {
        self.try_git(arguments).exits(0).stdout
    }

    pub fn try_git(&self, arguments: &str) -> Run {
        let mut git = self.program("git");
        git.args(["-c", "user.name=t", "-c", "user.email=t@example.invalid"]).args(arguments.split_whitespace());
        Run::from(git.output().unwrap())
    }

    /// Makes the project a real repository if it is none yet, and commits everything.
    #[track_caller]
    pub fn commit(&self) {
        for step in ["init --quiet", "add --all", "commit --quiet --allow-empty --message state"] {
            self.git(step);
        }
    }

    /// A teammate's checkout of what is committed, with a HOME of its own.
    pub fn fresh_clone(&self) -> Self {
        let clone = Self::new();
        clone.git("init --quiet");
        Run::from(clone.program("git").args(["pull", "--quiet"]).arg(&self.root).output().unwrap()).exits(0);
        clone
    }

    /// The files with `text` in them that `git add --all` would commit.
    pub fn publishing(&self, text: &str) -> Vec<String> {
        self.git("init --quiet");
        let listed = self.git("ls-files --cached --others --exclude-standard -z");
        let holds = |path: &&str| std::fs::read_to_string(self.root.join(path)).is_ok_and(|own| own.contains(text));
        listed.split('\0').filter(holds).map(String::from).collect()
    }
}

pub fn feed(mut command: Command, input: impl AsRef<[u8]>) -> Run {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // The program need not read it.
    child.stdin.take().unwrap().write_all(input.as_ref()).ok();
    child.wait_with_output().unwrap().into()
}
