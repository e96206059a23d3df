//! Splits prose into the lower-case words and marks that a sentence is read by.

use std::borrow::Cow;

use super::stance::{USES, WRITES};
use crate::syntax::Span;
use crate::syntax::markdown::Markdown;

pub(super) type Word<'a> = Cow<'a, str>;

/// What stands for a code span among the words.
pub(super) const CODE: &str = "`";

/// The words of prose in `range`. A full stop is `.`, and a code span or a path is [`CODE`].
pub(super) fn words<'a>(
    text: &'a str,
    markdown: &Markdown,
    range: Span,
) -> impl Iterator<Item = Word<'a>> {
    let is_part = |c: char| {
        matches!(c, 'a'..='z' | 'A'..='Z' | '.'..='9' | '\'' | '’' | '_')
            || ('\u{80}'..'\u{2e80}').contains(&c) && c.is_alphabetic()
    };
    let first_code = markdown.code_spans.partition_point(|code| code.span.end <= range.start);
    let mut codes = markdown.code_spans[first_code..].iter().map(|code| code.span).peekable();
    let (mut at, mut ends_sentence) = (range.start, false);
    std::iter::from_fn(move || {
        while !std::mem::take(&mut ends_sentence) {
            let rest = &text[Span::new(at, range.end)];
            let c = rest.chars().next()?;
            let (word, length) = if let Some(code) = codes.next_if(|code| code.start <= at) {
                (CODE.into(), code.end - at)
            } else if is_part(c) {
                let length = rest.find(|c| !is_part(c)).unwrap_or(rest.len());
                let run = rest[..length].trim_matches(['_', '\'']);
                let word = plain(run.trim_end_matches('.'));
                ends_sentence =
                    run.ends_with('.') && !matches!(&*word, "e.g" | "i.e" | "eg" | "vs");
                (word, length)
            } else if c.is_alphabetic() {
                let word = unspaced_word(rest);
                (word.into(), word.len())
            } else {
                (mark(c).into(), c.len_utf8())
            };
            at += length;
            if !word.is_empty() {
                return Some(word);
            }
        }
        Some(".".into())
    })
}

fn plain(word: &str) -> Word<'_> {
    match word {
        _ if word.bytes().all(|byte| byte.is_ascii_lowercase()) => word.into(),
        _ if word.bytes().any(|byte| byte == b'/') => CODE.into(),
        _ if word.is_ascii() => word.to_ascii_lowercase().into(),
        _ => word.to_lowercase().replace('’', "'").into(),
    }
}

/// Without spaces, a word may start at any letter. Only those that matter are told apart.
fn unspaced_word(text: &str) -> &str {
    const OTHERS: &[&str] = &["例如", "比如", "示例", "如果", "存在", "不是", "未发现", "未找到"];
    let mut known = [USES, WRITES, OTHERS].into_iter().flatten();
    let length = known.find(|word| text.starts_with(**word)).map(|word| word.len());
    &text[..length.unwrap_or_else(|| text.ceil_char_boundary(1))]
}

fn mark(c: char) -> &'static str {
    match c {
        '!' | '?' | ';' | '。' | '；' => ".",
        ',' | '，' | '、' => ",",
        '(' | '（' => "(",
        ')' | '）' => ")",
        ':' | '：' => ":",
        '❌' => "❌",
        '✗' => "✗",
        _ => "",
    }
}
