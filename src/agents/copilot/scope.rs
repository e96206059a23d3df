//! When Copilot CLI sends a file from `.github/instructions` or `.claude/rules`.

use std::path::Path;

use globset::GlobBuilder;
use serde_yaml::Value;

use super::parse;
use crate::agents::globs::split as globs;
use crate::agents::{Globs, Target, libyaml};
use crate::syntax::lines;
use crate::vfs::paths::name_of;
use crate::vfs::{PathQuery, SharedPath, Snapshot};

const KEYS: [&str; 2] = ["applyTo", "paths"];

pub(in crate::agents) const GLOBS: Globs = Globs {
    agent: Target::Copilot,
    key: KEYS[0],
    start_at_repository: true,
    compile: |patterns| Box::new(matcher(patterns)),
    defects: |_| Vec::new(),
    idle_negations: |patterns| {
        let negations = patterns
            .iter()
            .enumerate()
            .filter(|(_, one)| one.starts_with('!') && patterns.len() > 1);
        negations
            .map(|(at, _)| (at, "it is one more pattern, which matches every other file"))
            .collect()
    },
};

#[derive(Clone, PartialEq)]
pub(super) enum Scope {
    Always,
    /// `excludeAgent` names the cloud agent, which the CLI takes itself for.
    Never,
    /// It is named in a table, and sent once a matching file is viewed.
    Files {
        patterns: Vec<String>,
        description: String,
    },
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct ScopeOf;

impl PathQuery for ScopeOf {
    type Value = Option<Scope>;

    fn compute(&self, files: &Snapshot, rule: &SharedPath) -> Option<Scope> {
        Some(Scope::of(&files.read(rule).ok()?.as_utf8()))
    }
}

impl Scope {
    /// It is kept, since the plan of every folder asks for the root's rules.
    pub(super) fn at(files: &Snapshot, rule: &Path) -> Option<Scope> {
        files.query_about(rule, ScopeOf)
    }

    fn of(text: &str) -> Scope {
        let Some((block, _)) = parse::split(text) else { return Scope::Always };
        let fields = libyaml::deserialize::<Value>(block).ok();
        let field = |key: &str| fields.as_ref()?.get(key);
        let excluded = field("excludeAgent").map(strings).unwrap_or_default();
        if excluded.iter().any(|agent| ["cloud-agent", "coding-agent"].contains(agent)) {
            return Scope::Never;
        }
        let written = match KEYS.into_iter().find_map(field) {
            Some(Value::String(text)) => globs(text).collect(),
            Some(value) => strings(value),
            None if fields.is_none() => scanned(block).into_iter().flat_map(globs).collect(),
            None => Vec::new(),
        };
        let patterns = written.into_iter().map(str::trim).filter(|pattern| !pattern.is_empty());
        let patterns: Vec<String> = patterns.map(str::to_owned).collect();
        if patterns.iter().all(|pattern| matches!(pattern.as_str(), "*" | "**" | "**/*")) {
            return Scope::Always;
        }
        let description = field("description").and_then(Value::as_str).unwrap_or_default();
        Scope::Files { patterns, description: description.to_owned() }
    }
}

/// Takes a path from the repository's root. A pattern without a slash is for the file's name.
pub(super) fn matcher(patterns: &[&str]) -> impl Fn(&Path) -> bool + Send + Sync + use<> {
    let compile = |written: &str| {
        let pattern = written.strip_prefix('!').unwrap_or(written);
        let glob = GlobBuilder::new(pattern.trim_start_matches("./"))
            .literal_separator(true)
            .build()
            .ok()?;
        Some((glob.compile_matcher(), pattern.contains('/'), pattern != written))
    };
    let globs: Vec<_> = patterns.iter().filter_map(|pattern| compile(pattern)).collect();
    move |file| {
        globs.iter().any(|&(ref glob, is_path, is_negated)| {
            glob.is_match(if is_path { file } else { Path::new(name_of(file)) }) != is_negated
        })
    }
}

fn strings(value: &Value) -> Vec<&str> {
    let items = value.as_sequence().map_or(std::slice::from_ref(value), Vec::as_slice);
    items.iter().filter_map(Value::as_str).collect()
}

/// In invalid YAML, the rest of the key's line without its quotes and its comment.
fn scanned(block: &str) -> Option<&str> {
    let after = |key: &str| lines(block).find_map(|line| line.strip_prefix(key)?.strip_prefix(':'));
    let value = KEYS.into_iter().find_map(after)?;
    Some(value.split(" #").next()?.trim().trim_matches(['"', '\'']))
}
