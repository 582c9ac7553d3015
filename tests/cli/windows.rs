//! What only Windows has: its paths, its locks on open files, cmd and job objects. None of it needs git or sh.

use std::fs::{self, File};
use std::os::windows::fs::OpenOptionsExt;
use std::process::Stdio;
use std::time::Duration;

use serde_json::{Value, json};

use crate::scratch::{Run, Scratch};
use crate::session::feed;

/// How most programs open a file: others may read and write it, but not replace it.
const SHARE_READ_AND_WRITE: u32 = 3;

fn hold_open(project: &Scratch, path: &str) -> File {
    File::options().read(true).share_mode(SHARE_READ_AND_WRITE).open(project.root.join(path)).unwrap()
}

/// The binary with no `sh` to find, so that it runs commands with cmd.
fn without_sh(project: &Scratch, arguments: &[&str], input: &Value) -> Run {
    let mut command = project.command("");
    command.args(arguments).env("PATH", project.programs());
    feed(command, input.to_string())
}

fn with_stale_outputs() -> Scratch {
    let project = Scratch::with("claude, codex", "");
    project.source("rules/money.md", "CENTS");
    project.sync();
    project.source("rules/money.md", "PENCE");
    project
}

#[test]
fn a_file_that_stays_open_is_named_and_nothing_changes() {
    let project = with_stale_outputs();
    let before = project.tree();
    let held = hold_open(&project, "CLAUDE.md");
    project.run("sync").exits(2).says("`CLAUDE.md`").says("close any program that has it open");
    assert!(project.tree() == before);
    drop(held);
    project.sync();
}

#[test]
fn a_file_that_is_open_for_a_moment_is_waited_for() {
    let project = with_stale_outputs();
    let held = hold_open(&project, "CLAUDE.md");
    let mut sync = project.command("sync").stdout(Stdio::null()).spawn().unwrap();
    // AGENTS.md is replaced before CLAUDE.md, or at the same time.
    let has_begun = || fs::read_to_string(project.root.join("AGENTS.md")).is_ok_and(|text| text.contains("PENCE"));
    while !has_begun() && sync.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(5));
    }
    drop(held);
    assert!(sync.wait().unwrap().success() && project.read("CLAUDE.md").contains("PENCE"));
}

#[test]
fn a_denied_file_is_denied_however_its_path_is_spelled() {
    let project = Scratch::with("copilot", "permissions: {deny: [{read: /config/.env}, {edit: 'vendor/**'}]}");
    project.put("config/.env", "");
    project.put("vendor/lib.js", "");
    project.sync();
    let root = project.root.to_str().unwrap();
    for (tool, path, is_denied) in [
        ("Read", r"config\.env".to_string(), true),
        ("Read", r"CONFIG\.Env".into(), true),
        ("Read", r"config\.env.".into(), true),
        ("Read", format!(r"{root}\config\.env"), true),
        ("Read", format!(r"\\?\{root}\config\.env"), true),
        ("Read", format!("{}/config/.env", root.to_lowercase().replace('\\', "/")), true),
        ("Write", format!(r"{root}\Vendor\new\a.js"), true),
        ("Read", format!(r"{root}\config\.env.example"), false),
        ("Write", r"src\vendor.js".into(), false),
    ] {
        let payload = json!({"cwd": root, "tool_name": tool, "tool_input": {"path": path}});
        let run = project.feed("hook permissions --host copilot", payload.to_string()).exits(0);
        assert_eq!(run.stdout.contains("deny"), is_denied, "{path}: {run}");
    }
}

#[test]
fn paths_may_be_typed_with_backslashes_and_are_shown_without_a_prefix() {
    let project = Scratch::with("claude", "workflow: true");
    project.source("commands/ship.md", "Ship.");
    project.sync();
    project.run(r"explain .claude\commands\ship.md").exits(0).says(".hostwright/commands/ship.md");
    project.run(r"-C .claude explain .\commands\ship.md").exits(0).says(".hostwright/commands/ship.md");
    project.run(r"lint .hostwright\commands\ship.md").exits(0);
    project.run(r"audit .claude\commands").exits(0);
    project.replace(".claude/commands/ship.md", "Ship.", "Tag.");
    project.run(r"import .claude\commands\ship.md").exits(0);
    assert!(project.read(".hostwright/commands/ship.md").contains("Tag."));
    project.run(r"task start one --scope src\api\**").exits(0);
    project.run("status").exits(0).says("src/api/**");

    let fresh = Scratch::new();
    fresh.put("web/index.js", "");
    let init = fresh.command("init --yes").current_dir(fresh.root.join("web")).output().unwrap();
    Run::from(init).exits(0).says(&format!("root, {}.", fresh.root.display()));
}

