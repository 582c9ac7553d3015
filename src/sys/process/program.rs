//! Finds programs, and builds the commands that start them on this system.

use std::env;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::Command;

/// Where `program` is, for a process that starts in `folder`.
pub fn find(program: &str, folder: &Path) -> Option<PathBuf> {
    which::which_in(program, Some(env::var_os("PATH").unwrap_or_default()), folder).ok()
}

/// A command that starts `program` in `folder`.
pub fn command(program: &str, folder: &Path) -> Command {
    // By itself, Windows finds only an `.exe`, and resolves a relative path from hostwright's working directory.
    let full_path = if cfg!(windows) { find(program, folder) } else { None };
    let mut command = Command::new(full_path.unwrap_or(program.into()));
    command.current_dir(folder);
    command
}

/// Why `program` did not start, and what to do. The caller puts the subject of the sentence before it.
pub fn start_failure(program: &str, error: &io::Error) -> String {
    let reason = match error.kind() {
        ErrorKind::NotFound if program.contains(' ') && !Path::new(program).is_absolute() => {
            format!("no program is named `{program}`; its arguments go in a list of their own")
        }
        ErrorKind::NotFound if !program.contains(std::path::is_separator) => format!("install `{program}` on PATH"),
        _ => format!("`{program}`: {error}"),
    };
    format!("cannot be started: {reason}")
}

/// A command that runs `line` in the system's shell.
#[cfg(not(windows))]
pub fn shell(line: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", line]);
    command
}

/// A command that runs `line` in the `sh` that comes with git, since a project's commands are shared with users of
/// other systems. Without that, it uses `cmd`.
#[cfg(windows)]
pub fn shell(line: &str) -> Command {
    let on_path = |name| find(name, Path::new("")).filter(|path| path.is_absolute());
    let beside_git = || Some(on_path("git")?.parent()?.parent()?.join(r"bin\sh.exe")).filter(|sh| sh.is_file());
    let Some(sh) = on_path("sh").or_else(beside_git) else {
        let mut command = Command::new("cmd");
        // `cmd` does not understand the standard quoting of arguments.
        std::os::windows::process::CommandExt::raw_arg(&mut command, format!("/d /s /c \"{line}\""));
        return command;
    };
    let mut command = Command::new(sh);
    command.args(["-c", line]);
    command
}

/// A command that runs `line` in PowerShell, and ends with the status of the last program in it. Without PowerShell it
/// uses the system's shell.
pub fn powershell(line: &str) -> Command {
    let on_path = |name| find(name, Path::new("")).filter(|path| path.is_absolute());
    let Some(program) = on_path("pwsh").or_else(|| on_path("powershell")) else { return shell(line) };
    // By itself, PowerShell turns every failure into status 1.
    let script = format!("{line}\nif (-not $?) {{ if ($LASTEXITCODE) {{ exit $LASTEXITCODE }}; exit 1 }}");
    let mut command = Command::new(program);
    command.args(["-NoProfile", "-NonInteractive", "-ExecutionPolicy", "Bypass", "-Command", &script]);
    command
}
