mod cut_at_dashes;
mod cut_at_hash;
mod diagnosis;
mod duplicate_key;
mod invalid_syntax;
mod lost_first_word;
mod misplaced_frontmatter;
mod missing_frontmatter;
mod quoting;
mod unclosed_frontmatter;

use crate::agents::fields;
use crate::syntax::frontmatter::split_key;
use crate::syntax::{Frontmatter, lines};
use crate::workspace::Kind;

pub(super) static RULES: &[&super::Rule] = &[
    &missing_frontmatter::RULE,
    &misplaced_frontmatter::RULE,
    &unclosed_frontmatter::RULE,
    &super::cursor::second_frontmatter::RULE,
    &invalid_syntax::RULE,
    &cut_at_dashes::RULE,
    &cut_at_hash::RULE,
    &lost_first_word::RULE,
    &duplicate_key::RULE,
];

/// Whether the field holds free text, in which any character may be meant.
pub(super) fn is_prose(key: &str) -> bool {
    key.ends_with("description") || matches!(key, "when_to_use" | "argument-hint" | "compatibility")
}

pub(super) fn is_field(kind: Kind, key: &str) -> bool {
    kind.format().is_some_and(|format| fields::find(format.fields(), key).is_some())
}

/// Whether nothing in a block whose end is guessed could be the body, which the model would lose.
/// YAML reads `# Steps` as a comment and `Note: be brief` as a field.
fn holds_only_fields(kind: Kind, text: &str, block: &Frontmatter) -> bool {
    let mut after_blank = false;
    let belongs = |line: &str| {
        let follows_blank = std::mem::replace(&mut after_blank, line.trim().is_empty());
        line.trim().is_empty()
            || line.starts_with([' ', '\t'])
            || line.starts_with("- ") && !follows_blank
            || split_key(line).is_some_and(|(key, _)| is_field(kind, key))
    };
    !block.root.entries().is_empty() && lines(&text[block.content]).all(belongs)
}
