//! Characters that an agent's YAML parser takes and ours refuses. They pass through ours in
//! private-use disguise.

use crate::syntax::{Node, Value};

const PRIVATE_PLANE: u32 = 0x10_0000;

/// Whether YAML forbids the character, at least at the start of a value. Few agents take a NUL,
/// so that is left to them.
pub(super) fn is_unprintable(c: char) -> bool {
    match c {
        '\0' | '\t' | '\n' | '\r' | '\u{85}' => false,
        '\u{feff}' | '\u{fffe}' | '\u{ffff}' => true,
        _ => c.is_control(),
    }
}

pub(super) fn hide(c: char) -> char {
    char::from_u32(PRIVATE_PLANE + u32::from(c)).unwrap_or(c)
}

/// The character that `c` stands in for.
pub(super) fn hidden(c: char) -> Option<char> {
    let hidden = char::from_u32(u32::from(c).checked_sub(PRIVATE_PLANE)?)?;
    (is_unprintable(hidden) || matches!(hidden, ',' | '\0')).then_some(hidden)
}

/// Undoes [`hide`] in every value below `node`.
pub(super) fn reveal(node: &mut Node) {
    match &mut node.value {
        Value::Scalar(text, _) => *text = text.chars().map(|c| hidden(c).unwrap_or(c)).collect(),
        Value::List(items) => items.iter_mut().for_each(reveal),
        Value::Map(entries) => entries.iter_mut().for_each(|entry| reveal(&mut entry.value)),
    }
}
