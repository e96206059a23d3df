use super::accidental_command::is_accident;
use super::invalid_tool_rule;
use super::runs_commands_in;
use crate::agents::claude_code::body::inline_commands;
use crate::agents::claude_code::tools;
use crate::rules::prelude::*;
use crate::syntax::{json, shell};

rule! {
    /// An inline command runs a program that `allowed-tools` does not approve.
    ///
    /// Claude Code checks each part of a pipeline, and stops the invocation at the first that is
    /// neither read-only nor approved. The project's `.claude/settings.json` counts too. A file
    /// that approves no command at all may rely on personal settings, so there this is info.
    ///
    /// ```diff
    /// @@ .claude/commands/review.md @@
    ///  ---
    ///  description: Reviews the open pull request.
    /// -allowed-tools: Bash(gh pr view:*)
    /// +allowed-tools: Bash(gh pr view:*), Bash(gh pr diff:*)
    ///  ---
    ///  The change: !`gh pr diff`
    /// ```
    "unapproved-command", Warning, Check::File(Stage::Body, check)
}

/// More rules than this are not compared with each command.
const MOST_RULES: usize = 1000;

fn check(checker: &mut Checker<'_>) {
    let (project, document, text) = (checker.project, checker.document, checker.text());
    let Some(agent) = runs_commands_in(checker).filter(|_| document.syntax_error().is_none())
    else {
        return;
    };
    let inline = inline_commands(text, document.body_start(), document.markdown());
    let meant = inline.into_iter().filter(|&span| !is_accident(document, span));
    let mut parts: Vec<Span> = meant
        .flat_map(|span| shell::commands(text, Span::new(span.start + 2, span.end - 1)))
        .filter(|part| {
            tools::needs_approval(&part.words.iter().map(|&word| &text[word]).collect::<Vec<_>>())
        })
        .filter_map(|part| Some(Span::new(part.words.first()?.start, part.words.last()?.end)))
        .collect();
    if parts.is_empty() {
        return;
    }
    let own = rules_in(document.field("allowed-tools").map(|entry| &entry.value));
    let settings =
        document.role.working_folder(project, &document.path).join(".claude/settings.json");
    let settings =
        project.files.read(&settings).ok().and_then(|source| json::parse(source.text()).root);
    let shared = rules_in(settings.as_ref().and_then(|root| root.get("permissions")?.get("allow")));
    // A rule that is broken may be the one that was meant to approve it.
    if own.len() + shared.len() > MOST_RULES
        || own.iter().any(|rule| invalid_tool_rule::is_reported(agent, rule))
    {
        return;
    }
    parts.retain(|&part| {
        !own.iter().chain(&shared).any(|rule| tools::may_approve(rule, &text[part]))
    });
    let Some(&first) = parts.first() else { return };
    let message = format!(
        "`allowed-tools` does not approve `{}`{}, so {agent} stops the invocation unless the \
         user's settings do. Add a `Bash(…)` rule for it.",
        excerpt(&text[first], 50),
        and_more(parts.len())
    );
    let approves_others = own.iter().any(|rule| rule.starts_with("Bash("));
    checker
        .report(first, message)
        .severity(if approves_others { RULE.severity } else { Severity::Info })
        .agents(agent);
}

fn rules_in(list: Option<&Node>) -> Vec<&str> {
    list.into_iter()
        .flat_map(Node::one_or_many)
        .filter_map(Node::text)
        .flat_map(tools::rules)
        .collect()
}
