//! What would work differently in another file, and so keeps a section where it is.

use std::collections::BTreeMap;

use crate::agents::Targets;
use crate::agents::expansion::Expansion;
use crate::menu::Markers;
use crate::references::Form;
use crate::rules::literal_dollars;
use crate::syntax::html::{Tag, tags};
use crate::syntax::text::excerpt;
use crate::syntax::{Edit, Span, occurrences};
use crate::workspace::{Document, Kind, Project};

/// `$10` and up is a price, in a skill that declares no arguments.
const LAST_LIKELY_ARGUMENT: usize = 9;

/// Why `body` cannot leave its file.
pub(super) fn tie(document: &Document, body: Span) -> Option<String> {
    if Markers::find(document).blocks.iter().any(|menu| menu.span.meets(body)) {
        return Some("it holds a skill menu".to_owned());
    }
    let name = cut_element(&tags(document.text(), document.markdown()), body)?;
    Some(format!("that would part `<{name}>` from `</{name}>`"))
}

pub(super) fn lost_expansion(document: &Document, body: Span) -> Option<String> {
    let span =
        first_expansion(document, expansion_in(document)?, body, &literal_dollars(document))?;
    let written = excerpt(&document.text()[span], 40);
    Some(format!("it has `{written}`, which is expanded only in SKILL.md itself"))
}

/// What `readers` would take for an argument or a command once `body` is a skill.
pub(super) fn new_expansion(document: &Document, readers: Targets, body: Span) -> Option<String> {
    let (text, expansion) = (document.text(), readers.expansion()?);
    let price =
        || (expansion.positional_arguments)(&text[..body.end], body.start).first().map(|it| it.0);
    let span = first_expansion(document, expansion, body, &[]).or_else(price)?;
    Some(format!("it has `{}`, which would be expanded in a skill", excerpt(&text[span], 40)))
}

pub(super) fn import(project: &Project, document: &Document, body: Span) -> Option<String> {
    let mut references = document.file_references(project).iter();
    let to = references
        .find(|to| to.form == Form::Import && to.exists && body.contains(to.span.start))?;
    Some(format!("it imports `{}`, which would no longer load", &document.text()[to.span]))
}

/// A backslash that guards `$1` in the skill would reach the model from a bundled file.
pub(super) fn needless_escapes(document: &Document, body: Span) -> Vec<Edit> {
    if expansion_in(document).is_none() {
        return Vec::new();
    }
    let text = &document.text()[body];
    let guards = |escape: &Span| {
        text[escape.end..].starts_with(|c: char| c.is_ascii_digit())
            && !text[..escape.start].ends_with('\\')
    };
    let escapes = occurrences(text, "\\$").filter(guards);
    escapes.map(|escape| Edit::delete(Span::at(body.start + escape.start, 1))).collect()
}

fn expansion_in(document: &Document) -> Option<&'static Expansion> {
    document.role.targets.expansion().filter(|_| document.kind() == Kind::Skill)
}

/// Apart from the sorted `spared`.
fn first_expansion(
    document: &Document,
    expansion: &Expansion,
    body: Span,
    spared: &[Span],
) -> Option<Span> {
    let (text, markdown) = (&document.text()[..body.end], document.markdown());
    let names = document.fields().map(expansion.declared_arguments).unwrap_or_default();
    let takes_arguments = !names.is_empty() || document.field("argument-hint").is_some();
    let variables = occurrences(&text[body], "$").filter_map(|dollar| {
        let rest = &text[body.start + dollar.end..];
        let word = |rest: &str| rest.len() - rest.trim_start_matches(is_in_name).len();
        let length = match names.iter().find(|name| rest.starts_with(**name)) {
            Some(name) if word(&rest[name.len()..]) == 0 => name.len(),
            _ if rest.starts_with("ARGUMENTS") || names.contains(&&rest[..word(rest)]) => {
                word(rest)
            }
            _ if rest.strip_prefix('{').is_some_and(|it| it.starts_with(expansion.prefix)) => {
                1 + word(&rest[1..]) + 1
            }
            _ => return None,
        };
        let start = body.start + dollar.start;
        Some(Span::new(start, text.floor_char_boundary(start + 1 + length)))
    });
    let positional = (expansion.positional_arguments)(text, body.start)
        .into_iter()
        .filter(|&(_, index)| takes_arguments || index <= LAST_LIKELY_ARGUMENT)
        .map(|(span, _)| span)
        .filter(|span| spared.binary_search(span).is_err());
    let blocks = markdown.code_blocks.iter();
    let run = blocks.filter(|block| body.contains(block.span.start) && block.language == "!");
    let commands = (expansion.inline_commands)(text, body.start, markdown);
    variables.chain(positional).chain(run.map(|block| block.span)).chain(commands).min()
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// An element with one of its two tags in `body`.
fn cut_element(tags: &[Tag<'_>], body: Span) -> Option<String> {
    let mut open: BTreeMap<String, Vec<bool>> = BTreeMap::new();
    tags.iter().find_map(|tag| {
        let (name, is_inside) = (tag.name.to_ascii_lowercase(), body.contains(tag.span.start));
        let openers = open.entry(name.clone()).or_default();
        if tag.closes {
            return openers.pop().filter(|&opener| opener != is_inside).map(|_| name);
        }
        openers.push(is_inside);
        None
    })
}
