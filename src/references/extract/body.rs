//! The paths in the prose, the code spans and the code blocks of a Markdown text.

use super::commands::{self, Step};
use super::words::{LONGEST, path_at, path_words, whole};
use super::{Holder, Start, Written, trees};
use crate::references::ResolveContext;
use crate::references::shapes::has_file_extension;
use crate::syntax::Span;

/// How many words a name with spaces may have where nothing delimits it.
const MOST_WORDS: usize = 4;

pub(super) fn paths<'a>(context: &ResolveContext<'a>) -> Vec<Written<'a>> {
    let (text, markdown) = (context.document.text(), context.document.markdown());
    let (mut found, drawn) = trees::paths(context);
    let mut whole_spans = Vec::new();
    for code in
        markdown.code_spans.iter().filter(|code| markdown.label_at(code.span.start).is_none())
    {
        let content = code.content(text);
        if let Some((span, start)) = whole(context, &text[content], false) {
            found.push(Written::new(text, (span.shifted(content.start), start), Holder::Delimited));
            whole_spans.push(content);
        }
    }
    let mut read = [drawn, whole_spans].concat();
    read.sort_unstable();
    let steps: Vec<&Step> =
        context.steps().iter().filter(|it| !meets_any(&read, it.span)).collect();
    for step in steps {
        found.extend(commands::paths(context, text, step));
        read.push(step.span);
    }
    read.sort_unstable();
    let (body, mut end) = (context.document.body_start(), 0);
    for word in path_words(&text[body..]).map(|word| word.shifted(body)) {
        if word.start >= end
            && !meets_any(&read, word)
            && let Some(written) = in_text(context, word)
        {
            end = written.span.end;
            found.push(written);
        }
    }
    found.sort_by_key(|written| written.span);
    found
}

/// `spans` are in order, and do not overlap.
fn meets_any(spans: &[Span], span: Span) -> bool {
    let next = spans.partition_point(|other| other.end <= span.start);
    spans.get(next).is_some_and(|other| other.start < span.end)
}

fn in_text<'a>(context: &ResolveContext<'a>, word: Span) -> Option<Written<'a>> {
    let (text, markdown) = (context.document.text(), context.document.markdown());
    let holder = match markdown.code_block_at(word.start) {
        Some(block) if block.is_prose() => Holder::Delimited,
        Some(_) => Holder::Other,
        None if markdown.label_at(word.start).is_some() => Holder::Label,
        None if markdown.destination_at(word.start).is_some() => return None,
        None if markdown.code_span_at(word.start).is_some() => Holder::Delimited,
        None if markdown
            .html_at(word.start)
            .is_some_and(|it| text[it.span].starts_with("<!--")) =>
        {
            Holder::Other
        }
        None => Holder::Prose(with_variable(text, word)),
    };
    let is_prose = matches!(holder, Holder::Prose(_));
    if let Some(path) = in_quotes(context, word) {
        return Some(Written::new(text, path, if is_prose { Holder::Delimited } else { holder }));
    }
    let (span, start) = path_at(context, text, word)?;
    let span = if is_prose { with_next_words(context, span, &start) } else { span };
    Some(Written::new(text, (span, start), holder))
}

/// The path that fills the quotes which `word` opens.
fn in_quotes<'a>(context: &ResolveContext<'a>, word: Span) -> Option<(Span, Start<'a>)> {
    let text = context.document.text();
    let quote = text[..word.start].chars().next_back().filter(|c| matches!(c, '"' | '\''))?;
    let rest =
        Some(word).filter(|_| !text[word.end..].starts_with(quote))?.neighbours(text, LONGEST).1;
    let (span, start) = whole(context, &text[word.start..word.end + rest.find(quote)?], false)?;
    Some((span.shifted(word.start), start))
}

/// In prose, a name goes on past a space only if a file is called so.
fn with_next_words(context: &ResolveContext<'_>, span: Span, start: &Start<'_>) -> Span {
    let text = context.document.text();
    let is_in_folder = text[span].contains('/') || !matches!(start, Start::Bases);
    if !text[span.end..].starts_with(' ') || !is_in_folder || has_file_extension(&text[span]) {
        return span;
    }
    let (_, after) = span.neighbours(text, LONGEST);
    let words = after.split_whitespace().take(MOST_WORDS);
    let ends =
        words.map(|word| Span::of(text, word.trim_end_matches(|c: char| !c.is_alphanumeric())).end);
    ends.map(|end| Span::new(span.start, end))
        .find(|&longer| context.has(start, &text[longer]))
        .unwrap_or(span)
}

fn with_variable(text: &str, word: Span) -> Span {
    let start = word.widened(text, LONGEST).start;
    let is_part = |c: char| c.is_ascii_alphanumeric() || "${}<>_-~".contains(c);
    Span::new(start + text[start..word.start].trim_end_matches(is_part).len(), word.end)
}
