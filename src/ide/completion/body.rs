//! Paths, anchors, imports, skills and variables. Ordinary prose gets nothing.

use std::path::Path;

use percent_encoding::percent_decode_str;
use rustc_hash::FxHashSet;

use super::{Item, ItemKind, skills, subagents, typed};
use crate::agents::Quirk;
use crate::agents::expansion::{SKILL_DIR, SKILL_FOLDER_PREFIXES};
use crate::references::ResolveContext;
use crate::references::tasks;
use crate::syntax::text::{escape_markdown, excerpt, fenced, printable};
use crate::syntax::words::is_name_character;
use crate::syntax::{Span, line_at};
use crate::vfs::paths::normalize;
use crate::vfs::{FileKind, FolderEntry};
use crate::workspace::tasks::Task;
use crate::workspace::{Document, Kind, Project};

pub(super) fn complete(
    project: &Project,
    document: &Document,
    offset: usize,
) -> Option<(Span, Vec<Item>)> {
    let text = document.text();
    let line = &text[line_at(text, offset).start..offset];
    let in_block = document.markdown().code_block_at(offset.saturating_sub(1)).is_some();
    if let Some((_, destination)) =
        line.rsplit_once("](").filter(|(_, rest)| !rest.contains([')', ' ', ':']) && !in_block)
    {
        return match destination.split_once('#') {
            Some((file, anchor)) => {
                Some((Span::of(text, anchor), anchors(project, document, file)?))
            }
            None => Some(entries(project, document, document.folder(), destination, "%20")),
        };
    }
    if let Some(tasks) = tasks(project, document, line, offset) {
        return Some(tasks);
    }
    let word = &text[typed(text, offset, |c| !c.is_whitespace() && !"`(\"'*[".contains(c))];
    let name = typed(text, offset, is_name_character);
    let sigil = word.strip_suffix(&text[name]).unwrap_or(word);
    let skill_folder = document.role.skill_folder.as_deref();
    if let Some(path) =
        word.strip_prefix('@').filter(|_| !in_block && !document.role.importers.is_empty())
    {
        return Some(entries(project, document, document.folder(), path, "\\ "));
    }
    if let Some((folder, path)) =
        skill_folder.zip(SKILL_FOLDER_PREFIXES.iter().find_map(|prefix| word.strip_prefix(prefix)))
    {
        return Some(entries(project, document, folder, path, " "));
    }
    let is_plugin_prefix = || {
        document.role.plugin.as_ref().is_some_and(|plugin| {
            sigil.trim_start_matches('/').strip_suffix(':') == Some(&project.plugin_name(plugin))
        })
    };
    let opens_code_span = text[..name.start].ends_with('`')
        && line.matches('`').count() % 2 == 1
        && !line.trim_start().starts_with("``");
    match sigil {
        "$" | "${" => Some((Span::of(text, word), after_dollar(project, document, in_block))),
        "/" if !in_block => Some((name, skills(project, document))),
        "@" if !in_block => {
            Some((name, skills(project, document).into_iter().chain(subagents(project)).collect()))
        }
        "" if opens_code_span && !in_block => {
            let files = paths(project, document, word).1;
            Some((name, files.into_iter().chain(skills(project, document)).collect()))
        }
        _ if is_plugin_prefix() => Some((name, skills(project, document))),
        _ if word.contains('/') && !word.starts_with('/') && !word.contains(':') => {
            Some(paths(project, document, word)).filter(|(_, items)| !items.is_empty())
        }
        _ => None,
    }
}

/// The scripts, targets or recipes for the command that `line` ends in.
fn tasks(
    project: &Project,
    document: &Document,
    line: &str,
    offset: usize,
) -> Option<(Span, Vec<Item>)> {
    let text = document.text();
    let command = match document.markdown().code_block_at(offset.saturating_sub(1)) {
        Some(block) => Some(line).filter(|_| block.may_be_shell())?,
        None => line.rsplit('`').next().filter(|_| line.matches('`').count() % 2 == 1)?,
    };
    let item = |task: Task| {
        let source = project.files.read(&task.file).ok()?;
        let definition = excerpt(source.text().get(task.definition.range())?, 400);
        Some(Item::new(task.name, ItemKind::Value).documented(fenced(&printable(&definition))))
    };
    let offered = tasks::offered(&ResolveContext::of(project, document), Span::of(text, command))?;
    Some((
        typed(text, offset, |c| !c.is_whitespace()),
        offered.into_iter().filter_map(item).collect(),
    ))
}

