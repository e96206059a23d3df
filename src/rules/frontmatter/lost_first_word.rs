use super::quoting::quote;
use crate::rules::prelude::*;
use crate::syntax::Style;

rule! {
    /// A description starts with `!` or `&`, which YAML takes for a tag or an anchor.
    ///
    /// The first word never reaches the model, and OpenCode drops a skill with a tag.
    ///
    /// ```diff
    /// @@ .claude/skills/notes/SKILL.md @@
    ///  ---
    /// -description: !important Drafts release notes.
    /// +description: "!important Drafts release notes."
    ///  ---
    /// ```
    "lost-first-word", Warning, Check::File(Stage::Syntax, check)
}

fn check(checker: &mut Checker<'_>) {
    let (document, text) = (checker.document, checker.text());
    let entries = ["description", "when_to_use"].into_iter().filter_map(|key| document.field(key));
    let Some(format) = document.kind().format() else { return };
    for entry in entries.filter(|entry| entry.value.style() == Some(Style::Plain)) {
        let gap = &text[Span::new(entry.key_span.end, entry.value.span.start)];
        let word = gap.trim_start_matches(':').trim();
        let is_used_anchor =
            word.strip_prefix('&').is_some_and(|name| text.contains(&format!("*{name}")));
        if word.starts_with(['!', '&']) && !word.starts_with("!!") && !is_used_anchor {
            let span = Span::of(text, word);
            let quoted = quote(text, Span::new(span.start, entry.value.span.end));
            // `&name` and `!include notes.md` may be meant for another tool.
            let is_sentence = word.starts_with('!')
                && !word.contains(char::is_whitespace)
                && text[entry.value.span].contains(' ')
                && !gap.trim_start_matches([':', ' ']).contains(['\n', '\r']);
            let dropped = checker.loss().dropped.among(checker.targets());
            let (severity, effect) = if dropped.is_empty() {
                (RULE.severity, "the model never sees it".to_owned())
            } else {
                (Severity::Error, format!("{} the {}", dropped.doing("drop"), format.noun))
            };
            checker
                .report(
                    span,
                    format!(
                        "YAML takes `{}` for markup, so {effect}. Quote the value.",
                        excerpt(word, 40)
                    ),
                )
                .severity(severity)
                .fix(Fix::safe("Quote the value", quoted.edit).safe_if(is_sentence));
        }
    }
}
