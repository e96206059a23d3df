use std::io::{Error, ErrorKind};
use std::path::Path;

use crate::rules::Finding;
use crate::rules::prelude::*;
use crate::workspace::FileRole;

rule! {
    /// The file cannot be read, so it is not checked.
    ///
    /// It lacks read permission, is a link that leads nowhere, is not a regular file, or is over
    /// the limit of 8 MiB. In the first three cases no agent loads it either.
    "unreadable-file", Error, Check::BuiltIn
}

/// `None` for a file that was deleted after it was found.
pub(in crate::rules) fn finding(
    project: &Project,
    path: &Path,
    role: &FileRole,
    error: &Error,
) -> Option<Finding> {
    let message = match error.kind() {
        ErrorKind::NotFound => {
            let target = project.files.link_target(path)?;
            format!(
                "This link leads to `{}`, which does not exist, so no agent loads it. Repair the \
                 link.",
                target.display()
            )
        }
        ErrorKind::FileTooLarge => format!("This file is not checked, because {error}. Split it."),
        _ => format!("This file cannot be read, so no agent loads it: {error}."),
    };
    let severity = if role.kind == Kind::Bundled { Severity::Info } else { RULE.severity };
    Some(Finding {
        effect: None,
        rule: &RULE,
        severity,
        span: Span::default(),
        message,
        agents: role.targets,
        fix: None,
        related: None,
        causes: Vec::new(),
        size: None,
    })
}
