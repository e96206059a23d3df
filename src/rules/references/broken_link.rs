use super::{is_template, report_missing};
use crate::menu::Markers;
use crate::rules::prelude::*;
use crate::workspace::references::{FileReference, Form, is_placeholder};

rule! {
    /// A link leads to a file that does not exist.
    ///
    /// The model spends a tool call on it and goes on without the text. A name in the wrong letter
    /// case works on macOS and Windows only. Placeholders and links in templates are not reported.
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
    let is_broken = |link: &&FileReference| {
        link.form == Form::Link
            && !link.exists
            && !menus.iter().any(|menu| menu.span.contains(link.span.start))
    };
    let broken = document.doubtful_references(project).iter().filter(is_broken);
    for (earlier, link) in broken
        .filter(|link| link.spelling.is_some() || names_a_file(project, document, link))
        .enumerate()
    {
        report_missing(checker, link, earlier);
    }
}

fn names_a_file(project: &Project, document: &Document, link: &FileReference) -> bool {
    let path = &document.text()[link.span];
    let has_extension = link.target.extension().is_some_and(|extension| extension.len() <= 8);
    let is_for_another_project = match &document.place.skill_folder {
        Some(_) => is_template(document),
        // A published prompt or agent links to files of the project that will install it.
        None => {
            document.kind().owner().is_some()
                && document.place.plugin.is_none()
                && !project.show(&document.path).split('/').any(|folder| folder.starts_with('.'))
        }
    };
    (has_extension || path.ends_with('/')) && !is_placeholder(path) && !is_for_another_project
}
