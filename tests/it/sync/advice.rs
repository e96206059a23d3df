//! The findings and fixes of `check` about what each target reads.

use expect_test::expect;

use super::{SHARED, assert_once, project, with_two_skills};
use crate::support::{Sandbox, skill};

#[test]
fn check_reports_the_gaps_where_targets_are_set() {
    let sandbox = with_two_skills(&["claude-code", "codex"]);
    expect![[r#"
        .claude/skills/graft/SKILL.md:1:1: info[unreached-by-target] Codex will not find this skill or 1 other (`prune`) in `.claude/skills`. Run `skill-lsp sync`, or list what is meant for one agent under `agent-specific`.
        CLAUDE.md:1:1: info[unreached-by-target] Codex lacks this file. Run `skill-lsp sync`, or list what is meant for one agent under `agent-specific`.
    "#]].assert_eq(&sandbox.findings());
    assert!(
        sandbox
            .run(&["check", "--target", "codex", "--format", "concise"])
            .stdout
            .contains("CLAUDE.md:1:1: info[unreached-by-target]")
    );
    sandbox.write("skill-lsp.toml", "");
    assert_eq!(sandbox.findings(), "");
}

#[test]
fn a_skill_is_judged_for_the_targets_that_read_it() {
    let sandbox = project(
        &["claude-code", "codex"],
        &format!("@@ .agents/skills/audit/SKILL.md @@\n{}", skill("audit", "Audit $ARGUMENTS.\n")),
    );
    assert!(
        sandbox.findings().contains("warning[unexpanded-variable] Codex leaves"),
        "{}",
        sandbox.findings()
    );
}

#[test]
fn no_rule_takes_back_the_import_that_another_advises() {
    let targets = ["claude-code", "copilot"];
    for folder in [".", "api"] {
        let sandbox = project(
            &targets,
            &format!("@@ CLAUDE.md @@\nPlan first.\n@@ {folder}/AGENTS.md @@\nWeigh in grams.\n"),
        );
        assert!(sandbox.findings().contains("-agents-md]"), "{}", sandbox.findings());
        sandbox.run(&["check", "--fix", "--unsafe-fixes"]);
        assert_eq!(sandbox.findings(), "");
        assert_once(&sandbox, &targets, folder, &["Weigh in grams.", "Plan first."]);
    }
    let sandbox = project(
        &targets,
        "@@ CLAUDE.md @@\n@AGENTS.md\nPlan first.\n@@ AGENTS.md @@\nWeigh in grams.\n",
    );
    let findings = sandbox.findings();
    assert!(
        findings
            .contains("Claude Code needs it, so move it to .claude/CLAUDE.md as `@../AGENTS.md`."),
        "{findings}"
    );
}

#[test]
fn no_fix_imports_a_file_that_overlaps() {
    let own = |word: &str| format!("{SHARED}{}\n", format!("Mind the {word}. ").repeat(20));
    let sandbox =
        Sandbox::new(&format!("@@ CLAUDE.md @@\n{}@@ AGENTS.md @@\n{}", own("bees"), own("pears")));
    let report = sandbox.json(&["check"]);
    let finding = &report["findings"][0];
    assert!(finding["rule"] == "hidden-agents-md" && finding["fix"].is_null(), "{report}");
}
