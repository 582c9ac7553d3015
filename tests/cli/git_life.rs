//! Clones, ignore files and merges, with the real git.

use crate::scratch::Scratch;

const MANIFEST: &str = ".hostwright/manifest.json";

fn with_command(hosts: &str) -> Scratch {
    let project = Scratch::with(hosts, "mcp: {db: {command: db}}");
    project.git("init --quiet");
    project.source("commands/ship.md", "Tag and push.");
    project
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn check_and_doctor_pass_in_a_clone_that_lacks_what_git_ignores() {
    for (ignored, more) in [(".cursor/\n.mcp.json\n", ""), ("", "ignore_outputs: true")] {
        let project = with_command("claude, cursor");
        project.config("claude, cursor", &format!("mcp: {{db: {{command: db}}}}\n{more}"));
        project.put(".gitignore", ignored);
        project.sync();
        project.commit();
        let clone = project.fresh_clone();
        clone.refuses("check", 0);
        clone.refuses("doctor", 0).says("still lacks");
        clone.sync();
        assert!(clone.has(".cursor/mcp.json") && clone.git("status --porcelain").is_empty());

        clone.source("commands/ship.md", "Sign, tag and push.");
        clone.refuses("check", 1).says("ship");
        clone.refuses("doctor", 1).says("ship");
    }
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn ignore_files_above_the_project_and_deep_in_it_count() {
    let project = Scratch::new();
    project.put(".gitignore", ".cursor/\nCLAUDE.md\n");
    project.put("web/a/b/c/.gitignore", "!CLAUDE.md\n");
    project.put("web/.hostwright/config.yaml", "{version: 1, hosts: [claude, cursor], workflow: false}");
    project.put("web/.hostwright/commands/ship.md", "Ship.");
    project.put("web/.hostwright/rules/deep.md", "---\ndir: a/b/c\n---\nFirst.");
    project.run("-C web sync").exits(0);
    project.commit();
    let clone = project.fresh_clone();
    clone.run("-C web check").exits(0);
    clone.replace("web/.hostwright/rules/deep.md", "First", "Second");
    clone.run("-C web sync").exits(0);
    assert!(clone.read("web/a/b/c/CLAUDE.md").contains("Second"));
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn the_manifest_is_the_same_whatever_one_person_excludes() {
    let teammate = with_command("claude, gemini");
    teammate.sync();
    let ways: [fn(&Scratch); 3] = [
        |project| project.put(".git/info/exclude", ".gemini/\n"),
        |project| project.put("../home/.config/git/ignore", ".gemini/\n"),
        |project| project.put(".gemini/.gitignore", "*\n"),
    ];
    for exclude in ways {
        let project = with_command("claude, gemini");
        exclude(&project);
        project.sync().says("in this checkout only");
        assert_eq!(project.read(MANIFEST), teammate.read(MANIFEST));
        assert_eq!(project.run("sync").stderr, "");
        project.run("doctor").says("[excluded]");
    }
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn detection_sees_what_a_clone_has() {
    let project = Scratch::with("codex", "packs: [node]");
    for folder in ["tracked", "scratch"] {
        project.put(&format!("{folder}/package.json"), r#"{"scripts": {"test": "vitest run"}}"#);
    }
    project.git("init --quiet");
    project.git("add tracked");
    project.put(".git/info/exclude", "tracked/\nscratch/\n");
    project.sync();
    assert!(project.has("tracked/AGENTS.md") && project.holding("scratch").is_empty());
}

/// Each support file is a probe: it is copied for the host unless git ignores its source.
#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn ignored_means_what_it_means_to_git() {
    const NAMES: [&str; 8] = ["a", "b.log", "B", "{a,c}", "c d", "x1", "#e", "!f"];
    const PATTERNS: [&str; 17] = [
        "a",
        "/a",
        "a/",
        "!a",
        "*.log",
        "!*.log",
        "**/x1",
        "a/**",
        "a/*",
        "{a,c}",
        "c d ",
        "x[[:digit:]]",
        "[A-C]",
        "\\#e",
        "\\!f",
        "!*/",
        "a/**/b.log",
    ];
    const SKILL: &str = ".hostwright/skills/s";
    for seed in 0..24 {
        let mut random = fastrand::Rng::with_seed(seed);
        let project = Scratch::with("claude", "");
        project.git("init --quiet");
        project.source("skills/s/SKILL.md", "Skill.");
        let mut probes = Vec::new();
        for folder in ["files", "files/a", "files/a/a", "files/x1"] {
            let own = NAMES.iter().filter(|name| folder.ends_with("a/a") || !["a", "x1"].contains(name));
            probes.extend(own.map(|name| format!("{folder}/{name}")));
        }
        probes.iter().for_each(|probe| project.put(&format!("{SKILL}/{probe}"), probe));
        project.git(&format!("add {SKILL}/files/a/B {SKILL}/files/b.log"));
        project.git(["update-index --index-version 4", "update-index --split-index", "status"][random.usize(..3)]);
        project.git(&format!("config core.ignoreCase {}", random.bool()));
        project.git("config core.excludesFile ~/ignored");
        // They lie beside the sources only, so that the copies are not ignored in every clone.
        for file in [".hostwright/skills/.gitignore", ".git/info/exclude", "../home/ignored"] {
            let lines: Vec<&str> = (0..2).map(|_| PATTERNS[random.usize(..PATTERNS.len())]).collect();
            project.put(file, lines.join(if random.bool() { "\n" } else { "\r\n" }));
        }
        let shared = project.git("ls-files --cached --others --exclude-standard -z");
        project.run("sync").exits(0);
        for probe in probes {
            let is_shared = shared.split('\0').any(|path| path == format!("{SKILL}/{probe}"));
            assert_eq!(project.has(&format!(".claude/skills/s/{probe}")), is_shared, "seed {seed}: {probe}");
        }
    }
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn a_worktree_and_a_repository_with_long_ids_have_their_index_read() {
    let project = Scratch::with("claude", "");
    std::fs::remove_dir_all(project.root.join(".git")).unwrap();
    project.git("init --quiet --object-format=sha256");
    project.source("rules/team.local.md", "TEAM");
    project.commit();
    project.put(".git/info/exclude", "*.local.md\n/tree\n");
    project.git("worktree add --quiet tree");
    project.put("tree/.hostwright/rules/mine.local.md", "MINE");
    project.run("-C tree sync").exits(0);
    assert!(project.read("tree/CLAUDE.md").contains("TEAM") && !project.read("tree/CLAUDE.md").contains("MINE"));

    project.put(".git/index", "DIRC, and then nonsense that is long enough to have a checksum at its end");
    project.refuses("sync", 2).says("index");
}

/// Makes the two `changes` on a branch each, and merges them.
fn merged(project: &Scratch, changes: [&dyn Fn(); 2], format: fn(&Scratch)) {
    project.sync();
    format(project);
    project.commit();
    project.git("branch base");
    for (branch, change) in ["left", "right"].into_iter().zip(changes) {
        project.git(&format!("checkout --quiet -b {branch} base"));
        change();
        project.sync();
        format(project);
        project.commit();
    }
    project.git("merge --no-edit left");
    project.run("check").exits(0);
}

fn with_three_rules() -> Scratch {
    let project = Scratch::with("claude, codex", "");
    for name in ["b", "d", "f"] {
        project.source(&format!("rules/{name}.md"), format!("- Rule {name}.\n\n- one\n- two\n- three\n- four"));
        project.source(&format!("rules/scoped-{name}.md"), format!("---\npaths: [{name}/**]\n---\nScoped."));
    }
    project
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn rules_from_two_branches_merge_even_without_attributes() {
    for (left, right, front) in [("a", "g", ""), ("c", "e", ""), ("b", "d", ""), ("scoped-a", "scoped-e", "paths: [x]")]
    {
        let project = with_three_rules();
        project.source(".gitattributes", "");
        let write = |name: &str| project.source(&format!("rules/{name}.md"), format!("---\n{front}\n---\nNew {name}."));
        merged(&project, [&|| write(left), &|| write(right)], |_| {});
        project.source("rules/later.md", "Later.");
        assert!(!project.sync().stdout.contains("saved"));
    }
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn the_manifest_merges_wherever_the_sources_and_outputs_do() {
    let one_key_to_a_line = |project: &Scratch| {
        let manifest: serde_json::Value = serde_json::from_str(&project.read(MANIFEST)).unwrap();
        project.put(MANIFEST, serde_json::to_string_pretty(&manifest).unwrap() + "\n");
    };
    for format in [|_: &Scratch| {}, one_key_to_a_line] {
        let project = with_three_rules();
        let change = |name: &str, old: &str| {
            project.source(&format!("skills/{name}.md"), name);
            project.replace(".hostwright/rules/d.md", old, name);
        };
        merged(&project, [&|| change("new-1", "Rule d"), &|| change("new-2", "four")], format);
        std::fs::remove_dir_all(project.root.join(".hostwright/skills")).unwrap();
        project.source("rules/d.md", "Rewritten.");
        project.sync();
        assert!(project.holding("new-").is_empty());
    }
}

#[test]
fn findings_name_files_from_the_top_of_the_checkout() {
    let project = Scratch::new();
    project.put("web/.hostwright/config.yaml", "{version: 1, hosts: [codex], workflow: false}");
    project.put("web/.hostwright/rules/a.md", "Rule.");
    project.run("-C web check --format github").exits(1).says("::error file=web/AGENTS.md,title=drift::");
    project.run("-C web sync").exits(0);
    assert_eq!(project.run("-C web check --format github").exits(0).stdout, "");

    project.put("web/.hostwright/config.yaml", "{version: 1, hosts: [cdoex]}");
    for command in ["-C web check", "-C web lint", "lint web", "audit web"] {
        project.run(&format!("{command} --format github")).says("file=web/.hostwright/config.yaml,line=1");
        project.run(&format!("{command} --format sarif")).says(r#""uri": "web/.hostwright/config.yaml""#);
    }
}
