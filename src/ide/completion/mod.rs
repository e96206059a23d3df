//! Completion. It goes by the text before the cursor, since the file seldom parses at that moment.

mod body;
mod brackets;
mod cursor;
mod fields;
mod manifests;

use super::{hover, own_config};
use crate::agents::spec;
use crate::agents::{Syntax, Targets};
use crate::syntax::text::{escape_markdown, excerpt};
use crate::syntax::{Span, line_ending, yaml};
use crate::workspace::{Document, Kind, Project, Skill};

/// Past this, the list is narrowed here and asked for again as the user types.
const MOST_ITEMS: usize = 300;

pub(crate) struct Completions {
    /// The text that an item replaces.
    pub span: Span,
    pub items: Vec<Item>,
    pub is_partial: bool,
}

pub(crate) struct Item {
    pub label: String,
    pub kind: ItemKind,
    pub text: String,
    /// The same text with tab stops, for editors that take snippets.
    pub snippet: Option<String>,
    /// In Markdown.
    pub documentation: String,
}

#[derive(Clone, Copy)]
pub(crate) enum ItemKind {
    Field,
    Value,
    Skill,
    File,
    Folder,
    Anchor,
    Variable,
    Template,
}

pub(crate) fn complete(
    project: &Project,
    document: &Document,
    offset: usize,
) -> Option<Completions> {
    let (span, mut items) = match cursor::in_fields(document, offset) {
        _ if document.kind() == Kind::Skill && is_blank(document.text()) => {
            (Span::at(0, offset), vec![skeleton(document)])
        }
        Some(cursor) => manifests::complete(project, document, &cursor)
            .or_else(|| fields::complete(project, document, &cursor))?,
        None if offset >= document.body_start() && document.kind().is_markdown() => {
            body::complete(project, document, offset)?
        }
        None => return None,
    };
    let is_partial = items.len() > MOST_ITEMS;
    if is_partial {
        let typed = document.text()[span].to_lowercase();
        items.retain(|item| item.label.to_lowercase().contains(&typed));
        items.truncate(MOST_ITEMS);
    }
    Some(Completions { span, items, is_partial })
}

/// In the text of a skill-lsp.toml.
pub(crate) fn in_own_config(text: &str, offset: usize) -> Option<Completions> {
    let cursor = brackets::cursor(brackets::Language::Toml, text, offset)?;
    let site = fields::Site::at(Syntax::Toml, text, &cursor);
    let (span, items) =
        site.complete(site.shape(*own_config::SHAPE)?, |_| true, hover::plain_help)?;
    Some(Completions { span, items, is_partial: false })
}

impl Item {
    fn new(label: impl Into<String>, kind: ItemKind) -> Item {
        let label = label.into();
        Item { text: label.clone(), label, kind, snippet: None, documentation: String::new() }
    }

    fn documented(self, documentation: impl Into<String>) -> Item {
        Item { documentation: documentation.into(), ..self }
    }
}

/// Empty, or with only the first few letters of a request for the skeleton.
fn is_blank(text: &str) -> bool {
    let typed = text.trim();
    "skill".starts_with(typed) || "---".starts_with(typed) && !text.contains('\n')
}

fn skeleton(document: &Document) -> Item {
    let name = yaml::scalar(
        &spec::valid_name(document.folder_name()).unwrap_or_else(|| "new-skill".to_owned()),
    );
    let write = |[description, title, steps]: [&str; 3]| {
        format!("---\nname: {name}\ndescription: {description}\n---\n\n# {title}\n\n{steps}\n")
            .replace('\n', line_ending(document.text()))
    };
    Item {
        text: write([
            &format!("{}. Use when the user asks for it.", Skill::PLACEHOLDER),
            "Title",
            "The steps.",
        ]),
        snippet: Some(write([
            &format!("${{1:{}}}. Use when ${{2:the user asks for it}}.", Skill::PLACEHOLDER),
            "${3:Title}",
            "$0",
        ])),
        ..Item::new(
            if document.text().starts_with('-') { "--- skill" } else { "skill" },
            ItemKind::Template,
        )
        .documented("The skeleton of a skill.")
    }
}

fn skills(project: &Project, document: &Document) -> Vec<Item> {
    let others = project.index.skills().filter(|skill| *skill.path != document.path);
    let mut skills: Vec<_> = others.collect();
    skills.sort_by_key(|skill| &skill.name);
    skills.dedup_by_key(|skill| &skill.name);
    skills
        .into_iter()
        .map(|skill| {
            Item::new(&skill.name, ItemKind::Skill)
                .documented(escape_markdown(&excerpt(&skill.description, 400)))
        })
        .collect()
}

fn subagents(project: &Project) -> Vec<Item> {
    let own = project.index.subagents().iter().map(|(name, _)| name.as_str());
    let builtin = Targets::ALL.iter().flat_map(|target| target.profile().subagents).copied();
    builtin.chain(own).map(|name| Item::new(name, ItemKind::Value)).collect()
}

/// The part of `text[..offset]` after the last character that is not `is_part`.
fn typed(text: &str, offset: usize, is_part: impl Fn(char) -> bool) -> Span {
    Span::new(text[..offset].trim_end_matches(is_part).len(), offset)
}
