//! The `paths` of a rule or a skill: which files bring it in.

mod typos;

use std::path::Path;

use crate::agents::globs::{expand_braces, split};
use crate::agents::{Globs, Target};
use crate::syntax::{Gitignore, Node, Type};
use crate::vfs::paths::with_slashes;

pub(in crate::agents) const GLOBS: Globs = Globs {
    agent: Target::ClaudeCode,
    key: "paths",
    start_at_repository: false,
    compile: |globs| {
        let matcher = Matcher::new(globs.iter().copied());
        Box::new(move |path| matcher.matches(path))
    },
    defects: typos::defects,
    idle_negations: typos::idle_negations,
};

/// Globs that are matched as the lines of one .gitignore, whatever the letter case.
pub(super) struct Matcher(Gitignore);

impl Matcher {
    pub(super) fn new<'a>(globs: impl IntoIterator<Item = &'a str>) -> Matcher {
        let patterns = globs.into_iter().flat_map(patterns).filter(|it| !it.contains('\n'));
        let lines: Vec<String> = patterns.map(|it| without_negated_classes(&it)).collect();
        Matcher(Gitignore::parse(&lines.join("\n").to_lowercase()))
    }

    /// Once a folder has matched, no negation takes a file in it out again.
    pub(super) fn matches(&self, relative: &Path) -> bool {
        self.hides(relative, false) || self.matches_folder_of(relative)
    }

    fn matches_folder_of(&self, relative: &Path) -> bool {
        let mut folders = relative.ancestors().skip(1).filter(|path| !path.as_os_str().is_empty());
        folders.any(|folder| self.hides(folder, true))
    }

    fn hides(&self, relative: &Path, is_folder: bool) -> bool {
        self.0.hides(with_slashes(relative).to_lowercase().as_bytes(), is_folder) == Some(true)
    }
}

/// The globs of a `paths` value, or `None` if it does not hold the file back.
pub(super) fn scope(value: &Node) -> Option<Vec<&str>> {
    let strings = value.one_or_many().iter().filter(|item| item.ty() == Type::Text);
    let all: Vec<&str> = strings.filter_map(Node::text).flat_map(split).collect();
    all.iter().copied().flat_map(patterns).any(|pattern| pattern != "**").then_some(all)
}

/// A glob with its braces expanded, and without a trailing `/**`.
fn patterns(glob: &str) -> Vec<String> {
    let bare = |glob: String| glob.strip_suffix("/**").unwrap_or(&glob).to_owned();
    expand_braces(glob).into_iter().map(bare).filter(|pattern| !pattern.is_empty()).collect()
}

/// Claude Code takes a `!` or `^` at the head of a class for that character.
fn without_negated_classes(pattern: &str) -> String {
    pattern.replace("[!", "[\\!").replace("[^", "[\\^")
}
