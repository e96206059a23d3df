//! Definitions, references, links, symbols and renaming.

use serde_json::{Value, json};

use super::client::{Client, offset, position};
use crate::support::{Sandbox, items, skill, text};

const MAIN: &str = "skills/main/SKILL.md";
const OTHER: &str = "skills/two-words/SKILL.md";
const GUIDE: &str = "skills/main/references/guide.md";

fn library() -> Sandbox {
    let sandbox = Sandbox::new(
        "@@ CLAUDE.md @@\n@AGENTS.md\n@@ AGENTS.md @@\nRules.\n@@ README.md @@\nSee https://example.com/two-words and [it](skills/main/references/guide.md).\n",
    );
    let body = "# Main\n\n😀 Use **two-words**, [the guide](references/guide.md#set-up) and \
                `references/guide.md`.\n\n## Steps\n";
    sandbox.write(MAIN, skill("main", body).replace('\n', "\r\n"));
    sandbox.write(OTHER, skill("two-words", ""));
    sandbox.write(GUIDE, "# Guide\n\n## Set up\n\nBack to [the steps](../SKILL.md#steps).\n");
    sandbox.run(&["menu", "--write"]);
    sandbox
}

/// A request with the cursor just inside the first `word` of a file.
fn on(client: &mut Client<'_>, method: &str, path: &str, word: &str, more: &Value) -> Value {
    let content = client.text(path);
    client.at(method, path, &position(&content, content.find(word).unwrap() + 1), more)
}

fn covered(client: &Client<'_>, path: &str, range: &Value) -> String {
    let content = client.text(path);
    content[offset(&content, &range["start"])..offset(&content, &range["end"])].to_owned()
}

fn places(client: &Client<'_>, locations: &Value) -> Vec<String> {
    let describe = |location: &Value| {
        format!(
            "{}: {}",
            client.path(&location["uri"]),
            covered(client, &client.path(&location["uri"]), &location["range"])
        )
    };
    items(locations).iter().map(describe).collect()
}

#[test]
fn definitions() {
    let sandbox = library();
    let mut client = Client::start(&sandbox);
    for (path, word, expected) in [
        (MAIN, "two-words", format!("{OTHER}: two-words")),
        (MAIN, "the guide", format!("{GUIDE}: ## Set up")),
        (MAIN, "`references", format!("{GUIDE}: ")),
        ("CLAUDE.md", "AGENTS", "AGENTS.md: ".to_owned()),
        ("AGENTS.md", "Handles main", format!("{MAIN}: main")),
    ] {
        client.open(path);
        let found = on(&mut client, "definition", path, word, &json!({}));
        assert_eq!(places(&client, &found), [expected]);
    }
}

#[test]
fn references() {
    let sandbox = library();
    let mut client = Client::start(&sandbox);
    let mut of = |path: &str, word: &str| {
        client.open(path);
        let found = on(
            &mut client,
            "references",
            path,
            word,
            &json!({"context": {"includeDeclaration": false}}),
        );
        places(&client, &found)
    };
    assert_eq!(
        of(OTHER, "two-words"),
        ["AGENTS.md", "AGENTS.md", MAIN, OTHER].map(|path| format!("{path}: two-words"))
    );
    assert_eq!(of(MAIN, "Steps"), [format!("{GUIDE}: ../SKILL.md#steps")]);
    assert_eq!(
        of(GUIDE, "Guide"),
        [
            format!("README.md: {GUIDE}"),
            format!("{MAIN}: references/guide.md"),
            format!("{MAIN}: references/guide.md")
        ]
    );
    assert_eq!(of("AGENTS.md", "Rules"), ["CLAUDE.md: AGENTS.md"]);
}

#[test]
fn links_and_symbols() {
    let sandbox = library();
    let mut client = Client::start(&sandbox);
    client.open(MAIN);
    let links = on(&mut client, "documentLink", MAIN, "-", &json!({}));
    let links: Vec<_> = items(&links)
        .iter()
        .map(|link| {
            format!("{} {}", covered(&client, MAIN, &link["range"]), client.path(&link["target"]))
        })
        .collect();
    assert_eq!(
        links,
        [
            format!("two-words {OTHER}"),
            format!("references/guide.md {GUIDE}"),
            format!("references/guide.md {GUIDE}")
        ]
    );
    let outline = on(&mut client, "documentSymbol", MAIN, "-", &json!({}));
    assert_eq!(
        [
            &outline[0]["name"],
            &outline[0]["children"][1]["name"],
            &outline[1]["name"],
            &outline[1]["children"][0]["name"]
        ],
        ["main", "description", "Main", "Steps"]
    );
    for (query, expected) in [("twwo", "two-words"), ("guide.", "guide.md"), ("set up", "Set up")] {
        assert_eq!(
            client.request("workspace/symbol", &json!({"query": query}))[0]["name"],
            expected
        );
    }
}

#[test]
fn rename_is_one_edit_that_uses_unsaved_text() {
    let sandbox = library();
    let mut client = Client::start(&sandbox);
    client.open(MAIN);
    client.replace(MAIN, "## Steps", "## Steps\r\n\r\n😀 /two-words");
    assert_eq!(
        on(&mut client, "prepareRename", MAIN, "two-words", &json!({}))["placeholder"],
        "two-words"
    );
    assert!(on(&mut client, "prepareRename", MAIN, "Steps", &json!({})).is_null());
    let edit = on(&mut client, "rename", MAIN, "two-words", &json!({"newName": "first"}));
    assert!(text(&client.await_message("window/showMessage")["message"]).contains("README.md:1"));
    client.apply(&edit);
    assert!(
        client.text(MAIN).contains("**first**") && client.text(MAIN).ends_with("😀 /first\r\n")
    );
    assert_eq!(sandbox.read("skills/first/SKILL.md"), skill("first", ""));
    assert_eq!(sandbox.run(&["menu", "--check"]).code, 0);
}

