use crate::agents::manifests::FlawKind;
use crate::rules::flaws;
use crate::rules::prelude::*;

rule! {
    /// The agent refuses a plugin, a marketplace or an extension for something in its manifest.
    ///
    /// Claude Code loads no part of a plugin whose plugin.json has no `name`, a number as `version`,
    /// a path without `./`, a folder under `agents`, or a malformed `PreToolUse` hook. An entry of a
    /// marketplace is held to more, and some names of marketplaces are reserved. Nothing is said at
    /// start-up. Codex's plugin.json and gemini-extension.json are checked too. What an agent merely
    /// drops, such as an `author` that is a string in plugin.json, is not reported.
    ///
    /// ```diff
    /// @@ .claude-plugin/plugin.json @@
    /// -{"name": "kit", "version": 1.2}
    /// +{"name": "kit", "version": "1.2"}
    /// ```
    "invalid-manifest", Error, Check::File(Stage::Completeness, check)
}

fn check(checker: &mut Checker<'_>) {
    if checker.document.kind().facts().is_manifest && checker.text().trim().is_empty() {
        checker.report_loss(
            Span::default(),
            "The manifest is empty",
            "Write an object with a `name`.",
        );
    }
    flaws::report_kind(checker, FlawKind::Invalid);
}
