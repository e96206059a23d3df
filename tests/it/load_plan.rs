//! `check`, `cost`, the hints and `context` give one account of who reads what.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};

use crate::lsp::client::Client;
use crate::support::{Sandbox, items, recordings, skill, text, tokens};

fn rules_by_path(report: &Value) -> Vec<String> {
    let describe = |found: &Value| format!("{} {}", text(&found["path"]), text(&found["rule"]));
    items(&report["findings"]).iter().map(describe).collect()
}

fn first_hint(client: &mut Client<'_>, path: &str) -> String {
    let range = json!({"start": {"line": 0, "character": 0}, "end": {"line": 1, "character": 0}});
    let hints = client.at("inlayHint", path, &range["start"], &json!({"range": range}));
    hints.as_array().into_iter().flatten().map(|hint| text(&hint["label"])).collect()
}

#[test]
fn a_file_that_an_agents_settings_name_is_checked() {
    let long = "A rule.\n".repeat(5000);
    let codex =
        Sandbox::new("@@ .codex/config.toml @@\nproject_doc_fallback_filenames = [\"TEAM.md\"]\n");
    codex.write("TEAM.md", &long);
    codex.write("pkg/TEAM.md", "Be brief.\n");
    assert_eq!(
        rules_by_path(&codex.json(&["check"])),
        ["TEAM.md instructions-cut", "pkg/TEAM.md instructions-cut"]
    );
    let gemini = Sandbox::new(
        "@@ .gemini/settings.json @@\n{\"context\": {\"fileName\": \"TEAM.md\"}}\n@@ TEAM.md @@\n@docs/gone.md\n",
    );
    assert_eq!(rules_by_path(&gemini.json(&["check"])), ["TEAM.md broken-import"]);
}

#[test]
fn the_imports_of_a_hidden_file_are_not_judged_for_the_agent_that_skips_it() {
    let sandbox =
        Sandbox::new("@@ .claude/CLAUDE.md @@\nBe brief.\n@@ AGENTS.md @@\n@docs/gone.md\n");
    let report = sandbox.json(&["check"]);
    assert!(rules_by_path(&report).contains(&".claude/CLAUDE.md hidden-agents-md".to_owned()));
    for found in items(&report["findings"]).iter().filter(|found| found["path"] == "AGENTS.md") {
        assert!(!items(&found["agents"]).contains(&json!("claude-code")), "{found}");
    }
}

#[test]
fn whatever_is_imported_is_priced() {
    let (package, notes) = ("{\"name\": \"farm\", \"private\": true}\n", "Notes on feed.\n");
    let sandbox = Sandbox::new(&format!(
        "@@ CLAUDE.md @@\n@package.json\n@a/notes.md\n@@ package.json @@\n{package}@@ a/notes.md \
         @@\n{notes}@@ a/SKILL.md @@\n{}",
        skill("a", "")
    ));
    let report = sandbox.json(&["cost"]);
    for (path, content) in [("package.json", package), ("a/notes.md", notes)] {
        let row = items(&report["files"]).iter().find(|row| row["path"] == path).unwrap();
        assert_eq!(row["always"], tokens(content));
    }
    assert_eq!(sandbox.json(&["check"])["files"], 3);
}

#[test]
fn a_nested_agents_md_that_claude_code_never_loads_is_reported_once_and_not_priced_for_it() {
    let sandbox = Sandbox::new(
        "@@ CLAUDE.md @@\n@AGENTS.md\n@@ AGENTS.md @@\nBe brief.\n@@ a/AGENTS.md @@\nUse grams.\n@@ \
         b/AGENTS.md @@\nUse litres.\n",
    );
    assert_eq!(rules_by_path(&sandbox.json(&["check"])), ["a/AGENTS.md unloaded-agents-md"]);
    let mut client = Client::start(&sandbox);
    assert!(first_hint(&mut client, "AGENTS.md").contains("Claude"));
    assert!(!first_hint(&mut client, "a/AGENTS.md").contains("Claude"));
    let context = sandbox.run(&["context", "a", "--agent", "claude-code"]).stdout;
    let root = context.lines().find(|line| line.contains("../AGENTS.md")).unwrap();
    assert!(root.contains("imports it from outside the working folder"), "{context}");

    sandbox.run(&["check", "--fix", "--unsafe-fixes"]);
    assert_eq!(
        (sandbox.read("b/CLAUDE.md"), sandbox.findings()),
        ("@AGENTS.md\n".to_owned(), String::new())
    );
}

#[test]
fn checking_one_file_reports_what_it_causes_elsewhere_and_nothing_more() {
    let sandbox = Sandbox::new("@@ pkg/AGENTS.md @@\nUse [grams](gone.md) for all the feed.\n");
    sandbox.write("AGENTS.md", "A rule.\n".repeat(4095));
    assert_eq!(
        rules_by_path(&sandbox.json(&["check", "AGENTS.md"])),
        ["pkg/AGENTS.md instructions-cut"]
    );
}

