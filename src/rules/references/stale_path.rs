use super::{broken_paths, report_missing};
use crate::rules::prelude::*;

rule! {
    /// The text names a file or a folder of the project that is gone, or differs in letter case.
    ///
    /// The code has moved on, and the model is sent to look in the wrong place. Instruction files,
    /// rules and the project's own skills, commands and subagents are checked. A path may start
    /// from the file's folder, from any folder above it, or from a package that the text names.
    /// Git-ignored output, examples, branches, packages and imports without a suffix are left alone,
    /// and so is a skill that `skills-lock.json` says was installed from elsewhere.
    ///
    /// ```diff
    /// @@ AGENTS.md @@
    /// -The routes are in `src/routes.ts`.
    /// +The routes are in `src/http/routes.ts`.
    /// @@ src/http/routes.ts @@
    ///  export {};
    /// ```
    "stale-path", Warning, Check::File(Stage::Search, check)
}

fn check(checker: &mut Checker<'_>) {
    let broken = broken_paths(checker, false);
    report_missing(checker, broken);
}
