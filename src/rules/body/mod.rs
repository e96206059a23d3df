mod exposed_credential;
mod invisible_text;

use super::{Rule, claude_code};

pub(super) static RULES: &[&Rule] = &[
    &claude_code::accidental_argument::RULE,
    &claude_code::accidental_command::RULE,
    &claude_code::unapproved_command::RULE,
    &claude_code::unexpanded_variable::RULE,
    &invisible_text::RULE,
    &exposed_credential::RULE,
];
