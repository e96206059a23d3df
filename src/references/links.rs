//! Markdown links to files of the project.

use std::path::Path;

use percent_encoding::percent_decode_str;

use super::{Anchor, FileReference, Form, SKILL_FOLDER_PREFIXES};
use crate::syntax::Span;
use crate::syntax::markdown::Link;
use crate::vfs::paths::folder_of;
use crate::workspace::{Document, Kind, Project};

pub(super) fn resolve(
    project: &Project,
    document: &Document,
    link: &Link,
) -> Option<FileReference> {
    let text = document.text();
    let written = &text[link.destination];
    let in_skill = document.role.skill_folder.as_deref();
    let anchored = SKILL_FOLDER_PREFIXES.iter().find_map(|prefix| written.strip_prefix(prefix));
    // Cursor writes its links from the project's folder, after a scheme of its own.
    let from_project = written.strip_prefix("mdc:").filter(|_| document.kind() == Kind::CursorRule);
    let (written, url) =
        anchored.or(from_project).map_or((written, link.url.as_str()), |rest| (rest, rest));
    if written.is_empty() || is_external(url) || url.starts_with('~') {
        return None;
    }
    let before_suffix = |url: &str| url.find(['#', '?']).unwrap_or(url.len());
    let span = Span::of(text, &written[..before_suffix(written)]);
    let path = percent_decode_str(&url[..before_suffix(url)]).decode_utf8_lossy();
    let working = document.role.working_folder(project, &document.path);
    let mut reference = if path.is_empty() {
        let target = document.path.clone();
        FileReference {
            target,
            exists: true,
            ..FileReference::resolve(project, Form::Link, span, "", &[document.folder()])
        }
    } else if anchored.is_some() {
        FileReference::resolve(project, Form::Link, span, &path, &[in_skill?])
    } else if from_project.is_some() {
        FileReference::resolve(project, Form::Link, span, &path, &[working, document.folder()])
    } else if let Some(path) = path.strip_prefix('/') {
        // More often a web site's path than the repository's, so it counts only if it exists.
        Some(FileReference::resolve(project, Form::Link, span, path, &[&project.root]))
            .filter(|found| found.exists)?
    } else {
        // A model tries the skill's folder and its working folder too. A library has none yet.
        let working = Some(working)
            .filter(|_| document.kind() != Kind::Skill || document.role.installed_in.is_some());
        // A file that is linked into another folder was written for its own.
        let is_linked = project.files.is_link(&document.path);
        let real = is_linked.then(|| project.files.real_path(&document.path));
        let own = real.as_deref().map(folder_of);
        // Nested instructions are read by a model that mostly works at the root.
        let root = (document.kind() == Kind::Instructions).then_some(project.root.as_path());
        let others = [in_skill, working, own, root].into_iter().flatten();
        let bases: Vec<&Path> = [document.folder()].into_iter().chain(others).collect();
        FileReference::resolve(project, Form::Link, span, &path, &bases)
    };
    reference.whole = link.span;
    reference.anchor = written.split_once('#').map(|(_, anchor)| Anchor {
        span: Span::of(text, anchor),
        name: percent_decode_str(anchor).decode_utf8_lossy().into_owned(),
    });
    Some(reference)
}

/// False only if [`resolve`] would take none of the text's links. A destination follows `](` or `]:`.
pub(super) fn may_have_local(text: &str) -> bool {
    memchr::memchr_iter(b']', text.as_bytes()).any(|at| {
        let (label, rest) = (&text[..at], &text[at + 1..]);
        let destination = rest.strip_prefix(['(', ':']).map(|it| it.trim_start_matches(' '));
        destination.is_some_and(|it| !it.starts_with("https://") && !it.starts_with("http://"))
            && (rest.starts_with('(') || may_end_in_defined_label(label))
    })
}

/// A definition opens its line, list item or quote, unlike the `list[str]:` of code.
fn may_end_in_defined_label(text: &str) -> bool {
    let Some(bracket) = memchr::memrchr2(b'[', b']', text.as_bytes()) else { return false };
    let is_marker =
        |c: char| matches!(c, ' ' | '\t' | '>' | '-' | '+' | '*' | '0'..='9' | '.' | ')');
    let before = text[..bracket].trim_end_matches(is_marker);
    // A label may hold escaped brackets.
    before.is_empty() || before.ends_with(|c: char| c == '\\' || c.is_whitespace())
}

fn is_external(url: &str) -> bool {
    url.split(['/', '#']).next().is_some_and(|first| first.contains(':'))
        || url.starts_with("//")
        || url.starts_with("www.")
}
