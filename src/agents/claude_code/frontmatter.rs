//! How Claude Code finds, parses and repairs frontmatter, in skills and in all its other files.

use std::collections::BTreeSet;

use crate::agents::Header;
use crate::agents::stand_ins::{hide, is_unprintable, reveal};
use crate::syntax::{Edit, Node, Span, Style, Type, Value, apply_edits, indent_of, lines, yaml};

pub(crate) struct Parsed {
    pub root: Option<Node>,
    pub header: Header,
    pub body_start: usize,
}

impl Parsed {
    pub(crate) fn get(&self, key: &str) -> Option<&Node> {
        self.root.as_ref()?.get(key)
    }

    /// A value that is no list or map, as a string that is not blank.
    pub(super) fn scalar(&self, key: &str) -> Option<String> {
        let value = self.get(key).filter(|value| !matches!(value.ty(), Type::List | Type::Map))?;
        Some(stringify(value)).filter(|text| !text.trim().is_empty())
    }

    /// The globs that keep the file from loading until one matches a file that is read.
    pub(crate) fn scope(&self) -> Option<Vec<&str>> {
        super::paths::scope(self.get("paths")?)
    }
}

/// The block after an opening `---` line. It ends at the next `---` anywhere, even in a value.
pub(crate) fn block(text: &str) -> Option<Span> {
    let rest = text.strip_prefix("---")?;
    let start = 3 + past_blank_lines(rest)?;
    Some(Span::at(start, text[start..].find("---")?))
}

pub(super) fn body_start(text: &str) -> usize {
    block(text).map_or(0, |block| text.len() - text[block.end + 3..].trim_start().len())
}

pub(crate) fn parse(text: &str) -> Parsed {
    let Some(block) = block(text) else {
        return Parsed { root: None, header: Header::Lost, body_start: 0 };
    };
    let body_start = body_start(text);
    let first = parse_yaml(&text[block]);
    let header = if first.is_ok() { Header::Intact } else { Header::Repaired };
    match first.or_else(|()| repaired(&text[block])) {
        Ok(root) if root.as_ref().is_none_or(|root| root.ty() == Type::Map) => {
            Parsed { root, header, body_start }
        }
        _ => Parsed { root: None, header: Header::Lost, body_start },
    }
}

/// A value as JavaScript would turn it into a string.
pub(crate) fn stringify(value: &Node) -> String {
    match (&value.value, value.ty()) {
        (_, Type::Null) => String::new(),
        (Value::Scalar(text, _), Type::Bool) => text.to_ascii_lowercase(),
        (Value::Scalar(text, _), _) => {
            value.number().map_or_else(|| text.clone(), |number| number.to_string())
        }
        (Value::List(items), _) => items.iter().map(stringify).collect::<Vec<_>>().join(","),
        (Value::Map(_), _) => "[object Object]".to_owned(),
    }
}

/// The length of the white space at the start of `text`, up to its last line feed.
fn past_blank_lines(text: &str) -> Option<usize> {
    indent_of(text).rfind('\n').map(|at| at + 1)
}

/// Its parser is strict about indentation, but lets unprintable characters and a leading comma pass.
fn parse_yaml(block: &str) -> Result<Option<Node>, ()> {
    let parse = |block: &str| {
        let tree = yaml::parse_strictly(block, Span::at(0, block.len()));
        let root = tree
            .error
            .map_or(Ok(tree.root), |_| with_loose_punctuation(block).map(Some).ok_or(()))?;
        let is_refused = root.as_ref().is_some_and(|root| has_refused_tab(block, root));
        if is_refused { Err(()) } else { Ok(root) }
    };
    parse(block).or_else(|()| {
        let starts_a_value = |at: usize| block[..at].ends_with(": ") || block[..at].ends_with("- ");
        let passes = |at: usize, c: char| is_unprintable(c) || c == ',' && starts_a_value(at);
        let disguised = block.char_indices().map(|(at, c)| if passes(at, c) { hide(c) } else { c });
        let mut root = parse(&disguised.collect::<String>())?;
        root.iter_mut().for_each(reveal);
        Ok(root)
    })
}

