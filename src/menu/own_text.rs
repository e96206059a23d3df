//! Tells the lines that a person wrote between a block's markers from the generated ones.

use rustc_hash::{FxHashMap, FxHashSet};

use super::render::is_frame;
use crate::syntax::{Span, indent_of, line_at, line_ending, lines};
use crate::workspace::{Document, Project};

/// Words that open a person's remark. No deleted skill is assumed to have had such a name.
#[rustfmt::skip]
const LABELS: [&str; 16] = [
    "also", "always", "attention", "caution", "critical", "fixme", "hint", "important", "nb",
    "never", "note", "remember", "reminder", "tip", "todo", "warning",
];

/// A list item in the form of a skill's line.
#[derive(Clone, Copy)]
struct Item<'a> {
    line: &'a str,
    name: &'a str,
}

/// The person's lines in `block`, as they stand. `fresh` is the block as it would be generated now.
pub(super) fn find(project: &Project, document: &Document, block: Span, fresh: &str) -> String {
    let text = document.text();
    let indent = indent_of(&text[line_at(text, block.start)]);
    let mut inside: Vec<&str> = lines(&text[block]).skip(1).collect();
    inside.pop();
    inside.retain(|line| !line.trim().is_empty());
    let start = |line: &str| Span::of(text, line).start;
    let prose: Vec<&str> = inside
        .iter()
        .filter(|line| document.markdown().code_block_at(start(line)).is_none())
        .map(|line| line.strip_prefix(indent).unwrap_or(line).trim_end())
        .collect();
    let mut generated: Vec<&str> = prose.iter().copied().filter(|line| is_frame(line)).collect();
    let fresh: FxHashMap<&str, &str> =
        lines(fresh).filter_map(Item::parse).map(|item| (item.line, item.name)).collect();
    let listed: FxHashSet<&str> = fresh.values().copied().collect();
    let is_skill =
        |name: &str| listed.contains(name) || !project.index.skills_named(name).is_empty();
    for group in prose.split(|line| is_frame(line)) {
        let items: Vec<Item<'_>> = group.iter().copied().filter_map(Item::parse).collect();
        generated.extend(entries(&items, is_skill, |line| fresh.contains_key(line)));
    }
    let generated: FxHashSet<usize> =
        generated.into_iter().map(|line| line_at(text, start(line)).start).collect();
    let runs = inside.split(|line| generated.contains(&start(line))).filter_map(|run| {
        Some(&text[Span::new(start(run.first()?), Span::of(text, run.last()?).end)])
    });
    runs.collect::<Vec<_>>().join(&line_ending(text).repeat(2))
}

/// The lines of one list that were generated: one for each skill, and those of deleted skills, which
/// have a skill's kind of name and stand where the order of the names puts them.
fn entries<'a>(
    items: &[Item<'a>],
    is_skill: impl Fn(&str) -> bool,
    is_current: impl Fn(&str) -> bool,
) -> Vec<&'a str> {
    let (current, mut outdated): (Vec<Item<'_>>, Vec<_>) =
        items.iter().filter(|item| is_skill(item.name)).partition(|item| is_current(item.line));
    let mut seen: FxHashSet<&str> = current.iter().map(|item| item.name).collect();
    outdated.retain(|item| seen.insert(item.name) || item.line.ends_with("SKILL.md`)"));
    let mut entries: Vec<&str> = current.iter().chain(&outdated).map(|item| item.line).collect();
    let mut skills = items.iter().map(|item| item.name).filter(|name| is_skill(name)).peekable();
    let mut previous = "";
    for item in items {
        if is_skill(item.name) {
            previous = skills.next().unwrap_or_default();
        } else if item.may_be_generated()
            && previous <= item.name
            && skills.peek().is_none_or(|&next| item.name <= next)
        {
            entries.push(item.line);
        }
    }
    entries
}

/// The name in a skill's line, after its bullet.
pub(super) fn name_in(entry: &str) -> &str {
    entry.split_once(": ").or(entry.split_once(" (`")).map_or(entry, |(name, _)| name)
}

impl<'a> Item<'a> {
    /// A formatter may have changed the bullet.
    fn parse(line: &'a str) -> Option<Item<'a>> {
        let entry = line.strip_prefix(['-', '*', '+'])?.strip_prefix(' ')?;
        Some(Item { line, name: name_in(entry) })
    }

    /// A summary has no full stop.
    fn may_be_generated(self) -> bool {
        let is_in_name = |c: char| c.is_lowercase() || c.is_ascii_digit() || "-_:.".contains(c);
        self.name.chars().all(is_in_name)
            && !LABELS.contains(&self.name)
            && !self.line.ends_with(['.', '!'])
    }
}
