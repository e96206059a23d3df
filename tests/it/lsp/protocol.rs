use std::io::Write;

use serde_json::{Value, json};

use super::client::Client;
use crate::bad_input::hostile_skills;
use crate::support::{Sandbox, skill};

const BROKEN: &str = "😀é [x](gone.md)\n";

#[test]
fn the_exit_status_says_whether_it_was_shut_down() {
    let sandbox = Sandbox::new("");
    for (shuts_down, says_exit, code) in
        [(true, true, 0), (true, false, 0), (false, true, 1), (false, false, 1)]
    {
        let mut client = Client::start(&sandbox);
        if shuts_down {
            client.request("shutdown", &json!({}));
            assert_eq!(
                client.try_request("workspace/symbol", &json!({"query": ""})).unwrap_err()["code"],
                -32600
            );
        }
        // Waiting would close the input, and `exit` must be enough.
        let input = if says_exit {
            client.notify("exit", &Value::Null);
            client.server.stdin.take()
        } else {
            None
        };
        assert_eq!(client.server.wait().unwrap().code(), Some(code));
        drop(input);
    }
}

#[test]
fn bad_messages_get_errors_and_the_server_goes_on() {
    let sandbox = Sandbox::new("");
    let mut client = Client::spawn(&sandbox);
    assert_eq!(client.try_request("shutdown", &Value::Null).unwrap_err()["code"], -32002);
    client.request("initialize", &json!({"capabilities": {}}));
    client.server.stdin.as_ref().unwrap().write_all(b"Content-Length: 3\r\n\r\n{x}").unwrap();
    assert_eq!(client.reply_to(Value::Null)["error"]["code"], -32700);
    client.notify("textDocument/didOpen", &json!({"textDocument": 1}));
    assert_eq!(client.try_request("no/such", &json!({})).unwrap_err()["code"], -32601);
    assert_eq!(client.try_request("textDocument/hover", &json!({})).unwrap_err()["code"], -32602);
    client.open_with("AGENTS.md", BROKEN);
    client.change(
        "AGENTS.md",
        &json!({
            "range": {"start": {"line": 9, "character": 9}, "end": {"line": 0, "character": 1}},
            "text": "x",
        }),
    );
    client.await_rules("AGENTS.md", &["broken-link"]);
}

#[test]
fn positions_are_in_the_encoding_that_was_agreed() {
    let sandbox = Sandbox::new("");
    for (offered, start) in [(json!(["utf-16"]), 8), (json!(["utf-8", "utf-16"]), 11)] {
        let mut client = Client::start_with(
            &sandbox,
            &json!({"capabilities": {"general": {"positionEncodings": offered}}}),
        );
        client.open_with("AGENTS.md", BROKEN);
        let range = client.diagnostics("AGENTS.md")[0]["range"].clone();
        assert_eq!(range["start"]["character"], start);
        client.change("AGENTS.md", &json!({"range": range, "text": "AGENTS.md"}));
        assert!(client.diagnostics("AGENTS.md").is_empty());
    }
}

#[test]
fn columns_are_right_far_into_a_long_line() {
    let sandbox = Sandbox::new("");
    let text = format!("é😀\n{} [a](gone.md)\n", "é😀a".repeat(1000));
    sandbox.write("AGENTS.md", &text);
    assert!(sandbox.findings().starts_with("AGENTS.md:2:3006: "));
    let mut client = Client::start(&sandbox);
    client.open_with("AGENTS.md", &text);
    assert_eq!(client.diagnostics("AGENTS.md")[0]["range"]["start"]["character"], 4005);
}

#[test]
fn a_waiting_request_can_be_cancelled() {
    let sandbox = Sandbox::new("");
    for number in 0..500 {
        sandbox.write(&format!("s{number}/SKILL.md"), skill("a", ""));
    }
    let mut client = Client::spawn(&sandbox);
    client.request("initialize", &json!({"capabilities": {}, "rootUri": client.uri("")}));
    client.send(&[
        json!({"method": "initialized", "params": {}}),
        json!({"id": 99, "method": "workspace/symbol", "params": {"query": ""}}),
        json!({"method": "$/cancelRequest", "params": {"id": 99}}),
    ]);
    assert_eq!(client.reply_to(99)["error"]["code"], -32800);
}

