//! Manifests and patterns in the editor.

use serde_json::{Value, json};

use super::client::{Client, with_cursor};
use crate::support::{items, skill, text};

const PLUGIN: &str = "kit/.claude-plugin/plugin.json";
const MARKETPLACE: &str = ".claude-plugin/marketplace.json";

/// The answer to a request at the cursor in `content`, with URIs as paths.
fn ask(method: &str, path: &str, content: &str) -> Value {
    let others = format!(
        "@@ kit/extra/a/SKILL.md @@\n{}@@ kit/team/picker.md @@\n@@ kit/team/notes.txt @@\n@@ \
         ops/.claude-plugin/plugin.json @@\n{{\"name\": \"ops\"}}\n@@ src/api/a.ts @@\n@@ src/b.ts @@\n",
        skill("a", "")
    );
    let (sandbox, path, cursor) = with_cursor(&format!("{others}@@ {path} @@\n{content}\n"));
    let mut client = Client::start(&sandbox);
    client.open(&path);
    let answer = client.at(method, &path, &cursor, &json!({}));
    let root = format!("{}/", client.uri(""));
    serde_json::from_str(&answer.to_string().replace(&root, "")).unwrap()
}

fn labels(path: &str, content: &str) -> Vec<String> {
    let list = ask("completion", path, content);
    items(&list["items"]).iter().map(|item| text(&item["label"]).to_owned()).collect()
}

#[test]
fn completion_offers_keys_and_only_the_paths_that_a_field_takes() {
    assert!(labels(PLUGIN, r#"{"name": "kit", "▮"}"#).contains(&"mcpServers".to_owned()));
    assert_eq!(labels(PLUGIN, r#"{"skills": ["▮"]}"#), ["./extra", "./team"]);
    assert_eq!(labels(PLUGIN, r#"{"agents": ["./team/▮"]}"#), ["picker.md"]);
    assert_eq!(labels(PLUGIN, r#"{"agents": ["./team/pi▮"#), ["picker.md"]);
    assert_eq!(labels(MARKETPLACE, r#"{"plugins": [{"source": "./▮"#), ["kit", "ops", "src"]);
    assert_eq!(
        labels(MARKETPLACE, r#"{"plugins": [{"source": "./kit", "skills": "./extra/▮"}]}"#),
        ["a"]
    );
}

#[test]
fn a_path_leads_to_the_file_that_stands_for_it() {
    for (path, content, target) in [
        (PLUGIN, r#"{"agents": ["./team/pi▮cker.md"]}"#, "kit/team/picker.md"),
        (PLUGIN, r#"{"skills": "./ex▮tra"}"#, "kit/extra/a/SKILL.md"),
        (MARKETPLACE, r#"{"plugins": [{"source": "./o▮ps"}]}"#, "ops/.claude-plugin/plugin.json"),
    ] {
        let answer = ask("definition", path, content).to_string();
        assert!(answer.contains(&format!("\"{target}\"")), "{answer}");
    }
}

#[test]
fn hover_explains_a_key_and_shows_what_a_path_holds() {
    let hover = |content| text(&ask("hover", PLUGIN, content)["contents"]["value"]).to_owned();
    assert!(hover(r#"{"ag▮ents": []}"#).contains("never folders"));
    assert!(hover(r#"{"skills": "./extra/▮a/SKILL.md"}"#).contains("Handles a"));
}

#[test]
fn hover_on_a_pattern_shows_what_it_matches() {
    let content = "---\npaths: [\"src/**/▮*.ts\", \"!b.ts\"]\n---";
    let shown =
        text(&ask("hover", ".claude/rules/a.md", content)["contents"]["value"]).replace('\\', "");
    assert_eq!(
        shown,
        "**src/**/*.ts** matches 2 files in Claude Code\n\n- src/b.ts\n- src/api/a.ts\n\nAll the \
         patterns together match 1 file."
    );
}
