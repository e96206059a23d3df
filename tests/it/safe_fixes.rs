//! Plain `--fix` gives agents what the author plainly wrote, and changes nothing else.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use crate::properties::draw;
use crate::support::{Sandbox, items, text};

const SKILL: &str = ".claude/skills/a/SKILL.md";

fn fixed(path: &str, content: &str, flags: &[&str]) -> String {
    let sandbox = Sandbox::new("@@ docs/ops.md @@\nOps.\n");
    sandbox.write(path, content);
    assert!(sandbox.run(&[&["check", "--fix"], flags].concat()).code < 2);
    sandbox.read(path)
}

fn with(fields: &str, body: &str) -> String {
    format!("---\nname: a\ndescription: Counts stock.\n{fields}---\n{body}\n")
}

#[test]
fn what_has_two_readings_is_left_as_it_is() {
    let fields = [
        "model: #opus\n",
        "disable-model-invocation: #true\n",
        "when_to_use: For stock #todo\n",
        "agents: [claude, codex]\n",
        "models: gpt\n",
        "content: fork\n",
        "_hooks: {}\n",
        "license: !include LICENSE\n",
        "allowed-tools: [Read, Grep\n",
    ];
    let bodies =
        ["Compare branch $1 with branch $2.", "Get the cost of $1.", "Write `${ARGUMENTS}`."];
    let skills =
        fields.map(|field| with(field, "")).into_iter().chain(bodies.map(|body| with("", body)));
    let others = [
        (SKILL, with("arguments: [file]\n", "Copy it to ${file}_backup.")),
        (".claude/rules/a.md", "Scope a rule so:\n\n---\npaths: blog/**\n---\n".to_owned()),
        ("GEMINI.md", "@docs/gone.md\n".to_owned()),
    ];
    for (path, content) in skills.map(|content| (SKILL, content)).chain(others) {
        assert_eq!(fixed(path, &content, &[]), content);
    }
}

#[test]
fn what_has_one_reading_is_fixed() {
    let described = |value: &str| format!("---\nname: a\ndescription: {value}\n---\n");
    for (path, before, after) in [
        (SKILL, described("'quoted' and 'more'"), described("\"'quoted' and 'more'\"")),
        (SKILL, described("Fixes issue #12"), described("\"Fixes issue #12\"")),
        (SKILL, with("", "It costs $5 a month."), with("", "It costs \\$5 a month.")),
        (
            SKILL,
            with("arguments: [file]\n", "Open ${file}."),
            with("arguments: [file]\n", "Open $file."),
        ),
        ("GEMINI.md", "[ping @ops](docs/ops.md)\n".into(), "[ping `@ops`](docs/ops.md)\n".into()),
    ] {
        assert_eq!(fixed(path, &before, &[]), after);
    }
}

#[test]
fn one_argument_is_not_given_two_meanings() {
    for fence in ["git diff $1", "#!/bin/sh\nf() { echo $1; }"] {
        let content =
            with("argument-hint: <branch>\n", &format!("Review $1.\n\n```sh\n{fence}\n```"));
        let after = fixed(SKILL, &content, &["--unsafe-fixes"]);
        assert!(after == content || after == content.replace("$1", "$0"), "{after}");
    }
}

#[test]
fn mirrors_stay_in_step() {
    const MIRROR: &str = ".agents/skills/a/SKILL.md";
    let mirrored =
        |content: &str| Sandbox::new(&format!("@@ {SKILL} @@\n{content}@@ {MIRROR} @@\n{content}"));
    // Only the agent that expands `$25` needs the escape, and both then get the same text.
    let sandbox = mirrored(&with("", "It costs $25 a month."));
    assert_eq!(sandbox.run(&["check", "--fix"]).code, 0);
    assert_eq!(sandbox.read(SKILL), with("", "It costs \\$25 a month."));
    assert_eq!(sandbox.read(MIRROR), with("", "It costs $25 a month."));

    let content = with("arguments: [file]\n", "Open ${file}.");
    let sandbox = mirrored(&content);
    let listed = sandbox.run(&["check", "--fix"]).stderr;
    assert!(listed.contains("left alone: it would differ from its copy"), "{listed}");
    assert_eq!(sandbox.read(SKILL), content);
}

/// A file as one author wrote it. `{}` in `lines` stands for the name and the description.
#[derive(Debug)]
struct Written {
    description: String,
    lines: Vec<&'static str>,
    newline: &'static str,
    encoding: &'static str,
}

