use crate::rules::prelude::*;

rule! {
    /// An agent's own parser gives up on this skill, for a reason that no other rule names.
    ///
    /// The frontmatter is valid YAML, but uses something that the agent refuses, such as a tag.
    ///
    /// ```diff
    /// @@ .opencode/skills/notes/SKILL.md @@
    ///  ---
    ///  name: notes
    ///  description: Drafts release notes.
    /// -license: !spdx MIT
    /// +license: MIT
    ///  ---
    /// ```
    "skill-dropped", Error, Check::File(Stage::Completeness, check)
}

fn check(checker: &mut Checker<'_>) {
    if !checker.is_skill() || checker.loss_is_explained || checker.loss().agents().is_empty() {
        return;
    }
    let reason = checker
        .loss()
        .reason
        .clone()
        .unwrap_or_else(|| "its frontmatter does not parse".to_owned());
    checker.report_loss(
        checker.document.first_line(),
        &format!("For some agents {}", excerpt(&reason, 160)),
        "Keep the skill small and its frontmatter plain.",
    );
}
