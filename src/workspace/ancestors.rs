//! What the folders above a file say about it.

use std::path::Path;
use std::sync::Arc;

use super::Project;
use crate::agents::manifests::PluginLayout;
use crate::agents::{SKILL_FILE, Target, Targets};
use crate::vfs::SharedPath;
use crate::vfs::paths::is_within;

#[derive(Clone, Default, PartialEq)]
pub(super) struct Ancestors {
    /// The nearest folder of the project with a SKILL.md.
    pub skill_folder: Option<SharedPath>,
    /// The nearest folder that is a plugin, which may lie above the project.
    pub plugin: Option<SharedPath>,
    /// The nearest folder with a plugin's marker: the plugin itself, or its marketplace.
    pub marked: Option<SharedPath>,
    /// The instruction files that the agents' settings name.
    configured_names: Vec<(Target, String)>,
}

impl Project {
    pub(super) fn plugin_layout(&self, root: &Path) -> Arc<PluginLayout> {
        self.cached_for(root, |project, root| {
            let mut models = Targets::ALL.whose(|profile| profile.plugin_marker.is_some()).models();
            Arc::new(
                models
                    .next()
                    .map(|(_, model)| model.plugin_layout(&project.files, root))
                    .unwrap_or_default(),
            )
        })
    }
}

impl Ancestors {
    pub(super) fn of(project: &Project, folder: &Path) -> Arc<Ancestors> {
        project.cached_for(folder, |project, shared| {
            let folder = &**shared;
            let above = folder.parent().filter(|_| Some(folder) != project.repository());
            let mut around = above.map(|above| Ancestors::of(project, above)).unwrap_or_default();
            let has = &project.files.names_in(folder);
            let profiles = Target::ALL.map(|target| (target, target.profile()));
            let is_offered =
                |above: &SharedPath| project.plugin_layout(above).offered.contains(folder);
            if profiles.iter().filter_map(|(_, profile)| profile.plugin_marker).any(has) {
                Arc::make_mut(&mut around).plugin = Some(shared.clone());
                Arc::make_mut(&mut around).marked = Some(shared.clone());
            } else if around.marked.as_ref().is_some_and(is_offered) {
                Arc::make_mut(&mut around).plugin = Some(shared.clone());
            }
            if !is_within(folder, &project.root) {
                return around;
            }
            if has(SKILL_FILE) && project.files.is_file(&folder.join(SKILL_FILE)) {
                Arc::make_mut(&mut around).skill_folder = Some(shared.clone());
            }
            for (agent, profile) in profiles {
                let Some(model) = profile.model.filter(|_| profile.folder.is_some_and(has)) else {
                    continue;
                };
                for name in model.configured_names(&project.environment(agent, folder)) {
                    Arc::make_mut(&mut around).configured_names.push((agent, name));
                }
            }
            around
        })
    }

    /// The agents whose settings make this file an instruction file.
    pub(super) fn naming(&self, path: &Path) -> Targets {
        let naming = self.configured_names.iter().filter(|(_, name)| path.ends_with(name));
        naming.map(|&(agent, _)| agent).collect()
    }
}
