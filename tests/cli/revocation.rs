//! What leaves the sources stops being in force, or the run fails.

use std::fs;

use serde_json::{Value, json};

use crate::scratch::Scratch;

const SETTINGS: &str = ".claude/settings.json";
const GRANTS: &str = "permissions: {allow: [{shell: REVOKED}, {shell: ls}]}";
const FEWER: &str = "permissions: {allow: [{shell: ls}]}";

fn revoke(project: &Scratch) {
    project.config("claude", FEWER);
    project.sync();
    assert!(project.holding("REVOKED").is_empty() && project.read(SETTINGS).contains("ls"));
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn a_grant_leaves_an_ignored_file_that_someone_has_added_by_force() {
    for syncs_after_adding in [true, false] {
        let project = Scratch::with("claude", GRANTS);
        project.put(".gitignore", ".claude/\n");
        project.sync();
        project.commit();
        project.git(&format!("add --force {SETTINGS}"));
        if syncs_after_adding {
            project.sync();
        }
        project.commit();
        let clone = project.fresh_clone();
        clone.run("check").exits(0);
        revoke(&clone);
    }
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn a_grant_leaves_after_the_state_or_the_manifest_was_deleted() {
    let project = Scratch::with("claude", GRANTS);
    project.put(".gitignore", ".claude/\n");
    project.sync();
    fs::remove_dir_all(project.root.join(".hostwright/state")).unwrap();
    revoke(&project);
    assert!(project.publishing("state-copy").is_empty() && !project.git("status --porcelain -uall").contains("state"));
    project.run("uninstall").exits(0);
    assert!(!project.has(".hostwright/state-copy") && !project.has(".claude"));

    project.config("claude", GRANTS);
    project.sync();
    project.commit();
    project.git("clean -fdxq .hostwright");
    revoke(&project);

    let project = Scratch::with("claude", GRANTS);
    project.sync();
    fs::remove_file(project.root.join(".hostwright/manifest.json")).unwrap();
    project.sync();
    revoke(&project);
}

#[test]
fn a_grant_that_the_user_had_first_stays_and_they_are_told() {
    let project = Scratch::with("claude", GRANTS);
    project.sync();
    project.run("uninstall").exits(0);
    project.put(SETTINGS, r#"{"permissions": {"allow": ["Bash(REVOKED *)"]}}"#);
    project.sync();
    project.config("claude", FEWER);
    project.sync().says("stays in force");
    assert_eq!(project.holding("REVOKED"), [SETTINGS]);
}

fn edit_group(project: &Scratch, edit: impl Fn(&mut Value)) {
    let mut settings: Value = serde_json::from_str(&project.read(SETTINGS)).unwrap();
    edit(&mut settings["hooks"]["PreToolUse"][0]["hooks"]);
    project.put(SETTINGS, serde_json::to_string_pretty(&settings).unwrap());
}

fn guarded(more: &str) -> String {
    format!("hooks: [{{event: before-tool, tool: shell, run: ./OURS{more}}}]")
}

fn with_users_hook_in_our_group() -> Scratch {
    let project = Scratch::with("claude", &guarded(""));
    project.sync();
    edit_group(&project, |hooks| {
        hooks.as_array_mut().unwrap().insert(0, json!({"type": "command", "command": "./MINE"}))
    });
    project
}

fn counts(project: &Scratch) -> [usize; 2] {
    ["./OURS", "./MINE"].map(|command| project.read(SETTINGS).matches(command).count())
}

#[test]
fn a_hook_beside_the_users_own_follows_its_source() {
    let project = with_users_hook_in_our_group();
    project.refuses("sync", 0);
    project.config("claude", &guarded(", timeout: 77"));
    project.sync();
    assert!(counts(&project) == [1, 1] && project.read(SETTINGS).contains("77"));

    for command in ["sync", "uninstall"] {
        let project = with_users_hook_in_our_group();
        project.config("claude", "");
        project.run(command).exits(0);
        assert_eq!(counts(&project), [0, 1]);
    }
}

#[test]
fn a_removed_hook_that_was_edited_fails_the_run_and_force_takes_only_that() {
    let alone = Scratch::with("claude", &guarded(""));
    alone.sync();
    for (project, position) in [(alone, 0), (with_users_hook_in_our_group(), 1)] {
        edit_group(&project, |hooks| hooks[position]["timeout"] = 5.into());
        project.config("claude", FEWER);
        project.refuses("sync", 1).says("no longer generated");
        project.run("sync --force").exits(0);
        assert_eq!(counts(&project), [0, position]);
    }
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn a_folder_rule_follows_a_move_or_goes_with_its_source() {
    for new_rule in [Some("---\ndir: apps/site\n---\nNEW"), Some("---\ndir: api\n---\nNEW"), None] {
        let project = Scratch::with("claude, codex", "");
        project.put("web/AGENTS.md", "Mine.\n");
        project.put("api/main.go", "");
        project.put("apps/.keep", "");
        project.source("rules/web.md", "---\ndir: web\n---\nOLD");
        project.sync();
        project.commit();
        project.git("mv web apps/site");
        match new_rule {
            Some(text) => project.source("rules/web.md", text),
            None => fs::remove_file(project.root.join(".hostwright/rules/web.md")).unwrap(),
        }
        project.sync();
        assert!(project.holding("OLD").is_empty() && project.holding("NEW").is_empty() == new_rule.is_none());
        project.run("uninstall").exits(0);
        assert!(project.read("apps/site/AGENTS.md") == "Mine.\n" && !project.has("apps/site/CLAUDE.md"));
    }
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn a_generated_file_that_the_manifest_has_lost_fails_the_run() {
    let project = Scratch::with("claude, codex", "");
    project.put(".claude/skills/mine/SKILL.md", "Says that a file is Generated by hostwright.");
    project.sync();
    project.commit();
    project.config("claude, codex", "permissions: {deny: [{shell: LOST}]}");
    project.source("skills/lost.md", "LOST");
    project.source("rules/lost.md", "LOST");
    project.sync();
    fs::remove_file(project.root.join(SETTINGS)).unwrap();
    project.git("checkout -- .hostwright");
    project.git("clean -fdq .hostwright");
    project.refuses("check", 1);
    let run = project.refuses("sync", 1);
    assert_eq!(run.stderr.matches("the manifest does not list it").count(), project.holding("LOST").len(), "{run}");
    project.run("sync --force").exits(0);
    assert!(project.holding("LOST").is_empty() && project.has(".claude/skills/mine/SKILL.md"));
}

#[test]
fn a_sync_or_an_import_after_an_uninstall_says_nothing_twice() {
    for command in ["sync", "import"] {
        let project = Scratch::with("copilot", "");
        project.put("CLAUDE.md", "# Shop\n\nOUR_WORDS\n");
        project.put(".claude/skills/ship/SKILL.md", "---\nname: ship\ndescription: Ship\n---\nShip.\n");
        project.put(SETTINGS, r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "./DONE"}]}]}}"#);
        for step in ["import", "uninstall", command, "check"] {
            project.run(step).exits(0);
        }
        assert_eq!(project.read("CLAUDE.md").matches("OUR_WORDS").count(), 1);
        assert_eq!(project.read(SETTINGS).matches(r#""command": "./DONE""#).count(), 1);
        project.config("claude, copilot", "");
        project.sync();
        assert!(project.holding("./DONE").is_empty());
    }
}
