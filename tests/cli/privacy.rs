//! What git ignores, or others may not read, stays private.

use crate::scratch::{Run, Scratch, symlink};

const IGNORE_FILES: [&str; 3] = [".gitignore", ".git/info/exclude", "../home/.config/git/ignore"];

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn an_ignored_source_changes_nothing_that_is_committed() {
    for ignore_file in IGNORE_FILES {
        let project = Scratch::with("claude, codex, roo", "");
        project.put(ignore_file, "*.local.md\nsecret.pem\nnotes/\n");
        project.source("rules/team.md", "Team.");
        project.source("skills/ship/SKILL.md", "Ship.");
        project.sync();
        project.commit();

        project.source("rules/a.local.md", "PRIVATE");
        project.source("rules/b.local.md", "---\npaths: [x]\n---\nPRIVATE");
        project.source("agents/c.local.md", "PRIVATE");
        project.source("skills/ship/secret.pem", "PRIVATE");
        project.source("skills/ship/.cache/.gitignore", "*\n");
        project.source("skills/ship/.cache/v", "PRIVATE");
        let run = project.sync().says("git ignores `.hostwright/agents/c.local.md`");
        assert!(!run.stderr.contains(".cache") && !project.has(".claude/skills/ship/.cache"), "{run}");
        assert_eq!(project.git("status --porcelain"), "");
        // Where every clone ignores the copy too, the skill has its key.
        assert_eq!(project.has(".claude/skills/ship/secret.pem"), ignore_file == ".gitignore");

        project.put("notes/mine.md", "PRIVATE");
        symlink("../../notes/mine.md", project.root.join(".hostwright/rules/linked.md")).unwrap();
        project.sync();
        project.run("bundle --out dist").exits(0);
        assert_eq!(project.publishing("PRIVATE"), [".hostwright/rules/linked.md"]);
    }
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn an_ignored_source_reaches_the_hosts_whose_files_are_ignored() {
    let project = Scratch::with("claude, codex", "ignore_outputs: true\npermissions: {allow: [{shell: ls}]}");
    project.put(".gitignore", "mine.md\nCLAUDE.md\n.claude/\n");
    project.source("rules/mine.md", "PRIVATE");
    project.source("skills/mine.md", "PRIVATE");
    project.sync().says("left out for codex");
    assert_eq!(project.holding("PRIVATE"), [".claude/skills/mine/SKILL.md", "CLAUDE.md"]);
    assert_eq!(project.publishing("mine"), [".gitignore"]);
    project.commit();
    project.fresh_clone().run("check").exits(0);
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn an_ignored_config_may_reach_only_ignored_files() {
    let project = Scratch::with("claude", "mcp: {diary: {command: PRIVATE}}");
    project.put(".git/info/exclude", ".hostwright/\n");
    project.refuses("sync", 2).says("git ignores `.hostwright/config.yaml`, but would track").says("`.mcp.json`");
    project.put(".git/info/exclude", ".hostwright/\n.mcp.json\n");
    assert_eq!(project.sync().stderr, "");
    assert!(project.holding("PRIVATE") == [".mcp.json"] && project.publishing("PRIVATE").is_empty());
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn import_leaves_what_git_ignores_where_it_is() {
    for ignore_file in IGNORE_FILES {
        let project = Scratch::new();
        project.put(ignore_file, ".mcp.json\n/CLAUDE.md\nmine.md\n*.pem\n.claude/commands/\n");
        project.put("AGENTS.md", "Team.\n\n@.claude/rules/mine.md\n");
        project.put("CLAUDE.md", "@AGENTS.md\n\nPRIVATE\n");
        project.put(".claude/rules/mine.md", "PRIVATE\n");
        project.put(".claude/commands/diary.md", "PRIVATE\n");
        project.put(".mcp.json", r#"{"mcpServers": {"diary": {"command": "PRIVATE"}, "db": {"command": "db"}}}"#);
        project.put(".cursor/mcp.json", r#"{"mcpServers": {"db": {"command": "db"}}}"#);
        project.put(".codex/skills/ship/SKILL.md", "---\nname: ship\ndescription: Ship\n---\nShip.\n");
        project.put(".codex/skills/ship/key.pem", "PRIVATE");
        project.put(".codex/skills/ship/.gitignore", "token\n");
        project.put(".codex/skills/ship/token", "PRIVATE");
        let before = project.holding("PRIVATE");
        project.run("import").exits(0).says(".mcp.json: git ignores it").says("key.pem and token");
        assert_eq!(project.holding("PRIVATE"), before);
        assert_eq!(project.publishing("PRIVATE"), [""; 0]);
        assert!(project.read(".hostwright/rules/agents-instructions.md").contains("@.claude/rules/mine.md"));

        project.put(".claude/.gitignore", "added\n");
        project.put(".claude/skills/ship/added", "PRIVATE");
        project.refuses("import .claude/skills/ship", 0);
        project.refuses("import .claude/skills/ship/added", 1).says("git ignores it");
    }
}

#[test]
fn an_ignored_config_does_not_make_import_take_private_files() {
    let project = Scratch::new();
    project.put(".gitignore", "config.yaml\nCLAUDE.md\n");
    project.put("CLAUDE.md", "PRIVATE\n");
    project.refuses("import", 0).says("git ignores it");
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn import_moves_nothing_tracked_to_a_source_that_git_ignores() {
    let project = Scratch::new();
    project.put(".claude/skills/build/SKILL.md", "---\nname: build\ndescription: Build\n---\nBuild.\n");
    project.commit();
    project.put(".gitignore", "build/\n");
    project.refuses("import", 0).says("git would ignore its source");
}

#[cfg(unix)]
#[test]
fn a_copy_is_no_more_readable_than_its_original() {
    use std::os::unix::fs::PermissionsExt;

    use crate::scratch::set_mode;
    let project = Scratch::new();
    let mode = |path: &str| project.root.join(path).metadata().unwrap().permissions().mode() & 0o077;
    let restrict = |path: &str| set_mode(&project.root.join(path), 0o600);
    project.put(".claude/skills/ship/SKILL.md", "---\nname: ship\ndescription: Ship\n---\nShip.\n");
    project.put(".claude/skills/ship/later", "Later");
    project.put(".claude/skills/ship/key", "Key");
    project.put(".claude/commands/diary.md", "Diary.\n");
    project.put(".mcp.json", r#"{"mcpServers": {"db": {"command": "db"}}}"#);
    [".claude/skills/ship/key", ".claude/commands/diary.md", ".mcp.json"].into_iter().for_each(restrict);
    project.run("import").exits(0);
    restrict(".hostwright/skills/ship/later");
    project.run("check").exits(0);
    project.run("add host gemini").exits(0);
    let copies = project.everything().into_keys().filter(|path| {
        ["key", "later", "diary", "config.yaml", "settings.json"].iter().any(|name| path.contains(name))
    });
    let copies: Vec<String> = copies.filter(|path| !path.contains("backups") || !path.ends_with("later")).collect();
    assert!(copies.len() >= 10 && copies.iter().all(|path| mode(path) == 0), "{copies:#?}");
}

#[test]
#[cfg_attr(windows, ignore = "needs a shell script in a program's place")]
fn doctor_runs_no_program_from_anywhere_in_the_clone() {
    let project = Scratch::new();
    project.put("apps/web/.hostwright/config.yaml", "{version: 1, hosts: [claude]}");
    project.stand_in("claude", r#": > "$HOME/ran"; echo 1.2.3"#);
    std::fs::create_dir(project.root.join("bin")).unwrap();
    // An empty `.git` makes no clone of the folder that holds the user's programs.

    std::fs::create_dir(project.root.join("../.git")).unwrap();
    let doctor =
        |path: std::path::PathBuf| Run::from(project.command("-C apps/web doctor").env("PATH", path).output().unwrap());
    doctor(project.programs()).says("1.2.3 is installed");
    std::fs::remove_file(project.home.join("ran")).unwrap();

    symlink(project.programs().join("claude"), project.root.join("bin/claude")).unwrap();
    symlink(project.root.join("bin"), project.home.join("linked")).unwrap();
    for path in [project.root.join("bin"), "../../bin".into(), project.home.join("linked")] {
        doctor(path).says(": installed");
        assert!(!project.home.join("ran").exists());
    }
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn doctor_runs_no_program_that_a_vendored_adapter_names() {
    let adapter = "{version: 1, id: acme, name: Acme, program: claude}";
    let standards = crate::teams::upstream(&[("adapters/acme/adapter.yaml", adapter)]);
    let project = Scratch::with("", "");
    crate::teams::fetching(&project, "add source URL --yes", &standards).exits(0);
    project.run("add host acme").exits(0);
    project.stand_in("claude", r#": > "$HOME/ran""#);
    Run::from(project.equipped(&["doctor"]).output().unwrap()).says("Acme: installed");
    assert!(!project.home.join("ran").exists());
}
