//! Which project a file belongs to, and how much of that is searched.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::editor::Editor;
use crate::agents::{SKILL_FILE, Target, is_agent_folder};
use crate::vfs::paths::{folder_of, name_of};
use crate::vfs::{Query, Snapshot};
use crate::workspace::find_root_by;

const LIBRARY: &str = "skills";

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Root {
    pub path: PathBuf,
    /// Nobody has said that this is a project, or it is far too large for one.
    pub is_loose: bool,
}

impl Root {
    pub(super) fn of_folder(files: &Snapshot, folder: &Path) -> Root {
        Root::at(marked_root(files, folder).unwrap_or(folder))
    }

    pub(super) fn of_file(editor: &Editor, path: &Path) -> Root {
        let in_folder = || editor.folders.iter().filter(|folder| path.starts_with(folder)).max();
        let found = marked_root(&editor.files, folder_of(path));
        found.or_else(|| in_folder().map(PathBuf::as_path)).map_or_else(
            || Root { path: loose_root(&editor.files, path).to_owned(), is_loose: true },
            Root::at,
        )
    }

    pub(super) fn at(path: &Path) -> Root {
        let is_loose = path.parent().is_none() || std::env::home_dir().as_deref() == Some(path);
        Root { path: path.to_owned(), is_loose }
    }

    pub(super) fn searched(&self, files: &Snapshot) -> Vec<PathBuf> {
        if !self.is_loose {
            return vec![self.path.clone()];
        }
        let names = Target::ALL.into_iter().flat_map(Target::skill_folders).chain([LIBRARY]);
        let mut folders: Vec<PathBuf> = names.map(|name| self.path.join(name)).collect();
        folders.retain(|folder| files.is_folder(folder));
        folders.sort_unstable();
        folders.dedup();
        folders
    }
}

/// How many levels above a folder its configuration or its repository starts.
#[derive(Clone, PartialEq, Eq, Hash)]
struct LevelsToRoot(OsString);

impl Query for LevelsToRoot {
    type Value = Option<usize>;

    fn compute(&self, files: &Snapshot) -> Option<usize> {
        let folder = Path::new(&self.0);
        let root = find_root_by(folder, |path| files.exists(path))?;
        folder.ancestors().position(|above| above == root)
    }
}

fn marked_root<'a>(files: &Snapshot, folder: &'a Path) -> Option<&'a Path> {
    folder.ancestors().nth(files.query(LevelsToRoot(folder.into()))?)
}

/// The root for a file that is in no repository and no workspace folder.
fn loose_root<'a>(files: &Snapshot, path: &'a Path) -> &'a Path {
    let folder = folder_of(path);
    let agent_folder = folder.ancestors().find(|above| is_agent_folder(name_of(above)));
    let library = || folder.ancestors().take(4).find(|above| name_of(above) == LIBRARY);
    let skill = || folder.ancestors().take(3).find(|above| files.exists(&above.join(SKILL_FILE)));
    agent_folder.or_else(library).map(folder_of).or_else(skill).unwrap_or(folder)
}
