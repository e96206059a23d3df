//! What a package.json says besides its scripts.

use std::collections::BTreeSet;
use std::sync::Arc;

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
pub(crate) struct Package {
    pub name: String,
    pub programs: Programs,
}

/// What one package or many may run besides their scripts.
#[derive(Default, PartialEq)]
pub(crate) struct Programs {
    /// Dependencies and own programs, under each word of their names.
    installs: BTreeSet<(String, Arc<str>)>,
    /// What the scripts start.
    started: BTreeSet<String>,
}

impl Package {
    pub(crate) fn of(root: &Node) -> Package {
        let entries = |key| root.get(key).into_iter().flat_map(Node::entries);
        let mut programs = Programs::default();
        let lists = ["dependencies", "devDependencies", "optionalDependencies", "bin"];
        for entry in lists.into_iter().flat_map(entries) {
            let name = Arc::<str>::from(entry.key.as_str());
            let words = name.split(['@', '/', '-']);
            programs.installs.extend(words.map(|word| (word.to_owned(), Arc::clone(&name))));
        }
        let scripts = entries("scripts").filter_map(|entry| entry.value.text());
        let commands = scripts.flat_map(|script| script.split(['&', '|', ';']));
        let started = commands.filter_map(|command| command.split_whitespace().next());
        programs.started.extend(started.map(str::to_owned));
        let name = root.get("name").and_then(Node::text).unwrap_or_default().to_owned();
        Package { name, programs }
    }
}

impl Programs {
    pub(crate) fn add(&mut self, other: &Programs) {
        self.installs.extend(other.installs.iter().cloned());
        self.started.extend(other.started.iter().cloned());
    }

    /// What is installed is not looked at, since a fresh checkout must give the same answer.
    pub(crate) fn may_have(&self, program: &str) -> bool {
        let package = PROGRAMS
            .iter()
            .find(|(known, _)| *known == program)
            .map_or(program, |(_, package)| package);
        let first = package.split('-').next().unwrap_or(package);
        let from = self.installs.range((first.to_owned(), Arc::default())..);
        let mut alike = from.take_while(|(word, _)| word.starts_with(first));
        package.is_empty()
            || alike.any(|(_, name)| is_named_for(name, package))
            || self.started.contains(program)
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
