//! Finds the paths in a stretch of text, and where each of them ends.

use super::commands::Usage;
use super::{Holder, Start, Written, variables};
use crate::references::ResolveContext;
use crate::references::shapes::{has_file_extension, is_conventional};
use crate::syntax::Span;
use crate::vfs::paths::is_markdown;

/// Longer than any path that a person writes.
pub(in crate::references) const LONGEST: usize = 260;
const WILDCARDS: [char; 6] = ['*', '{', '<', '[', '$', '?'];

/// The path that `word` of `text` gives. Of one that goes on with a wildcard or a placeholder,
/// that is the folder before it.
pub(super) fn path_at<'a>(
    context: &ResolveContext<'a>,
    text: &str,
    word: Span,
) -> Option<(Span, Start<'a>)> {
    let (word, start) = match variables::folder_before(context, text, word) {
        Some(anchored) => anchored,
        None => (without_at_sign(context, text, word), Start::Bases),
    };
    if word.len() > LONGEST || matches!(start, Start::Bases) && !is_relative(text, word) {
        return None;
    }
    let end = match text[word].find(WILDCARDS) {
        Some(_) => context.end_of_real_part(&start, &text[word], &WILDCARDS)?,
        None if goes_on(text, word) => text[word].rfind('/')? + 1,
        None => word.len(),
    };
    (end > 0).then_some((Span::at(word.start, end), start))
}

/// The one path that fills a code span, a string or a shell word, if that has a space or a bracket
/// at which a plain word would end. With `is_path`, its place alone says that it is one.
pub(super) fn whole<'a>(
    context: &ResolveContext<'a>,
    token: &str,
    is_path: bool,
) -> Option<(Span, Start<'a>)> {
    let is_odd =
        |c| matches!(c, ' ' | '(' | ')' | '[' | ']' | '$' | '~' | '\'' | '&' | ',' | '!' | '#');
    if token.len() > LONGEST || !is_path && !token.contains(is_odd) {
        return None;
    }
    let first = path_words(token).next().unwrap_or(Span::at(0, token.len()));
    let anchored = variables::folder_before(context, token, first).filter(|_| {
        !token[..first.start].contains(' ') && token.starts_with(['$', '{', '<', '~', '.'])
    });
    let (span, start) = match anchored {
        Some((rest, start)) => (Span::new(rest.start, token.len()), start),
        None if is_relative(token, Span::at(0, token.len())) => {
            (Span::at(0, token.len()), Start::Bases)
        }
        None => return None,
    };
    let path = &token[span];
    let odd_name =
        path.find(is_odd).map(|at| path[at..].find('/').map_or(path, |to| &path[..at + to]));
    let is_one = odd_name.is_some_and(|named| context.has(&start, named))
        || (is_path
            || is_spaced_path(context, &start, path)
            || path.contains("/(") && path.contains(")/"))
            && !path.contains([':', '=', '`', '|', ';', '"', '\\', '\n'])
            && !path.starts_with(['$', '~', '{', '<']);
    let end = is_one.then(|| context.end_of_real_part(&start, path, &WILDCARDS))??;
    Some((Span::at(span.start, end), start))
}

impl<'a> Written<'a> {
    pub(super) fn new(
        text: &'a str,
        (span, start): (Span, Start<'a>),
        holder: Holder,
    ) -> Written<'a> {
        Written { span, path: text[span].into(), start, holder, string: None, usage: Usage::Other }
    }
}

/// `src/api v2/**` is one path, and `scripts/run.sh in/a.csv` is a command.
fn is_spaced_path(context: &ResolveContext<'_>, start: &Start<'_>, path: &str) -> bool {
    path.split_once(' ').is_some_and(|(first, rest)| {
        let is_name = |word: &str| word.starts_with(|c: char| c.is_alphanumeric() || c == '(');
        (first.contains('/') || !matches!(start, Start::Bases))
            && !first.starts_with("./")
            && !first.ends_with(['/', ',', '*'])
            && !has_file_extension(first)
            && rest.split(' ').all(is_name)
            && (has_file_extension(path) || path.ends_with(['/', '*']))
            && !context.has_file(start, first)
    })
}

