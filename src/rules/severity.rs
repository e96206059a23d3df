//! The severity that a finding ends up with, by the configuration and by who reads its file.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{CheckMode, Finding};
use crate::agents::{SKILL_FILE, Targets};
use crate::menu::Line;
use crate::vfs::paths::is_within;
use crate::workspace::config::Level;
use crate::workspace::{Document, FileRole, Project, Severity};

/// The rules that say why a skill is out of reach.
const WHY_UNREAD: [&str; 3] = ["misplaced-skill", "unloaded-component", "skipped-by-installer"];

/// Applies the configured severities, and sorts. A file that nothing loads gets info at most, unless
/// it is named or open.
pub(super) fn configured(
    project: &Project,
    path: &Path,
    role: &FileRole,
    mut findings: Vec<Finding>,
    mode: CheckMode,
) -> Vec<Finding> {
    let is_named = |top: &Path| {
        let named = |at: &PathBuf| *at != project.root && is_within(at, top) && is_within(path, at);
        mode == CheckMode::Editor || project.index.walk().roots.iter().any(named)
    };
    let is_test_data =
        LazyCell::new(|| project.test_data_around(path).is_some_and(|it| !is_named(it)));
    // In this order, since reach is a search of the library, and an open file must not wait for that.
    let is_unread = LazyCell::new(|| {
        !is_named(&project.root) && !project.is_reached(role) && !is_on_menu(project, role)
    });
    let path = path.strip_prefix(&project.root).unwrap_or(path);
    findings.retain_mut(|finding| {
        let level = project.config.level(finding.rule.name, path);
        let Some(severity) = level.map_or(Some(finding.severity), Level::severity) else {
            return false;
        };
        // A hint of a graver rule repeats a finding that another file has.
        if finding.severity > Severity::Hint || finding.rule.severity == Severity::Hint {
            finding.severity = severity;
        }
        if (finding.severity > Severity::Info || finding.fix.is_some())
            && (*is_test_data || !WHY_UNREAD.contains(&finding.rule.name) && *is_unread)
        {
            (finding.severity, finding.fix) = (finding.severity.min(Severity::Info), None);
        }
        finding.severity > Severity::Hint || mode == CheckMode::Editor
    });
    findings.sort_by_key(|finding| (finding.span, finding.rule.name));
    findings
}

/// A menu in the root's instructions sends the agents to skills that they would not find.
fn is_on_menu(project: &Project, role: &FileRole) -> bool {
    let listed = project.cached((), |project, ()| {
        let names = Targets::ALL.iter().flat_map(|agent| agent.profile().instruction_files);
        let documents = names.filter_map(|name| project.document(&project.root.join(name)));
        let paths = |document: Document| -> Vec<PathBuf> {
            Line::all_in(&document).filter_map(|line| line.skill_path(project, &document)).collect()
        };
        Arc::new(documents.flat_map(paths).collect::<BTreeSet<_>>())
    });
    role.skill_folder.as_ref().is_some_and(|folder| listed.contains(&folder.join(SKILL_FILE)))
}
