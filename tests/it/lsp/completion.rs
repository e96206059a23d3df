use serde_json::{Value, json};

use super::client::{Client, with_cursor};
use crate::support::{skill, text};

/// The labels on offer, and the file after taking `pick`.
pub(super) fn complete(file: &str, pick: &str) -> (Vec<String>, String) {
    let others = format!(
        "@@ .claude/skills/two-words/SKILL.md @@\n{}@@ .claude/skills/a/references/b c.md @@\n# \
         Über uns\n@@ .claude/agents/critic.md @@\n---\nname: critic\n---\n@@ docs/a b.md @@\n",
        skill("two-words", "")
    );
    let (sandbox, path, cursor) = with_cursor(&format!("{others}{file}"));
    let mut client = Client::start(&sandbox);
    client.open(&path);
    let list = client.at("completion", &path, &cursor, &json!({}));
    let offered: &[Value] = list["items"].as_array().map_or(&[], Vec::as_slice);
    if let Some(item) = offered.iter().find(|item| item["label"] == pick) {
        client.apply(&json!({"changes": {client.uri(&path): [item["textEdit"]]}}));
    }
    (offered.iter().map(|item| text(&item["label"]).to_owned()).collect(), client.text(&path))
}

pub(super) fn assert_completes(path: &str, cases: &[(&str, &str, &str)]) {
    for newline in ["\n", "\r\n"] {
        for (before, pick, after) in cases {
            let (labels, result) =
                complete(&format!("@@ {path} @@\n{}", before.replace('\n', newline)), pick);
            assert_eq!(result, after.replace('\n', newline), "{labels:?}");
        }
    }
}

#[test]
fn fields_and_values_in_half_typed_frontmatter() {
    assert_completes(
        ".claude/skills/a/SKILL.md",
        &[
            (
                "---\ndescription: 😀\neff▮\n---\n",
                "effort",
                "---\ndescription: 😀\neffort: ${1|low,medium,high,xhigh,max|}\n---\n",
            ),
            (
                "---\ndescription: A: b\n\n▮\n\nBody.\n",
                "metadata",
                "---\ndescription: A: b\n\nmetadata:\n  $0\n\nBody.\n",
            ),
            ("---\ncontext:▮\n---\n", "fork", "---\ncontext: fork\n---\n"),
            ("---\nname: ▮\n", "a", "---\nname: a\n"),
            (
                "---\nallowed-tools: Bash(git *), We▮\n---\n",
                "WebFetch",
                "---\nallowed-tools: Bash(git *), WebFetch\n---\n",
            ),
            ("---\nallowed-tools:\n- ▮\n---\n", "Read", "---\nallowed-tools:\n- Read\n---\n"),
            ("---\nagent: ▮\n---\n", "critic", "---\nagent: critic\n---\n"),
            (
                "---\nhooks:\n  Stop:\n    - hooks:\n        - type: ▮\n---\n",
                "command",
                "---\nhooks:\n  Stop:\n    - hooks:\n        - type: command\n---\n",
            ),
        ],
    );
    assert!(
        complete("@@ .claude/skills/a/SKILL.md @@\n▮", "skill")
            .1
            .starts_with("---\nname: a\ndescription: ${1:")
    );
    assert_completes(
        ".claude/agents/b.md",
        &[("---\nskills: [tw▮]\n---\n", "two-words", "---\nskills: [two-words]\n---\n")],
    );
    assert_completes(
        ".claude/settings.json",
        &[(
            "{\"a\": [1], \"hooks\": {\n\"Pre▮\"",
            "PreToolUse",
            "{\"a\": [1], \"hooks\": {\n\"PreToolUse\": [$0]",
        )],
    );
}

#[test]
fn fields_are_those_of_the_files_targets_that_it_lacks() {
    let (labels, _) = complete("@@ .codex/skills/c/SKILL.md @@\n---\nname: c\n▮\n---\n", "");
    assert_eq!(labels, ["description", "license", "compatibility", "metadata", "allowed-tools"]);
}

#[test]
fn paths_anchors_skills_and_variables() {
    let cases = [
        ("😀 [x](references/▮)", "b c.md", "😀 [x](references/b%20c.md)"),
        ("[x](references/b%20c.md#▮)", "über-uns", "[x](references/b%20c.md#über-uns)"),
        ("Read `ref▮`", "references/", "Read `references/`"),
        (
            "Read ${CLAUDE_SKILL_DIR}/references/▮",
            "b c.md",
            "Read ${CLAUDE_SKILL_DIR}/references/b c.md",
        ),
        ("Run /tw▮", "two-words", "Run /two-words"),
        ("Use `▮`", "two-words", "Use `two-words`"),
        ("Ask @▮", "critic", "Ask @critic"),
        ("Sort $AR▮", "$ARGUMENTS", "Sort $ARGUMENTS"),
        ("Sort $▮", "$file", "Sort $file"),
        ("In ${CL▮", "${CLAUDE_SKILL_DIR}", "In ${CLAUDE_SKILL_DIR}"),
    ];
    for (before, pick, after) in cases {
        let file = |body: &str| format!("---\narguments: file\n---\n{body}\n");
        assert_completes(".claude/skills/a/SKILL.md", &[(&file(before), pick, &file(after))]);
    }
    assert_completes("CLAUDE.md", &[("@docs/▮\n", "a b.md", "@docs/a\\ b.md\n")]);
}

#[test]
fn ordinary_prose_gets_nothing() {
    for file in [
        "---\n---\nSome wo▮",
        "---\n---\nThis and/▮",
        "---\n---\nNote:▮",
        "---\n---\nA `span`▮",
        "---\n---\nme@▮",
        "---\n---\nhttps://a.example/▮",
        "---\ndescription: Sorts ▮\n---",
        "---\ndescription: >\n  Sorts\n  mo▮\n---",
    ] {
        assert_eq!(
            complete(&format!("@@ .claude/skills/a/SKILL.md @@\n{file}\n"), "").0,
            [""; 0],
            "{file}"
        );
    }
}
