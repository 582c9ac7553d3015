//! The lifecycle hooks and the watchdog.

use serde_json::{Value, json};

use crate::scratch::{Scratch, symlink};

const ALL_ON: &str = "lifecycle: {session: true, stop: true, watchdog: true}";

fn watched(more: &str) -> Scratch {
    let project = Scratch::with("claude, codex", &format!("{ALL_ON}\n{more}"));
    project.source("skills/deploy.md", "Deploy it.");
    project.source("rules/money.md", "Money is held in cents.");
    project.put("CLAUDE.md", "My own line.\n");
    project.sync();
    project
}

/// Null if the hook says nothing.
fn ask(project: &Scratch, arguments: &str, payload: Value) -> Value {
    let run = project.feed(&format!("hook {arguments}"), payload.to_string()).exits(0);
    if run.stdout.is_empty() { Value::Null } else { run.json() }
}

fn refusal(project: &Scratch, tool: &str, input: Value) -> Option<String> {
    let payload = json!({"session_id": "s", "cwd": project.root, "tool_name": tool, "tool_input": input});
    let reply = ask(project, "before-tool --host claude", payload);
    reply["hookSpecificOutput"]["permissionDecisionReason"].as_str().map(str::to_string)
}

#[test]
fn a_session_starts_with_the_status_in_each_hosts_shape() {
    let project = watched("");
    project.run("task start demo").exits(0);
    let status = format!("hostwright status\n{}", project.run("status").stdout.trim_end());
    let nested = json!({"hookEventName": "SessionStart", "additionalContext": status});
    let reply = |host| ask(&project, &format!("session-start --host {host}"), json!({"source": "compact"}));
    assert_eq!(reply("codex"), json!({"hookSpecificOutput": nested}));
    assert_eq!(reply("claude"), json!({"hookSpecificOutput": nested, "additionalContext": status}));
}

#[test]
fn a_file_in_place_may_be_edited_and_its_pointer_may_not() {
    let project = watched("in_place: [.agents/skills]");
    let (original, pointer) = (".agents/skills/ship/SKILL.md", ".claude/skills/ship/SKILL.md");
    project.put(original, "Ship it.");
    project.sync();
    let write = |path: &str| refusal(&project, "Write", json!({"file_path": path, "content": "New"}));
    assert_eq!(write(original), None);
    assert!(write(pointer).unwrap().contains(&format!("Edit its source, `{original}`")));
}

#[test]
fn the_gate_holds_a_turn_at_most_once() {
    let project = watched("");
    let stop = |payload| ask(&project, "stop --host codex", payload);
    project.source("plan.md", "- [ ] Open [verify:]\n");
    assert_eq!(stop(json!({"stop_hook_active": false})), json!({}));
    project.source("plan.md", "- [x] Claimed [verify:]\n");
    let held = stop(json!({"stop_hook_active": false}));
    assert!(held["decision"] == "block" && held["reason"].as_str().unwrap().contains("hostwright verify"));
    assert_eq!(stop(json!({"stop_hook_active": true})), json!({}));
    assert_eq!(stop(json!({"loop_count": 1})), json!({}));
    // This host never says that the turn is an extra one.
    assert_eq!([(); 4].map(|()| stop(json!({})) == held), [true, false, true, false]);
}

#[test]
fn hooks_fail_open() {
    let project = watched("");
    project.source("plan.md", "- [x] Claimed [verify:]\n");
    let is_silent = |arguments: &str, input: &[u8]| {
        assert_eq!(project.feed(arguments, input).exits(0).stdout, "", "{arguments}");
    };
    for input in [&b""[..], b"not json", b"[]", b"{\"a\":", b"\xff\xfe", &[b'['; 5000]] {
        is_silent("hook stop --host claude", input);
        is_silent("hook before-tool --host claude", input);
    }
    for arguments in [
        "hook",
        "hook stop",
        "hook stop --host nobody",
        "hook later-event --host claude",
        "hook stop --host claude --newer-flag",
        "--newer-flag hook stop --host claude",
        "-C missing hook stop --host claude",
        "hook stop --host claude --format yaml",
    ] {
        is_silent(arguments, b"{}");
    }
    for config in ["{ broken", "version: 1\nhosts: [claude]\n"] {
        project.source("config.yaml", config);
        is_silent("hook stop --host claude", b"{}");
        is_silent("hook session-start --host claude --format json", b"{}");
    }
    project.feed("task start hook --newer-flag", "").exits(2);
}

