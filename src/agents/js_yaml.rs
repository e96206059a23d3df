//! Where js-yaml, the parser in OpenCode and Gemini CLI, differs from ours.

use std::borrow::Cow;

use crate::syntax::{Node, Span, Style, Type, lines, yaml};

/// The root of a block that js-yaml accepts.
pub(super) fn parse(block: &str) -> Option<Node> {
    if block.contains(|c: char| c.is_control() && !"\t\n\r\u{85}".contains(c)) {
        return None;
    }
    let block = without_tab_indents(block);
    let root = yaml::parse(&block, Span::at(0, block.len())).root?;
    let mut has_unknown_tag = false;
    root.walk(&mut |node| has_unknown_tag |= node.tagged);
    (!has_unknown_tag && root.duplicates().is_empty()).then_some(root)
}

/// The value if it is a string. An unquoted date is not.
pub(super) fn string(node: &Node) -> Option<&str> {
    let is_date = node.style() == Some(Style::Plain) && node.text().is_some_and(yaml::is_timestamp);
    node.text().filter(|_| node.ty() == Type::Text && !is_date)
}

/// js-yaml reads a line that starts with a tab as not indented at all.
fn without_tab_indents(block: &str) -> Cow<'_, str> {
    if !block.contains("\n\t") {
        return Cow::Borrowed(block);
    }
    lines(block)
        .flat_map(|line| [if line.starts_with('\t') { line.trim_start() } else { line }, "\n"])
        .collect()
}
