//! Hover: what a field means, what agents make of a description, and what a file costs.

use std::fmt::Write;
use std::path::Path;

use super::navigation::{Symbol, symbol_at};
use super::{globs, hints, own_config, show_tokens};
use crate::agents::fields::{Cost, Field, Shape};
use crate::agents::{Environment, Model, Quirk, Target, Targets};
use crate::cost::Tokens;
use crate::syntax::text::{escape_markdown, excerpt, fenced, printable, some_of};
use crate::syntax::{Node, Span, Type, lines, toml};
use crate::workspace::{Document, Kind, Project};

/// Longer than any description that an agent lists whole and a person would read.
const SHOWN_CHARACTERS: usize = 2000;
const SHOWN_LINES: usize = 20;

/// The range that the text is about, and the text in Markdown.
pub(crate) fn hover(
    project: &Project,
    document: &Document,
    offset: usize,
) -> Option<(Span, String)> {
    let described = document.kind().format().zip(document.fields());
    if let Some((span, field)) =
        described.and_then(|(format, root)| key_at(format.shape(), root, offset))
    {
        return Some((span, field_help(document, &field)));
    }
    if let Some(matches) = globs::hover(project, document, offset) {
        return Some(matches);
    }
    let listed = ["description", "when_to_use"]
        .into_iter()
        .filter_map(|key| document.field(key))
        .find(|entry| entry.value.span.touches(offset));
    if let Some(entry) = listed.filter(|_| document.kind().is_invocable()) {
        return Some((entry.value.span, listing(project, document)));
    }
    let (span, symbol) = symbol_at(project, document, offset)
        .unwrap_or((document.first_line(), Symbol::File(document.path.clone())));
    let text = match symbol {
        Symbol::Skill(skill) => summary(project, &skill.path)?,
        Symbol::Subagent(path) => summary(project, &path)?,
        Symbol::File(path) if span.touches(offset) => {
            summary(project, &path).or_else(|| contents(project, &path))?
        }
        Symbol::File(_) => return None,
        Symbol::Task(path, definition) => {
            let source = project.files.read(&path).ok()?;
            let shown = lines(source.text().get(definition.range())?).take(SHOWN_LINES);
            let shown: Vec<_> = shown
                .map(|line| {
                    printable(
                        &line[..line.floor_char_boundary(SHOWN_CHARACTERS)].replace('\t', "    "),
                    )
                    .into_owned()
                })
                .collect();
            format!(
                "**{}**\n\n{}",
                escape_markdown(&project.show(&path)),
                fenced(&shown.join("\n"))
            )
        }
        Symbol::Heading(path, slug) => {
            let target = project.any_document(&path).ok()?;
            let heading = target.markdown().heading_with_anchor(&slug)?;
            let tokens = Tokens::of(&project.config.tokenizer, &target.text()[heading.section]);
            let whole = hints::whole_file(project, &target).label;
            format!(
                "**{}**: {}\n\n{}: {whole}",
                escape_markdown(&heading.title),
                show_tokens(project, document, tokens),
                escape_markdown(&project.show(&path))
            )
        }
    };
    Some((span, text))
}

/// In the text of a skill-lsp.toml.
pub(crate) fn in_own_config(text: &str, offset: usize) -> Option<(Span, String)> {
    let (span, field) = key_at(*own_config::SHAPE, &toml::parse(text).root?, offset)?;
    Some((span, plain_help(&field)))
}

/// The key at `offset`, if a table names it or says what any key in its map takes.
fn key_at(shape: Shape, node: &Node, offset: usize) -> Option<(Span, Field)> {
    if let Some(item) = shape.item().filter(|_| node.ty() == Type::List) {
        return node.items().iter().find_map(|node| key_at(item.shape, node, offset));
    }
    let keys = shape.keys_in(node)?;
    node.entries().iter().find_map(|entry| {
        let field = keys.get(&entry.key).filter(|field| !matches!(field.shape, Shape::Nothing))?;
        if !entry.key_span.touches(offset) {
            return key_at(field.shape, &entry.value, offset);
        }
        (field.name != "*" || !field.shape.values().is_empty()).then_some((entry.key_span, *field))
    })
}

/// The key, what it takes, and our line on it if there is one.
pub(super) fn plain_help(field: &Field) -> String {
    let name =
        if field.name == "*" { "Each key here".to_owned() } else { format!("**{}**", field.name) };
    let items = field.shape.item().filter(|_| !field.shape.takes(Type::Text));
    let each = items.filter(|item| !item.shape.values().is_empty() || item.shape.takes(Type::Text));
    let each = each.map(|item| match item.shape {
        Shape::Tools => ", each a tool rule".to_owned(),
        shape => format!(", each {}", shape.expected()),
    });
    let help =
        format!("{name}: {}{}\n\n{}", field.shape.expected(), each.unwrap_or_default(), field.doc);
    help.trim_end().to_owned()
}

