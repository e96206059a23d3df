//! Reads a table of keys, in the format that docs/recorder.md describes. A run that meets none of
//! an agent's configuration never reads its table.

use std::iter::Peekable;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::{Bounds, Cost, Field, Shape, field};
use crate::syntax::Type;

pub(crate) struct KeyTable {
    text: &'static str,
    /// Our own line on a key. A path leaves out `*`, `[]` and the events of hooks.
    help: &'static [(&'static str, &'static str)],
    /// Shapes that say more than a recording can, by their whole paths.
    meanings: &'static [(&'static str, Shape)],
    parsed: OnceLock<Parsed>,
}

#[derive(Default)]
struct Parsed {
    roots: Vec<Field>,
    /// As recorded, by their whole paths. Only lists and maps.
    shapes: FxHashMap<String, Shape>,
}

struct Parser<'a, Lines: Iterator> {
    table: &'a KeyTable,
    lines: Peekable<Lines>,
    parsed: Parsed,
}

impl KeyTable {
    pub(in crate::agents) const fn new(
        text: &'static str,
        help: &'static [(&'static str, &'static str)],
        meanings: &'static [(&'static str, Shape)],
    ) -> KeyTable {
        KeyTable { text, help, meanings, parsed: OnceLock::new() }
    }

    /// The agent's version. `None` for a table that was written from documents.
    pub(crate) fn version(&self) -> Option<&'static str> {
        self.text.strip_prefix("# Recorded from version ")?.split(' ').next()
    }

    /// The top of one kind of file.
    pub(crate) fn root(&self, name: &str) -> &Field {
        let root = self.parsed().roots.iter().find(|root| root.name == name);
        root.expect("a test reads every table")
    }

    pub(in crate::agents) fn shape(&self, path: &str) -> Shape {
        self.parsed().shapes[path]
    }

    fn parsed(&self) -> &Parsed {
        self.parsed.get_or_init(|| {
            let lines = self.text.lines().filter(|line| !line.starts_with('#')).peekable();
            let mut parser = Parser { table: self, lines, parsed: Parsed::default() };
            while let Some(line) = parser.lines.next() {
                let root = parser.field(line, "", "", &[]);
                parser.parsed.roots.push(root);
            }
            parser.parsed
        })
    }
}

impl<Lines: Iterator<Item = &'static str>> Parser<'_, Lines> {
    /// Reads `line` and those below it. `conditions` are those of the map that it is in.
    fn field(
        &mut self,
        line: &'static str,
        above: &str,
        topic: &str,
        conditions: &[&str],
    ) -> Field {
        let mut words = line.split_ascii_whitespace();
        let (name, takes) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
        let note = |key: &str| words.clone().find_map(|it| it.strip_prefix(key)?.strip_prefix('='));
        let path = if above.is_empty() { name.to_owned() } else { format!("{above}.{name}") };
        let own_topic = if topic.is_empty() { name.to_owned() } else { format!("{topic}.{name}") };
        let is_passed_over = matches!(name, "*" | "[]") || note("entry") == Some("event");

        let variants = note("variants").map_or(Vec::new(), |all| all.split(',').collect());
        let (depth, mut below) = (indentation(line), Vec::new());
        while let Some(child) = self.lines.next_if(|next| indentation(next) > depth) {
            let topic = if is_passed_over { topic } else { &own_topic };
            below.push(self.field(child, &path, topic, &variants));
        }
        if let Some(other) = note("with").and_then(|it| self.parsed.shapes[it].keys(|_| None)) {
            let is_new = |field: &&Field| below.iter().all(|own| own.name != field.name);
            let inherited =
                other.named().filter(is_new).map(|it| Field { is_personal: false, ..*it });
            below.extend(inherited.collect::<Vec<_>>());
        }
        let shape = match note("like") {
            Some(other) => self.parsed.shapes[other],
            None => shape(takes, variants, below),
        };

        let cost = |ty| note(type_name(ty)).or(note("wrong")).map_or(Cost::Documented, cost);
        let is_chosen = |chosen: &str, at: usize| chosen.split(',').any(|it| it == conditions[at]);
        let bits = |chosen| {
            (0..conditions.len()).filter(|&at| is_chosen(chosen, at)).map(|at| 1 << at).sum()
        };
        let meaning = self.table.meanings.iter().find(|(own, _)| *own == path);
        let help = self.table.help.iter().find(|(own, _)| *own == own_topic);
        if shape.takes(Type::Map) || shape.takes(Type::List) {
            self.parsed.shapes.entry(path).or_insert(shape);
        }
        Field {
            if_missing: note("missing").map(self::cost),
            costs: Type::ALL.map(cost),
            entry: note("entry"),
            variants: note("when").map_or(Field::IN_ALL, bits),
            is_personal: note("only") == Some("home"),
            ..field(name, meaning.map_or(shape, |it| it.1), help.map_or("", |it| it.1))
        }
    }
}

fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn shape(takes: &'static str, variants: Vec<&'static str>, mut below: Vec<Field>) -> Shape {
    let item = below.iter().position(|field| field.name == "[]").map(|at| below.remove(at));
    let (variants, fields) = (&*variants.leak(), &*below.leak());
    let quoted = |word: &'static str| word.strip_prefix('"')?.strip_suffix('"');
    let values: Vec<&str> = takes.split('|').filter_map(quoted).collect();
    let of_word = |word: &'static str| match word {
        "any" => Shape::Any,
        "none" => Shape::Nothing,
        "string" => Shape::Text,
        "nonempty" => Shape::Filled,
        "url" => Shape::Url,
        "slug" => Shape::Slug,
        "colour" => Shape::Colour,
        "boolean" => Shape::Bool,
        "true" | "false" => Shape::Only(word == "true"),
        "list" => item.map_or(Shape::List, |item| Shape::ListOf(Box::leak(Box::new(item)))),
        "map" if fields.is_empty() => Shape::Map,
        "map" if variants.is_empty() => Shape::Fields(fields),
        "map" => Shape::Variants(variants, fields),
        _ => word.strip_suffix("...").map_or_else(|| Shape::Number(bounds(word)), Shape::Prefixed),
    };
    let choice = (!values.is_empty()).then(|| Shape::OneOf(values.leak()));
    let others = takes.split('|').filter(|word| !word.starts_with('"')).map(of_word);
    let all: Vec<Shape> = choice.into_iter().chain(others).collect();
    if let [only] = all[..] { only } else { Shape::Either(all.leak()) }
}

/// From a word such as `integer>0<=10`.
fn bounds(word: &str) -> Bounds {
    let number = |text: &str| text.parse().expect("a test reads every table");
    let (word, most) = word.split_once("<=").map_or((word, None), |(rest, it)| (rest, Some(it)));
    let (kind, least) = word.split_once('>').map_or((word, None), |(rest, it)| (rest, Some(it)));
    assert!(matches!(kind, "integer" | "number"), "`{kind}` is no type");
    Bounds {
        is_whole: kind == "integer",
        least: least.map_or(f64::NEG_INFINITY, |it| number(it.trim_start_matches('='))),
        is_above: least.is_some_and(|it| !it.starts_with('=')),
        most: most.map_or(f64::INFINITY, number),
    }
}

fn cost(word: &str) -> Cost {
    match word {
        "nothing" => Cost::Nothing,
        "documented" => Cost::Documented,
        "warns" => Cost::Warns,
        "file" => Cost::File,
        "stops" => Cost::Stops,
        _ => {
            Cost::Drops(word.trim_start_matches("drops").parse().expect("a test reads every table"))
        }
    }
}

fn type_name(ty: Type) -> &'static str {
    match ty {
        Type::Null => "null",
        Type::Bool => "boolean",
        Type::Number => "number",
        Type::Text => "string",
        Type::List => "list",
        Type::Map => "map",
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::agents::Kind;

    /// A key that an agent has dropped must not leave its line of help behind.
    #[test]
    fn each_table_is_read_and_has_every_key_that_is_explained() {
        fn docs(shape: Shape, all: &mut Vec<&str>) {
            for field in shape.fields().iter().chain(shape.item()) {
                all.push(field.doc);
                docs(field.shape, all);
            }
        }
        let configurations = Kind::ALL.iter().filter_map(|kind| kind.format()?.configuration);
        for configuration in configurations {
            assert!(configuration.root().shape.takes(Type::Map));
            let (table, mut used) = (configuration.table, Vec::new());
            table.parsed().roots.iter().for_each(|root| docs(root.shape, &mut used));
            let unused = table.help.iter().filter(|(_, help)| !used.contains(help));
            assert_eq!(unused.map(|&(path, _)| path).collect::<Vec<_>>(), [""; 0]);
        }
    }
}
