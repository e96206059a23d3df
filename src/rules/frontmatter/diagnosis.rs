//! Why a field does not parse, in its author's terms, and how to fix it.

use super::quoting::{fixes, hash_is_text, is_one_field, quote};
use super::{is_field, is_prose};
use crate::agents::Syntax;
use crate::rules::prelude::*;
use crate::syntax::frontmatter::split_key;
use crate::syntax::{SyntaxError, indent_of};

pub(super) struct Diagnosis {
    pub span: Span,
    pub cause: String,
    pub advice: &'static str,
    pub fix: Option<Fix>,
}

impl Diagnosis {
    fn new(span: Span, cause: impl Into<String>, advice: &'static str) -> Diagnosis {
        Diagnosis { span, cause: cause.into(), advice, fix: None }
    }

    fn fix(self, fix: impl Into<Option<Fix>>) -> Diagnosis {
        Diagnosis { fix: fix.into(), ..self }
    }
}

pub(super) fn trailing_comma(document: &Document, offset: usize) -> Option<Diagnosis> {
    let after =
        document.text()[offset..].strip_prefix(',').filter(|_| document.kind().is_json())?;
    let comma = Span::at(offset, 1);
    after.trim_start().starts_with(['}', ']']).then(|| {
        Diagnosis::new(comma, "JSON allows no comma after the last item", "Remove it.")
            .fix(Fix::safe("Remove the comma", Edit::delete(comma)))
    })
}

/// Two files were joined, and the second had one.
pub(super) fn mark_before_key(document: &Document, offset: usize) -> Option<Diagnosis> {
    let line = line_at(document.text(), offset);
    let (key, _) = split_key(document.text()[line].strip_prefix('\u{feff}')?)?;
    let mark = Span::at(line.start, '\u{feff}'.len_utf8());
    let cause = format!("An invisible byte order mark is part of the key `{key}`");
    let removal = Fix::safe("Remove the byte order mark", Edit::delete(mark));
    Some(Diagnosis::new(mark, cause, "Remove it.").fix(removal))
}

/// In the parser's own words.
pub(super) fn unexplained(document: &Document, error: &SyntaxError) -> Diagnosis {
    let language = match document.kind().syntax() {
        _ if document.kind().is_json() => "JSON",
        Syntax::Toml => "TOML",
        _ => "YAML",
    };
    let span = line_at(document.text(), error.offset).trimmed(document.text());
    let cause = format!("This is not valid {language} ({})", error.message);
    Diagnosis::new(span, cause, "Correct the syntax.")
}

