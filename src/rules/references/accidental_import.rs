use super::broken_import::is_reported;
use crate::rules::prelude::*;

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
    let importers: Targets = document.role.importers.iter().map(|&(agent, _)| agent).collect();
    let Some((agent, model)) = importers.with(Quirk::ImportsEveryMention).models().next() else {
        return;
    };
    let has_stray_backtick = document.markdown().prose.iter().any(|&run| text[run].contains('`'));
    for import in model.imports(text, document.markdown()) {
        let is_meant = project.files.exists(&document.folder().join(&import.path))
            || import.path.contains(".local.");
        if import.span.start >= document.body_start()
            && !is_meant
            && !is_reported(checker, (agent, model), &import)
        {
            let word =
                text[import.span].trim_end_matches(|c: char| !c.is_alphanumeric() && c != '@');
            let (span, fix) = in_backticks(checker, Span::of(text, word), has_stray_backtick);
            checker
                .report(
                    span,
                    format!(
                        "{agent} tries to import `{}` and logs an error. Put it in backticks.",
                        excerpt(&text[span], 60)
                    ),
                )
                .agents(agent)
                .fix(fix);
        }
    }
}

/// The name that `word` starts with, and its fix. The rest may be markup, as in `[ask @ops](a.md)`.
fn in_backticks(
    checker: &Checker<'_>,
    word: Span,
    has_stray_backtick: bool,
) -> (Span, Option<Fix>) {
    const NEARBY: usize = 200;
    let (project, document, text) = (checker.project, checker.document, checker.text());
    let prose = &document.markdown().prose;
    let run = prose.get(prose.partition_point(|run| run.end <= word.start));
    let Some(run) = run.filter(|run| run.contains(word.start)) else { return (word, None) };
    let written = &text[word.start..word.end.min(run.end)];
    let name = written.split(|c: char| !c.is_alphanumeric() && !"@/._-".contains(c)).next();
    let name = name.unwrap_or(written).trim_end_matches(|c: char| !c.is_alphanumeric() && c != '@');
    let span = Span::of(text, name);
    let (before, after) = span.neighbours(text, NEARBY);
    if after.starts_with('`') {
        return (span, None);
    }
    // Backticks would switch off an import whose file is only missing, and change a link's label.
    let first_part = name[1..].split('/').next().unwrap_or_default();
    let may_be_import = name.contains('.')
        || word.is_alone_on_line(text)
        || after.starts_with('\\')
        || project.files.exists(&document.folder().join(first_part));
    let may_be_label = before.rfind('[') > before.rfind(']')
        && !after.split_once(']').is_some_and(|(_, rest)| rest.starts_with('('));
    let fix = Fix::safe("Put it in backticks", Edit::replace(span, format!("`{name}`")));
    (span, Some(fix.safe_if(!may_be_import && !may_be_label && !has_stray_backtick)))
}
