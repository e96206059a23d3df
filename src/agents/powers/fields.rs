//! Reads powers out of a file's fields, in the forms that the agents share.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashSet, FxHasher};

use super::{Power, PowerKind, Strictness, packages};
use crate::agents::fields::tools;
use crate::syntax::{Entry, Node, Span, Type, Value};

/// How the value of a key is read.
#[derive(Clone, Copy)]
pub(in crate::agents) enum Field {
    /// Events, each with a list of handlers or of groups of them.
    Hooks,
    /// MCP servers by name.
    Servers,
    LanguageServers,
    /// A program, as one line or word by word.
    Command,
    /// Tool rules, as a list or in one string.
    Rules(Strictness),
    /// Each value at or below the key grants something, unless it is a word that restricts.
    Switch,
    /// The same, where only the agent can tell which way a value works.
    Unclear,
}

const DENYING: [&str; 6] = ["deny", "disable", "false", "dontAsk", "plan", "read-only"];
const ASKING: [&str; 4] = ["ask", "default", "on-request", "untrusted"];
/// The start of each event, in lower case, whose hook can refuse or approve a tool call.
const GUARDING: [&str; 6] =
    ["pretooluse", "permissionrequest", "beforetool", "beforeshell", "beforemcp", "beforeread"];

/// A node that a pattern leads to.
struct Selected<'a> {
    keys: String,
    node: &'a Node,
}

pub(in crate::agents) fn read(root: &Node, fields: &[(&str, Field)]) -> Vec<Power> {
    read_file(root, fields, false)
}

/// With `has_settings`, each top-level key that holds anything else is given too.
pub(super) fn read_file(root: &Node, fields: &[(&str, Field)], has_settings: bool) -> Vec<Power> {
    let (mut powers, mut taken) = (Vec::new(), FxHashSet::default());
    for &(pattern, field) in fields {
        for selected in select(root, pattern) {
            taken.insert(std::ptr::from_ref(selected.node));
            field.read(&selected, &mut powers);
        }
    }
    let setting = |Entry { key, key_span, value }: &Entry| {
        let text = value.text().unwrap_or_default().to_owned();
        let power = Power::new(PowerKind::Setting, key.clone(), text, *key_span);
        Some(Power { digest: digest(value, &taken)?, ..power })
    };
    let others = root.effective_entries().filter(|it| has_settings && !it.key.starts_with('$'));
    powers.extend(others.filter_map(setting));
    powers
}

impl Field {
    fn read(self, Selected { keys, node }: &Selected<'_>, powers: &mut Vec<Power>) {
        match self {
            Field::Hooks => powers.extend(node.effective_entries().flat_map(hooks)),
            Field::Servers => powers.extend(node.effective_entries().filter_map(server)),
            Field::LanguageServers => {
                powers.extend(node.effective_entries().filter_map(server).map(|it| Power {
                    kind: PowerKind::Hook,
                    name: format!("language server {}", it.name),
                    ..it
                }));
            }
            Field::Command => {
                let line = words(node).collect::<Vec<_>>().join(" ");
                powers.push(running(PowerKind::Hook, keys.clone(), line, node.span, node));
            }
            Field::Rules(strictness) => powers.extend(rules(node, strictness)),
            Field::Switch | Field::Unclear => self.read_switches(keys, node, powers),
        }
    }

    fn read_switches(self, keys: &str, node: &Node, powers: &mut Vec<Power>) {
        for entry in node.effective_entries() {
            self.read_switches(&format!("{keys}.{}", entry.key), &entry.value, powers);
        }
        for item in node.items() {
            self.read_switches(keys, item, powers);
        }
        let Some(value) = node.text() else { return };
        let strictness = match self {
            Field::Unclear => Strictness::Unknown,
            _ if DENYING.contains(&value) => Strictness::Denies,
            _ if ASKING.contains(&value) => Strictness::Asks,
            _ => Strictness::Grants,
        };
        let power = Power::new(PowerKind::Permission, keys.into(), value.into(), node.span);
        powers.push(Power { strictness, ..power });
    }
}

