//! How Codex reads SKILL.md and agents/openai.yaml.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::NAME_LIMIT;
use crate::agents::libyaml::deserialize;
use crate::agents::{Header, Length, Limits, Reading};
use crate::syntax::text::{one_line, thousands};
use crate::syntax::{Encoding, Source, Span, yaml};

const ELLIPSIS: &str = "...";

#[derive(Deserialize)]
struct Fields {
    name: Option<String>,
    description: Option<String>,
    #[serde(default, rename = "metadata")]
    _metadata: Metadata,
}

/// Never listed, but a wrong type here drops the skill.
#[derive(Default, Deserialize)]
#[serde(expecting = "a map")]
struct Metadata {
    #[serde(rename = "short-description")]
    _short_description: Option<String>,
}

pub(super) fn read(source: &Source, folder: &str, limits: &Limits) -> Result<Reading, String> {
    if source.is_utf16() || source.first_malformed().is_some() {
        return Err("it is not UTF-8".to_owned());
    }
    if source.encoding == Encoding::Utf8WithBom {
        return Err("it starts with a byte order mark".to_owned());
    }
    let block = block(source.text()).ok_or("it does not start with closed frontmatter")?;
    let (fields, header) = match deserialize::<Fields>(&block) {
        Ok(fields) => (fields, Header::Intact),
        Err(error) => {
            let repaired = deserialize(&repair(&block));
            (
                repaired.map_err(|_| format!("its frontmatter does not parse: {error}"))?,
                Header::Repaired,
            )
        }
    };
    let tidy =
        |field: Option<String>| field.map(|text| one_line(&text)).filter(|text| !text.is_empty());
    let name = tidy(fields.name).unwrap_or_else(|| one_line(folder));
    if name.chars().count() > NAME_LIMIT {
        return Err(format!("its name is over {NAME_LIMIT} characters"));
    }
    let description = tidy(fields.description).ok_or("it has no `description`")?;
    let mut reading = Reading::new(name, description, header);
    if let Some(limit) = limits.description_limit
        && reading.description.chars().count() > limit
    {
        let kept = reading.description.chars().take(limit.saturating_sub(ELLIPSIS.len()));
        reading.description = kept.chain(ELLIPSIS.chars()).collect();
        reading.altered =
            Some(format!("the description is cut at {} characters", thousands(limit)));
    }
    Ok(reading)
}

/// Counts code points, with each run of white space as one.
pub(super) fn measure(description: &str, limit: usize) -> Length {
    let offsets = || {
        let words = description.split_whitespace().flat_map(|word| {
            let start = Span::of(description, word).start;
            [start].into_iter().chain(word.char_indices().map(move |(at, _)| start + at))
        });
        // Each word brought the space before it, which the first does not have.
        words.skip(1)
    };
    let length = offsets().count();
    let lost =
        (length > limit).then(|| offsets().nth(limit.saturating_sub(ELLIPSIS.len()))).flatten();
    Length { length, limit, lost_from: lost.map(|offset| ("description", offset)) }
}

/// Why this agents/openai.yaml keeps its skill out of the listing, if it does.
pub(super) fn unlisted_by_policy(source: &Source) -> Option<&'static str> {
    #[derive(Deserialize)]
    struct File {
        policy: Policy,
    }
    #[derive(Deserialize)]
    struct Policy {
        allow_implicit_invocation: Option<bool>,
        #[serde(default)]
        products: Vec<String>,
    }
    let policy = deserialize::<File>(source.text()).ok()?.policy;
    let is_for_codex = policy.products.is_empty()
        || policy.products.iter().any(|p| p.eq_ignore_ascii_case("codex"));
    match policy.allow_implicit_invocation {
        Some(false) => Some("agents/openai.yaml allows no implicit invocation"),
        _ if !is_for_codex => Some("agents/openai.yaml names other products"),
        _ => None,
    }
}

/// The block lies between two lines that hold only `---`, at any indentation.
pub(super) fn frontmatter_end(text: &str) -> Option<usize> {
    let mut lines = text.lines().map(str::trim);
    lines.next().filter(|&line| line == "---")?;
    lines.find(|&line| line == "---").map(|closer| Span::of(text, closer).start)
}

fn block(text: &str) -> Option<String> {
    let inside = text[..frontmatter_end(text)?].trim_end_matches([' ', '\t']);
    Some(inside.lines().skip(1).collect::<Vec<_>>().join("\n"))
}

/// The second attempt: quote the values that cannot be plain, outside block scalars.
fn repair(block: &str) -> String {
    let mut repaired = String::new();
    let mut block_scalar_indent = None;
    for line in block.lines() {
        let indent = line.len() - line.trim_start_matches(' ').len();
        block_scalar_indent =
            block_scalar_indent.filter(|&outer| indent > outer || line.trim().is_empty());
        let field =
            line.split_once(':').filter(|(_, value)| value.starts_with(char::is_whitespace));
        let quoted = field.filter(|_| block_scalar_indent.is_none()).and_then(|(key, value)| {
            let value = without_comment(value).trim();
            if value.starts_with(['|', '>']) {
                block_scalar_indent = Some(indent);
                return None;
            }
            needs_quotes(value).then(|| format!("{key}: {}", yaml::quote(value)))
        });
        repaired.extend([quoted.as_deref().unwrap_or(line), "\n"]);
    }
    repaired
}

fn without_comment(value: &str) -> &str {
    let comment =
        value.match_indices('#').find(|&(at, _)| value[..at].ends_with(char::is_whitespace));
    comment.map_or(value, |(at, _)| &value[..at])
}

fn needs_quotes(value: &str) -> bool {
    let has_separator = value.split(':').skip(1).any(|rest| rest.starts_with(char::is_whitespace));
    let starts_badly =
        || value.starts_with(['[', '{', '@', '`']) && deserialize::<IgnoredAny>(value).is_err();
    !value.starts_with(['"', '\''])
        && !value.contains(|c: char| c.is_control() && c != '\t')
        && (has_separator || starts_badly())
}
