//! libyaml, the parser in Codex and Copilot CLI, within our own limits.

use serde::de::DeserializeOwned;

use crate::syntax::{MAX_FRONTMATTER_BYTES, MAX_NESTING};

pub(super) fn deserialize<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    let brackets = text.bytes().scan(0, |depth: &mut usize, byte| {
        *depth = depth.saturating_add_signed(
            isize::from(b"[{".contains(&byte)) - isize::from(b"]}".contains(&byte)),
        );
        Some(*depth)
    });
    if text.len() > MAX_FRONTMATTER_BYTES || brackets.max() > Some(4 * MAX_NESTING) {
        return Err("it is past the limits of skill-lsp".to_owned());
    }
    serde_yaml::from_str(text).map_err(|error| error.to_string())
}
