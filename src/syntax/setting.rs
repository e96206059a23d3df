//! Sets one value in a configuration file, and keeps all else as it is.

use std::path::Path;

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstRootNode};
use toml_edit::{Array, DocumentMut, Item, Table};

use super::{json, line_ending};

#[derive(Clone, Copy)]
pub(crate) enum NewValue<'a> {
    /// As it is written.
    Number(&'a str),
    Strings(&'a [String]),
}

/// The text of the JSON or TOML file at `path`, which may be empty, with `value` under `keys`.
/// `None` if it does not parse, or something other than a map is in the way.
pub(crate) fn with_value(
    path: &Path,
    text: &str,
    keys: &[&str],
    value: NewValue<'_>,
) -> Option<String> {
    let set = if path.extension().is_some_and(|it| it == "toml") { in_toml } else { in_json };
    let (last, way) = keys.split_last()?;
    set(text, way, last, value)
}

fn in_json(text: &str, way: &[&str], key: &str, value: NewValue<'_>) -> Option<String> {
    let root =
        CstRootNode::parse(text, &ParseOptions { allow_comments: true, ..json::PLAIN }).ok()?;
    let top = root.object_value_or_create()?;
    let map = way.iter().try_fold(top, |map, key| map.object_value_or_create(key))?;
    let value = match value {
        NewValue::Number(number) => CstInputValue::Number(number.to_owned()),
        NewValue::Strings(all) => {
            CstInputValue::Array(all.iter().cloned().map(CstInputValue::String).collect())
        }
    };
    match map.get(key) {
        Some(entry) => entry.set_value(value),
        None => _ = map.append(key, value),
    }
    Some(root.to_string())
}

fn in_toml(text: &str, way: &[&str], key: &str, value: NewValue<'_>) -> Option<String> {
    let mut document: DocumentMut = text.parse().ok()?;
    let table = way.iter().try_fold(document.as_item_mut(), |item, key| {
        Some(item.as_table_like_mut()?.entry(key).or_insert(Item::Table(Table::new())))
    })?;
    let mut value: toml_edit::Value = match value {
        NewValue::Number(number) => number.parse().ok()?,
        NewValue::Strings(all) => all.iter().collect::<Array>().into(),
    };
    let item = table.get_mut(key)?;
    *value.decor_mut() = item.as_value().map(|old| old.decor().clone()).unwrap_or_default();
    *item = Item::Value(value);
    // The library writes line feeds, whatever it read.
    Some(document.to_string().replace("\r\n", "\n").replace('\n', line_ending(text)))
}
