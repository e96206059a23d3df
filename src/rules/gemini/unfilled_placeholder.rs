use crate::rules::prelude::*;
use crate::syntax::occurrences;

rule! {
    /// A command of Gemini CLI marks its arguments in a way that is not filled in.
    ///
    /// It replaces only `{{args}}`, without spaces. Anything else reaches the model as it stands, and
    /// what the user typed is added at the end.
    ///
    /// ```diff
    /// @@ .gemini/commands/label.toml @@
    /// -prompt = "Draft a label for $ARGUMENTS."
    /// +prompt = "Draft a label for {{args}}."
    /// ```
    "unfilled-placeholder", Warning, Check::File(Stage::Fields, check)
}

const FILLED: &str = "{{args}}";
const UNFILLED: [&str; 9] = [
    "$ARGUMENTS",
    "${ARGUMENTS}",
    "{{ args }}",
    "{{args }}",
    "{{ args}}",
    "{{Args}}",
    "{{ARGS}}",
    "{{arguments}}",
    "{{ARGUMENTS}}",
];

fn check(checker: &mut Checker<'_>) {
    let (document, text) = (checker.document, checker.text());
    let Some(prompt) = document.field("prompt").filter(|_| document.kind() == Kind::GeminiCommand)
    else {
        return;
    };
    // No placeholder holds a character that TOML escapes.
    let (start, written) = (prompt.value.span.start, &text[prompt.value.span]);
    let found = UNFILLED.iter().flat_map(|it| occurrences(written, it));
    let is_whole = |span: &Span| !written[span.end..].starts_with(['[', '_']);
    let mut spans: Vec<Span> = found.filter(is_whole).map(|span| span.shifted(start)).collect();
    spans.sort_unstable();
    let Some(&first) = spans.first() else { return };
    let message = format!(
        "{} fills in only `{FILLED}`, so the model gets `{}` as it stands. Write `{FILLED}`.",
        checker.targets(),
        &text[first]
    );
    let edits: Vec<Edit> = spans.iter().map(|&span| Edit::replace(span, FILLED)).collect();
    let finding =
        checker.report(first, message).fix(Fix::guess(format!("Change to `{FILLED}`"), edits));
    // Beside the real one, the other may be what the prompt is about.
    if written.contains(FILLED) {
        finding.severity(Severity::Info);
    }
}
