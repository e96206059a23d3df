//! What holds for every missing target, and the advice that comes with one.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use crate::lsp::client::Client;
use crate::properties::draw;
use crate::support::{Sandbox, items, skill, text};

#[rustfmt::skip]
const WORDS: &[&str] = &[
    "Never", "skip", "don't", "forget", "to", "create", "Erstelle", "optional", "if", "it", "exists",
    "for example", "e.g.", "not", "removed", "planned", "write", "不要", "创建", "legacy", "template",
];
const NAMES: [&str; 5] = ["notes", "skill-builder", "example", "template", "legacy-creator"];
const FILES: [&str; 8] = [
    "references/rates.md",
    "references/lots.md",
    "references/task-1.md",
    "scripts/sort.py",
    "scripts/pack.py",
    "assets/logo.png",
    "guides/one.md",
    "guides/two.md",
];
/// `@` stands for the path.
const FORMS: [&str; 6] = [
    "Read [it](@).",
    "Read `@`.",
    "- `@`: the steps",
    "Run `${CLAUDE_SKILL_DIR}/@`.",
    "See @ for more.",
    "```sh\npython @\n```",
];

/// Each finding's file, line and severity.
fn findings(sandbox: &Sandbox) -> BTreeSet<(String, u64, String)> {
    let report = sandbox.json(&["check"]);
    let missing = items(&report["findings"]).iter().filter(|it| {
        matches!(text(&it["rule"]), "broken-link" | "missing-bundled-file" | "stale-path")
    });
    let place = |it: &serde_json::Value| {
        (text(&it["path"]).into(), it["line"].as_u64().unwrap(), text(&it["severity"]).into())
    };
    missing.map(place).collect()
}

#[test]
fn no_wording_and_no_name_of_a_skill_silences_a_proven_path() {
    let words = || prop::collection::vec(select(WORDS), 0..6).prop_map(|words| words.join(" "));
    let (sandbox, mut paths) = (Sandbox::new(""), Vec::new());
    for (number, (name, before, after)) in
        draw(60, &(select(&NAMES[..]), words(), words())).into_iter().enumerate()
    {
        let body = format!(
            "{before} [it](references/task-1.md) {after}\n\n\
             {before} `${{CLAUDE_SKILL_DIR}}/scripts/gone.py` {after}\n\n\
             {before}\n\n- `assets/form.pdf` {after}\n"
        );
        paths.push(format!("p{number}/.claude/skills/{name}/SKILL.md"));
        sandbox.write(&paths[number], skill(name, &body));
    }
    let found = findings(&sandbox);
    for path in paths {
        let own: Vec<_> = found.iter().filter(|it| it.0 == path).collect();
        let lines: Vec<u64> = own.iter().map(|it| it.1).collect();
        assert_eq!(lines, [5, 7, 11], "{}", sandbox.read(&path));
        // A cue word lowers a path to info, and leaves a link as it is.
        assert_eq!(own[0].2, "warning", "{}", sandbox.read(&path));
    }
}

#[test]
fn deleting_another_file_never_removes_a_finding() {
    let forms = prop::collection::vec(select(&FORMS[..]), FILES.len());
    let gone = || subsequence(FILES.to_vec(), 1..6);
    let (sandbox, mut later) = (Sandbox::new(""), Vec::new());
    for (number, (forms, first, second)) in draw(40, &(forms, gone(), gone())).iter().enumerate() {
        let folder = format!("skills/s{number}");
        let lines = forms.iter().zip(FILES).map(|(form, file)| form.replace('@', file) + "\n\n");
        sandbox.write(
            &format!("{folder}/SKILL.md"),
            skill(&format!("s{number}"), &lines.collect::<String>()),
        );
        for file in FILES.iter().filter(|file| !first.contains(file)) {
            sandbox.write(&format!("{folder}/{file}"), "Words.\n");
            later.extend(second.contains(file).then(|| format!("{folder}/{file}")));
        }
    }
    let before = findings(&sandbox);
    for path in later {
        std::fs::remove_file(sandbox.path(&path)).unwrap();
    }
    let after = findings(&sandbox);
    assert!(before.len() > 80 && after.len() > before.len());
    assert_eq!(before.difference(&after).next(), None);
}

