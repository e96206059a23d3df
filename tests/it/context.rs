//! How `context` presents what the models say. The models themselves are in `recordings`.

use expect_test::expect;

use crate::support::{Sandbox, items, skill};

fn project() -> Sandbox {
    let sandbox = Sandbox::new(&format!(
        "@@ CLAUDE.md @@\n@docs/a.md\n@@ docs/a.md @@\nA. @b.md\n@@ docs/b.md @@\nB.\n@@ AGENTS.md @@\nHidden.\n@@ .claude/skills/a/SKILL.md @@\n{}\
         @@ .agents/skills/b/SKILL.md @@\n---\ndescription: No name.\n---\n@@ skills/c/SKILL.md @@\n{}",
        skill("a", ""),
        skill("c", "")
    ));
    sandbox.run(&["menu", "--write"]);
    sandbox
}

#[test]
fn one_agent() {
    expect![[r""]].assert_eq(&project().run(&["context", "--agent", "claude-code"]).stdout);
}

#[test]
fn all_agents_with_the_library_installed() {
    let table = project().run(&["context", "--library"]).stdout;
    expect![[r""]].assert_eq(table.split("Start-up").next().unwrap());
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
