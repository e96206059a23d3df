use crate::rules::prelude::*;

rule! {
    /// The frontmatter is too large or too deeply nested to check.
    ///
    /// The limits are 256 KiB, 64 levels, and 1 MiB of text copied by YAML aliases. Agents' own
    /// parsers refuse such input or take very long over it.
    "over-limit", Error, Check::File(Stage::Usable, check)
}

fn check(checker: &mut Checker<'_>) {
    let document = checker.document;
    if let Some(error) = document
        .syntax_error()
        .filter(|error| error.over_limit && document.kind().format().is_some())
    {
        let what = if document.frontmatter.is_some() { "frontmatter" } else { "file" };
        checker.report(
            line_at(document.text(), error.offset),
            format!("This {what} is not checked, because {}. Simplify it.", error.message),
        );
    }
}