/// What the file's agent does about a wrong value, if that costs more than the key.
fn cost_of_mistake(document: &Document, field: &Field) -> Option<String> {
    let (kind, agent) = (document.kind(), document.kind().owner()?);
    let wrong = Type::ALL.into_iter().filter(|&ty| ty != Type::Null && !field.shape.takes(ty));
    let cost = wrong.map(|ty| field.cost(ty)).max().filter(|&cost| cost >= Cost::File)?;
    kind.configuration()
        .map(|_| format!("With a wrong value, {agent} {}.", kind.whole_effect(cost)))
}

pub(super) fn field_help(document: &Document, field: &Field) -> String {
    // What a manifest's field takes is seldom one type, so its text says it.
    if document.kind().facts().is_manifest {
        return format!("**{}**\n\n{}", field.name, field.doc);
    }
    let mut help = plain_help(field);
    if field.is_ignored {
        return help + "\n\nIt is ignored in this kind of file.";
    }
    if document.kind().configuration().is_some() {
        let place = field.is_personal.then(|| "It is read only in the home folder.".to_owned());
        return [help]
            .into_iter()
            .chain(place)
            .chain(cost_of_mistake(document, field))
            .collect::<Vec<_>>()
            .join("\n\n");
    }
    let targets = document.role.targets;
    let honouring = field
        .readers(if field.honoured_by.is_some() {
            Targets::usual().union(targets)
        } else {
            targets
        })
        .without(Target::Spec)
        .lacking(Quirk::ValidatesUploads);
    if !honouring.is_empty() {
        let is_owned = document.kind().owner().is_some();
        let names = if is_owned { honouring.as_documented() } else { honouring.to_string() };
        _ = write!(help, "\n\nHonoured by {names}.");
        let ignoring =
            targets.without(honouring).without(Target::Spec).lacking(Quirk::ValidatesUploads);
        if !ignoring.is_empty() {
            _ = write!(help, " Ignored by {ignoring}.");
        }
    }
    help
}

/// A file's name, description and cost.
fn summary(project: &Project, path: &Path) -> Option<String> {
    let document =
        project.any_document(path).ok().filter(|document| !document.text().contains('\0'))?;
    let name = document.field_text("name").map_or_else(|| project.show(path), str::to_owned);
    let description = document
        .field_text("description")
        .map(|text| escape_markdown(&excerpt(text, SHOWN_CHARACTERS)) + "\n\n");
    Some(format!(
        "**{}**\n\n{}{}",
        escape_markdown(&excerpt(&name, 200)),
        description.unwrap_or_default(),
        hints::whole_file(project, &document).label
    ))
}

/// A folder's place and its first few entries.
fn contents(project: &Project, folder: &Path) -> Option<String> {
    let entries = project.files.entries(folder);
    let names: Vec<_> =
        entries.iter().map(|entry| escape_markdown(&entry.name.to_string_lossy())).collect();
    (!names.is_empty()).then(|| {
        format!(
            "**{}/**\n\n{}",
            escape_markdown(&project.show(folder)),
            some_of(&names, SHOWN_LINES)
        )
    })
}

/// The line that each target gives its model, or why it gives none.
fn listing(project: &Project, document: &Document) -> String {
    let mut text = String::new();
    for (agent, model) in document.role.targets.models() {
        let (entry, remark) = listed_by(project, document, agent, model);
        _ = write!(
            text,
            "**{agent}** {}: {}\n\n",
            model.limits().version,
            printable(&remark).replace('<', "&lt;").replace('[', "\\[")
        );
        if !entry.is_empty() {
            let lines: Vec<_> = entry.lines().map(printable).collect();
            _ = write!(text, "{}\n\n", fenced(&lines.join("\n")));
        }
    }
    if text.is_empty() {
        format!("What {} lists has not been observed.", document.role.targets.agents())
    } else {
        text
    }
}

fn listed_by(
    project: &Project,
    document: &Document,
    agent: Target,
    model: &dyn Model,
) -> (String, String) {
    if let Some(reason) = document.role.miss(project, agent, &document.path) {
        return (String::new(), format!("not found, because {reason}."));
    }
    let plugin = document.role.plugin.iter().flat_map(|plugin| project.index.files_under(plugin));
    let manifests = plugin
        .filter(|file| file.role.kind.facts().is_manifest)
        .map(|file| file.path.to_path_buf());
    let library: Vec<_> = manifests.chain([document.path.clone()]).collect();
    let folder = document.role.working_folder(project, &document.path);
    let library = if document.kind() == Kind::Skill || document.role.plugin.is_some() {
        &library[..]
    } else {
        &[]
    };
    let real = project.files.real_path(&document.path);
    let is_this = |path: &Path| {
        path == document.path
            || path.ends_with(real.file_name().unwrap_or_default())
                && project.files.real_path(path) == real
    };
    let skills =
        model.skills(&Environment { library, ..project.environment(agent, folder) }).skills;
    match skills.into_iter().find(|skill| skill.path.as_deref().is_some_and(is_this)) {
        Some(skill) => (
            skill.entry,
            skill.reason.map_or_else(
                || "listed whole.".to_owned(),
                |reason| format!("{}, because {reason}.", skill.status.label()),
            ),
        ),
        None => (String::new(), "not found here.".to_owned()),
    }
}
