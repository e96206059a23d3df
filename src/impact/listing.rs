//! The skills, commands and subagents that an agent gains, loses or is given otherwise.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::sides::Sides;
use super::{Change, Direction, Section, Subject, lines, quoted};
use crate::agents::{Kind, Listed, LoadPlan, LoadStatus, SKILL_FILE, Target};
use crate::syntax::text::{excerpt, listed, one_line};
use crate::syntax::{Entry, LineIndex, Node};
use crate::vfs::paths::{folder_of, is_markdown, relative};
use crate::workspace::{Document, FileRole, Project};

/// The fields that no agent acts on, and those that are compared in another way.
const NOT_COMPARED: [&str; 7] =
    ["author", "compatibility", "description", "license", "metadata", "name", "version"];

/// One entry of a listing, before and after.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Pair<'a> {
    pub subject: Subject,
    pub old: Option<&'a Listed>,
    pub new: Option<&'a Listed>,
}

/// The project's own entries in a plan.
pub(super) fn entries(plan: &LoadPlan) -> impl Iterator<Item = (Subject, &Listed, &Path)> {
    let skills = plan.listing.skills.iter().filter_map(|one| {
        let path = one.path.as_deref()?;
        Some((
            if path.ends_with(SKILL_FILE) { Subject::Skill } else { Subject::Command },
            one,
            path,
        ))
    });
    let subagents = plan.subagents.iter();
    skills.chain(subagents.filter_map(|one| Some((Subject::Subagent, one, one.path.as_deref()?))))
}

/// The entries of two plans, paired by name. A copy that lost its name to another is left out.
pub(super) fn pairs<'a>(before: &'a LoadPlan, after: &'a LoadPlan) -> Vec<Pair<'a>> {
    let mut by_name: BTreeMap<(Subject, &str), [Vec<&Listed>; 2]> = BTreeMap::new();
    for (side, plan) in [before, after].into_iter().enumerate() {
        for (subject, one, _) in entries(plan) {
            by_name.entry((subject, &one.name)).or_default()[side].push(one);
        }
    }
    let mut pairs = Vec::new();
    for ((subject, _), mut sides) in by_name {
        for side in sides.iter_mut().filter(|side| side.iter().any(|it| it.status.is_loaded())) {
            side.retain(|one| one.status.is_loaded());
        }
        let [old, new] = sides;
        let mut old: BTreeMap<_, _> = old.into_iter().map(|one| (&one.path, one)).collect();
        let new: Vec<_> = new.into_iter().map(|one| (old.remove(&one.path), one)).collect();
        let mut others = old.into_values();
        for (old, new) in new {
            pairs.push(Pair { subject, old: old.or_else(|| others.next()), new: Some(new) });
        }
        pairs.extend(others.map(|old| Pair { subject, old: Some(old), new: None }));
    }
    pairs
}

/// Joins each lost entry with the gained one that it was renamed to.
pub(super) fn with_renames<'a>(sides: &Sides<'_>, mut pairs: Vec<Pair<'a>>) -> Vec<Pair<'a>> {
    let body = |project: &Project, one: &Listed| {
        let document = document(project, one)?;
        Some(one_line(&document.text()[document.body_start()..])).filter(|it| !it.is_empty())
    };
    let (mut by_path, mut by_body) = (FxHashMap::default(), FxHashMap::default());
    for (position, pair) in pairs.iter().enumerate() {
        if let (Some(old), None) = (pair.old, pair.new) {
            by_path.insert(sides.before.files.real_path(path_of(old)), position);
            by_body.extend(body(sides.before, old).map(|body| (body, position)));
        }
    }
    for position in 0..if by_path.is_empty() { 0 } else { pairs.len() } {
        let Pair { old: None, new: Some(new), subject } = pairs[position] else { continue };
        let by_git = by_path.get(&sides.earlier_path(path_of(new)));
        let lost = by_git.or_else(|| by_body.get(&body(sides.after, new)?));
        let is_alike = |&&lost: &&usize| {
            (pairs[lost].subject == Subject::Subagent) == (subject == Subject::Subagent)
        };
        if let Some(&lost) = lost.filter(is_alike) {
            pairs[position].old = pairs[lost].old.take();
        }
    }
    pairs.retain(|pair| pair.old.or(pair.new).is_some());
    pairs
}

