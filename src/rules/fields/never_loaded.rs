use crate::rules::prelude::*;

rule! {
    /// The fields leave no way for this file to be loaded by itself.
    ///
    /// Neither the model nor the user may start such a skill, which is also how authors switch one
    /// off. Instructions for Copilot in VS Code and Cursor rules with no pattern and no description
    /// apply only when attached by hand. Copilot CLI sends such a file on every turn.
    ///
    /// ```diff
    /// @@ .claude/skills/deploy/SKILL.md @@
    ///  ---
    ///  description: Deploys to production.
    ///  disable-model-invocation: true
    /// -user-invocable: false
    ///  ---
    /// ```
    "never-loaded", Info, Check::File(Stage::Completeness, check)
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
    let facts = document.kind().facts();
    let is_unscoped = match facts.scoped_by {
        [] => document.frontmatter.is_none(),
        keys => !keys.iter().any(|key| has(key)),
    };
    if is_unscoped && !facts.if_unscoped.is_empty() {
        let keys: Vec<String> = facts.scoped_by.iter().map(|key| format!("`{key}`")).collect();
        let lacking =
            if keys.is_empty() { "frontmatter".to_owned() } else { keys.join(" and no ") };
        let message = format!("With no {lacking}, {}", facts.if_unscoped);
        checker.report(document.first_line(), message);
    }
    let agents = checker.targets().with(Quirk::HidesFromUsers);
    if let Some(entry) =
        document.field("user-invocable").filter(|entry| entry.value.flag() == Some(false))
        && document.kind().is_invocable()
        && document.is_manual_only()
        && !agents.is_empty()
    {
        let message = format!(
            "With `disable-model-invocation` too, neither the user nor the model can start this in \
             {agents}. Remove one of the two."
        );
        checker.report(entry.span(), message).agents(agents);
    }
}
