//! Edits that move a key with its value to another place in a JSON or TOML file.

use super::{Edit, Entry, Node, Span, Type, indent_of, line_at, line_ending, lines};

/// Moves the entry at `from` to `to`, making the maps on the way. `None` if that place is taken.
pub(crate) fn in_json(text: &str, root: &Node, from: &[&str], to: &[&str]) -> Option<Vec<Edit>> {
    let (parent, entry) = entry_at(root, from)?;
    let (target, new_keys) = nearest_map(root, to)?;
    let nest = |inner: String, key: &&str| format!("\"{key}\": {{ {inner} }}");
    let (name, outer) = new_keys.split_last()?;
    let moved = outer.iter().rev().fold(format!("\"{name}\": {}", &text[entry.value.span]), nest);
    if std::ptr::eq(target, parent) {
        return Some(vec![Edit::replace(entry.span(), moved)]);
    }
    let insertion = match target.entries().first() {
        None => Edit::insert(target.span.start + 1, moved),
        Some(first) => {
            let line = line_at(text, first.key_span.start);
            let before = &text[line.start..first.key_span.start];
            let gap = if before.trim().is_empty() {
                [line_ending(text), before].concat()
            } else {
                " ".into()
            };
            Edit::insert(first.key_span.start, format!("{moved},{gap}"))
        }
    };
    let removal = removal(text, parent, entry)?;
    let is_apart = !Span::new(removal.start + 1, removal.end).contains(insertion.span.start);
    is_apart.then(|| vec![insertion, Edit::delete(removal)])
}

/// The entry with one comma, unless a comment stands between the two.
fn removal(text: &str, parent: &Node, entry: &Entry) -> Option<Span> {
    let (entries, own) = (parent.entries(), entry.span());
    let at = entries.iter().position(|other| std::ptr::eq(other, entry))?;
    let (gap, whole) = match (entries.get(at + 1), entries[..at].last()) {
        (Some(next), _) => (own.end..next.key_span.start, own.start..next.key_span.start),
        (None, Some(last)) => (last.span().end..own.start, last.span().end..own.end),
        (None, None) => (own.end..parent.span.end - 1, own.start..parent.span.end - 1),
    };
    matches!(text[gap].trim(), "," | "").then(|| whole.into())
}

/// As [`in_json`], for a table with headers or a `key = value` that has its lines to itself.
pub(crate) fn in_toml(text: &str, root: &Node, from: &[&str], to: &[&str]) -> Option<Vec<Edit>> {
    let (_, entry) = entry_at(root, from)?;
    let (target, new_keys) = nearest_map(root, to)?;
    let headers = renamed_headers(text, &from.join("."), &to.join("."));
    if !headers.is_empty() {
        return Some(headers);
    }
    let own = entry.span().whole_lines(text);
    let has_value = text[entry.key_span.end..].trim_start().starts_with('=');
    if !has_value || own.start + indent_of(&text[own]).len() != entry.key_span.start {
        return None;
    }
    let rest = text[entry.key_span.end..own.end].trim_end();
    let line = |keys: &[&str]| format!("{}{rest}{}", keys.join("."), line_ending(text));
    let is_header = text[target.span].starts_with('[');
    let (at, moved) = match new_keys.len() == to.len() {
        true if from.len() == 1 => return Some(vec![Edit::replace(own, line(to))]),
        true => (0, line(to)),
        false if is_header => (target.span.whole_lines(text).end, line(new_keys)),
        false => return None,
    };
    (at == 0 || text[..at].ends_with('\n'))
        .then(|| vec![Edit::insert(at, moved), Edit::delete(own)])
}

/// For an edit to a key in a header, the same edit in each header that starts alike.
pub(crate) fn in_every_header(text: &str, edits: Vec<Edit>) -> Vec<Edit> {
    let [edit] = &edits[..] else { return edits };
    let before = &text[line_at(text, edit.span.start).start..edit.span.start];
    let Some(above) = before.trim_start().strip_prefix('[').map(|it| it.trim_start_matches('['))
    else {
        return edits;
    };
    let all =
        renamed_headers(text, &[above, &text[edit.span]].concat(), &[above, &edit.text].concat());
    if all.is_empty() { edits } else { all }
}

/// The edits to each header that starts with the keys `old`.
fn renamed_headers(text: &str, old: &str, new: &str) -> Vec<Edit> {
    let renamed = |line: &str| {
        let keys = line.trim_start().strip_prefix('[')?.trim_start_matches('[');
        let is_whole = keys.strip_prefix(old)?.starts_with(['.', ']']);
        is_whole.then(|| Edit::replace(Span::of(text, &keys[..old.len()]), new))
    };
    lines(text).filter_map(renamed).collect()
}

fn entry_at<'a>(root: &'a Node, keys: &[&str]) -> Option<(&'a Node, &'a Entry)> {
    let (key, above) = keys.split_last()?;
    let parent = root.at(above)?;
    Some((parent, parent.entry(key)?))
}

/// The deepest map on the way to `keys`, and the keys that are yet to be made below it.
fn nearest_map<'a, 'k>(root: &'a Node, keys: &'k [&'k str]) -> Option<(&'a Node, &'k [&'k str])> {
    match keys.split_first() {
        Some((key, rest)) if root.ty() == Type::Map => {
            root.get(key).map_or(Some((root, keys)), |child| nearest_map(child, rest))
        }
        _ => None,
    }
}