/// Whether a pattern or a placeholder follows directly. Stars after a whole name are emphasis.
fn goes_on(text: &str, word: Span) -> bool {
    let after = text[word.end..].strip_prefix('.').unwrap_or(&text[word.end..]);
    let is_emphasis = || {
        let rest = after.trim_start_matches('*');
        has_file_extension(&text[word])
            && !rest.starts_with(|c: char| c.is_alphanumeric() || c == '/')
    };
    match after.chars().next() {
        Some('{' | '[' | '$' | '~' | '…') => true,
        Some('<') => !after.starts_with("</") && !after.starts_with("<br"),
        Some('*') => !is_emphasis(),
        Some('\\') => !after.starts_with("\\`"),
        _ => false,
    }
}

/// Skills often write their own files as imports are written. Other such words are packages.
fn without_at_sign(context: &ResolveContext<'_>, text: &str, word: Span) -> Span {
    let is_own = |path: &&str| {
        context.skill.is_some()
            && has_file_extension(path)
            && (is_conventional(path) || !path.contains('/') && is_markdown(path.as_ref()))
    };
    text[word].strip_prefix('@').filter(is_own).map_or(word, |path| Span::of(text, path))
}

/// Whether the word is a whole relative path, and not the tail of an address, a pattern or a variable.
fn is_relative(text: &str, word: Span) -> bool {
    let before = &text[..word.start];
    let is_in_pattern = |c: char| c.is_ascii_alphanumeric() || "/-_".contains(c);
    let is_emphasis = before.ends_with('*')
        && text[word].starts_with(char::is_alphanumeric)
        && !before.trim_end_matches('*').ends_with(is_in_pattern);
    !text[word].starts_with(['/', '-', '@'])
        && !text[word].as_bytes().windows(2).any(|pair| pair == b"//")
        && text[word].contains(char::is_alphanumeric)
        && (is_emphasis || !before.ends_with(['$', '~', '\\', '{', '}', '>', ']', '*', '%']))
        && !before.strip_suffix(':').is_some_and(|scheme| scheme.ends_with(char::is_alphanumeric))
}

/// Every run of path characters with a slash or an inner dot, less the punctuation of its sentence.
pub(super) fn path_words(text: &str) -> impl Iterator<Item = Span> {
    let is_plain = |c: char| {
        u8::try_from(c).is_ok_and(is_plain_ascii)
            || ('\u{80}'..'\u{2e80}').contains(&c) && c.is_alphabetic()
    };
    let (bytes, mut end) = (text.as_bytes(), 0);
    let mut marks = memchr::memchr2_iter(b'/', b'.', bytes);
    let runs = std::iter::from_fn(move || {
        let is_in_word = |&mark: &usize| {
            // Most dots end a sentence.
            let ends_sentence =
                bytes[mark] == b'.' && bytes.get(mark + 1).is_none_or(u8::is_ascii_whitespace);
            mark >= end && !ends_sentence
        };
        let mark = marks.find(is_in_word)?;
        let ascii_before =
            bytes[end..mark].iter().rev().take_while(|&&it| is_plain_ascii(it)).count();
        let start = end + text[end..mark - ascii_before].trim_end_matches(is_plain).len();
        end = mark + bytes[mark..].iter().take_while(|&&it| is_plain_ascii(it)).count();
        if bytes.get(end).is_some_and(|byte| !byte.is_ascii()) {
            let mut in_extension = false;
            // Scripts without spaces run on after the extension, which is always ASCII.
            let is_end = |c: char| {
                in_extension = c == '.' || in_extension && c != '/';
                !is_plain(c) && (in_extension || !c.is_alphanumeric())
            };
            end = text[mark..].find(is_end).map_or(text.len(), |length| mark + length);
        }
        Some(&text[start..end])
    });
    let words = runs.map(|run| if run.ends_with("...") { run } else { run.trim_end_matches('.') });
    words
        .filter(|word| word.bytes().any(|it| matches!(it, b'/' | b'.')))
        .map(|word| Span::of(text, word))
}

fn is_plain_ascii(byte: u8) -> bool {
    matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'-'..=b'9' | b'_' | b'@' | b'+')
}
