//! Tells whether a text is TOML. No rule looks inside one.

use super::{SyntaxError, Tree};

pub(crate) fn parse(source: &str) -> Tree {
    let error = source.parse::<toml::Table>().err().map(|error| SyntaxError {
        offset: source.floor_char_boundary(error.span().unwrap_or_default().start),
        message: error.message().to_owned(),
        over_limit: false,
    });
    Tree { root: None, error }
}
