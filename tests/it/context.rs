//! How `context` presents what the models say. The models themselves are in `recordings`.

use expect_test::expect;

use crate::support::{Sandbox, items, skill, text};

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
        Claude Code 2.1.358 starts with ≈130 tokens

        Instructions   Tokens
        CLAUDE.md        ≈113
        └ docs/a.md        ≈6
          └ docs/b.md      ≈3
        AGENTS.md              not loaded: a CLAUDE file hides it

        Skill  Tokens  Status
        a          ≈8  listed
        b              not found  Claude Code looks only in .claude/skills
        c              not found  Claude Code looks only in .claude/skills

        Listing budget: 6,464 of 30,000 characters, of which built-in skills take 6,448.
        The menu in CLAUDE.md is paid for twice: Claude Code already describes 1 skill of it (≈7 tokens).
        Counted in estimated Claude tokens. The agent's own prompt and its 13 built-in skills are left out.
        Over budget, Claude Code favours the skills you used most. No usage history is assumed.
    "#]].assert_eq(&project().run(&["context", "--agent", "claude-code"]).stdout);
}

#[test]
fn all_agents_with_the_library_installed() {
    let table = project().run(&["context", "--library"]).stdout;
    expect![[r#"
        Skill            Claude Code  Codex      OpenCode  Gemini CLI  Copilot CLI  Path
        b                not found    name only  dropped   dropped     listed       .agents/skills/b/SKILL.md
        a                listed       not found  listed    not found   listed       .claude/skills/a/SKILL.md
        c                listed       name only  listed    listed      listed       skills/c/SKILL.md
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

fn marketplace() -> Sandbox {
    Sandbox::new(&format!(
        r#"@@ .claude-plugin/marketplace.json @@
{{"name": "shop", "owner": {{"name": "Docs"}}, "plugins": [{{"name": "kit", "source": "./kit"}},
 {{"name": "ops", "source": "./ops"}}, {{"name": "old", "source": "./old"}}]}}
@@ kit/.claude-plugin/plugin.json @@
{{"name": "kit", "mcpServers": {{"a": {{"command": "a"}}}}}}
@@ kit/agents/picker.md @@
---
description: Picks fruit.
---
@@ old/.claude-plugin/plugin.json @@
{{"name": "old", "version": 1}}
@@ kit/skills/a/SKILL.md @@
{0}@@ ops/skills/a/SKILL.md @@
{0}@@ old/skills/a/SKILL.md @@
{0}"#,
        skill("a", "")
    ))
}

#[test]
fn a_marketplace_is_shown_as_installed() {
    let shown = marketplace().run(&["context", "--agent", "claude-code", "--library"]).stdout;
    expect![[r#"
        Claude Code 2.1.358 starts with ≈41 tokens

        No instruction files.

        Skill  Tokens  Status
        From the plugin kit
        kit:a     ≈10  listed
        From the plugin old
        old:a          dropped  `old` does not load: `version` is a number
        From the plugin ops
        ops:a     ≈10  listed

        Subagent    Tokens  Status
        From the plugin kit
        kit:picker     ≈21  listed

        `old` does not load: `version` is a number.
        What the hooks and MCP servers of `kit` add is not counted.
        Claude Code lists `kit:a` twice: kit/skills/a/SKILL.md and ops/skills/a/SKILL.md.
    "#]]
    .assert_eq(shown.split("Listing budget").next().unwrap());
}

#[test]
fn each_entry_says_where_it_comes_from() {
    let sandbox = marketplace();
    sandbox.write("../home/.claude/skills/mine/SKILL.md", skill("mine", ""));
    sandbox.write("kit/.claude/skills/ours/SKILL.md", skill("ours", ""));
    let report = sandbox.json(&["context", "kit", "--agent", "claude-code", "--library"]);
    let entries = items(&report["skills"]).iter().chain(items(&report["subagents"]));
    let sources: Vec<String> = entries
        .filter(|one| one["listed"] == true && one["source"] != "builtin")
        .map(|one| format!("{} {}", text(&one["name"]), text(&one["source"])))
        .collect();
    assert_eq!(sources, ["mine home", "ours project", "kit:a plugin", "kit:picker plugin"]);
}

#[test]
fn reading_a_file_adds_what_lies_on_the_way_to_it() {
    let sandbox = Sandbox::new(&format!(
        "@@ api/CLAUDE.md @@\nValidate every input.\n@@ api/src/a.rs @@\n@@ .claude/rules/rust.md \
         @@\n---\npaths: '*.rs'\n---\nDo not panic.\n@@ api/.claude/skills/a/SKILL.md @@\n{}",
        skill("a", "")
    ));
    let after =
        |agent| sandbox.run(&["context", "--agent", agent, "--file", "api/src/a.rs"]).stdout;
    expect![[r#"
        Reading api/src/a.rs adds ≈45 tokens

        Instructions           Tokens
        api/CLAUDE.md              ≈7
        .claude/rules/rust.md      ≈6

        Skill  Tokens  Status
        a         ≈32  listed
    "#]]
    .assert_eq(after("claude-code").split_once("assumed.\n\n").unwrap().1);
    assert!(
        after("codex")
            .ends_with("Codex reads api/src/a.rs through its shell, which adds nothing.\n")
    );
    assert_eq!(sandbox.run(&["context", "--file", "api"]).code, 2);
}

#[test]
fn a_folder_in_an_agents_settings_is_known_as_that_agent_writes_it_on_this_system() {
    let sandbox = Sandbox::new(
        "@@ .codex/config.toml @@\nproject_doc_fallback_filenames = [\"TEAM.md\"]\n@@ TEAM.md \
         @@\nBe brief.\n@@ ../home/.gemini/extensions/kit/gemini-extension.json @@\n{\"name\": \
         \"kit\", \"version\": \"1\"}\n@@ ../home/.gemini/extensions/kit/GEMINI.md @@\nBe kind.\n",
    );
    let sent = || {
        ["codex", "gemini"]
            .map(|agent| items(&sandbox.json(&["context", "--agent", agent])["instructions"]).len())
    };
    assert_eq!(sent(), [1, 1]);

    let root = sandbox.root.display().to_string();
    let (key, folder) = if cfg!(windows) {
        (root.to_lowercase(), format!("/{}", root.replace('\\', "/")))
    } else {
        (root.clone(), root)
    };
    sandbox.write(
        "../home/.codex/config.toml",
        format!("[projects.'{key}']\ntrust_level = 'untrusted'\n"),
    );
    sandbox.write(
        "../home/.gemini/extensions/extension-enablement.json",
        format!(r#"{{"kit": {{"overrides": ["!{folder}/*"]}}}}"#),
    );
    assert_eq!(sent(), [0, 0]);
}
