use super::{broken_paths, report_missing};
use crate::rules::prelude::*;

rule! {
    /// A path in a code span, a command or a sentence names a bundled file that is not there.
    ///
    /// Most references to bundled files are written this way rather than as links. A path that
    /// the text creates, gives as an example or finds in the user's project is not reported, and
    /// each missing file is reported once.
    ///
    /// ```diff
    /// @@ .claude/skills/notes/SKILL.md @@
    ///  ---
    ///  description: Drafts release notes.
    ///  ---
    /// -Read `references/wording.md` first.
    /// +Read `references/style.md` first.
    /// @@ .claude/skills/notes/references/style.md @@
    ///  Use the past tense.
    /// ```
    "missing-bundled-file", Warning, Check::File(Stage::Search, check)
}

fn check(checker: &mut Checker<'_>) {
    let broken = broken_paths(checker, true);
    report_missing(checker, broken);
}
