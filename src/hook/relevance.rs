//! Whether a changed file can matter to any agent.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use crate::agents::{Kind, SKILL_FILE, Targets};
use crate::syntax::Source;
use crate::vfs::paths::{folder_of, is_markdown, name_of};
use crate::workspace::tasks::defines_tasks;
use crate::workspace::{Document, FileRole, Project};

/// From the path alone.
pub(super) fn may_matter(project: &Project, path: &Path) -> bool {
    let inside = path.strip_prefix(&project.root).unwrap_or(path);
    let is_excluded = inside.ancestors().any(|above| {
        !above.as_os_str().is_empty() && project.config.exclude.matches(above, above != inside)
    });
    !is_excluded && (is_markdown(path) || defines_tasks(path) || project.role(path).is_some())
}

/// Markdown that no agent reads for its name matters if it is imported or has lost a heading.
pub(super) fn matters(
    project: &Project,
    path: &Path,
    old: Option<&Arc<Source>>,
    cwd: &Path,
) -> bool {
    let is_imported = || {
        let real = project.files.real_path(path);
        let mut folders =
            folder_of(path).ancestors().chain([cwd]).filter(|it| it.starts_with(&project.root));
        folders.any(|folder| {
            project.agents().iter().any(|agent| project.loads(agent, folder).find(&real).is_some())
        })
    };
    !is_markdown(path)
        || project.role(path).is_some()
        || !lost_names(project, path, old).is_empty()
        || is_imported()
}

/// How other files would name what the file has lost: a skill, a heading, or all its text.
pub(super) fn lost_names(project: &Project, path: &Path, old: Option<&Arc<Source>>) -> Vec<String> {
    let Some(old) = old.filter(|_| is_markdown(path)) else { return Vec::new() };
    let kind = project.role(path).map_or(Kind::Imported, |role| role.kind);
    let document = |source| Document::new(path, FileRole::plain(kind, Targets::NONE), source);
    let (old, new) =
        (document(Arc::clone(old)), document(project.files.read(path).unwrap_or_default()));
    let anchors = |document: &Document| {
        document.markdown().anchors().map(|(anchor, _)| anchor).collect::<BTreeSet<_>>()
    };
    let mut names = Vec::new();
    if new.text().trim().is_empty() {
        names.push(
            if path.ends_with(SKILL_FILE) { old.folder_name() } else { name_of(path) }.to_owned(),
        );
    } else if !anchors(&old).is_subset(&anchors(&new)) {
        names.push(format!("{}#", name_of(path)));
    }
    if (old.field_text("name"), old.is_manual_only())
        != (new.field_text("name"), new.is_manual_only())
    {
        names.push(old.field_text("name").unwrap_or(old.folder_name()).to_owned());
    }
    names
}
