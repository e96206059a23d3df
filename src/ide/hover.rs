//! Hover: what a field means, what agents make of a description, and what a file costs.

use std::fmt::Write;
use std::path::Path;

use super::navigation::{Symbol, symbol_at};
use super::{globs, hints, show_tokens};
use crate::agents::fields::{Field, Table};
use crate::agents::{Environment, Model, Quirk, Target};
use crate::cost::Tokens;
use crate::syntax::text::{escape_markdown, excerpt, fenced, printable, some_of};
use crate::syntax::{Span, lines};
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
    let tables = document.tables();
    if let Some((entry, field)) =
        tables.iter().flat_map(Table::known).find(|(entry, _)| entry.key_span.touches(offset))
    {
        return Some((entry.key_span, field_help(document, field)));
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

pub(super) fn field_help(document: &Document, field: &Field) -> String {
    // What a manifest's field takes is seldom one type, so its text says it.
    if document.kind().facts().is_manifest {
        return format!("**{}**\n\n{}", field.name, field.doc);
    }
    let mut help = format!("**{}**: {}\n\n{}", field.name, field.shape.expected(), field.doc);
    if field.is_ignored {
        return help + "\n\nIt is ignored in this kind of file.";
    }
    let targets = document.role.targets;
    let honouring =
        field.honoured_by.unwrap_or(targets).without(Target::Spec).lacking(Quirk::ValidatesUploads);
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
