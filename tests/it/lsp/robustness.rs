//! The ways in which a server on tower-lsp can hang or fall out of step.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use super::client::Client;
use crate::support::{Output, Sandbox, skill, text};

fn insertion(client: &Client<'_>, version: usize, (from, to): (usize, usize), new: &str) -> Value {
    let at = |character| json!({"line": 0, "character": character});
    json!({
        "method": "textDocument/didChange",
        "params": {
            "textDocument": {"uri": client.uri("AGENTS.md"), "version": version},
            "contentChanges": [{"range": {"start": at(from), "end": at(to)}, "text": new}],
        },
    })
}

#[test]
fn edits_keep_their_order_among_waiting_requests() {
    let sandbox = Sandbox::new("");
    let mut client = Client::start(&sandbox);
    client.open_with("AGENTS.md", "# \n");
    let title: String =
        (0..1000).map(|step| char::from(b'a' + u8::try_from(step % 23).unwrap())).collect();
    let mut burst = Vec::new();
    for step in 0..title.len() {
        burst.push(insertion(&client, step + 1, (step + 2, step + 2), &title[step..=step]));
        if step % 4 == 0 {
            burst.push(json!({"id": format!("s{step}"), "method": "workspace/symbol", "params": {"query": ""}}));
        }
    }
    client.send(&burst);
    let end = json!({"line": 0, "character": 1002});
    let outline = client.at("documentSymbol", "AGENTS.md", &end, &json!({}));
    assert_eq!(outline[0]["selectionRange"]["end"], end);
    assert!(title.starts_with(text(&outline[0]["name"]).trim_end_matches('…')));
}

#[test]
fn a_client_that_answers_no_request_holds_nothing_up() {
    let sandbox = Sandbox::new(&format!("@@ a/SKILL.md @@\n{}", skill("a", "")));
    let mut client = Client::start(&sandbox);
    client.answers_requests = false;
    client.open("a/SKILL.md");
    for _ in 0..150 {
        client.notify("workspace/didChangeConfiguration", &json!({"settings": {}}));
    }
    for _ in 0..8 {
        client.request("workspace/executeCommand", &json!({"command": "skill-lsp.updateMenu"}));
    }
    client.await_message("workspace/applyEdit");
    client.replace("a/SKILL.md", "name", "nmae");
    client.await_rules("a/SKILL.md", &["misspelled-field"]);
}

/// A panic in a handler costs one request, and cancelling unwinds too.
#[test]
fn no_profile_turns_a_panic_into_an_abort() {
    let manifest = std::fs::read_to_string(crate::support::checked_in("Cargo.toml")).unwrap();
    assert!(!manifest.lines().any(|line| line.starts_with("panic")));
}

#[test]
fn a_cancelled_search_leaves_the_next_one_whole() {
    let sandbox = Sandbox::new(&format!("@@ a/SKILL.md @@\n{}", skill("a", "")));
    for number in 0..300 {
        sandbox.write(
            &format!("s{number}/SKILL.md"),
            skill(&format!("s{number}"), "[that](../a/SKILL.md)\n"),
        );
    }
    let mut client = Client::start(&sandbox);
    let params = json!({
        "textDocument": {"uri": client.uri("a/SKILL.md")},
        "position": {"line": 1, "character": 6},
        "context": {"includeDeclaration": false},
    });
    let whole = client.request("textDocument/references", &params);
    assert_eq!(whole.as_array().unwrap().len(), 300);
    for id in 1000..1010 {
        client.send(&[json!({"id": id, "method": "textDocument/references", "params": params})]);
        client.at("documentSymbol", "a/SKILL.md", &params["position"], &json!({}));
        client.notify("$/cancelRequest", &json!({"id": id}));
    }
    assert_eq!(client.request("textDocument/references", &params), whole);
}

#[test]
fn half_a_surrogate_pair_is_one_column() {
    let sandbox = Sandbox::new("");
    let mut client = Client::start(&sandbox);
    client.open_with("AGENTS.md", "😀 [x](gone.md)\n");
    let mut lone = insertion(&client, 1, (0, 0), "LONE");
    lone["jsonrpc"] = "2.0".into();
    let lone = lone.to_string().replace("LONE", r"\\\ud83d");
    write!(client.server.stdin.as_ref().unwrap(), "Content-Length: {}\r\n\r\n{lone}", lone.len())
        .unwrap();
    assert_eq!(client.diagnostics("AGENTS.md")[0]["range"]["start"]["character"], 9);
    client.send(&[insertion(&client, 2, (3, 4), "")]);
    assert_eq!(client.diagnostics("AGENTS.md")[0]["range"]["start"]["character"], 8);
}

#[test]
fn a_client_need_not_wait_for_replies() {
    let sandbox = Sandbox::new("");
    let messages = [
        json!({"id": 1, "method": "initialize", "params": {"capabilities": {"window": 3}}}),
        json!({"method": "initialized"}),
        json!({"id": 2, "method": "workspace/symbol", "params": {"query": ""}}),
        json!({"id": 3, "method": "shutdown", "params": {}}),
        json!({"method": "exit"}),
    ];
    let frames =
        messages.map(|body| format!("content-length: {}\r\n\r\n{body}", body.to_string().len()));
    let output = Output::of(&mut sandbox.command(&["serve"]), &frames.concat());
    assert_eq!(
        (output.code, output.stdout.matches("\"result\"").count()),
        (0, 3),
        "{}",
        output.stdout
    );
}

#[test]
fn a_client_may_send_everything_before_it_reads() {
    const ROUNDS: usize = 2000;
    let mut messages = vec![json!({"id": 0, "method": "initialize", "params": {}})];
    for id in 1..=ROUNDS {
        messages.extend([
            json!({"id": id, "method": "no/such/method"}),
            json!({"method": "textDocument/didOpen", "params": {}}),
            json!("no message"),
        ]);
    }
    messages.push(json!({"id": "last", "method": "shutdown"}));
    let sandbox = Sandbox::new("");
    let mut command = sandbox.command(&["serve"]);
    let server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    for message in messages.iter().map(Value::to_string) {
        let frame = format!("Content-Length: {}\r\n\r\n{message}", message.len());
        server.stdin.as_ref().unwrap().write_all(frame.as_bytes()).unwrap();
    }
    let output = server.wait_with_output().unwrap();
    let written = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success());
    for each in ["-32601", "window/logMessage", "-32600"] {
        assert_eq!(written.matches(each).count(), ROUNDS, "{each}");
    }
}
