use crate::rules::prelude::*;
use crate::vfs::paths::{name_of, relative};

rule! {
    /// No agent reads a file of this name.
    ///
    /// Agents look for exact names: `SKILL.md` in a folder of its own, `AGENTS.md`, `*.mdc` for
    /// Cursor, `*.instructions.md` for Copilot. A name in the wrong letter case loads on macOS and
    /// Windows and is invisible on Linux.
    ///
    /// ```diff
    /// @@ agents.md @@
    /// -Run the tests.
    /// @@ AGENTS.md @@
    /// +Run the tests.
    /// ```
    "misnamed-file", Error, Check::File(Stage::Usable, check)
}

fn check(checker: &mut Checker<'_>) {
    let Checker { project, document, .. } = *checker;
    let Some(proper) = &document.place.proper_path else { return };
    let (name, wanted) = (name_of(&document.path), relative(proper, document.folder()));
    let agents = checker.targets().agents();
    let effect = if name.eq_ignore_ascii_case(&wanted) {
        " where letter case matters, as on Linux"
    } else {
        ""
    };
    let is_free =
        !project.files.entries(document.folder()).iter().any(|entry| entry.name == *wanted);
    let is_free = is_free && (name.eq_ignore_ascii_case(&wanted) || !project.files.exists(proper));
    // What Cursor and Copilot read is known from their documents only.
    let severity =
        if agents.among(Targets::MODELLED).is_empty() { Severity::Warning } else { RULE.severity };
    checker
        .report(
            document.first_line(),
            format!("{agents} will not find `{name}`{effect}. Name it `{wanted}`."),
        )
        .severity(severity)
        .fix(
            is_free.then(|| {
                Fix::guess(format!("Rename to `{wanted}`"), Action::MoveTo(proper.clone()))
            }),
        );
}
