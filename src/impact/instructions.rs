//! The instruction text that an agent gains, loses or is given otherwise.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::sides::Sides;
use super::{Change, Direction, Section, Subject, lines, quoted};
use crate::agents::{Cause, Delivery, Instruction, LoadPlan, Target, Targets};
use crate::syntax::Markdown;
use crate::syntax::text::{counted, one_line};
use crate::workspace::Project;

/// One file of a plan, before and after.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Pair<'a> {
    pub old: Option<&'a Instruction>,
    pub new: Option<&'a Instruction>,
}

/// The files of two plans, paired by the files that their paths lead to.
pub(super) fn pairs<'a>(
    sides: &Sides<'_>,
    before: &'a LoadPlan,
    after: &'a LoadPlan,
) -> Vec<Pair<'a>> {
    let by_file = |project: &Project, plan: &'a LoadPlan| {
        let mut all: BTreeMap<PathBuf, &Instruction> = BTreeMap::new();
        for file in &plan.instructions {
            let known = all.entry(project.files.real_path(&file.path)).or_insert(file);
            if !arrives(known) {
                *known = file;
            }
        }
        all
    };
    let (mut old, new) = (by_file(sides.before, before), by_file(sides.after, after));
    let paired = |(path, new)| Pair { old: old.remove(&path), new: Some(new) };
    let mut pairs: Vec<Pair<'a>> = new.into_iter().map(paired).collect();
    pairs.extend(old.into_values().map(|old| Pair { old: Some(old), new: None }));
    pairs
}

/// Pairs a file whose text is new to the agent with the one that had this text, or this name.
pub(super) fn with_moves<'a>(sides: &Sides<'_>, mut pairs: Vec<Pair<'a>>) -> Vec<Pair<'a>> {
    let text = |project, file: Option<&Instruction>| {
        file.filter(|file| arrives(file)).map(|file| one_line(&text_of(project, file)))
    };
    let is_gained =
        |pair: &Pair<'_>| !pair.old.is_some_and(arrives) && pair.new.is_some_and(arrives);
    if !pairs.iter().any(is_gained) {
        return pairs;
    }
    let (mut by_text, mut by_path) = (FxHashMap::default(), FxHashMap::default());
    for (position, pair) in pairs.iter().enumerate() {
        let (was, is) = (text(sides.before, pair.old), text(sides.after, pair.new));
        let (Some(old), Some(was)) = (pair.old, was.filter(|was| Some(was) != is.as_ref())) else {
            continue;
        };
        by_text.insert(was, position);
        if is.is_none() {
            by_path.insert(old.path.clone(), position);
            by_path.insert(sides.before.files.real_path(&old.path), position);
        }
    }
    for position in 0..pairs.len() {
        let Some(new) = pairs[position].new.filter(|_| is_gained(&pairs[position])) else {
            continue;
        };
        let source = text(sides.after, Some(new)).and_then(|text| by_text.get(&text));
        let source = source.or_else(|| by_path.get(&new.path));
        if let Some(&source) = source.or_else(|| by_path.get(&sides.earlier_path(&new.path))) {
            pairs[position].old = pairs[source].old.take();
        }
    }
    pairs
}

impl Pair<'_> {
    pub(super) fn changes(&self, sides: &Sides<'_>, agent: Target) -> Vec<Change> {
        let Sides { before, after, .. } = *sides;
        match (self.old.filter(|it| arrives(it)), self.new.filter(|it| arrives(it))) {
            (None, None) => Vec::new(),
            (None, Some(new)) => [gained(after, agent, new)]
                .into_iter()
                .chain(cut(sides, agent, None, new))
                .collect(),
            (Some(old), None) => {
                let why = match self.new.map(|new| &new.delivery) {
                    Some(Delivery::Skipped(_, reason)) => format!(", because {reason}"),
                    _ => String::new(),
                };
                let outline = outline(&text_of(before, old));
                let change = change(before, agent, Direction::Removed, &old.path);
                vec![change.saying(format!("no longer loaded{why}: {outline}"))]
            }
            (Some(old), Some(new)) => {
                let changed = || change(after, agent, Direction::Changed, &new.path);
                let mut changes = Vec::new();
                if !sides.is_untouched(&old.path, &new.path) {
                    if old.path != new.path {
                        changes.push(
                            changed()
                                .saying(format!("takes the place of `{}`", before.show(&old.path))),
                        );
                    }
                    // Where one side is read from its file, the other has to be too.
                    let (old, new) = if [old, new].iter().all(|it| it.delivery == Delivery::Whole) {
                        (Cow::from(&old.text), Cow::from(&new.text))
                    } else {
                        (body(before, &old.path).into(), body(after, &new.path).into())
                    };
                    changes.extend(by_heading(after, &changed(), &old, &new));
                }
                changes.extend(cut(sides, agent, Some(old), new));
                changes
            }
        }
    }
}