/// What `path` has reached from each folder that it may start from.
fn paths(project: &Project, document: &Document, path: &str) -> (Span, Vec<Item>) {
    let context = ResolveContext::of(project, document);
    let bases = context.bases().filter(|base| context.is_own(base));
    let mut items: Vec<Item> =
        bases.flat_map(|base| entries(project, document, base, path, " ").1).collect();
    let mut labels = FxHashSet::default();
    items.retain(|item| labels.insert(item.label.clone()));
    (Span::of(document.text(), path.rsplit('/').next().unwrap_or(path)), items)
}

/// What the folder holds that `path` has reached from `base`. A space is written as `space`.
fn entries(
    project: &Project,
    document: &Document,
    base: &Path,
    path: &str,
    space: &str,
) -> (Span, Vec<Item>) {
    let (reached, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    let folder = normalize(
        &base.join(&*percent_decode_str(reached.trim_start_matches('/')).decode_utf8_lossy()),
    );
    let item = |entry: FolderEntry| {
        let found = entry.name.into_string().ok().filter(|found| {
            (name.starts_with('.') || !found.starts_with('.'))
                && folder.join(found) != document.path
        })?;
        let item = if entry.kind == FileKind::Folder {
            Item::new(found + "/", ItemKind::Folder)
        } else {
            Item::new(found, ItemKind::File)
        };
        Some(Item { text: item.label.replace(' ', space), ..item })
    };
    (
        Span::of(document.text(), name),
        project.files.entries(&folder).into_iter().filter_map(item).collect(),
    )
}

fn anchors(project: &Project, document: &Document, file: &str) -> Option<Vec<Item>> {
    let items = |target: &Document| {
        target
            .markdown()
            .anchors()
            .map(|(slug, heading)| {
                Item::new(slug, ItemKind::Anchor).documented(escape_markdown(&heading.title))
            })
            .collect()
    };
    if file.is_empty() {
        return Some(items(document));
    }
    Some(items(
        &project
            .any_document(&normalize(
                &document.folder().join(&*percent_decode_str(file).decode_utf8_lossy()),
            ))
            .ok()?,
    ))
}

fn after_dollar(project: &Project, document: &Document, in_block: bool) -> Vec<Item> {
    let variable =
        |label: String, meaning: &str| Item::new(label, ItemKind::Variable).documented(meaning);
    let role = &document.role;
    let mut items = Vec::new();
    let expansion = role.targets.expansion().filter(|_| role.kind.is_invocable());
    if expansion.is_some() || role.kind.facts().takes_arguments {
        items.push(variable("$ARGUMENTS".to_owned(), "All that follows the command's name."));
    }
    if let Some(expansion) = expansion {
        let declared = document.fields().map(expansion.declared_arguments).unwrap_or_default();
        items.extend(
            declared
                .into_iter()
                .map(|name| variable(format!("${name}"), "Declared under `arguments`.")),
        );
        let applies = |name: &str, only_in_plugins: bool| {
            (role.plugin.is_some() || !only_in_plugins)
                && (name != SKILL_DIR || role.kind == Kind::Skill)
        };
        let known =
            expansion.variables.iter().filter(|known| applies(known.name, known.only_in_plugins));
        items.extend(known.map(|known| variable(format!("${{{}}}", known.name), known.meaning)));
    }
    if role.targets.any_with(Quirk::DollarMentions) && !in_block {
        items.extend(skills(project, document).into_iter().map(|skill| {
            Item::new(format!("${}", skill.label), ItemKind::Skill).documented(skill.documentation)
        }));
    }
    items
}
