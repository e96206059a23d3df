//! Paths in a manifest: only what the field takes, written as the agent wants it.

use serde_json::{Value, json};

use super::cursor::Cursor;
use super::{Item, ItemKind};
use crate::agents::manifests::NamedPath;
use crate::syntax::{Node, Span, json, line_at};
use crate::vfs::paths::normalize;
use crate::vfs::{FileKind, FolderEntry};
use crate::workspace::{Document, Project};

pub(super) fn complete(
    project: &Project,
    document: &Document,
    cursor: &Cursor<'_>,
) -> Option<(Span, Vec<Item>)> {
    let packaging = document.kind().facts().packaging.filter(|_| cursor.is_in_value)?;
    let text = document.text();
    let before = &text[line_at(text, cursor.offset).start..cursor.offset];
    let (_, typed) =
        before.rsplit_once('"').filter(|_| !before.matches('"').count().is_multiple_of(2))?;
    let stand_in = document.fields().is_none().then(|| only_field(&cursor.path, typed)).flatten();
    let mut paths =
        packaging.paths(&document.path, stand_in.as_ref().or(document.fields())?).into_iter();
    let NamedPath { base, prefix, suffix, takes_folders, .. } =
        paths.find(|path| stand_in.is_some() || path.node.span.contains(cursor.offset))?;
    let (reached, name) = typed.split_at(typed.rfind('/').map_or(0, |slash| slash + 1));
    let start = if reached.is_empty() { prefix } else { "" };
    let item = |entry: FolderEntry| {
        let found = entry
            .name
            .into_string()
            .ok()
            .filter(|found| !found.starts_with('.') || name.len() > 1)?;
        let (label, kind) = match entry.kind {
            FileKind::Folder if takes_folders => (format!("{start}{found}"), ItemKind::Folder),
            FileKind::Folder => (format!("{start}{found}/"), ItemKind::Folder),
            FileKind::File => (
                format!("{start}{found}"),
                suffix.filter(|&end| found.ends_with(end)).and(Some(ItemKind::File))?,
            ),
        };
        let text = label.replace('\\', "\\\\").replace('"', "\\\"");
        Some(Item { text, ..Item::new(label, kind) })
    };
    let entries = project.files.entries(&normalize(&base.join(reached)));
    Some((Span::of(text, name), entries.into_iter().filter_map(item).collect()))
}

/// A manifest with nothing but the field at the cursor, for one that does not parse just now.
fn only_field(keys: &[&str], typed: &str) -> Option<Node> {
    let nested = keys.iter().rev().fold(Value::from(typed), |value, &key| json!({key: value}));
    json::parse(&nested.to_string()).root
}
