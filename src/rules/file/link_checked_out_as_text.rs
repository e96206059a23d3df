use crate::rules::prelude::*;

rule! {
    /// The file holds nothing but the path of another file.
    ///
    /// Git writes a symbolic link this way where links are off, as is usual on Windows. The model
    /// gets the path, and none of the text.
    ///
    /// ```diff
    /// @@ AGENTS.md @@
    ///  Run the tests before you commit.
    /// @@ CLAUDE.md @@
    /// -AGENTS.md
    /// +@AGENTS.md
    /// ```
    "link-checked-out-as-text", Warning, Check::File(Stage::Usable, check)
}

const LONGEST_PATH: usize = 260;

fn check(checker: &mut Checker<'_>) {
    let Checker { project, document, .. } = *checker;
    let path = document.text().trim();
    let may_be_link = document.kind().is_markdown()
        && document.kind() != Kind::Bundled
        && path.len() < LONGEST_PATH;
    if !may_be_link || !project.files.is_file(&document.folder().join(path)) {
        return;
    }
    let span = Span::of(document.text(), path);
    let can_import = !document.role.importers.is_empty();
    let advice = if can_import {
        "Import the file instead"
    } else {
        "Check out with `core.symlinks`, or copy the file"
    };
    let agents = checker.targets().agents();
    checker
        .report(
            span,
            format!(
                "This is a link checked out as text: {} the path `{path}`, not that file. \
                 {advice}.",
                agents.doing("get")
            ),
        )
        .fix(
            can_import
                .then(|| Fix::guess(format!("Import `{path}`"), Edit::insert(span.start, "@"))),
        );
}
