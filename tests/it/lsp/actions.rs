//! Code actions and commands.

use expect_test::expect;
use serde_json::{Value, json};

use super::client::{Client, with_cursor};
use crate::support::{Sandbox, items, skill, text, tokens};

fn actions(client: &mut Client<'_>, path: &str, cursor: &Value) -> Vec<Value> {
    items(&client.at("codeAction", path, cursor, &json!({"context": {"diagnostics": []}}))).to_vec()
}

/// Applies the action whose title starts with `title`, and returns it.
fn take(client: &mut Client<'_>, path: &str, cursor: &Value, title: &str) -> Value {
    let offered = actions(client, path, cursor);
    let action = offered
        .iter()
        .find(|action| text(&action["title"]).starts_with(title))
        .unwrap_or_else(|| panic!("{offered:?}"));
    client.apply(&action["edit"]);
    action.clone()
}

fn start() -> Value {
    json!({"line": 0, "character": 0})
}

#[test]
fn a_fix_or_a_suppression_clears_the_finding() {
    for (marked, title) in [
        ("---\r\nname: a\r\ndescription: 😀 A.\r\nefort: low▮\r\n---\r\n", "Rename to `effort`"),
        ("---\nname: a\ndescription: A.\nver▮sion: 1\n---\n", "Move `version`"),
        ("---\nname: a\ndescription: A.\nver▮sion: 1\n---\n", "Ignore `unknown-field` here"),
        ("---\nname: a\ndescription: A.\n---\n- ▮[x](gone.md)\n", "Ignore `broken-link` here"),
        (
            "---\nname: a\ndescription: A.\n---\n```sql\n▮select $1\n```\n",
            "Ignore `accidental-argument` here",
        ),
        (
            "---\nname: a\ndescription: A.\n---\n▮[x](gone.md)\n\n[y](gone.md)\n",
            "Ignore `broken-link` in this file",
        ),
    ] {
        let (sandbox, path, cursor) = with_cursor(&format!("@@ a/SKILL.md @@\n{marked}"));
        let mut client = Client::start(&sandbox);
        client.open(&path);
        assert!(!client.diagnostics(&path).is_empty());
        take(&mut client, &path, &cursor, title);
        assert_eq!(client.diagnostics(&path), [Value::Null; 0], "{}", client.text(&path));
    }
}

#[test]
fn fix_all_takes_the_safe_fixes_and_plain_clients_get_plain_changes() {
    let sandbox = Sandbox::new(
        "@@ a/SKILL.md @@\n---\nname: A\ndescription: One: two\nefort: low\nversion: 1\n---\n",
    );
    let mut client = Client::start_with(
        &sandbox,
        &json!({"capabilities": {"textDocument": {"codeAction": {"codeActionLiteralSupport": {}}}}}),
    );
    client.open("a/SKILL.md");
    let offered = client.at(
        "codeAction",
        "a/SKILL.md",
        &start(),
        &json!({"context": {"diagnostics": [], "only": ["source.fixAll"]}}),
    );
    assert!(
        items(&offered).len() == 1 && offered[0]["edit"]["documentChanges"].is_null(),
        "{offered}"
    );
    client.apply(&offered[0]["edit"]);
    assert_eq!(
        client.text("a/SKILL.md"),
        "---\nname: a\ndescription: \"One: two\"\neffort: low\nversion: 1\n---\n"
    );
}

#[test]
fn the_menu_is_inserted_and_regenerated_from_either_side_with_unsaved_text() {
    let sandbox = Sandbox::new(&format!(
        "@@ skills/a/SKILL.md @@\n{}@@ AGENTS.md @@\n😀\r\n",
        skill("a", "")
    ));
    let mut client = Client::start(&sandbox);
    client.open("AGENTS.md");
    client.open("skills/a/SKILL.md");
    take(&mut client, "AGENTS.md", &start(), "Insert the skill menu");
    assert_eq!(
        client.text("AGENTS.md"),
        format!("😀\r\n\r\n{}", sandbox.run(&["menu"]).stdout.replace('\n', "\r\n"))
    );
    assert!(actions(&mut client, "AGENTS.md", &start()).is_empty());
    for (from, old, new) in
        [("skills/a/SKILL.md", "Handles", "Sorts"), ("AGENTS.md", "Sorts", "Counts")]
    {
        client.replace("skills/a/SKILL.md", old, new);
        take(&mut client, from, &start(), "Regenerate the skill menu");
        assert!(client.text("AGENTS.md").contains(&format!("- a: {new} a\r\n")));
    }
    assert_eq!(sandbox.read("AGENTS.md"), "😀\r\n");
}

#[test]
fn the_menu_command_creates_agents_md() {
    let sandbox = Sandbox::new(&format!("@@ skills/a/SKILL.md @@\n{}", skill("a", "")));
    let mut client = Client::start(&sandbox);
    client.request("workspace/executeCommand", &json!({"command": "skill-lsp.updateMenu"}));
    let edit = client.await_message("workspace/applyEdit")["edit"].take();
    client.apply(&edit);
    assert_eq!(sandbox.run(&["menu", "--check"]).code, 0);
}

