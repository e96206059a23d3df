//! Names that stand for any file, told by how they are formed.

/// Words that are never more than a blank to fill in.
const BLANKS: [&str; 9] = ["foo", "bar", "baz", "qux", "xxx", "xxxx", "xyz", "nnn", "nnnn"];
/// How `YYYYMMDD` and `yymmdd` start.
const DATE_FORMATS: [&str; 2] = ["yyyy", "yymm"];
/// Words that make a blank of the kind of thing after them.
const DETERMINERS: [&str; 10] =
    ["my", "some", "new", "old", "other", "another", "example", "sample", "specific", "the"];
/// Kinds of thing too general to name a real file even alone.
#[rustfmt::skip]
const GENERAL: &[&str] = &[
    "file", "filename", "name", "path", "topic", "something", "example", "thing", "script",
    "sibling", "dir", "subdir",
];
#[rustfmt::skip]
const KINDS: &[&str] = &[
    "skill", "feature", "module", "component", "package", "plugin", "project", "app",
    "test", "doc", "page", "command", "agent", "tool", "reference", "folder", "dir", "service",
    "rule", "hook", "task", "domain", "function", "workflow",
];

/// Whether a path stands for some file rather than naming one.
pub(crate) fn is_placeholder(path: &str) -> bool {
    path.contains(['{', '}', '<', '>', '[', ']', '*', '$', '…', '|'])
        || path.contains("...")
        || path.contains("path/to")
        || path.split('/').any(|part| is_blank(part.split('.').next().unwrap_or_default()))
}

fn is_blank(stem: &str) -> bool {
    let words = words(stem);
    let is = |list: &[&str], word: &str| list.iter().any(|known| known.eq_ignore_ascii_case(word));
    let is_kind = |word: &str| is(KINDS, word) || is(GENERAL, word);
    let is_counter = |word: &str| {
        matches!(word, "A" | "B" | "N" | "X" | "Y" | "XX" | "NN" | "a" | "b" | "x" | "1" | "2")
    };
    let is_formula = match words[..] {
        [] => false,
        [only] => {
            is(GENERAL, only)
                || only.strip_prefix("my").is_some_and(is_kind)
                || matches!(only, "X" | "Y" | "N")
        }
        [style, "case" | "Case" | "CASE"] if is(&["kebab", "snake", "camel", "pascal"], style) => {
            true
        }
        [first, _, ..] if is(&["your", "some"], first) => true,
        [first, second] if is_kind(second) => {
            is(&DETERMINERS, first) || is_kind(first) && is(&["name", "file", "example"], second)
        }
        [first, second] if is_kind(first) && is_counter(second) => true,
        [.., last] => matches!(last, "X" | "Y" | "N" | "Here" | "HERE" | "NAME"),
    };
    let has_lower_case = stem.contains(char::is_lowercase);
    is_formula
        || words.iter().any(|&word| {
            is(&BLANKS, word) && (word != "bar" && word != "Bar" || words.len() == 1)
                || word.ends_with("xxx")
                || word.get(..4).is_some_and(|start| is(&DATE_FORMATS, start))
                || has_lower_case && matches!(word, "NAME" | "XX" | "NN" | "ID")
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
