//! A user's hook: its entry in each host, what its command gets, and what the host is answered.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::scratch::{Run, Scratch};
use crate::session::feed;

/// Appends its input to a file in the folder where it starts.
const LOG: &str = "cat >> inputs.log";
const PATCH: &str = "*** Begin Patch\n*** Add File: a.txt\n+one\n*** Update File: db/b.sql\n@@\n-old\n+new\n\
                     *** Delete File: c.txt\n*** End Patch\n";

fn hooked(hosts: &str, hooks: Value) -> Scratch {
    let project = Scratch::with(hosts, &format!("hooks: {hooks}"));
    project.commit();
    project.sync();
    project
}

fn settings(project: &Scratch, path: &str) -> Value {
    serde_json::from_str(&project.read(path)).unwrap()
}

/// The first entry for `event` in a file of groups.
fn entry(project: &Scratch, path: &str, event: &str) -> Value {
    settings(project, path)["hooks"][event][0]["hooks"][0].clone()
}

/// A shell with the test's programs on its PATH, but no hostwright.
fn bare_shell(project: &Scratch, line: &Value, folder: &Path) -> Command {
    let mut shell = project.program("sh");
    shell.args(["-c", line.as_str().unwrap()]).current_dir(folder);
    shell
}

fn shell(project: &Scratch, line: &Value, folder: &Path) -> Command {
    let binary_folder = Path::new(env!("CARGO_BIN_EXE_hostwright")).parent().unwrap();
    let mut shell = bare_shell(project, line, folder);
    let others = project.search_path();
    shell.env(
        "PATH",
        std::env::join_paths([binary_folder.into()].into_iter().chain(std::env::split_paths(&others))).unwrap(),
    );
    shell
}

/// `hostwright hook ARGUMENTS --run COMMAND`.
fn call(project: &Scratch, arguments: &str, command: &str, payload: &Value) -> Run {
    let words: Vec<&str> = ["hook"].into_iter().chain(arguments.split(' ')).chain(["--run", command]).collect();
    feed(project.equipped(&words), payload.to_string())
}

/// The JSON that the host gets. Null if there is none.
fn reply(project: &Scratch, arguments: &str, command: &str, payload: &Value) -> Value {
    let run = call(project, arguments, command, payload).exits(0);
    if run.stdout.is_empty() { Value::Null } else { run.json() }
}

