use super::missing;
use crate::rules::prelude::*;

rule! {
    /// A link, or an address in HTML, leads to a file that does not exist.
    ///
    /// The model spends a tool call on it and goes on without the text. A name in the wrong letter
    /// case works on macOS and Windows only. It is info where the link leaves the repository, or
    /// where a library keeps the file once, above its skills, for a build to copy in.
    ///
    /// ```diff
    /// @@ AGENTS.md @@
    /// -Follow the [style guide](docs/Style.md).
    /// +Follow the [style guide](docs/style.md).
    /// @@ docs/style.md @@
    ///  Prefer short functions.
    /// ```
    "broken-link", Warning, Check::File(Stage::Body, check)
}

fn check(checker: &mut Checker<'_>) {
    let links = missing::links(checker);
    missing::report(checker, links);
}
