//! From a mention to what it names, and back.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Location, each_document};
use crate::agents::SKILL_FILE;
use crate::menu::{Line, Markers};
use crate::references::mentions::{self, Mention};
use crate::references::{FileReference, Form};
use crate::syntax::Span;
use crate::vfs::paths::name_of;
use crate::workspace::{Document, Kind, Project, Skill};

pub(crate) enum Symbol {
    Skill(Arc<Skill>),
    Subagent(PathBuf),
    File(PathBuf),
    /// A file, and the anchor of a heading in it.
    Heading(PathBuf, String),
    /// A file, and the definition of a script, a target or a recipe in it.
    Task(PathBuf, Span),
}

/// What is named or declared at `offset`, and the text that does it.
pub(crate) fn symbol_at(
    project: &Project,
    document: &Document,
    offset: usize,
) -> Option<(Span, Symbol)> {
    let references = document.file_references(project);
    let in_path = references.iter().find(|to| {
        to.exists
            && (to.span.touches(offset)
                || to.anchor.as_ref().is_some_and(|anchor| anchor.span.touches(offset)))
    });
    let in_link = || references.iter().find(|to| to.exists && to.whole.contains(offset));
    let file = |to: &FileReference| match &to.anchor {
        Some(anchor) if !anchor.name.is_empty() => (
            Span::new(to.span.start, anchor.span.end),
            Symbol::Heading(to.target.clone(), anchor.name.to_lowercase()),
        ),
        _ => (to.span, Symbol::File(to.target.clone())),
    };
    let skill =
        || skill_at(project, document, offset).map(|(span, skill)| (span, Symbol::Skill(skill)));
    let heading = || {
        let (slug, heading) =
            document.markdown().anchors().find(|(_, heading)| heading.span.touches(offset))?;
        Some((heading.span, Symbol::Heading(document.path.clone(), slug)))
    };
    let task = || {
        let to = document.task_references(project).iter().find(|to| to.span.touches(offset))?;
        Some((to.span, Symbol::Task(to.file.clone(), to.definition?)))
    };
    let linked = || in_link().map(|to| (to.whole, file(to).1));
    let menu = || menu_line_at(project, document, offset);
    in_path
        .map(file)
        .or_else(linked)
        .or_else(task)
        .or_else(skill)
        .or_else(menu)
        .or_else(|| subagent_at(project, document, offset))
        .or_else(heading)
}

/// The skill whose name stands at `offset`.
pub(crate) fn skill_at(
    project: &Project,
    document: &Document,
    offset: usize,
) -> Option<(Span, Arc<Skill>)> {
    let declared = document
        .field("name")
        .map(|entry| entry.value.content_span(document.text()))
        .filter(|name| name.touches(offset) && document.kind() == Kind::Skill);
    if let Some(name) = declared {
        let file = project
            .index
            .file(&document.path)
            .and_then(|file| project.index.file(file.alias_of.as_ref().unwrap_or(&file.path)));
        return Some((
            name,
            file.and_then(|file| project.index.skill_at(&file.path).cloned())
                .unwrap_or_else(|| Arc::new(Skill::of(&project.files, document))),
        ));
    }
    let on_menu = || {
        let (span, Symbol::Skill(skill)) = menu_line_at(project, document, offset)? else {
            return None;
        };
        let name = Span::at(span.start + "- ".len(), skill.name.len());
        (name.touches(offset) && document.text().get(name.range()) == Some(&skill.name))
            .then_some((name, skill))
    };
    mentions::within(project, document, Span::empty(offset))
        .into_iter()
        .next()
        .map(|(span, skill)| (span, Arc::clone(skill)))
        .or_else(on_menu)
}

pub(crate) fn definition(
    project: &Project,
    document: &Document,
    offset: usize,
) -> Option<Location> {
    let named = |path: &Path| {
        let target = project.any_document(path).ok()?;
        Some(Location::of(
            &target,
            target
                .field("name")
                .map_or_else(Span::default, |name| name.value.content_span(target.text())),
        ))
    };
    match symbol_at(project, document, offset)?.1 {
        Symbol::Skill(skill) => named(&skill.path),
        Symbol::Subagent(path) => named(&path),
        Symbol::File(path) if project.files.is_file(&path) => Some(Location::start_of(&path)),
        Symbol::Task(path, definition) => Some(Location {
            source: project.files.read(&path).ok()?,
            span: Span::empty(definition.start),
            path,
        }),
        Symbol::File(folder) if document.kind().facts().is_manifest => {
            named(&super::manifests::main_file(project, document, &folder)?)
        }
        Symbol::File(folder) => named(&folder.join(SKILL_FILE)),
        Symbol::Heading(path, slug) => {
            let target = project.any_document(&path).ok()?;
            let heading = target.markdown().heading_with_anchor(&slug);
            Some(Location::of(&target, heading.map_or_else(Span::default, |heading| heading.span)))
        }
    }
}

