//! The reference graph: which text names which file, heading, skill or task, and on what evidence.
//! Its edges are read from a document when they are asked for, so none can be out of date.

mod candidates;
mod commands;
mod context;
mod evidence;
pub(crate) mod explicit;
mod links;
mod manifests;
pub(crate) mod mentions;
mod namesakes;
mod origin;
mod paths;
mod rewriting;
mod shapes;
mod stand_ins;
pub(crate) mod tasks;
#[cfg(test)]
mod tests;
mod wording;

use std::path::{Path, PathBuf};

pub(crate) use context::{ResolveContext, is_among_templates, is_history, is_template};
pub(crate) use shapes::may_be_moved;
pub(crate) use stand_ins::is_placeholder;
pub(crate) use tasks::TaskReference;

use crate::syntax::Span;
use crate::vfs::paths::joined;
use crate::workspace::{Document, Project};
use candidates::Candidates;

/// Ways of writing "this skill's folder" before a path.
pub(crate) const SKILL_FOLDER_PREFIXES: [&str; 8] = [
    "${CLAUDE_SKILL_DIR}/",
    "$CLAUDE_SKILL_DIR/",
    "{baseDir}/",
    "${SKILL_DIR}/",
    "$SKILL_DIR/",
    "{skill_dir}/",
    "<skill-dir>/",
    "<skill_dir>/",
];

/// What a document names, in order.
#[derive(Debug, Clone)]
pub(crate) struct References {
    pub files: Vec<FileReference>,
    pub tasks: Vec<TaskReference>,
}

#[derive(Debug, Clone)]
pub(crate) struct FileReference {
    pub form: Form,
    /// The path alone, without prefix or anchor. Empty for a link within the document.
    pub span: Span,
    /// The whole link, or else the path.
    pub whole: Span,
    pub anchor: Option<Anchor>,
    /// The folder that the path starts from.
    pub base: PathBuf,
    pub target: PathBuf,
    pub exists: bool,
    /// Set when the file exists only in another letter case.
    pub spelling: Option<PathBuf>,
    pub evidence: Evidence,
    /// Whether it is weighed at all, if it is missing.
    is_suspect: bool,
}

/// How sure it is that the text means a thing that should be there.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Evidence {
    /// The text or the project accounts for its absence: it is an output, an example or optional.
    Against,
    /// It merely looks like a path or a name.
    Shape,
    /// Its sentence, its neighbours or the files around it bear it out.
    Corroborated,
    /// Its syntax says so, or it matches but for letter case.
    Proven,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Link,
    /// A path in prose, a code span or a command.
    Path,
    /// Such a path after a variable that stands for the skill's, the plugin's or the project's folder.
    AnchoredPath,
    /// A file's name without its folder, or the end of its path as the label of a link to it.
    Name,
    Import,
}

#[derive(Debug, Clone)]
pub(crate) struct Anchor {
    pub span: Span,
    pub name: String,
}

impl References {
    pub(crate) fn of(project: &Project, document: &Document) -> References {
        let context = ResolveContext::of(project, document);
        let steps = commands::steps(&context);
        let mut files = unweighed(&context, &steps);
        evidence::weigh(&context, &steps, &mut files);
        let tasks = tasks::find(&context, &steps, &files);
        files.extend(manifests::find(project, document));
        files.sort_by_key(|reference| reference.span);
        References { files, tasks }
    }
}

/// The references that their syntax marks: links and imports.
pub(crate) fn marked(project: &Project, document: &Document) -> Vec<FileReference> {
    if document.role.importers.is_empty() && !links::may_have_local(document.text()) {
        return Vec::new();
    }
    let links = document.markdown().links.iter();
    let mut files: Vec<_> =
        links.filter_map(|link| links::resolve(project, document, link)).collect();
    for model in document.role.importers.iter().filter_map(|(agent, _)| agent.model()) {
        let imports = model.imports(document.text(), document.markdown()).into_iter();
        files.extend(imports.map(|import| {
            let span = Span::new(import.span.start + 1, import.span.end);
            FileReference::resolve(project, Form::Import, span, &import.path, &[document.folder()])
        }));
    }
    files.sort_by_key(|reference| reference.span);
    files.dedup_by_key(|reference| reference.span.start);
    let missing: Vec<_> =
        files.iter_mut().filter(|to| to.form == Form::Link && !to.exists).collect();
    if !missing.is_empty() {
        evidence::weigh_links(&ResolveContext::of(project, document), missing);
    }
    files
}

