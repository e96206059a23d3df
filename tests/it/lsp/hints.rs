//! Inlay hints and hover.

use expect_test::expect;
use serde_json::{Value, json};

use super::client::{Client, offset, with_cursor};
use crate::support::{Sandbox, items, skill, text, tokens};

const SKILL: &str = "---\nname: a\ndescription: Sorts 😀.\nwhen_to_use: Often.\n---\n# \
                     Title\n\n## One\n\nSee [`references/b.md`](references/b.md) and \
                     `references/b.md`.\n\n### Inner\n\n## Two\n\n<|endoftext|>\n";

fn library() -> Sandbox {
    let sandbox = Sandbox::new(&format!(
        "@@ skills/a/SKILL.md @@\n{SKILL}@@ skills/a/references/b.md @@\nOne two three.\n@@ \
         CLAUDE.md @@\n@AGENTS.md\n@@ AGENTS.md @@\n# Rules\n"
    ));
    sandbox.run(&["menu", "--write"]);
    sandbox
}

/// The file with its hints written in.
fn annotated(client: &mut Client<'_>, path: &str) -> String {
    let range = json!({
        "range": {"start": {"line": 0, "character": 0}, "end": {"line": 999, "character": 0}},
    });
    let (hints, mut content) =
        (client.at("inlayHint", path, &Value::Null, &range), client.text(path));
    for hint in items(&hints).iter().rev() {
        content.insert_str(
            offset(&content, &hint["position"]),
            &format!(" ‹{}›", text(&hint["label"])),
        );
    }
    content
}

fn hover(fixture: &str) -> String {
    let (sandbox, path, cursor) = with_cursor(fixture);
    let mut client = Client::start(&sandbox);
    client.open(&path);
    client.at("hover", &path, &cursor, &json!({}))["contents"]["value"]
        .as_str()
        .unwrap_or_default()
        .replace(sandbox.root.to_str().unwrap(), "")
}

