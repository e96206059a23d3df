//! The text that Claude Code lists for a skill or a command.

use super::escapes::{escapes, open_escape};
use super::frontmatter::{self, stringify};
use super::invisible::is_removed;
use super::{MAX_ALIAS_LENGTH, MAX_SKILL_FILE_BYTES};
use crate::agents::loss::check_size;
use crate::agents::{Length, Limits, Reading};
use crate::syntax::Node;
use crate::syntax::text::thousands;
use crate::syntax::{Source, Span};

const FALLBACK_LIMIT: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Invocable {
    Skill,
    Command,
}

/// Where a skill or a command is listed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place<'a> {
    StartUp,
    /// After a file was read, with a note that follows the description.
    Later {
        note: &'a str,
    },
    /// The manifest may give a command its description.
    Plugin {
        description: Option<&'a str>,
    },
}

/// Bad content never drops a skill: it is listed with the first line of its body.
pub(super) fn read(
    source: &Source,
    name: &str,
    kind: Invocable,
    place: Place<'_>,
    limits: &Limits,
) -> Result<Reading, String> {
    if kind == Invocable::Skill {
        check_size(source, MAX_SKILL_FILE_BYTES)?;
    }
    let text = source.as_utf8();
    let parsed = frontmatter::parse(&text);
    let own = match place {
        Place::Plugin { description: Some(given) } => Some(given.to_owned()),
        _ => parsed.scalar("description"),
    };
    let when_to_use = parsed.get("when_to_use").map(stringify);
    let is_described = own.is_some() || when_to_use.as_ref().is_some_and(|text| !text.is_empty());
    let mut altered = own
        .is_none()
        .then(|| "it has no usable description, so its first line is listed".to_owned());
    let mut description = own.unwrap_or_else(|| fallback(&text[parsed.body_start..], kind));
    if let Place::Later { note } = place {
        description = format!("{}{note}", description.trim());
    }
    if let Some(control) = open_escape(&description) {
        altered =
            Some(format!("the control character U+{:04X} hides the rest", u32::from(control)));
    }
    let limit = limits.description_limit.unwrap_or(usize::MAX);
    let (description, length) = listed_text(&description, when_to_use.as_deref(), limit);
    if length.lost_from.is_some() {
        altered = Some(format!("the text is cut at {} characters", thousands(limit)));
    }
    let is_deferred =
        kind == Invocable::Skill && place == Place::StartUp && parsed.scope().is_some();
    let withheld = if parsed.get("disable-model-invocation").and_then(Node::flag) == Some(true) {
        Some("`disable-model-invocation` is set")
    } else if matches!(place, Place::Plugin { .. }) && !is_described {
        Some("in a plugin it is listed only with a description")
    } else {
        is_deferred.then_some("`paths` hides it until a matching file is read")
    };
    let alias = parsed
        .scalar("name")
        .filter(|alias| kind == Invocable::Skill && alias != name && is_usable_alias(alias));
    let (name, header) = (name.to_owned(), parsed.header);
    Ok(Reading { name, description, header, altered, withheld, is_deferred, alias }
        .compared_with(&text))
}

/// Joins, cleans and caps the two fields. The length is in UTF-16 units, after escaping.
pub(super) fn listed_text(
    description: &str,
    when_to_use: Option<&str>,
    limit: usize,
) -> (String, Length) {
    let is_plain = |byte: u8| matches!(byte, b' '..=b'~') && byte != b'<' && byte != b'>';
    if when_to_use.is_none() && description.len() <= limit && description.bytes().all(is_plain) {
        let text = description.trim();
        return (text.to_owned(), Length { length: text.len(), limit, lost_from: None });
    }
    let mut text = String::with_capacity(description.len());
    let mut length = 0;
    let mut lost_from = None;
    let mut append = |field: &'static str, offset: usize, piece: &str| {
        text.push_str(piece);
        length += if piece.len() == 1 { 1 } else { piece.encode_utf16().count() };
        if length >= limit {
            lost_from.get_or_insert((field, offset));
        }
    };
    let start = Span::of(description, description.trim()).start;
    clean(description.trim(), |offset, piece| append("description", start + offset, piece));
    if let Some(when_to_use) = when_to_use.filter(|text| !text.is_empty()) {
        append("when_to_use", 0, " - ");
        clean(when_to_use, |offset, piece| append("when_to_use", offset, piece));
    }
    let lost_from = lost_from.filter(|_| length > limit);
    (cap(text, limit, "…"), Length { length, limit, lost_from })
}

/// Emits the cleaned text piece by piece, each with the offset it came from.
fn clean(text: &str, mut emit: impl FnMut(usize, &str)) {
    let mut after_invisible = false;
    let mut escapes = escapes(text).peekable();
    for (offset, c) in text.char_indices() {
        escapes.next_if(|escape| escape.end <= offset);
        if escapes.peek().is_some_and(|escape| escape.contains(&offset)) {
            continue;
        }
        let repeats = std::mem::replace(&mut after_invisible, is_removed(text, offset, c));
        match c {
            _ if after_invisible && repeats => {}
            _ if after_invisible => emit(offset, " "),
            '<' => emit(offset, "&lt;"),
            '>' => emit(offset, "&gt;"),
            _ => emit(offset, &text[offset..offset + c.len_utf8()]),
        }
    }
}

fn fallback(body: &str, kind: Invocable) -> String {
    let Some(line) = body.split('\n').map(str::trim).find(|line| !line.is_empty()) else {
        return if kind == Invocable::Skill { "Skill" } else { "Custom command" }.to_owned();
    };
    let title = line.strip_prefix('#').map(|rest| rest.trim_start_matches('#'));
    let line =
        title.filter(|title| title.starts_with(char::is_whitespace)).map_or(line, str::trim_start);
    // Half a surrogate pair counts as invisible here, since cleaning comes after this cut.
    let capped = cap(line.to_owned(), FALLBACK_LIMIT, "...");
    match capped.strip_suffix("\u{fffd}...") {
        Some(start) if !line.starts_with(&capped[..capped.len() - 3]) => format!("{start} ..."),
        _ => capped,
    }
}

/// Cuts to `limit` UTF-16 units, mark included. Half a surrogate pair becomes U+FFFD.
fn cap(text: String, limit: usize, mark: &str) -> String {
    if text.len() <= limit || text.encode_utf16().count() <= limit {
        return text;
    }
    let kept: Vec<u16> =
        text.encode_utf16().take(limit.saturating_sub(mark.chars().count())).collect();
    String::from_utf16_lossy(&kept) + mark
}

fn is_usable_alias(name: &str) -> bool {
    (1..=MAX_ALIAS_LENGTH).contains(&name.chars().count())
        && !name.contains(|c: char| c.is_whitespace() || "/()@".contains(c))
}
