//! A slip of the hand never drops a limit, and never changes what other text means.

use crate::scratch::Scratch;

#[test]
fn a_slip_that_would_drop_a_limit_is_an_error_at_its_line() {
    for (kind, text, line) in [
        ("agents", "---\ntools: []\n---\n", 2),
        ("agents", "---\ntools:\n---\n", 2),
        ("agents", "---\ntools: ''\nprofile: read-only\n---\n", 2),
        ("agents", "---\nprofile:\n---\n", 2),
        ("agents", "---\ntool: [read]\n---\n", 2),
        ("agents", "---\nallowed-tools: Read\n---\n", 2),
        ("agents", "---\nreadonly: true\n---\n", 2),
        ("agents", "<!-- MIT -->\n---\ndescription: A\nprofile: read-only\n---\n", 4),
        ("agents", "---\ndescription: A\n  tools: [read]\n---\n", 3),
        ("agents", "---\ndescription: >\n  A\n  tools: [read]\n---\n", 4),
        ("agents", "  ---\n  tools: [read]\n  ---\n", 2),
        ("agents", "---\ndescription: A\n---\ntools: [read]\n---\n", 4),
        ("rules", "---\npath: src/**\n---\n", 2),
        ("agents", "---\ntool: [read]\nprofile: scoped-write\n---\n", 2),
        ("agents", "+++\ntools = ['read']\n+++\n", 2),
        ("agents", "```yaml\ntools: [read]\n```\n", 2),
        ("agents", "---\ntols: [read]\n---\n", 2),
        ("rules", "---\ndirs: src\n---\n", 2),
        ("rules", "<!-- MIT -->\n---\npath: src/**\n---\n", 3),
        ("rules", "---\ndescription: A\n  path: src/**\n---\n", 3),
        ("rules", "---\nglob: src/**\n---\n", 2),
        ("rules", "---\nfiles: src/**\n---\n", 2),
        ("rules", "---\npaths: []\n---\n", 2),
        ("rules", "---\npaths:\n---\n", 2),
        ("rules", "---\ndescription: A\n paths:\n  - src/**\n---\n", 3),
        ("rules", "# Licence\n---\npaths: [src/**]\n---\n", 3),
        ("rules", "--\npaths: [src/**]\n--\n", 2),
        ("rules", "—\npaths: [src/**]\n—\n", 2),
        ("rules", "paths: [src/**]\n---\n", 1),
        ("skills", "---\nhost: claude\n---\n", 2),
        ("commands", "// x\n---\nhosts: [claude]\n---\n", 3),
    ] {
        let project = Scratch::with("claude", "");
        project.source(&format!("{kind}/a.md"), format!("{text}Body.\n"));
        project.refuses("sync", 2).says(&format!("{kind}/a.md:{line}:")).says("help");
    }
}

#[test]
fn text_that_only_resembles_one_is_none() {
    for (kind, text) in [
        ("rules", "Write a rule so:\n\n```md\n---\npaths: [src/**]\n---\n```\n"),
        ("rules", "paths: use pathlib for them\n\n"),
        ("agents", "---\ndescription: |\n  Reviews.\n  Tools: mostly grep\n---\n"),
        ("rules", "Tools: we use these.\n\n---\n\nPaths: relative.\n"),
        ("rules", "---\nglobs:\nalwaysApply: true\n---\n"),
        ("rules", "---\nglobs: src/**\nalwaysApply: false\n---\n"),
        ("agents", "---\noverrides:\n  claude:\n    tools: Read\n---\n"),
        ("skills", "---\nmetadata:\n  hosts: any\n---\n"),
    ] {
        let project = Scratch::with("claude", "");
        project.source(&format!("{kind}/a.md"), format!("{text}BODY\n"));
        project.sync();
        assert_eq!(project.holding("BODY").len(), 1);
    }
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn a_shared_sources_item_with_a_slip_is_left_out() {
    let standards = crate::teams::upstream(&[("agents/a.md", "---\ntools: []\n---\nAGENT"), ("rules/a.md", "RULE")]);
    let project = Scratch::with("claude", "");
    crate::teams::fetching(&project, "add source URL", &standards).exits(0).says("the item is left out");
    assert_eq!(project.tree().into_keys().collect::<Vec<_>>(), ["CLAUDE.md"]);

    standards.put("rules/a.md", "---\npath: src\n---\nRULE");
    standards.commit();
    crate::teams::fetching(&project, "update", &standards).exits(2).says("unknown key `path`");
    assert_eq!(project.holding("RULE"), ["CLAUDE.md"]);
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn a_shared_agent_with_one_hosts_key_for_a_limit_has_that_limit_everywhere() {
    let plugin = crate::teams::upstream(&[("agents/a.md", "---\ndisallowedTools: Write\n---\nREVIEWER")]);
    let project = Scratch::with("claude, gemini", "");
    crate::teams::fetching(&project, "add source URL", &plugin).exits(0);
    assert!(project.read(".claude/agents/a.md").contains("disallowedTools:\n  - Write"));
    let listed = project.read(".gemini/agents/a.md");
    assert!(listed.contains("read_file") && !listed.contains("write_file"), "{listed}");
}

#[test]
fn a_denied_command_with_a_no_break_space_is_denied() {
    let project = Scratch::with("claude, codex", "permissions: {deny: [shell: git\u{a0}push]}");
    project.run("sync").exits(0);
    assert_eq!(project.holding("Bash(git push *)"), [".claude/settings.json"]);
    assert_eq!(project.holding(r#"["git","push"]"#).len(), 1);
}

#[test]
fn a_fence_or_a_comment_left_open_ends_with_its_rule() {
    for (open, closed) in [("````sh\nmake", "make\n````\n\nNext."), ("<!-- draft", "draft\n-->\n\nNext.")] {
        let project = Scratch::with("codex", "");
        project.source("rules/a.md", open);
        project.source("rules/b.md", "Next.");
        project.sync();
        assert!(project.read("AGENTS.md").contains(closed));
    }
}

#[test]
fn pasted_terminal_colours_leave_yaml_valid() {
    for (body, kept) in [("\x1b[31mFAIL", "\x1b[31mFAIL"), ("\x1b[31mFAIL $ARGUMENTS", "\u{fffd}[31mFAIL")] {
        let project = Scratch::with("goose", "");
        project.source("commands/triage.md", body);
        project.sync();
        let recipe: serde_yaml::Value = serde_yaml::from_str(&project.read(&project.holding("FAIL")[0])).unwrap();
        assert!(recipe["prompt"].as_str().unwrap().starts_with(kept));
    }
}

#[test]
fn import_leaves_a_command_that_would_get_another_name() {
    let project = Scratch::new();
    for name in ["提交", "fix_bug", "Ship"] {
        project.put(&format!(".claude/commands/{name}.md"), "Steps.\n");
    }
    project.refuses("import", 0).says("people call it `提交`").says("`fix-bug`").says("`Ship`");
}
