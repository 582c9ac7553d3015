//! A project that teammates share between Linux, macOS and Windows.

use std::fs;

use crate::scratch::Scratch;

const SKILL: &str = "---\ndescription: Use to ship.\n---\nShip.\n";

#[test]
fn a_name_that_windows_reserves_is_refused_there_and_reported_elsewhere() {
    let project = Scratch::with("claude, codex", "");
    project.source("skills/helper/SKILL.md", "---\nname: aux\ndescription: Use to help.\n---\nHelp.\n");
    if cfg!(windows) {
        project.refuses("sync", 2).says("skills/aux` has a name that Windows cannot store");
        project.refuses("new command con", 2).says("con.md` has a name that Windows cannot store");
    } else {
        let run = project.sync().says("rename it in `.hostwright/skills/helper/SKILL.md`");
        assert_eq!(run.stderr.matches("Windows cannot store the name `aux`").count(), 1, "{run}");
    }
}

#[test]
fn paths_far_longer_than_260_characters_are_written_read_and_removed() {
    let project = Scratch::with("claude, codex", "");
    let deep = ["a-folder-with-quite-a-long-name"; 12].join("/");
    project.source("skills/ship/SKILL.md", SKILL);
    project.source(&format!("skills/ship/{deep}/notes.md"), "NOTES");
    project.source("rules/deep.md", format!("---\ndir: {deep}\n---\nDEEP\n"));
    project.put(&format!("{deep}/main.c"), "");
    let before = project.tree();
    project.sync();
    assert_eq!(project.read(&format!(".claude/skills/ship/{deep}/notes.md")), "NOTES");
    project.run(&format!("explain {deep}/AGENTS.md")).exits(0).says("rules/deep.md");
    // Wine cannot tell the final path of so long a one.
    if cfg!(not(wine)) {
        project.run(&format!("-C {deep} check")).exits(0);
        project.run(&format!("audit {deep}")).exits(0);
    }
    project.run("uninstall").exits(0);
    assert!(project.tree() == before);
}

#[test]
fn a_file_that_is_renamed_only_in_case_is_still_delivered() {
    let project = Scratch::with("claude", "");
    project.source("skills/ship/SKILL.md", SKILL);
    project.source("skills/ship/Docs/Notes.md", "NOTES");
    project.sync();
    let source = project.root.join(".hostwright/skills/ship");
    fs::rename(source.join("Docs/Notes.md"), source.join("Docs/notes.md")).unwrap();
    fs::rename(source.join("Docs"), source.join("docs")).unwrap();
    project.sync();
    assert_eq!(project.read(".claude/skills/ship/docs/notes.md"), "NOTES");
    assert_eq!(project.holding("NOTES").len(), 1);
    project.run("uninstall").exits(0);
    assert!(project.tree().is_empty());
}

#[test]
fn a_read_only_output_is_updated_and_stays_read_only() {
    let project = Scratch::with("codex", "");
    project.source("rules/money.md", "CENTS");
    project.sync();
    let output = project.root.join("AGENTS.md");
    let mut permissions = output.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&output, permissions).unwrap();
    project.source("rules/money.md", "PENCE");
    project.sync();
    assert!(project.read("AGENTS.md").contains("PENCE") && output.metadata().unwrap().permissions().readonly());
    project.run("uninstall").exits(0);
    assert!(project.tree().is_empty());
}

#[test]
fn a_link_that_git_checked_out_as_text_is_named_and_left_alone() {
    for (link, target) in [("CLAUDE.md", "AGENTS.md"), (".claude/skills", "../.agents/skills")] {
        let project = Scratch::with("claude, codex", "");
        project.source("rules/money.md", "CENTS");
        project.source("skills/ship/SKILL.md", SKILL);
        project.put(link, target);
        project.refuses("sync", 2).says("checked out as a text file").says("core.symlinks true");
    }
}
