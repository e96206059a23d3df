//! What a package.json says besides its scripts.

use crate::syntax::Node;

/// Programs whose name cannot be told from that of the package that brings them.
const PROGRAMS: [(&str, &str); 8] = [
    ("tsc", "typescript"),
    ("tsgo", "native-preview"),
    ("sg", "ast-grep"),
    ("ng", "angular"),
    ("vp", "vite-plus"),
    ("run-s", "npm-run-all"),
    ("run-p", "npm-run-all"),
    ("node", ""),
];

pub(super) struct Package {
    pub name: String,
    /// Its dependencies and its own programs.
    installs: Vec<String>,
    commands: Vec<String>,
}

impl Package {
    pub(super) fn of(root: &Node) -> Package {
        let entries = |key| root.get(key).into_iter().flat_map(Node::entries);
        let lists = ["dependencies", "devDependencies", "optionalDependencies", "bin"];
        Package {
            name: root.get("name").and_then(Node::text).unwrap_or_default().to_owned(),
            installs: lists.into_iter().flat_map(entries).map(|entry| entry.key.clone()).collect(),
            commands: entries("scripts")
                .filter_map(|entry| entry.value.text().map(str::to_owned))
                .collect(),
        }
    }

    pub(super) fn is_selected_by(&self, selector: &str) -> bool {
        let unscoped = self.name.rsplit('/').next().unwrap_or_default();
        match selector.split_once('*') {
            Some((start, end)) => {
                self.name.starts_with(start) && self.name.ends_with(end.trim_start_matches('*'))
            }
            None => !selector.is_empty() && (self.name == selector || unscoped == selector),
        }
    }

    /// What is installed is not looked at, since a fresh checkout must give the same answer.
    pub(super) fn may_have_program(&self, program: &str) -> bool {
        let package = PROGRAMS
            .iter()
            .find(|(known, _)| *known == program)
            .map_or(program, |(_, package)| package);
        let stem = package.split('-').next().unwrap_or(package);
        // As in `drizzle-kit`, `@changesets/cli`, `@nestjs/cli` and `aws-cdk`.
        let is_named_for_it = |name: &str| {
            let (first, rest) = name.split_once('-').unwrap_or((name, ""));
            matches!(first.strip_prefix(stem), Some("" | "s" | "js")) || rest == package
        };
        let starts = |command: &str| {
            command
                .split(['&', '|', ';'])
                .any(|part| part.split_whitespace().next() == Some(program))
        };
        package.is_empty()
            || self.installs.iter().flat_map(|name| name.split(['@', '/'])).any(is_named_for_it)
            || self.commands.iter().any(|command| starts(command))
    }
}
