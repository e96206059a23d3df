//! The `cost` command.

use std::process::Command;

use expect_test::expect;
use serde_json::json;

use crate::support::{Sandbox, skill, tokens};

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

        Exact counts in o200k tokens.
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

#[test]
fn base_shows_what_a_change_adds() {
    let sandbox = library();
    for arguments in [
        &["init", "-q"][..],
        &["add", "."],
        &["-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "Start"],
    ] {
        let status = Command::new("git")
            .args(arguments)
            .current_dir(&sandbox.root)
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .status();
        assert!(status.unwrap().success());
    }
    assert!(
        sandbox.run(&["cost", "--base", "HEAD"]).stdout.contains("No file's cost has changed.")
    );
    std::fs::remove_dir_all(sandbox.path("skills/b")).unwrap();
    sandbox.write("skills/c_[d]/SKILL.md", skill("c", "Some more words.\n"));
    sandbox.write("skills/a/references/a.md", "One two three four five.\n");
    expect![[r#"
        | Tokens | At HEAD | Now | Change |
        | --- | ---: | ---: | ---: |
        | Every turn | 15 | 15 | 0 |
        | On demand | 60 | 66 | +6 |
        | The menu | 49 | 58 | +9 |

        | File | Status | Every turn | On demand |
        | --- | --- | ---: | ---: |
        | skills/c\_\[d\]/SKILL.md | added | +6 | +15 |
        | skills/b/SKILL.md | removed | -6 | -11 |
        | skills/a/SKILL.md | changed | 0 | +2 |
    "#]]
    .assert_eq(&sandbox.run(&["cost", "--base", "HEAD", "--format", "markdown"]).stdout);
    assert_eq!(sandbox.run(&["cost", "--base", "nowhere"]).code, 2);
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
