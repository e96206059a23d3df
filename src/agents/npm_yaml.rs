//! Where the npm package `yaml` differs from our parser. Most agents in JavaScript use it.

use super::stand_ins::{hide, is_unprintable, reveal};
use crate::syntax::{Edit, Node, Span, Type, apply_edits, line_at, lines, yaml};

/// Each mistake costs one more parse, so a block with more counts as refused.
const MAX_MISTAKES: usize = 16;

/// The root of a block that it accepts. No character is unprintable for it.
pub(super) fn parse(block: &str) -> Option<Node> {
    let disguised = |c| if c == '\0' || is_unprintable(c) { hide(c) } else { c };
    let (mut text, mut last_line) = (block.chars().map(disguised).collect::<String>(), None);
    for _ in 0..=MAX_MISTAKES {
        let tree = yaml::parse_strictly(&text, Span::at(0, text.len()));
        let Some(error) = tree.error else {
            let mut root = tree.root.filter(|root| is_sound(&text, root))?;
            reveal(&mut root);
            return Some(root);
        };
        let line = line_at(&text, error.offset);
        if last_line.replace(line.start) == Some(line.start) {
            return None;
        }
        text = apply_edits(&text, &[forgiven(&text, line)?]);
    }
    None
}

/// A closing bracket may stand right below its key, and a list may be a key in a field's own line.
fn forgiven(text: &str, line: Span) -> Option<Edit> {
    if matches!(text[line].trim(), "]" | "}") {
        return Some(Edit::insert(line.start, " "));
    }
    let (_, value) = text[line].split_once(": [")?;
    let rest = value.split_once(']')?.1;
    (rest.starts_with(": ") && !rest[1..].contains(": "))
        .then(|| Edit::delete(Span::of(text, rest)))
}

fn is_sound(text: &str, root: &Node) -> bool {
    let tabbed = lines(text).filter_map(yaml::tab_indent).map(|indent| Span::of(text, indent));
    root.duplicates().is_empty() && yaml::outside_values(text, root, tabbed).is_empty()
}

pub(super) fn string(node: &Node) -> Option<&str> {
    node.text().filter(|_| node.ty() == Type::Text)
}

pub(super) fn boolean(node: &Node) -> Option<bool> {
    let text = node.text().filter(|_| node.ty() == Type::Bool)?;
    Some(text.eq_ignore_ascii_case("true"))
}
