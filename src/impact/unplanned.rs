//! What no load plan shows: a rule's scope, and the files of kinds that no model lists.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::instructions::{by_heading, outline};
use super::sides::Sides;
use super::{Change, Direction, Section, Subject, lines, quoted};
use crate::agents::Kind;
use crate::agents::Purpose;
use crate::syntax::LineIndex;
use crate::workspace::{Document, Project};

/// Rules and skills whose patterns have changed, or have stopped or begun to match a file.
pub(super) fn scopes(sides: &Sides<'_>) -> Vec<Change> {
    let Sides { before, after, .. } = *sides;
    let change = |path: &Path| {
        let (new, earlier) = (after.document(path)?, sides.base.earlier_path(path));
        let is_rule = new.kind().is_planned() || new.kind().facts().purpose == Some(Purpose::Rule);
        let patterns = new.patterns(after);
        if patterns.is_none() && (!is_rule || sides.is_untouched(&earlier, path)) {
            return None;
        }
        let old = before.document(&earlier)?;
        let old = old.patterns(before);
        let [was, is] =
            [&old, &patterns].map(|it| it.as_ref().map(|it| it.all()).unwrap_or_default());
        let matches_nothing =
            patterns.as_ref().is_some_and(|it| it.match_any(after, &is) == Some(false));
        let scope =
            |all: &[&str]| if all.is_empty() { "no pattern".to_owned() } else { quoted(all) };
        let detail = if was != is && is_rule {
            let [gained, lost] = [(&is, &was), (&was, &is)].map(|(own, other)| {
                let other: BTreeSet<_> = other.iter().collect();
                own.iter().copied().filter(|it| !other.contains(it)).collect::<Vec<_>>()
            });
            let remark = if matches_nothing { ", and it matches no file" } else { "" };
            match (gained.is_empty(), lost.is_empty()) {
                _ if was.is_empty() || is.is_empty() => {
                    format!("its scope was {}, now {}{remark}", scope(&was), scope(&is))
                }
                (true, true) => return None,
                (false, true) => format!("its scope gains {}{remark}", quoted(gained)),
                (true, false) => format!("its scope loses {}{remark}", quoted(lost)),
                (false, false) => {
                    format!("its scope gains {} and loses {}{remark}", quoted(gained), quoted(lost))
                }
            }
        } else if matches_nothing && old.as_ref()?.match_any(before, &was) == Some(true) {
            format!("its scope, {}, no longer matches any file", scope(&is))
        } else {
            return None;
        };
        let (section, subject) = if is_rule {
            (Section::Instructions, Subject::Rule)
        } else {
            (Section::Listings, Subject::Skill)
        };
        let name = if is_rule { after.show(path) } else { new.folder_name().to_owned() };
        let agent = patterns.as_ref().or(old.as_ref())?.syntax.agent;
        let first = patterns.as_ref().and_then(|it| it.globs.first());
        Some(Change {
            line: first.map_or(1, |it| lines::number_at(&LineIndex::new(new.text()), it.span)),
            ..Change::new(section, subject, Direction::Changed, &name, path, agent).saying(detail)
        })
    };
    let scoped = after.index.files().iter().filter(|file| file.role.kind.facts().globs.is_some());
    let live =
        scoped.filter(|file| file.role.kind != Kind::Skill || file.role.installed_in.is_some());
    live.filter_map(|file| change(&file.path)).collect()
}

/// The changed commands, agents, rules and output styles. `planned` has the real paths that are in
/// some plan, and so have been compared.
pub(super) fn files(sides: &Sides<'_>, planned: &BTreeSet<PathBuf>) -> Vec<Change> {
    let Sides { before, after, .. } = *sides;
    let live = |project: &Project, path: &Path| {
        let role = project.role(path).filter(|it| !it.targets.is_empty())?;
        let subject = subject_of(role.kind).filter(|_| project.test_data_around(path).is_none())?;
        Some((subject, Document::new(path, role, project.files.read(path).ok()?)))
    };
    let paths = || sides.touched.iter().filter(|path| !planned.contains(*path));
    let (mut changes, mut compared) = (Vec::new(), BTreeSet::new());
    for (subject, new) in paths().filter_map(|path| live(after, path)) {
        let earlier = sides.base.earlier_path(&new.path);
        let Some((_, old)) = live(before, &earlier) else {
            changes.push(whole(after, subject, Direction::Added, &new));
            continue;
        };
        let changed = whole(after, subject, Direction::Changed, &new);
        if old.path != new.path {
            changes
                .push(changed.clone().saying(format!("renamed from `{}`", before.show(&old.path))));
        }
        changes.extend(by_heading(after, &changed, old.text(), new.text()));
        compared.insert(earlier);
    }
    let removed =
        paths().filter(|path| !compared.contains(*path)).filter_map(|it| live(before, it));
    changes.extend(removed.map(|(subject, old)| whole(before, subject, Direction::Removed, &old)));
    changes
}

fn whole(project: &Project, subject: Subject, direction: Direction, document: &Document) -> Change {
    let is_text = matches!(subject, Subject::Instructions | Subject::Rule);
    let section = if is_text { Section::Instructions } else { Section::Listings };
    let Document { path, role, .. } = document;
    let text = if role.kind.is_markdown() { &document.text()[document.body_start()..] } else { "" };
    let description = document.field_text("description").map(|it| quoted([it]));
    Change::new(section, subject, direction, &project.show(path), path, role.targets).saying(
        description
            .unwrap_or_else(|| outline(if text.is_empty() { document.text() } else { text })),
    )
}

fn subject_of(kind: Kind) -> Option<Subject> {
    Some(match kind.facts().purpose? {
        Purpose::Command => Subject::Command,
        Purpose::Subagent => Subject::Subagent,
        Purpose::Rule => Subject::Rule,
        Purpose::Instructions => Subject::Instructions,
    })
}
