//! The outline of a document, and the things in a project that can be found by name.

use std::path::PathBuf;

use crate::references::Form;
use crate::syntax::markdown::Heading;
use crate::syntax::text::excerpt;
use crate::syntax::{ColumnUnit, Entry, LineIndex, Node, Span};
use crate::vfs::paths::name_of;
use crate::workspace::{Document, Kind, Project};

const MOST_MATCHES: usize = 500;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SymbolKind {
    Skill,
    Field,
    Heading,
    File,
}

pub(crate) struct Outline {
    pub name: String,
    pub detail: Option<String>,
    pub kind: SymbolKind,
    pub whole: Span,
    pub label: Span,
    pub children: Vec<Outline>,
}

pub(crate) struct Match {
    pub name: String,
    pub kind: SymbolKind,
    pub path: PathBuf,
    pub line: usize,
}

pub(crate) fn outline(project: &Project, document: &Document) -> Vec<Outline> {
    let leaf = |name: &str, kind, whole, label| Outline {
        name: shown(name),
        detail: None,
        kind,
        whole,
        label,
        children: Vec::new(),
    };
    let entries = document.fields().map_or(&[][..], Node::entries);
    let mut outline: Vec<Outline> = entries
        .iter()
        .map(|entry| leaf(&entry.key, SymbolKind::Field, entry.span(), entry.key_span))
        .collect();
    if let Some(block) = document.frontmatter.as_ref().filter(|_| document.kind() == Kind::Skill) {
        let name = document.field_text("name").unwrap_or(document.folder_name());
        let label = document.field("name").map_or(block.opener, Entry::visible_span);
        outline = vec![Outline {
            children: outline,
            ..leaf(name, SymbolKind::Skill, Span::new(block.opener.start, block.body_start), label)
        }];
    }
    let imports =
        document.file_references(project).iter().filter(|to| to.form == Form::Import && to.exists);
    outline.extend(imports.map(|to| {
        leaf(&format!("@{}", &document.text()[to.span]), SymbolKind::File, to.span, to.span)
    }));
    outline.extend(sections(project, document, &document.markdown().headings));
    outline
}

/// Skills, agent files and skills' headings whose names hold the letters of `query` in order.
pub(crate) fn search(project: &Project, query: &str) -> Vec<Match> {
    let query = query.to_lowercase();
    let fits = |name: &str| {
        let mut letters = name.chars().flat_map(char::to_lowercase);
        query.chars().all(|wanted| letters.any(|letter| letter == wanted))
    };
    let files =
        project.index.files().iter().filter(|file| file.alias_of.is_none()).filter_map(|file| {
            let (name, kind) = project
                .index
                .skill_at(&file.path)
                .map_or((name_of(&file.path), SymbolKind::File), |skill| {
                    (&skill.name, SymbolKind::Skill)
                });
            fits(name).then(|| Match {
                name: shown(name),
                kind,
                path: file.path.to_path_buf(),
                line: 0,
            })
        });
    let mut matches: Vec<Match> = files.collect();
    matches.sort_by_cached_key(|found| {
        (!found.name.to_lowercase().contains(&query), found.kind != SymbolKind::Skill)
    });
    // Headings mean reading every file, which a letter or two is not worth.
    if query.chars().count() >= 3 && matches.len() < MOST_MATCHES {
        let is_wanted = |path: &std::path::Path, text: &str| {
            project.index.file(path).is_some()
                && text
                    .lines()
                    .any(|line| line.starts_with('#') && line.to_lowercase().contains(&query))
        };
        matches.extend(super::each_document(project, is_wanted, |document| {
            headings(document, &query)
        }));
    }
    matches.truncate(MOST_MATCHES);
    matches
}

fn headings(document: &Document, query: &str) -> Vec<Match> {
    let lines = LineIndex::new(document.text());
    let fitting = document
        .markdown()
        .headings
        .iter()
        .filter(|heading| heading.title.to_lowercase().contains(query));
    let line = |heading: &Heading| lines.position(heading.span.start, ColumnUnit::Byte).line;
    fitting
        .map(|heading| Match {
            name: shown(&heading.title),
            kind: SymbolKind::Heading,
            path: document.path.clone(),
            line: line(heading),
        })
        .collect()
}

fn sections(project: &Project, document: &Document, mut headings: &[Heading]) -> Vec<Outline> {
    let mut outline = Vec::new();
    while let [heading, rest @ ..] = headings {
        let below;
        (below, headings) =
            rest.split_at(rest.partition_point(|next| next.span.start < heading.section.end));
        let tokenizer = &project.config.tokenizer;
        outline.push(Outline {
            name: shown(&heading.title),
            detail: Some(format!(
                "{} tokens",
                tokenizer.show(tokenizer.count(&document.text()[heading.section]))
            )),
            kind: SymbolKind::Heading,
            whole: heading.section,
            label: heading.span,
            children: sections(project, document, below),
        });
    }
    outline
}

/// Editors refuse a symbol with an empty name.
fn shown(name: &str) -> String {
    Some(excerpt(name, 120))
        .filter(|name| !name.is_empty())
        .unwrap_or_else(|| "(untitled)".to_owned())
}
