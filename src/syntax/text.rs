//! Small helpers for the words and numbers in messages.

use std::borrow::Cow;
use std::fmt::{Display, Write};

/// `34583` as `34,583`.
pub(crate) fn thousands(number: usize) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}

/// ` (and 3 more)`, for four.
pub(crate) fn and_more(count: usize) -> String {
    if count > 1 { format!(" (and {} more)", thousands(count - 1)) } else { String::new() }
}

/// `1 skill`, `2 skills`.
pub(crate) fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", thousands(number), if number == 1 { "" } else { "s" })
}

/// `a`, `a and b`, `a, b and c`, with `conjunction` before the last.
pub(crate) fn listed(items: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => {
            format!("{} {conjunction} {last}", rest.join(", "))
        }
        _ => items.concat(),
    }
}

/// The first few of `items` and how many more there are.
pub(crate) fn some_of(items: &[impl Display], shown: usize) -> String {
    let more = items.len().checked_sub(shown).filter(|&more| more > 0);
    let names = items.iter().take(shown).map(ToString::to_string);
    listed(names.chain(more.map(|more| format!("{} more", thousands(more)))), "and")
}

pub(crate) fn one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        line.extend([if line.is_empty() { "" } else { " " }, word]);
    }
    line
}

/// `text` on one line, cut to `limit` characters with a visible mark.
pub(crate) fn excerpt(text: &str, limit: usize) -> String {
    let mut line = one_line(&text[..text.floor_char_boundary(limit.saturating_mul(16))]);
    if let Some((cut, _)) = line.char_indices().nth(limit) {
        line.truncate(cut);
        line.push('…');
    }
    line
}

/// `text` with control and direction characters spelled out, so that it cannot steer a terminal.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    let steers = |c: char| c.is_control() || is_direction_control(c);
    if !text.contains(steers) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if steers(c) {
            _ = write!(shown, "{}", c.escape_default());
        } else {
            shown.push(c);
        }
    }
    Cow::Owned(shown)
}

pub(crate) fn is_direction_control(c: char) -> bool {
    matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` on one line, with everything that Markdown or HTML would interpret escaped.
pub(crate) fn escape_markdown(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in printable(&one_line(text)).chars() {
        match c {
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' | '@' | '$' => {
                escaped.extend(['\\', c]);
            }
            _ => escaped.push(c),
        }
    }
    escaped
}

/// `text` as a Markdown code span, in which not even a forge makes links or mentions.
pub(crate) fn code_span(text: &str) -> String {
    let line = printable(&one_line(text)).into_owned();
    let ticks = "`".repeat(longest_backticks(&line) + 1);
    let padding = if line.is_empty() || line.contains('`') { " " } else { "" };
    format!("{ticks}{padding}{line}{padding}{ticks}")
}

/// A sentence for Markdown that keeps its code spans. The rest of it is escaped.
pub(crate) fn markdown_sentence(sentence: &str) -> String {
    let parts: Vec<&str> = sentence.split('`').collect();
    let part = |(index, part): (usize, &&str)| match index % 2 {
        1 if index + 1 < parts.len() => code_span(part),
        // Without the space, two code spans would join.
        _ if part.is_empty() && index > 0 && index + 1 < parts.len() => " ".to_owned(),
        _ => part.split(' ').map(escape_markdown).collect::<Vec<_>>().join(" "),
    };
    parts.iter().enumerate().map(part).collect()
}

/// `text` in a Markdown code block whose fence is longer than any inside it.
pub(crate) fn fenced(text: &str) -> String {
    fenced_as("text", text)
}

pub(crate) fn fenced_as(language: &str, text: &str) -> String {
    let fence = "`".repeat(longest_backticks(text).max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", text.trim_end())
}

fn longest_backticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

/// For a name that starts a sentence.
pub(crate) fn capitalized(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}
