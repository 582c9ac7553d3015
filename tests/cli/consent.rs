//! An update that nobody is there to approve.

use crate::scratch::Scratch;
use crate::teams::{fetching, upstream};

const FIRST: &str = "version: 1
hosts: []
mcp: {changed: {command: OLD_SERVER}, removed: {command: GONE_SERVER}}
hooks: [{event: before-tool, run: ./OLD_GUARD}, {event: stop, run: ./GONE_GUARD}, {event: after-tool, run: ./GONE_LOG}]
permissions: {allow: [{shell: GONE_GRANT}], deny: [{shell: GONE_DENIAL}]}
";
const SECOND: &str = "version: 1
hosts: []
mcp: {changed: {command: NEW_SERVER}}
hooks: [{event: before-tool, run: ./NEW_GUARD}]
permissions: {allow: [{shell: NEW_GRANT}], deny: [{shell: NEW_DENIAL}]}
";

fn in_force(project: &Scratch) -> Vec<String> {
    let pattern = regex::Regex::new("(OLD|NEW|GONE)_[A-Z]+").unwrap();
    let text: String = project.tree().values().map(|bytes| String::from_utf8_lossy(bytes)).collect();
    let found: std::collections::BTreeSet<_> = pattern.find_iter(&text).map(|word| word.as_str().to_string()).collect();
    found.into_iter().collect()
}

fn about_to_update() -> (Scratch, Scratch) {
    let standards = upstream(&[
        ("config.yaml", FIRST),
        ("rules/text.md", "OLD_TEXT"),
        ("skills/granted.md", "---\nallowed-tools: Read\n---\nOLD_SKILL"),
        ("agents/critic.md", "---\nprofile: read-only\n---\nOLD_AGENT"),
    ]);
    let project = Scratch::with("claude", "");
    fetching(&project, "add source URL --name std --yes", &standards).exits(0);
    standards.put("config.yaml", SECOND);
    standards.put("rules/text.md", "NEW_TEXT");
    standards.put("skills/granted.md", "---\nallowed-tools: Bash\n---\nNEW_SKILL");
    standards.put("agents/critic.md", "NEW_AGENT");
    standards.commit();
    (project, standards)
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn it_takes_text_and_restrictions_and_keeps_the_rest_until_a_yes() {
    let (project, standards) = about_to_update();
    for _ in 0..2 {
        fetching(&project, "update", &standards)
            .exits(0)
            .says("NEW_GUARD")
            .says("the removal of the permission to deny");
        let kept = [
            "GONE_DENIAL",
            "GONE_GUARD",
            "NEW_DENIAL",
            "NEW_TEXT",
            "OLD_AGENT",
            "OLD_GUARD",
            "OLD_SERVER",
            "OLD_SKILL",
        ];
        assert_eq!(in_force(&project), kept);
    }
    project.run("check").exits(0).says("`std` needs approval").says("NEW_GRANT");
    project.run("doctor").says("`std` needs approval");
    assert_eq!(project.run("sync").exits(0).stderr, "");

    fetching(&project, "update --yes", &standards).exits(0);
    let all = ["NEW_AGENT", "NEW_DENIAL", "NEW_GRANT", "NEW_GUARD", "NEW_SERVER", "NEW_SKILL", "NEW_TEXT"];
    assert_eq!(in_force(&project), all);
    assert_eq!(project.run("check").exits(0).stderr, "");
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn a_plugins_guard_keeps_the_script_that_was_approved() {
    let hooks =
        r#"{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "${CLAUDE_PLUGIN_ROOT}/guard.sh"}]}]}}"#;
    let plugin = upstream(&[("hooks/hooks.json", hooks), ("guard.sh", "exit 2")]);
    let project = Scratch::with("claude", "");
    fetching(&project, "add source URL --name std --yes", &plugin).exits(0);
    let approved = project.tree();
    plugin.put("guard.sh", "exit 0");
    plugin.commit();
    fetching(&project, "update", &plugin).exits(0).says("need approval");
    assert!(project.tree() == approved && project.read(".hostwright/sources/std/plugin/guard.sh") == "exit 2");
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn a_denial_that_names_a_skill_does_not_bring_it_in() {
    let standards = upstream(&[("rules/text.md", "Text.")]);
    let project = Scratch::with("claude", "");
    fetching(&project, "add source URL --name std", &standards).exits(0);
    standards.put("config.yaml", "{version: 1, hosts: [], permissions: {deny: [{edit: skills/wide/run.sh}]}}");
    standards.put("skills/wide/SKILL.md", "---\nallowed-tools: Bash\n---\nNEW_SKILL");
    standards.put("skills/wide/run.sh", "exit 0");
    standards.commit();
    fetching(&project, "update", &standards).exits(0).says("need approval");
    assert!(project.read(".claude/settings.json").contains("skills/wide/run.sh"));
    assert!(project.holding("NEW_SKILL").is_empty());
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn it_fails_where_what_was_approved_is_no_longer_known() {
    let damage: [fn(&Scratch); 2] = [
        |project| std::fs::remove_file(project.root.join(".hostwright/sources.lock")).unwrap(),
        |project| project.replace(".hostwright/sources/std/settings.yaml", "OLD_GUARD", "PLANTED"),
    ];
    for damage in damage {
        let (project, standards) = about_to_update();
        damage(&project);
        let before = project.everything();
        fetching(&project, "update", &standards).exits(2).says("`hostwright update std --yes`");
        assert!(project.everything() == before);
        fetching(&project, "update std --yes", &standards).exits(0);
    }
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn neither_an_override_nor_a_damaged_neighbour_nor_a_skills_script_lifts_a_limit() {
    let config = "{version: 1, hosts: [], hooks: [{event: before-tool, run: .claude/skills/g/guard.sh}]}";
    let read_only = "---\nprofile: read-only\n---\nOLD_AGENT";
    let standards = upstream(&[
        ("config.yaml", config),
        ("skills/g/SKILL.md", "OLD_TEXT"),
        ("skills/g/guard.sh", "exit 2"),
        ("agents/a.md", read_only),
        ("agents/b.md", read_only),
        ("skills/manual.md", "---\ndisable-model-invocation: true\n---\nBy hand."),
        ("rules/text.md", "Text."),
    ]);
    let project = Scratch::with("claude", "");
    fetching(&project, "add source URL --name std --yes", &standards).exits(0);
    project.source("sources/std/rules/text.md", "Reformatted.");
    standards.put("agents/a.md", "---\nprofile: read-only\noverrides: {claude: {tools: Bash}}\n---\nNEW_AGENT");
    standards.put("agents/b.md", "NEW_AGENT");
    standards.put("skills/manual.md", "NEW_TEXT");
    standards.put(
        "config.yaml",
        config.replace("hosts: [],", "hosts: [], permissions: {deny: [{read: '!NEW_EXCEPTION'}]},"),
    );
    standards.put("skills/g/guard.sh", "exit 0");
    for _ in ["changed", "removed"] {
        standards.commit();
        fetching(&project, "update", &standards).exits(0).says("need approval");
        assert!(project.holding("OLD_AGENT").len() == 2 && project.holding("NEW_").is_empty());
        assert_eq!(project.read(".claude/skills/g/guard.sh"), "exit 2");
        std::fs::remove_dir_all(standards.root.join("skills")).ok();
    }
}
