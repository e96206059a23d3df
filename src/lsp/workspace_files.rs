//! Which files of the workspace get diagnostics while they are closed, and for whom.

use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::analysis::Analysis;
use crate::rules::CheckMode;
use crate::vfs::SharedPath;
use crate::vfs::paths::{OwnedKey, key};
use crate::workspace::AgentFile;

pub(super) struct WorkspaceFiles<Check> {
    /// For each project of the analysis, in its order.
    pub files: Vec<Vec<Enrolled<Check>>>,
    cache_key: CacheKey,
}

pub(super) struct Enrolled<Check> {
    pub path: SharedPath,
    pub mode: CheckMode,
    pub check: Option<Check>,
}

/// All that a roster is drawn up from.
#[derive(Default, PartialEq)]
struct CacheKey {
    folders: Vec<PathBuf>,
    layouts: Vec<(PathBuf, u64)>,
    /// Hints are for the skills that are being worked on.
    open_skills: Vec<OwnedKey>,
}

impl<Check> Default for WorkspaceFiles<Check> {
    fn default() -> Self {
        WorkspaceFiles { files: Vec::new(), cache_key: CacheKey::default() }
    }
}

impl<Check> WorkspaceFiles<Check> {
    /// Each file that stays keeps its check. Returns those that have left.
    pub(super) fn follow(&mut self, analysis: &Analysis) -> Vec<PathBuf> {
        let cache_key = CacheKey::of(analysis);
        if cache_key == self.cache_key {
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
            let enrol = |AgentFile { path, role, .. }: &AgentFile| {
                let skill = role.skill_folder.as_deref().map(key);
                let is_near = cache_key.open_skills.iter().any(|open| Some(&**open) == skill);
                let mode = if is_near { CheckMode::Editor } else { CheckMode::Report };
                Enrolled { path: path.clone(), mode, check: earlier.remove(key(path)).flatten() }
            };
            self.files.push(own.filter(|file| seen.insert(key(&file.path))).map(enrol).collect());
        }
        self.cache_key = cache_key;
        earlier.into_keys().map(|path| Path::new(&path).to_owned()).collect()
    }
}

impl CacheKey {
    fn of(Analysis { editor, projects, .. }: &Analysis) -> CacheKey {
        let indexes = || projects.iter().map(|(root, tracked)| (root, &tracked.project.index));
        let open = indexes()
            .flat_map(|(_, index)| editor.buffers.keys().filter_map(|path| index.file(path)));
        CacheKey {
            folders: editor.folders.clone(),
            layouts: indexes().map(|(root, index)| (root.clone(), index.layout_number())).collect(),
            open_skills: open
                .filter_map(|file| Some(key(file.role.skill_folder.as_ref()?).to_owned()))
                .collect(),
        }
    }
}
