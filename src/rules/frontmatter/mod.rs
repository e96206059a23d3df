mod cut_at_dashes;
mod cut_at_hash;
mod duplicate_key;
mod invalid_syntax;
mod lost_first_word;
mod misplaced_frontmatter;
mod missing_frontmatter;
mod quoting;
mod unclosed_frontmatter;

pub(super) static RULES: &[&super::Rule] = &[
    &missing_frontmatter::RULE,
    &misplaced_frontmatter::RULE,
    &unclosed_frontmatter::RULE,
    &invalid_syntax::RULE,
    &cut_at_dashes::RULE,
    &cut_at_hash::RULE,
    &lost_first_word::RULE,
    &duplicate_key::RULE,
];
