//! `cost --probe-mcp`, against servers that are shell scripts.
#![cfg(unix)]

use serde_json::{Value, json};

use crate::support::{Output, Sandbox, items};

/// A server's lines: `answer RESULT` reads a request, logs it and answers it.
const PRELUDE: &str = r#"
next() { read -r line; echo "$line" >> log; id=$(echo "$line" | sed 's/.*"id":\([0-9]*\).*/\1/'); }
answer() { next; echo "{\"jsonrpc\":\"2.0\",\"id\":$id,\"result\":$1}"; }
start() {
  answer "{\"protocolVersion\":\"2025-06-18\",\"capabilities\":$1,\"serverInfo\":{\"name\":\"a\",\"version\":\"1\"}}"
  next
}
tool='{"name":"a","inputSchema":{"type":"object"}}'
"#;

fn with_server(script: &str) -> Sandbox {
    let sandbox = Sandbox::new("@@ AGENTS.md @@\nBe brief.\n");
    sandbox.write("server.sh", format!("{PRELUDE}{script}\n"));
    let server = json!({"command": "sh", "args": ["server.sh"]});
    let remote = json!({"type": "http", "url": "https://example.com"});
    sandbox
        .write(".mcp.json", json!({"mcpServers": {"one": server, "remote": remote}}).to_string());
    sandbox
}

fn probe(sandbox: &Sandbox, seconds: &str) -> Output {
    let arguments = ["cost", "--probe-mcp", "--probe-timeout", seconds, "--format", "json"];
    Output::of(sandbox.command(&arguments).env("WORD", "pear"), "")
}

fn tool_counts(output: &Output) -> Vec<usize> {
    assert_eq!(output.code, 0, "{}", output.stderr);
    items(&output.json()["mcp"]).iter().map(|server| items(&server["tools"]).len()).collect()
}

#[test]
fn pages_are_followed_past_an_empty_cursor_and_a_ping_and_the_server_may_tidy_up() {
    let sandbox = with_server(
        r#"start '{"tools":{}}'
        answer "{\"tools\":[$tool],\"nextCursor\":\"\"}"
        next; asked=$id
        echo '{"jsonrpc":"2.0","id":77,"method":"ping"}'; next
        echo "{\"jsonrpc\":\"2.0\",\"id\":$asked,\"result\":{\"tools\":[$tool]}}"
        cat > /dev/null; sleep 0.1; touch tidied"#,
    );
    let ours = env!("CARGO_BIN_EXE_skill-lsp");
    sandbox.write(
        ".codex/config.toml",
        format!("[mcp_servers.ours]\ncommand = '{ours}'\nargs = ['mcp']\n"),
    );
    for command in ["check", "cost", "context"] {
        sandbox.run(&[command]);
    }
    assert!(!sandbox.path("log").exists());
    assert_eq!(tool_counts(&probe(&sandbox, "60")), [2, 4]);
    let log: Vec<Value> = sandbox.read("log").lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!((&log[3]["params"]["cursor"], &log[4]["id"]), (&json!(""), &json!(77)));
    assert!(sandbox.path("tidied").exists());
}

#[test]
fn a_server_may_have_no_tools_or_only_discovery() {
    assert_eq!(tool_counts(&probe(&with_server("start '{}'; cat > /dev/null"), "60")), [0]);
    let modern = with_server(
        r#"next; echo "{\"jsonrpc\":\"2.0\",\"id\":$id,\"error\":{\"code\":-32601,\"message\":\"no\"}}"
        answer '{"resultType":"complete","supportedVersions":["2026-07-28"],"capabilities":{"tools":{}},"ttlMs":0,"cacheScope":"private"}'
        answer "{\"resultType\":\"complete\",\"tools\":[$tool]}"; cat > /dev/null"#,
    );
    assert_eq!(tool_counts(&probe(&modern, "60")), [1]);
}

#[test]
fn each_agents_folder_and_variables_apply() {
    let sandbox = with_server("");
    sandbox.write("sub/server.sh", format!("{PRELUDE}echo \"$* $A\" >> seen; start '{{}}'\n"));
    let words = |agent| ["server.sh", agent, "$WORD", "${WORD}", "{env:WORD}", "${UNSET:-x}"];
    let entry = |agent| json!({"a": {"command": "sh", "args": words(agent), "cwd": "sub", "env": {"A": "${WORD}"}}});
    sandbox.write(".mcp.json", json!({"mcpServers": entry("claude")}).to_string());
    sandbox.write(".gemini/settings.json", json!({"mcpServers": entry("gemini")}).to_string());
    let command = [&["sh"][..], &words("opencode")].concat();
    let local =
        json!({"a": {"command": command, "cwd": "sub", "environment": {"A": "{env:WORD}"}}});
    sandbox.write("opencode.json", json!({"mcp": local}).to_string());
    let output = probe(&sandbox, "60");
    assert!(tool_counts(&output) == [0; 3] && !output.stderr.contains("pear"));
    assert_eq!(
        sandbox.read("sub/seen"),
        "claude $WORD pear {env:WORD} x pear\n\
         opencode $WORD ${WORD} pear ${UNSET:-x} pear\n\
         gemini pear pear {env:WORD} x pear\n"
    );
}

#[test]
fn a_silent_server_is_given_up_and_what_it_started_is_ended() {
    let sandbox = with_server("(trap 'touch ended; exit' TERM; sleep 60 & wait) & wait");
    let output = probe(&sandbox, "1");
    assert!(output.code == 1 && output.stderr.contains("Starting one: sh server.sh"));
    assert!(output.stderr.contains("one is not counted"), "{}", output.stderr);
    assert!(sandbox.path("ended").exists());
}