#[test]
fn each_kind_of_hint() {
    let sandbox = library();
    let mut client = Client::start(&sandbox);
    let shown = ["skills/a/SKILL.md", "AGENTS.md", "CLAUDE.md"].map(|path| {
        client.open(path);
        annotated(&mut client, path)
    });
    expect![[r#"
        --- ‹listing 7 · file 53 tokens (Claude ≈86)›
        name: a
        description: ‹8/1,024 chars› Sorts 😀.
        when_to_use: ‹18/1,536 chars with the description› Often.
        ---
        # Title

        ## One ‹22 tokens›

        See [`references/b.md`](references/b.md) ‹4 tokens› and `references/b.md` ‹4 tokens›.

        ### Inner

        ## Two ‹10 tokens›

        <|endoftext|>

        # Rules ‹47 tokens (Claude ≈75) every turn›

        <!-- skill-lsp:menu:start -->
        ## Skills ‹36 tokens›

        When a task matches one, read `skills/<name>/SKILL.md` first.

        - a: Sorts 😀 ‹53 tokens to load›
        <!-- skill-lsp:menu:end -->

        @AGENTS.md ‹35 tokens (Claude ≈57) every turn, with 1 import› ‹47 tokens›
    "#]]
    .assert_eq(&shown.join("\n"));
    assert!(shown[0].contains(&format!("file {} tokens", tokens(SKILL))));
    let sent = sandbox.json(&["context", "--agent", "claude-code"]);
    assert!(shown[2].contains(&format!(
        "‹{} tokens",
        tokens("@AGENTS.md\n") + tokens(text(&sent["instructions"][1]["text"]))
    )));
}

#[test]
fn hints_follow_edits_even_in_half_typed_frontmatter() {
    let sandbox = library();
    let mut client = Client::start(&sandbox);
    client.open("AGENTS.md");
    client.open("skills/a/SKILL.md");
    client.replace("skills/a/SKILL.md", "when_to_use: Often.\n---\n", "allow\n");
    let count = tokens(&client.text("skills/a/SKILL.md"));
    let shown = annotated(&mut client, "skills/a/SKILL.md");
    assert!(
        shown.contains(&format!("file {count} tokens")) && shown.contains("‹8/1,024 chars›"),
        "{shown}"
    );
    assert!(annotated(&mut client, "AGENTS.md").contains(&format!("‹{count} tokens to load›")));
    assert_eq!(client.diagnostics("skills/a/SKILL.md").len(), 1);
}

#[test]
fn each_kind_can_be_switched_off_and_the_editor_has_the_last_word() {
    let sandbox = library();
    sandbox.write(
        "skill-lsp.toml",
        "[hints]\nfile = false\ndescription = false\nsections = false\nlinks = \
         false\ninstructions = false\nmenu = false\n",
    );
    let mut client = Client::start(&sandbox);
    for path in ["skills/a/SKILL.md", "AGENTS.md"] {
        client.open(path);
        assert_eq!(annotated(&mut client, path), sandbox.read(path));
    }
    client.notify(
        "workspace/didChangeConfiguration",
        &json!({"settings": {"skill-lsp": {"hints": {"sections": true}}}}),
    );
    assert_eq!(annotated(&mut client, "skills/a/SKILL.md").matches('‹').count(), 2);
}

#[test]
fn hover_on_a_description_shows_each_agents_line() {
    expect![[r#"
        **Claude Code** 2.1.358: listed whole.

        ````text
        - a: Sorts 😀 &lt;b&gt; ```.
        ````

        **Codex** 0.177.3: name only, because Codex lists no descriptions unless `features.omit_skill_descriptions` is false.

        ```text
        - a: (file: r1/a/SKILL.md)
        ```

        **OpenCode** 1.19.5: dropped, because it has no `name`.

        **Gemini CLI** 0.72.0: dropped, because it has no `name`.

    "#]].assert_eq(&hover(
        "@@ skills/a/SKILL.md @@\n---\r\ndescription: Sorts 😀 <b>▮ ```.\r\n---\r\n",
    ));
    assert!(
        hover("@@ .claude/skills/a/b/SKILL.md @@\n---\ndescription: A▮.\n---\n")
            .contains("not found, because the search goes only 1 folder deep")
    );
}

#[test]
fn hover_on_fields_skills_and_files() {
    let other = format!(
        "@@ skills/two-words/SKILL.md @@\n{}@@ docs/a.md @@\n# A\n\n## B\n\nText.\n",
        skill("two-words", "").replace("Handles", "\"[x](y)").replace(".\n", "\"\n")
    );
    let shown = [
        "@@ skills/a/SKILL.md @@\n---\nallowed-▮tools: Read\n---\n".to_owned(),
        "@@ .claude/settings.json @@\n{\"hooks\": {\"Stop\": [{\"mat▮cher\": \"\"}]}}\n".to_owned(),
        format!("@@ AGENTS.md @@\nText.\r\n😀 Use two-▮words.\r\n{other}"),
        format!("@@ AGENTS.md @@\nText.\n[▮a](docs/a.md#b)\n{other}"),
    ];
    expect![[r#"
        **allowed-tools**: a string or a list of strings

        Tools that run without asking while the skill is active. It pre-approves them and does not restrict the others; `disallowed-tools` does that.

        Honoured by Claude Code. Ignored by Codex, OpenCode and Gemini CLI.
        -----
        **matcher**: a string

        Names joined by `|`, or a regular expression. Without it the hooks always run.
        -----
        **two-words**

        \[x\](y) two-words

        listing 13 · file 19 tokens (Claude ≈29)
        -----
        **B**: 5 tokens (Claude ≈9)

        docs/a.md: 8 tokens"#]].assert_eq(&shown.map(|fixture| hover(&fixture)).join("\n-----\n"));
    assert_eq!(hover("@@ AGENTS.md @@\nText.\nOrdinary ▮prose.\n"), "");
}
