//! Where a folder that a manifest names leads. Editors open only files.

use std::path::{Path, PathBuf};

use crate::agents::SKILL_FILE;
use crate::workspace::{Document, Project};

/// The folder's skill, else its plugin's manifest, else the first agent file in it.
pub(super) fn main_file(project: &Project, from: &Document, folder: &Path) -> Option<PathBuf> {
    let skill = Some(folder.join(SKILL_FILE)).filter(|path| project.files.is_file(path));
    let others = || project.index.files_under(folder).filter(|file| *file.path != from.path);
    let manifest = || others().find(|file| file.role.kind.facts().is_manifest);
    let listed = || others().find(|file| file.role.kind.format().is_some());
    skill.or_else(|| Some(manifest().or_else(listed)?.path.to_path_buf()))
}
