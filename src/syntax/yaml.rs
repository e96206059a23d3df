//! Folds `granit-parser`'s events into a [`Tree`], and writes scalars back.

use std::collections::BTreeMap;

use granit_parser::{ErrorKind, Event, Options, Parser, ScalarStyle, Tag};
use rustc_hash::FxHashMap;

use super::{
    Entry, MAX_FRONTMATTER_BYTES, MAX_NESTING, Node, Span, Style, SyntaxError, Tree, Type, Value,
};

/// How many bytes and nodes anchors and aliases may copy in one document.
const MAX_COPIED: usize = 4 * MAX_FRONTMATTER_BYTES;

/// Parses `source[span]`. Ranges are relative to `source`.
pub(crate) fn parse(source: &str, span: Span) -> Tree {
    parse_with(source, span, Options::default())
}

/// Like [`parse`], but continuation lines must be indented as the YAML specification says.
pub(crate) fn parse_strictly(source: &str, span: Span) -> Tree {
    let mut options = Options::default();
    options.strict_indentation = true;
    parse_with(source, span, options)
}

/// The first line that [`parse`] takes and [`parse_strictly`] does not.
pub(crate) fn unindented_line(source: &str, span: Span) -> Option<Span> {
    let error = parse_strictly(source, span).error?;
    parse(source, span)
        .error
        .is_none()
        .then(|| super::line_at(source, error.offset).trimmed(source))
}

/// The indentation of a line, if it has a tab and the line is neither blank nor a comment.
pub(crate) fn tab_indent(line: &str) -> Option<&str> {
    let rest = line.trim_start_matches([' ', '\t']);
    let indent = &line[..line.len() - rest.len()];
    (indent.contains('\t') && !rest.is_empty() && !rest.starts_with('#')).then_some(indent)
}

/// Those of `indents` that end in no scalar and between no brackets.
pub(crate) fn outside_values(
    source: &str,
    root: &Node,
    indents: impl Iterator<Item = Span>,
) -> Vec<Span> {
    outside(root, indents, |node| {
        node.style().is_some() || source[node.span].starts_with(['[', '{'])
    })
}

/// Those of `indents` that end in no node for which `counts` holds.
pub(crate) fn outside(
    root: &Node,
    indents: impl Iterator<Item = Span>,
    counts: impl Fn(&Node) -> bool,
) -> Vec<Span> {
    let mut by_end: BTreeMap<usize, Span> = indents.map(|indent| (indent.end, indent)).collect();
    root.walk(&mut |node| {
        if !by_end.is_empty() && counts(node) {
            by_end.extract_if(node.span.start..node.span.end, |_, _| true).for_each(drop);
        }
    });
    by_end.into_values().collect()
}

/// `text` as a double-quoted scalar.
pub(crate) fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// `text` as a scalar that reads back as the same string, quoted only if it has to be.
pub(crate) fn scalar(text: &str) -> String {
    let plain = text.starts_with(char::is_alphanumeric)
        && text.chars().all(|c| c.is_alphanumeric() || "-_./ ".contains(c))
        && !text.ends_with(' ')
        && Type::of_plain(text) == Type::Text
        && !is_timestamp(text);
    if plain { text.to_owned() } else { quote(text) }
}

/// Whether YAML 1.1 parsers read this unquoted text as a date.
pub(crate) fn is_timestamp(text: &str) -> bool {
    let has_shape = |text: &str, shape: &str| {
        let fits =
            |(c, shape): (u8, u8)| if shape == b'0' { c.is_ascii_digit() } else { c == shape };
        text.len() >= shape.len() && text.bytes().zip(shape.bytes()).all(fits)
    };
    let is_time = |time: &str| has_shape(time.trim_start_matches(['T', 't', ' ']), "00:00:00");
    has_shape(text, "0000-00-00") && (text.len() == 10 || is_time(&text[10..]) && text.len() < 36)
}

fn parse_with(source: &str, span: Span, mut options: Options) -> Tree {
    if span.len() > MAX_FRONTMATTER_BYTES {
        let message = format!("it is over the limit of {} KiB", MAX_FRONTMATTER_BYTES >> 10);
        return Tree { root: None, error: Some(over_limit(span.start, message)) };
    }
    options.set_emit_comments(false);
    let mut builder = Builder { source, last_end: span.start, ..Builder::default() };
    let locate = |offset: usize| source.floor_char_boundary((span.start + offset).min(span.end));
    let error =
        Parser::new_from_str_with_options(&source[span], options).find_map(|event| match event {
            Ok((event, at)) => {
                let at = at.byte_range().unwrap_or_default();
                builder.take(event, Span::new(locate(at.start), locate(at.end))).err()
            }
            Err(error) => {
                let offset = locate(error.marker().byte_offset().unwrap_or(0));
                Some(match error.kind() {
                    ErrorKind::RecursionLimitExceeded => too_deep(offset),
                    _ => SyntaxError { offset, message: error.info(), over_limit: false },
                })
            }
        });
    Tree { root: builder.root.filter(|_| error.is_none()), error }
}

#[derive(Default)]
struct Builder<'a> {
    source: &'a str,
    open: Vec<Collection>,
    anchors: FxHashMap<usize, Node>,
    copied: usize,
    last_end: usize,
    root: Option<Node>,
}

struct Collection {
    node: Node,
    anchor: usize,
    pending_key: Option<Node>,
}

