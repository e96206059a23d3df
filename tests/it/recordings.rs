//! `context` against what the real agents sent to a model.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use serde_json::Value;

use crate::support::{Output, Sandbox, items, recordings, text};

#[test]
fn every_recording_is_what_context_says() {
    let agents = recordings().flat_map(|(_, case)| items(&case["runs"]).to_vec());
    let agents: BTreeSet<String> = agents.map(|run| text(&run["agent"]).to_owned()).collect();
    assert!(agents.contains("claude-code"));
    std::thread::scope(|scope| {
        for agent in &agents {
            scope.spawn(|| replay(agent));
        }
    });
}

fn replay(agent: &str) {
    for (name, case) in recordings() {
        for run in items(&case["runs"]).iter().filter(|run| run["agent"] == agent) {
            let sandbox = Sandbox::without_repository();
            let report = context(&sandbox, &case, run);
            let keys = ["skills", "later_skills"].into_iter();
            for key in keys.chain(run.get("subagents").map(|_| "subagents")) {
                let [ours, sent] = [&report, run].map(|side| entries(&sandbox, key, side, run));
                assert_eq!(ours, sent, "{key} of {agent} in {name}");
            }
            for key in ["instructions", "later"] {
                let [ours, sent] = [&report, run].map(|side| files(&sandbox, key, side, run));
                assert_eq!(ours, sent, "{key} of {agent} in {name}");
            }
        }
    }
}

fn context(sandbox: &Sandbox, case: &Value, run: &Value) -> Value {
    sandbox.unpack(&case["files"]);
    sandbox.unpack(&run["files"]);
    fs::create_dir_all(sandbox.path(text(&case["git"])).join(".git")).unwrap();
    let mut command =
        sandbox.command(&["context", "--agent", text(&run["agent"]), "--format", "json"]);
    for (name, value) in run["env"].as_object().into_iter().flatten() {
        command.env(name, sandbox.rooted(text(value)));
    }
    if let Some(file) = run["touch"].as_str() {
        command.arg("--file").arg(sandbox.path(file));
    }
    Output::of(command.current_dir(sandbox.path(text(&case["cwd"]))), "").json()
}

/// The descriptions under each name, less the names whose winner varies between runs.
fn entries<'a>(
    sandbox: &Sandbox,
    key: &str,
    side: &'a Value,
    run: &Value,
) -> BTreeMap<&'a str, Vec<String>> {
    let unstable = run["unstable"].as_array().cloned().unwrap_or_default();
    let is_sent = |one: &&Value| {
        one["listed"] != false && one["builtin"] != true && !unstable.contains(&one["name"])
    };
    let mut by_name: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for one in side[key].as_array().into_iter().flatten().filter(is_sent) {
        let description = sandbox.rooted(text(&one["description"]));
        by_name.entry(text(&one["name"])).or_default().push(match key {
            "subagents" => description.trim().to_owned(),
            "later_skills" => without_scope_note(&description),
            _ => description,
        });
    }
    for descriptions in by_name.values_mut() {
        descriptions.sort_unstable();
    }
    by_name
}

/// A nested skill is recorded without the note that names its folder.
fn without_scope_note(description: &str) -> String {
    let note = [" (from ", " (scoped to "].into_iter().find_map(|start| {
        let (before, rest) = description.split_once(start)?;
        Some(format!("{before}{}", rest.split_once("/)")?.1))
    });
    note.unwrap_or_else(|| description.to_owned())
}

/// What a request shows of the files: some agents join them and name none, and Gemini CLI
/// inlines its imports.
fn files(sandbox: &Sandbox, key: &str, side: &Value, run: &Value) -> Vec<String> {
    let agent = text(&run["agent"]);
    let is_joined = run[key].as_array().into_iter().flatten().any(|file| file["path"].is_null());
    let base = format!("{}/", sandbox.base.display()).replace('\\', "/");
    let path = |file: &Value| text(&file["path"]).replace(&base, "");
    let words = |file: &Value| {
        let text = sandbox.rooted(text(&file["text"])).replace("--- project-doc ---", "");
        text.split_whitespace().collect::<String>()
    };
    let files = side[key].as_array().into_iter().flatten();
    let mut shown: Vec<String> = match agent {
        _ if is_joined => vec![files.map(words).collect()],
        "gemini" => files.filter(|file| file["imported_by"].is_null()).map(path).collect(),
        _ => files.map(|file| format!("{}: {}", path(file), words(file))).collect(),
    };
    if agent != "opencode" {
        shown.sort();
    }
    shown
}
