use super::runs_commands_in;
use crate::agents::claude_code::body::{former_inline_command, inline_commands};
use crate::rules::prelude::*;

rule! {
    /// Claude Code runs an inline command that is only an example, or no command at all.
    ///
    /// It runs ``!`command` `` each time the skill is invoked, even inside a code fence or a
    /// double-backtick span. If the command is not approved, the invocation stops. One finding
    /// covers a file. A code span that ends in ` !` trips only older releases, and is info.
    ///
    /// ```diff
    /// @@ .claude/skills/templates/SKILL.md @@
    ///  ---
    ///  description: Explains templates.
    ///  ---
    /// -For example, write `` !`git describe` `` in a template.
    /// +For example, write an exclamation mark before `git describe` in a template.
    /// ```
    "accidental-command", Warning, Check::File(Stage::Body, check)
}

/// Fences that authors put around a command's output on purpose.
const FOR_OUTPUT: [&str; 9] = ["", "!", "text", "diff", "json", "sh", "bash", "shell", "console"];

fn check(checker: &mut Checker<'_>) {
    let (document, text) = (checker.document, checker.text());
    let Some(agent) = runs_commands_in(checker) else { return };
    let markdown = document.markdown();
    let on_its_line =
        |span: Span| Span::new(span.start, span.end.min(line_at(text, span.start).end));
    let mut accidents = inline_commands(text, document.body_start(), markdown);
    accidents.retain(|&span| is_accident(document, span));
    if let Some(&first) = accidents.first() {
        let message = format!(
            "{agent} runs `{}`{} each time this is invoked, even inside code. Move the \
             example to a bundled file.",
            excerpt(&text[first.start + 2..first.end - 1], 50),
            and_more(accidents.len())
        );
        checker.report(on_its_line(first), message).agents(agent);
    } else if let Some(span) = former_inline_command(text, markdown) {
        let message = format!(
            "Older releases of {agent} take this `!` for an inline command, and try to run \
             `{}`. End the code span with something else.",
            excerpt(text[span.start + 2..span.end - 1].trim(), 50)
        );
        checker.report(on_its_line(span), message).severity(Severity::Info).agents(agent);
    }
}

pub(super) fn is_accident(document: &Document, command: Span) -> bool {
    let (text, markdown) = (document.text(), document.markdown());
    text[command].contains('\n')
        || markdown.code_span_at(command.start).is_some()
        || markdown.code_block_at(command.start).is_some_and(|block| {
            !FOR_OUTPUT.contains(&block.language.as_str())
                || introduces_example(&text[..block.span.start])
        })
}

fn introduces_example(before: &str) -> bool {
    let line = before.trim_end().rsplit('\n').next().unwrap_or_default().to_lowercase();
    ["example", "e.g.", "illustrat", "syntax", "like this", "such as", "never", "do not", "don't"]
        .into_iter()
        .any(|word| line.contains(word))
}
