//! Links, addresses in HTML and imports, with the folders that each may start from.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use super::Holder;
use crate::agents::expansion::SKILL_FOLDER_PREFIXES;
use crate::references::Anchor;
use crate::syntax::{Span, html};

use crate::workspace::{Document, Kind, Project};

pub(in crate::references) struct Link<'a> {
    pub span: Span,
    pub whole: Span,
    pub path: Cow<'a, str>,
    pub anchor: Option<Anchor>,
    pub bases: Vec<PathBuf>,
    pub holder: Holder,
}

pub(in crate::references) fn all<'a>(project: &Project, document: &'a Document) -> Vec<Link<'a>> {
    let (text, markdown) = (document.text(), document.markdown());
    let links = markdown.links.iter().map(|link| (link.span, link.destination, link.url.as_str()));
    let addresses = html::addresses(text, &html::tags(text, markdown));
    let addresses = addresses.into_iter().map(|span| (span, span, &text[span]));
    let mut all: Vec<Link<'a>> = links
        .chain(addresses)
        .filter_map(|(whole, span, url)| local(project, document, whole, &text[span], url))
        .collect();
    for model in document.role.importers.iter().filter_map(|(agent, _)| agent.model()) {
        all.extend(model.imports(text, markdown).into_iter().map(|import| {
            let span = Span::new(import.span.start + 1, import.span.end);
            let (path, bases) = (import.path.into(), vec![document.folder().to_owned()]);
            Link { span, whole: span, path, anchor: None, bases, holder: Holder::Import }
        }));
    }
    all.sort_by_key(|link| link.span);
    all.dedup_by_key(|link| link.span.start);
    all
}

/// `url` is what `written` stands for, without its escapes.
fn local<'a>(
    project: &Project,
    document: &'a Document,
    whole: Span,
    written: &'a str,
    url: &'a str,
) -> Option<Link<'a>> {
    let (text, in_skill) = (document.text(), document.role.skill_folder.as_deref());
    let anchored = SKILL_FOLDER_PREFIXES.iter().find_map(|prefix| written.strip_prefix(prefix));
    let from_project = document.kind().facts().link_scheme.and_then(|it| written.strip_prefix(it));
    let (written, url) = anchored.or(from_project).map_or((written, url), |rest| (rest, rest));
    if written.is_empty() || is_external(url) || url.starts_with('~') {
        return None;
    }
    let before_suffix = |url: &'a str| url.split(['#', '?']).next().unwrap_or(url);
    let path = percent_decode_str(before_suffix(url).trim_start_matches('/')).decode_utf8_lossy();
    let working = document.role.working_folder(project, &document.path);
    let bases = if anchored.is_some() {
        vec![in_skill?]
    } else if from_project.is_some() {
        vec![working, document.folder()]
    } else if url.starts_with('/') {
        // More often a web site's path than the repository's, so it counts only if it exists.
        vec![
            Some(&*project.root)
                .filter(|root| !path.is_empty() && project.files.exists(&root.join(&*path)))?,
        ]
    } else {
        // A model tries the skill's folder and its working folder too. A library has none yet.
        let has_working = document.kind() != Kind::Skill || document.role.installed_in.is_some();
        // Nested instructions are read by a model that mostly works at the root.
        let root = (document.kind() == Kind::Instructions).then_some(project.root.as_path());
        let others =
            [in_skill, has_working.then_some(working), document.linked_folder(project), root];
        [document.folder()].into_iter().chain(others.into_iter().flatten()).collect()
    };
    let anchor = written.split_once('#').map(|(_, anchor)| Anchor {
        span: Span::of(text, anchor),
        name: percent_decode_str(anchor).decode_utf8_lossy().into_owned(),
    });
    let (span, bases) =
        (Span::of(text, before_suffix(written)), bases.into_iter().map(Path::to_owned).collect());
    Some(Link { span, whole, path, anchor, bases, holder: Holder::Url })
}

fn is_external(url: &str) -> bool {
    url.split(['/', '#']).next().is_some_and(|first| first.contains(':'))
        || url.starts_with("//")
        || url.starts_with("www.")
}