#[test]
fn indexing_reports_progress() {
    let sandbox = Sandbox::new(&format!("@@ AGENTS.md @@\n{BROKEN}"));
    let mut client = Client::start(&sandbox);
    let token = client.await_message("window/workDoneProgress/create")["token"].take();
    for kind in ["begin", "end"] {
        let progress = client.await_message("$/progress");
        assert_eq!((&progress["token"], &progress["value"]["kind"]), (&token, &json!(kind)));
    }
    assert_eq!(client.diagnostics("AGENTS.md").len(), 1);
}

#[test]
fn workspace_folders_come_and_go_and_none_is_needed() {
    let sandbox = Sandbox::without_repository();
    for folder in ["one", "two", "loose"] {
        sandbox.write(&format!("{folder}/AGENTS.md"), BROKEN);
    }
    let folder = |name: &str| {
        json!({
            "uri": url::Url::from_file_path(sandbox.path(name)).unwrap(),
            "name": name,
        })
    };
    let mut client = Client::start_with(&sandbox, &json!({"workspaceFolders": [folder("one")]}));
    client.await_rules("one/AGENTS.md", &["broken-link"]);
    client.notify(
        "workspace/didChangeWorkspaceFolders",
        &json!({"event": {"added": [folder("two")], "removed": [folder("one")]}}),
    );
    client.await_rules("two/AGENTS.md", &["broken-link"]);
    client.await_rules("one/AGENTS.md", &[]);
    client.open("loose/AGENTS.md");
    client.await_rules("loose/AGENTS.md", &["broken-link"]);
    client.close("loose/AGENTS.md");
    client.await_rules("loose/AGENTS.md", &[]);
}

#[cfg(unix)]
#[test]
fn uris_come_back_as_the_client_wrote_them() {
    let sandbox = Sandbox::new("");
    let mut client = Client::start(&sandbox);
    let open = |uri: &str| {
        json!({
            "textDocument": {"uri": uri, "languageId": "markdown", "version": 1, "text": BROKEN},
        })
    };
    for ignored in
        ["untitled:AGENTS.md".to_owned(), client.uri("AGENTS.md").replace("file://", "git:")]
    {
        client.notify("textDocument/didOpen", &open(&ignored));
    }
    for uri in [
        client.uri("") + "a%20b/[id]/AGENTS.md",
        client.uri("") + "%5bslug%5d/caf%C3%A9/AGENTS.md",
        "file:///c%3A/Users/a%20b/AGENTS.md".to_owned(),
    ] {
        client.notify("textDocument/didOpen", &open(&uri));
        assert_eq!(client.await_message("textDocument/publishDiagnostics")["uri"], uri);
    }
}

#[test]
fn hostile_files_cost_one_finding_each() {
    let (sandbox, files) = (Sandbox::new(""), hostile_skills());
    for (number, (content, ..)) in files.iter().enumerate() {
        sandbox.write(&format!("{number}/a/SKILL.md"), content);
    }
    let mut client = Client::start(&sandbox);
    for (number, (content, rule, _)) in files.iter().enumerate() {
        let path = format!("{number}/a/SKILL.md");
        client.await_rules(&path, &[rule]);
        if let Ok(text) = str::from_utf8(content) {
            client.open_with(&path, text);
            client.at("inlayHint", &path, &json!({"line": 0, "character": 3}), &json!({}));
            assert_eq!(client.diagnostics(&path).len(), 1);
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn ten_thousand_rapid_edits_leave_the_right_findings_and_flat_memory() {
    let sandbox =
        Sandbox::new(&format!("@@ a/SKILL.md @@\n{}", skill("a", &"Some words.\n".repeat(300))));
    let mut client = Client::start(&sandbox);
    client.open("a/SKILL.md");
    let kilobytes_after = |client: &mut Client<'_>, edits: usize| {
        for _ in 0..edits / 2 {
            client.replace("a/SKILL.md", "name", "nmae");
            client.replace("a/SKILL.md", "nmae", "name");
        }
        assert!(client.diagnostics("a/SKILL.md").is_empty());
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", client.server.id())).unwrap();
        status
            .split("RssAnon:")
            .nth(1)
            .unwrap()
            .split_whitespace()
            .next()
            .unwrap()
            .parse::<usize>()
            .unwrap()
    };
    let early = kilobytes_after(&mut client, 1000);
    let late = (0..9).map(|_| kilobytes_after(&mut client, 1000)).last().unwrap();
    // Keeping every version of the text would take over 30 MB.
    assert!(late < early + 10_000, "{early} kB, then {late} kB");
    client.replace("a/SKILL.md", "name", "nmae");
    client.await_rules("a/SKILL.md", &["misspelled-field"]);
}
