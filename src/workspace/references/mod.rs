//! The reference graph: which text names which file, heading or skill. Its edges are read from
//! a document when they are asked for, so none can be out of date.

mod bundled_paths;
pub mod explicit;
pub mod mentions;

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

pub use bundled_paths::is_placeholder;

use super::{Document, Kind, Project};
use crate::syntax::Span;
use crate::syntax::markdown::Link;
use crate::vfs::paths::normalize;
use crate::vfs::paths::relative;

/// Ways of writing "this skill's folder" before a path.
pub const SKILL_FOLDER_PREFIXES: [&str; 8] = [
    "${CLAUDE_SKILL_DIR}/",
    "$CLAUDE_SKILL_DIR/",
    "{baseDir}/",
    "${SKILL_DIR}/",
    "$SKILL_DIR/",
    "{skill_dir}/",
    "<skill-dir>/",
    "<skill_dir>/",
];

#[derive(Debug, Clone)]
pub struct FileReference {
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
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Link,
    /// A path in prose, a code span or a command.
    Path,
    /// Such a path after a variable that stands for the skill's folder.
    AnchoredPath,
    Import,
}

#[derive(Debug, Clone)]
pub struct Anchor {
    pub span: Span,
    pub name: String,
}

impl Form {
    /// Whether it is read from the skill's folder, whichever of the skill's files it stands in.
    pub fn starts_from_skill(self) -> bool {
        matches!(self, Form::Path | Form::AnchoredPath)
    }
}

impl FileReference {
    /// How this reference would name `target` from `base`, in the style that it has now.
    pub fn rewritten(&self, text: &str, base: &Path, target: &Path) -> String {
        const UNSAFE_IN_LINKS: &AsciiSet =
            &CONTROLS.add(b' ').add(b'(').add(b')').add(b'#').add(b'%').add(b'<').add(b'>');
        let (old, way) = (&text[self.span], relative(target, base));
        let prefix = ["./", "/"]
            .into_iter()
            .find(|prefix| old.starts_with(prefix) && !way.starts_with(".."));
        let slash = if old.ends_with('/') { "/" } else { "" };
        let way = format!("{}{way}{slash}", prefix.unwrap_or_default());
        match self.form {
            Form::Link if !text[..self.span.start].ends_with('<') => {
                let escape = |c: char| {
                    if c.is_ascii() {
                        utf8_percent_encode(&c.to_string(), UNSAFE_IN_LINKS).to_string()
                    } else {
                        c.to_string()
                    }
                };
                way.chars().map(escape).collect()
            }
            Form::Import => way.replace(' ', "\\ "),
            _ => way,
        }
    }

    /// Resolves `path` from the first of `bases` under which it exists.
    fn resolve(
        project: &Project,
        form: Form,
        span: Span,
        path: &str,
        bases: &[&Path],
    ) -> FileReference {
        let from = |base: &Path| normalize(&base.join(path));
        let found = bases.iter().find(|base| project.files.exists(&from(base)));
        let base = found.unwrap_or(&bases[0]).to_path_buf();
        let target = from(&base);
        let is_certain = found.is_some() && cfg!(target_os = "linux");
        let spelling = (!is_certain)
            .then(|| project.files.spelling(&base, &target))
            .flatten()
            .filter(|spelling| *spelling != target);
        let exists = found.is_some() && spelling.is_none();
        FileReference { form, span, whole: span, anchor: None, base, target, exists, spelling }
    }
}

pub(super) fn files(project: &Project, document: &Document) -> Vec<FileReference> {
    let links =
        document.markdown().links.iter().filter_map(|link| from_link(project, document, link));
    let mut references: Vec<FileReference> = links.collect();
    references.extend(bundled_paths::find(project, document));
    for (_, model) in document
        .place
        .importers
        .clone()
        .into_iter()
        .filter_map(|(agent, _)| Some((agent, agent.model()?)))
    {
        let imports = model.imports(document.text(), document.markdown()).into_iter();
        references.extend(imports.map(|import| {
            let span = Span::new(import.span.start + 1, import.span.end);
            FileReference::resolve(project, Form::Import, span, &import.path, &[document.folder()])
        }));
    }
    references.sort_by_key(|reference| reference.span);
    references.dedup_by_key(|reference| reference.span.start);
    references
}

