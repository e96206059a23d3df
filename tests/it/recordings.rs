//! `context` against what the real agents sent to a model.

use std::collections::BTreeMap;
use std::fs;

use serde_json::Value;

use crate::support::{Output, Sandbox, checked_in, items, text};

#[test]
fn claude_code() {
    replay("claude-code");
}

#[test]
fn codex() {
    replay("codex");
}

#[test]
fn opencode() {
    replay("opencode");
}

#[test]
fn gemini() {
    replay("gemini");
}

fn replay(agent: &str) {
    let mut replayed = 0;
    for entry in fs::read_dir(checked_in("fixtures/recordings")).unwrap() {
        let path = entry.unwrap().path();
        let case: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
        for run in items(&case["runs"]).iter().filter(|run| run["agent"] == agent) {
            let sandbox = Sandbox::without_repository();
            sandbox.unpack(&case["files"]);
            sandbox.unpack(&run["files"]);
            fs::create_dir_all(sandbox.path(text(&case["git"])).join(".git")).unwrap();
            let variables = run["env"]
                .as_object()
                .into_iter()
                .flatten()
                .map(|(name, value)| (name, text(value)));
            let mut command = sandbox.command(&["context", "--agent", agent, "--format", "json"]);
            let report = Output::of(
                command.current_dir(sandbox.path(text(&case["cwd"]))).envs(variables),
                "",
            )
            .json();

            let own = items(&report["skills"])
                .iter()
                .filter(|skill| skill["listed"] == true && skill["builtin"] == false);
            assert_eq!(
                skills(own, run),
                skills(items(&run["skills"]).iter(), run),
                "{}",
                path.display()
            );
            assert_eq!(
                instructions(agent, &sandbox, &report),
                instructions(agent, &sandbox, run),
                "{}",
                path.display()
            );
            replayed += 1;
        }
    }
    assert!(replayed > 0);
}

/// The descriptions under each name, less the names whose winner varies between runs.
fn skills<'a>(
    listed: impl Iterator<Item = &'a Value>,
    run: &Value,
) -> BTreeMap<&'a str, Vec<&'a str>> {
    let unstable = run["unstable"].as_array().cloned().unwrap_or_default();
    let mut by_name: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for skill in listed.filter(|skill| !unstable.contains(&skill["name"])) {
        by_name.entry(text(&skill["name"])).or_default().push(text(&skill["description"]));
    }
    for descriptions in by_name.values_mut() {
        descriptions.sort_unstable();
    }
    by_name
}

/// What a request shows of the files: Codex names none, and Gemini CLI inlines its imports.
fn instructions(agent: &str, sandbox: &Sandbox, side: &Value) -> Vec<String> {
    let base = format!("{}/", sandbox.base.display());
    let path = |file: &Value| text(&file["path"]).replace(&base, "");
    let words = |file: &Value| {
        text(&file["text"])
            .replace("--- project-doc ---", "")
            .split_whitespace()
            .collect::<String>()
    };
    let files = items(&side["instructions"]).iter();
    let mut shown: Vec<String> = match agent {
        "codex" => vec![files.map(words).collect()],
        "gemini" => files.filter(|file| file["imported_by"].is_null()).map(path).collect(),
        _ => files.map(|file| format!("{}: {}", path(file), words(file))).collect(),
    };
    if agent != "opencode" {
        shown.sort();
    }
    shown
}
