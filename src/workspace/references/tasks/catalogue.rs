//! All the files that define one runner's tasks, by what a command may ask for.

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Runner;
use super::files::TaskFile;
use crate::workspace::Project;

type Files = Vec<Arc<TaskFile>>;

/// Each list has the highest file first.
#[derive(Default, PartialEq)]
pub(super) struct Catalogue {
    pub files: Files,
    by_task: FxHashMap<String, Files>,
    /// Under its name with and without the scope.
    by_package: FxHashMap<String, Files>,
}

impl Catalogue {
    pub(super) fn of(project: &Project, runner: Runner) -> Arc<Catalogue> {
        project.cached(runner.format(), |project, &runner| {
            let named =
                runner.file_names().iter().flat_map(|name| project.files_named(name).to_vec());
            let mut paths: Vec<PathBuf> = named.collect();
            paths.sort_by_cached_key(|path| (path.components().count(), path.clone()));
            let mut catalogue = Catalogue::default();
            for file in paths.iter().filter_map(|path| TaskFile::at(project, runner, path)) {
                catalogue.add(file);
            }
            Arc::new(catalogue)
        })
    }

    /// Whether any package of the project may install such a program.
    pub(super) fn may_install(project: &Project, program: &str) -> bool {
        project.cached(program.to_owned(), |project, program| {
            Catalogue::of(project, Runner::Npm).files.iter().any(|file| file.may_install(program))
        })
    }

    pub(super) fn having(&self, task: &str) -> &[Arc<TaskFile>] {
        self.by_task.get(task).map_or(&[], Vec::as_slice)
    }

    /// The packages that a name or a pattern means.
    pub(super) fn selected_by(&self, selector: &str) -> Files {
        let Some((start, end)) = selector.split_once('*') else {
            return self.by_package.get(selector).cloned().unwrap_or_default();
        };
        let fits =
            |name: &str| name.starts_with(start) && name.ends_with(end.trim_start_matches('*'));
        let is_meant =
            |file: &&Arc<TaskFile>| file.package.as_ref().is_some_and(|it| fits(&it.name));
        self.files.iter().filter(is_meant).cloned().collect()
    }

    fn add(&mut self, file: Arc<TaskFile>) {
        let enter = |index: &mut FxHashMap<String, Files>, name: &str| {
            let files = index.entry(name.to_owned()).or_default();
            if files.last().is_none_or(|last| last.path != file.path) {
                files.push(Arc::clone(&file));
            }
        };
        for task in &file.tasks {
            enter(&mut self.by_task, &task.name);
        }
        if let Some(package) = file.package.as_ref().filter(|package| !package.name.is_empty()) {
            enter(&mut self.by_package, &package.name);
            enter(&mut self.by_package, package.name.rsplit('/').next().unwrap_or_default());
        }
        self.files.push(file);
    }
}
