//! The `paths` of a rule or a skill: which files bring it in.

mod typos;

use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::agents::globs::{choices, split};
use crate::agents::{Globs, Target};
use crate::syntax::{Node, Type};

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

/// How many patterns the braces of one glob may stand for.
const MAX_CHOICES: usize = 1000;

/// Globs that are matched as the lines of one .gitignore, whatever the letter case.
pub(super) struct Matcher(Gitignore);

impl Matcher {
    pub(super) fn new<'a>(globs: impl IntoIterator<Item = &'a str>) -> Matcher {
        let mut builder = GitignoreBuilder::new("");
        builder.allow_unclosed_class(false);
        _ = builder.case_insensitive(true);
        for pattern in globs.into_iter().flat_map(patterns) {
            // A pattern that is not valid matches nothing.
            _ = builder.add_line(None, &without_extensions(&pattern));
        }
        Matcher(builder.build().unwrap_or_else(|_| Gitignore::empty()))
    }

    /// Once a folder has matched, no negation takes a file in it out again.
    pub(super) fn matches(&self, relative: &Path) -> bool {
        self.0.matched(relative, false).is_ignore() || self.matches_folder_of(relative)
    }

    fn matches_folder_of(&self, relative: &Path) -> bool {
        let mut folders = relative.ancestors().skip(1).filter(|path| !path.as_os_str().is_empty());
        folders.any(|folder| self.0.matched(folder, true).is_ignore())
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
    let (mut done, mut pending) = (Vec::new(), vec![glob.to_owned()]);
    for _ in 0..MAX_CHOICES {
        let Some(glob) = pending.pop() else { break };
        if let Some((before, inside, after)) = first_braces(&glob) {
            let choices: Vec<&str> =
                choices(inside).take(MAX_CHOICES.saturating_sub(pending.len())).collect();
            pending.extend(choices.iter().rev().map(|choice| format!("{before}{choice}{after}")));
        } else {
            done.push(glob.strip_suffix("/**").unwrap_or(&glob).to_owned());
        }
    }
    done.retain(|pattern| !pattern.is_empty());
    done
}

fn first_braces(glob: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = glob.split_once('{')?;
    let mut depth = 1;
    let end = rest.find(|c| {
        depth += isize::from(c == '{') - isize::from(c == '}');
        depth == 0
    })?;
    Some((before, &rest[..end], &rest[end + 1..]))
}

/// Takes away what our matcher knows and Claude Code's does not: braces and negated classes.
fn without_extensions(pattern: &str) -> String {
    // A path holds no NUL, so one at the head of a class changes nothing else.
    pattern.replace("[!", "[\0!").replace("[^", "[\0^").replace('{', "\\{").replace('}', "\\}")
}
