//! The rules that are about Claude Code alone.

pub(super) mod accidental_argument;
pub(super) mod accidental_command;
pub(super) mod hook_events;
pub(super) mod invalid_tool_rule;
pub(super) mod shadowed_builtin;
pub(super) mod unapproved_command;
pub(super) mod unexpanded_variable;

use super::prelude::*;
use crate::syntax::occurrences;

const AGENT: Target = Target::ClaudeCode;

/// Claude Code, if it reads this file.
fn reader(checker: &Checker<'_>) -> Option<Target> {
    checker.readers().among(AGENT).only()
}

/// Likewise, if it replaces arguments and runs commands in this body.
fn expanded_by(checker: &Checker<'_>) -> Option<Target> {
    reader(checker).filter(|_| checker.document.kind().is_invocable())
}

/// Likewise, if the text has what every inline command starts with.
fn runs_commands_in(checker: &Checker<'_>) -> Option<Target> {
    expanded_by(checker).filter(|_| occurrences(checker.text(), "!`").next().is_some())
}
