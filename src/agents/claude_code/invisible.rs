//! The characters that Claude Code takes out of a description before it lists it.

use std::ops::Range;

use unicode_normalization::char::is_combining_mark;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

const EMOJI_STYLE: char = '\u{fe0f}';
const JOINER: char = '\u{200d}';
const NON_JOINER: char = '\u{200c}';
/// From Arabic to the scripts of India and South-East Asia.
const JOINED_SCRIPTS: Range<char> = '\u{600}'..'\u{10a0}';
const FLAGS_WITH_TAGS: [&str; 3] = [
    "🏴\u{e0067}\u{e0062}\u{e0065}\u{e006e}\u{e0067}\u{e007f}",
    "🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}",
    "🏴\u{e0067}\u{e0062}\u{e0077}\u{e006c}\u{e0073}\u{e007f}",
];

/// Whether the character `c` at `offset` is invisible, and no part of an emoji or of a word.
pub(super) fn is_removed(text: &str, offset: usize, c: char) -> bool {
    is_invisible(c) && !shapes_its_neighbours(text, offset, c)
}

fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c,
            '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}'
            | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}'
            | '\u{fffe}' | '\u{ffff}' | '\u{e0000}'..='\u{e0fff}')
}

/// Claude Code joins only the emoji that Unicode lists as a sequence. Here any two are joined.
fn shapes_its_neighbours(text: &str, offset: usize, c: char) -> bool {
    let (before, after) = (&text[..offset], &text[offset + c.len_utf8()..]);
    let (Some(previous), next) = (before.chars().next_back(), after.chars().next()) else {
        return false;
    };
    let is_letter = |c: char| {
        JOINED_SCRIPTS.contains(&c)
            && !is_invisible(c)
            && (c.is_alphabetic() || is_combining_mark(c))
    };
    match c {
        EMOJI_STYLE if previous.is_ascii() => next == Some('\u{20e3}'),
        EMOJI_STYLE => becomes_emoji(previous),
        JOINER | NON_JOINER if is_letter(previous) => next.is_some_and(is_letter),
        JOINER => (previous == EMOJI_STYLE || is_emoji(previous)) && next.is_some_and(is_emoji),
        '\u{e0000}'..='\u{e007f}' => (1..=6).any(|tags| {
            let from = offset.checked_sub(tags * c.len_utf8()).and_then(|start| text.get(start..));
            from.is_some_and(|from| FLAGS_WITH_TAGS.iter().any(|flag| from.starts_with(flag)))
        }),
        _ => false,
    }
}

fn is_emoji(c: char) -> bool {
    c.width() == Some(2) && !c.is_alphanumeric() || !c.is_ascii() && becomes_emoji(c)
}

/// Such as `⚠`, which is drawn as text unless it is told otherwise.
fn becomes_emoji(c: char) -> bool {
    c.width() == Some(1) && String::from_iter([c, EMOJI_STYLE]).width() == 2
}
