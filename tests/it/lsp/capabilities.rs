//! A client gets only what it has said that it understands.

use serde_json::{Value, json};

use super::client::{Client, with_cursor};
use crate::support::{Sandbox, items, skill, text};

const MISSPELT: &str = "@@ a/SKILL.md @@\n---\nname: a\ndescri▮ption: Adds.\nlisense: MIT\n---\n";

#[test]
fn a_bare_client_gets_no_options_markdown_literals_edits_or_progress() {
    let (sandbox, path, cursor) = with_cursor(MISSPELT);
    let mut client = Client::spawn(&sandbox);
    let result =
        client.request("initialize", &json!({"capabilities": {}, "rootUri": client.uri("")}));
    assert_eq!(result["capabilities"]["renameProvider"], true);
    assert_eq!(result["capabilities"]["codeActionProvider"], true);
    client.notify("initialized", &json!({}));
    client.open(&path);

    let hover = client.at("hover", &path, &cursor, &json!({}))["contents"].take();
    assert_eq!(hover["kind"], "plaintext");
    assert!(!text(&hover["value"]).contains(['`', '*']), "{hover}");
    let typo = json!({"line": 3, "character": 1});
    let offered = client.at("completion", &path, &typo, &json!({}));
    assert_eq!(offered["items"][0]["documentation"]["kind"], "plaintext");
    assert_eq!(
        client.at("codeAction", &path, &typo, &json!({"context": {"diagnostics": []}})),
        json!([])
    );
    let command = json!({"command": "skill-lsp.updateMenu"});
    assert_eq!(
        client.try_request("workspace/executeCommand", &command).unwrap_err()["code"],
        -32803
    );
    let methods = client.received.iter().map(|message| text(&message["method"]));
    assert_eq!(methods.filter(|&method| method != "textDocument/publishDiagnostics").count(), 0);
}

#[test]
fn a_client_without_code_action_literals_gets_commands() {
    let (sandbox, path, _) = with_cursor(MISSPELT);
    let abilities = json!({"capabilities": {"workspace": {"applyEdit": true}}});
    let mut client = Client::start_with(&sandbox, &abilities);
    client.open(&path);
    let typo = json!({"line": 3, "character": 1});
    let commands = client.at("codeAction", &path, &typo, &json!({"context": {"diagnostics": []}}));
    client.request("workspace/executeCommand", &commands[0]);
    let is_edit = |message: &Value| message["method"] == "workspace/applyEdit";
    assert!(client.received.iter().any(is_edit), "the edit comes before the reply");
    let request = client.await_message("workspace/applyEdit");
    client.apply(&request["edit"]);
    assert!(client.text(&path).contains("license: MIT"));
}

#[test]
fn a_completion_replaces_text_on_the_cursors_line_only() {
    let (sandbox, path, cursor) = with_cursor("@@ a/SKILL.md @@\n\n\n▮");
    let mut client = Client::start(&sandbox);
    client.open(&path);
    let item = client.at("completion", &path, &cursor, &json!({}))["items"][0].take();
    assert_eq!(item["textEdit"]["range"], json!({"start": cursor, "end": cursor}));
    let blank_lines = json!({"start": {"line": 0, "character": 0}, "end": cursor});
    assert_eq!(item["additionalTextEdits"], json!([{"range": blank_lines, "newText": ""}]));
}

#[test]
fn diagnostics_are_cleared_under_each_spelling_of_a_uri() {
    let sandbox = Sandbox::new(&format!("@@ a/SKILL.md @@\n{}", skill("a", "[x](gone.md)\n")));
    let mut client = Client::start(&sandbox);
    client.await_rules("a/SKILL.md", &["broken-link"]);
    let (ours, theirs) = (client.uri("a/SKILL.md"), client.uri("%61/SKILL.md").replace("%25", "%"));
    let document = json!({"uri": theirs, "languageId": "", "version": 1, "text": skill("a", "")});
    client.notify("textDocument/didOpen", &json!({"textDocument": document}));
    client.diagnostics("a/SKILL.md");
    for uri in [ours, theirs] {
        let is_for_it = |message: &&Value| message["params"]["uri"] == uri;
        let last = client.received.iter().rfind(is_for_it).unwrap();
        assert!(items(&last["params"]["diagnostics"]).is_empty(), "{last}");
    }
}