/// Whether anything that looks like a link or a bundled path, even in code, may lead nowhere.
pub(super) fn has_doubt(project: &Project, document: &Document) -> bool {
    const LONGEST_DESTINATION: usize = 1000;
    let (text, from) = (document.text(), document.body_start());
    let is_doubtful = |at: usize| {
        let rest = text[at + 2..text.floor_char_boundary(at + LONGEST_DESTINATION)].trim_start();
        let is_definition = text[at..].starts_with("]:");
        let destination = rest
            .split(|c: char| c.is_whitespace() || c == ')' && !is_definition)
            .next()
            .unwrap_or_default();
        let may_be_file = destination.contains(['.', '/', '#', '<', '(', '%'])
            || destination.contains(char::is_uppercase);
        // Where letter case does not matter, being found proves too little.
        let is_found = || {
            cfg!(target_os = "linux")
                && !destination.contains(['#', '%'])
                && project.files.exists(&document.folder().join(destination))
        };
        may_be_file && !is_external(destination) && !is_found()
    };
    let closers = memchr::memchr_iter(b']', &text.as_bytes()[from..]).map(|at| from + at);
    let mut links = closers.filter(|&at| match text.as_bytes().get(at + 1) {
        Some(b'(') => true,
        Some(b':') => text[..at].rfind(['[', ']']).is_some_and(|opener| {
            text[opener..].starts_with('[') && !text[..opener].ends_with(char::is_alphanumeric)
        }),
        _ => false,
    });
    links.any(is_doubtful) || bundled_paths::has_missing_file(project, document)
}

fn is_external(url: &str) -> bool {
    url.split(['/', '#']).next().is_some_and(|first| first.contains(':'))
        || url.starts_with("//")
        || url.starts_with("www.")
}

fn from_link(project: &Project, document: &Document, link: &Link) -> Option<FileReference> {
    let text = document.text();
    let written = &text[link.destination];
    let in_skill = document.place.skill_folder.as_deref();
    let anchored = SKILL_FOLDER_PREFIXES.iter().find_map(|prefix| written.strip_prefix(prefix));
    let (written, url) = anchored.map_or((written, link.url.as_str()), |rest| (rest, rest));
    if written.is_empty() || is_external(url) || url.starts_with('~') {
        return None;
    }
    let before_suffix = |url: &str| url.find(['#', '?']).unwrap_or(url.len());
    let span = Span::of(text, &written[..before_suffix(written)]);
    let path = percent_decode_str(&url[..before_suffix(url)]).decode_utf8_lossy();
    let working = document.place.working_folder(project, &document.path);
    let mut reference = if path.is_empty() {
        let target = document.path.clone();
        FileReference {
            target,
            exists: true,
            ..FileReference::resolve(project, Form::Link, span, "", &[document.folder()])
        }
    } else if anchored.is_some() {
        FileReference::resolve(project, Form::Link, span, &path, &[in_skill?])
    } else if let Some(path) = path.strip_prefix('/') {
        // More often a web site's path than the repository's, so it counts only if it exists.
        Some(FileReference::resolve(project, Form::Link, span, path, &[&project.root]))
            .filter(|found| found.exists)?
    } else {
        // A model tries the skill's folder and its working folder too. A library has none yet.
        let working = Some(working)
            .filter(|_| document.kind() != Kind::Skill || document.place.installed_in.is_some());
        let bases: Vec<&Path> =
            [document.folder()].into_iter().chain(in_skill).chain(working).collect();
        FileReference::resolve(project, Form::Link, span, &path, &bases)
    };
    reference.whole = link.span;
    reference.anchor = written.split_once('#').map(|(_, anchor)| Anchor {
        span: Span::of(text, anchor),
        name: percent_decode_str(anchor).decode_utf8_lossy().into_owned(),
    });
    Some(reference)
}
