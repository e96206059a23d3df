//! Applies fixes until none is left.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Action, CheckMode, Finding, ProjectFindings, check_document};
use crate::syntax::{Edit, Encoding, Source};
use crate::workspace::{Document, Project, Skill};

/// Fixes that overlap wait for the next round, and one fix may uncover another fault.
const MAX_ROUNDS: usize = 100;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Safety {
    SafeOnly,
    Any,
}

/// The file after every fix that stays within it, and how many those were.
pub(crate) fn fix_all(
    project: &Project,
    project_findings: &ProjectFindings,
    document: &Document,
    safety: Safety,
) -> (Arc<Source>, usize) {
    let mut source = Arc::clone(&document.source);
    let mut fixed = 0;
    for _ in 0..MAX_ROUNDS {
        let current = Document::new(&document.path, document.role.clone(), Arc::clone(&source));
        let findings = check_document(project, project_findings, &current, CheckMode::Report);
        let Some((next, count)) =
            one_round(&source, &findings, safety).filter(|(next, _)| *next != *source)
        else {
            break;
        };
        source = Arc::new(next);
        fixed += count;
    }
    (source, fixed)
}

/// The skills that say the same as a mirror now, and would not once files have these new texts.
pub(super) fn parted_from_mirrors<'a>(
    project: &Project,
    fixes: impl Iterator<Item = (&'a Path, &'a Arc<Source>)> + Clone,
) -> BTreeSet<PathBuf> {
    let texts = fixes.clone().map(|(path, new)| (path.to_owned(), Some(Arc::clone(new))));
    let after = project.with_files(project.files.with_buffers(texts));
    let content = |project: &Project, skill: &Skill| {
        let skill = Skill::at(project, &skill.path)?;
        Some((skill.description.clone(), skill.body_digest(project)))
    };
    let is_parted = |skill: &&Arc<Skill>| {
        project.mirrors_in_step(skill).any(|copy| content(&after, copy) != content(&after, skill))
    };
    let skills = fixes.filter_map(|(path, _)| project.index.skill_at(path));
    skills.filter(is_parted).map(|skill| skill.path.to_path_buf()).collect()
}

/// Text that did not decode is never edited, so no fix is offered that would.
pub(super) fn withhold_from_undecoded(document: &Document, findings: &mut [Finding]) {
    if !findings.is_empty() && !document.source.is_decoded() {
        for finding in findings {
            finding.fix.take_if(|fix| !matches!(fix.action, Action::MoveTo(_)));
        }
    }
}

impl Safety {
    pub(crate) fn action_of(self, finding: &Finding) -> Option<&Action> {
        finding.fix.as_ref().filter(|fix| fix.safe || self == Safety::Any).map(|fix| &fix.action)
    }
}

fn one_round(source: &Source, findings: &[Finding], safety: Safety) -> Option<(Source, usize)> {
    let mut taken: BTreeSet<&Edit> = BTreeSet::new();
    let mut count = 0;
    for action in findings.iter().filter_map(|finding| safety.action_of(finding)) {
        let collides = |edit: &Edit| {
            let neighbours = [
                taken.range::<&Edit, _>(..=edit).next_back(),
                taken.range::<&Edit, _>(edit..).next(),
            ];
            neighbours.into_iter().flatten().any(|other| other.span.meets(edit.span))
        };
        match action {
            Action::SaveAsUtf8 => {
                return Some((Source::new(source.text().to_owned(), Encoding::Utf8), 1));
            }
            Action::Edit(edits) if !edits.iter().any(collides) => {
                taken.extend(edits);
                count += 1;
            }
            _ => {}
        }
    }
    (count > 0).then(|| (source.edited(&taken.into_iter().cloned().collect::<Vec<_>>()), count))
}
