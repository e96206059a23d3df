//! Which files of the workspace get diagnostics while they are closed, and for whom.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::analysis::Analysis;
use crate::rules::Audience;
use crate::vfs::SharedPath;
use crate::vfs::paths::{OwnedKey, key};
use crate::workspace::AgentFile;

pub(super) struct Roster<Check> {
    /// For each project of the analysis, in its order.
    pub files: Vec<Vec<Enrolled<Check>>>,
    grounds: Grounds,
}

pub(super) struct Enrolled<Check> {
    pub path: SharedPath,
    pub audience: Audience,
    pub check: Option<Check>,
}

/// All that a roster is drawn up from.
#[derive(Default, PartialEq)]
struct Grounds {
    folders: Vec<PathBuf>,
    layouts: Vec<(PathBuf, u64)>,
    /// Hints are for the skills that are being worked on.
    open_skills: Vec<OwnedKey>,
}

impl<Check> Default for Roster<Check> {
    fn default() -> Self {
        Roster { files: Vec::new(), grounds: Grounds::default() }
    }
}

impl<Check> Roster<Check> {
    /// Each file that stays keeps its check. Returns those that have left.
    pub(super) fn follow(&mut self, analysis: &Analysis) -> Vec<PathBuf> {
        let grounds = Grounds::of(analysis);
        if grounds == self.grounds {
            return Vec::new();
        }
        let earlier = self.files.drain(..).flatten();
        let mut earlier: FxHashMap<OwnedKey, Option<Check>> =
            earlier.map(|file| (key(&file.path).to_owned(), file.check)).collect();
        let mut seen = FxHashSet::default();
        for (root, tracked) in &analysis.projects {
            let own = tracked.project.index.files().iter().filter(|AgentFile { path, .. }| {
                analysis.editor.is_in_workspace(path)
                    && analysis.owner_of(path).is_none_or(|owner| owner == root)
            });
            let enrol = |AgentFile { path, place, .. }: &AgentFile| {
                let skill = place.skill_folder.as_deref().map(key);
                let is_near = grounds.open_skills.iter().any(|open| Some(&**open) == skill);
                let audience = if is_near { Audience::Editor } else { Audience::Report };
                Enrolled {
                    path: path.clone(),
                    audience,
                    check: earlier.remove(key(path)).flatten(),
                }
            };
            self.files.push(own.filter(|file| seen.insert(key(&file.path))).map(enrol).collect());
        }
        self.grounds = grounds;
        earlier.into_keys().map(|path| Path::new(&path).to_owned()).collect()
    }
}

impl Grounds {
    fn of(Analysis { editor, projects, .. }: &Analysis) -> Grounds {
        let indexes = || projects.iter().map(|(root, tracked)| (root, &tracked.project.index));
        let open = indexes()
            .flat_map(|(_, index)| editor.buffers.keys().filter_map(|path| index.file(path)));
        Grounds {
            folders: editor.folders.clone(),
            layouts: indexes().map(|(root, index)| (root.clone(), index.layout_number())).collect(),
            open_skills: open
                .filter_map(|file| Some(key(file.place.skill_folder.as_ref()?).to_owned()))
                .collect(),
        }
    }
}
