//! The `cost` command.

use expect_test::expect;
use serde_json::{Value, json};

use crate::support::{Sandbox, items, skill, tokens};

const BODY: &str =
    "Read [it](references/a.md), `references/a.md` and `scripts/b.sh`. <|endoftext|> 整理 😀\n";

fn library() -> Sandbox {
    let files = "@@ skills/a/references/a.md @@\nOne two three.\n@@ skills/a/scripts/b.sh \
                 @@\necho hi\n@@ skills/a/unused.md @@\nNot counted.\n@@ AGENTS.md @@\nBe brief.\n";
    Sandbox::new(&format!(
        "@@ skills/a/SKILL.md @@\n{}@@ skills/b/SKILL.md @@\n{}{files}",
        skill("a", BODY),
        skill("b", "")
    ))
}

#[test]
fn counts_equal_tiktokens() {
    let sandbox = library();
    let report = sandbox.json(&["cost"]);
    let (first, second) = (tokens(&skill("a", BODY)), tokens(&skill("b", "")));
    let resources = tokens("One two three.\n") + tokens("echo hi\n");
    assert_eq!(
        report["skills"][0],
        json!({
            "name": "a",
            "path": "skills/a/SKILL.md",
            "listing": tokens("- a: Handles a."),
            "file": first,
            "resources": resources,
        })
    );
    assert_eq!(
        report["totals"],
        json!({
            "preload": first + second,
            "listing": 2 * tokens("- a: Handles a."),
            "menu": tokens(&sandbox.run(&["menu"]).stdout),
        })
    );
    assert_eq!((&report["tokenizer"], &report["exact"]), (&json!("o200k"), &json!(true)));
    let older = tiktoken_rs::cl100k_base_singleton().encode_ordinary(&skill("a", BODY)).len();
    assert_eq!(sandbox.json(&["cost", "--tokenizer", "cl100k"])["skills"][0]["file"], older);
}

