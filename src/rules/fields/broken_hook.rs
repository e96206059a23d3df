use crate::agents::manifests::FlawKind;
use crate::rules::prelude::*;
use crate::rules::{claude_code, flaws};

rule! {
    /// A hook never fires, or fires regardless of its matcher.
    ///
    /// The shape is event, then a list of `matcher` and `hooks`, then handlers. Agents say little or
    /// nothing about a misspelt event, another agent's name for one, or a handler that is one level
    /// too high or lacks its command. Nor does Claude Code about an `if` on an event without a tool
    /// call, or a matcher that names no tool.
    ///
    /// A malformed `PreToolUse` or `PermissionRequest` hook is an error: Claude Code then skips the
    /// whole settings file, its `permissions` included, or drops the subagent. Any wrong type costs Codex
    /// the whole of hooks.json.
    ///
    /// ```diff
    /// @@ .claude/settings.json @@
    /// -{"hooks": {"Stop": [{"type": "command", "command": "git status"}]}}
    /// +{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "git status"}]}]}}
    /// ```
    "broken-hook", Warning, Check::File(Stage::Completeness, check)
}

fn check(checker: &mut Checker<'_>) {
    claude_code::hook_events::check(checker);
    flaws::report_kind(checker, FlawKind::Hook);
}
