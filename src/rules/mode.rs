//! Whom findings are for, and so which rules need to run.

use super::{Check, Rule, Stage};
use crate::workspace::{Project, Severity};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum CheckMode {
    /// Someone who has the file open, and so gets hints too.
    Editor,
    Report,
}

impl CheckMode {
    pub(super) fn may_see(self, project: &Project, rule: &Rule) -> bool {
        // The earlier stages run even so, since what they find holds other findings back.
        let stands_alone = matches!(
            rule.check,
            Check::Project(_) | Check::Groups(_) | Check::File(Stage::Search | Stage::Body, _)
        );
        !(stands_alone && project.config.turns_off(rule.name))
            && (self == CheckMode::Editor
                || rule.severity > Severity::Hint
                || project.config.sets_level_of(rule.name))
    }
}