#[test]
fn hooks_are_dormant_outside_a_project() {
    let folder = Scratch::new();
    for event in ["session-start", "before-tool", "stop"] {
        let payload = json!({"tool_name": "Bash", "tool_input": {"command": "ls"}});
        assert_eq!(ask(&folder, &format!("{event} --host claude --bundled"), payload), Value::Null);
    }
    assert!(folder.everything().is_empty());
}

#[test]
fn a_bundles_hook_gives_way_to_the_projects_own() {
    for (hosts, lifecycle, answers) in [
        ("claude", "{}", true),
        ("codex", "{session: true}", true),
        ("claude", "{session: true}", false),
        ("claude", "{session: false}", false),
    ] {
        let project = Scratch::with(hosts, &format!("lifecycle: {lifecycle}"));
        assert_eq!(!ask(&project, "session-start --host claude --bundled", json!({})).is_null(), answers);
    }
}

#[test]
fn an_edit_to_generated_text_is_refused_with_its_source() {
    let project = watched("workflow: true");
    symlink(".claude/skills", project.root.join("linked")).unwrap();
    let edit = |path: &str, old: &str| refusal(&project, "Edit", json!({"file_path": path, "old_string": old}));
    let write = |content: String| refusal(&project, "Write", json!({"file_path": "CLAUDE.md", "content": content}));
    let patch = "*** Begin Patch\n*** Add File: new.txt\n+a\n*** Update File: AGENTS.md\n-Money is held in cents.\n";
    let refusals = [
        edit(if cfg!(wine) { ".claude/skills/deploy/SKILL.md" } else { "src/../linked/deploy/SKILL.md" }, "Deploy"),
        edit(".claude/skills/hw-implement/SKILL.md", "x"),
        edit(".hostwright/method.md", "x"),
        edit("CLAUDE.md", "held in cents"),
        write("Only mine.\n".into()),
        refusal(&project, "apply_patch", json!({"command": patch})),
    ];
    insta::assert_snapshot!(refusals.map(Option::unwrap).join("\n"));
    assert_eq!(edit("CLAUDE.md", "My own line."), None);
    assert_eq!(write(project.read("CLAUDE.md") + "More of mine.\n"), None);
    assert_eq!(edit(".claude/settings.json", "{"), None);
    assert_eq!(edit(".claude/skills/mine/SKILL.md", ""), None);
    assert_eq!(refusal(&project, "Read", json!({"file_path": ".claude/skills/deploy/SKILL.md"})), None);
}

#[test]
fn a_write_outside_the_tasks_scope_is_refused() {
    let project = watched("");
    project.put("src/kept.txt", "");
    symlink("..", project.root.join("src/up")).unwrap();
    let write = |path: &str| refusal(&project, "Write", json!({"file_path": project.root.join(path)}));
    project.run("task start demo --scope src/** --scope *.md --scope app/[id]").exits(0);
    for path in ["src/a/b.rs", "README.md", "app/[id]/page.tsx", ".hostwright/plan.md", ".hostwright/state/review.md"] {
        assert_eq!(write(path), None, "{path}");
    }
    let through_link = cfg!(not(wine)).then_some("src/up/b.rs");
    for path in ["srcs/a.rs", "docs/a.md", "src/../b.rs", "../elsewhere.md"].into_iter().chain(through_link) {
        assert!(write(path).unwrap().contains("outside the scope of the task `demo`"), "{path}");
    }
    project.run("task finish").exits(0);
    assert_eq!(write("docs/a.md"), None);
}