/// What the command has got since this was last called.
fn inputs(project: &Scratch) -> Vec<Value> {
    let log = std::fs::read_to_string(project.root.join("inputs.log")).unwrap_or_default();
    project.put("inputs.log", "");
    log.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn tool(name: &str, input: Value) -> Value {
    json!({"tool_name": name, "tool_input": input})
}

fn printing(answer: &Value) -> String {
    format!("echo '{answer}'")
}

#[test]
#[cfg_attr(wine, ignore = "needs sh")]
fn every_hosts_shell_and_editing_tools_arrive_in_one_form() {
    let project = Scratch::with("claude", "");
    let edit = |old: &str, new: &str, path: &str| json!({path: "a.txt", old: "x", new: "y"});
    let replacement = edit("oldString", "newString", "filePath");
    let antigravity = json!({"toolCall": {"name": "edit_file", "args": edit("Target", "Replacement", "Path")}});
    let edits = [
        ("gemini", tool("replace", edit("old_string", "new_string", "file_path"))),
        ("copilot", tool("Edit", edit("old_str", "new_str", "path"))),
        ("copilot", tool("Edit", json!("*** Begin Patch\n*** Update File: a.txt\n-x\n+y\n*** End Patch"))),
        ("copilot-vscode", tool("replace_string_in_file", replacement.clone())),
        ("copilot-vscode", tool("multi_replace_string_in_file", json!({"replacements": [replacement]}))),
        ("opencode", tool("edit", replacement)),
        ("kilo", tool("apply_patch", json!({"patchText": "*** Update File: a.txt\n-x\n+y\n"}))),
        ("pi", tool("edit", json!({"path": "a.txt", "edits": [{"oldText": "x", "newText": "y"}]}))),
        ("droid", tool("Edit", edit("old_str", "new_str", "file_path"))),
        ("goose", tool("edit", edit("before", "after", "path"))),
        ("kiro", tool("str_replace", edit("oldStr", "newStr", "path"))),
        ("cline", json!({"preToolUse": {"toolName": "editor", "parameters": edit("old_text", "new_text", "path")}})),
        ("antigravity", antigravity),
    ];
    for (host, payload) in edits {
        call(&project, &format!("before-tool --host {host} --tool edit"), LOG, &payload).exits(0);
        let [input] = &inputs(&project)[..] else { panic!("{host}: {payload}") };
        let seen = ["file_path", "old_string", "new_string"].map(|key| &input["tool_input"][key]);
        assert_eq!(seen, [&json!(project.root.join("a.txt")), &json!("x"), &json!("y")], "{host}");
        assert_eq!([&input["hook_event_name"], &input["tool_name"]], ["PreToolUse", "Edit"], "{host}");
    }
    let commands = [
        ("cursor", tool("Shell", json!({"command": "ls"}))),
        ("windsurf", tool("exec", json!({"command": "ls"}))),
        ("copilot-vscode", tool("run_in_terminal", json!({"command": "ls"}))),
        ("vibe", tool("file_system.bash", json!({"command": "ls"}))),
        ("amp", json!({"tool_name": "shell_command", "tool_input": {"cmd": "ls"}, "command": {"command": "ls"}})),
        ("cline", json!({"preToolUse": {"toolName": "run_commands", "parameters": {"commands": "[\"ls\"]"}}})),
    ];
    for (host, payload) in commands {
        call(&project, &format!("before-tool --host {host} --tool edit"), LOG, &payload).exits(0);
        call(&project, &format!("before-tool --host {host} --tool shell"), LOG, &payload).exits(0);
        let [input] = &inputs(&project)[..] else { panic!("{host}") };
        assert_eq!([&input["tool_name"], &input["tool_input"]["command"]], ["Bash", "ls"], "{host}");
    }
}

#[test]
#[cfg_attr(wine, ignore = "needs sh")]
fn a_patch_is_one_call_for_each_file_and_one_answer() {
    let project = Scratch::with("codex", "");
    let mut payload = tool("apply_patch", json!({"command": PATCH}));
    payload["turn_id"] = json!("t1");
    assert_eq!(reply(&project, "before-tool --host codex", LOG, &payload), Value::Null);
    let seen = inputs(&project);
    let names: Vec<_> = seen.iter().map(|input| [&input["tool_name"], &input["host_tool_name"]]).collect();
    assert_eq!(names, [["Write", "apply_patch"], ["Edit", "apply_patch"], ["Edit", "apply_patch"]]);
    assert_eq!(
        seen[0]["tool_input"],
        json!({"command": PATCH, "file_path": project.root.join("a.txt"), "content": "one\n"})
    );
    assert_eq!(seen[2]["turn_id"], "t1");

    let about_b = |answer: &str| format!("case $(cat) in *'db/b.sql\",'*) {answer};; esac");
    let refused = reply(&project, "before-tool --host codex", &about_b("echo FROZEN >&2; exit 2"), &payload);
    let denial =
        json!({"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "FROZEN"});
    assert_eq!(refused, json!({"hookSpecificOutput": denial}));
    let approves_b = about_b(&printing(&json!({"decision": "approve"})));
    assert_eq!(reply(&project, "before-tool --host copilot", &approves_b, &tool("Edit", json!(PATCH))), Value::Null);
}

#[test]
#[cfg_attr(wine, ignore = "needs sh")]
fn an_mcp_tool_has_one_name_and_can_be_picked_by_it() {
    let project = Scratch::with("claude", "mcp: {my-db: {command: db}}");
    for (host, name) in [("copilot", "my-db-query"), ("copilot", "mcp_my-db_query"), ("opencode", "my-db_query")] {
        for filter in ["--tool mcp", "--mcp my-db/query", "--mcp my-db/drop", "--mcp other"] {
            call(&project, &format!("before-tool --host {host} {filter}"), LOG, &tool(name, json!({}))).exits(0);
        }
        let names: Vec<Value> = inputs(&project).iter().map(|input| input["tool_name"].clone()).collect();
        assert_eq!(names, ["mcp__my-db__query"; 2], "{name}");
    }
}

#[test]
#[cfg_attr(wine, ignore = "needs sh")]
fn an_answer_is_respelled_and_never_becomes_looser() {
    let project = Scratch::with("claude", "");
    let ls = tool("Bash", json!({"command": "ls"}));
    let said = |keys: Value| printing(&json!({"hookSpecificOutput": keys, "sessionTitle": "t"}));
    let before = |host: &str, command: &str| reply(&project, &format!("before-tool --host {host}"), command, &ls);

    let asks = said(json!({"permissionDecision": "ask", "permissionDecisionReason": "Sure?"}));
    assert_eq!(before("gemini", &asks), json!({"decision": "ask", "reason": "Sure?", "systemMessage": "Sure?"}));
    assert_eq!(before("codex", &asks)["hookSpecificOutput"]["permissionDecision"], "deny");
    assert_eq!(before("cursor", &asks)["permission"], "deny");
    assert_eq!(before("windsurf", "exit 2"), json!({"decision": "block", "reason": "Blocked by a project hook."}));
    call(&project, "before-tool --host kiro", "echo NO >&2; exit 2", &ls).exits(2).says("NO");

    // Codex would take the whole answer for a failure if it had `allow` alone, or a key that it does not know.
    assert_eq!(before("codex", &said(json!({"permissionDecision": "allow"}))), Value::Null);
    assert_eq!(before("claude", &said(json!({}))), json!({"sessionTitle": "t"}));

    let rewrites = said(json!({"updatedInput": {"command": "ls -l"}}));
    assert_eq!(before("gemini", &rewrites)["hookSpecificOutput"]["tool_input"], json!({"command": "ls -l"}));
    let refusal = before("goose", &rewrites);
    assert!(refusal["decision"] == "block" && refusal["reason"].as_str().unwrap().contains("ls -l"));
    assert_eq!(before("windsurf", &printing(&json!({"continue": false, "stopReason": "End."})))["reason"], "End.");

    let context = |event: &str, command: &str| reply(&project, &format!("{event} --host cursor"), command, &ls);
    assert_eq!(context("session-start", "echo 'Frozen é.'"), json!({"additional_context": "Frozen é."}));
    assert_eq!(context("after-tool", "echo Lint. >&2; exit 2"), json!({"additional_context": "Lint."}));
    assert_eq!(context("prompt", "echo No. >&2; exit 2"), json!({"continue": false, "user_message": "No."}));
    assert_eq!(context("stop", "echo More. >&2; exit 2"), json!({"followup_message": "More."}));
}

#[test]
#[cfg_attr(wine, ignore = "needs sh")]
fn a_stop_hook_may_block_eight_times_in_a_row() {
    let project = Scratch::with("claude", "");
    let objects = format!("{LOG}; echo Not yet. >&2; exit 2");
    let blocks = |host: &str, active: Value| {
        let payload = json!({"session_id": "s", "stop_hook_active": active});
        reply(&project, &format!("stop --host {host}"), &objects, &payload)["decision"] == "block"
    };
    let eight_then = |rest: &[bool]| [&[true; 8], rest].concat();
    let codex: Vec<bool> = (0..10).map(|turn| blocks("codex", json!(turn > 0))).collect();
    assert_eq!(codex, eight_then(&[false, false]));
    assert!(blocks("codex", json!(false)));
    inputs(&project);
    let subagents = json!({"parent_session_id": "s"});
    assert_eq!(reply(&project, "stop --host vibe", &objects, &subagents), Value::Null);
    // Goose never says that a turn is an extra one, and Gemini forgets it after a tool call.
    for (host, active) in [("goose", Value::Null), ("gemini", json!(false))] {
        let verdicts: Vec<bool> = (0..10).map(|_| blocks(host, active.clone())).collect();
        assert_eq!(verdicts, eight_then(&[false, true]), "{host}");
        let told: Vec<bool> = inputs(&project).iter().map(|input| input["stop_hook_active"] == true).collect();
        assert_eq!(told, [&[false], &eight_then(&[false])[..]].concat(), "{host}");
    }
}

#[test]
fn two_stop_hooks_cannot_keep_each_other_going() {
    for order in [["exit 2", "exit 2 # late"], ["exit 2 # late", "exit 2"]] {
        let project = Scratch::with("claude", "");
        let is_blocked = |stop: &usize| {
            let hooks = order.iter().filter(|line| *stop > 0 || !line.contains("late"));
            hooks.filter(|line| reply(&project, "stop --host goose", line, &json!({})) != Value::Null).count() > 0
        };
        assert!((8..20).contains(&(0..20).take_while(is_blocked).count()), "{order:?}");
    }
}

#[test]
#[cfg_attr(wine, ignore = "needs sh")]
fn a_hook_that_fails_is_named_and_blocks_nothing() {
    let project = Scratch::with("claude", "");
    project.put("guard.sh", "exit 2\n");
    let ls = tool("Bash", json!({"command": "ls"}));
    for (command, cause) in [
        ("no-such-program", "`no-such-program` is not on PATH"),
        ("cd . && sh -e gone.sh", "gone.sh"),
        ("./guard.sh", "`./guard.sh` is not executable"),
        ("echo Broken. >&2; exit 1", "Broken."),
        ("echo '{\"decision\":'", "not valid JSON"),
        ("sleep 30", "its time ran out"),
    ] {
        let answer = reply(&project, "before-tool --host gemini --timeout 1", command, &ls);
        assert!(answer["systemMessage"].as_str().unwrap().contains(cause), "{answer}");
        assert_eq!(answer.as_object().unwrap().len(), 1);
    }
    assert_eq!(reply(&project, "before-tool --host gemini", "sh gone.sh || exit 2", &ls)["decision"], "deny");
    let told = reply(&project, "before-tool --host copilot", "no-such-program", &ls);
    assert!(told["additionalContext"].as_str().unwrap().contains("no-such-program"));
}

#[test]
#[cfg_attr(wine, ignore = "needs sh")]
fn what_a_hook_leaves_running_is_neither_awaited_nor_killed() {
    let project = Scratch::with("claude", "");
    let waits_for_us = "(until [ -e go ]; do sleep 0.05; done; echo > alive) & echo Started.";
    let answer = reply(&project, "session-start --host cursor --timeout 60", waits_for_us, &json!({}));
    assert_eq!(answer, json!({"additional_context": "Started."}));
    project.put("go", "");
    for _ in 0..600 {
        if project.has("alive") {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    panic!("the process in the background was ended");
}

#[test]
#[cfg_attr(wine, ignore = "needs sh")]
fn a_script_with_crlf_line_ends_runs_as_it_would_with_lf() {
    let project = Scratch::with("claude", "");
    project.put("my tools/reason", "FROZEN");
    project.put("my tools/guard.sh", "if true; then\r\n  cat \"$(dirname \"$0\")/reason\" >&2\r\n  exit 2\r\nfi\r\n");
    let before = project.everything();
    let answer = reply(&project, "before-tool --host gemini", "sh \"$PWD/my tools/guard.sh\"", &json!({}));
    assert_eq!(answer, json!({"decision": "deny", "reason": "FROZEN"}));
    assert!(project.everything() == before);
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn a_command_reaches_the_shell_unchanged_through_each_kind_of_line() {
    let text = r#"a "b" $c `d` \e 50%20 é “f”"#;
    let run = format!("printf %s '{text}' > said.txt\necho \"$CLAUDE_PROJECT_DIR\" > root.txt");
    let project = hooked("codex, gemini, qwen", json!([{"event": "before-tool", "run": run}]));
    project.put("web/index.js", "");
    for (path, event) in [
        (".codex/hooks.json", "PreToolUse"),
        (".gemini/settings.json", "BeforeTool"),
        (".qwen/settings.json", "PreToolUse"),
    ] {
        project.put("said.txt", "");
        feed(shell(&project, &entry(&project, path, event)["command"], &project.root.join("web")), "{}").exits(0);
        assert_eq!(project.read("said.txt"), text, "{path}");
        assert_eq!(project.read("root.txt").trim(), project.root.to_str().unwrap());
    }
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn a_command_starts_in_the_agents_worktree_and_in_no_other_repository() {
    let project = hooked("claude", json!([{"event": "after-tool", "run": "echo >> ran", "windows": "x"}]));
    project.commit();
    project.git("worktree add -q trees/fix");
    project.git("init -q vendor/other");
    project.put("vendor/other/.hostwright/config.yaml", "version: 1\nhosts: []\n");
    project.put("trees/fix/src/a", "");
    let line = &entry(&project, ".claude/settings.json", "PostToolUse")["command"];
    for (cwd, expected) in [("trees/fix/src", "trees/fix/ran"), ("vendor/other", "ran")] {
        let mut shell = shell(&project, line, &project.root.join(cwd));
        shell.env("CLAUDE_PROJECT_DIR", &project.root);
        feed(shell, json!({"cwd": project.root.join(cwd)}).to_string()).exits(0);
        assert_eq!(project.read(expected), "\n");
    }
    // A host without a variable for the root may start in such a repository too.
    project.git("init -q vendor/bare");
    feed(shell(&project, line, &project.root.join("vendor/bare")), "{}").exits(0);
    assert!(project.read("ran") == "\n\n" && !project.has("vendor/other/ran"));
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn an_entry_is_plain_where_the_host_needs_no_translation() {
    let project = hooked("claude", json!([{"event": "before-tool", "tool": "shell", "run": "cat reason >&2; exit 2"}]));
    project.put("reason", "FROZEN");
    project.put("web/index.js", "");
    let hooks = settings(&project, ".claude/settings.json")["hooks"].clone();
    assert!(!hooks.to_string().contains("hostwright hook") && hooks["PreToolUse"][0]["matcher"] == "Bash|PowerShell");
    let line = &hooks["PreToolUse"][0]["hooks"][0]["command"];
    project.commit();
    project.git("worktree add -q trees/fix");
    project.put("trees/fix/reason", "IN_THE_WORKTREE");
    project.git("init -q vendor/other");
    project.put("vendor/other/reason", "STRANGER");
    project.put("vendor/other/.hostwright/config.yaml", "");
    for (cwd, reason) in
        [("web", "FROZEN"), ("trees/fix/web", "IN_THE_WORKTREE"), ("vendor/other", "FROZEN"), ("..", "FROZEN")]
    {
        let mut shell = bare_shell(&project, line, &project.root.join(cwd));
        shell.env("CLAUDE_PROJECT_DIR", &project.root);
        feed(shell, "{}").exits(2).says(reason);
    }

    // Below the top of a checkout, git would name another folder.
    project.put("web/.hostwright/config.yaml", project.read(".hostwright/config.yaml"));
    project.run("-C web sync").exits(0);
    assert!(project.read("web/.claude/settings.json").contains("hostwright hook before-tool"));
    std::fs::remove_dir_all(project.root.join(".git")).unwrap();
    project.run("check").exits(0);
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn hosts_that_share_an_entry_each_get_their_own_answer() {
    let guard = json!({"event": "before-tool", "tool": "shell", "run": "exit 2"});
    let project = hooked("claude, copilot, cursor", json!([guard]));
    assert!(!project.has(".cursor/hooks.json") && !project.has(".github/hooks/hostwright.json"));
    let answer = |key: &str, mut payload: Value, name: &str| {
        payload["tool_name"] = json!(name);
        let line = &entry(&project, ".claude/settings.json", "PreToolUse")[key];
        feed(shell(&project, line, &project.root), payload.to_string()).exits(0).stdout
    };
    let in_cursor = json!({"cursor_version": "3"});
    assert!(answer("command", json!({}), "Bash").starts_with(r#"{"hookSpecificOutput""#));
    assert!(answer("command", in_cursor.clone(), "Shell").starts_with(r#"{"permission":"deny""#));
    assert!(answer("bash", json!({}), "run_in_terminal").starts_with(r#"{"permissionDecision":"deny""#));
    assert_eq!(answer("bash", json!({}), "manage_todo_list"), "");

    // A host with an entry of its own does not run the shared one too.
    let mut own = guard;
    own["plain"] = json!(["cursor", "copilot"]);
    project.config("claude, copilot, cursor", &format!("hooks: [{own}]"));
    project.sync();
    assert_eq!(settings(&project, ".cursor/hooks.json")["hooks"]["preToolUse"][0]["command"], "exit 2");
    assert_eq!([answer("command", in_cursor, "Shell"), answer("bash", json!({}), "Bash")], ["", ""]);
    assert!(!project.run("doctor").stdout.contains("twice"));
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn windows_gets_its_own_command_under_the_hosts_key_or_beside_the_other() {
    let project =
        hooked("codex, gemini", json!([{"event": "stop", "run": "echo > unix", "windows": "echo > windows"}]));
    let codex = entry(&project, ".codex/hooks.json", "Stop");
    feed(shell(&project, &codex["commandWindows"], &project.root), "{}").exits(0);
    assert!(project.has("windows") && !project.has("unix"));
    let gemini = &entry(&project, ".gemini/settings.json", "AfterAgent")["command"];
    assert_eq!(gemini, r#"hostwright hook stop --host gemini --run "echo > unix" --windows "echo > windows"; exit 0"#);
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn without_hostwright_no_line_refuses_and_the_start_of_a_session_says_so() {
    let project = hooked("copilot, codex", json!([{"event": "before-tool", "run": "exit 2"}]));
    let fire = |path: &str, event: &str| {
        let mut shell = bare_shell(&project, &entry(&project, path, event)["command"], &project.root);
        shell.env("COPILOT_PROJECT_DIR", &project.root);
        feed(shell, "{}")
    };
    assert_eq!(fire(".github/hooks/hostwright.json", "PreToolUse").exits(0).stdout, "");
    fire(".github/hooks/hostwright.json", "SessionStart").exits(2).says("hostwright");
    assert!(fire(".codex/hooks.json", "PreToolUse").exits(0).json()["systemMessage"].is_string());
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn several_hooks_in_one_call_give_one_answer() {
    let hooks = json!([
        {"event": "before-tool", "tool": "shell", "run": "echo ONE >&2; exit 2"},
        {"event": "before-tool", "tool": "edit", "run": "echo EDIT >&2; exit 2"},
        {"event": "before-tool", "run": "echo TWO --and >&2; exit 2"},
    ]);
    let project = hooked("cline", hooks);
    project.replace(".clinerules/hooks/PreToolUse", "\n", "\r\n");
    let payload = json!({"preToolUse": {"toolName": "run_commands", "parameters": {"commands": "[\"ls\"]"}}});
    let run = feed(shell(&project, &json!("sh .clinerules/hooks/PreToolUse"), &project.root), payload.to_string());
    assert_eq!(run.exits(0).json(), json!({"cancel": true, "errorMessage": "ONE\n\nTWO --and"}));
}

#[test]
fn an_imported_hook_keeps_its_entry_until_its_source_changes() {
    let command = |line: &str| json!({"type": "command", "command": line});
    let claude = json!({"hooks": {"PreToolUse": [
        {"matcher": "Write|Edit", "hooks": [command("\"$CLAUDE_PROJECT_DIR\"/a.py"), command("./b.sh")]},
        {"matcher": "Bash|Edit|Write", "hooks": [command("./c.sh")]},
    ]}});
    let named = json!({"name": "mine", "type": "command", "command": "$GEMINI_PROJECT_DIR/d.sh", "timeout": 1500});
    let gemini = json!({"context": {"fileName": ["AGENTS.md"]}, "hooks": {"AfterAgent": [{"hooks": [named]}]}});
    let codex = json!({"hooks": {"Stop": [{"hooks": [
        {"type": "command", "command": "\"$(git rev-parse --show-toplevel)\"/e.sh", "commandWindows": "e.ps1"},
    ]}]}});
    for (host, path, original) in [
        ("claude", ".claude/settings.json", &claude),
        ("gemini", ".gemini/settings.json", &gemini),
        ("codex", ".codex/hooks.json", &codex),
    ] {
        let project = Scratch::with(&format!("{host}, pi"), "");
        let text = format!("{original:#}\n");
        project.put(path, &text);
        project.run("import").exits(0);
        project.sync();
        assert_eq!(project.read(path), text);
        assert!(project.read(".pi/extensions/hostwright.js").contains("--host pi"));
        project.run("uninstall").exits(0);
        assert_eq!(project.read(path), text);
    }

    // A guest with a key of its own gets its translation there, for as long as hostwright is in use.
    let project = Scratch::with("claude, copilot", "");
    let text = format!("{claude:#}\n");
    project.put(".claude/settings.json", &text);
    project.run("import").exits(0);
    project.sync();
    let shared = entry(&project, ".claude/settings.json", "PreToolUse");
    assert_eq!(shared["command"], claude["hooks"]["PreToolUse"][0]["hooks"][0]["command"]);
    assert_eq!(
        shared["bash"],
        r#"hostwright hook before-tool --host copilot --tool edit --run "%22%24PWD%22/a.py"; exit 0"#
    );
    assert!(!settings(&project, ".claude/settings.json")["hooks"]["PreToolUse"][1].to_string().contains("--tool"));
    let with_guest = project.read(".claude/settings.json");
    for _ in 0..2 {
        project.run("uninstall").exits(0);
        assert_eq!(project.read(".claude/settings.json"), text);
        project.sync();
        assert_eq!(project.read(".claude/settings.json"), with_guest);
    }
    assert!(!project.run("remove host copilot").exits(0).stderr.contains("stays in force"));
    assert_eq!(project.read(".claude/settings.json"), text);

    let project = Scratch::with("claude, cursor", "");
    project.put(".claude/settings.json", claude.to_string());
    project.run("import").exits(0).says("cursor cannot take `plain`");
    project.replace(".hostwright/config.yaml", "./b.sh", "./changed.sh");
    project.sync();
    let groups = &settings(&project, ".claude/settings.json")["hooks"]["PreToolUse"];
    assert_eq!(groups[0], json!({"matcher": "Write|Edit", "hooks": [claude["hooks"]["PreToolUse"][0]["hooks"][0]]}));
    assert!(groups.to_string().contains("./changed.sh") && !groups.to_string().contains("./b.sh"));

    // What was imported outlives an uninstall, even after it has been translated.
    project.source("config.yaml", project.read(".hostwright/config.yaml").replace("    plain:\n      - claude\n", ""));
    project.sync();
    assert!(project.read(".claude/settings.json").contains("--host cursor"));
    project.run("uninstall").exits(0);
    let left = project.read(".claude/settings.json");
    assert!(
        ["a.py", "./changed.sh", "./c.sh"].iter().all(|script| left.contains(script)) && !left.contains("hostwright"),
        "{left}"
    );
}

#[test]
fn a_hook_that_moves_between_a_hosts_files_keeps_the_spelling_that_decides_its_payload() {
    let project = Scratch::with("copilot", "");
    let original = json!({"type": "command", "bash": "./a.sh", "powershell": "./a.ps1", "timeoutSec": 5});
    project.put(".github/hooks/mine.json", json!({"version": 1, "hooks": {"preToolUse": [original]}}).to_string());
    project.run("import").exits(0);
    project.sync();
    assert_eq!(settings(&project, ".github/hooks/hostwright.json")["hooks"], json!({"preToolUse": [original]}));
    assert!(!project.has(".github/hooks/mine.json") && project.read(".hostwright/config.yaml").contains("windows:"));
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn doctor_fires_each_route_and_runs_no_script() {
    let hooks = json!([{"event": "before-tool", "run": "echo > ran"}, {"event": "stop", "run": "./gone.sh"}]);
    let project = hooked("codex", hooks);
    let doctor = || Run::from(project.equipped(&["doctor"]).output().unwrap()).exits(0);
    doctor().says("`hostwright` is not on PATH, so hooks do nothing in codex").says("`./gone.sh` does not exist");
    project.stand_in("hostwright", "echo 'unexpected argument' >&2");
    doctor().says("does not answer the calls of the hooks");
    project.stand_in("hostwright", &format!("exec '{}' \"$@\"", env!("CARGO_BIN_EXE_hostwright")));
    let said = doctor().says("`ask` refuses").stdout;
    assert!(!said.contains("arrives without") && !said.contains("does not answer") && !project.has("ran"));

    project.run("eject host codex").exits(0);
    let broken = "version: 1\ntools: []\nsamples: {edit: {tool_name: apply_patch}}\n";
    project.source("adapters/codex/hook.yaml", broken);
    doctor().says("the kind `edit` arrives without `file_path`");
}

#[test]
#[cfg_attr(windows, ignore = "needs a shell script in a program's place")]
fn each_built_in_host_understands_its_own_samples() {
    let project = Scratch::new();
    let hosts = project.ids("hosts").join(", ");
    project.config(
        &hosts,
        "hooks: [{event: before-tool, run: 'true'}, {event: prompt, run: 'true'}, {event: stop, run: 'true'}]",
    );
    let warnings = project.sync().stderr;
    project.stand_in("hostwright", &format!("exec '{}' \"$@\"", env!("CARGO_BIN_EXE_hostwright")));
    let report = Run::from(project.equipped(&["doctor", "--format", "json"]).output().unwrap()).json();
    let mut fired = 0;
    for host in report["hosts"].as_array().unwrap() {
        for hook in host["hooks"].as_array().unwrap() {
            let (id, gaps) = (host["id"].as_str().unwrap(), hook["gaps"].to_string());
            assert!(!gaps.contains("arrives without") && !gaps.contains("does not answer"), "{id}: {gaps}");
            // A sync reads no protocol, so the dialect must say the same.
            let label = hook["hook"].as_str().unwrap();
            let is_about_it =
                |line: &str| line.contains(id) && line.contains(label) && line.contains("cannot be refused");
            assert!(!gaps.contains("stops nothing") || warnings.lines().any(is_about_it), "{id}: {label}");
            fired += 1;
        }
    }
    assert!(fired > 40);
}
