//! The results of the rules that compare files.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::checker::Audience;
use super::{Check, Finding, Rule};
use crate::agents::Targets;
use crate::syntax::Entry;
use crate::workspace::{Document, Project};

/// A finding that has no range yet, so that it stays in place while its file is edited.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Note {
    pub path: PathBuf,
    pub anchor: Anchor,
    pub message: String,
    pub agents: Targets,
    pub related: Option<PathBuf>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Anchor {
    FirstLine,
    Field(&'static str),
}

#[derive(Default)]
pub struct Survey {
    notes: FxHashMap<PathBuf, Vec<(&'static Rule, Note)>>,
}

impl Note {
    pub(super) fn new(
        path: &Path,
        anchor: Anchor,
        agents: impl Into<Targets>,
        message: String,
    ) -> Note {
        Note { path: path.to_owned(), anchor, message, agents: agents.into(), related: None }
    }

    pub(super) fn related(self, path: &Path) -> Note {
        Note { related: Some(path.to_owned()), ..self }
    }
}

impl Survey {
    pub fn of(project: &Project, audience: Audience) -> Survey {
        let rules: Vec<&Rule> =
            super::all().filter(|rule| audience.may_see(project, rule)).collect();
        let run = |&rule: &&'static Rule| match rule.check {
            Check::Project(check) => Some((rule, check(project))),
            _ => None,
        };
        let mut survey = Survey::default();
        for (rule, notes) in rules.par_iter().filter_map(run).collect::<Vec<_>>() {
            for note in notes {
                survey.notes.entry(note.path.clone()).or_default().push((rule, note));
            }
        }
        survey
    }

    /// Whether the two surveys say the same about a file.
    pub fn agrees_on(&self, other: &Survey, path: &Path) -> bool {
        self.about(path)
            .iter()
            .map(|(_, note)| note)
            .eq(other.about(path).iter().map(|(_, note)| note))
    }

    pub(super) fn findings<'a>(
        &'a self,
        document: &'a Document,
    ) -> impl Iterator<Item = Finding> + 'a {
        self.about(&document.path).iter().map(|(rule, note)| {
            let field = match note.anchor {
                Anchor::Field(key) => document.field(key),
                Anchor::FirstLine => None,
            };
            Finding {
                rule,
                severity: rule.severity,
                span: field.map_or_else(|| document.first_line(), Entry::visible_span),
                message: note.message.clone(),
                agents: note.agents,
                fix: None,
                related: note.related.clone(),
            }
        })
    }

    fn about(&self, path: &Path) -> &[(&'static Rule, Note)] {
        self.notes.get(path).map_or(&[], Vec::as_slice)
    }
}
