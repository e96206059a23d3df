//! The Agent Skills specification (August 2026) and the stricter claude.ai upload.

use unicode_normalization::UnicodeNormalization;

use super::{Length, Profile, Quirk};

pub(super) const PROFILE: Profile = Profile::named("spec", "the specification");
pub(super) const UPLOAD: Profile = Profile {
    quirks: &[Quirk::ValidatesUploads],
    ..Profile::named("claude-upload", "the claude.ai upload")
};

pub(crate) const NAME_LIMIT: usize = 64;
pub(crate) const DESCRIPTION_LIMIT: usize = 1024;
pub(crate) const COMPATIBILITY_LIMIT: usize = 500;
pub(crate) const ADVISED_LINES: usize = 500;
pub(crate) const ADVISED_TOKENS: usize = 5000;

pub(crate) const UPLOAD_RESERVED_WORDS: [&str; 2] = ["claude", "anthropic"];
pub(crate) const UPLOAD_MAX_FILES: usize = 200;
pub(crate) const UPLOAD_MAX_BYTES: u64 = 30_000_000;

pub(crate) fn measure(description: &str) -> Length {
    let start = description.len() - description.trim_start().len();
    let description = description.trim();
    let lost = description.char_indices().nth(DESCRIPTION_LIMIT);
    Length {
        length: description.chars().count(),
        limit: DESCRIPTION_LIMIT,
        lost_from: lost.map(|(offset, _)| ("description", start + offset)),
    }
}

/// What is wrong with a skill's name, to follow "the name".
pub(crate) fn name_problem(name: &str) -> Option<String> {
    let name: String = name.nfkc().collect();
    let length = name.chars().count();
    if name.is_empty() {
        Some("is empty".to_owned())
    } else if length > NAME_LIMIT {
        Some(format!("has {length} characters, over the limit of {NAME_LIMIT}"))
    } else if name.contains(char::is_uppercase) {
        Some("has capital letters".to_owned())
    } else if let Some(c) = name.chars().find(|&c| !c.is_alphanumeric() && c != '-') {
        Some(if c == ' ' {
            "has a space".to_owned()
        } else {
            format!("has `{}`", c.escape_debug())
        })
    } else if name.split('-').any(str::is_empty) {
        Some("has a leading, trailing or doubled hyphen".to_owned())
    } else {
        None
    }
}

/// Names are compared after normalisation, since macOS stores accents decomposed.
pub(crate) fn same_name(a: &str, b: &str) -> bool {
    a == b || a.nfkc().eq(b.nfkc())
}

/// The closest valid name.
pub(crate) fn valid_name(name: &str) -> Option<String> {
    let lower = name.nfkc().collect::<String>().to_lowercase();
    let words: Vec<&str> =
        lower.split(|c: char| !c.is_alphanumeric()).filter(|w| !w.is_empty()).collect();
    Some(words.join("-")).filter(|name| name_problem(name).is_none())
}
