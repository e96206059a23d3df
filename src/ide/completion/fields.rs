//! Keys and values, from the same tables that the rules check against.

use super::cursor::Cursor;
use super::{Item, ItemKind, skills, subagents, typed};
use crate::agents::fields::tools;
use crate::agents::fields::{Field, Keys, Shape};
use crate::agents::{Syntax, Target, spec};
use crate::ide::hover::field_help;
use crate::syntax::{Span, Type, line_at, line_ending, yaml};
use crate::workspace::{Document, Kind, Project};

pub(super) fn complete(
    project: &Project,
    document: &Document,
    cursor: &Cursor<'_>,
) -> Option<(Span, Vec<Item>)> {
    let text = document.text();
    let site = Site::at(document.kind().syntax(), text, cursor);
    let shape = site.shape(document.kind().format()?.shape())?;
    let values = |names: &mut dyn Iterator<Item = &str>| {
        names.map(|name| Item::new(name, ItemKind::Value)).collect::<Vec<_>>()
    };
    let names_tools = || {
        let mut all = document.role.targets.iter().filter_map(|it| it.profile().handlers.as_ref());
        cursor.path.last() == Some(&"matcher")
            && all.any(|handlers| cursor.path.iter().any(|event| (handlers.matches_tools)(event)))
    };
    let items = match (shape, cursor.is_in_value) {
        (Shape::Tools, _)
            if site.before.matches('(').count() == site.before.matches(')').count() =>
        {
            values(&mut tools::names())
        }
        (Shape::Skills, _) => skills(project, document),
        (Shape::Subagent, true) => subagents(project),
        (Shape::Text, true) if names_tools() => values(&mut tools::names()),
        (Shape::Text, true) if cursor.path == ["name"] && document.kind() == Kind::Skill => {
            values(&mut spec::valid_name(document.folder_name()).as_deref().into_iter())
        }
        _ => {
            let targets = document.role.targets.union(Target::Spec);
            let is_offered = |field: &Field| {
                !field.readers(targets).is_empty()
                    && !field.is_ignored
                    && (!field.is_personal || document.is_personal())
                    && !is_set_at_top(document, cursor, field)
            };
            return site.complete(shape, is_offered, |field| field_help(document, field));
        }
    };
    Some(site.values(items, |_| true))
}

/// In YAML, a key at the top may stand anywhere in a block that does not parse.
fn is_set_at_top(document: &Document, cursor: &Cursor<'_>, field: &Field) -> bool {
    let entry =
        document.field(field.name).filter(|_| cursor.path.is_empty() && !cursor.is_in_header);
    entry.is_some_and(|entry| !entry.key_span.touches(cursor.offset))
}

/// The word at the cursor, and how to write there.
pub(super) struct Site<'a> {
    syntax: Syntax,
    text: &'a str,
    cursor: &'a Cursor<'a>,
    word: Span,
    /// The rest of the line, on each side of the word.
    before: &'a str,
    after: &'a str,
}

impl<'a> Site<'a> {
    pub(super) fn at(syntax: Syntax, text: &'a str, cursor: &'a Cursor<'a>) -> Site<'a> {
        let word = typed(text, cursor.offset, |c| c.is_alphanumeric() || "_-".contains(c));
        let line = line_at(text, word.start);
        let (before, after) =
            (&text[line.start..word.start], &text[word.end..line.end.max(word.end)]);
        Site { syntax, text, cursor, word, before, after }
    }

    /// What may stand at the cursor, below `root`. For a list it is what its items may be.
    pub(super) fn shape(&self, root: Shape) -> Option<Shape> {
        let path = &self.cursor.path;
        let step = |shape: Shape, (depth, key): (usize, &&str)| {
            let is_last = self.cursor.is_in_value && depth + 1 == path.len();
            let keys = self.keys(without_lists(shape), is_last)?;
            let own = keys.named().chain(keys.all).find(|field| field.name == *key);
            Some(own.or_else(|| keys.all.iter().rfind(|field| field.name == "*"))?.shape)
        };
        let shape = path.iter().enumerate().try_fold(root, step)?;
        Some(if self.cursor.is_in_value && !shape.values().is_empty() {
            shape
        } else {
            without_lists(shape)
        })
    }

    /// The keys or the values of `shape`.
    pub(super) fn complete(
        &self,
        shape: Shape,
        is_offered: impl Fn(&Field) -> bool,
        help: impl Fn(&Field) -> String,
    ) -> Option<(Span, Vec<Item>)> {
        let Some(keys) = self.keys(shape, true).filter(|_| !self.cursor.is_in_value) else {
            let items = shape.values().into_iter().map(|name| Item::new(name, ItemKind::Value));
            let is_string = |value: &str| Type::of_plain(value) != Type::Bool;
            let is_expected = self.cursor.is_in_value || self.before.trim_end().ends_with('-');
            return is_expected.then(|| self.values(items.collect(), is_string));
        };
        // Until a key picks the variant, any may be meant.
        let is_picked = keys
            .conditions
            .iter()
            .any(|it| self.value_of(it.split('=').next().unwrap_or(it)).is_some());
        let others = keys
            .all
            .iter()
            .filter(|it| !is_picked && it.name != "*" && !matches!(it.shape, Shape::Nothing));
        let is_table = |field: &Field| without_lists(field.shape).takes(Type::Map);
        let mut items: Vec<Item> = Vec::new();
        for field in keys.named().chain(others).filter(|field| is_offered(field)) {
            let is_new = self.value_of(field.name).is_none()
                && items.iter().all(|it| it.label != field.name);
            if is_new && (!self.cursor.is_in_header || is_table(field)) {
                items.push(self.key(field).documented(help(field)));
            }
        }
        Some((
            Span::new(self.word.start, self.word.end + usize::from(self.takes_closing_quote())),
            items,
        ))
    }

    fn keys(&self, shape: Shape, is_at_cursor: bool) -> Option<Keys> {
        shape.keys(|key| self.value_of(key).filter(|_| is_at_cursor))
    }

    fn value_of(&self, key: &str) -> Option<&'a str> {
        self.cursor.beside.iter().find(|(own, _)| *own == key).map(|&(_, value)| value)
    }

