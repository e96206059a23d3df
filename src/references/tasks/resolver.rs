//! Which package.json, makefile or justfile a command means, by its options and the words around it.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::catalogue::Catalogue;
use super::files::TaskFile;
use super::invocation::{Invocation, Scope};
use super::{Runner, Task, TaskReference, USUAL};
use crate::references::commands::{Folder, Step};
use crate::references::wording::Sentence;
use crate::references::{Evidence, ResolveContext};
use crate::syntax::words::has_word;
use crate::syntax::{Span, lines};
use crate::vfs::paths::{folder_of, is_within, name_of};
use crate::workspace::{Kind, MOST_NAMESAKES};

/// How much of a section above a command is read for the package that it is about.
const REACH: usize = 2000;

pub(super) struct Resolver<'a> {
    context: &'a ResolveContext<'a>,
    /// The lists and blocks whose commands are run in the document's own package.
    local_groups: FxHashSet<usize>,
}

impl<'a> Resolver<'a> {
    pub(super) fn new(context: &'a ResolveContext<'a>) -> Resolver<'a> {
        Resolver { context, local_groups: FxHashSet::default() }
    }

    /// A list is local if it has two tasks of the own package or one that no package above defines,
    /// and at most one that only another package does.
    pub(super) fn note_local_lists(&mut self, steps: &[Step]) {
        let (text, markdown) = (self.context.document.text(), self.context.document.markdown());
        let mut tallies: BTreeMap<usize, (usize, usize)> = BTreeMap::new();
        for step in steps {
            let Some(invocation) = Invocation::of(text, &step.words) else { continue };
            let Some(passage) = markdown.passage_at(step.span.start) else { continue };
            if self.context.working.len() > 1 && self.is_run_at_root(step.span) {
                continue;
            }
            let (local, above) = tallies.entry(passage.group).or_default();
            let is_plain = invocation.scope == Scope::Here && step.folder == Folder::Unchanged;
            let files = self.files(&step.folder, &invocation).filter(|_| is_plain);
            match (files.as_deref(), &invocation.names[..]) {
                (Some([own, others @ ..]), &[name]) if !others.is_empty() => {
                    let is_own = own.task(&text[name]).is_some();
                    let is_above = others.iter().any(|file| file.task(&text[name]).is_some());
                    *local += usize::from(is_own) + usize::from(is_own && !is_above);
                    *above += usize::from(!is_own && is_above);
                }
                (Some([own]), &[name]) => {
                    let is_own = own.task(&text[name]).is_some();
                    *local += usize::from(is_own);
                    *above += usize::from(!is_own);
                }
                // A list that names packages is run from the root.
                (None, _) if self.context.working.len() > 1 => *above += 2,
                _ => {}
            }
        }
        tallies.retain(|_, &mut (local, above)| local > 1 && above <= 1);
        self.local_groups = tallies.into_keys().collect();
    }

    pub(super) fn reference(
        &self,
        step: &Step,
        invocation: &Invocation,
        span: Span,
    ) -> Option<TaskReference> {
        let ResolveContext { project, document, .. } = *self.context;
        let (runner, name) = (invocation.runner, &document.text()[span]);
        let mut files = self.files(&step.folder, invocation)?;
        let group = document.markdown().passage_at(span.start).map(|passage| passage.group);
        let is_local = group.is_some_and(|group| self.local_groups.contains(&group))
            || files.first().is_some_and(|own| self.is_said_to_run_in(own, span));
        if is_local && invocation.scope == Scope::Here && !self.is_run_at_root(span) {
            files.truncate(1);
        }
        let found = |task: &Task| TaskReference {
            runner,
            span,
            file: task.file.to_path_buf(),
            definition: Some(task.definition),
            elsewhere: Vec::new(),
            evidence: Evidence::Proven,
        };
        if let Some(task) = files.iter().find_map(|file| file.task(name)) {
            return Some(found(task));
        }
        let first = files.first()?;
        let is_program = invocation.may_be_program
            && !USUAL.contains(&name)
            && (files.iter().any(|file| file.can_run(project, name))
                || Catalogue::may_install(project, name));
        if is_program
            || invocation.is_optional
            || files.iter().any(|file| file.may_have(project, name))
        {
            return None;
        }
        let others = Catalogue::of(project, runner);
        let having = others.having(name);
        let mut owners =
            having.iter().take(MOST_NAMESAKES).filter_map(|file| Some((file, file.task(name)?)));
        let elsewhere: Vec<_> = owners.clone().take(2).map(|(file, _)| file.path.clone()).collect();
        if invocation.scope == Scope::Here && !matches!(step.folder, Folder::Entered(_)) {
            let (near, section) = self.text_around(span);
            // What a script is given, such as a filter, does not say where it is run.
            let near = near.replace(&document.text()[step.span], "");
            let lower = near.to_lowercase();
            let is_at_root = has_word(&lower, "root");
            let sentence = Sentence::around(document.text(), document.markdown(), span);
            let is_in_passing =
                document.markdown().code_block_at(span.start).is_none() && !sentence.is_entry();
            let is_open = !is_at_root && (!is_local || is_in_passing);
            let is_for_any = is_open
                && ["package", "workspace", "directory", "folder"]
                    .iter()
                    .any(|word| has_word(&lower, word));
            // Yarn runs a script with a colon in its name from any workspace.
            let is_global = runner == Runner::Yarn && name.contains(':') && elsewhere.len() == 1;
            // Instructions for a folder of packages speak of each of them.
            let is_for_those_below = document.kind() == Kind::Instructions
                && files.iter().all(|file| folder_of(&file.path) != document.folder());
            let is_spoken_of = |file: &TaskFile| {
                let (folder, shown) =
                    (name_of(folder_of(&file.path)), project.show(folder_of(&file.path)));
                let path = if shown.contains('/') { shown } else { shown + "/" };
                !is_at_root
                    && (is_open
                        && !has_word(name, folder)
                        && has_word(&lower, &folder.to_lowercase())
                        || file.package.as_ref().is_some_and(|package| {
                            (is_open || package.name.contains('/'))
                                && has_word(&near, &package.name)
                        })
                        || near.contains(&path)
                        || is_for_those_below && is_within(&file.path, document.folder())
                        || section.contains(&path)
                        || self.is_scoped_to(&path))
            };
            if let Some((_, task)) = owners.find(|(file, _)| is_spoken_of(file)) {
                return Some(found(task));
            }
            // Each of several apps is started in its own folder.
            let is_for_each =
                is_in_passing && elsewhere.len() > 1 && matches!(name, "dev" | "start");
            let may_be_spoken_of = having.len() > MOST_NAMESAKES && !is_at_root;
            if may_be_spoken_of || !elsewhere.is_empty() && (is_for_any || is_global || is_for_each)
            {
                return None;
            }
        }
        Some(TaskReference {
            runner,
            span,
            file: first.path.clone(),
            definition: None,
            elsewhere,
            evidence: Evidence::Shape,
        })
    }

    /// Whether the document is a rule for the files in this folder.
    fn is_scoped_to(&self, folder: &str) -> bool {
        let document = self.context.document;
        let mut scopes = ["paths", "globs", "applyTo"].iter().filter_map(|key| document.field(key));
        scopes.any(|entry| document.text()[entry.value.span].contains(folder))
    }

    /// As in "from the `ui/` directory", in the instructions of that very folder.
    fn is_said_to_run_in(&self, own: &TaskFile, command: Span) -> bool {
        let (folder, said) = (folder_of(&own.path), self.text_around(command).0);
        let is_named = |name: &str| {
            ["/` directory", "` directory", "/` folder"]
                .iter()
                .any(|end| said.contains(&format!("`{name}{end}")))
        };
        folder == self.context.document.folder() && is_named(&self.context.project.show(folder))
    }

    fn is_run_at_root(&self, command: Span) -> bool {
        has_word(&self.text_around(command).0.to_lowercase(), "root")
    }

    /// The files whose tasks the command may mean, likeliest first. `None` if that cannot be told.
    pub(super) fn files(
        &self,
        folder: &Folder,
        invocation: &Invocation,
    ) -> Option<Vec<Arc<TaskFile>>> {
        let (context, runner) = (self.context, invocation.runner);
        let (project, text) = (context.project, context.document.text());
        let task = invocation.names.first().map_or("", |&name| &text[name]);
        let nearest = |start: &Path| TaskFile::nearest(project, runner, start);
        let mut starts: Vec<&Path> = folder.path().into_iter().collect();
        match folder {
            Folder::Unknown => return None,
            Folder::Entered(_) => {}
            Folder::Unchanged | Folder::MaybeEntered(_) => starts.extend(&context.working),
        }
        let mut files = match invocation.scope {
            Scope::Here => starts.iter().filter_map(|start| nearest(start)).collect(),
            Scope::Root => {
                Vec::from_iter(context.working.iter().rev().find_map(|start| nearest(start)))
            }
            Scope::Folder(written) => {
                vec![nearest(&context.folder(&text[written], &starts)?)?]
            }
            Scope::File(written) => {
                vec![TaskFile::at(project, runner, &context.folder(&text[written], &starts)?)?]
            }
            Scope::Everywhere => Catalogue::of(project, runner).deciding(task),
            Scope::Package(written) => {
                let selector = text[written]
                    .trim_start_matches("...")
                    .trim_end_matches("...")
                    .trim_matches(['^', '{', '}']);
                let mut named = Catalogue::selected(project, selector, task);
                let by_path = context
                    .folder(selector, &starts)
                    .map(|folder| folder.join(runner.file_names()[0]));
                named.extend(by_path.and_then(|path| TaskFile::at(project, runner, &path)));
                named
            }
        };
        files.dedup_by(|a, b| a.path == b.path);
        Some(files)
    }

    /// What is said right around a command, in its headings, its introduction and on its line; and
    /// the prose that opens its section.
    fn text_around(&self, name: Span) -> (String, &str) {
        let (text, markdown) = (self.context.document.text(), self.context.document.markdown());
        let Span { start: earliest, end: latest } = name.widened(text, REACH);
        let above = markdown.headings.partition_point(|heading| heading.span.start <= name.start);
        let headings = markdown.headings[..above]
            .iter()
            .rev()
            .take_while(|heading| heading.span.start >= earliest);
        let headings: Vec<_> = headings
            .filter(|heading| heading.level > 1 && heading.section.contains(name.start))
            .collect();
        let passage = markdown.passage_at(name.start);
        let lead = passage.and_then(|passage| passage.lead).filter(|lead| lead.start >= earliest);
        let (before, after) = name.neighbours(text, REACH);
        let own = match passage {
            Some(prose) if markdown.code_block_at(name.start).is_none() => {
                Span::new(prose.span.start.max(earliest), prose.span.end.min(latest))
            }
            _ => {
                let line = name.start - before.len();
                let remark = lines(&text[Span::new(earliest, line)])
                    .filter(|line| line.trim_start().starts_with("# "))
                    .last();
                let remark = remark
                    .map(|remark| Span::of(text, remark).start)
                    .filter(|&at| passage.is_some_and(|block| block.span.contains(at)));
                Span::new(remark.unwrap_or(line), name.end + after.len())
            }
        };
        let parts = headings.iter().map(|heading| heading.span).chain(lead).chain([own]);
        let start = headings.first().map_or(earliest, |heading| heading.span.start);
        let end = passage.map_or(name.start, |passage| passage.group);
        (parts.map(|part| &text[part]).collect::<Vec<_>>().join("\n"), &text[Span::new(start, end)])
    }
}