fn select<'a>(root: &'a Node, pattern: &str) -> Vec<Selected<'a>> {
    let step = |all: Vec<Selected<'a>>, part: &str| {
        let mut next = Vec::new();
        for Selected { keys, node } in all {
            let entries = node.effective_entries().filter(|it| part == "*" || part == it.key);
            next.extend(entries.map(|Entry { key, value, .. }| Selected {
                keys: if keys.is_empty() { key.clone() } else { format!("{keys}.{key}") },
                node: value,
            }));
            let items = node.items().iter().filter(|_| part == "[]");
            next.extend(items.map(|node| Selected { keys: keys.clone(), node }));
        }
        next
    };
    pattern.split_terminator('.').fold(vec![Selected { keys: String::new(), node: root }], step)
}

fn rules(list: &Node, strictness: Strictness) -> impl Iterator<Item = Power> {
    let value = match strictness {
        Strictness::Asks => "asks first",
        Strictness::Denies => "denied",
        Strictness::Grants | Strictness::Unknown => "allowed",
    };
    list.one_or_many().iter().flat_map(move |item| {
        tools::rules(item.text().unwrap_or_default()).map(move |rule| Power {
            strictness,
            ..Power::new(PowerKind::Permission, rule.into(), value.into(), item.span)
        })
    })
}

fn hooks(event: &Entry) -> Vec<Power> {
    let may_guard = GUARDING.iter().any(|start| event.key.to_lowercase().starts_with(start));
    let hook = |group: &Node, handler: &Node| {
        let matcher = group.get("matcher").and_then(Node::text).filter(|it| !it.is_empty());
        let name = matcher.map_or_else(|| event.key.clone(), |it| format!("{} ({it})", event.key));
        let keys = ["command", "bash", "powershell", "url", "prompt", "tool"];
        let action = keys.into_iter().find_map(|key| handler.entry(key))?;
        let line = words(&action.value).chain(handler.get("args").into_iter().flat_map(words));
        let line = match (action.key.as_str(), line.collect::<Vec<_>>().join(" ")) {
            (key @ ("url" | "prompt" | "tool"), line) => format!("{key}: {line}"),
            (_, line) => line,
        };
        let strictness = if may_guard { Strictness::Unknown } else { Strictness::Grants };
        Some(Power { strictness, ..running(PowerKind::Hook, name, line, action.key_span, handler) })
    };
    let groups = event.value.one_or_many().iter();
    let handlers = groups.flat_map(|group| {
        let all = group.get("hooks").map_or(std::slice::from_ref(group), Node::one_or_many);
        all.iter().map(move |handler| (group, handler))
    });
    handlers.filter_map(|(group, handler)| hook(group, handler)).collect()
}

fn server(Entry { key, key_span, value }: &Entry) -> Option<Power> {
    let start = ["command", "url", "httpUrl"].into_iter().find_map(|key| value.get(key))?;
    let is_on = value.get("enabled").and_then(Node::text) != Some("false");
    let line: Vec<&str> =
        words(start).chain(value.get("args").into_iter().flat_map(words)).collect();
    is_on.then(|| running(PowerKind::Server, key.clone(), line.join(" "), *key_span, value))
}

fn running(kind: PowerKind, name: String, line: String, span: Span, fields: &Node) -> Power {
    Power {
        unpinned: packages::unpinned(&line),
        digest: digest(fields, &FxHashSet::default()).unwrap_or_default(),
        ..Power::new(kind, name, line, span)
    }
}

fn words(node: &Node) -> impl Iterator<Item = &str> {
    node.one_or_many().iter().filter_map(Node::text)
}

/// The same whatever the order of keys and the layout. `None` if nothing but `skipped` is in it.
fn digest(node: &Node, skipped: &FxHashSet<*const Node>) -> Option<u64> {
    if skipped.contains(&std::ptr::from_ref(node)) {
        return None;
    }
    let mut parts: Vec<(&str, u64)> = match &node.value {
        Value::Scalar(text, _) => vec![(text, 0)],
        Value::List(items) => {
            items.iter().filter_map(|it| Some(("", digest(it, skipped)?))).collect()
        }
        Value::Map(_) => {
            let entries = node.effective_entries();
            entries.filter_map(|it| Some((&*it.key, digest(&it.value, skipped)?))).collect()
        }
    };
    if node.ty() == Type::Map {
        parts.sort_unstable();
    }
    let mut hasher = FxHasher::default();
    parts.hash(&mut hasher);
    (!parts.is_empty()).then(|| hasher.finish())
}
