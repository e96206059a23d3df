//! What each part of the source may know of the others.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::checked_in;

const NAMES: [&str; 7] =
    ["Claude Code", "Codex", "OpenCode", "Gemini", "Copilot", "Cursor", "claude.ai"];

#[test]
fn only_the_profiles_name_an_agent() {
    let files = sources(&checked_in("src"));
    assert!(files.iter().any(|file| file.ends_with("rules/checker.rs")));
    let mut found = Vec::new();
    for file in files {
        let text = fs::read_to_string(&file).unwrap();
        let lines = (1..).zip(text.lines()).filter(|(_, line)| names_an_agent(line));
        found.extend(lines.map(|(number, line)| format!("{}:{number}: {line}", file.display())));
    }
    assert!(found.is_empty(), "ask for a `Quirk` or a field of the profile:\n{}", found.join("\n"));
}

#[test]
fn a_branch_and_a_message_are_noticed() {
    for line in ["a == Target::Codex", "use Target::{self, X};", "\"so Gemini CLI drops it.\""] {
        assert!(names_an_agent(line), "{line}");
    }
    for line in
        ["Target::ALL", "Target::Spec", "Kind::CodexPolicy", "Cursor {", "/// Codex cuts it."]
    {
        assert!(!names_an_agent(line), "{line}");
    }
}

/// The specification is no agent, and a kind of file is data of its own.
fn names_an_agent(line: &str) -> bool {
    let picks_a_target = line.split("Target::").skip(1).any(|rest| {
        rest.starts_with(|c: char| c.is_uppercase() || "{*".contains(c))
            && !rest.starts_with("ALL")
            && !rest.starts_with("Spec")
    });
    let is_in_a_sentence = |rest: &str| {
        rest.starts_with(['.', '\'', '"'])
            || rest.strip_prefix(' ').is_some_and(|rest| rest.starts_with(char::is_alphabetic))
    };
    let speaks_of_one = NAMES.iter().any(|name| line.split(name).skip(1).any(is_in_a_sentence));
    !line.trim_start().starts_with("//") && (picks_a_target || speaks_of_one)
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() && !path.ends_with("src/agents") {
            files.extend(sources(&path));
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.push(path);
        }
    }
    files
}

#[test]
fn each_module_imports_only_from_those_before_it_in_the_architecture_page() {
    let page = fs::read_to_string(checked_in("docs/architecture.md")).unwrap();
    let rows = page
        .lines()
        .skip_while(|line| !line.starts_with("| Module"))
        .take_while(|line| line.starts_with('|'));
    let layers: Vec<&str> =
        rows.flat_map(|row| row.split('|').nth(1).unwrap().split('`').skip(1).step_by(2)).collect();
    let mut found = Vec::new();
    for entry in fs::read_dir(checked_in("src")).unwrap().map(Result::unwrap) {
        let module = entry.file_name().into_string().unwrap();
        if !entry.path().is_dir() || module == "fuzzing" {
            continue;
        }
        let own = layers
            .iter()
            .position(|it| *it == module)
            .unwrap_or_else(|| panic!("{module} has no row"));
        for file in sources(&entry.path()) {
            let text = fs::read_to_string(&file).unwrap();
            let later =
                layers[own + 1..].iter().filter(|it| text.contains(&format!("crate::{it}")));
            found.extend(later.map(|it| format!("{} uses {it}", file.display())));
        }
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
}
