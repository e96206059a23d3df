use super::missing;
use crate::rules::prelude::*;

rule! {
    /// The text names a file or a folder of the project that is gone, or differs in letter case.
    ///
    /// The code has moved on, and the model is sent to look in the wrong place. Instruction files,
    /// rules, settings and the project's own skills, commands and subagents are checked. It is a
    /// warning for a script that a setting runs, for the wrong letter case, and for what
    /// `check --base` sees removed. Any other path is only likely to be meant, and is info.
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
    let paths = missing::paths(checker, false);
    missing::report(checker, paths);
}
