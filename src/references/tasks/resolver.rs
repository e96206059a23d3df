//! Which package.json, makefile, justfile or pyproject.toml a command means.

use std::path::Path;
use std::sync::Arc;

use super::invocation::{Invocation, Scope};
use super::{TaskReference, USUAL};
use crate::agents::Sending;
use crate::references::extract::commands::{Folder, Step};
use crate::references::{ResolveContext, Tier};
use crate::syntax::words::has_word;
use crate::syntax::{Span, shell};
use crate::vfs::paths::{folder_of, is_within, name_of};
use crate::workspace::MOST_NAMESAKES;
use crate::workspace::tasks::{Catalogue, Task, TaskFile};

/// How much of a section above a command is searched for the name of a package.
const REACH: usize = 2000;

/// `None` if the runner may know what to do with the name, though no file spells it out.
pub(super) fn reference(
    context: &ResolveContext<'_>,
    step: &Step,
    invocation: &Invocation,
    span: Span,
) -> Option<TaskReference> {
    let ResolveContext { project, document, .. } = *context;
    let (runner, name) = (invocation.runner, &document.text()[span]);
    let files = files(context, &step.folder, invocation)?;
    let found = |task: &Task| TaskReference {
        runner,
        span,
        file: task.file.to_path_buf(),
        definition: Some(task.definition),
        elsewhere: Vec::new(),
        tier: None,
    };
    if let Some(task) = files.iter().find_map(|file| file.task(name)) {
        return Some(found(task));
    }
    let (first, may_be_program) =
        (files.first()?, invocation.may_be_program && !USUAL.contains(&name));
    let is_program = may_be_program
        && (files.iter().any(|file| file.can_run(project, name))
            || Catalogue::may_install(project, name));
    if is_program || invocation.is_optional || files.iter().any(|file| file.may_have(project, name))
    {
        return None;
    }
    let others = Catalogue::of(project, runner);
    let owners = || others.having(name).iter().take(MOST_NAMESAKES);
    // Nothing in the command says where it is run.
    let is_open = invocation.scope == Scope::Here && !matches!(step.folder, Folder::Entered(_));
    if let Some(owner) = owners().filter(|_| is_open).find(|file| is_named(context, step, file)) {
        return owner.task(name).map(found);
    }
    let elsewhere: Vec<_> = owners().take(2).map(|file| file.path.clone()).collect();
    // A skill or a subagent is often copied in, and then gives the names that any project may have.
    let is_generic = matches!(document.kind().facts().sending, Sending::Listed | Sending::OnUse)
        && name.split(':').next().is_some_and(|stem| USUAL.contains(&stem));
    let may_be_word = may_be_program && !invocation.has_run && !name.contains(':');
    let is_doubtful = is_open && (is_generic || !elsewhere.is_empty())
        || may_be_word && (step.may_be_text || !document.kind().is_planned());
    let tier = if is_doubtful { Tier::Likely } else { Tier::Syntax };
    // A number after a runner's name is its version.
    let tier = Some(tier).filter(|_| !may_be_word || name.starts_with(char::is_alphabetic));
    Some(TaskReference {
        runner,
        span,
        file: first.path.clone(),
        definition: None,
        elsewhere,
        tier,
    })
}

/// Whether the document lies above the file's package, or its scope or the command's section names that.
fn is_named(context: &ResolveContext<'_>, step: &Step, file: &TaskFile) -> bool {
    let ResolveContext { project, document, .. } = *context;
    let (text, headings) = (document.text(), &document.markdown().headings);
    let near = step.span.widened(text, REACH);
    let above =
        headings[..headings.partition_point(|it| it.span.start <= step.span.start)].iter().rev();
    let outermost = above
        .take_while(|it| it.span.start >= near.start)
        .filter(|it| it.level > 1 && it.section.contains(step.span.start))
        .last();
    let start = outermost
        .or(document.markdown().heading_above(step.span.start))
        .map_or(near.start, |it| it.span.start.max(near.start));
    let scopes = ["paths", "globs", "applyTo"]
        .iter()
        .filter_map(|key| Some(&text[document.field(key)?.value.span]));
    let parts = scopes
        .chain([&text[Span::new(start, step.span.start)], step.span.neighbours(text, REACH).1]);
    let (said, folder) =
        (parts.collect::<Vec<_>>().join("\n").to_lowercase(), folder_of(&file.path));
    let has_own = TaskFile::nearest(project, file.runner, document.folder())
        .is_some_and(|own| folder_of(&own.path) == document.folder());
    is_within(folder, document.folder()) && !has_own
        || has_word(&said, &name_of(folder).to_lowercase())
        || file.package.as_ref().is_some_and(|package| has_word(&said, &package.name))
}

/// The files whose tasks the command may mean, likeliest first. `None` if that cannot be told.
pub(super) fn files(
    context: &ResolveContext<'_>,
    folder: &Folder,
    invocation: &Invocation,
) -> Option<Vec<Arc<TaskFile>>> {
    let runner = invocation.runner;
    let (project, text) = (context.project, context.document.text());
    let task = invocation.names.first().map_or("", |&name| &text[name]);
    let nearest = |start: &Path| TaskFile::nearest(project, runner, start);
    let mut starts: Vec<&Path> = folder.path().into_iter().collect();
    match folder {
        Folder::Unknown => return None,
        Folder::Entered(_) => {}
        Folder::Unchanged | Folder::MaybeEntered(_) => starts.extend(&context.working),
    }
    let folder_at = |written: &str| context.folder(written, starts.iter().copied());
    let mut files = match invocation.scope {
        Scope::Here => starts.iter().filter_map(|start| nearest(start)).collect(),
        Scope::Root => {
            Vec::from_iter(context.working.iter().rev().find_map(|start| nearest(start)))
        }
        Scope::Folder(written) => {
            vec![nearest(&folder_at(&shell::value(text, written))?)?]
        }
        Scope::File(written) => {
            vec![TaskFile::at(project, runner, &folder_at(&shell::value(text, written))?)?]
        }
        Scope::Everywhere => Catalogue::of(project, runner).deciding(task),
        Scope::Package(written) => {
            let selector = text[written]
                .trim_start_matches("...")
                .trim_end_matches("...")
                .trim_matches(['^', '{', '}']);
            let mut named = Catalogue::selected(project, selector, task);
            let by_path = folder_at(selector).map(|folder| folder.join(runner.file_names()[0]));
            named.extend(by_path.and_then(|path| TaskFile::at(project, runner, &path)));
            named
        }
    };
    files.dedup_by(|a, b| a.path == b.path);
    Some(files)
}