/// No tab may indent a key or an item. One may start a blank line or a comment only right after
/// unquoted text.
fn has_refused_tab(block: &str, root: &Node) -> bool {
    if !block.contains('\t') {
        return false;
    }
    let mut unquoted_ends = BTreeSet::new();
    root.walk(&mut |node| {
        if matches!(node.style(), Some(Style::Plain | Style::Block)) && !node.span.is_empty() {
            unquoted_ends.insert(node.span.end);
        }
    });
    let mut last_end = 0;
    let indents = lines(block).filter_map(|line| {
        let is_stray = line.starts_with('\t') && !unquoted_ends.contains(&last_end);
        if !line.trim_end().is_empty() {
            last_end = Span::of(block, line.trim_end()).end;
        }
        yaml::tab_indent(line).or_else(|| is_stray.then(|| &line[..1]))
    });
    !yaml::outside_values(block, root, indents.map(|indent| Span::of(block, indent))).is_empty()
}

/// Within brackets, a line that starts with `]`, `}` or `,` needs no indentation.
fn with_loose_punctuation(block: &str) -> Option<Node> {
    const DEEP_ENOUGH: usize = 32;
    let marks = lines(block).filter(|line| line.trim_start().starts_with([']', '}', ',']));
    let indents: Vec<Span> = marks.map(|line| Span::of(block, indent_of(line))).collect();
    let tree = (!indents.is_empty()).then(|| yaml::parse(block, Span::at(0, block.len())))?;
    let root = tree.root.filter(|_| tree.error.is_none())?;
    let indents = yaml::outside(&root, indents.into_iter(), |node| node.style().is_some());
    let deepen = |indent: &Span| Edit::insert(indent.end, " ".repeat(DEEP_ENOUGH));
    let indented = apply_edits(block, &indents.iter().map(deepen).collect::<Vec<_>>());
    yaml::parse_strictly(&indented, Span::at(0, indented.len())).error.is_none().then_some(root)
}

/// The second attempt leaves lines that end in CRLF unquoted. The third takes them too, but is
/// not made if quotes might change what one of them means.
fn repaired(block: &str) -> Result<Option<Node>, ()> {
    parse_yaml(&repair(block)).or_else(|()| {
        let is_safe =
            || !lines(block).filter_map(special_field).any(|(_, value)| is_ambiguous(value));
        if block.contains("\r\n") && is_safe() {
            parse_yaml(&repair(&block.replace("\r\n", "\n")))
        } else {
            Err(())
        }
    })
}

/// Quotes every top-level value that looks special, and turns tabs into spaces.
fn repair(block: &str) -> String {
    let repaired = |line: &str| {
        if let Some((key, value)) = special_field(line).filter(|_| !line.contains('\r')) {
            return format!("{key}: {}\n", yaml::quote(value));
        }
        let rest = line.trim_start_matches('\t');
        format!("{}{rest}\n", "  ".repeat(line.len() - rest.len()))
    };
    block.split_terminator('\n').map(repaired).collect()
}

fn special_field(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(':')?;
    let is_key =
        !key.is_empty() && key.chars().all(|c| c.is_ascii_alphabetic() || "_-".contains(c));
    (is_key && value.starts_with(char::is_whitespace) && needs_quotes(value.trim()))
        .then(|| (key, value.trim()))
}

/// Whether a value could be YAML's own syntax: a comment, an alias, a block or a collection.
fn is_ambiguous(value: &str) -> bool {
    let is_word = |word: &str| word.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
    value.starts_with(['|', '>', '!', '&', '#', '"', '\''])
        || value.contains(" #")
        || value.contains("\t#")
        || value.strip_prefix('*').is_some_and(|name| !name.is_empty() && is_word(name))
        || value.starts_with('[') && !value.ends_with(']')
        || value.starts_with('{') && (!value.contains('}') || parse_yaml(value).is_ok())
}

fn needs_quotes(value: &str) -> bool {
    let is_special = value.contains(": ") || value.contains(|c| "!#%&*>@[]`{|}".contains(c));
    let is_wrapped =
        ['"', '\''].into_iter().any(|quote| value.starts_with(quote) && value.ends_with(quote));
    let is_valid =
        || value.starts_with(['"', '\'', '[']) && parse_yaml(&format!("key: {value}")).is_ok();
    is_special && !is_wrapped && !is_valid()
}
