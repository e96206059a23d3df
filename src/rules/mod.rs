//! A file per rule: its manual page, its check and its fixes. Rules ask the agents' models what
//! happens, and never restate it. A rule about one agent lies in the folder of its name.

/// Declares a rule. Its doc comment is its manual page, and tests run the `diff` example in it:
/// the old side must be reported and the new side must not.
macro_rules! rule {
    ($(#[doc = $line:literal])+ $name:literal, $severity:ident, $check:expr) => {
        pub(in crate::rules) static RULE: Rule = Rule {
            name: $name,
            severity: Severity::$severity,
            doc_lines: &[$($line),+],
            check: $check,
        };
    };
}

#[cfg(test)]
mod any_disk;
pub(crate) mod baseline;
mod body;
mod budgets;
mod checker;
mod claude_code;
mod comparison;
mod cursor;
mod fields;
mod file;
mod finding;
#[cfg(test)]
mod first_check;
mod fixing;
mod flaws;
mod frontmatter;
mod gemini;
mod manifests;
mod mode;
mod not_skills;
mod opencode;
mod placement;
mod project_findings;
mod references;
mod run;
mod severity;
pub(crate) mod suppression;

use std::sync::LazyLock;

pub(crate) use checker::{Checked, check, check_document};
pub(crate) use claude_code::accidental_argument::literal_dollars;
pub(crate) use comparison::Comparison;
pub(crate) use finding::{Action, Finding, Fix};
pub(crate) use fixing::{Safety, fix_all};
pub(crate) use mode::CheckMode;
pub(crate) use project_findings::ProjectFindings;
pub(crate) use run::Run;

use crate::workspace::{Project, Severity};
use checker::Checker;
use project_findings::{IsAsked, Note};

/// What nearly every rule needs.
mod prelude {
    pub(super) use super::project_findings::{Anchor, IsAsked, Note};
    pub(super) use super::{Action, Check, Checker, Fix, Rule, Stage};
    pub(super) use crate::agents::{Quirk, Target, Targets};
    pub(super) use crate::syntax::similar::near_miss;
    pub(super) use crate::syntax::text::{and_more, counted, excerpt, thousands};
    pub(super) use crate::syntax::{Edit, Entry, Node, Span, line_at, line_ending, lines, yaml};
    pub(super) use crate::workspace::{Document, Kind, Project, Severity};
}

pub(crate) struct Rule {
    pub name: &'static str,
    /// The usual severity. A finding may have another, since that depends on who reads the file.
    pub severity: Severity,
    doc_lines: &'static [&'static str],
    check: Check,
}

enum Check {
    File(Stage, fn(&mut Checker<'_>)),
    /// Compares files, and so runs once for each snapshot of the index.
    Project(fn(&Project) -> Vec<Note>),
    /// Likewise within groups of files. It may pass by a group of which no file is asked about.
    Groups(fn(&Project, IsAsked<'_>) -> Vec<Note>),
    /// Reported by the checker itself.
    BuiltIn,
}

/// One fault gives one finding, so a finding in an early stage holds some later stages back.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    /// A finding here makes the content beside the point.
    Usable,
    Encoding,
    Delimiters,
    Syntax,
    Fields,
    /// What is absent can only be told from fields that all parse.
    Completeness,
    /// These may search the whole project, so they wait until it has been indexed.
    Search,
    Body,
}

pub(crate) static GROUPS: [(&str, &[&Rule]); 8] = [
    ("Files", file::RULES),
    ("Frontmatter", frontmatter::RULES),
    ("Fields", fields::RULES),
    ("Manifests", manifests::RULES),
    ("Placement", placement::RULES),
    ("References", references::RULES),
    ("Bodies", body::RULES),
    ("Budgets", budgets::RULES),
];

pub(crate) static NAMES: LazyLock<Vec<&str>> =
    LazyLock::new(|| all().map(|rule| rule.name).collect());

pub(crate) fn all() -> impl Iterator<Item = &'static Rule> {
    GROUPS.iter().flat_map(|(_, rules)| rules.iter().copied())
}

pub(crate) fn named(name: &str) -> Option<&'static Rule> {
    all().find(|rule| rule.name == name)
}

impl Rule {
    pub(crate) fn summary(&self) -> &'static str {
        self.doc_lines[0].trim()
    }

    /// The manual page, in Markdown.
    pub(crate) fn documentation(&self) -> String {
        let lines = self.doc_lines.iter().map(|line| line.strip_prefix(' ').unwrap_or(line));
        lines.collect::<Vec<_>>().join("\n")
    }
}
