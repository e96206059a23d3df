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

#[derive(PartialEq)]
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

    /// What is installed is not looked at, since a fresh checkout must give the same answer.
    pub(super) fn may_have_program(&self, program: &str) -> bool {
        let package = PROGRAMS
            .iter()
            .find(|(known, _)| *known == program)
            .map_or(program, |(_, package)| package);
        let starts = |command: &str| {
            command
                .split(['&', '|', ';'])
                .any(|part| part.split_whitespace().next() == Some(program))
        };
        package.is_empty()
            || self.installs.iter().any(|name| is_named_for(name, package))
            || self.commands.iter().any(|command| starts(command))
    }
}

/// As `@changesets/cli` is for `changeset`, `aws-cdk` for `cdk` and `@sveltejs/kit` for `svelte-kit`.
fn is_named_for(package: &str, program: &str) -> bool {
    let is_word = |own: &str, word| matches!(own.strip_prefix(word), Some("" | "s" | "js"));
    let parts = || package.split(['@', '/']);
    let is_match = match program.split_once('-') {
        Some((stem, _)) => {
            let has = |word| parts().flat_map(|part| part.split('-')).any(|own| is_word(own, word));
            package == stem || program.split('-').all(has)
        }
        None => parts().any(|part| {
            let (first, rest) = part.split_once('-').unwrap_or((part, ""));
            is_word(first, program) || rest == program
        }),
    };
    is_match && !package.starts_with("@types/")
}