/// Where nothing is named, these are the references to the document itself.
pub(crate) fn references(
    project: &Project,
    document: &Document,
    offset: usize,
    with_declaration: bool,
) -> Vec<Location> {
    let own_skill = || project.index.skill_at(&document.path).cloned().map(Symbol::Skill);
    let (symbol_span, symbol) = symbol_at(project, document, offset).unzip();
    let (symbol_span, symbol) = (symbol_span.unwrap_or_default(), symbol.or_else(own_skill));
    let is_title = |slug: &str| {
        document.markdown().anchors().next().is_some_and(|(first, heading)| {
            first == slug && heading.span.touches(offset) && heading.level == 1
        })
    };
    match symbol.unwrap_or_else(|| Symbol::File(document.path.clone())) {
        Symbol::Skill(skill) => of_skill(project, &skill, with_declaration),
        Symbol::Task(path, definition) => {
            of_task(project, &document.text()[symbol_span], &path, definition)
        }
        Symbol::Heading(path, slug) if is_title(&slug) => of_file(project, &path, None),
        Symbol::Subagent(path) | Symbol::File(path) => of_file(project, &path, None),
        Symbol::Heading(path, slug) => {
            let declaration = definition(project, document, offset).filter(|_| with_declaration);
            declaration.into_iter().chain(of_file(project, &path, Some(&slug))).collect()
        }
    }
}

/// Each stretch of text that leads to a file, with that file.
pub(crate) fn links(project: &Project, document: &Document) -> Vec<(Span, PathBuf)> {
    let files = document
        .file_references(project)
        .iter()
        .filter(|to| to.exists && !to.span.is_empty() && project.files.is_file(&to.target));
    let mut links: Vec<(Span, PathBuf)> = files.map(|to| (to.span, to.target.clone())).collect();
    let lines = Line::all_in(document);
    links.extend(lines.filter_map(|line| {
        Some((Span::of(document.text(), line.name), line.skill_path(project, document)?))
    }));
    let body = Span::new(0, document.text().len());
    let others = mentions::within(project, document, body)
        .into_iter()
        .filter(|(_, skill)| *skill.path != document.path);
    links.extend(others.map(|(span, skill)| (span, skill.path.to_path_buf())));
    // A name inside a path is part of that link.
    links.sort_by_key(|(span, _)| (span.start, std::cmp::Reverse(span.end)));
    links.dedup_by(|(next, _), (first, _)| next.start < first.end);
    links
}

fn menu_line_at(project: &Project, document: &Document, offset: usize) -> Option<(Span, Symbol)> {
    let block =
        Markers::find(document).blocks.into_iter().find(|block| block.span.contains(offset))?;
    let line = block.lines(document).into_iter().find(|line| line.span.touches(offset))?;
    let path = line.skill_path(project, document)?;
    let skill = project.index.skill_at(&path).cloned();
    Some((line.span, skill.map_or(Symbol::File(path), Symbol::Skill)))
}

fn subagent_at(project: &Project, document: &Document, offset: usize) -> Option<(Span, Symbol)> {
    let value = &document.field("agent").filter(|entry| entry.value.span.touches(offset))?.value;
    let (_, path) =
        project.index.subagents().iter().find(|(name, _)| value.text() == Some(name))?;
    Some((value.span, Symbol::Subagent(path.clone())))
}

fn of_skill(project: &Project, skill: &Skill, with_declaration: bool) -> Vec<Location> {
    let names = skill.names();
    let mentioned = |document: &Document| {
        let menus = Line::all_in(document);
        let mut spans: Vec<Span> = menus
            .filter(|line| line.name == skill.name)
            .map(|line| Span::of(document.text(), line.name))
            .collect();
        let all = names.iter().flat_map(|name| mentions::of_skill(project, document, skill, name));
        let counts = |mention: &Mention| {
            if *mention == Mention::Declaration { with_declaration } else { mention.is_likely() }
        };
        spans.extend(all.filter(|(_, mention)| counts(mention)).map(|(span, _)| span));
        spans.sort_unstable();
        spans.dedup();
        spans.into_iter().map(|span| Location::of(document, span)).collect()
    };
    each_document(project, |_, text| names.iter().any(|name| text.contains(name)), mentioned)
}

fn of_task(project: &Project, name: &str, file: &Path, definition: Span) -> Vec<Location> {
    let mentioned = |document: &Document| {
        let to_task = document
            .task_references(project)
            .iter()
            .filter(|to| to.file == file && to.definition == Some(definition));
        to_task.map(|to| Location::of(document, to.span)).collect()
    };
    each_document(project, |_, text| text.contains(name), mentioned)
}

fn of_file(project: &Project, file: &Path, anchor: Option<&str>) -> Vec<Location> {
    let mentioned = |document: &Document| {
        // A link's label is part of that link.
        let is_label = |to: &FileReference| {
            to.form.is_plain() && document.markdown().label_at(to.span.start).is_some()
        };
        let to_file = document
            .file_references(project)
            .iter()
            .filter(|to| to.target == file && !is_label(to));
        let span = |to: &FileReference| match (anchor, &to.anchor) {
            (None, _) => Some(to.span).filter(|span| !span.is_empty() || to.form != Form::Link),
            (Some(wanted), Some(found)) if found.name.to_lowercase() == wanted => {
                Some(Span::new(to.span.start, found.span.end))
            }
            _ => None,
        };
        to_file.filter_map(span).map(|span| Location::of(document, span)).collect()
    };
    each_document(project, |path, text| path == file || may_name(text, file), mentioned)
}

/// A quick test that spares parsing most files. A link may escape any other character.
pub(super) fn may_name(text: &str, file: &Path) -> bool {
    let plain = name_of(file).split(|c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c));
    plain.max_by_key(|part| part.len()).is_none_or(|part| text.contains(part))
}
