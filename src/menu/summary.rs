//! Shortens a description to a menu line.

/// Only the words in this order are dropped, so `Use when tests fail` keeps its `when`.
const LEAD_INS: [&str; 5] =
    ["use this skill ", "use this ", "use ", "this skill should be used ", "this skill is used "];
const CONDITIONS: [&str; 3] = ["when ", "whenever ", "if "];
const SUBJECTS: [&str; 6] = ["the user ", "a user ", "users ", "user ", "you ", "asked "];
const WISHES: [&str; 14] = [
    "wants help with ",
    "needs help with ",
    "wants to ",
    "needs to ",
    "asks to ",
    "asks for ",
    "want to ",
    "need to ",
    "ask to ",
    "wants ",
    "needs ",
    "want ",
    "need ",
    "to ",
];
const ABBREVIATIONS: [&str; 6] = ["e.g", "i.e", "vs", "etc", "incl", "approx"];
/// Words that leave a cut line hanging.
const DANGLING: [&str; 19] = [
    "a",
    "an",
    "and",
    "as",
    "at",
    "by",
    "for",
    "from",
    "in",
    "including",
    "of",
    "on",
    "or",
    "that",
    "the",
    "their",
    "to",
    "with",
    "&",
];

/// The first sentence, without an opener such as "Use when the user wants to".
pub(super) fn gist(description: &str) -> String {
    let sentence = without_opener(first_sentence(description));
    let mut chars = sentence.chars();
    match chars.next() {
        Some(first) if !description.starts_with(sentence) => {
            first.to_uppercase().chain(chars).collect()
        }
        _ => sentence.to_owned(),
    }
}

/// At most `limit` characters, ending with a whole word and, if one is near, a whole clause.
pub(super) fn shorten(text: &str, limit: usize) -> &str {
    let Some((end, next)) = text.char_indices().nth(limit) else { return text };
    let room = &text[..end + usize::from(next == ' ')];
    let clause = [" — ", " – ", " - ", " (", ": ", "; ", ", "]
        .iter()
        .filter_map(|mark| room.rfind(mark))
        .max();
    let is_unspaced = next >= '\u{2e80}';
    let word = room.rfind(' ').filter(|_| !is_unspaced).unwrap_or(if is_unspaced || limit > 40 {
        end
    } else {
        0
    });
    let mut kept = &text[..clause.filter(|&clause| clause >= end * 2 / 3).unwrap_or(word)];
    if let Some(open) = kept.rfind('(').filter(|&open| open > 0 && !kept[open..].contains(')')) {
        kept = &kept[..open];
    }
    loop {
        kept = kept.trim_end_matches([' ', ',', ';', ':', '—', '–', '-', '/']);
        match kept.rsplit_once(' ') {
            Some((rest, last)) if DANGLING.contains(&last) => kept = rest,
            _ => return kept,
        }
    }
}

/// `text` such that it cannot open or close a comment, start an import or make a link.
pub(super) fn inert(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        match c {
            '<' if after.starts_with(|c: char| c.is_ascii_alphabetic() || "!/?".contains(c)) => {
                safe.push_str("&lt;");
            }
            '>' if before.ends_with("--") => safe.push_str("&gt;"),
            '@' if !before.ends_with(char::is_alphanumeric) => safe.push_str("\\@"),
            '(' | ':' if before.ends_with(']') => safe.extend(['\\', c]),
            '`' | '~' if after.starts_with(c) => safe.extend(['\\', c]),
            _ if c.is_control() || crate::syntax::text::is_direction_control(c) => {}
            _ => safe.push(c),
        }
    }
    safe
}

fn first_sentence(text: &str) -> &str {
    let ends_here = |&(at, mark): &(usize, &str)| {
        let (before, after) = (&text[..at], &text[at + mark.len()..]);
        let word = before.rsplit([' ', '(']).next().unwrap_or_default();
        !mark.is_ascii()
            || after.is_empty()
            || after.starts_with(' ') && !ABBREVIATIONS.contains(&word)
    };
    let end = text.match_indices(['.', '!', '?', '。', '！', '？']).find(ends_here);
    end.map_or(text, |(at, _)| &text[..at])
}

fn without_opener(sentence: &str) -> &str {
    fn strip<'a>(text: &'a str, prefixes: &[&str]) -> Option<&'a str> {
        prefixes.iter().find_map(|prefix| {
            let (start, rest) = text.split_at_checked(prefix.len())?;
            start.eq_ignore_ascii_case(prefix).then_some(rest)
        })
    }
    let after_lead_in = strip(sentence, &LEAD_INS);
    let Some(condition) = strip(after_lead_in.unwrap_or(sentence), &CONDITIONS) else {
        let purpose = after_lead_in.and_then(|rest| strip(rest, &["to ", "for "]));
        return purpose
            .or_else(|| strip(sentence, &["this skill "]).filter(|_| after_lead_in.is_none()))
            .unwrap_or(sentence);
    };
    let wish = strip(condition, &SUBJECTS).and_then(|rest| strip(rest, &WISHES));
    let is_gerund =
        condition.split(' ').next().is_some_and(|word| word.trim_end_matches(',').ends_with("ing"));
    wish.unwrap_or(if is_gerund { condition } else { after_lead_in.unwrap_or(sentence) })
}
