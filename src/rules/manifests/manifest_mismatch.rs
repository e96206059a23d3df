use crate::agents::manifests::FlawKind;
use crate::rules::flaws;
use crate::rules::prelude::*;

rule! {
    /// A plugin and its entry in the marketplace give different versions or names.
    ///
    /// The version in plugin.json wins, so raising only the entry's sends nobody an update. Claude Code
    /// accepts two names, and Codex refuses to install the plugin; that is info unless the project
    /// shows a sign of Codex.
    ///
    /// ```diff
    /// @@ .claude-plugin/marketplace.json @@
    ///  {"name": "shop", "owner": {"name": "Docs"}, "plugins": [
    /// -  {"name": "kit", "source": "./kit", "version": "1.1.0"}
    /// +  {"name": "kit", "source": "./kit"}
    ///  ]}
    /// @@ kit/.claude-plugin/plugin.json @@
    ///  {"name": "kit", "version": "1.0.0"}
    /// ```
    "manifest-mismatch", Warning, Check::File(Stage::Completeness, check)
}

fn check(checker: &mut Checker<'_>) {
    flaws::report_kind(checker, FlawKind::Disagreement);
}
