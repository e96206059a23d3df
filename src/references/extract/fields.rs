//! The paths in frontmatter, settings and manifests: in commands, permission rules and plain values.

use rustc_hash::FxHashMap;

use super::commands::{self, Usage};
use super::words::{path_at, path_words, whole};
use super::{Holder, Start, Written};
use crate::agents::fields::tools::rules;
use crate::references::ResolveContext;
use crate::syntax::{Node, Span, Style};

/// A longer value is a text of its own, and not a setting.
const LONGEST_VALUE: usize = 8 << 10;

/// What a string is, by the key that it stands under.
#[derive(Clone, Copy)]
enum Value {
    Command,
    /// A program or an argument, which no shell reads.
    Argument(Usage),
    /// Permission rules, and what becomes of a script that they name.
    Rules(Usage),
    Other,
}

pub(super) fn paths<'a>(context: &ResolveContext<'a>) -> Vec<Written<'a>> {
    let document = context.document;
    let Some(root) = document.fields() else { return Vec::new() };
    let packaging = document.kind().facts().packaging;
    let named = packaging.into_iter().flat_map(|packaging| packaging.paths(&document.path, root));
    let mut bases: FxHashMap<Span, _> = named.map(|path| (path.node.span, path.base)).collect();
    let mut found = Vec::new();
    each_string(root, Value::Other, &mut |node, value| {
        let Some(text) = node.text().filter(|text| text.len() <= LONGEST_VALUE) else { return };
        let paths = match bases.remove(&node.span) {
            Some(base) => {
                vec![plain(text, (Span::at(0, text.len()), Start::Inside(base)), Usage::Data)]
            }
            None => in_string(context, text, value),
        };
        let quote = document.text()[node.span].chars().next();
        found.extend(paths.into_iter().map(|written| Written {
            span: node.span_of(document.text(), written.span),
            string: quote.filter(|_| node.style() == Some(Style::Quoted)),
            ..written
        }));
    });
    found.retain(|written| !written.span.is_empty());
    found.sort_by_key(|written| written.span);
    found
}

fn each_string<'a>(node: &'a Node, value: Value, visit: &mut impl FnMut(&'a Node, Value)) {
    visit(node, value);
    for item in node.items() {
        each_string(item, value, visit);
    }
    let words = |key| node.get(key).into_iter().flat_map(Node::one_or_many);
    let is_split = node.get("args").is_some() || words("command").nth(1).is_some();
    let launch: Vec<&Node> = words("command").chain(words("args")).filter(|_| is_split).collect();
    for (index, word) in launch.iter().enumerate() {
        let runs = commands::is_launch(launch[..index].iter().filter_map(|word| word.text()));
        visit(word, Value::Argument(if runs { Usage::Runs } else { Usage::Data }));
    }
    for entry in node.entries() {
        let value = match entry.key.as_str() {
            "command" | "args" if is_split => continue,
            "command" | "bash" | "apiKeyHelper" => Value::Command,
            "allowed-tools" => Value::Rules(Usage::Runs),
            "allow" => Value::Rules(Usage::Approved),
            "ask" | "deny" | "disallowed-tools" | "disallowedTools" | "tools" => {
                Value::Rules(Usage::Data)
            }
            _ => Value::Other,
        };
        each_string(&entry.value, value, visit);
    }
}

/// With ranges in `text`.
fn in_string<'a>(context: &ResolveContext<'a>, text: &'a str, value: Value) -> Vec<Written<'a>> {
    let in_command = |span: Span, if_run: Usage| {
        let steps = commands::steps_in(context, text, span, false);
        let mut paths: Vec<_> =
            steps.flat_map(|step| commands::paths(context, text, &step)).collect();
        for Written { usage, .. } in &mut paths {
            *usage = match *usage {
                Usage::Runs | Usage::Enters if text.contains("||") => Usage::MayBeAbsent,
                Usage::Runs | Usage::Enters => if_run,
                Usage::MayBeAbsent => Usage::MayBeAbsent,
                _ => Usage::Data,
            };
        }
        paths
    };
    let in_value = |value: &'a str, is_path: bool, usage: Usage| {
        let one = whole(context, value, is_path);
        let parts = path_words(value).filter(|_| one.is_none());
        let parts: Vec<_> = parts.filter_map(|word| path_at(context, value, word)).collect();
        let offset = Span::of(text, value).start;
        let paths = one.into_iter().chain(parts);
        paths.map(|(span, start)| plain(text, (span.shifted(offset), start), usage)).collect()
    };
    let in_rule = |rule: &'a str, if_run: Usage| match rule
        .strip_suffix(')')
        .and_then(|it| it.split_once('('))
    {
        Some(("Bash", command)) => {
            in_command(Span::of(text, command.trim_end_matches(":*")), if_run)
        }
        // One slash stands for the project's folder.
        Some(("Read" | "Edit" | "Write", path)) => {
            in_value(path.strip_prefix('/').unwrap_or(path), true, Usage::Data)
        }
        _ => Vec::new(),
    };
    match value {
        Value::Command => in_command(Span::at(0, text.len()), Usage::Runs),
        _ if !text.contains(['/', '.']) => Vec::new(),
        Value::Argument(usage) => in_value(text, text.contains('/'), usage),
        Value::Rules(if_run) if text.contains('(') => {
            rules(text).flat_map(|rule| in_rule(rule, if_run)).collect()
        }
        Value::Rules(_) | Value::Other => in_value(text, false, Usage::Data),
    }
}

fn plain<'a>(text: &'a str, path: (Span, Start<'a>), usage: Usage) -> Written<'a> {
    Written { usage, ..Written::new(text, path, Holder::Other) }
}
