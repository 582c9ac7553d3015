//! A fault at each step of apply, injected through the checkpoints of a debug build.
#![cfg(debug_assertions)]

use crate::scratch::{Run, Scratch};

/// The sources in one of three editions, so that a sync creates, updates and removes units of each kind.
fn set_sources(project: &Scratch, edition: u8) {
    project.config("claude", &format!("mcp: {{db: {{command: v{edition}}}, only{edition}: {{command: x}}}}\nhooks: [{{event: stop, run: ./v{edition}}}]"));
    project.source("rules/a.md", format!("Edition {edition}."));
    std::fs::remove_dir_all(project.root.join(".hostwright/skills")).ok();
    project.source("skills/kept.md", format!("Edition {edition}."));
    project.source(&format!("skills/only{edition}.md"), "Only.");
}

fn users_project() -> Scratch {
    let project = Scratch::new();
    project.put("CLAUDE.md", "Mine");
    project.put(".mcp.json", r#"{"mcpServers": {}}"#);
    project
}

/// A project about to go to edition 2: from nothing, or from edition 1.
fn prepared(is_synced: bool) -> Scratch {
    let project = users_project();
    if is_synced {
        set_sources(&project, 1);
        project.run("sync").exits(0);
    }
    set_sources(&project, 2);
    project
}

fn with_fault(project: &Scratch, command: &str, fault: String) -> Run {
    project.command(command).env("HOSTWRIGHT_FAULT", fault).output().unwrap().into()
}

/// Calls `check` on each project whose `command` was killed at one step, and returns how many steps there are.
fn kill_at_each_step(command: &str, is_synced: bool, check: impl Fn(&Scratch, usize)) -> usize {
    (1..)
        .find(|step| {
            let project = prepared(is_synced);
            let was_killed = with_fault(&project, command, format!("kill:{step}")).code == 137;
            check(&project, *step);
            !was_killed
        })
        .unwrap()
}

fn converges(command: &str, is_synced: bool) {
    let untouched = users_project().tree();
    let clean = users_project();
    set_sources(&clean, 3);
    clean.sync();
    let steps = kill_at_each_step(command, is_synced, |project, step| {
        set_sources(project, 3);
        project.run("sync").exits(0);
        assert!(project.everything() == clean.everything(), "step {step}: {:#?}", project.everything().keys());
        project.run("uninstall").exits(0);
        assert!(project.tree() == untouched, "step {step}");
    });
    assert!(steps > 15, "only {steps} steps were tried");
}

#[test]
fn a_first_sync_that_is_killed_is_finished_by_the_next() {
    converges("sync", false);
}

#[test]
fn a_later_sync_that_is_killed_is_finished_by_the_next() {
    converges("sync", true);
}

#[test]
fn an_uninstall_that_is_killed_is_undone_by_a_sync() {
    converges("uninstall", true);
}

#[test]
fn a_sync_that_is_killed_is_undone_by_an_uninstall() {
    let untouched = users_project().tree();
    kill_at_each_step("sync", false, |project, step| {
        project.run("uninstall").exits(0);
        assert!(project.tree() == untouched, "step {step}: {:#?}", project.tree().keys());
    });
}

#[cfg(not(windows))]
#[test]
fn a_new_folder_appears_whole_or_not_at_all() {
    let finished = prepared(false);
    finished.sync();
    let folder = |project: &Scratch| {
        project.tree().into_iter().filter(|(path, _)| path.starts_with(".claude/")).collect::<Vec<_>>()
    };
    assert!(folder(&finished).len() > 2);
    kill_at_each_step("sync", false, |project, step| {
        assert!(!project.has(".claude") || folder(project) == folder(&finished), "step {step}");
    });
}

#[test]
fn a_full_disk_at_any_step_of_a_first_sync_leaves_the_tree_as_it_was() {
    survives_a_full_disk(false);
}

#[test]
fn a_full_disk_at_any_step_of_a_later_sync_leaves_the_tree_as_it_was() {
    survives_a_full_disk(true);
}

fn survives_a_full_disk(is_synced: bool) {
    let steps = kill_at_each_step("sync", is_synced, |_, _| {});
    let mut failures = 0;
    for step in 1..steps {
        let project = prepared(is_synced);
        let before = project.everything();
        let run = with_fault(&project, "sync", format!("fail:{step}"));
        // Tidying up after the last rename may fail without harm.
        if run.code == 0 {
            project.run("check").exits(0);
        } else {
            failures += 1;
            run.exits(2).says("no storage space");
            assert!(project.everything() == before, "step {step}: {:#?}", project.everything().keys());
        }
    }
    assert!(failures > 15, "only {failures} steps failed");
}
