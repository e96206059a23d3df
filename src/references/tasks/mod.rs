//! The package scripts, make targets and just recipes that a document tells the model to run.

mod catalogue;
mod files;
mod invocation;
mod packages;
mod resolver;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use invocation::Runner;

use super::commands::{Folder, Step};
use super::shapes::is_output_folder;
use super::wording::{Sentence, Stance};
use super::{Evidence, FileReference, ResolveContext, is_placeholder};
use crate::syntax::similar::SortedNames;
use crate::syntax::{Span, shell};
use crate::vfs::SharedPath;
use crate::vfs::paths::{has_extension, name_of};
use crate::workspace::{Kind, Project};
use files::TaskFile;
use invocation::Invocation;
use resolver::Resolver;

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
    pub evidence: Evidence,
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

#[derive(Clone, PartialEq)]
pub(crate) struct Task {
    pub name: String,
    pub file: SharedPath,
    pub definition: Span,
}

/// Whether a file of this name may define tasks.
pub(crate) fn defines_tasks(path: &Path) -> bool {
    let runners = [Runner::Npm, Runner::Make, Runner::Just];
    runners.iter().any(|runner| runner.file_names().contains(&name_of(path)))
        || has_extension(path, &["mk", "just"])
}

pub(super) fn find(
    context: &ResolveContext<'_>,
    steps: &[Step],
    files: &[FileReference],
) -> Vec<TaskReference> {
    if !context.is_about_project {
        return Vec::new();
    }
    let (text, markdown) = (context.document.text(), context.document.markdown());
    let mut resolver = Resolver::new(context);
    resolver.note_local_lists(steps);
    let mut found = Vec::new();
    for step in steps {
        let Some(invocation) = Invocation::of(text, &step.words) else { continue };
        let names = invocation.names.iter().filter(|&&name| is_name(&text[name]));
        let references: Vec<_> =
            names.filter_map(|&name| resolver.reference(step, &invocation, name)).collect();
        // "make sure that" is no command.
        let is_prose = step.may_be_text
            && step.words.len() > 2
            && !invocation.runner.has_packages()
            && references.iter().all(|to| to.definition.is_none());
        let may_be_program = invocation.may_be_program && !invocation.has_run;
        found.extend(references.into_iter().filter(|_| !is_prose).map(|to| (to, may_be_program)));
    }

    let group =
        |to: &TaskReference| markdown.passage_at(to.span.start).map(|passage| passage.group);
    let mut resolved: FxHashMap<Option<usize>, usize> = FxHashMap::default();
    for (to, _) in found.iter().filter(|(to, _)| to.definition.is_some()) {
        *resolved.entry(group(to)).or_default() += 1;
    }
    // A skill or a rule that was copied in speaks of projects in general.
    let missing = found.iter().filter(|(to, _)| to.definition.is_none());
    let missing = missing.map(|(to, _)| &text[to.span]).collect::<FxHashSet<_>>().len();
    let is_of_project =
        |to: &&FileReference| !context.is_in_skill(&to.base) && text[to.span].contains('/');
    let paths = |exists| {
        files
            .iter()
            .filter(is_of_project)
            .filter(|to| to.exists == exists && to.evidence > Evidence::Against)
            .count()
    };
    let is_instructions = matches!(context.document.kind(), Kind::Instructions | Kind::Imported);
    let (hits, misses) = (resolved.values().sum::<usize>() + paths(true), missing + paths(false));
    let works_elsewhere = steps.iter().any(|step| enters_other_checkout(context, step));
    let is_grounded = |name: &str| {
        let is_usual = name.split(':').next().is_some_and(|stem| USUAL.contains(&stem));
        is_instructions || !works_elsewhere && hits + usize::from(!is_usual || hits > 0) >= misses
    };
    for (to, may_be_program) in found.iter_mut().filter(|(to, _)| to.definition.is_none()) {
        let name = &text[to.span];
        let is_script = !*may_be_program
            || name.contains(':')
            || USUAL.contains(&name)
            || !to.elsewhere.is_empty()
            || resolved.contains_key(&group(to))
            || name.contains('-') && hits > misses
            || is_instructions && is_to_be_run(context, to.span);
        if is_placeholder(name) || is_accounted_for(context, to.span) {
            to.evidence = Evidence::Against;
        } else if is_script && is_grounded(name) {
            to.evidence = Evidence::Corroborated;
        }
    }
    found.into_iter().map(|(to, _)| to).collect()
}

/// The tasks that may be named at the end of `typed`, the start of a command in the document.
pub(crate) fn offered(context: &ResolveContext<'_>, typed: Span) -> Option<Vec<Task>> {
    if !context.is_about_project {
        return None;
    }
    let text = context.document.text();
    let commands = shell::commands(text, typed);
    let entered = commands.iter().rev().find_map(|command| match command.words[..] {
        [cd, to] if &text[cd] == "cd" => context.folder(&text[to], &context.working),
        _ => None,
    });
    let mut words = commands.last()?.words.clone();
    if text[typed].ends_with(' ') {
        words.push(Span::empty(typed.end));
    }
    let invocation = Invocation::of(text, &words)
        .filter(|invocation| invocation.names.last() == words.last())?;
    let resolver = Resolver::new(context);
    let files = resolver.files(&entered.map_or(Folder::Unchanged, Folder::Entered), &invocation)?;
    let tasks = files.first()?.tasks.iter().filter(|task| is_name(&task.name));
    Some(tasks.cloned().collect())
}

/// Whether it goes into a folder next to the project, or one that something is cloned into.
fn enters_other_checkout(context: &ResolveContext<'_>, step: &Step) -> bool {
    let text = context.document.text();
    let [cd, to, ..] = step.words[..] else { return false };
    &text[cd] == "cd"
        && (text[to].starts_with("../") || text[to].split('/').any(is_output_folder))
        && text[to].contains(char::is_alphabetic)
        && context.folder(&text[to], &context.working).is_none()
}

fn is_name(word: &str) -> bool {
    word.starts_with(|c: char| c.is_alphanumeric() || c == '_')
        && word.ends_with(char::is_alphanumeric)
        && word.chars().all(|c| c.is_alphanumeric() || ":_-.".contains(c))
}

/// Whether it is in a shell block, or in a sentence that tells the model to run it.
fn is_to_be_run(context: &ResolveContext<'_>, name: Span) -> bool {
    let (text, markdown) = (context.document.text(), context.document.markdown());
    text[name].starts_with(char::is_alphabetic)
        && match markdown.code_block_at(name.start) {
            Some(block) => !block.language.is_empty(),
            None => Sentence::around(text, markdown, name).has(&["run"]),
        }
}

/// Whether the text says that the command is an example, is not to be run, or is another project's.
fn is_accounted_for(context: &ResolveContext<'_>, name: Span) -> bool {
    let (text, markdown) = (context.document.text(), context.document.markdown());
    let stance = match markdown.code_block_at(name.start) {
        Some(_) => {
            let lead = markdown.passage_at(name.start).and_then(|passage| passage.lead);
            lead.map(|lead| context.stance(&Sentence::of_lead(text, markdown, lead)))
                .filter(|&stance| stance != Stance::Illustrates)
        }
        None => Some(context.stance(&Sentence::around(text, markdown, name))),
    };
    let heading = markdown.heading_above(name.start).filter(|heading| heading.level > 1);
    stance.is_some_and(|stance| stance.accounts_for_absence() && stance != Stance::Writes)
        || markdown.is_spilt(name.start)
        || heading.is_some_and(|it| {
            context.is_of_other_project(&Sentence::of_lead(text, markdown, it.span))
        })
}