pub(super) fn diagnose(document: &Document, field: Span) -> Diagnosis {
    let text = document.text();
    if let Some(diagnosis) = control_character(text, field).or_else(|| glued_comment(text, field)) {
        return diagnosis;
    }
    let Some((key, rest)) = split_key(&text[field]) else { return stray_lines(document, field) };
    let after_colon = Span::of(text, rest).start;
    if let Some(next) = rest.chars().next().filter(|next| !" \t\r\n".contains(*next)) {
        let odd_space =
            Span::at(after_colon, if next.is_whitespace() { next.len_utf8() } else { 0 });
        let cause = if odd_space.is_empty() {
            format!("No space follows `{key}:`")
        } else {
            format!("The space after `{key}:` is U+{:04X}, not an ordinary one", next as u32)
        };
        return Diagnosis::new(
            Span::new(field.start, odd_space.end),
            cause,
            "Put a space after the colon.",
        )
        .fix(
            Fix::safe("Put a space after the colon", Edit::replace(odd_space, " "))
                .safe_if(is_field(document.kind(), key) && !rest.starts_with("//")),
        );
    }
    let indents = lines(rest).skip(1).map(|line| Span::of(text, indent_of(line)));
    let odd_indents: Vec<Span> =
        indents.filter(|&indent| text[indent].contains(|c| c != ' ')).collect();
    if let Some(&first) = odd_indents.first() {
        let spaces = |indent: &Span| {
            Edit::replace(*indent, text[*indent].replace('\t', "  ").replace(|c| c != ' ', " "))
        };
        // Where spaces indent too, the nesting depends on how wide a tab is.
        let is_uniform = lines(rest)
            .skip(1)
            .all(|line| line.trim().is_empty() || !indent_of(line).contains(' '));
        let what = if text[first].contains('\t') { "a tab" } else { "no-break spaces" };
        return Diagnosis::new(
            first,
            format!("This line is indented with {what}"),
            "YAML takes only spaces.",
        )
        .fix(
            Fix::safe("Indent with spaces", odd_indents.iter().map(spaces).collect::<Vec<_>>())
                .safe_if(is_uniform),
        );
    }
    let first_line = lines(rest).next().unwrap_or_default().trim();
    let opens_collection = |line: &str| line.starts_with("- ") || split_key(line).is_some();
    let is_nested = first_line.is_empty()
        && opens_collection(rest.trim_start())
        && !matches!(key, "description" | "when_to_use");
    let is_block = opens_block(first_line);
    let values: Vec<Span> = match (is_nested, is_block) {
        // The lines of a block are text, whatever they look like.
        (true, _) => lines(rest)
            .take_while(|line| !line.split_whitespace().next_back().is_some_and(opens_block))
            .filter_map(|line| bad_nested_value(text, line))
            .collect(),
        (_, true) => Vec::new(),
        _ => vec![without_comment(text, Span::of(text, rest.trim()))],
    };
    let explained = values.first().and_then(|&value| why_not_plain(text, value));
    let Some((span, cause)) = explained else {
        let error = yaml::parse(text, field).error;
        let (span, reason) = error.map_or((field, String::new()), |error| {
            (line_at(text, error.offset).trimmed(text), format!(" ({})", error.message))
        });
        return Diagnosis::new(
            span,
            format!("`{key}` is not valid YAML{reason}"),
            "Check its indentation and quotes.",
        );
    };
    let quoted: Vec<_> = values.iter().map(|&value| quote(text, value)).collect();
    let is_certain = quoted.iter().all(|quoted| quoted.is_certain)
        && !may_have_comment(rest)
        && values
            .iter()
            .all(|&value| is_plainly_text(document.kind(), key, is_nested, &text[value]));
    let edits: Vec<Edit> = quoted.into_iter().map(|quoted| quoted.edit).collect();
    let fix =
        fixes(text, field, &edits).then(|| Fix::safe("Quote the value", edits).safe_if(is_certain));
    Diagnosis::new(span, cause, "Quote the value.").fix(fix)
}

fn control_character(text: &str, field: Span) -> Option<Diagnosis> {
    let is_refused = |&(at, c): &(usize, char)| {
        c.is_control() && !c.is_whitespace() || c == '\u{feff}' && text[field][..at].ends_with(": ")
    };
    let (at, control) = text[field].char_indices().find(is_refused)?;
    Some(Diagnosis::new(
        Span::at(field.start + at, control.len_utf8()),
        format!("This line has the control character U+{:04X}", control as u32),
        match control {
            '\u{80}'..='\u{9f}' => {
                "Retype the characters around it; they were read in the wrong encoding."
            }
            '\u{feff}' => "Remove it; it came with text copied from the start of a file.",
            _ => "Remove it; it may come from text copied out of a terminal.",
        },
    ))
}

fn glued_comment(text: &str, field: Span) -> Option<Diagnosis> {
    let at = yaml::parse(text, field).error?.offset;
    let space = Edit::insert(at, " ");
    (field.contains(at)
        && text[at..].starts_with('#')
        && fixes(text, field, std::slice::from_ref(&space)))
    .then(|| {
        let advice = "Put one there, or quote the whole value if this is not a comment.";
        Diagnosis::new(Span::at(at, 1), "No space comes before this comment", advice)
            .fix(Fix::guess("Put a space before the comment", space))
    })
}

fn opens_block(text: &str) -> bool {
    text.starts_with(['|', '>']) && text.len() <= 3
}

/// An agent that repairs the line keeps what follows a `#`, so neither reading is certain.
fn may_have_comment(value: &str) -> bool {
    let mut hashes = value.match_indices('#').map(|(at, _)| (&value[..at], &value[at + 1..]));
    hashes.any(|(before, after)| {
        before.ends_with(char::is_whitespace)
            && (before.trim_end_matches(' ').ends_with('\n') || !hash_is_text(before, after))
    })
}

