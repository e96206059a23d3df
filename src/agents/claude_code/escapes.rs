//! The terminal escape sequences that Claude Code takes out of a description, text and all.

use std::ops::Range;

const ESCAPE: char = '\u{1b}';

pub(super) fn escapes(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    text.char_indices().filter_map(move |(start, _)| {
        let length = (start >= end).then(|| length(&text[start..]))??;
        end = start + length;
        Some(start..end)
    })
}

/// The control that starts a sequence which takes the last words. A closing double quote that was
/// read as Windows-1252 ends in one.
pub(super) fn open_escape(text: &str) -> Option<char> {
    let last = &text[escapes(text).last().filter(|last| last.end == text.len())?];
    last.chars().next().filter(|_| last.trim_end().contains(char::is_whitespace))
}

/// The length of the sequence that `text` starts with.
fn length(text: &str) -> Option<usize> {
    let mut chars = text.chars();
    let kind = match chars.next()? {
        ESCAPE if text[1..].starts_with(|c| matches!(c, ' '..='~')) => chars.next()?,
        ESCAPE => return Some(1),
        // Each is short for an escape and a letter.
        c @ ('\u{90}' | '\u{98}' | '\u{9b}' | '\u{9d}'..='\u{9f}') => char::from(c as u8 - 0x40),
        _ => return None,
    };
    let rest = chars.as_str();
    let ends_string =
        |at: usize, c: char| c == '\u{9c}' || c == '\\' && rest[..at].ends_with(ESCAPE);
    let mut following = rest.char_indices();
    let last = match kind {
        ' '..='/' => following.next(),
        '[' => following.find(|(_, c)| matches!(c, '@'..='~')),
        ']' => following.find(|&(at, c)| c == '\u{7}' || ends_string(at, c)),
        'P' | 'X' | '^' | '_' => following.find(|&(at, c)| ends_string(at, c)),
        _ => return Some(text.len() - rest.len()),
    };
    Some(last.map_or(text.len(), |(at, c)| text.len() - rest.len() + at + c.len_utf8()))
}
