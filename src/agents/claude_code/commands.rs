//! How the files in a folder of commands get their names.

use std::path::Path;

use rustc_hash::FxHashSet;

use crate::agents::SKILL_FILE;
use crate::agents::discovery::Found;
use crate::vfs::paths::folder_of;

/// `a/b/c.md` is `a:b:c`. A folder with a SKILL.md is one command, and hides its other files.
pub(super) fn named(found: &[Found]) -> impl Iterator<Item = (String, &Path)> {
    let is_skill = |found: &Found| found.relative.ends_with(SKILL_FILE);
    let folders: FxHashSet<_> =
        found.iter().filter(|found| is_skill(found)).map(|found| found.relative.parent()).collect();
    found.iter().filter_map(move |found| {
        let name = match folder_of(&found.relative) {
            folder if is_skill(found) && folder.as_os_str().is_empty() => found.folder_name(),
            folder if is_skill(found) => joined(folder),
            folder if folders.contains(&Some(folder)) => return None,
            _ => joined(&found.relative.with_extension("")),
        };
        Some((name, found.path.as_path()))
    })
}

pub(super) fn joined(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join(":")
}
