//! Seeded properties. Each draws many inputs and checks them in one run of the binary.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::json;
use serde_yaml::Value;

use crate::lsp::client::{Client, places, position};
use crate::support::{Sandbox, items, skill, text};

/// The bits of syntax that parsers and rules trip on.
const PIECES: &[&str] = &[
    "---",
    "---\n",
    "\n",
    "\n",
    "\r\n",
    "\r",
    " ",
    "  ",
    "\t",
    ": ",
    ":",
    " #",
    "- ",
    "\"",
    "'",
    "\\",
    "[",
    "]",
    "{",
    "}",
    ",",
    "|",
    ">-",
    "&a ",
    "*a",
    "!",
    "`",
    "```",
    "<!--",
    "-->",
    "name: ",
    "description: ",
    "allowed-tools: ",
    "hooks:",
    "metadata:",
    "paths: ",
    "efort: ",
    "Bash(",
    ")",
    "](",
    "# ",
    "#",
    "@",
    "./",
    "references/",
    "a.md",
    "$1",
    "${",
    "ARGUMENTS",
    " skill",
    "/",
    "é",
    "😀",
    "整",
    "\u{feff}",
    "\u{202e}",
    "\u{a0}",
    "word",
    "skill-lsp: ignore ",
    "<!-- skill-lsp:menu:start -->\n",
    "<!-- skill-lsp:menu:end -->\n",
];

pub(crate) fn draw<S: Strategy>(count: usize, strategy: &S) -> Vec<S::Value> {
    let mut runner = TestRunner::deterministic();
    (0..count).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect()
}

fn noise(most: usize) -> impl Strategy<Value = String> {
    prop::collection::vec(select(PIECES), 0..most).prop_map(|pieces| pieces.concat())
}

fn noisy_file() -> impl Strategy<Value = String> {
    (
        select(&["---\n", "---\nname: a\n", "---\ndescription: ", ""][..]),
        noise(14),
        select(&["\n---\n", ""][..]),
        noise(24),
    )
        .prop_map(|(a, b, c, d)| [a, &b, c, &d].concat())
}

#[test]
fn every_range_is_valid_and_every_fix_settles() {
    let sandbox = Sandbox::new("");
    for (number, content) in draw(1500, &noisy_file()).iter().enumerate() {
        let name = [
            "a/SKILL.md",
            ".claude/skills/a/SKILL.md",
            "CLAUDE.md",
            ".claude/agents/a.md",
            ".agents/skills/a/SKILL.md",
        ][number % 5];
        sandbox.write(&format!("{number}/{name}"), content);
    }
    for finding in items(&sandbox.json(&["check"])["findings"]) {
        let content = sandbox.read(text(&finding["path"])).replace("\r\n", "\n");
        let lines: Vec<&str> =
            content.strip_prefix('\u{feff}').unwrap_or(&content).split(['\n', '\r']).collect();
        let [start, end] = [["line", "column"], ["end_line", "end_column"]]
            .map(|keys| keys.map(|key| usize::try_from(finding[key].as_u64().unwrap()).unwrap()));
        assert!(
            start <= end
                && [start, end]
                    .iter()
                    .all(|&[line, column]| column <= lines[line - 1].chars().count() + 1),
            "{finding}"
        );
    }
    assert_eq!(sandbox.run(&["check"]).code, 1);
    sandbox.assert_fixes_settle(&["check"], "noise");
}

#[test]
fn after_any_fix_the_file_parses_and_no_other_field_has_changed() {
    let sound = vec![
        "license: MIT # why",
        "compatibility: |\n  two\n\n  lines",
        "model: &m 'haiku'",
        "# a comment",
        "paths:\n- \"src/**\"",
        "argument-hint: >-\n  [a]\n  [b]",
        "shell: \"bash\"",
        "metadata:\n    own: \"1\"",
    ];
    let faulty = vec![
        "name: Bad_Name",
        "when_to_use: Use when: asked # why",
        "efort: low",
        "version: 1.10",
        "tags:\n  - a\n  - b",
        "notes: |+\n  kept\n",
        "allowed-tools: [bash, Reed]",
        "context: Fork",
        "user-invocable: flase",
        "extra: {a: [1,\n  2]}",
        "arguments:a b",
        "disallowed-tools:\n\t- Write",
    ];
    let descriptions = &[
        "description: Plain.",
        "description: Issue #12 and more",
        "description: In two: parts",
        "Description: \"Odd\"",
        "description: \"a --- b\"",
    ][..];
    let fields = (subsequence(sound, 0..=8), subsequence(faulty, 1..5), select(descriptions))
        .prop_flat_map(|(sound, faulty, description)| {
            (
                Just(sound.clone()),
                Just([sound, faulty, vec![description]].concat()).prop_shuffle(),
                select(&["\n", "\r\n"][..]),
            )
        });
    let (sandbox, cases) = (Sandbox::new(""), draw(400, &fields));
    for (number, (_, all, newline)) in cases.iter().enumerate() {
        sandbox.write(
            &format!("{number}/a/SKILL.md"),
            format!("---\n{}\n---\nBody.\n", all.join("\n")).replace('\n', newline),
        );
    }
    sandbox.assert_fixes_settle(&["check"], "fields");
    for (number, (sound, all, newline)) in cases.iter().enumerate() {
        let fixed = sandbox.read(&format!("{number}/a/SKILL.md"));
        assert_eq!(fixed.replace("\r\n", "\n").replace('\n', newline), fixed);
        let (block, body) = fixed[3..].split_once(&format!("\n---{newline}")).unwrap();
        let after: BTreeMap<String, Value> = serde_yaml::from_str(&format!("{block}\n"))
            .unwrap_or_else(|error| panic!("{error}: {all:?}\n{fixed}"));
        assert_eq!(
            (body.trim_end(), block.matches("# ").count()),
            ("Body.", all.concat().matches("# ").count()),
            "{fixed}"
        );
        for (key, value) in sound.iter().flat_map(|field| {
            serde_yaml::from_str::<Option<BTreeMap<String, Value>>>(&format!("{field}\n"))
                .unwrap()
                .unwrap_or_default()
        }) {
            let is_kept = if key == "metadata" {
                after[&key]["own"] == value["own"]
            } else {
                after[&key] == value
            };
            assert!(is_kept, "{key}: {fixed}");
        }
    }
}

