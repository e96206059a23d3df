use super::{is_literal, set_value};
use crate::agents::{SKILL_FILE, spec};
use crate::rules::prelude::*;
use crate::vfs::REPOSITORY_MARKER;

rule! {
    /// The name differs from the skill's folder.
    ///
    /// Claude Code lists the folder's name and other agents the field, so the skill has two
    /// names. Copilot CLI loads it, and Copilot in VS Code does not find it at all.
    ///
    /// ```diff
    /// @@ skills/notes/SKILL.md @@
    ///  ---
    /// -name: changelog
    /// +name: notes
    ///  description: Drafts release notes.
    ///  ---
    /// ```
    "name-mismatch", Warning, Check::File(Stage::Fields, check)
}

fn check(checker: &mut Checker<'_>) {
    let document = checker.document;
    let Some((entry, name)) =
        document.field("name").zip(document.field_text("name").map(str::trim))
    else {
        return;
    };
    let folder = document.folder_name();
    // A repository that is one skill can be cloned under any name.
    let is_checkout = || checker.project.files.exists(&document.folder().join(REPOSITORY_MARKER));
    if !checker.is_skill()
        || spec::same_name(name, folder)
        || spec::name_problem(name).is_some()
        || is_checkout()
    {
        return;
    }
    let blind = checker.targets().with(Quirk::NameMustMatchFolder);
    let unfound = format!("{} does not find the skill", blind.as_documented());
    let aliased = format!("{} the skill under both", checker.targets().doing("list"));
    let (severity, effect) = match checker.targets() {
        targets if targets.are_all(Quirk::ListsByFolder) => (Severity::Info, &*aliased),
        _ if checker.project.files.is_file(&document.folder().with_file_name(SKILL_FILE)) => (
            Severity::Info,
            "the specification would reject it outside the skill that it is part of",
        ),
        _ if matches!(folder, "skill" | "skills") && document.role.installed_in.is_none() => {
            (Severity::Info, "the specification rejects it unless it is installed under its name")
        }
        _ if !blind.is_empty() => (RULE.severity, &*unfound),
        _ => (
            RULE.severity,
            "the specification rejects the skill and agents call it by different names",
        ),
    };
    let can_follow = spec::name_problem(folder).is_none() && is_literal(document.text(), entry);
    checker
        .report(
            entry.value.span,
            format!(
                "The name `{name}` differs from the folder `{folder}`, so {effect}. Make them the \
                 same."
            ),
        )
        .severity(severity)
        .fix(
            can_follow.then(|| {
                Fix::guess(format!("Change to `{folder}`"), set_value(&entry.value, folder))
            }),
        );
}