#[test]
fn a_hook_gets_a_usual_path_and_refuses_through_cmd() {
    let project = Scratch::with("gemini", "");
    project.put("tools/guard.cmd", "@echo off\r\necho HANDS_OFF %CD% 1>&2\r\nexit /b 2\r\n");
    let payload = json!({"cwd": project.root, "tool_name": "write_file", "tool_input": {"file_path": "src/a.js"}});
    let call = ["hook", "before-tool", "--host", "gemini", "--run", r"tools\guard.cmd"];
    let reply = without_sh(&project, &call, &payload).exits(0).json();
    assert_eq!(reply["decision"], "deny");
    assert_eq!(reply["reason"], format!("HANDS_OFF {}", project.root.display()));
    let inputs = without_sh(&project, &[&call[..], &["--dry-run"]].concat(), &payload).exits(0).json();
    assert_eq!(inputs[0]["tool_input"]["file_path"], format!(r"{}\src\a.js", project.root.display()));
}

#[test]
fn verify_runs_its_commands_through_cmd() {
    let project = Scratch::with("claude", "workflow: true\nvalidations: {test: 'echo \"a b\" && check.cmd'}");
    for status in [1, 0] {
        project.put("check.cmd", format!("@exit /b {status}\r\n"));
        without_sh(&project, &["verify"], &Value::Null).exits(status).says("\"a b\"");
    }
}

#[test]
fn a_host_or_a_server_that_npm_installed_as_a_cmd_file_is_started() {
    let project = Scratch::with("claude", "mcp: {db: {command: db-server}}");
    let result = json!({"type": "result", "subtype": "success", "is_error": false, "result": "FROM_CMD"});
    project.put("reply.json", format!("{result}\n"));
    fs::write(project.programs().join("claude.cmd"), "@type reply.json\r\n").unwrap();
    without_sh(&project, &["run", "--host", "claude", "brief"], &Value::Null).exits(0).says("FROM_CMD");
    fs::write(project.programs().join("db-server.cmd"), "@echo SERVER_RAN 1>&2\r\n").unwrap();
    without_sh(&project, &["heal", "--snapshot"], &Value::Null).says("SERVER_RAN");
}

/// `sync --watch` never ends by itself. While it or its shell lives, nobody else can have `log` to themselves.
#[test]
fn a_timeout_ends_all_that_a_run_or_a_hook_has_started() {
    let run = ["run", "--host", "script", "--timeout", "5", "brief", "--command", "outer.cmd"];
    let hook = ["hook", "stop", "--host", "gemini", "--timeout", "5", "--run", "outer.cmd"];
    for arguments in [run, hook] {
        let project = Scratch::with("gemini", "");
        project.put("outer.cmd", "@%SystemRoot%\\system32\\cmd.exe /c inner.cmd\r\n");
        project.put("inner.cmd", format!("@\"{}\" sync --watch > log 2>&1\r\n", env!("CARGO_BIN_EXE_hostwright")));
        let ended = without_sh(&project, &arguments, &json!({}));
        assert!(project.has("log"), "{ended}");
        let is_free = || File::options().read(true).share_mode(0).open(project.root.join("log")).is_ok();
        assert!((0..600).any(|_| is_free() || (std::thread::sleep(Duration::from_millis(50)), false).1), "{ended}");
    }
}

#[test]
fn a_persons_own_set_up_is_in_their_application_data() {
    let project = Scratch::new();
    let app_data = project.home.join(r"AppData\Roaming");
    let run = |arguments| {
        Run::from(project.command(arguments).env_remove("HOME").env("APPDATA", &app_data).output().unwrap())
    };
    run("init --global --yes --hosts claude").exits(0);
    project.put("../home/AppData/Roaming/hostwright/rules/mine.md", "MINE");
    run("sync --global").exits(0);
    assert!(project.read("../home/.claude/CLAUDE.md").contains("MINE"));
}

#[test]
fn git_is_to_be_told_of_a_generated_script() {
    let project = Scratch::with("cline", "hooks: [{event: stop, run: check}]");
    project.sync().says("git add --chmod=+x \".clinerules/hooks/");
    assert!(project.read(".hostwright/manifest.json").contains("\"executable\":true"));
}
