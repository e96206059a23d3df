//! The links, copies and settings that `sync` chooses, and the gaps that it leaves.

use expect_test::expect;

use super::{AGENTS, assert_once, link, project, sync, times, with_two_skills};
use crate::support::skill;

#[test]
fn only_write_changes_files_and_only_check_fails() {
    let sandbox = with_two_skills(&["claude-code", "codex"]);
    let (files, plain) = (sandbox.snapshot(), sandbox.run(&["sync"]));
    expect![[r#"
        Targets: Claude Code and Codex

        Codex lacks CLAUDE.md.
        Codex lacks 2 skills in .claude/skills (graft and prune).

        Steps:
          link .agents/skills to ../.claude/skills
          link AGENTS.md to CLAUDE.md

        Tokens at start-up:
          Claude Code: ≈26 before, ≈26 after
          Codex: 0 before, 35 after
          Counted in estimated Claude tokens for Claude Code, and otherwise in o200k tokens.

        `skill-lsp sync --write` takes these steps.
    "#]]
    .assert_eq(&plain.stdout);
    let diff = sandbox.run(&["sync", "--diff"]);
    assert_eq!(
        diff.stdout,
        "link .agents/skills to ../.claude/skills\nlink AGENTS.md to CLAUDE.md\n"
    );
    assert_eq!([plain.code, diff.code, sandbox.run(&["sync", "--check"]).code], [0, 0, 1]);
    assert_eq!(sandbox.snapshot(), files);
}

#[test]
fn three_links_serve_five_agents() {
    let sandbox = with_two_skills(&AGENTS);
    let steps = sync(&sandbox, &[]).lines().filter(|line| line.starts_with("  link")).count();
    assert_eq!(steps, 3);
    assert_once(&sandbox, &AGENTS, ".", &["Weigh in grams.", "prune", "graft"]);
    assert_eq!(sandbox.findings(), "");
}

#[test]
fn every_usual_start_ends_with_each_text_once() {
    let starts = [
        "@@ AGENTS.md @@\nWeigh in grams.\n",
        "@@ GEMINI.md @@\nWeigh in grams.\n",
        "@@ .claude/CLAUDE.md @@\nWeigh in grams.\n",
        "@@ .github/copilot-instructions.md @@\nWeigh in grams.\n",
        "@@ AGENTS.md @@\nWeigh in grams.\n@@ CLAUDE.md @@\n@AGENTS.md\n@@ GEMINI.md @@\n@./AGENTS.md\n",
        "@@ AGENTS.md @@\nWeigh in grams.\n@@ CLAUDE.md @@\n# For Claude\n\n@AGENTS.md\n",
        "@@ AGENTS.md @@\nWeigh in grams.\n@@ CLAUDE.md @@\nWeigh in grams.\n",
    ];
    for (start, flags) in starts.into_iter().flat_map(|it| [(it, &[][..]), (it, &["--copy"])]) {
        let sandbox = project(&AGENTS, start);
        let said = sync(&sandbox, flags);
        assert!(flags.is_empty() || !said.contains("link"), "{said}");
        for agent in AGENTS {
            assert_eq!(times(&sandbox, agent, ".", "Weigh in grams."), 1, "{agent} {start}{said}");
        }
    }
}

#[test]
fn nested_folders_are_served_and_a_setting_stands_in_for_many_links() {
    let sandbox = project(
        &["claude-code", "codex"],
        &format!(
            "@@ CLAUDE.md @@\nWeigh in grams.\n@@ my api/CLAUDE.md @@\nUse litres.\n@@ web/CLAUDE.md @@\nUse metres.\n\
         @@ web/.claude/skills/paint/SKILL.md @@\n{}@@ examples/a/CLAUDE.md @@\nWrite haiku.\n",
            skill("paint", "Paint.\n")
        ),
    );
    sandbox.write(".codex/config.toml", "# Ours\r\n[features]\r\nhooks = true\r\n");
    sync(&sandbox, &[]);
    assert_eq!(
        sandbox.read(".codex/config.toml"),
        "project_doc_fallback_filenames = [\"CLAUDE.md\"]\r\n# Ours\r\n[features]\r\nhooks = true\r\n"
    );
    assert_once(&sandbox, &["claude-code", "codex"], "my api", &["Weigh in grams.", "Use litres."]);
    assert_once(&sandbox, &["claude-code", "codex"], "web", &["Use metres.", "paint"]);
    assert!(!sandbox.path("AGENTS.md").exists() && !sandbox.path("examples/a/AGENTS.md").exists());
}

#[test]
fn a_settings_file_that_exists_is_edited_in_place_of_a_new_file() {
    let sandbox = project(
        &["gemini", "copilot"],
        "@@ AGENTS.md @@\nWeigh in grams.\n@@ api/AGENTS.md @@\nUse litres.\n\
        @@ .gemini/settings.json @@\n{\n  // Ours\n  \"context\": {\"fileName\": \"TEAM.md\"}\n}\n",
    );
    sync(&sandbox, &[]);
    let settings = sandbox.read(".gemini/settings.json");
    assert!(
        settings.contains("// Ours") && settings.contains(r#"["TEAM.md", "AGENTS.md"]"#),
        "{settings}"
    );
    assert_once(&sandbox, &["gemini", "copilot"], "api", &["Weigh in grams.", "Use litres."]);
    assert!(!sandbox.path("GEMINI.md").exists());
}

#[test]
fn skills_that_are_linked_one_by_one_stay_so() {
    let sandbox = project(
        &["claude-code", "codex"],
        &format!("@@ skills/prune/SKILL.md @@\n{}", skill("prune", "Cut.\n")),
    );
    sandbox.link(".claude/skills/prune", "../../skills/prune");
    sync(&sandbox, &[]);
    assert_eq!(link(&sandbox, ".agents/skills/prune").unwrap(), "../../skills/prune");
}

#[cfg(unix)]
#[test]
fn a_copied_script_stays_executable() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = with_two_skills(&["codex"]);
    sandbox.write(".claude/skills/prune/cut.sh", "true\n");
    std::fs::set_permissions(
        sandbox.path(".claude/skills/prune/cut.sh"),
        PermissionsExt::from_mode(0o755),
    )
    .unwrap();
    sync(&sandbox, &["--copy"]);
    assert_eq!(
        sandbox.path(".agents/skills/prune/cut.sh").metadata().unwrap().permissions().mode()
            & 0o777,
        0o755
    );
}

#[test]
fn a_skill_that_is_listed_twice_becomes_one() {
    let prune = skill("prune", "Cut.\n");
    let sandbox = project(
        &["codex"],
        &format!(
            "@@ .agents/skills/prune/SKILL.md @@\n{prune}@@ .codex/skills/prune/SKILL.md @@\n{prune}"
        ),
    );
    assert_eq!(times(&sandbox, "codex", ".", "prune"), 2);
    sync(&sandbox, &[]);
    assert_once(&sandbox, &["codex"], ".", &["prune"]);
}

#[test]
fn what_is_meant_for_one_agent_stays_with_it() {
    let sandbox = with_two_skills(&[]);
    sandbox.write("skill-lsp.toml", "targets = [\"claude-code\", \"codex\", \"copilot\"]\nagent-specific = [\"CLAUDE.md\", \"graft/\"]\n");
    sandbox.write("AGENTS.md", "Use litres.\n");
    sync(&sandbox, &[]);
    assert_once(&sandbox, &["claude-code", "codex", "copilot"], ".", &["Use litres.", "prune"]);
    assert_eq!(
        ["Weigh in grams.", "graft"].map(|words| times(&sandbox, "codex", ".", words)),
        [0, 0]
    );
    assert_eq!(
        (sandbox.read("CLAUDE.md"), sandbox.findings()),
        ("Weigh in grams.\n".into(), String::new())
    );
}

#[test]
fn what_a_target_cannot_be_given_is_said_once_and_passes_the_gate() {
    let sandbox = with_two_skills(&["claude-code", "codex", "gemini"]);
    sandbox.write(".claude/rules/sql.md", "---\npaths: [\"*.md\"]\n---\nUse capitals.\n");
    sandbox.write(".claude/skills/graft/SKILL.md", "---\ndescription: Grafts.\n---\nJoin.\n");
    sandbox.write(".gitignore", "CLAUDE.local.md\n");
    sandbox.write("CLAUDE.local.md", "Mine.\n");
    sync(&sandbox, &[]);
    expect![[r#"
        Targets: Claude Code, Codex and Gemini CLI

        Left as it is:
          Codex and Gemini CLI lack .claude/rules/sql.md: no rule is converted.
          Gemini CLI lacks 1 skill in .claude/skills (graft): it has no `name`.

        Every target gets all that it can be given.
    "#]]
    .assert_eq(&sandbox.run(&["sync", "--check"]).stdout);
    assert_once(&sandbox, &["codex", "gemini"], ".", &["prune"]);
}

#[test]
fn a_step_that_would_bring_a_warning_is_left_out() {
    let sandbox = with_two_skills(&["claude-code", "codex"]);
    sandbox.write("CLAUDE.md", "Weigh it. ".repeat(4000));
    let said = sync(&sandbox, &[]);
    assert!(
        said.contains("Codex lacks CLAUDE.md: that would bring warning[instructions-cut]"),
        "{said}"
    );
    assert!(!sandbox.path("AGENTS.md").exists());
    assert_once(&sandbox, &["codex"], ".", &["prune"]);
}

#[test]
fn nothing_is_written_through_a_link_that_leaves_the_project() {
    let sandbox = with_two_skills(&["claude-code", "gemini"]);
    sandbox.write("../home/skills/note.txt", "Mine.");
    sandbox.link(".agents/skills", "../../home/skills");
    sync(&sandbox, &[]);
    assert_eq!(std::fs::read_dir(sandbox.path("../home/skills")).unwrap().count(), 1);
    assert_once(&sandbox, &["gemini"], ".", &["prune"]);
}

#[test]
fn a_link_that_git_ignores_is_made_and_does_not_fail_the_gate() {
    let fixture = format!(
        "@@ .gitignore @@\n.claude/\n@@ .agents/skills/prune/SKILL.md @@\n{}",
        skill("prune", "Cut.\n")
    );
    let sandbox = project(&["claude-code", "codex"], &fixture);
    assert_eq!(sandbox.run(&["sync", "--check"]).code, 0);
    assert!(sync(&sandbox, &["--copy"]).contains("would drift unseen"));
    assert!(sync(&sandbox, &[]).contains("each clone needs its own"));
    assert_once(&sandbox, &["claude-code"], ".", &["prune"]);
}

#[test]
fn further_files_in_a_setting_are_no_versions_of_the_instructions() {
    let sandbox = project(
        &["codex", "gemini"],
        "@@ AGENTS.md @@\nWeigh in grams.\n@@ STYLE.md @@\nBe brief.\n\
        @@ .gemini/settings.json @@\n{\"context\": {\"fileName\": [\"AGENTS.md\", \"STYLE.md\"]}}\n",
    );
    assert!(sync(&sandbox, &[]).contains("Codex lacks STYLE.md: only another agent looks there."));
}

#[test]
fn a_nested_file_reaches_each_agent_once_when_the_model_reads_beside_it() {
    let sandbox = project(
        &AGENTS,
        "@@ CLAUDE.md @@\nWeigh in grams.\n@@ api/AGENTS.md @@\nUse litres.\n@@ api/a.rs @@\n",
    );
    sync(&sandbox, &[]);
    assert_once(&sandbox, &AGENTS, "api", &["Weigh in grams.", "Use litres."]);
    for agent in AGENTS.into_iter().filter(|&agent| agent != "codex") {
        let plan = sandbox.json(&["context", "--agent", agent, "--no-home", "--file", "api/a.rs"]);
        assert_eq!(plan["later"].to_string().matches("Use litres.").count(), 1, "{agent}");
    }
}

#[test]
fn a_budget_that_is_passed_already_holds_nothing_back() {
    let sandbox = project(&["copilot", "codex"], "");
    for number in 0..20 {
        let description = format!("word{number} ").repeat(130);
        sandbox.write(
            &format!(".claude/skills/s{number}/SKILL.md"),
            format!("---\nname: s{number}\ndescription: {description}\n---\nGo.\n"),
        );
    }
    assert!(sandbox.findings().contains("listing-over-budget"));
    sync(&sandbox, &[]);
    assert_once(&sandbox, &["codex"], ".", &["s0", "s9"]);
}

#[test]
fn what_git_ignores_is_named_and_given_to_nobody() {
    let sandbox = with_two_skills(&["claude-code", "codex"]);
    sandbox.write(".gitignore", "CLAUDE.md\ngraft/\n");
    let said = sync(&sandbox, &[]);
    assert_eq!(said.matches(": git ignores it, or").count(), 2, "{said}");
    assert_eq!(
        ["Weigh in grams.", "graft", "prune"].map(|it| times(&sandbox, "codex", ".", it)),
        [0, 0, 1]
    );
}

#[test]
fn a_step_that_every_clone_gets_comes_before_one_that_git_ignores() {
    let fixture =
        "@@ .gitignore @@\n.claude/\n@@ CLAUDE.md @@\nPlan.\n@@ api/AGENTS.md @@\nUse litres.\n";
    let sandbox = project(&["claude-code", "copilot"], fixture);
    assert!(!sync(&sandbox, &[]).contains("more than one copy"));
    assert_eq!(link(&sandbox, "api/CLAUDE.md").unwrap(), "AGENTS.md");
}