#[test]
fn the_menu_settles_and_touches_no_other_byte() {
    let around = || {
        noise(12).prop_map(|text| {
            text.replace("skill-lsp:menu", "menu")
                .replace("```", "`")
                .replace("<!--", "<")
                .replace('@', "a")
        })
    };
    let (sandbox, cases) = (Sandbox::new(""), draw(300, &(around(), around(), noise(12))));
    for (number, (before, after, description)) in cases.iter().enumerate() {
        sandbox.write(
            &format!("{number}/AGENTS.md"),
            format!(
                "a{before}\n\n<!-- skill-lsp:menu:start -->\n- old\n<!-- skill-lsp:menu:end \
                 -->\n{after}"
            ),
        );
        sandbox.write(
            &format!("{number}/a/SKILL.md"),
            format!(
                "---\nname: a\ndescription: {}\n---\n",
                json!(description).to_string().replace('-', "\\x2d")
            ),
        );
    }
    assert_eq!(sandbox.run(&["menu", "--write"]).code, 0);
    let once = sandbox.snapshot();
    assert_eq!(
        (sandbox.run(&["menu", "--check"]).code, sandbox.run(&["menu", "--write"]).code),
        (0, 0)
    );
    assert!(sandbox.snapshot() == once);
    for (number, (before, after, _)) in cases.iter().enumerate() {
        let written = sandbox.read(&format!("{number}/AGENTS.md"));
        let block = written
            .strip_prefix(&format!("a{before}\n\n<!-- skill-lsp:menu:start -->"))
            .and_then(|rest| rest.strip_suffix(&format!("<!-- skill-lsp:menu:end -->\n{after}")));
        assert!(
            block.is_some_and(|block| block.contains("- a")
                && !block.contains("<!--")
                && !block.contains(" @")),
            "{written:?}"
        );
    }
}

#[test]
fn any_edits_give_the_findings_of_opening_the_result_and_no_request_fails() {
    let edits = prop::collection::vec((any::<prop::sample::Index>(), 0..6_usize, noise(4)), 1..12);
    let sandbox = Sandbox::new("@@ a/references/a.md @@\n# A\n");
    let mut client = Client::start(&sandbox);
    for (start, edits) in draw(60, &(noisy_file(), edits)) {
        let mut content = skill("a", "") + &start;
        client.open_with("a/SKILL.md", &content);
        for (index, length, inserted) in edits {
            let places: Vec<usize> = places(&content).collect();
            let first = index.index(places.len());
            let range = places[first]..places[(first + length).min(places.len() - 1)];
            client.change(
                "a/SKILL.md",
                &json!({
                    "range": {
                        "start": position(&content, range.start),
                        "end": position(&content, range.end),
                    },
                    "text": inserted,
                }),
            );
            content.replace_range(range.clone(), &inserted);
            let at = position(&content, range.start);
            let params = json!({
                "textDocument": {"uri": client.uri("a/SKILL.md")},
                "position": at,
                "range": {"start": at, "end": {"line": 99, "character": 0}},
                "context": {"diagnostics": [], "triggerKind": 1},
            });
            for method in [
                "hover",
                "completion",
                "inlayHint",
                "codeAction",
                "definition",
                "documentSymbol",
                "documentLink",
                "prepareRename",
            ] {
                client.request(&format!("textDocument/{method}"), &params);
            }
        }
        let edited = client.diagnostics("a/SKILL.md");
        client.close("a/SKILL.md");
        client.open_with("a/SKILL.md", &content);
        assert_eq!(client.diagnostics("a/SKILL.md"), edited, "{content:?}");
        client.close("a/SKILL.md");
    }
}