impl Builder<'_> {
    fn take(&mut self, event: Event<'_>, span: Span) -> Result<(), SyntaxError> {
        match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                let node = self.scalar(value.into_owned(), style, tag.as_deref(), span);
                self.finish(node, anchor_id)
            }
            Event::Alias { anchor_id, .. } => {
                let Some(mut node) = self.anchors.get(&anchor_id).cloned() else {
                    let message = "an alias refers to the value it is part of".to_owned();
                    return Err(SyntaxError { offset: span.start, message, over_limit: false });
                };
                self.charge(&node, span)?;
                relocate(&mut node, span);
                self.finish(node, 0)
            }
            Event::SequenceStart { anchor_id, tag, .. } => {
                self.begin(tagged(span, Value::List(Vec::new()), tag.as_deref()), anchor_id)
            }
            Event::MappingStart { anchor_id, tag, .. } => {
                self.begin(tagged(span, Value::Map(Vec::new()), tag.as_deref()), anchor_id)
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => {
                let Some(Collection { mut node, anchor, .. }) = self.open.pop() else {
                    return Ok(());
                };
                let closed = self.source[span].starts_with([']', '}']);
                node.span =
                    Span::new(node.span.start, if closed { span.start + 1 } else { self.last_end });
                self.finish(node, anchor)
            }
            Event::DocumentStart { .. } if self.root.is_some() => {
                let message = "a second YAML document starts here".to_owned();
                Err(SyntaxError { offset: span.start, message, over_limit: false })
            }
            _ => Ok(()),
        }
    }

    fn scalar(&self, mut text: String, style: ScalarStyle, tag: Option<&Tag>, at: Span) -> Node {
        let gap = Span::new(self.last_end, at.start);
        let (span, style) = match style {
            ScalarStyle::Plain { .. } if at.is_empty() || self.source[at] == *":" => {
                text.clear();
                let colon = self.source[self.last_end..].trim_start_matches([' ', '\t']);
                let after_colon =
                    colon.strip_prefix(':').map(|rest| Span::of(self.source, rest).start);
                (Span::empty(after_colon.unwrap_or(at.start)), Style::Plain)
            }
            ScalarStyle::Plain { .. }
                if tag.is_some_and(|tag| tag.is_yaml_core_schema_tag("str")) =>
            {
                (at, Style::Recovered)
            }
            ScalarStyle::Plain { .. } => (at, Style::Plain),
            ScalarStyle::SingleQuoted { .. } | ScalarStyle::DoubleQuoted { .. } => {
                (at, Style::Quoted)
            }
            _ => {
                // The parser's span omits the `|` line and takes in trailing blank lines.
                let header =
                    self.source[gap].find(['|', '>']).map_or(at.start, |at| gap.start + at);
                (Span::new(header, at.end).trimmed(self.source), Style::Block)
            }
        };
        tagged(span, Value::Scalar(text, style), tag)
    }

    fn begin(&mut self, node: Node, anchor: usize) -> Result<(), SyntaxError> {
        if self.open.len() >= MAX_NESTING {
            return Err(too_deep(node.span.start));
        }
        self.last_end = node.span.start;
        self.open.push(Collection { node, anchor, pending_key: None });
        Ok(())
    }

    fn finish(&mut self, node: Node, anchor: usize) -> Result<(), SyntaxError> {
        self.last_end = node.span.end;
        if anchor != 0 {
            self.charge(&node, node.span)?;
            self.anchors.insert(anchor, node.clone());
        }
        let Some(parent) = self.open.last_mut() else {
            self.root = Some(node);
            return Ok(());
        };
        match (&mut parent.node.value, parent.pending_key.take()) {
            (Value::List(items), _) => items.push(node),
            (Value::Map(entries), Some(key)) => {
                let name = key.text().unwrap_or(&self.source[key.span]).to_owned();
                entries.push(Entry { key: name, key_span: key.span, value: node });
            }
            _ => parent.pending_key = Some(node),
        }
        Ok(())
    }

    /// Counts a copy of `node` against the limits, which is what defuses an alias bomb.
    fn charge(&mut self, node: &Node, at: Span) -> Result<(), SyntaxError> {
        node.walk(&mut |node| {
            let keys: usize = node.entries().iter().map(|entry| entry.key.len()).sum();
            self.copied += 16 + keys + node.text().map_or(0, str::len);
        });
        if self.copied > MAX_COPIED {
            let message = format!("its aliases expand past the limit of {} MiB", MAX_COPIED >> 20);
            return Err(over_limit(at.start, message));
        }
        if self.open.len() + depth(node) > MAX_NESTING { Err(too_deep(at.start)) } else { Ok(()) }
    }
}

fn tagged(span: Span, value: Value, tag: Option<&Tag>) -> Node {
    let is_standard = |tag: &Tag| match (tag.handle(), tag.suffix()) {
        ("", "!") | ("tag:yaml.org,2002:", "set" | "omap" | "pairs") => true,
        _ => tag.is_yaml_core_schema(),
    };
    let tagged = tag.is_some_and(|tag| !is_standard(tag));
    Node { span, value, tagged }
}

/// Points a copied node, and all below it, at the alias that stands for it.
fn relocate(node: &mut Node, alias: Span) {
    node.span = alias;
    match &mut node.value {
        Value::Scalar(..) => {}
        Value::List(items) => items.iter_mut().for_each(|item| relocate(item, alias)),
        Value::Map(entries) => {
            for entry in entries {
                entry.key_span = alias;
                relocate(&mut entry.value, alias);
            }
        }
    }
}

fn depth(node: &Node) -> usize {
    node.children().map(|child| depth(child) + 1).max().unwrap_or(0)
}

pub(super) fn too_deep(offset: usize) -> SyntaxError {
    over_limit(offset, format!("it is nested deeper than the limit of {MAX_NESTING} levels"))
}

fn over_limit(offset: usize, message: String) -> SyntaxError {
    SyntaxError { offset, message, over_limit: true }
}
