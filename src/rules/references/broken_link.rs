use super::report_missing;
use crate::menu::Markers;
use crate::references::Form;
use crate::rules::prelude::*;

rule! {
    /// A link leads to a file that does not exist.
    ///
    /// The model spends a tool call on it and goes on without the text. A name in the wrong letter
    /// case works on macOS and Windows only. Placeholders and links in templates are not reported.
    /// It is info where a library keeps the file once, above its skills, for a build to copy in.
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
    let Checker { project, document, .. } = *checker;
    let menus = Markers::find(document).blocks;
    let broken = document.links(project).iter().filter(|link| {
        link.form == Form::Link
            && link.is_broken()
            && !menus.iter().any(|menu| menu.span.contains(link.span.start))
    });
    report_missing(checker, broken.collect());
}
