//! The patterns that hold a file back until the model reads a file that they match.

use std::path::Path;

use globset::GlobBuilder;

use super::Target;
use crate::syntax::{Node, Span, Type};

/// Takes a path from the folder that the patterns start in.
pub(super) type Matcher = Box<dyn Fn(&Path) -> bool + Send + Sync>;

/// How one agent reads the patterns in one kind of file.
pub(crate) struct Globs {
    pub agent: Target,
    pub key: &'static str,
    /// Whether they start at the repository's root, not beside the agent's own folder.
    pub start_at_repository: bool,
    pub compile: fn(&[&str]) -> Matcher,
    /// Which of them can match no file in any project.
    pub defects: fn(&[&str]) -> Vec<(usize, Defect)>,
    /// Which of them exclude nothing, though they are written to, and why.
    pub idle_negations: fn(&[&str]) -> Vec<(usize, &'static str)>,
}

pub(crate) struct Defect {
    /// To follow the pattern in a sentence.
    pub cause: &'static str,
    pub advice: &'static str,
    /// The pattern that was plainly meant.
    pub better: Option<String>,
}

pub(crate) struct Glob<'a> {
    pub pattern: &'a str,
    pub span: Span,
}

impl Globs {
    /// The patterns in the `fields` of the file with this `text`.
    pub(crate) fn written<'a>(&self, text: &str, fields: &'a Node) -> Vec<Glob<'a>> {
        let items = fields.get(self.key).into_iter().flat_map(Node::one_or_many);
        let of_item = |item: &'a Node| {
            let whole = item.text().unwrap_or_default();
            let glob =
                move |pattern| Glob { pattern, span: item.span_of(text, Span::of(whole, pattern)) };
            split(whole).map(glob)
        };
        items.filter(|item| item.ty() == Type::Text).flat_map(of_item).collect()
    }
}

/// The globs in one string, split at commas outside braces.
pub(super) fn split(text: &str) -> impl Iterator<Item = &str> {
    choices(text).filter(|glob| !glob.is_empty())
}

pub(super) fn choices(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    let separates = move |c: char| {
        depth = depth.saturating_add_signed(isize::from(c == '{') - isize::from(c == '}'));
        c == ',' && depth == 0
    };
    text.split(separates).map(str::trim)
}

/// As in a shell: `*` stops at a slash. A pattern that is not valid matches nothing.
pub(super) fn is_match(pattern: &str, path: &Path) -> bool {
    let glob = GlobBuilder::new(pattern.trim_start_matches("./")).literal_separator(true).build();
    glob.is_ok_and(|glob| glob.compile_matcher().is_match(path))
}

/// The patterns that the braces of a glob stand for, up to a limit.
pub(crate) fn expand_braces(glob: &str) -> Vec<String> {
    const MAX_CHOICES: usize = 1000;
    let (mut done, mut pending) = (Vec::new(), vec![glob.to_owned()]);
    for _ in 0..MAX_CHOICES {
        let Some(glob) = pending.pop() else { break };
        if let Some((before, inside, after)) = first_braces(&glob) {
            let choices: Vec<&str> =
                choices(inside).take(MAX_CHOICES.saturating_sub(pending.len())).collect();
            pending.extend(choices.iter().rev().map(|choice| format!("{before}{choice}{after}")));
        } else {
            done.push(glob);
        }
    }
    done
}

pub(super) fn first_braces(glob: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = glob.split_once('{')?;
    let mut depth = 1;
    let end = rest.find(|c| {
        depth += isize::from(c == '{') - isize::from(c == '}');
        depth == 0
    })?;
    Some((before, &rest[..end], &rest[end + 1..]))
}
