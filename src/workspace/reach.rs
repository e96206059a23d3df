//! Whether anything loads a file: an agent, a plugin or the installer.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{FileRole, Project};
use crate::agents::{Environment, Kind, SKILL_FILE, Target, Targets, installer};
use crate::vfs::paths::{ancestors, child, folder_of, is_within, name_of};

impl Project {
    /// Only a skill can lie out of reach. Any other kind of file is known by a place that is read.
    pub(crate) fn is_reached(&self, role: &FileRole) -> bool {
        let proper = role.proper_path.as_deref().filter(|proper| proper.ends_with(SKILL_FILE));
        let skill = match (role.kind, proper, role.skill_folder.as_deref()) {
            (Kind::Skill | Kind::Bundled, _, Some(folder)) => child(folder, SKILL_FILE),
            (_, Some(proper), _) => return self.would_be_reached(proper, role),
            _ => return true,
        };
        role.installed_in.is_some()
            || role.is_in_a_plan()
            || self.is_offered(&skill)
            || self.is_loaded(&skill, role)
    }

    /// Whether the installer comes across the skill at `path`.
    pub(crate) fn is_offered(&self, path: &Path) -> bool {
        self.found_by(installer::TARGET, Vec::new()).contains(&self.files.real_path(path))
    }

    /// Whether an agent finds the skill at `path`, by itself or in a plugin.
    pub(crate) fn is_loaded(&self, path: &Path, role: &FileRole) -> bool {
        role.installed_in.is_some() || role.is_linked_in || self.is_in_plugin_folder(path) || {
            let (manifests, real) = (self.manifests_above(path), self.files.real_path(path));
            self.modelled()
                .iter()
                .any(|agent| self.found_by(agent, manifests.clone()).contains(&real))
        }
    }

    /// The outermost folder of test data that the file lies in. Faults there are made on purpose.
    pub(crate) fn test_data_around<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        let is_for_data = |folder: &&Path| {
            let name = name_of(folder).trim_matches('_').to_lowercase().replace(['-', '_'], "");
            (matches!(&*name, "fixture" | "testdata")
                || name.starts_with("fixtures")
                || name.ends_with("fixtures")
                || name.starts_with("mock")
                    && self.folders_above(folder).any(|at| matches!(name_of(at), "test" | "tests")))
                && !matches!(name_of(folder_of(folder)), "skills" | "commands" | "agents" | "rules")
                && !self.files.has_entry(folder, SKILL_FILE)
        };
        self.folders_above(path).skip(1).filter(|at| *at != self.root).filter(is_for_data).last()
    }

    /// Whether `npx skills add` installed a skill of this name in `folder` from somewhere else.
    pub(crate) fn has_installed(&self, folder: &Path, name: &str) -> bool {
        let locked = self.cached_for(folder, |project, folder| {
            Arc::new(installer::locked(&project.files, folder))
        });
        locked.get(name).is_some_and(|&is_remote| is_remote)
    }

    fn would_be_reached(&self, skill: &Path, role: &FileRole) -> bool {
        let (shelf, found) =
            (folder_of(folder_of(skill)), self.found_by(installer::TARGET, Vec::new()));
        role.installed_in.is_some()
            || self.is_in_plugin_folder(skill)
            || found.is_empty()
            || is_within(&self.root, shelf)
            || is_within(shelf, &self.root.join("skills"))
    }

    /// Every agent with plugins takes their skills from `skills`, also one that has no model.
    fn is_in_plugin_folder(&self, skill: &Path) -> bool {
        let shelf = folder_of(folder_of(skill));
        let mut manifests = Targets::ALL.iter().flat_map(|agent| agent.profile().manifests);
        name_of(shelf) == "skills"
            && manifests.any(|name| self.files.has_entry(folder_of(shelf), name))
    }

    fn manifests_above(&self, path: &Path) -> Vec<PathBuf> {
        let names = || Kind::ALL.iter().filter_map(|kind| kind.manifest_path());
        let paths =
            self.folders_above(path).flat_map(|folder| names().map(|name| folder.join(name)));
        paths.filter(|path| self.files.is_file(path)).collect()
    }

    /// The real paths of the skills that `target` comes across, with these manifests installed.
    fn found_by(&self, target: Target, manifests: Vec<PathBuf>) -> Arc<FxHashSet<PathBuf>> {
        self.cached((target, manifests), |project, (target, library)| {
            let environment =
                Environment { library, ..project.environment(*target, &project.root) };
            let listing =
                target.model().map(|model| model.skills(&environment)).unwrap_or_default();
            let paths = listing.skills.iter().filter_map(|skill| skill.path.as_deref());
            Arc::new(paths.map(|path| project.files.real_path(path)).collect())
        })
    }

    fn folders_above<'p>(&self, path: &'p Path) -> impl Iterator<Item = &'p Path> {
        ancestors(folder_of(path)).take_while(|folder| is_within(folder, &self.root))
    }
}
