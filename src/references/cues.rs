//! The only words of a sentence that bear on a finding. Each lowers a path by one tier.

use crate::syntax::Span;
use crate::workspace::Document;

#[rustfmt::skip]
const WRITING: [&str; 26] = [
    "add", "append", "copy", "create", "created", "creates", "generate", "generated", "generates",
    "output", "outputs", "produce", "produces", "record", "save", "saved", "saves", "store",
    "stored", "write", "writes", "written", "创建", "生成", "保存", "写入",
];
const EXAMPLE: [&str; 6] = ["e.g", "example", "like", "such", "例如", "示例"];
/// These follow the path.
const OPTIONAL: [&str; 3] = ["exists", "optional", "planned"];
const _: () = assert!(WRITING.len() + EXAMPLE.len() + OPTIONAL.len() <= 40);

/// How many words may stand between a verb and its path.
const NEAR_WORDS: usize = 5;
const REACH: usize = 160;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cue {
    Writing,
    Example,
}

/// A cue in the path's own sentence, or at the end of what introduces its list or code block.
pub(crate) fn cue_for(document: &Document, path: Span) -> Option<Cue> {
    let (text, markdown) = (document.text(), document.markdown());
    let (passage, near) = (markdown.passage_at(path.start)?, path.widened(text, REACH));
    let is_in_block = markdown.code_block_at(path.start).is_some();
    let before = &text[Span::new(passage.span.start.max(near.start), path.start)];
    let after = &text[Span::new(path.end, passage.span.end.min(near.end))];
    let (before, after) = if is_in_block { ("", "") } else { (before, after) };
    let lead = passage.lead.map(|lead| {
        Span::new(Span::empty(lead.end).widened(text, REACH).start.max(lead.start), lead.end)
    });
    let lead = lead.map_or("", |lead| text[lead].trim_end_matches([':', '：', '*', ' ']));
    // A block's verb is about what its commands make, and not about the scripts that they run.
    let lead = Some(lead).filter(|_| !before.contains(char::is_alphanumeric)).unwrap_or_default();
    let clause = |text| {
        str::rsplit(last_sentence(text), [',', '，', '(', '→', '—']).next().unwrap_or_default()
    };
    let writes =
        |text| words(clause(text)).rev().take(NEAR_WORDS + 1).any(|word| is_among(word, &WRITING));
    let illustrates = |text| words(last_sentence(text)).any(|word| is_among(word, &EXAMPLE));
    if writes(before) || !is_in_block && writes(lead) {
        Some(Cue::Writing)
    } else {
        let is_optional = words(after).take(NEAR_WORDS - 2).any(|word| is_among(word, &OPTIONAL));
        (is_optional || illustrates(before) || illustrates(lead)).then_some(Cue::Example)
    }
}

fn last_sentence(text: &str) -> &str {
    let ends = text.rmatch_indices(['.', '!', '?', ';', '。']).find(|&(at, mark)| {
        mark == "。"
            || text[at + 1..].starts_with(char::is_whitespace) && !text[..at].ends_with("e.g")
    });
    ends.map_or(text, |(at, mark)| &text[at + mark.len()..])
}

/// A path or other code stays one word, so that `create-user.ts` is no verb.
fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    let words =
        text.split_whitespace().map(|word| word.trim_matches(|c: char| "*_(),.:".contains(c)));
    words.filter(|word| word.contains(char::is_alphanumeric))
}

/// In a script without spaces, a cue may stand anywhere in the run.
fn is_among(word: &str, cues: &[&str]) -> bool {
    let is_unspaced = |cue: &str| !word.is_ascii() && !cue.is_ascii() && word.contains(cue);
    cues.iter().any(|cue| word.eq_ignore_ascii_case(cue) || is_unspaced(cue))
}
