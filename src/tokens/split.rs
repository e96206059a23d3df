//! Splits text into the pieces that are merged into tokens, as tiktoken's regular expressions
//! do, but in linear time and with nothing to compile.

use super::layout::{LETTER, LOWER, NUMBER, PAGE, SPACE, UPPER};

static PAGE_NUMBERS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/classes.numbers"));
static PAGES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/classes.pages"));

// Each matcher returns the text that is left after its match.

pub(super) fn o200k(text: &str) -> &str {
    if let Some(rest) = plain_word(text) {
        return rest;
    }
    let prefixed = after_prefix(text);
    let is_word = |text: &str| text.starts_with(|c| is(c, UPPER | LOWER));
    let word = (prefixed.is_some_and(is_word) || is_word(text)).then(|| {
        (prefixed.and_then(ends_lower).or_else(|| ends_lower(text)))
            .or_else(|| prefixed.and_then(starts_upper).or_else(|| starts_upper(text)))
    });
    (word.flatten().map(|rest| contraction(rest).unwrap_or(rest)))
        .or_else(|| digits(text))
        .or_else(|| symbols(text, &['\r', '\n', '/']))
        .unwrap_or_else(|| white_space(text))
}

pub(super) fn cl100k(text: &str) -> &str {
    contraction(text)
        .or_else(|| skip_some(after_prefix(text).unwrap_or(text), LETTER))
        .or_else(|| digits(text))
        .or_else(|| symbols(text, &['\r', '\n']))
        .or_else(|| Some(skip(text, SPACE)).filter(|rest| rest.is_empty()))
        .unwrap_or_else(|| white_space(text))
}

/// Most pieces are a space, perhaps a capital, and small ASCII letters, with ASCII after them.
fn plain_word(text: &str) -> Option<&str> {
    let bytes = text.as_bytes();
    let mut start = usize::from(*bytes.first()? == b' ');
    start += usize::from(bytes.get(start)?.is_ascii_uppercase());
    let length = bytes[start..].iter().position(|byte| !byte.is_ascii_lowercase())?;
    let end = start + length;
    (length > 0 && bytes[end].is_ascii() && bytes[end] != b'\'').then(|| &text[end..])
}

/// One character that may lead a word, such as a space or a bracket.
fn after_prefix(text: &str) -> Option<&str> {
    text.strip_prefix(|c| !is(c, LETTER | NUMBER) && c != '\r' && c != '\n')
}

/// `UPPER* LOWER+`. Caseless letters are both, so the first run may have to give one back.
fn ends_lower(text: &str) -> Option<&str> {
    let rest = skip(text, UPPER);
    skip_some(rest, LOWER).or_else(|| {
        let run = &text[..text.len() - rest.len()];
        let kept = run.trim_end_matches(|c| !is(c, LOWER));
        (!kept.is_empty()).then(|| &text[kept.len()..])
    })
}

/// `UPPER+ LOWER*`.
fn starts_upper(text: &str) -> Option<&str> {
    skip_some(text, UPPER).map(|rest| skip(rest, LOWER))
}

fn contraction(text: &str) -> Option<&str> {
    let rest = text.strip_prefix('\'')?;
    // `ſ` is an `s` to a case-insensitive regular expression.
    ["s", "ſ", "t", "re", "ve", "m", "ll", "d"].into_iter().find_map(|ending| {
        let (start, rest) = rest.split_at_checked(ending.len())?;
        start.eq_ignore_ascii_case(ending).then_some(rest)
    })
}

fn digits(text: &str) -> Option<&str> {
    let len = text.chars().take(3).take_while(|&c| is(c, NUMBER)).map(char::len_utf8).sum();
    (len > 0).then(|| &text[len..])
}

fn symbols<'a>(text: &'a str, trailing: &[char]) -> Option<&'a str> {
    let start = text.strip_prefix(' ').unwrap_or(text);
    let rest = start.trim_start_matches(|c| !is(c, SPACE | LETTER | NUMBER));
    (rest.len() < start.len()).then(|| rest.trim_start_matches(trailing))
}

/// Up to the last line break; else all but the space that leads the next word.
fn white_space(text: &str) -> &str {
    let rest = skip(text, SPACE);
    let run = &text[..text.len() - rest.len()];
    match (run.rfind(['\r', '\n']), run.char_indices().next_back()) {
        (Some(line_break), _) => &text[line_break + 1..],
        (None, Some((last, _))) if last > 0 && !rest.is_empty() => &text[last..],
        _ => rest,
    }
}

fn skip(text: &str, class: u8) -> &str {
    // ASCII is on the first page, and needs no decoding.
    let is_in_class = |&byte: &u8| byte.is_ascii() && PAGES[usize::from(byte)] & class != 0;
    let rest = &text[text.bytes().take_while(is_in_class).count()..];
    match rest.as_bytes() {
        [0x80..=0xff, ..] => rest.trim_start_matches(|c| is(c, class)),
        _ => rest,
    }
}

fn skip_some(text: &str, class: u8) -> Option<&str> {
    Some(skip(text, class)).filter(|rest| rest.len() < text.len())
}

fn is(c: char, classes: u8) -> bool {
    let page = if c.is_ascii() { 0 } else { usize::from(PAGE_NUMBERS[c as usize / PAGE]) };
    PAGES[page * PAGE + c as usize % PAGE] & classes != 0
}
