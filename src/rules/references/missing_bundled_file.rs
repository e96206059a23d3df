use super::missing;
use crate::rules::prelude::*;

rule! {
    /// A path names a file of the skill or the plugin that is not there.
    ///
    /// It is a warning where syntax or a change proves that the file is meant: after a folder
    /// variable, in a field, or under `references/`, `scripts/` or `assets/` at the start of a list
    /// item or a table cell. Elsewhere it is info. Each missing file is reported once.
    ///
    /// ```diff
    /// @@ .claude/skills/notes/SKILL.md @@
    ///  ---
    ///  description: Drafts release notes.
    ///  ---
    /// -- `references/wording.md` has the tone.
    /// +- `references/style.md` has the tone.
    /// @@ .claude/skills/notes/references/style.md @@
    ///  Use the past tense.
    /// ```
    "missing-bundled-file", Warning, Check::File(Stage::Search, check)
}

fn check(checker: &mut Checker<'_>) {
    let paths = missing::paths(checker, true);
    missing::report(checker, paths);
}
