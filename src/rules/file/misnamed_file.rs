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
    let Some(proper) = &document.role.proper_path else { return };
    let (name, wanted) = (name_of(&document.path), relative(proper, document.folder()));
    let agents = checker.targets().agents();
    let effect = if name.eq_ignore_ascii_case(&wanted) {
        " where letter case matters, as on Linux"
    } else {
        ""
    };
    let is_free = !project.files.has_entry(document.folder(), &wanted);
    let is_free = is_free && (name.eq_ignore_ascii_case(&wanted) || !project.files.exists(proper));
    // Only the files that load plans list were seen in a real agent.
    let is_recorded = Kind::of_path(proper)
        .is_none_or(|named| named.kind.owner().is_none() || named.kind.is_planned());
    let who = if is_recorded { agents.to_string() } else { agents.as_documented() };
    let is_certain = !agents.among(Targets::MODELLED).is_empty() && who == agents.to_string();
    // Workflows keep the plain prompts that they send in the same folder.
    let may_be_data = Kind::of_path(proper).is_some_and(|named| named.kind.facts().shares_folder)
        && document.frontmatter.is_none();
    let is_manual_page = name.eq_ignore_ascii_case("skills.md")
        && relative(document.folder(), &project.root).split('/').any(|folder| folder == "docs");
    // Other text needs more than a new name, and may be there for a command to include.
    let is_other_syntax = Kind::of_path(proper)
        .is_some_and(|named| named.kind.is_entry() && !named.kind.is_markdown());
    let severity = match (is_certain, may_be_data) {
        _ if is_other_syntax && document.text().starts_with("---") && is_free => Severity::Warning,
        _ if is_other_syntax => Severity::Info,
        _ if is_manual_page => Severity::Info,
        (true, _) => RULE.severity,
        (false, false) => Severity::Warning,
        (false, true) => Severity::Info,
    };
    let advice = if is_other_syntax { "Write it in TOML, as" } else { "Name it" };
    checker
        .report(
            document.first_line(),
            format!("{who} will not find `{name}`{effect}. {advice} `{wanted}`."),
        )
        .severity(severity)
        .fix(
            (is_free && !is_other_syntax).then(|| {
                Fix::guess(format!("Rename to `{wanted}`"), Action::MoveTo(proper.clone()))
            }),
        );
}
