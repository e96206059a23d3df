//! Splits shell text, as people write it in documents, into commands and words. Nothing is expanded.

use std::borrow::Cow;

use super::{Span, line_at};

#[derive(Debug, Clone, Default)]
pub(crate) struct Command {
    /// The program and its arguments, without a prompt or the variables set before them. A word
    /// that is all in quotes is given without them.
    pub words: Vec<Span>,
    /// The files that its output is sent to.
    pub outputs: Vec<Span>,
    /// Whether another command comes before it on its line.
    pub is_chained: bool,
}

/// The quotes around a part of a word.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Quotes {
    /// The one that is open where the part starts, and where it ends.
    pub at_start: Option<char>,
    pub at_end: Option<char>,
}

/// How long a stand-in such as `<the file>` may be.
const LONGEST_STAND_IN: usize = 60;

pub(crate) fn commands(text: &str, within: Span) -> Vec<Command> {
    let text = &text[..within.end];
    let (mut commands, mut command) = (Vec::new(), Command::default());
    let (mut at, mut is_output, mut terminator) = (within.start, false, None);
    while let Some(c) = text[at..].chars().next() {
        let rest = &text[at..];
        match c {
            '\\' if rest[1..].starts_with(['\r', '\n']) => {
                at += if rest[1..].starts_with("\r\n") { 3 } else { 2 };
            }
            '&' if rest.starts_with("&>") || text[..at].ends_with('>') => at += 1,
            '\n' | '\r' | ';' | '&' | '|' | '(' | ')' | '`' => {
                let ends_line = matches!(c, '\n' | '\r');
                let is_chained = !ends_line && (command.is_chained || !command.words.is_empty());
                let next = Command { is_chained, ..Command::default() };
                commands.push(std::mem::replace(&mut command, next));
                is_output = false;
                at += 1;
                if let Some(terminator) = terminator.take_if(|_| ends_line) {
                    at = after_line(text, at, terminator);
                }
            }
            '#' => at = line_at(text, at).end,
            // An arrow, drawn in a block without a language.
            '>' if ["--", " -", " ="].iter().any(|shaft| text[..at].ends_with(shaft)) => at += 1,
            '>' => (at, is_output) = (at + 1, true),
            _ if c.is_whitespace() => at += c.len_utf8(),
            _ if rest.starts_with("<<") && !rest.starts_with("<<<") => {
                let name = rest[2..].trim_start_matches(['-', ' ']);
                let word = word_at(text, text.len() - name.len());
                terminator = Some(&text[unquoted(text, word)]);
                at = word.end;
            }
            _ => {
                let word = word_at(text, at);
                at = word.end.max(at + c.len_utf8());
                let is_descriptor = matches!(&text[word], "1" | "2") && text[at..].starts_with('>');
                if std::mem::take(&mut is_output) {
                    command.outputs.push(unquoted(text, word));
                } else if !(is_descriptor || command.words.is_empty() && is_preamble(&text[word])) {
                    command.words.push(unquoted(text, word));
                }
            }
        }
    }
    commands.push(command);
    commands.retain(|command| !command.words.is_empty() || !command.outputs.is_empty());
    commands
}

/// What a program gets for one of a command's words, but for the variables in it.
pub(crate) fn value(text: &str, word: Span) -> Cow<'_, str> {
    if has_quoting(&text[word]) {
        characters(text, word).map(|(c, ..)| c).collect()
    } else {
        text[word].into()
    }
}

/// Where `part` of the word's value is written, and in which quotes.
pub(crate) fn source(text: &str, word: Span, part: Span) -> (Span, Quotes) {
    let is_plain = !text[..word.start].ends_with(['"', '\'']) && !has_quoting(&text[word]);
    if is_plain && !part.is_empty() {
        return (part.shifted(word.start), Quotes::default());
    }
    let mut offset = 0;
    let mut inside = characters(text, word).filter(|(c, ..)| {
        offset += c.len_utf8();
        part.contains(offset - 1)
    });
    let Some(first @ (_, start, at_start)) = inside.next() else {
        return (word, Quotes::default());
    };
    let (_, end, at_end) = inside.last().unwrap_or(first);
    (Span::new(start.start, end.end), Quotes { at_start, at_end })
}

