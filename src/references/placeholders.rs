//! Names that stand for any file, told by how they are formed.

/// Words that are never more than a blank to fill in.
const BLANKS: [&str; 11] =
    ["foo", "baz", "qux", "xx", "xxx", "xxxx", "yyy", "zzz", "xyz", "nnn", "nnnn"];
/// Kinds of thing that make a blank after `my`, or before `name`.
#[rustfmt::skip]
const KINDS: &[&str] = &[
    "skill", "feature", "module", "component", "package", "plugin", "project", "app", "test",
    "page", "command", "agent", "tool", "folder", "service", "rule", "hook", "task", "domain",
    "function", "workflow", "file", "script", "topic",
];

/// Whether a path stands for some file rather than naming one.
pub(crate) fn is_placeholder(path: &str) -> bool {
    path.contains(['{', '}', '<', '>', '*', '…', '|'])
        || path.starts_with(['[', '$'])
        || path.contains("...")
        || path.contains("path/to")
        || path.split('/').any(|part| is_blank(part.split('.').next().unwrap_or_default()))
}

fn is_blank(stem: &str) -> bool {
    let words = words(stem);
    let is = |list: &[&str], word: &str| list.iter().any(|known| known.eq_ignore_ascii_case(word));
    let is_formula = match words[..] {
        [] => false,
        [only] => {
            is(&["bar", "file", "filename", "name", "topic", "something", "script"], only)
                || only.strip_prefix("my").is_some_and(|kind| is(KINDS, kind))
                || matches!(only, "X" | "Y" | "N")
        }
        [first, _, ..] if is(&["your", "some"], first) => true,
        [first, second] if is(&["my", "new", "other"], first) && is(KINDS, second) => true,
        [first, second] if is(KINDS, first) && is(&["name"], second) => true,
        [.., last] => {
            matches!(last, "X" | "Y" | "N" | "NAME")
                || is(&["case"], last) && is(&["kebab", "snake", "camel", "pascal"], words[0])
        }
    };
    let has_lower_case = stem.contains(char::is_lowercase);
    is_formula
        || stem.starts_with('[') && stem.ends_with(']') && stem.contains(['-', ' '])
        || words.iter().any(|&word| {
            is(&BLANKS, word)
                || word.ends_with("xxx")
                || word.get(..4).is_some_and(|start| is(&["yyyy", "yymm"], start))
                || has_lower_case && matches!(word, "NAME" | "NN" | "ID")
        })
}

/// The words of a name in kebab, snake or camel case.
fn words(stem: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for run in stem.split(|c: char| !c.is_alphanumeric()).filter(|run| !run.is_empty()) {
        let mut start = 0;
        for ((_, before), (at, c)) in run.char_indices().zip(run.char_indices().skip(1)) {
            if before.is_lowercase() && (c.is_uppercase() || c.is_ascii_digit()) {
                words.push(&run[start..at]);
                start = at;
            }
        }
        words.push(&run[start..]);
    }
    words
}