impl Pair<'_> {
    /// The real paths of a file that was moved, the new one first.
    pub(super) fn moved(&self, sides: &Sides<'_>) -> Option<(PathBuf, PathBuf)> {
        let new = sides.after.files.real_path(path_of(self.new?));
        Some((new, sides.before.files.real_path(path_of(self.old?))))
            .filter(|(new, old)| new != old)
    }

    pub(super) fn changes(&self, sides: &Sides<'_>, agent: Target) -> Vec<Change> {
        let mut changes = Vec::new();
        match (self.old, self.new) {
            (Some(old), Some(new)) => {
                let is_untouched = sides.is_untouched(path_of(old), path_of(new));
                let documents = || document(sides.before, old).zip(document(sides.after, new));
                let documents = (!is_untouched).then(documents).flatten();
                let are_loaded = old.status.is_loaded() && new.status.is_loaded();
                let has_new_description = documents.as_ref().is_some_and(|(old, new)| {
                    description(old) != description(new)
                        || old.field_text("when_to_use") != new.field_text("when_to_use")
                });
                if old.status != new.status
                    || old.description != new.description && is_untouched
                    || old.description != new.description && new.over_budget && !has_new_description
                {
                    changes.push(self.of_status(sides.after, agent, is_untouched));
                } else if let Some((old, new)) = documents.as_ref().filter(|_| are_loaded) {
                    changes.extend(self.of_fields(agent, old, new));
                }
                if are_loaded {
                    changes.extend(self.of_content(sides, agent, documents.as_ref()));
                }
            }
            (Some(old), None) if !old.status.is_loaded() => {}
            (None, Some(new)) => {
                let mut change = self.of_status(sides.after, agent, false);
                let text =
                    document(sides.after, new).map(|it| description(&it)).unwrap_or_default();
                change.lines.extend((!text.is_empty()).then(|| format!("+ description: {text}")));
                changes.push(change);
            }
            _ => changes.push(self.of_status(sides.after, agent, false)),
        }
        changes
    }

    /// `is_untouched` says that the entry's own file is not the cause.
    pub(super) fn of_status(&self, project: &Project, agent: Target, is_untouched: bool) -> Change {
        let state = |one: &Listed| {
            let root = format!("{}{}", project.root.display(), std::path::MAIN_SEPARATOR);
            match one.reason.as_ref().filter(|_| one.status != LoadStatus::Whole) {
                Some(reason) => {
                    format!("{}, because {}", one.status.label(), reason.replace(&root, ""))
                }
                None => one.status.label().to_owned(),
            }
        };
        let detail = match (self.old, self.new) {
            (Some(old), Some(new)) if old.status == new.status => {
                let amount =
                    if new.description.len() < old.description.len() { "less" } else { "more" };
                format!("still {}, with {amount} of the description", new.status.label())
            }
            (Some(old), Some(new)) => format!("from {} to {}", old.status.label(), state(new)),
            (None, Some(new)) => state(new),
            (old, None) => format!("was {}", old.map_or("", |old| old.status.label())),
        };
        let is_by_budget =
            is_untouched && self.old.into_iter().chain(self.new).any(|it| it.over_budget);
        let label = |one: Option<&Listed>| one.map(|one| one.status.label().to_owned());
        Change {
            section: if is_by_budget { Section::Budget } else { Section::Listings },
            before: label(self.old),
            after: label(self.new),
            ..self.change(agent).saying(detail)
        }
    }

    fn change(&self, agent: Target) -> Change {
        let (name, path) =
            self.new.or(self.old).map_or(("", Path::new("")), |it| (&it.name, path_of(it)));
        Change::new(
            Section::Listings,
            self.subject,
            Direction::of(self.old, self.new),
            name,
            path,
            agent,
        )
    }

    fn of_fields(&self, agent: Target, old: &Document, new: &Document) -> Option<Change> {
        let kind = new.kind();
        let is_compared = |key: &str| !NOT_COMPARED.contains(&key) && !kind.has_powers_in(key);
        let [was, is] = [old, new].map(|document| {
            let entries = document.fields().into_iter().flat_map(Node::entries);
            let field = |entry: &Entry| {
                let mut words = Vec::new();
                entry.value.walk(&mut |node| words.extend(node.text().map(one_line)));
                (entry.key.clone(), words.join(", "))
            };
            entries.filter(|it| is_compared(&it.key)).map(field).collect::<BTreeMap<_, _>>()
        });
        let keys: BTreeSet<&String> = was.keys().chain(is.keys()).collect();
        let changed: Vec<&String> =
            keys.into_iter().filter(|&key| was.get(key) != is.get(key)).collect();
        let mut change = self.change(agent);
        for &key in &changed {
            let sides = [('-', &was), ('+', &is)].into_iter();
            change.lines.extend(
                sides.filter_map(|(sign, all)| Some(format!("{sign} {key}: {}", all.get(key)?))),
            );
        }
        let first = new.field(changed.first().filter(|_| kind.is_acted_on_by(agent))?);
        let line =
            first.map(Entry::span).map(|at| lines::number_at(&LineIndex::new(new.text()), at));
        Some(Change {
            line: line.unwrap_or(1),
            ..change.saying(format!("changed {}", quoted(changed)))
        })
    }

    /// Its name, its place, its description, its text and the files beside it.
    fn of_content(
        &self,
        sides: &Sides<'_>,
        agent: Target,
        documents: Option<&(Document, Document)>,
    ) -> Option<Change> {
        let (old, new) = self.old.zip(self.new)?;
        let (mut change, mut clauses) = (self.change(agent), Vec::new());
        let short = |one: &Listed| one.name.rsplit(':').next().unwrap_or_default().to_owned();
        if old.name != new.name {
            let name = if short(old) == short(new) { old.name.clone() } else { short(old) };
            clauses.push(format!("renamed from `{name}`"));
        } else if old.path != new.path && self.moved(sides).is_some() {
            clauses.push(format!("moved from `{}`", sides.before.show(path_of(old))));
        }
        // A reviewer looks for the file that has changed, and not for a link to it.
        let real = sides.after.files.real_path(&change.path);
        change.path = if real.starts_with(&sides.after.root) { real } else { change.path };
        let mut parts = Vec::new();
        if let Some((old, new)) = documents {
            if description(old) != description(new) {
                parts.push("description".to_owned());
                let line = |sign, it| format!("{sign} description: {}", description(it));
                change.lines.extend([line('-', old), line('+', new)]);
            }
            let hunks =
                lines::compare(&old.text()[old.body_start()..], &new.text()[new.body_start()..]);
            if let Some(first) = hunks.first() {
                parts.push("text".to_owned());
                change.line = lines::Locator::new(new.text()).line_of(first);
                change.lines.extend(lines::with_headings(hunks));
            }
        }
        let bundled = self.bundled(sides, path_of(old), path_of(new));
        parts.extend((!bundled.is_empty()).then(|| quoted(bundled)));
        clauses.extend((!parts.is_empty()).then(|| format!("changed {}", listed(parts, "and"))));
        (!clauses.is_empty()).then(|| change.saying(clauses.join("; ")))
    }

    /// The files in a skill's folder that were added, removed or changed.
    fn bundled(&self, sides: &Sides<'_>, old: &Path, new: &Path) -> BTreeSet<String> {
        let old = sides.before.files.real_path(folder_of(old));
        let new = sides.after.files.real_path(folder_of(new));
        let folders = [&old, &new].into_iter().filter(|_| self.subject == Subject::Skill);
        let touched = folders.flat_map(|at| sides.touched_below(at).map(|path| relative(path, at)));
        let mut names: BTreeSet<String> = touched.collect();
        names.retain(|name| name != SKILL_FILE && sides.differ(&old.join(name), &new.join(name)));
        names
    }
}

pub(super) fn path_of(one: &Listed) -> &Path {
    one.path.as_deref().unwrap_or(Path::new(""))
}

/// What an agent takes the file of a listed entry for. The index lacks a file that git ignores.
pub(super) fn kind_of(project: &Project, subject: Subject, one: &Listed) -> Kind {
    match subject {
        Subject::Skill => Kind::Skill,
        Subject::Subagent if one.source.plugin().is_some() => Kind::of_subagent(true),
        Subject::Subagent => {
            project.role(path_of(one)).map_or(Kind::of_subagent(false), |it| it.kind)
        }
        _ => Kind::COMMAND,
    }
}

/// A script that is listed, such as a workflow, is all body.
fn document(project: &Project, one: &Listed) -> Option<Document> {
    let path = path_of(one);
    let kind = match project.role(path).map(|role| role.kind) {
        _ if !is_markdown(path) => Kind::Imported,
        Some(kind) if kind.format().is_some() => kind,
        _ => Kind::Skill,
    };
    let role = FileRole::plain(kind, crate::agents::Targets::NONE);
    Some(Document::new(path, role, project.files.read(path).ok()?))
}

fn description(document: &Document) -> String {
    excerpt(document.field_text("description").unwrap_or_default(), 2000)
}
