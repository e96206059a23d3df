use serde_json::json;

use super::client::Client;
use crate::support::{Sandbox, items, skill};

fn with_menu() -> Sandbox {
    let sandbox = Sandbox::new(&format!("@@ skills/a/SKILL.md @@\n{}", skill("a", "")));
    sandbox.run(&["menu", "--write"]);
    sandbox
}

#[test]
fn the_editor_and_check_agree_and_unrelated_markdown_gets_nothing() {
    let sandbox = Sandbox::new(
        "@@ a/SKILL.md @@\n---\nname: b\ndescription: A: b\nefort: low\n---\n[x](gone.md)\n@@ \
         README.md @@\n[x](gone.md)\n",
    );
    let mut client = Client::start(&sandbox);
    client.open("README.md");
    client.open("a/SKILL.md");
    let shown: Vec<_> = client
        .diagnostics("a/SKILL.md")
        .iter()
        .map(|diagnostic| json!([diagnostic["source"], diagnostic["code"], diagnostic["message"]]))
        .collect();
    let checked: Vec<_> = items(&sandbox.json(&["check"])["findings"])
        .iter()
        .map(|finding| json!(["skill-lsp", finding["rule"], finding["message"]]))
        .collect();
    assert_eq!((shown.len(), shown), (4, checked));
    assert!(
        client
            .at("inlayHint", "README.md", &json!({"line": 0, "character": 12}), &json!({}))
            .is_null()
    );
    assert!(!client.received.iter().any(|message| message.to_string().contains("README")));
}

#[test]
fn an_unsaved_edit_makes_the_menu_stale_until_it_is_discarded() {
    let sandbox = with_menu();
    let mut client = Client::start(&sandbox);
    client.open("AGENTS.md");
    client.open("skills/a/SKILL.md");
    client.replace("skills/a/SKILL.md", "Handles", "Sorts");
    client.await_rules("AGENTS.md", &["stale-menu"]);
    client.close("skills/a/SKILL.md");
    client.await_rules("AGENTS.md", &[]);
}

#[test]
fn changes_by_other_programs_are_noticed_without_the_editors_help() {
    let sandbox = with_menu();
    let mut client = Client::start(&sandbox);
    client.open("AGENTS.md");
    assert!(client.diagnostics("AGENTS.md").is_empty());
    for _ in 0..2 {
        sandbox.write("skills/new/deep/b/SKILL.md", skill("b", ""));
        client.await_rules("AGENTS.md", &["stale-menu"]);
        sandbox.write("skills/new/deep/b/SKILL.md", skill("b", "[x](gone.md)\n"));
        client.await_rules("skills/new/deep/b/SKILL.md", &["broken-link"]);
        std::fs::remove_dir_all(sandbox.path("skills/new")).unwrap();
        client.await_rules("AGENTS.md", &[]);
        client.await_rules("skills/new/deep/b/SKILL.md", &[]);
    }
    sandbox.write("skills/a/SKILL.md", skill("a", "").replace("Handles", "Sorts"));
    client.await_rules("AGENTS.md", &["stale-menu"]);
}

#[test]
fn a_link_follows_its_target_in_files_that_are_not_open() {
    let sandbox =
        Sandbox::new(&format!("@@ a/SKILL.md @@\n{}", skill("a", "[x](../docs/x.txt)\n")));
    let mut client = Client::start(&sandbox);
    client.await_rules("a/SKILL.md", &["broken-link"]);
    sandbox.write("docs/x.txt", "");
    client.await_rules("a/SKILL.md", &["leaves-skill-folder"]);
    std::fs::remove_file(sandbox.path("docs/x.txt")).unwrap();
    client.await_rules("a/SKILL.md", &["broken-link"]);
}

#[test]
fn the_configuration_is_followed_and_a_broken_one_is_shown() {
    let sandbox = Sandbox::new("@@ AGENTS.md @@\n[x](gone.md)\n");
    let mut client = Client::start(&sandbox);
    client.open("AGENTS.md");
    client.await_rules("AGENTS.md", &["broken-link"]);
    sandbox.write("skill-lsp.toml", "rules.broken-link = \"off\"\n");
    client.await_rules("AGENTS.md", &[]);
    sandbox.write("skill-lsp.toml", "\nrule = 1\n");
    client.await_rules("skill-lsp.toml", &["invalid-configuration"]);
    assert!(
        client.await_message("window/showMessage")["message"]
            .as_str()
            .unwrap()
            .contains("skill-lsp.toml:2:1")
    );
    std::fs::remove_file(sandbox.path("skill-lsp.toml")).unwrap();
    client.await_rules("skill-lsp.toml", &[]);
    client.await_rules("AGENTS.md", &["broken-link"]);
}

#[test]
fn an_ignored_file_is_checked_once_it_is_open() {
    let sandbox = Sandbox::new(
        "@@ .gitignore @@\nCLAUDE.local.md\n@@ CLAUDE.local.md @@\nMine.\n@@ AGENTS.md @@\nOurs.\n",
    );
    let mut client = Client::start(&sandbox);
    client.open("CLAUDE.local.md");
    client.await_rules("CLAUDE.local.md", &["hidden-agents-md"]);
}

#[test]
fn hints_are_shown_for_the_skill_that_is_open() {
    let sandbox = Sandbox::new(&format!(
        "@@ a/SKILL.md @@\n{}@@ a/references/b.md @@\nB.\n",
        skill("a", "Text.\n")
    ));
    let mut client = Client::start(&sandbox);
    client.open("a/SKILL.md");
    client.await_rules("a/references/b.md", &["unreferenced-file"]);
    client.replace("a/SKILL.md", "Text.", "Read references/b.md.");
    client.await_rules("a/references/b.md", &[]);
}

#[test]
fn a_byte_order_mark_is_reported_whether_or_not_the_editor_shows_it() {
    let (sandbox, path) = (Sandbox::new(""), ".agents/skills/a/SKILL.md");
    sandbox.write(path, format!("\u{feff}{}", skill("a", "")));
    let mut client = Client::start(&sandbox);
    client.open_with(path, &skill("a", ""));
    assert_eq!(client.diagnostics(path)[0]["code"], "byte-order-mark");
    client.close(path);
    client.open(path);
    let actions = client.at(
        "codeAction",
        path,
        &json!({"line": 0, "character": 0}),
        &json!({"context": {"diagnostics": []}}),
    );
    client.apply(&actions[0]["edit"]);
    assert_eq!((client.text(path), client.diagnostics(path)), (skill("a", ""), vec![]));
}
