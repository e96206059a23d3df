//! How Copilot CLI reads a skill or a command: one attempt, and any wrong type drops it.

use std::borrow::Cow;

use serde_yaml::Value;

use super::{DESCRIPTION_LIMIT, NAME_LIMIT};
use crate::agents::loss::check_size;
use crate::agents::{Header, Length, Limits, Reading, libyaml};
use crate::syntax::text::thousands;
use crate::syntax::{Encoding, Source, Span};

const MAX_FILE_BYTES: usize = 1 << 20;
const NAME: &str = "up to 64 ASCII letters, digits and `-_.:`, led by a letter or a digit";
const FALLBACK_LINES: usize = 3;

type Test = fn(&Value) -> bool;

/// The fields that it reads, with what each has to be.
const CHECKED_FIELDS: [(&str, &str, Test); 6] = [
    ("name", NAME, |value| value.as_str().and_then(listed_name).is_some()),
    ("description", "a string", Value::is_string),
    ("disable-model-invocation", "`true` or `false`", Value::is_bool),
    ("user-invocable", "`true` or `false`", Value::is_bool),
    ("argument-hint", "a string", |value| value.is_string() || value.is_null()),
    ("allowed-tools", "a string or a list of strings", |value| {
        value.is_string() || value.as_sequence().is_some_and(|all| all.iter().all(Value::is_string))
    }),
];

pub(super) fn skill(source: &Source, folder: &str, limits: &Limits) -> Result<Reading, String> {
    let text = text_of(source)?;
    let (fields, body) = frontmatter(&text)?;
    read(&fields, body, folder, limits)
}

/// Without readable frontmatter it is all body, unless it starts with dashes. A byte order mark
/// hides those, and stays in the body.
pub(super) fn command(source: &Source, stem: &str, limits: &Limits) -> Result<Reading, String> {
    let text = text_of(source)?;
    let mark = if source.encoding == Encoding::Utf8WithBom { "\u{feff}" } else { "" };
    match frontmatter(&text) {
        Ok((fields, body)) => read(&fields, body, stem, limits),
        Err(reason) if mark.is_empty() && text.trim_start().starts_with("---") => Err(reason),
        Err(_) => read(&Value::Null, &format!("{mark}{text}"), stem, limits),
    }
}

pub(in crate::agents) fn loss_of_agent(source: &Source) -> crate::agents::Loss {
    crate::agents::Loss::of_file(
        crate::agents::Target::Copilot,
        frontmatter(&source.as_utf8()).is_err(),
    )
}

fn text_of(source: &Source) -> Result<Cow<'_, str>, String> {
    check_size(source, MAX_FILE_BYTES)?;
    Ok(source.as_utf8())
}

/// The fields and the body.
fn frontmatter(text: &str) -> Result<(Value, &str), String> {
    let (block, body) = split(text).ok_or("it does not start with closed frontmatter")?;
    let fields = libyaml::deserialize(block)
        .map_err(|error| format!("its frontmatter does not parse: {error}"))?;
    Ok((fields, body))
}

fn read(fields: &Value, body: &str, stem: &str, limits: &Limits) -> Result<Reading, String> {
    if let Some((key, wanted)) = refused(fields).next() {
        return Err(format!("its `{key}` is not {wanted}"));
    }
    let string = |key: &str| fields.get(key).and_then(Value::as_str);
    let name =
        listed_name(string("name").unwrap_or(stem)).ok_or(format!("its name is not {NAME}"))?;
    let limit = limits.description_limit.unwrap_or(usize::MAX);
    let mut reading = match string("description") {
        Some(text) if measure(text, limit).lost_from.is_some() => {
            return Err(format!("its description is over {} characters", thousands(limit)));
        }
        Some(text) => Reading::new(name, text.to_owned(), Header::Intact),
        None => Reading {
            altered: Some("it has no description, so its first lines are listed".to_owned()),
            ..Reading::new(name, fallback(body), Header::Intact)
        },
    };
    if fields.get("disable-model-invocation").and_then(Value::as_bool) == Some(true) {
        reading.withheld = Some("`disable-model-invocation` is set");
    }
    Ok(reading)
}

/// Counts UTF-16 units, before escaping.
pub(super) fn measure(description: &str, limit: usize) -> Length {
    let (mut length, mut lost_from) = (0, None);
    for (offset, c) in description.char_indices() {
        length += c.len_utf16();
        if length > limit {
            lost_from.get_or_insert(("description", offset));
        }
    }
    Length { length, limit, lost_from }
}

/// The block between two unindented `---` lines, without its last line end, and the body.
pub(super) fn split(text: &str) -> Option<(&str, &str)> {
    let is_fence = |line: &&str| line.trim_end_matches([' ', '\t', '\r', '\n']) == "---";
    let mut lines = text.split_inclusive('\n');
    let opener = lines.next().filter(is_fence)?;
    let closer = Span::of(text, lines.find(is_fence)?);
    let block = &text[opener.len()..closer.start];
    let block = block.strip_suffix("\r\n").or(block.strip_suffix('\n')).unwrap_or(block);
    Some((block, &text[closer.end..]))
}

pub(super) fn refused_fields(source: &Source) -> Vec<(&'static str, &'static str)> {
    let fields = split(&source.as_utf8()).and_then(|(block, _)| libyaml::deserialize(block).ok());
    fields.iter().flat_map(refused).collect()
}

fn refused(fields: &Value) -> impl Iterator<Item = (&'static str, &'static str)> {
    let is_wrong = |(key, _, is_right): &(&str, &str, Test)| {
        fields.get(key).is_some_and(|value| !is_right(value))
    };
    CHECKED_FIELDS.into_iter().filter(is_wrong).map(|(key, wanted, _)| (key, wanted))
}

fn listed_name(written: &str) -> Option<String> {
    let name = written.trim();
    let is_valid = name.len() <= NAME_LIMIT
        && name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || " -_.:".contains(c));
    is_valid.then(|| name.split_whitespace().collect::<Vec<_>>().join("-"))
}

fn fallback(body: &str) -> String {
    let lines =
        body.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let text = lines.take(FALLBACK_LINES).collect::<Vec<_>>().join(" ");
    String::from_utf16_lossy(&text.encode_utf16().take(DESCRIPTION_LIMIT).collect::<Vec<_>>())
}