    fn is_yaml(&self) -> bool {
        !self.syntax.is_json() && self.syntax != Syntax::Toml
    }

    fn is_in_quotes(&self) -> bool {
        !self.before.matches('"').count().is_multiple_of(2) || self.before.ends_with('\'')
    }

    fn has_value(&self) -> bool {
        let rest =
            self.after.trim_start_matches(|c: char| c.is_alphanumeric() || "_-\"' ".contains(c));
        if self.is_yaml() { self.after.contains(':') } else { rest.starts_with([':', '=', '.']) }
    }

    /// The colon has to follow the quote that the editor has closed.
    fn takes_closing_quote(&self) -> bool {
        self.syntax.is_json()
            && self.is_in_quotes()
            && self.after.starts_with('"')
            && !self.has_value()
    }

    fn values(&self, mut items: Vec<Item>, is_string: fn(&str) -> bool) -> (Span, Vec<Item>) {
        let is_bare = !self.is_yaml() && !self.is_in_quotes();
        items.retain(|item| self.is_yaml() || is_bare || is_string(&item.text));
        for item in &mut items {
            if is_bare && is_string(&item.text) || self.is_yaml() && item.text == "*" {
                item.text = yaml::quote(&item.text);
            }
            if self.before.ends_with([':', '=']) && !self.is_in_quotes() {
                item.text.insert(0, ' ');
            }
        }
        (self.word, items)
    }

    fn key(&self, field: &Field) -> Item {
        let (name, item) = (field.name, Item::new(field.name, ItemKind::Field));
        let opener = if self.syntax.is_json() && !self.is_in_quotes() { "\"" } else { "" };
        let is_done = self.has_value() || self.cursor.is_in_header;
        let (key, value) = match self.syntax {
            _ if is_done => return Item { text: format!("{opener}{name}{opener}"), ..item },
            _ if self.is_yaml() => (format!("{name}:"), self.yaml_value(field)),
            Syntax::Toml if self.is_in_quotes() => return item,
            Syntax::Toml => (format!("{name} ="), bracketed_value(field.shape)),
            _ => (format!("{opener}{name}\":"), bracketed_value(field.shape)),
        };
        Item {
            snippet: Some(format!("{}{value}", key.replace('$', "\\$"))),
            text: key + " ",
            ..item
        }
    }

    /// Editors indent a snippet's later lines like its first.
    fn yaml_value(&self, field: &Field) -> String {
        let (newline, values) = (line_ending(self.text), field.shape.values());
        match field.shape {
            _ if field.name == "argument-hint" => " \"[${1:argument}]\"".to_owned(),
            Shape::Globs => " \"${1:src/**}\"".to_owned(),
            Shape::List | Shape::ListOf(_) | Shape::Skills => format!("{newline}  - $0"),
            _ if !values.is_empty() => format!(" ${{1|{}|}}", values.join(",")),
            shape if shape.takes(Type::Map) && !shape.takes(Type::Text) => format!("{newline}  $0"),
            _ => " $0".to_owned(),
        }
    }
}

/// A snippet for a value in JSON or TOML.
fn bracketed_value(shape: Shape) -> String {
    let values = shape.values().into_iter();
    let written = |value| {
        if Type::of_plain(value) == Type::Bool { value.to_owned() } else { yaml::quote(value) }
    };
    let types: Vec<Type> = Type::ALL.into_iter().filter(|&ty| shape.takes(ty)).collect();
    match types[..] {
        [Type::Map] => " {$0}".to_owned(),
        [Type::List] => " [$0]".to_owned(),
        [Type::Text | Type::Bool] if values.len() > 0 && !matches!(shape, Shape::Suggested(_)) => {
            format!(" ${{1|{}|}}", values.map(written).collect::<Vec<_>>().join(","))
        }
        [Type::Text] => " \"$0\"".to_owned(),
        _ => " $0".to_owned(),
    }
}

fn without_lists(shape: Shape) -> Shape {
    shape.item().filter(|_| !shape.takes(Type::Map)).map_or(shape, |item| without_lists(item.shape))
}
