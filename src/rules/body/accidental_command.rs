use super::is_expanded;
use crate::agents::claude_code::body::inline_commands;
use crate::rules::prelude::*;

rule! {
    /// Claude Code runs an inline command that is only an example, or no command at all.
    ///
    /// It runs ``!`command` `` each time the skill is invoked, even inside a code fence or a
    /// double-backtick span. If the command is not approved, the invocation stops.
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
    if !is_expanded(checker) || memchr::memmem::find(text.as_bytes(), b"!`").is_none() {
        return;
    }
    let markdown = document.markdown();
    for span in inline_commands(text, document.body_start(), markdown) {
        let command = &text[span.start + 2..span.end - 1];
        let is_accident = match markdown.code_block_at(span.start) {
            _ if command.contains('\n') || markdown.code_span_at(span.start).is_some() => true,
            Some(block) => {
                !FOR_OUTPUT.contains(&block.language.as_str())
                    || introduces_example(&text[..block.span.start])
            }
            None => false,
        };
        if is_accident {
            let message = format!(
                "Claude Code runs `{}` each time this is invoked, even inside code. Move the \
                 example to a bundled file.",
                excerpt(command, 50)
            );
            checker
                .report(Span::new(span.start, span.end.min(line_at(text, span.start).end)), message)
                .agents(Target::ClaudeCode);
        }
    }
}

fn introduces_example(before: &str) -> bool {
    let line = before.trim_end().rsplit('\n').next().unwrap_or_default().to_lowercase();
    ["example", "e.g.", "illustrat", "syntax", "like this", "such as", "never", "do not", "don't"]
        .into_iter()
        .any(|word| line.contains(word))
}
