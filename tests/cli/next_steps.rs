//! Following what a message suggests does no harm.

use crate::scratch::{Run, Scratch, symlink};

#[test]
#[cfg_attr(wine, ignore = "needs symbolic links")]
fn a_source_that_is_a_link_to_its_own_output_survives_everything() {
    for (original, link, target) in [
        (".claude/commands/fix.md", "commands/fix.md", "../../.claude/commands/fix.md"),
        (".claude/skills/fix/SKILL.md", "skills", "../.claude/skills"),
        ("CLAUDE.md", "rules/main.md", "../../CLAUDE.md"),
    ] {
        let project = Scratch::with("claude", "");
        project.put(original, "ONLY_COPY\n");
        project.source("rules/other.md", "Other.");
        let link = project.root.join(".hostwright").join(link);
        std::fs::create_dir_all(link.parent().unwrap()).unwrap();
        symlink(target, link).unwrap();
        for command in ["sync", "sync --force"] {
            project.refuses(command, 2).says("it is a source, through the link");
        }
        project.refuses("uninstall --force", 0);
    }
}

#[test]
#[cfg_attr(wine, ignore = "needs symbolic links")]
fn uninstall_leaves_a_generated_file_that_has_become_a_source() {
    let project = Scratch::with("claude", "");
    project.source("commands/fix.md", "ONLY_COPY");
    project.sync();
    let source = project.root.join(".hostwright/commands/fix.md");
    std::fs::remove_file(&source).unwrap();
    symlink("../../.claude/commands/fix.md", source).unwrap();
    project.run("uninstall").exits(0).says("is left as it is");
    assert!(project.read(".hostwright/commands/fix.md").contains("ONLY_COPY"));
}

#[test]
fn every_command_suggested_for_a_persons_own_set_up_works_on_that() {
    let project = Scratch::new();
    let source = |path: &str, text: &str| project.put(&format!("../home/.config/hostwright/{path}"), text);
    project.run("init --global --yes --hosts claude").exits(0);
    let mut said = project.run("new skill ship --global").exits(0).to_string();
    project.put("../home/.claude/skills/ship/SKILL.md", "Mine.");
    for command in ["sync", "check", "doctor"] {
        said += &project.run(&format!("{command} --global")).exits(1).to_string();
    }
    source("config.yaml", "{version: 1, hosts: [claude], sources: {std: {url: x}}}");
    said += &project.run("sync --global").exits(2).to_string();
    let suggested: Vec<&str> = said.split('`').filter(|quoted| quoted.starts_with("hostwright ")).collect();
    assert!(suggested.len() >= 4 && suggested.iter().all(|command| command.ends_with("--global")), "{suggested:#?}");

    let in_home = Run::from(project.command("import").current_dir(&project.home).output().unwrap());
    in_home.exits(2).says("would start a project in your home folder");
    assert!(!project.home.join(".hostwright").exists());
}

#[test]
fn import_is_not_suggested_for_a_file_that_it_would_leave() {
    let project = Scratch::with("claude", "");
    project.put(".gitignore", ".claude/\n");
    project.put(".claude/commands/ship.md", "Mine.");
    project.source("commands/ship.md", "Ours.");
    let run = project.refuses("sync", 1).says("rename one of the two");
    assert!(!run.stderr.contains("import"), "{run}");
}
