//! Where the cursor stands in YAML or JSON that may not parse.

use crate::syntax::frontmatter::{Closer, split_key};
use crate::syntax::{Span, line_at, lines};
use crate::workspace::{Document, Kind};

pub(super) struct Cursor<'a> {
    pub offset: usize,
    /// The keys from the root down. Lists add nothing.
    pub path: Vec<&'a str>,
    /// Whether it is after `key:`, rather than where a key or a list item starts.
    pub is_in_value: bool,
}

pub(super) fn in_fields(document: &Document, offset: usize) -> Option<Cursor<'_>> {
    let text = document.text();
    if document.kind().is_json() {
        return Some(in_json(text, offset));
    }
    let start = match &document.frontmatter {
        _ if document.kind() == Kind::CodexPolicy => 0,
        Some(block) if offset < block.content.start => return None,
        Some(block) if block.closer == Closer::Missing => {
            let between = Span::new(block.content.end, line_at(text, offset).start);
            Some(block.content.start)
                .filter(|_| text[between].trim().is_empty() && offset > block.opener.end)?
        }
        Some(block) if offset < block.content.end => block.content.start,
        _ => return None,
    };
    in_yaml(&text[start..offset], offset)
}

fn in_yaml(before: &str, offset: usize) -> Option<Cursor<'_>> {
    let line = line_at(before, before.len());
    let (mut indent, rest) = without_indent(&before[line]);
    if rest.starts_with('#') {
        return None;
    }
    let mut path = Vec::from_iter(split_key(rest).map(|(key, _)| key));
    let is_in_value = !path.is_empty();
    for above in lines(&before[..line.start]).collect::<Vec<_>>().into_iter().rev() {
        let (depth, rest) = without_indent(above);
        if depth < indent && !rest.is_empty() && !rest.starts_with('#') {
            let (key, value) = split_key(rest)?;
            // Under a key that has a value, this line only continues that value.
            path.push(Some(key).filter(|_| matches!(value.trim(), "" | "["))?);
            indent = depth;
        }
    }
    path.reverse();
    Some(Cursor { offset, path, is_in_value })
}

/// A list's dash counts as indentation.
fn without_indent(line: &str) -> (usize, &str) {
    let rest = line.trim_start();
    let rest = rest.strip_prefix("- ").map_or(rest, str::trim_start);
    (line.len() - rest.len(), rest)
}

fn in_json(text: &str, offset: usize) -> Cursor<'_> {
    // For each open bracket: whether it is an object's, and the key whose value is being written.
    let mut open: Vec<(bool, Option<&str>)> = Vec::new();
    let mut last_string = "";
    let mut characters = text[..offset].char_indices();
    while let Some((at, c)) = characters.next() {
        match (c, open.last_mut()) {
            ('{' | '[', _) => open.push((c == '{', None)),
            ('}' | ']', _) => _ = open.pop(),
            (':', Some((_, key))) => *key = Some(last_string),
            (',', Some((_, key))) => *key = None,
            ('"', _) => {
                let mut is_escaped = false;
                let mut closes =
                    |c: char| !std::mem::replace(&mut is_escaped, c == '\\') && c == '"';
                last_string = &text
                    [at + 1..characters.find(|&(_, c)| closes(c)).map_or(offset, |(end, _)| end)];
            }
            _ => {}
        }
    }
    let is_in_value = open.last().is_none_or(|&(is_object, key)| !is_object || key.is_some());
    Cursor { offset, path: open.into_iter().filter_map(|(_, key)| key).collect(), is_in_value }
}