impl Written {
    fn bytes(&self, number: usize) -> Vec<u8> {
        let fields = format!("name: s{number}\ndescription: {}", self.description);
        let text =
            (self.lines.join("\n").replacen("{}", &fields, 1) + "\n").replace('\n', self.newline);
        match self.encoding {
            "bom" => format!("\u{feff}{text}").into(),
            "utf-16" => {
                format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
            "latin-1" => text.chars().map(|c| u8::try_from(c).unwrap()).collect(),
            _ => text.into(),
        }
    }
}

fn written() -> impl Strategy<Value = Written> {
    let words = &[
        "Counts", "stock", "café", "when:", "#12", "#todo", "in", "'quoted'", "\"more\"", "it's",
        "[a]", "*all*", "@ops", "`x`", "&", "a\\b", "{b}", "100%", "- c",
    ][..];
    let fields =
        vec!["# a comment", "model: #opus", "license: MIT # why", "models: gpt", "version: 1.10"];
    let body = vec![
        "# Steps",
        "Compare branch $1 with branch $2.",
        "```sh\nawk '{print $1}' ${file}\n```",
        "~~~yaml\n---\nname: b: c\n---\n~~~",
        "<!-- note: café -->",
        "[ping @ops](gone.md)  ",
        "\tindented",
    ];
    let encodings = &["utf-8", "utf-8", "utf-8", "bom", "utf-16", "latin-1"][..];
    let description = prop::collection::vec(select(words), 2..6);
    (
        description,
        subsequence(fields, 0..4),
        subsequence(body, 0..6),
        select(&["\n", "\r\n"][..]),
        select(encodings),
    )
        .prop_map(|(description, fields, body, newline, encoding)| Written {
            description: description.join(" ") + " now",
            lines: [vec!["---", "{}"], fields, vec!["---"], body].concat(),
            newline,
            encoding,
        })
}

#[test]
fn after_the_safe_fixes_no_agent_gets_less_or_other_text_and_other_bytes_stay() {
    const AGENTS: [&str; 4] = ["claude-code", "codex", "opencode", "gemini"];
    // Few enough for each agent to list them all in full.
    for cases in draw(180, &written()).chunks(30) {
        let sandbox = Sandbox::new("");
        let path =
            |number| format!(".{}/skills/s{number}/SKILL.md", ["claude", "agents"][number % 2]);
        for (number, case) in cases.iter().enumerate() {
            sandbox.write(&path(number), case.bytes(number));
        }
        let listed = || {
            AGENTS.map(|agent| {
                let context = sandbox.json(&["context", "--agent", agent]);
                let skills =
                    items(&context["skills"]).iter().filter(|skill| skill["listed"] == true);
                skills
                    .map(|it| (text(&it["name"]).to_owned(), text(&it["description"]).to_owned()))
                    .collect::<BTreeMap<_, _>>()
            })
        };
        let before = listed();
        sandbox.run(&["check", "--fix"]);
        let after = listed();
        assert_ne!(before, after);
        assert_eq!(sandbox.run(&["check", "--diff"]).stdout, "");
        for (number, case) in cases.iter().enumerate() {
            let (old, new) =
                (case.bytes(number), std::fs::read(sandbox.path(&path(number))).unwrap());
            if new == old {
                continue;
            }
            assert!(case.encoding != "latin-1" || old.is_ascii(), "{case:?}");
            let new = String::from_utf8(new).unwrap();
            let plain = Written {
                encoding: "utf-8",
                description: case.description.clone(),
                lines: case.lines.clone(),
                ..*case
            };
            let other_lines = |text: &str| -> Vec<String> {
                let lines = text.trim_start_matches('\u{feff}').split_inclusive('\n');
                lines.filter(|line| !line.starts_with("description")).map(str::to_owned).collect()
            };
            assert_eq!(
                other_lines(&new),
                other_lines(str::from_utf8(&plain.bytes(number)).unwrap())
            );
            if !new.contains(&format!("description: {}{}", case.description, case.newline)) {
                for (old, new) in before.iter().zip(&after) {
                    let [old, new] = [old, new].map(|listed| listed.get(&format!("s{number}")));
                    let is_name_only = old.is_none() && new.is_some_and(String::is_empty);
                    let got = new.map(|text| text.replace("&amp;", "&"));
                    assert!(
                        new == old || is_name_only || got.as_ref() == Some(&case.description),
                        "{case:?}: {old:?} became {new:?}"
                    );
                }
            }
        }
    }
}
