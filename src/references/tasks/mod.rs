//! The package scripts, make targets, just recipes and Python extras that a document tells the model to run.

mod invocation;
mod resolver;

use std::path::PathBuf;
use std::sync::Arc;

use super::change::Earlier;
use super::extract::commands::Folder;
use super::{ResolveContext, Tier, is_placeholder};
use crate::syntax::similar::SortedNames;
use crate::syntax::{Span, shell};
use crate::vfs::paths::folder_of;
use crate::workspace::tasks::{Runner, Task, TaskFile};
use crate::workspace::{Document, Project};
use invocation::Invocation;

/// Names that are scripts wherever they are run, and no package's program.
#[rustfmt::skip]
const USUAL: &[&str] = &[
    "build", "test", "lint", "dev", "start", "format", "typecheck", "check", "clean", "docs", "e2e",
    "coverage", "generate", "release", "types", "type-check", "fmt",
];

#[derive(Debug, Clone)]
pub(crate) struct TaskReference {
    pub runner: Runner,
    /// The task's name.
    pub span: Span,
    /// The file that defines it, or else the one that should.
    pub file: PathBuf,
    /// Its definition in `file`.
    pub definition: Option<Span>,
    /// For one that is missing, the first few other files that have it, the highest first.
    pub elsewhere: Vec<PathBuf>,
    /// Set when it is missing and nothing vetoes a finding.
    pub tier: Option<Tier>,
}

impl TaskReference {
    /// The tasks in its file that `name` could be a typo of.
    pub(crate) fn names_like(&self, project: &Project, name: &str) -> Vec<String> {
        let names = project.cached((self.runner, self.file.clone()), |project, (runner, path)| {
            let file = TaskFile::at(project, *runner, path);
            let names = file.iter().flat_map(|file| &file.tasks).map(|task| task.name.as_str());
            Arc::new(SortedNames::new(names.filter(|name| is_name(name))))
        });
        names.around(name).map(str::to_owned).collect()
    }
}

pub(super) fn find(project: &Project, document: &Document) -> Vec<TaskReference> {
    let (context, text) = (ResolveContext::of(project, document), document.text());
    if !context.is_about_project {
        return Vec::new();
    }
    let mut found = Vec::new();
    for step in context.steps() {
        let Some(invocation) = Invocation::of(text, &step.words) else { continue };
        let names = invocation.names.iter().filter(|&&name| is_name(&text[name]));
        let mut references: Vec<_> = names
            .filter_map(|&name| resolver::reference(&context, step, &invocation, name))
            .collect();
        // "make sure that" is no command.
        let is_prose = step.may_be_text
            && step.words.len() > 2
            && matches!(invocation.runner, Runner::Make | Runner::Just)
            && references.iter().all(|to| to.definition.is_none());
        for to in &mut references {
            let is_vetoed =
                is_placeholder(&text[to.span]) || document.markdown().is_in_sample(to.span.start);
            to.tier = to.tier.filter(|_| !is_prose && !is_vetoed);
        }
        found.extend(references);
    }
    prove_by_change(project, document, &mut found);
    found
}

/// Marks those that the file which defined them in the base has lost, or that are gone with it.
fn prove_by_change(project: &Project, document: &Document, found: &mut Vec<TaskReference>) {
    let Some(earlier) = Earlier::of(project, document) else { return };
    let (all_then, mut lost) = (earlier.document.task_references(earlier.project), Vec::new());
    for then in all_then.iter().filter(|to| to.definition.is_some()) {
        let Some(span) = earlier.span_now(then.span) else { continue };
        let removed =
            TaskReference { span, definition: None, tier: Some(Tier::Change), ..then.clone() };
        // A task that another file had all along has not moved there.
        let is_another = |now: &TaskReference| {
            let file = TaskFile::at(earlier.project, now.runner, &now.file)
                .filter(|_| now.file != then.file);
            file.is_some_and(|file| {
                file.task(&document.text()[span]).is_some_and(|it| *it.file == *now.file)
            }) && TaskFile::at(project, then.runner, &then.file)
                .is_none_or(|file| file.task(&document.text()[span]).is_none())
        };
        match found.binary_search_by_key(&span, |to| to.span) {
            Ok(at) if found[at].definition.is_none() || is_another(&found[at]) => {
                found[at] = removed;
            }
            Err(_)
                if !project.files.exists(&then.file)
                    && project.files.exists(folder_of(&then.file)) =>
            {
                lost.push(removed);
            }
            _ => {}
        }
    }
    found.extend(lost);
    found.sort_by_key(|to| to.span);
}

/// The tasks that may be named at the end of `typed`, the start of a command in the document.
pub(crate) fn offered(context: &ResolveContext<'_>, typed: Span) -> Option<Vec<Task>> {
    if !context.is_about_project {
        return None;
    }
    let text = context.document.text();
    let commands = shell::commands(text, typed);
    let entered = commands.iter().rev().find_map(|command| match command.words[..] {
        [cd, to] if &text[cd] == "cd" => {
            context.folder(&shell::value(text, to), context.working.iter().copied())
        }
        _ => None,
    });
    let mut words = commands.last()?.words.clone();
    if text[typed].ends_with(' ') {
        words.push(Span::empty(typed.end));
    }
    let invocation = Invocation::of(text, &words)
        .filter(|invocation| invocation.names.last() == words.last())?;
    let files =
        resolver::files(context, &entered.map_or(Folder::Unchanged, Folder::Entered), &invocation)?;
    let tasks = files.first()?.tasks.iter().filter(|task| is_name(&task.name));
    Some(tasks.cloned().collect())
}

fn is_name(word: &str) -> bool {
    word.starts_with(|c: char| c.is_alphanumeric() || c == '_')
        && word.ends_with(char::is_alphanumeric)
        && word.chars().all(|c| c.is_alphanumeric() || ":_-.".contains(c))
}
