use crate::agents::{Defect, Glob};
use crate::rules::prelude::*;

rule! {
    /// A glob in `paths` can match no file.
    ///
    /// Claude Code matches as .gitignore does, so a leading `./` or `../`, a backslash between folders or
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
    let Some(patterns) = checker.document.patterns(checker.project) else { return };
    let agent = patterns.syntax.agent;
    for (at, Defect { cause, advice, better }) in (patterns.syntax.defects)(&patterns.all()) {
        let Glob { pattern, span } = patterns.globs[at];
        let fix =
            better.filter(|_| text[span] == *pattern).map(|better| Fix::change_to(span, &better));
        let message = format!(
            "`{}` {cause}, so it matches no file in {agent}. {advice}",
            excerpt(pattern, 60)
        );
        checker.report(span, message).agents(agent).fix(fix);
    }
}
