//! Where js-yaml, the parser in OpenCode and Gemini CLI, differs from ours.

use std::borrow::Cow;

use super::stand_ins::{hidden, hide, is_unprintable, reveal};
use crate::syntax::frontmatter::split_key;
use crate::syntax::{Edit, Node, Span, Style, Type, apply_edits, indent_of, line_at, lines, yaml};

/// Each mistake costs one more parse, so a block with more counts as refused.
const MAX_MISTAKES: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    /// Also takes tabs before a key, empty entries in brackets, and two fields on one line.
    Loose,
    Strict,
}

/// The root of a block that js-yaml accepts.
pub(super) fn parse(block: &str, dialect: Dialect) -> Option<Node> {
    let block = block.strip_prefix('\u{feff}').unwrap_or(block);
    let mut text = without_tab_indents(block);
    let is_disguised = block.contains(is_unprintable);
    if is_disguised {
        text = text.chars().map(|c| if is_unprintable(c) { hide(c) } else { c }).collect();
    }
    let (text, mut root) = past_mistakes(text, dialect)?;
    if dialect == Dialect::Strict && has_tab_before_entry(block, &text, &root) {
        return None;
    }
    let mut is_sound = root.duplicates().is_empty();
    root.walk(&mut |node| is_sound &= !node.tagged && (!is_disguised || is_readable(&text, node)));
    if is_disguised {
        reveal(&mut root);
    }
    is_sound.then_some(root)
}

/// The text with each mistake that js-yaml forgives fixed, and its root.
fn past_mistakes(mut text: Cow<'_, str>, dialect: Dialect) -> Option<(Cow<'_, str>, Node)> {
    for _ in 0..=MAX_MISTAKES {
        let tree = yaml::parse(&text, Span::at(0, text.len()));
        let Some(error) = tree.error else { return Some((text, tree.root?)) };
        text = apply_edits(&text, &[forgiven(&text, error.offset, dialect)?]).into();
    }
    None
}

/// The value if it is a string. An unquoted date is not.
pub(super) fn string(node: &Node) -> Option<&str> {
    let is_date = node.style() == Some(Style::Plain) && node.text().is_some_and(yaml::is_timestamp);
    node.text().filter(|_| node.ty() == Type::Text && !is_date)
}

/// For js-yaml, a line's indentation ends at its first tab.
fn without_tab_indents(block: &str) -> Cow<'_, str> {
    if !block.contains('\t') {
        return Cow::Borrowed(block);
    }
    lines(block)
        .flat_map(|line| {
            let spaces = &line[..line.len() - line.trim_start_matches(' ').len()];
            let rest = line.trim_start_matches([' ', '\t']);
            // Other tabs may be the text of a block scalar.
            let is_indent =
                spaces.is_empty() || rest.starts_with("- ") || split_key(rest).is_some();
            if is_indent && !rest.is_empty() { [spaces, rest, "\n"] } else { [line, "", "\n"] }
        })
        .collect()
}

/// The edit after which our parser reads the mistake at `offset` as js-yaml does.
fn forgiven(text: &str, offset: usize, dialect: Dialect) -> Option<Edit> {
    const VALUE_ENDS: [char; 4] = ['"', '\'', ']', '}'];
    let (before, after) = text.split_at(offset);
    let last = before.trim_end().chars().next_back()?;
    let line = before.get(line_at(text, offset).start..)?;
    let (indent, field) = line.split_at(line.len() - line.trim_start_matches(' ').len());
    let ends_a_field = !field.is_empty() && !field.starts_with("- ");
    let insertion = match after.chars().next()? {
        '#' if before.ends_with(VALUE_ENDS) => " ".to_owned(),
        _ if dialect == Dialect::Strict => return None,
        ',' if "[{,".contains(last) => "~".to_owned(),
        '?' if ends_a_field && last == ':' => format!("\n{indent}"),
        next if ends_a_field && VALUE_ENDS.contains(&last) && next != ':' => format!("\n{indent}"),
        _ => return None,
    };
    Some(Edit::insert(offset, insertion))
}

/// `text` is `block` as it was parsed, line for line.
fn has_tab_before_entry(block: &str, text: &str, root: &Node) -> bool {
    let tabbed = lines(block).zip(lines(text)).filter(|(line, _)| yaml::tab_indent(line).is_some());
    let indents = tabbed.map(|(_, line)| Span::of(text, indent_of(line)));
    !yaml::outside_values(text, root, indents).is_empty()
}

/// An ASCII control passes only in a comment, and any other unprintable character in quotes too.
fn is_readable(text: &str, node: &Node) -> bool {
    let is_refused = |written: &str| {
        let passes = |c: char| c == '\u{feff}' || written.starts_with(['"', '\'']) && c >= ' ';
        written.chars().filter_map(hidden).any(|c| !passes(c))
    };
    let value = node.style().map(|_| node.span);
    let keys = node.entries().iter().map(|entry| entry.key_span);
    !keys.chain(value).any(|span| is_refused(&text[span]))
}
