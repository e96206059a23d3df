use super::broken_import::is_reported;
use crate::rules::prelude::*;
use crate::workspace::references::importers;

rule! {
    /// Gemini CLI takes a package name or a mention for an import.
    ///
    /// It tries every `@word` outside code, and logs an error for each at start-up.
    ///
    /// ```diff
    /// @@ GEMINI.md @@
    /// -Widgets come from the @orchard/widgets package.
    /// +Widgets come from the `@orchard/widgets` package.
    /// ```
    "accidental-import", Info, Check::File(Stage::Body, check)
}

fn check(checker: &mut Checker<'_>) {
    let (project, document, text) = (checker.project, checker.document, checker.text());
    let Some(model) = Target::Gemini
        .model()
        .filter(|_| importers(project, document).iter().any(|&(agent, _)| agent == Target::Gemini))
    else {
        return;
    };
    for import in model.imports(text, document.markdown()) {
        let is_meant = project.files.exists(&document.folder().join(&import.path))
            || import.path.contains(".local.");
        if import.span.start >= document.body_start()
            && !is_meant
            && !is_reported(checker, (Target::Gemini, model), &import)
        {
            let word =
                text[import.span].trim_end_matches(|c: char| !c.is_alphanumeric() && c != '@');
            let span = Span::of(text, word);
            checker
                .report(
                    span,
                    format!(
                        "Gemini CLI tries to import `{}` and logs an error. Put it in backticks.",
                        excerpt(word, 60)
                    ),
                )
                .agents(Target::Gemini)
                .fix((!word.contains('`')).then(|| {
                    Fix::safe("Put it in backticks", Edit::replace(span, format!("`{word}`")))
                }));
        }
    }
}