#[test]
fn a_command_may_repeat_only_while_something_changes() {
    let project = watched("");
    let run = |command: &str| refusal(&project, "Bash", json!({"command": command})).is_some();
    let four_times = |command| [(); 4].map(|()| run(command));
    assert_eq!(four_times("make"), [false, false, false, true]);
    project.put("fixed.txt", "");
    assert_eq!(four_times("make"), [false, false, false, true]);
    assert!(!run("make clean") && !run("make"));
    assert_eq!(four_times("sleep 5; make"), [false; 4]);
}

#[test]
fn an_adapter_can_have_a_protocol_of_its_own() {
    let project = Scratch::with("acme", ALL_ON);
    project.source("adapters/acme/adapter.yaml", "{version: 1, id: acme, name: Acme}");
    let tools = "tool: [payload.call.name]\ntools: [{names: [put], paths: [payload.call.files]}]";
    project
        .source("adapters/acme/hook.yaml", format!("version: 1\n{tools}\nreplies: {{before-tool: {{no: [$text]}}}}"));
    project.run("task start demo --scope src").exits(0);
    let reply = ask(&project, "before-tool --host acme", json!({"call": {"name": "put", "files": ["src/a", "b"]}}));
    assert!(reply["no"][0].as_str().unwrap().starts_with("`b` is outside"));
    project.source("adapters/acme/hook.yaml", "version: 1\ntool: ['payload.(']\n");
    project.run("lint").exits(1).says("hook.yaml:2");
}

#[test]
fn init_switches_hooks_on_with_entries_that_never_change() {
    let project = Scratch::new();
    project.run("init --yes --hosts codex --stop-hook").exits(0);
    assert!(!project.read(".codex/hooks.json").contains("SessionStart"));
    project.replace(".hostwright/config.yaml", "stop: true", "stop: true\n  session: false # mine");
    project.run("init --session-hook --watchdog").exits(0);
    assert!(project.read(".hostwright/config.yaml").contains("session: true # mine"));
    insta::assert_snapshot!(project.read(".codex/hooks.json"));
}

#[test]
fn hosts_with_protocols_of_their_own_are_answered_in_them() {
    let project = watched("");
    project.run("task start demo --scope src").exits(0);
    let edit = |name: &str, input: Value| json!({"tool_name": name, "tool_input": input});
    for (host, payload, verdict) in [
        ("cursor", edit("Write", json!({"file_path": "b"})), Some(("/permission", "deny"))),
        ("goose", edit("edit", json!({"path": "b"})), Some(("/decision", "block"))),
        ("vibe", edit("file_system.write_file", json!({"path": "b"})), Some(("/decision", "deny"))),
        ("openhands", edit("file_editor", json!({"path": "b", "command": "create"})), Some(("/decision", "deny"))),
        ("openhands", edit("file_editor", json!({"path": "b", "command": "view"})), None),
        (
            "augment",
            edit("remove-files", json!({"file_paths": ["b"]})),
            Some(("/hookSpecificOutput/permissionDecision", "deny")),
        ),
        (
            "antigravity",
            json!({"toolCall": {"name": "write_to_file", "args": {"TargetFile": "b"}}}),
            Some(("/decision", "deny")),
        ),
    ] {
        let reply = ask(&project, &format!("before-tool --host {host}"), payload);
        match verdict {
            Some((at, word)) => assert_eq!(reply.pointer(at), Some(&json!(word)), "{host}"),
            None => assert_eq!(reply, Value::Null, "{host}"),
        }
    }
    assert!(project.feed("hook session-start --host kiro", "{}").stdout.starts_with("hostwright status\nTask:"));
    project
        .feed("hook before-tool --host kiro", edit("fs_write", json!({"path": "b"})).to_string())
        .exits(2)
        .says("outside");
    project.config("goose", ALL_ON);
    project.run("sync").exits(0).says("goose cannot take");
}