/// Whether any path outside the links could be missed.
pub(crate) fn has_suspects(project: &Project, document: &Document) -> bool {
    let context = ResolveContext::of(project, document);
    let candidates = Candidates::of(&context);
    let links = document.links(project);
    let is_in_link = |word: Span| paths::enclosing(links, word).is_some();
    let mut words = candidates.all().filter(|&word| word.end > document.body_start());
    words.any(|word| !is_in_link(word) && candidates.is_suspect(word))
}

/// Whether its sentence gives the text at `span` as an example in so many words.
pub(crate) fn is_example(document: &Document, span: Span) -> bool {
    wording::Sentence::around(document.text(), document.markdown(), span).is_labelled_as_example()
}

/// The references that lead somewhere, which need no weighing.
pub(crate) fn found(project: &Project, document: &Document) -> Vec<FileReference> {
    let context = ResolveContext::of(project, document);
    let mut files = unweighed(&context, &commands::steps(&context));
    files.retain(|to| to.exists && to.evidence >= Evidence::Corroborated);
    files
}

fn unweighed(context: &ResolveContext<'_>, steps: &[commands::Step]) -> Vec<FileReference> {
    let marked = context.document.links(context.project);
    let mut files = paths::find(&Candidates::of(context), steps, marked);
    files.splice(..0, marked.iter().cloned());
    files.sort_by_key(|reference| reference.span);
    files
}

impl Form {
    /// Whether it is plain text, which does not start from its file's folder as links do.
    pub(crate) fn is_plain(self) -> bool {
        !matches!(self, Form::Link | Form::Import)
    }
}

impl FileReference {
    /// Resolves `path` from the first of `bases` that has it, or else has most of its folders.
    fn resolve(
        project: &Project,
        form: Form,
        span: Span,
        path: &str,
        bases: &[&Path],
    ) -> FileReference {
        let from = |base: &Path| joined(base, path);
        let found = bases.iter().copied().find(|base| project.files.exists(&from(base)));
        let respelt = |base: &Path| {
            let target = from(base);
            project.files.spelling(base, &target).filter(|spelling| *spelling != target)
        };
        let (base, spelling) = match found {
            Some(base) => (base, None),
            None => bases
                .iter()
                .find_map(|&base| Some((base, Some(respelt(base)?))))
                .unwrap_or_else(|| {
                    let reach = |base: &&&Path| folders_present(project, base, path);
                    (bases.iter().rev().max_by_key(reach).unwrap_or(&bases[0]), None)
                }),
        };
        FileReference {
            exists: found.is_some(),
            spelling,
            ..FileReference::missing(form, span, path, base)
        }
    }

    fn missing(form: Form, span: Span, path: &str, base: &Path) -> FileReference {
        FileReference {
            form,
            span,
            whole: span,
            anchor: None,
            base: base.to_owned(),
            target: joined(base, path),
            exists: false,
            spelling: None,
            evidence: Evidence::Proven,
            is_suspect: true,
        }
    }

    pub(crate) fn is_missing_path(&self) -> bool {
        self.form.is_plain() && !self.exists && self.evidence > Evidence::Against
    }

    /// Whether it is meant to be there, and is not.
    pub(crate) fn is_broken(&self) -> bool {
        !self.exists && self.evidence >= Evidence::Corroborated
    }
}

/// How many of the folders that `path` names are there, counted from its start.
fn folders_present(project: &Project, base: &Path, path: &str) -> usize {
    let ends = path.trim_end_matches('/').match_indices('/').map(|(at, _)| &path[..at]);
    let folders = ends.filter(|folder| !folder.ends_with('.'));
    folders.take_while(|folder| project.files.is_folder(&joined(base, folder))).count()
}
