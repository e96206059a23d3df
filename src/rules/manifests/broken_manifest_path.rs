use crate::agents::manifests::FlawKind;
use crate::rules::flaws;
use crate::rules::prelude::*;

rule! {
    /// A path or a dependency in a manifest leads to nothing that loads.
    ///
    /// Paths start at the plugin's folder, and globs are not expanded. A `skills` path has to be a
    /// skill's folder or the one right above it. A `source` starts beside `.claude-plugin`, and
    /// `pluginRoot` applies only to a bare name. It is an error where the whole plugin is lost.
    ///
    /// ```diff
    /// @@ .claude-plugin/plugin.json @@
    /// -{"name": "kit", "skills": "./extras"}
    /// +{"name": "kit", "skills": "./extra"}
    /// @@ extra/notes/SKILL.md @@
    ///  ---
    ///  name: notes
    ///  description: Drafts release notes.
    ///  ---
    /// ```
    "broken-manifest-path", Warning, Check::File(Stage::Completeness, check)
}

fn check(checker: &mut Checker<'_>) {
    flaws::report_kind(checker, FlawKind::Unresolved);
}