#[test]
fn the_views_show_unsaved_text() {
    let sandbox = Sandbox::new(&format!("@@ skills/a/SKILL.md @@\n{}", skill("a", "")));
    let mut client =
        Client::start_with(&sandbox, &json!({"initializationOptions": {"notifyChanges": true}}));
    client.open("skills/a/SKILL.md");
    client.replace("skills/a/SKILL.md", "Handles", "Sorts");
    client.await_message("skill-lsp/changed");
    let mut run = |command: &str, arguments: Value| {
        client.request(
            "workspace/executeCommand",
            &json!({"command": format!("skill-lsp.{command}"), "arguments": arguments}),
        )
    };
    assert!(text(&run("context", json!(["claude-code"]))).contains("- a: Sorts a."));
    assert!(text(&run("costPage", json!([]))).contains("<html"));
    let overview = run("overview", json!([]));
    assert_eq!(
        (items(&overview["agents"]).len(), &overview["skills"][0]["fates"][1]["fate"]),
        (4, &json!("name only"))
    );
}

#[test]
fn moving_a_section_repairs_links_in_both_directions() {
    let filler = "Many more words are here. ".repeat(3);
    let body = format!(
        "# Main\n\nSee [notes](#notes), [later notes](#notes-1) and [the site][site].\n\n## Set▮ up 😀\n\n{filler}\nRead [old](references/old.md), `references/old.md`, [up](#main), [down](#notes) and [ref][old].\n\n\
         ### Notes\n\n[site]: https://example.com\n\n## Notes\n\n[old]: references/old.md\n"
    );
    for newline in ["\n", "\r\n"] {
        let (sandbox, path, cursor) = with_cursor(&format!(
            "@@ a/SKILL.md @@\n{}@@ a/references/old.md @@\n[x](../SKILL.md#notes) \
             [y](../SKILL.md#main)\n",
            skill("a", &body).replace('\n', newline)
        ));
        let mut client = Client::start(&sandbox);
        let before = tokens(&client.text(&path));
        let action = take(&mut client, &path, &cursor, "Move this section to references/set-up.md");
        let saved: usize =
            text(&action["title"]).split_whitespace().nth_back(1).unwrap().parse().unwrap();
        assert_eq!(saved, before - tokens(&client.text(&path)));
        let files = [&path, "a/references/set-up.md", "a/references/old.md"]
            .map(|path| sandbox.read(path).replace(newline, "\n"));
        expect![[r#"
            ---
            name: a
            description: Handles a.
            ---
            # Main

            See [notes](references/set-up.md#notes), [later notes](#notes) and [the site][site].

            ## Set up 😀

            Read [references/set-up.md](references/set-up.md) when the task involves "Set up 😀".

            [site]: https://example.com

            ## Notes

            [old]: references/old.md
            =====
            ## Set up 😀

            Many more words are here. Many more words are here. Many more words are here. 
            Read [old](old.md), `references/old.md`, [up](../SKILL.md#main), [down](#notes) and [ref][old].

            ### Notes

            [site]: https://example.com

            [old]: old.md
            =====
            [x](set-up.md#notes) [y](../SKILL.md#main)
        "#]].assert_eq(&files.join("=====\n"));
        assert_eq!(sandbox.findings(), "");
    }
}

#[test]
fn a_section_that_takes_arguments_stays() {
    let (sandbox, path, cursor) = with_cursor(&format!(
        "@@ a/SKILL.md @@\n{}",
        skill("a", &format!("## O▮ne\n\n{} $ARGUMENTS\n", "Words. ".repeat(50)))
    ));
    let offered = actions(&mut Client::start(&sandbox), &path, &cursor);
    assert!(offered.iter().all(|action| action["kind"] != "refactor.extract"));
}

#[test]
fn a_move_that_is_refused_is_shown_disabled_with_its_reason() {
    let body = "# Audit\n\nStart.\n\n## ▮Steps\n\nAudit $ARGUMENTS.\n";
    let (sandbox, path, cursor) =
        with_cursor(&format!("@@ .claude/skills/a/SKILL.md @@\n{}", skill("a", body)));
    for (is_supported, expected) in [(true, 1), (false, 0)] {
        let support = json!({"codeActionLiteralSupport": {}, "disabledSupport": is_supported});
        let mut client = Client::start_with(
            &sandbox,
            &json!({"capabilities": {"textDocument": {"codeAction": support}}}),
        );
        client.open(&path);
        let mut offered = actions(&mut client, &path, &cursor);
        offered.retain(|action| action["kind"] == "refactor.extract");
        assert_eq!(offered.len(), expected, "{offered:?}");
        assert!(offered.iter().all(|it| text(&it["disabled"]["reason"]).contains("`$ARGUMENTS`")));
    }
}

#[test]
fn the_action_on_an_unreached_file_syncs_the_saved_project() {
    let sandbox = Sandbox::new(
        "@@ skill-lsp.toml @@\ntargets = [\"claude-code\", \"codex\"]\n@@ CLAUDE.md @@\nBe brief.\n",
    );
    let mut client = Client::start(&sandbox);
    client.open("CLAUDE.md");
    client.await_rules("CLAUDE.md", &["unreached-by-target"]);
    let command = actions(&mut client, "CLAUDE.md", &start())[0]["command"].clone();
    client.replace("CLAUDE.md", "brief", "kind");
    let refusal = client.try_request("workspace/executeCommand", &command).unwrap_err();
    assert_eq!(refusal["message"], "save CLAUDE.md first");
    client.replace("CLAUDE.md", "kind", "brief");
    client.request("workspace/executeCommand", &command);
    assert!(
        text(&client.await_message("window/showMessage")["message"]).starts_with("Changed 1 path.")
    );
    assert_eq!(sandbox.read("AGENTS.md"), "Be brief.\n");
    client.await_rules("CLAUDE.md", &[]);
}