#[test]
fn check_and_context_both_refuse_invalid_settings() {
    for (agent, path, settings) in [
        ("claude-code", ".claude/settings.json", "{\"claudeMdExcludes\": [\"**/AGENTS.md\"],}\n"),
        ("codex", ".codex/config.toml", "model = gpt-5\n"),
    ] {
        let sandbox =
            Sandbox::new(&format!("@@ AGENTS.md @@\nBe brief.\n@@ {path} @@\n{settings}"));
        assert_eq!(rules_by_path(&sandbox.json(&["check"])), [format!("{path} invalid-syntax")]);
        let context = sandbox.run(&["context", "--agent", agent, "--format", "json"]);
        assert!(context.stderr.contains(&format!("{path} is invalid")), "{}", context.stderr);
        assert_eq!(items(&context.json()["instructions"]).len(), 1);
    }
}

#[test]
fn another_checkout_is_searched_only_if_it_is_named_or_installed() {
    let sandbox = Sandbox::new("@@ AGENTS.md @@\nBe brief.\n");
    for checkout in [".claude/worktrees/f", ".claude/skills/a"] {
        sandbox.write(&format!("{checkout}/.git"), "gitdir: elsewhere\n");
    }
    sandbox.write(".claude/worktrees/f/AGENTS.md", "[x](gone.md)\n");
    sandbox.write(".claude/skills/a/SKILL.md", skill("a", "[x](gone.md)\n"));
    assert_eq!(rules_by_path(&sandbox.json(&["check"])), [".claude/skills/a/SKILL.md broken-link"]);
    assert_eq!(
        rules_by_path(&sandbox.json(&["check", ".claude/worktrees/f"])),
        [".claude/worktrees/f/AGENTS.md broken-link"]
    );
}

/// What `context` sends is checked, priced for every turn and hinted so, and nothing else in the
/// working folder is.
#[test]
fn all_agree_on_every_recording() {
    let mut compared = 0;
    for (name, case) in recordings() {
        let agents: BTreeSet<&str> =
            items(&case["runs"]).iter().map(|run| text(&run["agent"])).collect();
        for agent in agents {
            let sandbox = Sandbox::new("");
            sandbox.unpack(&case["files"]);
            sandbox.write("skill-lsp.toml", format!("targets = [\"{agent}\"]\n"));
            compared += compare(&sandbox, agent, &format!("{name} in {agent}"));
        }
    }
    assert!(compared > 100, "{compared}");
}

fn compare(sandbox: &Sandbox, agent: &str, case: &str) -> usize {
    let real = |path: &str| {
        let real = dunce::canonicalize(sandbox.path(path)).ok()?;
        Some(real.strip_prefix(&sandbox.root).ok()?.to_str()?.replace('\\', "/"))
    };
    let sent_in = |folder: &str| -> BTreeSet<String> {
        let context = sandbox.json(&["context", folder, "--agent", agent, "--no-home"]);
        items(&context["instructions"])
            .iter()
            .filter_map(|file| real(text(&file["path"])))
            .collect()
    };
    let (sent, cost) = (sent_in("."), sandbox.run(&["cost", "--format", "json"]));
    if cost.code == 2 {
        assert_eq!(sent, BTreeSet::new(), "{case}");
        return 0;
    }
    let cost = cost.json();
    // Of a command without a body, the line in the listing is all there is to price.
    let is_whole = |row: &&Value| {
        row["always"] != 0 && row["on_demand"] == 0 && !text(&row["path"]).contains("/commands/")
    };
    let whole = items(&cost["files"]).iter().filter(is_whole);
    let priced: BTreeSet<String> = whole.filter_map(|row| real(text(&row["path"]))).collect();
    assert!(priced.is_superset(&sent), "{case}: {sent:?} is sent, and {priced:?} priced");
    let mut folders: BTreeSet<&str> =
        priced.iter().filter_map(|path| Some(path.rsplit_once('/')?.0)).collect();
    folders.extend(priced.iter().filter_map(|path| Some(path.split_once("/.")?.0)));
    for path in priced.difference(&sent) {
        assert!(
            folders.iter().any(|folder| sent_in(folder).contains(path)),
            "{case}: {path} is never sent"
        );
    }
    if sent.is_empty() {
        return 0;
    }
    let mut client = Client::start(sandbox);
    for path in items(&cost["files"])
        .iter()
        .map(|row| text(&row["path"]))
        .filter(|path| path.ends_with(".md"))
    {
        let is_priced = real(path).is_some_and(|path| priced.contains(&path));
        assert_eq!(
            first_hint(&mut client, path).contains("every turn"),
            is_priced,
            "{case}: {path}"
        );
    }
    let documents: Vec<&String> = sent.iter().filter(|path| path.ends_with(".md")).collect();
    for path in &documents {
        let old = fs::read(sandbox.path(path)).unwrap();
        sandbox.write(path, [&old[..], "\n\nA \u{202e}line.\n".as_bytes()].concat());
    }
    let report = sandbox.json(&["check"]);
    let flagged: BTreeSet<_> =
        items(&report["findings"]).iter().filter_map(|found| real(text(&found["path"]))).collect();
    assert!(
        documents.iter().all(|&path| flagged.contains(path)),
        "{case}: only {flagged:?} is checked"
    );
    sent.len()
}
