//! Where an agent is started, and how much of this machine counts.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::startup::hide_location;
use crate::agents::{Environment, LoadPlan, Model, Target};
use crate::vfs::REPOSITORY_MARKER;
use crate::vfs::paths::{name_of, relative, with_slashes};
use crate::workspace::Project;

#[derive(Clone)]
pub(crate) struct Viewpoint<'a> {
    pub project: &'a Project,
    pub folder: &'a Path,
    /// What is taken as installed.
    pub library: Vec<PathBuf>,
    /// Without one, nothing but the project counts.
    pub machine: Option<Machine>,
}

/// What an agent finds outside the project.
#[derive(Clone)]
pub(crate) struct Machine {
    home: Option<PathBuf>,
    counts_home: bool,
    variables: Arc<BTreeMap<String, String>>,
}

impl Machine {
    pub(crate) fn this_one(project: &Project, counts_home: bool) -> Machine {
        let variables = std::env::vars_os()
            .filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
        let home = std::env::home_dir().map(|home| project.files.real_path(&home));
        Machine { home, counts_home, variables: Arc::new(variables.collect()) }
    }
}

impl<'a> Viewpoint<'a> {
    /// With the library of `folder` as if it were installed.
    pub(crate) fn new(
        project: &'a Project,
        folder: &'a Path,
        machine: Option<Machine>,
    ) -> Viewpoint<'a> {
        Viewpoint { project, folder, library: LoadPlan::library(project, folder), machine }
    }

    pub(crate) fn environment(&self, agent: Target) -> Environment<'_> {
        let Viewpoint { project, folder, .. } = *self;
        let inside = Environment { library: &self.library, ..project.environment(agent, folder) };
        let Some(Machine { home, counts_home, variables }) = &self.machine else { return inside };
        let is_readable =
            |above: &&Path| *counts_home || *above == folder || Some(*above) != home.as_deref();
        Environment {
            ancestors: folder.ancestors().filter(is_readable).collect(),
            repository: folder
                .ancestors()
                .find(|above| project.files.exists(&above.join(REPOSITORY_MARKER))),
            home: home.as_deref().filter(|_| *counts_home),
            variables: BTreeMap::clone(variables),
            now: SystemTime::now(),
            portable: false,
            ..inside
        }
    }

    /// Where it lists absolute paths, the project lies in `/project`, so that every view on every
    /// machine has the same figure.
    pub(crate) fn plan(&self, agent: Target, model: &dyn Model) -> LoadPlan {
        let mut plan = LoadPlan::new(agent, model, &self.environment(agent));
        hide_location(self.project, &mut plan.listing.skills);
        plan
    }

    /// The same machine seen from another folder, with nothing taken as installed.
    pub(crate) fn bare_in<'b>(&'b self, folder: &'b Path) -> Viewpoint<'b> {
        Viewpoint {
            project: self.project,
            folder,
            library: Vec::new(),
            machine: self.machine.clone(),
        }
    }

    pub(crate) fn counts_home(&self) -> bool {
        self.machine.as_ref().is_some_and(|machine| machine.counts_home)
    }

    /// The way from the project's root, or the root's own name.
    pub(crate) fn name(&self) -> String {
        match self.folder.strip_prefix(&self.project.root) {
            Ok(way) if !way.as_os_str().is_empty() => with_slashes(way),
            _ => name_of(self.folder).to_owned(),
        }
    }

    /// From the working folder inside the project, and from `~` or the top outside it.
    pub(crate) fn show(&self, path: &Path) -> String {
        let home = self.machine.as_ref().and_then(|machine| machine.home.as_deref());
        match home.filter(|home| path.starts_with(home)) {
            _ if path.starts_with(&self.project.root) => relative(path, self.folder),
            Some(home) => format!("~/{}", relative(path, home)),
            None => with_slashes(path),
        }
    }
}