/// `check` resolves only the paths that it could report, and the editor all of them.
#[test]
fn check_misses_the_same_paths_as_the_editor() {
    let forms = prop::collection::vec(select(&FORMS[..]), FILES.len());
    for (forms, present) in draw(6, &(forms, subsequence(FILES.to_vec(), 0..6))) {
        let lines = forms.iter().zip(FILES).map(|(form, file)| form.replace('@', file) + "\n\n");
        let sandbox = Sandbox::new("");
        sandbox.write("skills/a/SKILL.md", skill("a", &lines.collect::<String>()));
        for file in present {
            sandbox.write(&format!("skills/a/{file}"), "Words.\n");
        }
        let mut client = Client::start(&sandbox);
        client.open("skills/a/SKILL.md");
        let expected: Vec<u64> = findings(&sandbox).iter().map(|it| it.1).collect();
        client.await_state(|client| {
            let shown = client.shown("skills/a/SKILL.md");
            let reported = shown.iter().filter(|it| it["severity"] != 4);
            reported
                .map(|it| it["range"]["start"]["line"].as_u64().unwrap() + 1)
                .eq(expected.clone())
        });
    }
}

#[test]
fn the_rules_can_raise_a_likely_path_to_a_warning() {
    let sandbox = Sandbox::new("@@ AGENTS.md @@\nRead `src/gone.rs`.\n@@ src/main.rs @@\n");
    assert_eq!(sandbox.run(&["check"]).code, 0);
    sandbox.write("skill-lsp.toml", "[rules]\nstale-path = \"warning\"\n");
    assert!(sandbox.findings().contains("warning[stale-path] `src/gone.rs` was not found"));
}

#[test]
fn a_suggestion_needs_a_single_candidate() {
    let sandbox = Sandbox::new(
        "@@ AGENTS.md @@\nRun `npm run lint`, and read `src/rate_table.py`.\n\
         @@ package.json @@\n{\"scripts\": {\"lint:fix\": \"a\"}}\n\
         @@ src/a/rate_table.py @@\n@@ src/b/rate_table.py @@\n",
    );
    let found = sandbox.findings();
    assert!(found.lines().count() == 2 && !found.contains("Did you mean"), "{found}");
}

#[test]
fn the_advice_names_what_was_meant() {
    let sandbox = Sandbox::new(
        "@@ .claude-plugin/plugin.json @@\n{\"name\": \"kit\"}\n\
         @@ commands/audit.md @@\nThe argument is `$1`. Use `subagent_type: kit:critik`.\n\
         @@ agents/critic.md @@\n---\nname: critic\ndescription: Criticises.\n---\n",
    );
    let found = sandbox.findings();
    assert!(found.contains("Write `$ARGUMENTS`"), "{found}");
    assert!(found.contains("The subagent `critik` was not found"), "{found}");
}

#[test]
fn a_move_is_written_back_in_the_syntax_that_holds_the_path() {
    let sandbox = Sandbox::new(
        r#"@@ AGENTS.md @@
<img src="web/logo.png">

Run `cd web && npm run dev`, `npm run dev --prefix web` or `make -C web`. See `web/api v2/**`.
@@ .claude/settings.json @@
{"statusLine": {"type": "command", "command": "sh 'web/api v2/a.sh'"},
 "permissions": {"allow": ["Bash(sh web/api\\ v2/a.sh:*)", "Read(./web/api v2/**)"]}}
@@ web/logo.png @@
@@ web/api v2/a.sh @@
@@ web/Makefile @@
all:
@@ web/package.json @@
{"scripts": {"dev": "vite"}}
"#,
    );
    let mut client = Client::start(&sandbox);
    let file = serde_json::json!({"oldUri": client.uri("web"), "newUri": client.uri("my site")});
    let edit = client.request("workspace/willRenameFiles", &serde_json::json!({"files": [file]}));
    client.apply(&edit);
    let texts = ["AGENTS.md", ".claude/settings.json"].map(|path| sandbox.read(path));
    expect_test::expect![[r#"
        <img src="my%20site/logo.png">

        Run `cd "my site" && npm run dev`, `npm run dev --prefix "my site"` or `make -C "my site"`. See `my site/api v2/**`.
        {"statusLine": {"type": "command", "command": "sh 'my site/api v2/a.sh'"},
         "permissions": {"allow": ["Bash(sh my\\ site/api\\ v2/a.sh:*)", "Read(./my site/api v2/**)"]}}
    "#]].assert_eq(&texts.concat());
    std::fs::rename(sandbox.path("web"), sandbox.path("my site")).unwrap();
    assert_eq!(sandbox.findings(), "");
}
