//! The one tree that YAML, JSON and TOML are all read into.

use super::similar::near_miss;
use super::{DIRECTIVE_PREFIX, Span, line_at};

/// What could be read, and the first error, if any.
#[derive(Debug, Clone, Default)]
pub(crate) struct Tree {
    pub root: Option<Node>,
    pub error: Option<SyntaxError>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct SyntaxError {
    pub offset: usize,
    pub message: String,
    /// The input may be valid, but is past one of our limits.
    pub over_limit: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Node {
    pub span: Span,
    pub value: Value,
    /// Whether it carries a tag of the author's own, such as `!important`.
    pub tagged: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Value {
    Scalar(String, Style),
    List(Vec<Node>),
    Map(Vec<Entry>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Style {
    Plain,
    Quoted,
    Block,
    /// Not valid as written; the text is what the author probably meant.
    Recovered,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Entry {
    pub key: String,
    pub key_span: Span,
    pub value: Node,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Type {
    Null,
    Bool,
    Number,
    Text,
    List,
    Map,
}

impl Type {
    pub(crate) const ALL: [Type; 6] =
        [Type::Null, Type::Bool, Type::Number, Type::Text, Type::List, Type::Map];

    /// The type of an unquoted scalar in YAML's core schema.
    pub(crate) fn of_plain(text: &str) -> Type {
        match text {
            "" | "~" | "null" | "Null" | "NULL" => Type::Null,
            "true" | "True" | "TRUE" | "false" | "False" | "FALSE" => Type::Bool,
            _ if number(text).is_some() => Type::Number,
            _ => Type::Text,
        }
    }

    pub(crate) fn noun(self) -> &'static str {
        match self {
            Type::Null => "empty",
            Type::Bool => "a boolean",
            Type::Number => "a number",
            Type::Text => "a string",
            Type::List => "a list",
            Type::Map => "a map",
        }
    }
}

impl Entry {
    pub(crate) fn span(&self) -> Span {
        Span::new(self.key_span.start, self.value.span.end.max(self.key_span.end))
    }

    /// The YAML comment that follows an unquoted value, if that is most likely the rest of the value.
    /// A `# remark` after a finished sentence is taken as meant.
    pub(crate) fn lost_comment(&self, source: &str) -> Option<Span> {
        let end = Some(self.value.span.end).filter(|_| self.value.style() == Some(Style::Plain))?;
        let rest = source[end..].trim_start_matches([' ', '\t']);
        let touches_word = rest.strip_prefix('#')?.starts_with(char::is_alphanumeric);
        let is_prose = self.key.ends_with("description") || self.key == "when_to_use";
        let is_lost = match self.value.text() {
            _ if rest[1..].trim_start().starts_with(DIRECTIVE_PREFIX) => false,
            None => touches_word,
            Some(kept) => is_prose && (touches_word || !kept.ends_with(['.', '!', '?', '。'])),
        };
        is_lost.then(|| {
            Span::new(Span::of(source, rest).start, line_at(source, end).end).trimmed(source)
        })
    }

    /// The key without its quotes.
    pub(crate) fn bare_key(&self) -> Span {
        let is_quoted =
            self.key_span.len() == self.key.len() + 2 && self.key_span != self.value.span;
        if is_quoted { Span::at(self.key_span.start + 1, self.key.len()) } else { self.key_span }
    }

    /// The value, or the key where there is no value to point at.
    pub(crate) fn visible_span(&self) -> Span {
        if self.value.span.is_empty() { self.key_span } else { self.value.span }
    }
}

impl Node {
    pub(crate) fn new(span: Span, value: Value) -> Node {
        Node { span, value, tagged: false }
    }

    pub(crate) fn ty(&self) -> Type {
        match &self.value {
            Value::Scalar(text, Style::Plain) => Type::of_plain(text),
            Value::Scalar(..) => Type::Text,
            Value::List(_) => Type::List,
            Value::Map(_) => Type::Map,
        }
    }

    /// The text of any scalar but null.
    pub(crate) fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Scalar(text, _) if self.ty() != Type::Null => Some(text),
            _ => None,
        }
    }

    pub(crate) fn style(&self) -> Option<Style> {
        match self.value {
            Value::Scalar(_, style) => Some(style),
            _ => None,
        }
    }

    /// A switch, in any of the ways that authors write one.
    pub(crate) fn flag(&self) -> Option<bool> {
        match self.text()?.trim().to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" | "1" => Some(true),
            "false" | "no" | "off" | "0" => Some(false),
            _ => None,
        }
    }

    pub(crate) fn number(&self) -> Option<f64> {
        self.text().filter(|_| self.style() == Some(Style::Plain)).and_then(number)
    }

    pub(crate) fn items(&self) -> &[Node] {
        if let Value::List(items) = &self.value { items } else { &[] }
    }

    /// The items of a list, or else the node itself.
    pub(crate) fn one_or_many(&self) -> &[Node] {
        if let Value::List(items) = &self.value { items } else { std::slice::from_ref(self) }
    }

    pub(crate) fn entries(&self) -> &[Entry] {
        if let Value::Map(entries) = &self.value { entries } else { &[] }
    }

    /// Of two entries with one key, only the last counts.
    pub(crate) fn effective_entries(&self) -> impl Iterator<Item = &Entry> {
        let mut seen = rustc_hash::FxHashSet::default();
        let last: Vec<_> = self.entries().iter().rev().filter(|it| seen.insert(&it.key)).collect();
        last.into_iter().rev()
    }

    /// The items of a list, or the values of a map.
    pub(crate) fn children(&self) -> impl Iterator<Item = &Node> {
        self.items().iter().chain(self.entries().iter().map(|entry| &entry.value))
    }

    /// The last entry with this key, looking through YAML merge keys.
    pub(crate) fn entry(&self, key: &str) -> Option<&Entry> {
        let own = |key: &str| self.entries().iter().rfind(|entry| entry.key == key);
        own(key).or_else(|| own("<<")?.value.one_or_many().iter().find_map(|map| map.entry(key)))
    }

    /// The first entry with this key or a misspelling of it.
    pub(crate) fn entry_like(&self, key: &str) -> Option<&Entry> {
        self.entries().iter().find(|entry| near_miss(&entry.key, [key]).is_some())
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|entry| &entry.value)
    }

    /// The value that these keys lead to.
    pub(crate) fn at(&self, keys: &[&str]) -> Option<&Node> {
        keys.iter().try_fold(self, |node, key| node.get(key))
    }

    /// Calls `visit` on this node and all below it.
    pub(crate) fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        visit(self);
        self.children().for_each(|node| node.walk(visit));
    }

    /// The entries, at any depth, whose key an earlier entry of the same map has.
    pub(crate) fn duplicates(&self) -> Vec<(&Entry, &Entry)> {
        let mut duplicates = Vec::new();
        self.walk(&mut |node| {
            let mut entries: Vec<&Entry> = node.entries().iter().collect();
            entries.sort_by_key(|entry| &entry.key);
            let pairs = entries.windows(2).filter(|pair| pair[0].key == pair[1].key);
            duplicates.extend(pairs.map(|pair| (pair[0], pair[1])));
        });
        duplicates
    }

    /// A scalar's span without its quotes or block header.
    pub(crate) fn content_span(&self, source: &str) -> Span {
        let Span { start, end } = self.span;
        match self.style() {
            Some(Style::Quoted) if source[self.span].starts_with(['"', '\'']) => {
                Span::new(start + 1, end - 1)
            }
            Some(Style::Block) if source[self.span].starts_with(['|', '>']) => {
                Span::new(line_at(source, start).end.min(end), end).trimmed(source)
            }
            _ => self.span,
        }
    }

    /// Where a part of a scalar's text was written, through quotes, escapes and folding.
    pub(crate) fn span_of(&self, source: &str, part: Span) -> Span {
        let text = self.text().unwrap_or_default();
        let content = self.content_span(source);
        if source[content] == *text {
            return part.shifted(content.start);
        }
        // Folding and indentation only ever change white space, so count the rest.
        let visible = |text: &str| text.chars().filter(|c| !c.is_whitespace()).count();
        let quote =
            source[self.span].chars().next().filter(|_| self.style() == Some(Style::Quoted));
        let mut written = visible_characters(&source[content], quote)
            .skip(visible(&text[..part.start]))
            .take(visible(&text[part]));
        let Some(first) = written.next() else { return content };
        Span::new(first.start, written.last().unwrap_or(first).end).shifted(content.start)
    }
}

/// The source of each character of a scalar that is not white space.
fn visible_characters(source: &str, quote: Option<char>) -> impl Iterator<Item = Span> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        loop {
            let rest = &source[offset..];
            let first = rest.chars().next()?;
            let (len, blank) = match (quote, first) {
                (Some('"'), '\\') => escape(rest),
                (Some('\''), '\'') => (2, false),
                _ => (first.len_utf8(), first.is_whitespace()),
            };
            let span = Span::new(offset, source.ceil_char_boundary(offset + len));
            offset = span.end;
            if !blank {
                return Some(span);
            }
        }
    })
}

/// The length of the escape that `text` starts with, and whether it stands for white space.
fn escape(text: &str) -> (usize, bool) {
    let digits = match text.as_bytes().get(1) {
        Some(b'x') => 2,
        Some(b'u') => 4,
        Some(b'U') => 8,
        Some(letter) => return (2, b"ntrvfNLP_ \t\r\n".contains(letter)),
        None => return (1, true),
    };
    match text.get(2..2 + digits).and_then(|hex| u32::from_str_radix(hex, 16).ok()) {
        Some(0xd800..0xdc00) => (12, false),
        code => (2 + digits, code.and_then(char::from_u32).is_some_and(char::is_whitespace)),
    }
}

fn number(text: &str) -> Option<f64> {
    let radix = |prefix, radix| u32::from_str_radix(text.strip_prefix(prefix)?, radix).ok();
    let decimal = text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte));
    if decimal { text.parse().ok() } else { radix("0x", 16).or(radix("0o", 8)).map(f64::from) }
}
