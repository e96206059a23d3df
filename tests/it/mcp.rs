//! The MCP server over its raw protocol, and `init --mcp`. tests/interop/ uses the official client.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use expect_test::expect;
use serde_json::{Value, json};

use crate::on_demand::long_skill;
use crate::support::{Sandbox, items, skill, text, tokens};

struct Client(Child, BufReader<ChildStdout>);

impl Client {
    fn spawn(sandbox: &Sandbox) -> Client {
        let mut child =
            sandbox.command(&["mcp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        Client(child, output)
    }

    fn start(sandbox: &Sandbox) -> Client {
        let mut client = Client::spawn(sandbox);
        client.initialize();
        client
    }

    fn initialize(&mut self) -> Value {
        self.initialize_as("test")
    }

    fn initialize_as(&mut self, name: &str) -> Value {
        let reply = self.request(
            "initialize",
            &json!({
                "protocolVersion": "2025-06-18",
                "capabilities": {},
                "clientInfo": {"name": name, "version": "1"},
            }),
        );
        writeln!(
            self.0.stdin.as_ref().unwrap(),
            "{}",
            json!({"jsonrpc": "2.0", "method": "notifications/initialized"})
        )
        .unwrap();
        reply
    }

    fn request(&mut self, method: &str, params: &Value) -> Value {
        writeln!(
            self.0.stdin.as_ref().unwrap(),
            "{}",
            json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        )
        .unwrap();
        let mut line = String::new();
        self.1.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    fn call(&mut self, tool: &str, arguments: &Value) -> Result<String, String> {
        let result =
            &self.request("tools/call", &json!({"name": tool, "arguments": arguments}))["result"];
        let texts = items(&result["content"])
            .iter()
            .map(|block| text(&block["text"]))
            .collect::<Vec<_>>()
            .join("\n");
        if result["isError"] == true { Err(texts) } else { Ok(texts) }
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        drop(self.0.stdin.take());
        assert!(self.0.wait().unwrap().success() || std::thread::panicking());
    }
}

#[test]
fn discover_is_answered_and_initialize_may_follow() {
    let meta = json!({"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}, "io.modelcontextprotocol/clientInfo": {
        "name": "test",
        "version": "1",
    }});
    let sandbox = long_skill();
    for params in [json!({"_meta": meta}), json!({})] {
        let mut client = Client::spawn(&sandbox);
        assert_eq!(client.request("server/discover", &params)["id"], 1);
        let reply = client.initialize();
        assert!(text(&reply["result"]["instructions"]).contains("load_skill_on_demand"), "{reply}");
        let tools = &client.request("tools/list", &json!({}))["result"]["tools"];
        assert!(items(tools).len() == 4 && tokens(&tools.to_string()) < 500, "{tools}");
    }
}

#[test]
fn a_long_skill_is_a_success_with_its_deferred_sections_listed() {
    let sandbox = long_skill();
    let mut client = Client::start(&sandbox);
    expect![[r#"
        # Guide

        First.

        ## Short

        Two.

        ### Inner

        Three.

        ## It's last

        Four.

        Deferred sections. To read one, call load_skill_on_demand again with its name as `section`:
        - Long 😀 (18,012 chars)
        Paths start from skills/guide/."#]]
    .assert_eq(&client.call("load_skill_on_demand", &json!({"skill_name": "guide"})).unwrap());
    let first = client
        .call("load_skill_on_demand", &json!({"skill_name": "guide", "section": "Long 😀"}))
        .unwrap();
    assert!(
        first.chars().count() <= 12_000 && first.ends_with("part 1 of 2. Call again with part=2.")
    );
    let detailed = client.call(
        "load_skill_on_demand",
        &json!({"skill_name": "guide", "response_format": "detailed"}),
    );
    assert_eq!(detailed, Ok(sandbox.read("skills/guide/SKILL.md")));
}

#[test]
fn changes_on_disk_are_seen_and_mistakes_are_explained() {
    let sandbox = long_skill();
    let mut client = Client::start(&sandbox);
    assert!(
        client
            .call("load_skill_on_demand", &json!({"skill_name": "gide"}))
            .unwrap_err()
            .contains("`guide`")
    );
    assert!(
        client
            .call(
                "load_skill_on_demand",
                &json!({"skill_name": "guide", "file": "../../secret.txt"})
            )
            .unwrap_err()
            .contains("outside")
    );
    assert!(client.call("load_skill_on_demand", &json!({})).unwrap_err().contains("skill_name"));
    sandbox.write("../out/a/SKILL.md", skill("a", ""));
    assert!(
        client.call("check_skills", &json!({"path": "../out"})).unwrap_err().contains("outside")
    );
    sandbox.write("skills/pears/SKILL.md", skill("pears", "See [it](gone.md).\n"));
    assert_eq!(
        client.call("search_skills", &json!({"query": "pear"})).unwrap(),
        "- pears: Handles pears."
    );
    let findings = client.call("check_skills", &json!({"path": "skills/pears"})).unwrap();
    assert!(
        findings
            .starts_with(&sandbox.run(&["check", "skills/pears", "--format", "concise"]).stdout)
            && findings.ends_with("1 finding."),
        "{findings}"
    );
}

#[test]
fn init_registers_the_server_once_and_keeps_the_rest() {
    let sandbox = Sandbox::new(&format!("@@ skills/a/SKILL.md @@\n{}", skill("a", "")));
    sandbox.write("opencode.jsonc", "{\n  // Ours.\n  \"model\": \"a/b\",\n}\n");
    sandbox.write(
        ".codex/config.toml",
        "# Ours.\r\nmodel = \"a\"\r\n\r\n[mcp_servers.other] # Keep.\r\ncommand = \"b\"\r\n",
    );
    sandbox.write(".gemini/settings.json", "\u{feff}{\"mcpServers\": {\"other\": {}}}");
    let set_up = || {
        ["claude-code", "codex", "opencode", "gemini"]
            .map(|agent| sandbox.run(&["init", "--mcp", agent]).code)
    };
    assert_eq!(set_up(), [0; 4]);
    let once = sandbox.snapshot();
    assert_eq!((set_up(), sandbox.snapshot()), ([0; 4], once));
    let files =
        [".mcp.json", ".codex/config.toml", "opencode.jsonc", ".gemini/settings.json", "AGENTS.md"];
    expect![[r#"
        {
          "mcpServers": {
            "skill-lsp": {
              "command": "skill-lsp",
              "args": ["mcp"]
            }
          }
        }

        # Ours.␍
        model = "a"␍
        ␍
        [mcp_servers.other] # Keep.␍
        command = "b"␍
        ␍
        [mcp_servers.skill-lsp]␍
        command = "skill-lsp"␍
        args = ["mcp"]␍

        {
          // Ours.
          "model": "a/b",
          "mcp": {
            "skill-lsp": {
              "type": "local",
              "command": ["skill-lsp", "mcp"]
            }
          },
        }

        BOM{"mcpServers": {
            "other": {},
            "skill-lsp": {
              "command": "skill-lsp",
              "args": ["mcp"]
            }
          }}
        <!-- skill-lsp:menu:start loader=mcp -->
        ## Skills

        When a task matches one, call `load_skill_on_demand` with its name first.

        - a: Handles a
        <!-- skill-lsp:menu:end -->
    "#]]
    .assert_eq(
        &files
            .map(|path| sandbox.read(path))
            .join("\n")
            .replace('\r', "␍")
            .replace('\u{feff}', "BOM"),
    );
    // Both were in the file before.
    let found = sandbox.findings();
    assert!(
        found.lines().all(|line| line.contains("byte-order-mark") || line.contains("`other`")),
        "{found}"
    );
}

#[test]
fn init_leaves_a_broken_configuration_and_the_menu_alone() {
    let sandbox = Sandbox::new(&format!(
        "@@ skills/a/SKILL.md @@\n{}@@ .mcp.json @@\n{{\"mcpServers\": [\n",
        skill("a", "")
    ));
    let before = sandbox.snapshot();
    assert_eq!(
        (sandbox.run(&["init", "--mcp", "claude-code"]).code, sandbox.snapshot()),
        (2, before)
    );
}

#[test]
fn a_manual_only_skill_is_neither_found_nor_loaded() {
    let sandbox = Sandbox::new(
        "@@ .claude/settings.json @@\n{\"skillOverrides\": {\"ship-b\": \"user-invocable-only\"}}\n",
    );
    let manual = skill("ship-a", "").replace("\n---", "\ndisable-model-invocation: true\n---");
    sandbox.write(".claude/skills/ship-a/SKILL.md", manual);
    for (folder, name) in [("skills", "ship-a"), (".claude/skills", "ship-b"), ("skills", "ship-c")]
    {
        sandbox.write(&format!("{folder}/{name}/SKILL.md"), skill(name, ""));
    }
    let mut client = Client::start(&sandbox);
    assert_eq!(
        client.call("search_skills", &json!({"query": "ship"})).unwrap(),
        "- ship-c: Handles ship-c."
    );
    let mut refusal =
        |name| client.call("load_skill_on_demand", &json!({"skill_name": name})).unwrap_err();
    assert!(refusal("ship-a").contains("manual-only") && refusal("ship-b").contains("manual-only"));
    assert!(refusal("ship").ends_with("the closest are `ship-c`"));
    assert_eq!(sandbox.run(&["show", "ship-b"]).code, 0);
    assert_eq!(items(&sandbox.json(&["search", "ship", "--skills", "skills"])["results"]).len(), 2);
}

#[test]
fn init_writes_no_menu_that_is_paid_for_twice_or_names_a_tool_that_a_reader_lacks() {
    for (folder, other, agent, expected) in [
        (".claude/skills", "README.md", "claude-code", "Ours.\n"),
        ("skills", "README.md", "claude-code", "read `skills/<name>/SKILL.md`"),
        ("skills", "opencode.json", "codex", "read `skills/<name>/SKILL.md`"),
        ("skills", "README.md", "codex", "call `load_skill_on_demand`"),
    ] {
        let sandbox = Sandbox::new(&format!("@@ AGENTS.md @@\nOurs.\n@@ {other} @@\n{{}}\n"));
        sandbox.write(&format!("{folder}/a/SKILL.md"), skill("a", ""));
        assert_eq!(sandbox.run(&["init", "--mcp", agent]).code, 0);
        let text = sandbox.read("AGENTS.md");
        assert!(
            text == expected || expected.contains('`') && text.contains(expected),
            "{agent}: {text}"
        );
    }
}

#[test]
fn a_list_does_not_come_first_for_a_client_that_would_refuse_it() {
    let sandbox = Sandbox::new("");
    for (name, start) in [("gemini-cli-mcp-client", "Result:"), ("other", "[1]")] {
        let mut client = Client::spawn(&sandbox);
        client.initialize_as(name);
        let answer = client.call("format_concise_tool_output", &json!({"raw_json": "[1]"}));
        assert!(answer.unwrap().starts_with(start));
    }
}

#[test]
fn json_that_is_passed_as_a_value_keeps_every_digit() {
    let sandbox = Sandbox::new(&format!("@@ a/SKILL.md @@\n{}", skill("a", "")));
    let mut client = Client::start(&sandbox);
    let params = r#"{"name":"format_concise_tool_output","arguments":{"raw_json":{"n":12345678901234567890123}}}"#;
    let request = format!(r#"{{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{params}}}"#);
    writeln!(client.0.stdin.as_ref().unwrap(), "{request}").unwrap();
    let mut answer = String::new();
    client.1.read_line(&mut answer).unwrap();
    assert!(answer.contains(":12345678901234567890123}"), "{answer}");
}