/// Each character of a word's value, with its source and the quote that it stands in. A backslash
/// before a letter is kept, since that is a path of Windows.
fn characters(text: &str, word: Span) -> impl Iterator<Item = (char, Span, Option<char>)> {
    let is_around =
        |&quote: &char| matches!(quote, '"' | '\'') && text[word.end..].starts_with(quote);
    let mut quote = text[..word.start].chars().next_back().filter(is_around);
    let mut rest = text[word].char_indices().peekable();
    std::iter::from_fn(move || {
        loop {
            let (at, c) = rest.next()?;
            let escapes = |&(_, next): &(usize, char)| match quote {
                None => is_special(next),
                Some(open) => open == '"' && is_special_in_quotes(next),
            };
            let (last, c) = match c {
                '"' | '\'' if quote.is_none_or(|open| open == c) => {
                    quote = quote.xor(Some(c));
                    continue;
                }
                '\\' => rest.next_if(escapes).unwrap_or((at, c)),
                _ => (at, c),
            };
            return Some((c, Span::new(at, last + c.len_utf8()).shifted(word.start), quote));
        }
    })
}

/// Whether a shell would split `word` or read some of it as syntax.
pub(crate) fn needs_quotes(word: &str) -> bool {
    word.contains(is_special)
}

/// `part` as it must be written to take the place of one that has these quotes.
pub(crate) fn escaped(part: &str, Quotes { at_start, at_end }: Quotes) -> String {
    let mut written = match at_start {
        None => with_backslashes(part, is_special),
        Some('"') => with_backslashes(part, is_special_in_quotes),
        Some(_) => part.replace('\'', "'\\''"),
    };
    if at_start != at_end {
        written.extend(at_start.into_iter().chain(at_end));
    }
    written
}

fn has_quoting(word: &str) -> bool {
    word.bytes().any(|byte| matches!(byte, b'"' | b'\'' | b'\\'))
}

fn is_special_in_quotes(c: char) -> bool {
    matches!(c, '"' | '\\' | '$' | '`')
}

fn is_special(c: char) -> bool {
    c.is_whitespace() || "'\"\\$`;&|()<>*?[]#!{}".contains(c)
}

fn with_backslashes(word: &str, needs_one: fn(char) -> bool) -> String {
    word.chars().flat_map(|c| needs_one(c).then_some('\\').into_iter().chain([c])).collect()
}

/// What may stand before a program's name.
fn is_preamble(word: &str) -> bool {
    let is_name = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    matches!(word, "$" | "%" | "!" | "{" | "if" | "then" | "else" | "do")
        || matches!(word, "time" | "sudo" | "env" | "nohup" | "setsid")
        || word.split_once('=').is_some_and(|(name, _)| is_name(name))
}

/// A quote ends with its line at the latest, so that a stray apostrophe hides nothing below it.
fn word_at(text: &str, start: usize) -> Span {
    let (mut closer, mut is_escaped) = (None, false);
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_./".contains(byte);
    let from = start + text[start..].bytes().take_while(is_plain).count();
    for (at, c) in text[from..].char_indices().map(|(at, c)| (from + at, c)) {
        let opens_stand_in = || {
            let rest = &text[at + 1..text.floor_char_boundary(at + 1 + LONGEST_STAND_IN)];
            !rest.starts_with(' ') && rest.contains('>')
        };
        match (c, closer) {
            ('\n' | '\r', _) => return Span::new(start, at - usize::from(is_escaped)),
            _ if std::mem::take(&mut is_escaped) => {}
            ('\\', None | Some('"')) => is_escaped = true,
            (_, Some(wanted)) => closer = Some(wanted).filter(|&wanted| wanted != c),
            ('"' | '\'', None) => closer = Some(c),
            ('<', None) if opens_stand_in() => closer = Some('>'),
            (';' | '&' | '|' | '(' | ')' | '`' | '>', None) => return Span::new(start, at),
            _ if c.is_whitespace() => return Span::new(start, at),
            _ => {}
        }
    }
    Span::new(start, text.len())
}

fn unquoted(text: &str, word: Span) -> Span {
    let inside = |quote: char| {
        text[word].strip_prefix(quote)?.strip_suffix(quote).filter(|inner| !inner.contains(quote))
    };
    inside('"').or_else(|| inside('\'')).map_or(word, |inner| Span::of(text, inner))
}

/// The end of the first line from `from` on that holds only `wanted`.
fn after_line(text: &str, from: usize, wanted: &str) -> usize {
    let last = super::lines(&text[from..]).find(|line| line.trim() == wanted);
    last.map_or(text.len(), |line| Span::of(text, line).end)
}