#[test]
fn the_table_ranks_skills_and_marks_estimates() {
    let sandbox = library();
    expect![[r#"
        Start-up in  Claude Code  Codex  OpenCode  Gemini CLI
        The root              ≈4      3         3           0

        Skill  Listing  File  Resources
        a            6    42          7
        b            6    11          0

        File       Every turn  On demand
        AGENTS.md           3          0

        2 skills                                Tokens    Saved
        Every file preloaded           53 (Claude ≈80)
        Names and descriptions         12 (Claude ≈16)    77.4%
        The menu                       49 (Claude ≈77)     7.5%
        The menu and one median skill  60 (Claude ≈96)  nothing

        Start-up in Claude Code is in estimated Claude tokens, and all else in o200k tokens.
    "#]]
    .assert_eq(&sandbox.run(&["cost"]).stdout);
    assert_eq!(sandbox.json(&["cost", "--tokenizer", "claude"])["exact"], false);
    assert!(
        sandbox
            .run(&["cost", "--tokenizer", "claude-4.6"])
            .stdout
            .lines()
            .nth(1)
            .unwrap()
            .contains('≈')
    );
}

#[cfg(feature = "tokenizers")]
#[test]
fn a_tokenizer_json_is_exact_and_its_fixed_length_is_ignored() {
    let sandbox = library();
    let tokenizer = json!({
        "version": "1.0", "added_tokens": [], "normalizer": null, "post_processor": null, "decoder": null, "padding": null,
        "truncation": {"direction": "Right", "max_length": 2, "strategy": "LongestFirst", "stride": 0},
        "pre_tokenizer": {"type": "WhitespaceSplit"},
        "model": {"type": "WordLevel", "vocab": {"?": 0}, "unk_token": "?"},
    });
    sandbox.write("words.json", tokenizer.to_string());
    let report = sandbox.json(&["cost", "--tokenizer", "words.json"]);
    assert_eq!(
        (&report["exact"], &report["skills"][0]["file"]),
        (&json!(true), &json!(skill("a", BODY).split_whitespace().count()))
    );
}

fn monorepo() -> Sandbox {
    Sandbox::new(&format!(
        "@@ skill-lsp.toml @@\ntargets = ['claude-code', 'codex']\n@@ AGENTS.md @@\nBe brief.\n\
         @@ api/AGENTS.md @@\nKeep each handler small, and test it.\n@@ api/deep/AGENTS.md @@\n\
         @@ web/.claude/skills/a/SKILL.md @@\n{}",
        skill("a", "")
    ))
}

#[test]
fn start_up_is_given_for_each_folder_where_it_differs() {
    let sandbox = monorepo();
    let (root, api) = (tokens("Be brief.\n"), tokens("Keep each handler small, and test it.\n"));
    let report = sandbox.json(&["cost"]);
    let in_codex = items(&report["folders"]).iter().filter(|row| row["agent"] == "codex");
    assert_eq!(
        in_codex.cloned().collect::<Value>(),
        json!([
            {"path": ".", "agent": "codex", "tokens": root},
            {"path": "api", "agent": "codex", "tokens": root + api},
        ])
    );
    let markdown = sandbox.run(&["cost", "--format", "markdown"]).stdout;
    expect![[r#"
        | Start-up in | Claude Code | Codex |
        | --- | ---: | ---: |
        | The root | ≈4 | 3 |
        | api | ≈17 | 12 |
        | web | ≈12 | 3 |"#]]
    .assert_eq(markdown.split("\n\n").next().unwrap());
    let skills_alone = sandbox.json(&["cost", "web/.claude/skills"]);
    assert_eq!(skills_alone["folders"][0]["path"], "web");
    assert_eq!(skills_alone["folders"][0]["tokens"], root + tokens("- a: Handles a."));
}

#[test]
fn start_up_is_the_same_wherever_the_project_lies() {
    let files = [".agents/skills/a/SKILL.md", "a/much/longer/way/.agents/skills/a/SKILL.md"];
    let [near, far] = files.map(|path| {
        let sandbox = Sandbox::without_repository();
        sandbox.write(path, skill("a", ""));
        sandbox.json(&["cost", &format!("./{}", path.split(".agents").next().unwrap())])
    });
    assert_eq!(items(&near["folders"]).len(), 3);
    assert_eq!(near["folders"], far["folders"]);
    let entry = "  <skill>\n    <name>a</name>\n    <description>Handles a.</description>\n    \
                 <location>/project/.agents/skills/a/SKILL.md</location>\n  </skill>";
    assert_eq!(
        near["folders"][2],
        json!({"path": ".", "agent": "gemini", "tokens": tokens(entry)})
    );
}

#[test]
fn each_plugin_has_the_price_of_installing_it_alone() {
    let sandbox = Sandbox::new(
        r#"
@@ .claude-plugin/marketplace.json @@
{"name": "m", "owner": {"name": "o"}, "plugins": [
  {"name": "big", "source": "./big"},
  {"name": "small", "source": "./small", "strict": false}]}
@@ big/.claude-plugin/plugin.json @@
{"name": "big"}
@@ big/hooks/hooks.json @@
{"hooks": {}}
@@ big/.mcp.json @@
{"mcpServers": {}}
@@ big/agents/helper.md @@
---
name: helper
description: Helps.
---
@@ extension/gemini-extension.json @@
{"name": "extension", "version": "1"}
@@ extension/GEMINI.md @@
Be brief.
"#,
    );
    sandbox.write("big/skills/a/SKILL.md", skill("a", ""));
    sandbox.write("small/skills/b/SKILL.md", skill("b", ""));
    let big = tokens("- big:a: Handles a.") + tokens("- big:helper: Helps. (Tools: All tools)");
    let small = tokens("- small:b: Handles b.");
    assert_eq!(
        sandbox.json(&["cost"])["plugins"],
        json!([
            {"name": "big", "path": "big", "startup": big, "not_counted": ["hooks", "mcp"]},
            {"name": "small", "path": "small", "startup": small, "not_counted": []},
            {"name": "extension", "path": "extension", "startup": 3, "not_counted": []},
        ])
    );
    assert!(sandbox.run(&["cost"]).stdout.contains("Plugin     Start-up  Not counted\n"));
}

#[test]
fn the_start_up_budget_holds_in_every_folder() {
    let sandbox = monorepo();
    sandbox.write("skill-lsp.toml", "targets = ['codex']\nbudgets.startup-tokens = 5\n");
    sandbox.write("api/deep/AGENTS.md", "Go.\n");
    expect![[r#"
        api/AGENTS.md:1:1: error[startup-over-budget] Start-up in `api` takes 12 o200k tokens in Codex, over the budget of 5, and up to 14 in the folders below. This file adds the most there; `skill-lsp context` shows the rest.
        web/.claude/skills/a/SKILL.md:1:1: info[unreached-by-target] Codex will not find this skill in `web/.claude/skills`. Run `skill-lsp sync`, or list what is meant for one agent under `agent-specific`.
    "#]].assert_eq(&sandbox.findings());
    let output = sandbox.run(&["cost"]);
    assert!(output.code == 1 && output.stderr.contains("in api/deep"), "{}", output.stderr);
}

#[test]
fn a_baseline_covers_a_size_until_it_has_grown_by_a_tenth() {
    let sandbox = Sandbox::new("@@ skill-lsp.toml @@\nbudgets.startup-tokens = 5\n");
    let code_with = |words: usize| {
        sandbox.write("AGENTS.md", format!("# Notes\n\n{}", " word".repeat(words)));
        sandbox.run(&["check", "--baseline"]).code
    };
    code_with(200);
    sandbox.run(&["check", "--write-baseline"]);
    assert_eq!([100, 215, 230].map(code_with), [0, 0, 1]);

    let mut stored: Value = serde_json::from_str(&sandbox.read("skill-lsp-baseline.json")).unwrap();
    stored["findings"][0].as_object_mut().unwrap().remove("size").unwrap();
    sandbox.write("skill-lsp-baseline.json", stored.to_string());
    assert_eq!(code_with(900), 0);
}

#[test]
fn the_page_charts_the_targets_alone_with_their_budgets() {
    let sandbox = library();
    sandbox.write("skill-lsp.toml", "targets = ['claude-code']\nbudgets.startup-tokens = 900\n");
    let page = sandbox.run(&["cost", "--format", "html"]).stdout;
    assert_eq!(page.matches("<h3>").count(), 1);
    for part in [
        "<h3>Claude Code",
        "of 900 o200k tokens<",
        "of 30,000 characters<",
        "<a href=\"skills/a/SKILL.md\">a<",
    ] {
        assert!(page.contains(part), "{part}: {page}");
    }
    sandbox.write("skill-lsp.toml", "targets = ['codex']\n");
    assert!(sandbox.run(&["cost", "--format", "html"]).stdout.contains(">10 of 32,768 bytes<"));
}

#[test]
fn an_exceeded_budget_fails_cost_and_check() {
    let sandbox = library();
    for budget in ["skill-tokens = 20", "startup-tokens = 5"] {
        sandbox.write("skill-lsp.toml", format!("[budgets]\n{budget}\n"));
        assert_eq!([sandbox.run(&["cost"]).code, sandbox.run(&["check"]).code], [1, 1], "{budget}");
    }
    sandbox.write("skill-lsp.toml", "[budgets]\nskill-tokens = 500\nstartup-tokens = 500\n");
    assert_eq!([sandbox.run(&["cost"]).code, sandbox.run(&["check"]).code], [0, 0]);
}

#[test]
fn the_page_is_self_contained_and_keeps_names_as_text() {
    let sandbox = library();
    sandbox.write("skills/c/SKILL.md", skill("<script>alert(1)</script>", ""));
    let page = sandbox.run(&["cost", "--format", "html"]).stdout;
    assert!(
        page.contains("&lt;script&gt;alert") && !page.contains("<script") && !page.contains("://"),
        "{page}"
    );
    assert!(page.contains("</h1>\n<p>"), "{page}");
}

#[test]
fn a_saved_list_of_tools_is_priced_without_any_skill() {
    let sandbox = Sandbox::new("");
    let schema = json!({"type": "object", "properties": {"path": {"type": "string"}}});
    sandbox.write(
        "files.json",
        json!({
            "jsonrpc": "2.0",
            "id": 1,
            "result": {
                "tools": [{"name": "read_file", "description": "Reads it.", "inputSchema": schema}],
            },
        })
        .to_string(),
    );
    let direct = tokens(
        &json!({"name": "read_file", "description": "Reads it.", "input_schema": schema})
            .to_string(),
    );
    assert_eq!(
        sandbox.json(&["cost", "--mcp-tools", "files.json"])["mcp"][0]["tools"],
        json!([{"name": "read_file", "direct": direct, "deferred": tokens("read_file\n")}])
    );
    sandbox.write("files.json", "{}");
    assert_eq!(sandbox.run(&["cost", "--mcp-tools", "files.json"]).code, 2);
}
