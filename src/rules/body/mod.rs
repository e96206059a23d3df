pub(super) mod accidental_argument;
mod accidental_command;
mod exposed_credential;
mod invisible_text;
mod unapproved_command;
mod unexpanded_variable;

use super::prelude::*;
use crate::syntax::occurrences;

pub(super) static RULES: &[&Rule] = &[
    &accidental_argument::RULE,
    &accidental_command::RULE,
    &unapproved_command::RULE,
    &unexpanded_variable::RULE,
    &invisible_text::RULE,
    &exposed_credential::RULE,
];

/// Whether Claude Code replaces arguments and runs commands in this body.
fn expanded_by(checker: &Checker<'_>) -> Option<Target> {
    checker.reader_with(Quirk::ExpandsBodies).filter(|_| checker.document.kind().is_invocable())
}

/// ` (and 3 more)`.
/// Likewise, if the text has what every inline command starts with.
fn runs_commands_in(checker: &Checker<'_>) -> Option<Target> {
    expanded_by(checker).filter(|_| occurrences(checker.text(), "!`").next().is_some())
}

pub(super) fn and_more(count: usize) -> String {
    if count > 1 { format!(" (and {} more)", thousands(count - 1)) } else { String::new() }
}
