//! Where the cursor stands in YAML, JSON or TOML that may not parse.

use super::brackets::{self, Language};
use crate::agents::Syntax;
use crate::syntax::frontmatter::{Closer, split_key};
use crate::syntax::{Span, line_at, lines};
use crate::workspace::Document;

pub(super) struct Cursor<'a> {
    pub offset: usize,
    /// The keys from the root down. Lists add nothing.
    pub path: Vec<&'a str>,
    /// Whether it is after `key:`, rather than where a key or a list item starts.
    pub is_in_value: bool,
    /// Whether it is between the brackets of a header in TOML.
    pub is_in_header: bool,
    /// The other keys of the map that it is in, each with the first word of its value.
    pub beside: Vec<(&'a str, &'a str)>,
}

pub(super) fn in_fields(document: &Document, offset: usize) -> Option<Cursor<'_>> {
    let text = document.text();
    if document.kind().is_json() {
        return brackets::cursor(Language::Json, text, offset);
    }
    if document.kind().syntax() == Syntax::Toml {
        return brackets::cursor(Language::Toml, text, offset);
    }
    let start = match &document.frontmatter {
        _ if document.kind().syntax() == Syntax::Yaml => 0,
        Some(block) if offset < block.content.start => return None,
        Some(block) if block.closer == Closer::Missing => {
            let between = Span::new(block.content.end, line_at(text, offset).start);
            Some(block.content.start)
                .filter(|_| text[between].trim().is_empty() && offset > block.opener.end)?
        }
        Some(block) if offset < block.content.end => block.content.start,
        _ => return None,
    };
    let cursor = in_yaml(&text[start..offset], offset)?;
    let end = document.frontmatter.as_ref().map_or(text.len(), |block| block.content.end);
    Some(Cursor { beside: beside(&text[start..end.max(offset)], offset - start), ..cursor })
}

/// The keys that are indented as the line at `offset` is, within its map.
fn beside(block: &str, offset: usize) -> Vec<(&str, &str)> {
    let line = line_at(block, offset);
    let (indent, _) = without_indent(&block[line]);
    let starts_item =
        |line: &str| line.trim_start().starts_with("- ") && without_indent(line).0 == indent;
    let is_inside = |line: &&str| line.trim().is_empty() || without_indent(line).0 >= indent;
    let mut is_past_start = starts_item(&block[line]);
    let above: Vec<&str> = lines(&block[..line.start]).collect();
    let above = above.into_iter().rev().take_while(is_inside);
    let above = above.take_while(|line| !std::mem::replace(&mut is_past_start, starts_item(line)));
    let below = lines(&block[line.end..]).take_while(|line| is_inside(line) && !starts_item(line));
    let own = above.chain(below).map(without_indent).filter(|&(depth, _)| depth == indent);
    own.filter_map(|(_, rest)| split_key(rest))
        .map(|(key, value)| (key, value.trim().trim_matches(['"', '\''])))
        .collect()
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
    Some(Cursor { offset, path, is_in_value, is_in_header: false, beside: Vec::new() })
}

/// A list's dash counts as indentation.
fn without_indent(line: &str) -> (usize, &str) {
    let rest = line.trim_start();
    let rest = rest.strip_prefix("- ").map_or(rest, str::trim_start);
    (line.len() - rest.len(), rest)
}