/// Whether it is a string that lacks its quotes, and not a list, a map or a block gone wrong.
fn is_plainly_text(kind: Kind, key: &str, is_nested: bool, value: &str) -> bool {
    let mut later_keys = lines(value).skip(1).filter_map(|line| split_key(line.trim_start()));
    if value.starts_with(['|', '>']) {
        false
    } else if is_prose(key) {
        !later_keys.any(|(key, _)| is_field(kind, key))
    } else {
        !value.starts_with(['[', '{', '"', '\'', '&', '!', '-'])
            && !value.contains('\n')
            && (is_nested || !value.contains(": "))
    }
}

fn stray_lines(document: &Document, span: Span) -> Diagnosis {
    let text = document.text();
    if let Some((key, rest)) =
        text[span].split_once('：').filter(|(key, _)| !key.contains(' ') && key.is_ascii())
    {
        let colon =
            Span::new(span.start + key.len(), Span::of(text, rest.trim_start_matches(' ')).start);
        return Diagnosis::new(
            colon,
            format!("The colon after `{key}` is a full-width one"),
            "Write `: ` instead.",
        )
        .fix(
            Fix::safe("Use an ASCII colon", Edit::replace(colon, ": "))
                .safe_if(is_field(document.kind(), key)),
        );
    }
    let entries = document.fields().map_or(&[][..], Node::entries);
    let above = entries
        .iter()
        .rfind(|entry| entry.key_span.start < span.start)
        .filter(|entry| entry.value.text().is_some());
    let Some(above) = above.filter(|_| text[span].contains(' ')) else {
        return Diagnosis::new(
            span,
            "This line is not a `key: value` field",
            "Complete or remove it.",
        );
    };
    let edits: Vec<Edit> = lines(&text[span])
        .filter(|line| !line.is_empty())
        .map(|line| Edit::insert(Span::of(text, line).start, "  "))
        .collect();
    let fix = fixes(text, Span::new(above.key_span.start, span.end), &edits)
        .then(|| Fix::guess("Indent it", edits));
    Diagnosis::new(
        span,
        format!("This line is not indented under `{}`", above.key),
        "Indent it, or make it a field.",
    )
    .fix(fix)
}

/// The value of a nested `key: value` or `- value` line that cannot stand as it is.
fn bad_nested_value(text: &str, line: &str) -> Option<Span> {
    let item = line.trim().strip_prefix("- ");
    let field = split_key(item.unwrap_or(line).trim())
        .map(|(_, value)| value)
        .filter(|value| value.starts_with(' '));
    let value = field.or(item)?.trim();
    (!is_one_field(&format!("key: {value}"))).then(|| without_comment(text, Span::of(text, value)))
}

/// Less a last ` # remark`. A hash that touches its word, as in `#12`, is taken for text.
fn without_comment(text: &str, value: Span) -> Span {
    let last_line = Span::new(line_at(text, value.end).start.max(value.start), value.end);
    text[last_line]
        .find(" # ")
        .map_or(value, |at| Span::new(value.start, last_line.start + at).trimmed(text))
}

fn why_not_plain(text: &str, value: Span) -> Option<(Span, String)> {
    let written = &text[value];
    let first = written.chars().next()?;
    let colon = written
        .match_indices(':')
        .map(|(at, _)| at)
        .find(|at| written[at + 1..].chars().next().is_none_or(char::is_whitespace));
    Some(if matches!(first, '"' | '\'') {
        let has_backslash = first == '"'
            && written.matches('"').count() == 2
            && written.ends_with('"')
            && written.contains('\\');
        (
            value,
            if has_backslash {
                "A backslash in double quotes starts an escape"
            } else {
                "The quotes in this value do not pair up around it"
            }
            .to_owned(),
        )
    } else if "[]{}*&!%@`|>,".contains(first)
        || written.starts_with("- ")
        || written.starts_with("? ")
    {
        (value, format!("An unquoted value cannot start with `{first}`"))
    } else if let Some(at) = colon {
        (Span::at(value.start + at, 1), "An unquoted `: ` makes this value invalid YAML".to_owned())
    } else {
        (
            Span::at(value.start + written.find(" #")? + 1, 1),
            "An unquoted ` #` starts a comment in the middle of this value".to_owned(),
        )
    })
}
