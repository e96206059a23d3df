use crate::agents::Glob;
use crate::rules::prelude::*;

rule! {
    /// A `!` pattern does not keep its files out.
    ///
    /// Claude Code matches as .gitignore does, and first takes a trailing `/**` off. So `src/**`
    /// matches the folder itself, and nothing below it can be excluded again. Copilot CLI takes a
    /// `!` pattern in `applyTo` for one more choice, which matches all other files.
    ///
    /// ```diff
    /// @@ .claude/rules/rust.md @@
    ///  ---
    /// -paths: ["src/**", "!**/*_test.rs"]
    /// +paths: ["src/**/*.rs", "!**/*_test.rs"]
    ///  ---
    ///  Return errors; do not panic.
    /// @@ src/main.rs @@
    ///  fn main() {}
    /// ```
    "ineffective-negation", Warning, Check::File(Stage::Fields, check)
}

fn check(checker: &mut Checker<'_>) {
    let Some(patterns) = checker.document.patterns(checker.project) else { return };
    let agent = patterns.syntax.agent;
    for (at, reason) in (patterns.syntax.idle_negations)(&patterns.all()) {
        let Glob { pattern, span } = patterns.globs[at];
        let message = format!(
            "`{}` excludes nothing in {agent}: {reason}. Make the other patterns narrower instead.",
            excerpt(pattern, 60)
        );
        checker.report(span, message).agents(agent);
    }
}
