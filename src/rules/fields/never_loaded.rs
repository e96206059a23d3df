use crate::agents::claude_code::frontmatter::flag;
use crate::rules::prelude::*;

rule! {
    /// The fields leave no way for this file to be loaded by itself.
    ///
    /// A skill that neither the model nor the user may start is dead. Instructions for Copilot in
    /// VS Code and Cursor rules with no pattern and no description apply only when attached by
    /// hand, which is info. Copilot CLI sends such a file on every turn.
    ///
    /// ```diff
    /// @@ .claude/skills/deploy/SKILL.md @@
    ///  ---
    ///  description: Deploys to production.
    ///  disable-model-invocation: true
    /// -user-invocable: false
    ///  ---
    /// ```
    "never-loaded", Warning, Check::File(Stage::Completeness, check)
}

fn check(checker: &mut Checker<'_>) {
    let document = checker.document;
    let table = document.tables().into_iter().next();
    let has = |key: &str| {
        let is_misspelt = table.as_ref().is_some_and(|table| {
            table.unknown().any(|entry| table.meant_by(&entry.key) == Some(key))
        });
        is_misspelt
            || document.field_text(key).is_some()
            || document.field(key).is_some_and(|entry| !entry.value.items().is_empty())
    };
    let by_hand = match document.kind() {
        Kind::CopilotInstructions if !has("applyTo") && !has("description") => {
            "With no `applyTo` and no `description`, Copilot CLI sends this file on every turn, \
             and Copilot in VS Code only when it is attached by hand. Add `applyTo`."
        }
        Kind::CursorRule if document.frontmatter.is_none() => {
            "With no frontmatter, Cursor uses this rule only when it is attached by hand. Add \
             `globs`, a `description` or `alwaysApply`."
        }
        _ => "",
    };
    if !by_hand.is_empty() {
        checker.report(document.first_line(), by_hand).severity(Severity::Info);
    }
    if let Some(entry) =
        document.field("user-invocable").filter(|entry| flag(&entry.value) == Some(false))
        && document.kind().is_invocable()
        && document.is_manual_only()
        && checker.is_for(Target::ClaudeCode)
    {
        let message = "With `disable-model-invocation` too, neither the user nor the model can \
                       start this in Claude Code. Remove one of the two.";
        checker.report(entry.span(), message).agents(Target::ClaudeCode);
    }
}
