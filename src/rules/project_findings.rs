//! The results of the rules that compare files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Check, CheckMode, Finding, Fix, Rule};
use crate::agents::Targets;
use crate::syntax::Entry;
use crate::vfs::SharedPath;
use crate::vfs::paths::{OwnedKey, key};
use crate::workspace::config::Level;
use crate::workspace::{Document, Project, Reads, Severity};

/// A finding that has no range yet, so that it stays in place while its file is edited.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Note {
    pub path: PathBuf,
    pub anchor: Anchor,
    pub message: String,
    pub agents: Targets,
    pub related: Option<PathBuf>,
    pub causes: Vec<SharedPath>,
    pub size: Option<usize>,
    /// In place of the rule's own.
    pub severity: Option<Severity>,
    /// It cannot edit text, whose ranges would go stale.
    pub fix: Option<Fix>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Anchor {
    FirstLine,
    Field(&'static str),
}

pub(super) type IsAsked<'a> = &'a (dyn Fn(&SharedPath) -> bool + Sync);

#[derive(Default)]
pub(crate) struct ProjectFindings {
    parts: Vec<Arc<Part>>,
}

/// What one rule found.
struct Part {
    rule: &'static Rule,
    notes: FxHashMap<OwnedKey, Vec<Note>>,
    reads: Reads,
}

impl Note {
    pub(super) fn new(
        path: &Path,
        anchor: Anchor,
        agents: impl Into<Targets>,
        message: String,
    ) -> Note {
        Note {
            path: path.to_owned(),
            anchor,
            message,
            agents: agents.into(),
            related: None,
            causes: Vec::new(),
            size: None,
            severity: None,
            fix: None,
        }
    }

    pub(super) fn related(mut self, path: &Path) -> Note {
        self.causes.push(path.into());
        Note { related: Some(path.to_owned()), ..self }
    }
}

impl ProjectFindings {
    pub(crate) fn of(project: &Project, mode: CheckMode) -> ProjectFindings {
        ProjectFindings::default().updated(project, mode)
    }

    /// Whole only in what it says about the files that are asked about, and in what they bring about.
    pub(super) fn around(project: &Project, is_asked: IsAsked<'_>) -> ProjectFindings {
        ProjectFindings::default()
            .with_rules(project, is_asked, |rule| CheckMode::Report.may_see(project, rule))
    }

    /// Runs again only the rules that would now find something else.
    pub(crate) fn updated(&self, project: &Project, mode: CheckMode) -> ProjectFindings {
        self.with_rules(project, &|_| true, |rule| mode.may_see(project, rule))
    }

    /// Likewise, without the rules that only advise. A comment that silences one would seem unused.
    pub(crate) fn without_advice(&self, project: &Project) -> ProjectFindings {
        self.with_rules(project, &|_| true, |rule| {
            rule.severity >= Severity::Warning || project.config.sets_level_of(rule.name)
        })
    }

    fn with_rules(
        &self,
        project: &Project,
        is_asked: IsAsked<'_>,
        is_wanted: impl Fn(&Rule) -> bool,
    ) -> ProjectFindings {
        let compares = |rule: &Rule| matches!(rule.check, Check::Project(_) | Check::Groups(_));
        let rules: Vec<&Rule> = super::all().filter(|it| compares(it) && is_wanted(it)).collect();
        let part = |&rule: &&'static Rule| {
            let check = |project: &Project| match rule.check {
                Check::Project(check) => check(project),
                Check::Groups(check) => check(project, is_asked),
                Check::File(..) | Check::BuiltIn => Vec::new(),
            };
            let earlier = self.parts.iter().find(|part| part.rule.name == rule.name);
            let good = earlier.filter(|part| part.reads.hold_in(project)).cloned();
            good.unwrap_or_else(|| {
                let (found, reads) = project.record(check);
                let mut notes: FxHashMap<OwnedKey, Vec<Note>> = FxHashMap::default();
                for note in found {
                    notes.entry(key(&note.path).to_owned()).or_default().push(note);
                }
                Arc::new(Part { rule, notes, reads })
            })
        };
        ProjectFindings { parts: rules.par_iter().map(part).collect() }
    }

    /// Whether no rule has run again between the two.
    pub(crate) fn is(&self, other: &ProjectFindings) -> bool {
        self.parts.iter().map(Arc::as_ptr).eq(other.parts.iter().map(Arc::as_ptr))
    }

    /// Whether the two surveys say the same about a file.
    pub(crate) fn agrees_on(&self, other: &ProjectFindings, path: &Path) -> bool {
        let agree = |(own, other): (&Arc<Part>, &Arc<Part>)| {
            Arc::ptr_eq(own, other)
                || own.rule.name == other.rule.name
                    && own.notes.get(key(path)) == other.notes.get(key(path))
        };
        self.parts.len() == other.parts.len() && self.parts.iter().zip(&other.parts).all(agree)
    }

    /// Whether it has an error or a warning for a file.
    pub(crate) fn faults(&self, project: &Project, path: &Path) -> bool {
        self.about(path).any(|(rule, note)| {
            let inside = path.strip_prefix(&project.root).unwrap_or(path);
            let level = project.config.level(rule.name, inside);
            level.map_or(note.severity.or(Some(rule.severity)), Level::severity)
                >= Some(Severity::Warning)
        })
    }

    /// Whether something that it says about a file is brought about by a file that `is_cause`.
    pub(super) fn blames(&self, path: &Path, is_cause: impl Fn(&Path) -> bool) -> bool {
        self.about(path).flat_map(|(_, note)| &note.causes).any(|cause| is_cause(cause))
    }

    pub(super) fn findings<'a>(
        &'a self,
        document: &'a Document,
    ) -> impl Iterator<Item = Finding> + 'a {
        self.about(&document.path).map(|(rule, note)| {
            let field = match note.anchor {
                Anchor::Field(name) => document.field(name),
                Anchor::FirstLine => None,
            };
            Finding {
                effect: None,
                rule,
                severity: note.severity.unwrap_or(rule.severity),
                span: field.map_or_else(|| document.first_line(), Entry::visible_span),
                message: note.message.clone(),
                agents: note.agents,
                fix: note.fix.clone(),
                related: note.related.clone(),
                causes: note.causes.clone(),
                size: note.size,
            }
        })
    }

    fn about<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = (&'static Rule, &'a Note)> {
        self.parts.iter().flat_map(move |part| {
            part.notes.get(key(path)).into_iter().flatten().map(|note| (part.rule, note))
        })
    }
}