pub(super) fn gained(project: &Project, agent: Target, file: &Instruction) -> Change {
    let when = if is_deferred(file) { "when a matching file is read" } else { "on every turn" };
    let importer = file.imported_by.as_ref().map(|it| format!(" through `{}`", project.show(it)));
    let outline = outline(&text_of(project, file));
    let detail = format!("loaded {when}{}: {outline}", importer.unwrap_or_default());
    change(project, agent, Direction::Added, &file.path).saying(detail)
}

/// `template` once for each heading under which the texts differ.
pub(super) fn by_heading(
    project: &Project,
    template: &Change,
    old: &str,
    new: &str,
) -> Vec<Change> {
    let hunks = lines::compare(old, new);
    let Some(file) = project.files.read(&template.path).ok().filter(|_| !hunks.is_empty()) else {
        return Vec::new();
    };
    let locator = lines::Locator::new(file.text());
    let change = |hunk: lines::Hunk| {
        let detail = match hunk.heading.as_str() {
            "" => "changed".to_owned(),
            heading => format!("changed under {}", quoted([heading])),
        };
        Change {
            line: locator.line_of(&hunk),
            lines: hunk.lines,
            ..template.clone().saying(detail)
        }
    };
    hunks.into_iter().map(change).collect()
}

/// `12 lines, with the headings …`.
pub(super) fn outline(text: &str) -> String {
    let count = counted(crate::syntax::lines(text.trim()).count(), "line");
    match Markdown::parse(text, 0).main_sections() {
        sections if sections.is_empty() => count,
        sections => format!("{count}, on {}", quoted(sections.iter().map(|it| &it.title))),
    }
}

pub(super) fn body(project: &Project, path: &Path) -> String {
    let Ok(source) = project.files.read(path) else { return String::new() };
    source.text()[lines::body_start(source.text())..].to_owned()
}

/// A change in how much of a file fits the agent's budget.
fn cut(
    sides: &Sides<'_>,
    agent: Target,
    old: Option<&Instruction>,
    new: &Instruction,
) -> Option<Change> {
    let lost = |project: &Project, file: &Instruction| {
        let Delivery::Cut(kept) = file.delivery else { return None };
        let source = project.files.read(&file.path).ok()?;
        let (text, kept) = (source.text(), source.text().floor_char_boundary(kept));
        let sections = Markdown::parse(text, 0).headings;
        let first = sections.partition_point(|it| it.span.start <= kept).saturating_sub(1);
        let titles: Vec<String> = sections.into_iter().skip(first).map(|it| it.title).collect();
        Some((crate::syntax::lines(&text[..kept]).count().max(1), text.len() - kept, titles))
    };
    let (was, is) = (old.and_then(|old| lost(sides.before, old)), lost(sides.after, new));
    let change = change(sides.after, agent, Direction::Changed, &new.path);
    match (was, is) {
        (None, None) => None,
        (Some(_), None) => Some(change.saying("no longer cut")),
        (Some((_, was, _)), Some((_, is, _))) if was == is => None,
        (was, Some((line, bytes, titles))) => {
            let earlier =
                was.map(|(_, bytes, _)| format!(", where it lost {}", counted(bytes, "byte")));
            let under =
                Some(titles).filter(|it| !it.is_empty()).map(|it| format!(" under {}", quoted(it)));
            let (under, earlier) = (under.unwrap_or_default(), earlier.unwrap_or_default());
            let detail = format!("cut here, and loses {}{under}{earlier}", counted(bytes, "byte"));
            Some(Change { line, ..change.saying(detail) })
        }
    }
}

fn change(
    project: &Project,
    agent: impl Into<Targets>,
    direction: Direction,
    path: &Path,
) -> Change {
    // Under its real name, so that agents that come by different links share the change.
    let real = Some(project.files.real_path(path)).filter(|real| real.starts_with(&project.root));
    let path = real.as_deref().unwrap_or(path);
    let is_rule = project.role(path).is_some_and(|role| role.kind.facts().globs.is_some());
    let subject = if is_rule { Subject::Rule } else { Subject::Instructions };
    Change::new(Section::Instructions, subject, direction, &project.show(path), path, agent)
}

/// Whether the model gets any of it, now or on reading a matching file. A file that is cut away
/// whole counts, so that it is reported as cut.
fn arrives(file: &Instruction) -> bool {
    file.is_sent() || is_deferred(file) || matches!(file.delivery, Delivery::Cut(_))
}

fn is_deferred(file: &Instruction) -> bool {
    matches!(file.delivery, Delivery::Skipped(Cause::Deferred, _))
}

fn text_of<'a>(project: &Project, file: &'a Instruction) -> Cow<'a, str> {
    match file.delivery {
        Delivery::Whole => Cow::from(&file.text),
        _ => body(project, &file.path).into(),
    }
}
