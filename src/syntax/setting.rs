//! Sets one number in a configuration file, and keeps all else as it is.

use jsonc_parser::cst::{CstInputValue, CstRootNode};
use toml_edit::{DocumentMut, Item, Table};

use super::{json, line_ending};

/// `None` if the text is neither empty nor an object in plain JSON.
pub(crate) fn in_json(text: &str, key: &str, number: &str) -> Option<String> {
    let root = CstRootNode::parse(text, &json::PLAIN).ok()?;
    let (object, value) =
        (root.object_value_or_create()?, CstInputValue::Number(number.to_owned()));
    match object.get(key) {
        Some(property) => property.set_value(value),
        None => _ = object.append(key, value),
    }
    Some(root.to_string())
}

/// `keys` are joined by dots. `None` if the text is no TOML, or one of them is not a table.
pub(crate) fn in_toml(text: &str, keys: &str, number: &str) -> Option<String> {
    let mut document: DocumentMut = text.parse().ok()?;
    let (mut keys, mut item) = (keys.split('.'), document.as_item_mut());
    let last = keys.next_back()?;
    for key in keys {
        item = item.as_table_like_mut()?.entry(key).or_insert(Item::Table(Table::new()));
    }
    let (table, mut value) = (item.as_table_like_mut()?, number.parse::<toml_edit::Value>().ok()?);
    match table.get_mut(last).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => _ = table.insert(last, Item::Value(value)),
    }
    // The library writes line feeds, whatever it read.
    Some(document.to_string().replace("\r\n", "\n").replace('\n', line_ending(text)))
}
