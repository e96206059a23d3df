//! How `context` presents what the models say. The models themselves are in `recordings`.

use expect_test::expect;

use crate::support::{Sandbox, items, skill};

fn project() -> Sandbox {
    let sandbox = Sandbox::new(&format!(
        "@@ CLAUDE.md @@\n@docs/a.md\n@@ docs/a.md @@\nA. @b.md\n@@ docs/b.md @@\nB.\n@@ \
         AGENTS.md @@\nHidden.\n@@ .claude/skills/a/SKILL.md @@\n{}@@ .agents/skills/b/SKILL.md \
         @@\n---\ndescription: No name.\n---\n@@ skills/c/SKILL.md @@\n{}",
        skill("a", ""),
        skill("c", "")
    ));
    sandbox.run(&["menu", "--write"]);
    sandbox
}

#[test]
fn one_agent() {
    expect![[r#"
        Claude Code 2.1.358 starts with ≈130 tokens (claude)

        Instructions   Tokens
        CLAUDE.md        ≈113
        └ docs/a.md        ≈6
          └ docs/b.md      ≈3
        AGENTS.md              not loaded: a CLAUDE file hides it

        Skill  Tokens  Fate
        a          ≈8  listed
        b              not found  Claude Code looks only in .claude/skills
        c              not found  Claude Code looks only in .claude/skills

        Listing budget: 6,464 of 30,000 characters, of which built-in skills take 6,448.
        The menu in CLAUDE.md is paid for twice: Claude Code already describes 1 skill of it (≈7 tokens).
        The tokens leave out the agent's own prompt and its 13 built-in skills.
        Over budget, Claude Code favours the skills you used most. No usage history is assumed.
    "#]].assert_eq(&project().run(&["context", "--agent", "claude-code"]).stdout);
}

#[test]
fn all_agents_with_the_library_installed() {
    let table = project().run(&["context", "--library"]).stdout;
    expect![[r#"
        Skill            Claude Code  Codex      OpenCode  Gemini CLI  Path
        b                not found    name only  dropped   dropped     .agents/skills/b/SKILL.md
        a                listed       not found  listed    not found   .claude/skills/a/SKILL.md
        c                listed       name only  listed    listed      skills/c/SKILL.md
    "#]]
    .assert_eq(table.split("Start-up").next().unwrap());
}

#[test]
fn home_is_read_unless_it_is_left_out() {
    let sandbox = project();
    sandbox.write("../home/.claude/skills/mine/SKILL.md", skill("mine", ""));
    let has_mine = |command: &[&str]| {
        items(&sandbox.json(command)["skills"]).iter().any(|skill| skill["name"] == "mine")
    };
    assert!(has_mine(&["context", "--agent", "claude-code"]));
    assert!(!has_mine(&["context", "--agent", "claude-code", "--no-home"]) && !has_mine(&["cost"]));
}

#[test]
fn figures_can_be_overridden() {
    let sandbox = project();
    let description = || {
        items(&sandbox.json(&["context", "--agent", "codex"])["skills"])
            .iter()
            .find(|skill| skill["name"] == "b")
            .unwrap()["description"]
            .clone()
    };
    assert_eq!(description(), "");
    sandbox.write(
        "skill-lsp.toml",
        "[agents.codex]\nlists-descriptions = true\ndescription-limit = 7\n",
    );
    assert_eq!(description(), "No n...");
}
