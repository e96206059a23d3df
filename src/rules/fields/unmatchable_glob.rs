use super::claude_fields;
use crate::agents::claude_code::frontmatter::globs;
use crate::agents::fields::Shape;
use crate::rules::prelude::*;

rule! {
    /// A glob in `paths` can match no file.
    ///
    /// Claude Code matches as .gitignore does, so a leading `./`, a backslash between folders or
    /// an open brace keeps the rule or skill from ever loading.
    ///
    /// ```diff
    /// @@ .claude/rules/rust.md @@
    ///  ---
    /// -paths: ./src/**/*.rs
    /// +paths: src/**/*.rs
    ///  ---
    ///  Return errors; do not panic.
    /// ```
    "unmatchable-glob", Warning, Check::File(Stage::Fields, check)
}

fn check(checker: &mut Checker<'_>) {
    let text = checker.text();
    for entry in claude_fields(checker, |shape| matches!(shape, Shape::Globs)) {
        let strings =
            || entry.value.one_or_many().iter().filter_map(|item| Some((item, item.text()?)));
        let only_negations =
            strings().flat_map(|(_, written)| globs(written)).all(|glob| glob.starts_with('!'));
        for (item, written) in strings() {
            for glob in globs(written) {
                let span = item.span_of(text, Span::of(written, glob));
                let has_backslash = glob
                    .split('\\')
                    .skip(1)
                    .any(|rest| rest.starts_with(|c: char| c.is_alphanumeric() || c == '*'));
                let (cause, advice, better) = if let Some(rest) = glob.strip_prefix("./") {
                    // A pattern without a slash would match at every depth, and `*` would open an alias.
                    let stays_anchored = rest.trim_end_matches('/').contains('/')
                        && rest.starts_with(char::is_alphanumeric);
                    (
                        "starts with `./`",
                        "Remove that.",
                        Some(format!("{}{rest}", if stays_anchored { "" } else { "/" })),
                    )
                } else if has_backslash {
                    ("has a backslash between folders", "Write `/`.", Some(glob.replace('\\', "/")))
                } else if glob.matches('{').count() != glob.matches('}').count() {
                    (
                        "has an unpaired brace",
                        "Pair it, and quote the glob if it is in `[…]`.",
                        None,
                    )
                } else if only_negations {
                    ("only excludes", "Add a glob for the files to include.", None)
                } else {
                    continue;
                };
                // Beside a slash or before a bracket, a backslash may be an escape.
                let is_certain = glob != "./"
                    && !(has_backslash
                        && (glob.contains('/') || glob.contains(['[', '(', '{', ' '])));
                let fix = better
                    .filter(|_| text[span] == *glob)
                    .map(|better| Fix::change_to(span, &better).safe_if(is_certain));
                let message = format!(
                    "`{}` {cause}, so it matches no file in Claude Code. {advice}",
                    excerpt(glob, 60)
                );
                checker.report(span, message).agents(Target::ClaudeCode).fix(fix);
            }
        }
    }
}
