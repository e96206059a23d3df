use crate::rules::prelude::*;

rule! {
    /// A skill has more tokens than `budgets.skill-tokens` allows.
    ///
    /// The whole file is paid for each time the skill is used.
    ///
    /// ```diff
    /// @@ skill-lsp.toml @@
    ///  budgets.skill-tokens = 20
    /// @@ .claude/skills/notes/SKILL.md @@
    ///  ---
    ///  description: Drafts release notes.
    ///  ---
    /// -First find the latest tag, then list every pull request that was merged after it.
    /// +List what was merged.
    /// ```
    "skill-over-budget", Error, Check::File(Stage::Body, check)
}

fn check(checker: &mut Checker<'_>) {
    let config = &checker.project.config;
    let Some(limit) = config.budgets.skill_tokens.filter(|_| checker.is_skill()) else { return };
    let tokens = config.tokenizer.count(checker.text());
    if tokens > limit {
        let message = format!(
            "This skill has {} {}, over the budget of {}. Move a section to `references/`.",
            thousands(tokens),
            config.tokenizer.unit(),
            thousands(limit)
        );
        checker.report(checker.document.first_line(), message).size(tokens);
    }
}
