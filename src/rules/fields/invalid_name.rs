use super::{is_literal, set_value};
use crate::agents::spec;
use crate::rules::prelude::*;
use crate::syntax::Style;

rule! {
    /// The name is not 1 to 64 small letters, digits and single hyphens.
    ///
    /// Codex drops a skill with a longer name and cannot invoke one with a space or a dot.
    /// Copilot CLI drops one with a letter outside ASCII or a `/`, and Copilot in VS Code and the
    /// specification's validator reject them all. For Claude Code alone, which lists a
    /// skill under its folder's name, this is info. It drops a subagent whose name has a `:`, starts
    /// with `-` or is very long.
    ///
    /// ```diff
    /// @@ skills/release-notes/SKILL.md @@
    ///  ---
    /// -name: Release Notes
    /// +name: release-notes
    ///  description: Drafts release notes.
    ///  ---
    /// ```
    "invalid-name", Warning, Check::File(Stage::Fields, check)
}

fn check(checker: &mut Checker<'_>) {
    let document = checker.document;
    let Some((entry, name)) =
        document.field("name").zip(document.field_text("name").map(str::trim))
    else {
        return;
    };
    if let Some(name_problem) = document.kind().facts().name_problem
        && entry.value.style() != Some(Style::Recovered)
        && let Some(problem) = entry.value.text().and_then(name_problem)
    {
        let message = format!(
            "The name {problem}, so {} the subagent. Use a few small letters and hyphens.",
            checker.targets().doing("drop")
        );
        checker.report(entry.value.span, message).severity(Severity::Error);
    }
    let is_blank_to_fill = name.contains("{{") && document.role.installed_in.is_none();
    if !checker.is_skill() || is_blank_to_fill {
        return;
    }
    let Some(problem) = spec::name_problem(name) else { return };
    let (valid, folder) = (spec::valid_name(name), document.folder_name());
    let is_certain = document.folder() != checker.project.root
        && spec::same_name(&name.to_lowercase().replace(['_', ' '], "-"), folder)
        && spec::name_problem(folder).is_none();
    let better = Some(folder.to_owned())
        .filter(|folder| {
            spec::name_problem(folder).is_none() && document.folder() != checker.project.root
        })
        .or(valid);
    let fix = better.filter(|_| is_literal(document.text(), entry)).map(|better| {
        Fix::safe(format!("Change to `{better}`"), set_value(&entry.value, &better))
            .safe_if(is_certain)
    });
    let (cause, advice) =
        (format!("The name {problem}"), "Use small letters, digits and single hyphens.");
    let finding = if name.chars().count() > spec::NAME_LIMIT && !checker.loss().agents().is_empty()
    {
        checker.report_loss(entry.value.span, &cause, "Shorten it.")
    } else if checker.refusal_of("name").is_some() && !checker.loss_is_explained {
        checker.report_loss(entry.value.span, &cause, advice)
    } else if let Some(agent) =
        checker.targets().only().filter(|only| only.has(Quirk::ListsByFolder))
    {
        checker
            .report(
                entry.value.span,
                format!(
                    "{cause}. {agent} goes by the folder's name, but the specification does \
                     not allow it. {advice}"
                ),
            )
            .severity(Severity::Info)
    } else {
        checker.report(
            entry.value.span,
            format!(
                "{cause}, which the specification does not allow, so some agents cannot invoke \
                 the skill. {advice}"
            ),
        )
    };
    finding.fix(fix);
}
