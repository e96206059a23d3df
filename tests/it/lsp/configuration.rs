//! The agents' configuration files, and our own, in the editor.

use serde_json::json;

use super::client::{Client, with_cursor};
use super::completion::{assert_completes, complete};
use crate::support::text;

const SETTINGS: &str = ".claude/settings.json";
const CODEX: &str = ".codex/config.toml";

fn labels(path: &str, content: &str) -> Vec<String> {
    complete(&format!("@@ {path} @@\n{content}"), "").0
}

fn hover(path: &str, content: &str) -> String {
    let (sandbox, path, cursor) = with_cursor(&format!("@@ {path} @@\n{content}\n"));
    let mut client = Client::start(&sandbox);
    client.open(&path);
    text(&client.at("hover", &path, &cursor, &json!({}))["contents"]["value"]).to_owned()
}

#[test]
fn a_key_in_json_gets_its_quotes_its_colon_and_the_start_of_its_value() {
    assert_completes(
        SETTINGS,
        &[
            ("{\n\"perm▮\"\n}", "permissions", "{\n\"permissions\": {$0}\n}"),
            ("{\"permissions\": {de▮}}", "deny", "{\"permissions\": {\"deny\": [$0]}}"),
            ("{\"lang▮\": \"cy\"}", "language", "{\"language\": \"cy\"}"),
            (
                "{\"model\": \"opus\"\n\"fast▮",
                "fastMode",
                "{\"model\": \"opus\"\n\"fastMode\": ${1|true,false|}",
            ),
            (
                "{\"permissions\": {\"defaultMode\": ▮}}",
                "plan",
                "{\"permissions\": {\"defaultMode\": \"plan\"}}",
            ),
            (
                "{\"permissions\": {\"deny\": [\"We▮\"]}}",
                "WebFetch",
                "{\"permissions\": {\"deny\": [\"WebFetch\"]}}",
            ),
        ],
    );
    assert_completes(
        "opencode.jsonc",
        &[(
            "{// {\"\n\"permission\": {\"bash\": {\"rm *\": \"▮\"}}}",
            "deny",
            "{// {\"\n\"permission\": {\"bash\": {\"rm *\": \"deny\"}}}",
        )],
    );
}

#[test]
fn keys_values_and_headers_in_toml() {
    assert_completes(
        CODEX,
        &[
            ("sandbox_mode = ▮\n", "read-only", "sandbox_mode = \"read-only\"\n"),
            (
                "# [a]\n[mcp_servers.\"a b\"]\nar▮\n",
                "args",
                "# [a]\n[mcp_servers.\"a b\"]\nargs = [$0]\n",
            ),
            (
                "model = \"\"\"\n[a]\"\"\"\n[sandbox_w▮]\n",
                "sandbox_workspace_write",
                "model = \"\"\"\n[a]\"\"\"\n[sandbox_workspace_write]\n",
            ),
            ("history.pers▮ = \"none\"\n", "persistence", "history.persistence = \"none\"\n"),
            (
                "history = { persistence = \"▮\" }\n",
                "none",
                "history = { persistence = \"none\" }\n",
            ),
        ],
    );
    assert_completes(
        "skill-lsp.toml",
        &[
            ("[rules]\nbroken-h▮ = \"off\"\n", "broken-hook", "[rules]\nbroken-hook = \"off\"\n"),
            ("targets = [\"▮\"]\n", "codex", "targets = [\"codex\"]\n"),
        ],
    );
    assert_eq!(labels(CODEX, "# mo▮\n"), [""; 0]);
}

#[test]
fn only_keys_that_are_absent_and_that_apply_are_offered() {
    let has = |path, content, key: &str| labels(path, content).iter().any(|label| label == key);
    let rules = r#"{"permissions": {"allow": [], "▮", "deny": []}}"#;
    assert!(
        has(SETTINGS, rules, "ask")
            && !has(SETTINGS, rules, "allow")
            && !has(SETTINGS, rules, "deny")
    );
    let remote = r#"{"mcpServers": {"a": {"command": "a"}, "b": {"▮", "type": "http"}}}"#;
    assert!(has(".mcp.json", remote, "url") && !has(".mcp.json", remote, "args"));
    let server = "[mcp_servers.a]\nargs = []\n[mcp_servers.b]\n▮\ncommand = \"b\"\n";
    assert!(
        has(CODEX, server, "args") && !has(CODEX, server, "command") && !has(CODEX, server, "url")
    );
    assert!(has(CODEX, "▮\n", "model") && !has(CODEX, "▮\n", "notify"));
    let agent = "---\npermission:\n  edit: deny\n  ▮\n---\n";
    assert!(
        has(".opencode/agents/a.md", agent, "bash") && !has(".opencode/agents/a.md", agent, "edit")
    );
}

#[test]
fn hover_gives_the_values_our_line_and_the_cost_of_a_mistake() {
    let mode = hover(SETTINGS, r#"{"permissions": {"default▮Mode": "plan"}}"#);
    for part in ["`acceptEdits`", "How a session asks", "Claude Code skips this whole file"] {
        assert!(mode.contains(part), "{mode}");
    }
    let allow = hover(SETTINGS, r#"{"permissions": {"al▮low": []}}"#);
    assert!(allow.starts_with("**allow**: a list, each a tool rule"), "{allow}");
    assert_eq!(
        hover(CODEX, "[history]\npersis▮tence = \"none\""),
        "**persistence**: `save-all` or `none`\n\nWith a wrong value, Codex does not start."
    );
    assert!(
        hover("skill-lsp.toml", "[rules]\nbroken-▮hook = \"off\"").contains("A hook never fires")
    );
}
