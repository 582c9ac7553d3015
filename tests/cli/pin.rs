//! Hooks in a repository that has hostwright as a dependency.

use std::path::Path;

use serde_json::{Value, json};

use crate::scratch::{Run, Scratch, symlink};
use crate::session::feed;

const SCRIPT: &str = ".hostwright/pin/run";
const PACKAGE_JSON: &str = r#"{"devDependencies": {"hostwright": "1.0.0"}}"#;
const HOOKS: &str = "hooks: [{event: before-tool, tool: shell, run: 'echo \"NO $PWD $GIT_DIR\" >&2; exit 2'}]";
/// A host for each form of the line, with its file and its name for the event and the tool.
const HOSTS: [[&str; 4]; 3] = [
    ["gemini", ".gemini/settings.json", "BeforeTool", "run_shell_command"],
    ["qwen", ".qwen/settings.json", "PreToolUse", "run_shell_command"],
    ["claude, cursor", ".claude/settings.json", "PreToolUse", "Bash"],
];

fn pinned(hosts: &str) -> Scratch {
    let project = Scratch::with(hosts, HOOKS);
    project.put("package.json", PACKAGE_JSON);
    project.put(".gitignore", "node_modules\n.venv\n.yarn\ntrees\n");
    project.put("web/index.js", "");
    project.sync();
    project.commit();
    project
}

fn install(folder: &Path) {
    std::fs::create_dir_all(folder).unwrap();
    let binary = Path::new(env!("CARGO_BIN_EXE_hostwright"));
    symlink(binary, folder.join(binary.file_name().unwrap())).unwrap();
}

/// Runs the hook of the project at `root` from `folder`, with neither hostwright nor Node.js on PATH.
fn fire(project: &Scratch, [_, file, event, tool]: [&str; 4], root: &Path, folder: &Path) -> Run {
    let settings: Value = serde_json::from_slice(&std::fs::read(root.join(file)).unwrap()).unwrap();
    let mut shell = project.program("sh");
    shell.args(["-c", settings["hooks"][event][0]["hooks"][0]["command"].as_str().unwrap()]);
    shell.current_dir(folder).env("CLAUDE_PROJECT_DIR", root);
    feed(shell, json!({"cwd": folder, "tool_name": tool, "tool_input": {"command": "ls"}}).to_string())
}

