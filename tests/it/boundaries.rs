//! What each part of the source may know of the others.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::checked_in;

/// Each agent's module, with the start of its variants and the words for it in a sentence.
const AGENTS: [(&str, &[&str], &[&str]); 9] = [
    ("claude_code", &["Claude", "Plugin"], &["Claude Code", "claude.ai"]),
    ("cline", &["Cline"], &["Cline"]),
    ("codex", &["Codex"], &["Codex"]),
    ("copilot", &["Copilot", "VsCode"], &["Copilot"]),
    ("cursor", &["Cursor"], &["Cursor"]),
    ("gemini", &["Gemini"], &["Gemini"]),
    ("opencode", &["OpenCode"], &["OpenCode"]),
    ("pi", &["Pi"], &[]),
    ("qwen", &["Qwen"], &["Qwen"]),
];

#[test]
fn an_agent_is_named_only_in_the_profiles_and_in_its_own_folder_of_rules() {
    let files = sources(&checked_in("src"));
    assert!(files.iter().any(|file| file.ends_with("rules/claude_code/mod.rs")));
    let mut found = Vec::new();
    for file in files.iter().filter(|file| !file.starts_with(checked_in("src/agents"))) {
        let is_own = |agent: &&str| file.starts_with(checked_in("src/rules").join(agent));
        for (number, line) in (1..).zip(fs::read_to_string(file).unwrap().lines()) {
            if named_in(line).iter().any(|agent| !is_own(agent)) {
                found.push(format!("{}:{number}: {line}", file.display()));
            }
        }
    }
    assert!(found.is_empty(), "ask the profile or the kind:\n{}", found.join("\n"));
}

#[test]
fn no_agents_module_imports_another() {
    for (agent, ..) in AGENTS {
        for file in sources(&checked_in("src/agents").join(agent)) {
            let text = fs::read_to_string(&file).unwrap();
            for (other, ..) in AGENTS.into_iter().filter(|&(other, ..)| other != agent) {
                let mut paths = text.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c));
                let imports = paths.any(|path| {
                    path.split("::").skip(1).any(|it| it == other)
                        || path.starts_with(&format!("{other}::"))
                });
                assert!(!imports, "{} uses {other}", file.display());
            }
        }
    }
}

#[test]
fn an_import_a_branch_a_path_and_a_message_are_noticed() {
    for (line, agent) in [
        ("use crate::agents::pi::keys;", "pi"),
        ("use crate::agents::{Target, codex};", "codex"),
        ("a == Target::Codex", "codex"),
        ("Kind::PluginHooks => 1,", "claude_code"),
        ("root.join(\".qwen/skills\")", "qwen"),
        ("name == \"CLAUDE_PLUGIN_ROOT\"", "claude_code"),
        ("\"so Gemini CLI drops it.\"", "gemini"),
    ] {
        assert_eq!(named_in(line), [agent], "{line}");
    }
    for line in ["Target::Spec", "Kind::Skill", "Cursor {", "self.cursor", "/// Codex cuts it."] {
        assert!(named_in(line).is_empty(), "{line}");
    }
}

/// The agents whose module, variants, folder, variables or name a line of code has.
fn named_in(line: &str) -> Vec<&'static str> {
    let after = |start: &str| line.split(start).skip(1).collect::<Vec<_>>();
    let words = |text| str::split(text, |c: char| !c.is_alphanumeric() && c != '_');
    let is_in_a_sentence = |rest: &&str| {
        rest.starts_with(['.', '\'', '"'])
            || rest.strip_prefix(' ').is_some_and(|rest| rest.starts_with(char::is_alphabetic))
    };
    let is_named = |&(module, variants, names): &(&str, &[&str], &[&str])| {
        let short = module.split('_').next().unwrap();
        let is_its_own = |text: &str| {
            let mut folders = text.split(['/', '`', ' ', '-']);
            folders.any(|it| it.strip_prefix('.') == Some(short))
                || text.contains(&format!("{}_", short.to_uppercase())) && short.len() > 2
        };
        let picked = [after("Target::"), after("Kind::")].concat();
        let is_variant = |rest: &&str, start: &&str| {
            rest.strip_prefix(start).is_some_and(|rest| !rest.starts_with(char::is_lowercase))
        };
        after("agents::").into_iter().flat_map(words).any(|word| word == module)
            || picked.iter().any(|rest| variants.iter().any(|start| is_variant(rest, start)))
            || line.split('"').skip(1).step_by(2).any(is_its_own)
            || names.iter().any(|name| after(name).iter().any(is_in_a_sentence))
    };
    let is_code = !line.trim_start().starts_with("//");
    AGENTS.into_iter().filter(|agent| is_code && is_named(agent)).map(|agent| agent.0).collect()
}

/// Without the modules that only tests and the fuzzer compile, whose samples are agents' files.
fn sources(folder: &Path) -> Vec<PathBuf> {
    let parent = ["mod.rs", "lib.rs"].map(|name| fs::read_to_string(folder.join(name)));
    let parent: String = parent.into_iter().flatten().collect();
    let is_sample = |name: &str| {
        let before = parent.split_once(&format!("mod {name};")).map_or("", |it| it.0);
        before
            .lines()
            .rev()
            .take_while(|it| !it.ends_with(';'))
            .any(|it| it.contains("cfg(test") || it.contains("fuzzing"))
    };
    let mut files = Vec::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if is_sample(path.file_stem().unwrap().to_str().unwrap()) {
            continue;
        }
        if path.is_dir() {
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
