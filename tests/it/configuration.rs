//! What a mistake in an agent's configuration does to its load plan, and the files in the home folder.

use crate::support::{Sandbox, items, text};

#[test]
fn context_says_when_an_agent_does_not_start() {
    for (agent, file, content) in [
        ("codex", ".codex/config.toml", "sandbox_mode = \"read_only\""),
        ("gemini", ".gemini/settings.json", r#"{"general": {"defaultApprovalMode": "all"}}"#),
        ("opencode", "opencode.json", r#"{"permissions": {}}"#),
        ("opencode", ".opencode/agents/a.md", "---\ncolor: green\n---"),
    ] {
        let sandbox = Sandbox::new(&format!("@@ {file} @@\n{content}\n"));
        let said = sandbox.run(&["context", "--agent", agent]).stderr;
        assert!(said.contains(file) && said.contains("does not start"), "{said}");
        let plan = sandbox.json(&["context", "--agent", agent]);
        assert_eq!(plan["starts"], false, "{plan}");
    }
}

#[test]
fn a_key_that_is_only_ignored_leaves_the_rest_in_force() {
    let sandbox = Sandbox::new(
        "@@ .gemini/settings.json @@\n{\"theme\": 1, \"context\": {\"fileName\": \"A.md\"}}\n@@ A.md @@\nBe brief.\n",
    );
    let plan = sandbox.json(&["context", "--agent", "gemini"]);
    assert_eq!(plan["starts"], true);
    assert!(text(&items(&plan["instructions"])[0]["path"]).ends_with("A.md"), "{plan}");
}

#[test]
fn a_skipped_file_names_the_rules_that_are_lost() {
    let settings = r#"{"permissions": {"deny": ["WebFetch", "Read(.env)"], "disableBypassPermissionsMode": true}}"#;
    let report =
        Sandbox::new(&format!("@@ .claude/settings.json @@\n{settings}\n")).json(&["check"]);
    let message = text(&report["findings"][0]["message"]);
    assert!(
        message.contains("skips this whole file, and its 2 deny rules do not apply"),
        "{message}"
    );
}

#[test]
fn files_in_the_home_folder_are_checked_when_they_are_named() {
    let sandbox = Sandbox::new("@@ AGENTS.md @@\nBe brief.\n");
    let hooks =
        r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sh tools/a.sh"}]}]}}"#;
    for (file, content, expected) in [
        (".codex/config.toml", "notify = [\"say\"]", &[][..]),
        (".codex/hooks.json", hooks, &[]),
        (".claude/settings.json", r#"{"model": 1}"#, &["invalid-value"]),
        (".copilot/mcp-config.json", r#"{"mcpServers": {"a": {}}}"#, &["skipped-mcp-server"]),
        (".config/opencode/agents/a.md", "---\nmode: sub\n---\n", &["invalid-value"]),
    ] {
        let path = format!("../home/{file}");
        sandbox.write(&path, content);
        let report = sandbox.json(&["check", &path]);
        let rules: Vec<&str> =
            items(&report["findings"]).iter().map(|it| text(&it["rule"])).collect();
        assert_eq!((report["files"].as_u64(), &rules[..]), (Some(1), expected), "{file}");
    }
    assert!(items(&sandbox.json(&["check"])["findings"]).is_empty());
}

#[test]
fn a_byte_order_mark_is_reported_where_the_agent_trips_on_it() {
    for (file, expected) in [(".gemini/settings.json", 1), (".claude/settings.json", 0)] {
        let sandbox = Sandbox::new("");
        sandbox.write(file, "\u{feff}{\r\n}\r\n");
        assert_eq!(items(&sandbox.json(&["check"])["findings"]).len(), expected, "{file}");
    }
}