#[test]
fn rename_is_refused_with_a_reason() {
    let sandbox = library();
    for (changes, name, expected) in [
        (json!({}), "main", "taken"),
        (json!({}), "Bad", "capital"),
        (json!({"capabilities": {}}), "fine", "skill-lsp rename"),
    ] {
        let mut client = Client::start_with(&sandbox, &changes);
        client.open(OTHER);
        let params = json!({
            "textDocument": {"uri": client.uri(OTHER)},
            "position": {"line": 1, "character": 8},
            "newName": name,
        });
        assert!(
            text(&client.try_request("textDocument/rename", &params).unwrap_err()["message"])
                .contains(expected)
        );
    }
}

#[test]
fn moving_a_file_repairs_references_to_it_and_in_it() {
    let sandbox = library();
    let mut client = Client::start(&sandbox);
    let edit = client.request(
        "workspace/willRenameFiles",
        &json!({
            "files": [{
                "oldUri": client.uri(GUIDE),
                "newUri": client.uri("skills/main/docs/more/a (1).md"),
            }],
        }),
    );
    client.apply(&edit);
    assert!(
        sandbox.read(MAIN).contains("(docs/more/a%20%281%29.md#set-up) and `docs/more/a (1).md`"),
        "{}",
        sandbox.read(MAIN)
    );
    assert!(sandbox.read("README.md").contains("(skills/main/docs/more/a%20%281%29.md)"));
    assert!(sandbox.read(GUIDE).contains("(../../SKILL.md#steps)"));
}

#[test]
fn a_moved_script_is_followed_wherever_it_is_named_and_quoted_where_a_shell_reads_it() {
    let sandbox = Sandbox::new(
        r#"@@ .claude/skills/a/SKILL.md @@
---
description: Sorts.
allowed-tools: Bash(sh .claude/skills/a/scripts/sort.sh:*)
hooks:
  Stop:
    - hooks:
        - type: command
          command: sh $CLAUDE_PROJECT_DIR/.claude/skills/a/scripts/sort.sh
---
See [scripts/sort.sh](scripts/sort.sh) or [sort.sh](scripts/sort.sh). `sort.sh` takes no options.

```sh
sh scripts/sort.sh --all
sh "${CLAUDE_SKILL_DIR}/scripts/sort.sh"
```
@@ .claude/skills/a/scripts/sort.sh @@
sort
@@ .claude/settings.json @@
{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sh .claude/skills/a/scripts/sort.sh"}]}]}}
@@ CLAUDE.md @@
Run `sh .claude/skills/a/scripts/sort.sh`.
"#,
    );
    let mut client = Client::start(&sandbox);
    let [old, new] =
        ["scripts/sort.sh", "bin/sort all.sh"].map(|path| format!(".claude/skills/a/{path}"));
    let files = json!({"files": [{"oldUri": client.uri(&old), "newUri": client.uri(&new)}]});
    let edit = client.request("workspace/willRenameFiles", &files);
    client.apply(&edit);
    let files = [".claude/skills/a/SKILL.md", ".claude/settings.json", "CLAUDE.md"];
    expect_test::expect![[r#"
        ---
        description: Sorts.
        allowed-tools: Bash(sh .claude/skills/a/bin/sort\ all.sh:*)
        hooks:
          Stop:
            - hooks:
                - type: command
                  command: sh $CLAUDE_PROJECT_DIR/.claude/skills/a/bin/sort\ all.sh
        ---
        See [bin/sort all.sh](bin/sort%20all.sh) or [sort all.sh](bin/sort%20all.sh). `sort all.sh` takes no options.

        ```sh
        sh "bin/sort all.sh" --all
        sh "${CLAUDE_SKILL_DIR}/bin/sort all.sh"
        ```
        {"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sh .claude/skills/a/bin/sort\\ all.sh"}]}]}}
        Run `sh ".claude/skills/a/bin/sort all.sh"`.
    "#]].assert_eq(&files.map(|path| sandbox.read(path)).concat());
    sandbox.write(&new, "sort\n");
    std::fs::remove_file(sandbox.path(&old)).unwrap();
    assert_eq!(sandbox.findings(), "");
}

#[test]
fn the_paths_and_commands_of_instructions_have_definitions_hover_and_completion() {
    let sandbox = Sandbox::new(
        "@@ AGENTS.md @@\nRun `pnpm type-check` and `make docs` for `src/http/routes.ts`.\n\
         @@ package.json @@\n{\"scripts\": {\"type-check\": \"tsc --noEmit\"}}\n\
         @@ Makefile @@\ndocs:\n\tmdbook build\n@@ src/http/routes.ts @@\nexport {};\n",
    );
    let mut client = Client::start(&sandbox);
    client.open("AGENTS.md");
    for (word, file, shown, offered) in [
        ("type-check", "package.json", "tsc --noEmit", "type-check"),
        ("docs", "Makefile", "mdbook build", "docs"),
        ("routes", "src/http/routes.ts", "tokens", "routes.ts"),
    ] {
        let mut ask = |method| on(&mut client, method, "AGENTS.md", word, &json!({}));
        let (found, hover, list) = (ask("definition"), ask("hover"), ask("completion"));
        assert_eq!(client.path(&found[0]["uri"]), file);
        assert!(text(&hover["contents"]["value"]).contains(shown), "{hover}");
        assert!(items(&list["items"]).iter().any(|item| item["label"] == offered), "{list}");
    }
}
