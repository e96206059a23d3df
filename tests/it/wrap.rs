//! `mcp --wrap`, line by line. tests/interop/ puts it between the official client and server.
#![cfg(unix)]

use serde_json::{Value, json};

use crate::support::{Output, Sandbox, items, text};

const RECORD: &str = r#"{"number": 1, "title": "Frost", "url": "https://api.example.com/repos/orchard/issues/1", "events_url": "https://api.example.com/repos/orchard/issues/1/events"}"#;

fn list() -> String {
    format!("[{RECORD}, {RECORD}]")
}

fn request(id: u32, method: &str, params: &Value) -> String {
    json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params}).to_string()
}

fn result(id: u32, result: &Value) -> String {
    json!({"jsonrpc": "2.0", "id": id, "result": result}).to_string()
}

/// Sends each line and waits for its answer. Returns what the server got, and what the client got.
/// The server has no answer to a line whose own is empty. `$ID` stands for the first id in a note.
fn exchange(turns: &[(String, String)]) -> (Vec<String>, Vec<String>) {
    use std::io::{BufRead, BufReader, Write};
    use std::process::Stdio;
    let sandbox = Sandbox::new("");
    let answers = turns.iter().map(|(_, answer)| answer).filter(|answer| !answer.is_empty());
    sandbox.write("answers", answers.flat_map(|answer| [answer, "\n"]).collect::<String>());
    let server = r#"while IFS= read -r line; do printf '%s\n' "$line" >> log; IFS= read -r line <&3; printf '%s\n' "$line"; done 3< answers"#;
    let mut command = sandbox.command(&["mcp", "--wrap", "--", "sh", "-c", server]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut id = String::new();
    let turn = |(line, _): &(String, String)| {
        writeln!(child.stdin.as_ref().unwrap(), "{}", line.replace("$ID", &id)).unwrap();
        let answer = answers.next().unwrap().unwrap();
        if let Some((_, rest)) = answer.split_once("with id=\\\"").filter(|_| id.is_empty()) {
            rest.split('\\').next().unwrap().clone_into(&mut id);
        }
        answer
    };
    let got = turns.iter().map(turn).collect();
    assert!(child.wait().unwrap().success());
    (sandbox.read("log").lines().map(str::to_owned).collect(), got)
}

fn listing() -> (String, String) {
    let object = json!({"type": "object"});
    let tools = json!([
        {"name": "plain", "inputSchema": object, "execution": {"taskSupport": "optional"}},
        {"name": "bound", "inputSchema": {"type": "object", "properties": {"a": {}}}, "outputSchema": object},
        {"name": "own", "inputSchema": {"type": "object", "properties": {"response_format": {}}}},
    ]);
    (request(1, "tools/list", &json!({})), result(1, &json!({"tools": tools, "nextCursor": ""})))
}

fn call(id: u32, tool: &str, arguments: &Value) -> String {
    request(id, "tools/call", &json!({"name": tool, "arguments": arguments}))
}

#[test]
fn json_is_concise_unless_everything_is_asked_for() {
    let image = json!({"type": "image", "data": "AAAA", "mimeType": "image/png"});
    let full = json!({"content": [{"type": "text", "text": list()}, image], "structuredContent": list().parse::<Value>().unwrap()});
    let (sent, got) = exchange(&[
        listing(),
        (call(2, "plain", &json!({"a": 1})), result(2, &full)),
        (call(3, "plain", &json!({"response_format": "detailed", "a": 1})), result(3, &full)),
    ]);
    let [listed, short] = [0, 1].map(|turn| got[turn].parse::<Value>().unwrap()["result"].take());
    let formats = items(&listed["tools"])
        .iter()
        .map(|tool| &tool["inputSchema"]["properties"]["response_format"]["enum"]);
    let both = json!(["concise", "detailed"]);
    assert_eq!(formats.collect::<Vec<_>>(), [&both, &both, &Value::Null, &Value::Null]);
    assert_eq!(listed["tools"][0]["execution"]["taskSupport"], "optional");
    assert_eq!(listed["tools"][3]["name"], "skill_lsp_full_result");
    let note = text(&short["content"][2]["text"]);
    assert!(note.starts_with("Left out: events_url and url. For everything, call skill_lsp_full"));
    let records = r#"[{"number":1,"title":"Frost"},{"number":1,"title":"Frost"}]"#;
    let blocks = json!([{"type": "text", "text": records}, image, {"type": "text", "text": note}]);
    assert_eq!(short, json!({"content": blocks}));
    assert_eq!((&sent[2], &got[2]), (&call(3, "plain", &json!({"a": 1})), &result(3, &full)));
}

#[test]
fn the_latest_originals_are_served_without_another_call() {
    let full = |text: String| json!({"content": [{"type": "text", "text": text}]});
    let fetch = |arguments: Value| (call(3, "skill_lsp_full_result", &arguments), String::new());
    let mut turns = vec![
        (call(2, "plain", &json!({})), result(2, &full(list()))),
        fetch(json!({"id": "$ID"})),
        fetch(json!({"id": "$ID", "record": 2})),
    ];
    let other = |number: u32| full(list().replace("Frost", &number.to_string()));
    turns.extend((0..64).map(|it| (call(4, "plain", &json!({})), result(4, &other(it)))));
    turns.push(fetch(json!({"id": "$ID"})));
    let (sent, got) = exchange(&turns);
    assert_eq!((sent.len(), &got[1]), (65, &result(3, &full(list()))));
    let [record, gone] = [2, 67].map(|turn| got[turn].parse::<Value>().unwrap()["result"].take());
    let parsed = |json: &str| json.parse::<Value>().unwrap();
    assert_eq!(parsed(text(&record["content"][0]["text"])), parsed(RECORD));
    assert_eq!(gone["isError"], true);
}

#[test]
fn a_list_does_not_come_first_for_a_client_that_would_refuse_it() {
    let lines = json!({"content": [{"type": "text", "text": format!("{RECORD}\n{RECORD}\n")}]});
    for (client, start) in [("gemini-cli-mcp-client", "Result:"), ("other", "[{")] {
        let hello = request(1, "initialize", &json!({"clientInfo": {"name": client}}));
        let (_, got) = exchange(&[
            (hello, result(1, &json!({}))),
            (call(2, "plain", &json!({})), result(2, &lines)),
        ]);
        let answer: Value = got[1].parse().unwrap();
        assert!(text(&answer["result"]["content"][0]["text"]).starts_with(start), "{answer}");
    }
}

#[test]
fn all_else_passes_byte_for_byte() {
    let texts = |text: &str| json!([{"type": "text", "text": text}]);
    let line = str::to_owned;
    let turns = [
        listing(),
        (
            call(2, "bound", &json!({})),
            result(2, &json!({"content": texts(&list()), "structuredContent": {}})),
        ),
        (
            call(3, "own", &json!({"response_format": "concise"})),
            result(3, &json!({"content": texts(&list())})),
        ),
        (
            call(4, "plain", &json!({})),
            result(4, &json!({"content": texts(&list()), "isError": true})),
        ),
        (call(5, "plain", &json!({})), result(5, &json!({"content": texts(RECORD)}))),
        (
            call(5, "plain", &json!({"filePath": "a"})),
            result(5, &json!({"content": texts(&list())})),
        ),
        (
            call(5, "plain", &json!({"run": "cat a.json"})),
            result(5, &json!({"content": texts(&list())})),
        ),
        (call(5, "read_file", &json!({"id": 1})), result(5, &json!({"content": texts(&list())}))),
        (call(5, "plain", &json!({})), result(5, &json!({"content": texts("[not] JSON")}))),
        (
            call(6, "plain", &json!({})),
            line(r#"{"jsonrpc":"2.0","id":6,"error":{"code":-1,"message":"No."}}"#),
        ),
        (
            call(7, "plain", &json!({})),
            line(r#"{"jsonrpc": "2.0", "id": 7, "method": "roots/list"}"#),
        ),
        (
            line(
                r#"{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":7}}"#,
            ),
            line(
                r#"{"jsonrpc":"2.0","method":"x/y","params":{"n":123456789012345678901234567890}}"#,
            ),
        ),
        (line("not JSON"), line("nor this")),
    ];
    let (sent, got) = exchange(&turns);
    assert_eq!(sent.into_iter().zip(got).skip(1).collect::<Vec<_>>(), turns[1..]);
}

#[test]
fn a_server_that_dies_or_never_starts_is_named_in_the_answer() {
    for (server, expected) in [
        (
            &["sh", "-c", "read line; exit 3"][..],
            "the wrapped server `sh` has ended (exit status: 3)",
        ),
        (&["./absent"], "cannot start the wrapped server `./absent`"),
    ] {
        let mut command = Sandbox::new("").command(&[&["mcp", "--wrap", "--"], server].concat());
        let output = Output::of(command.current_dir("/"), &(call(1, "a", &json!({})) + "\n"));
        assert!(
            text(&output.json()["error"]["message"]).starts_with(expected),
            "{}",
            output.stdout
        );
        assert_eq!(output.code, 2);
    }
}
