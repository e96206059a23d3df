//! Files that differ, which `sync` replaces only as `--prefer` says.

use super::{SHARED, link, project, sync, times, with_two_skills};
use crate::support::skill;

#[test]
fn files_that_differ_wait_for_prefer_and_for_a_commit() {
    let sandbox = project(
        &["claude-code", "codex"],
        &format!("@@ CLAUDE.md @@\n{SHARED}Use npx.\n@@ AGENTS.md @@\n{SHARED}Use bunx.\n"),
    );
    let findings = sandbox.findings();
    assert!(
        findings.contains("info[drifted-mirror]") && findings.contains("Use bunx."),
        "{findings}"
    );
    assert_eq!(findings.lines().count(), 1, "{findings}");
    let (files, refused) = (sandbox.snapshot(), sandbox.run(&["sync", "--write"]));
    assert!(
        refused.code == 1 && refused.stdout.contains("-Use npx.\n+Use bunx.\n"),
        "{}",
        refused.stdout
    );
    let unsaved = sandbox.run(&["sync", "--write", "--prefer", "AGENTS.md"]);
    assert!(
        unsaved.code == 2 && unsaved.stderr.contains("not in the last commit"),
        "{}",
        unsaved.stderr
    );
    assert_eq!(sandbox.snapshot(), files);
    sandbox.commit(".");
    let said = sync(&sandbox, &["--prefer", "AGENTS.md"]);
    assert!(said.contains("drops 1 line of CLAUDE.md:\n-Use npx.\n"), "{said}");
    assert_eq!(link(&sandbox, "CLAUDE.md").unwrap(), "AGENTS.md");
}

#[test]
fn a_file_cannot_replace_what_it_imports() {
    let sandbox = project(
        &["claude-code", "codex"],
        "@@ CLAUDE.md @@\n@AGENTS.md\nPlan first.\n@@ AGENTS.md @@\nWeigh in grams.\n",
    );
    sandbox.commit(".");
    let (files, output) =
        (sandbox.snapshot(), sandbox.run(&["sync", "--write", "--prefer", "CLAUDE.md"]));
    assert!(
        output.code == 1 && output.stdout.contains("CLAUDE.md imports AGENTS.md"),
        "{}",
        output.stdout
    );
    assert_eq!(sandbox.snapshot(), files);
}

#[test]
fn a_copy_is_whole_keeps_private_files_back_and_is_renewed_only_when_told() {
    let sandbox = with_two_skills(&["claude-code", "codex"]);
    let (original, copy) = (".claude/skills/prune", ".agents/skills/prune");
    sandbox.write(".gitignore", ".claude/skills/prune/.env\n");
    sandbox.write(&format!("{original}/.env"), "KEY=1");
    sandbox.write(&format!("{original}/assets/a.png"), [0x89, 0, 0xff]);
    sandbox.commit(".");
    sandbox.git(".", "config core.symlinks false");
    sync(&sandbox, &[]);
    assert_eq!(
        std::fs::read(sandbox.path(&format!("{copy}/assets/a.png"))).unwrap(),
        [0x89, 0, 0xff]
    );
    assert!(
        link(&sandbox, "AGENTS.md").is_none() && !sandbox.path(&format!("{copy}/.env")).exists()
    );
    sandbox.commit(".");
    sandbox.write(&format!("{original}/SKILL.md"), skill("prune", "Cut in winter.\n"));
    sandbox.write("CLAUDE.md", "Weigh in ounces.\n");
    assert_eq!(sandbox.run(&["sync", "--write"]).code, 1);
    let unsaved = sandbox.run(&["sync", "--write", "--prefer", ".agents", "--prefer", "CLAUDE.md"]);
    assert!(unsaved.code == 2 && unsaved.stderr.contains(original), "{}", unsaved.stderr);
    sync(&sandbox, &["--prefer", ".claude", "--prefer", "CLAUDE.md"]);
    assert!(sandbox.read(&format!("{copy}/SKILL.md")).contains("winter"));
    assert_eq!(sandbox.read("AGENTS.md"), "Weigh in ounces.\n");
    assert_eq!(std::fs::read_dir(sandbox.path(".agents/skills")).unwrap().count(), 2);
}

#[test]
fn a_write_that_fails_puts_a_replaced_file_back() {
    let sandbox = with_two_skills(&["claude-code", "codex"]);
    sandbox.write("AGENTS.md", "Weigh in ounces.\n");
    // Its name is too long to be set aside under.
    let name = format!("{}/SKILL.md", "z".repeat(250));
    sandbox.write(&format!("web/.claude/skills/{name}"), skill("z", "One.\n"));
    sandbox.write(&format!("web/.agents/skills/{name}"), skill("z", "Two.\n"));
    sandbox.commit(".");
    let files = sandbox.snapshot();
    let output =
        sandbox.run(&["sync", "--write", "--prefer", "CLAUDE.md", "--prefer", "web/.agents"]);
    assert!(
        output.code == 2 && output.stderr.contains("cannot write"),
        "{}{}",
        output.stdout,
        output.stderr
    );
    assert_eq!(sandbox.snapshot(), files);
}

#[test]
fn a_copy_that_has_drifted_from_the_library_gives_way_to_it_and_not_the_reverse() {
    let [new, old] = ["Cut in winter.\n", "Cut.\n"].map(|body| skill("prune", body));
    let sandbox = project(
        &["claude-code", "codex"],
        &format!("@@ skills/prune/SKILL.md @@\n{new}@@ .claude/skills/prune/SKILL.md @@\n{old}"),
    );
    sandbox.commit(".");
    let refused = sandbox.run(&["sync", "--write", "--prefer", ".claude"]);
    assert!(
        refused.code == 1 && refused.stdout.contains("skills/prune is the original"),
        "{}",
        refused.stdout
    );
    sync(&sandbox, &["--prefer", "skills/prune/SKILL.md"]);
    for folder in [".claude", ".agents"] {
        assert_eq!(sandbox.read(&format!("{folder}/skills/prune/SKILL.md")), new);
    }
}

#[test]
fn a_warning_for_one_agent_does_not_keep_the_others_from_the_preferred_file() {
    let sandbox = project(
        &["claude-code", "codex", "copilot"],
        "@@ .github/copilot-instructions.md @@\nBe brief.\n",
    );
    sandbox.write("CLAUDE.md", "Weigh it. ".repeat(4000));
    sandbox.commit(".");
    assert!(
        sync(&sandbox, &["--prefer", "CLAUDE.md"])
            .contains("Codex lacks CLAUDE.md: that would bring")
    );
    assert_eq!(times(&sandbox, "copilot", ".", "Be brief."), 0);
}