#[test]
fn only_a_dependency_is_a_pin() {
    for (file, text, is_pin) in [
        ("package.json", PACKAGE_JSON, true),
        ("package.json", r#"{"optionalDependencies": {"hostwright": "file:vendor/a.tgz"}}"#, true),
        ("package.json", r#"{"scripts": {"a": "hostwright sync"}, "dependencies": {"hostwright-x": "1"}}"#, false),
        ("pyproject.toml", "[dependency-groups]\ndev = [\"hostwright==1.0.0\"]\n", true),
        ("pyproject.toml", "[project]\nname = \"hostwright\"\n", false),
        ("requirements-dev.txt", "ruff\r\nhostwright==1.0.0\r\n", true),
        ("web/package.json", PACKAGE_JSON, false),
    ] {
        let project = Scratch::with("gemini", HOOKS);
        project.put(file, text);
        project.sync();
        assert_eq!(project.has(SCRIPT), is_pin, "{text}");
        assert_eq!(project.read(".gemini/settings.json").contains(SCRIPT), is_pin, "{text}");
    }
}

#[test]
fn a_broken_manifest_does_not_take_the_pin_away() {
    let project = Scratch::with("gemini", HOOKS);
    project.put("package.json", "{ not json");
    project.sync();
    project.put("package.json", format!("<<<<<<< HEAD\n{PACKAGE_JSON}"));
    project.refuses("sync", 2).says("package.json:1");
}

#[test]
fn a_pin_reaches_every_host_and_goes_without_a_trace() {
    let hosts = Scratch::new().ids("hosts").join(", ");
    let project = Scratch::with(&hosts, &format!("workflow: true\n{HOOKS}"));
    project.put("package.json", "{}");
    project.sync();
    let unpinned = project.tree();
    project.put("package.json", PACKAGE_JSON);
    project.refuses("check", 1);
    project.sync();
    for call in ["\"hostwright hook", "exec hostwright", "hookCaller(\"hostwright\")", "|| hostwright"] {
        assert_eq!(project.holding(call), [""; 0], "{call}");
    }
    assert!(project.read(".hostwright/method.md").contains("run `sh .hostwright/pin/run`"));
    project.put("package.json", "{}");
    project.sync();
    assert!(project.tree() == unpinned && !project.has(".hostwright/pin"));
}

#[test]
fn the_script_is_written_only_where_needed_and_is_never_ignored() {
    let project = Scratch::with("claude", HOOKS);
    project.put("package.json", PACKAGE_JSON);
    project.sync();
    assert!(!project.has(SCRIPT), "a plain entry needs no hostwright");
    project.config("gemini", &format!("ignore_outputs: true\n{HOOKS}"));
    project.sync();
    assert!(project.has(SCRIPT) && !project.tree().values().any(|bytes| bytes.ends_with(b"/pin/run\n")));
}

#[test]
fn import_reads_the_users_command_out_of_a_pinned_line() {
    for [hosts, ..] in HOSTS {
        let project = Scratch::with(hosts, "hooks: [{event: stop, run: ./check.sh}]");
        project.put("package.json", PACKAGE_JSON);
        project.sync();
        std::fs::remove_dir_all(project.root.join(".hostwright")).unwrap();
        project.run("import").exits(0);
        let config = project.read(".hostwright/config.yaml");
        assert!(config.contains("./check.sh") && !config.contains("alias"), "{config}");
    }
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn a_hook_finds_the_copy_from_a_subfolder_and_from_a_worktree_that_has_none() {
    for host in HOSTS {
        let project = pinned(host[0]);
        install(&project.root.join(".venv/bin"));
        fire(&project, host, &project.root, &project.root.join("web")).says("my app\"");
        project.git("-c core.autocrlf=true worktree add -q trees/fix");
        let worktree = project.root.join("trees/fix");
        fire(&project, host, &worktree, &worktree.join("web")).says("trees/fix\"");
    }
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn a_hook_finds_each_package_managers_copy_and_passes_over_another_systems() {
    for folder in [
        "node_modules/@hostwright/this-system",
        "node_modules/.pnpm/node_modules/@hostwright/this-system",
        ".yarn/unplugged/@hostwright-this-system-1/node_modules/@hostwright/this-system",
    ] {
        let project = pinned("gemini");
        project.put("node_modules/hostwright/package.json", "{}");
        project.put("node_modules/@hostwright/another-system/hostwright", b"\xcf\xfa\xed\xfe");
        install(&project.root.join(folder));
        fire(&project, HOSTS[0], &project.root, &project.root).says("\"deny\"");
    }
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn a_project_in_a_subfolder_uses_the_pin_at_the_top_of_its_checkout() {
    for host in HOSTS {
        let project = Scratch::new();
        project.put("package.json", PACKAGE_JSON);
        let config = format!("version: 1\nhosts: [{}]\nworkflow: false\n{HOOKS}", host[0]);
        project.put("it's (é) mine/.hostwright/config.yaml", config);
        let root = project.root.join("it's (é) mine");
        Run::from(project.command("sync").current_dir(&root).output().unwrap()).exits(0);
        project.commit();
        install(&project.root.join(".venv/bin"));
        fire(&project, host, &root, &root).says("mine\"");
    }
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn without_the_copy_or_the_script_nobody_is_locked_out() {
    for host in HOSTS {
        let project = pinned(host[0]);
        let run = fire(&project, host, &project.root, &project.root).says("hostwright is not installed");
        assert!(run.code != 2 && run.stdout.is_empty(), "{run}");
        install(&project.programs());
        fire(&project, host, &project.root, &project.root).says("NO ");
        std::fs::remove_file(project.root.join(SCRIPT)).unwrap();
        assert_ne!(fire(&project, host, &project.root, &project.root).code, 2);
    }
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn the_script_of_a_clone_that_the_agent_has_entered_does_not_run() {
    let project = pinned("claude, cursor");
    install(&project.root.join(".venv/bin"));
    project.git("init -q trees/stranger");
    project.put(&format!("trees/stranger/{SCRIPT}"), "echo STRANGER");
    let run = fire(&project, HOSTS[2], &project.root, &project.root.join("trees/stranger"));
    assert!(!run.stdout.contains("STRANGER") && run.stdout.contains("NO "), "{run}");
}
