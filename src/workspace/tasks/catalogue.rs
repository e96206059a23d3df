//! The files that define one runner's tasks, by what a command may ask for.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Runner;
use super::files::TaskFile;
use super::packages::Programs;
use crate::workspace::{MOST_NAMESAKES, Project};

type Files = Vec<Arc<TaskFile>>;

/// Each list has the highest file first.
#[derive(Default, PartialEq)]
pub(crate) struct Catalogue {
    files: Files,
    by_task: FxHashMap<String, Files>,
    /// Under its name with and without the scope.
    by_package: FxHashMap<String, Files>,
    /// The first that may have any task, and the first that can be started without a script.
    lenient: Files,
}

impl Catalogue {
    pub(crate) fn of(project: &Project, runner: Runner) -> Arc<Catalogue> {
        project.cached(runner.format(), |project, &runner| {
            let named =
                runner.file_names().iter().flat_map(|name| project.files_named(name).to_vec());
            let mut paths: Vec<_> = named.collect();
            paths.sort_by_cached_key(|path| (path.components().count(), path.to_path_buf()));
            let files = paths.iter().filter_map(|path| TaskFile::at(project, runner, path));
            Catalogue::new(project, files.collect())
        })
    }

    /// Of the packages that a name or a pattern means, those that decide whether `task` can be run.
    pub(crate) fn selected(project: &Project, selector: &str, task: &str) -> Files {
        if let Some((start, end)) = selector.split_once('*') {
            return Catalogue::matching(project, start, end.trim_start_matches('*')).deciding(task);
        }
        let all = Catalogue::of(project, Runner::Npm);
        all.by_package.get(selector).into_iter().flatten().take(MOST_NAMESAKES).cloned().collect()
    }

    fn matching(project: &Project, start: &str, end: &str) -> Arc<Catalogue> {
        project.cached((start.to_owned(), end.to_owned()), |project, (start, end)| {
            let fits = |name: &str| name.starts_with(start) && name.ends_with(end);
            let is_meant =
                |file: &&Arc<TaskFile>| file.package.as_ref().is_some_and(|it| fits(&it.name));
            let all = Catalogue::of(project, Runner::Npm);
            Catalogue::new(project, all.files.iter().filter(is_meant).cloned().collect())
        })
    }

    /// Whether any package of the project may install such a program.
    pub(crate) fn may_install(project: &Project, program: &str) -> bool {
        let programs = project.cached((), |project, ()| {
            let (all, mut programs) = (Catalogue::of(project, Runner::Npm), Programs::default());
            for package in all.files.iter().filter_map(|file| file.package.as_ref()) {
                programs.add(&package.programs);
            }
            Arc::new(programs)
        });
        programs.may_have(program)
    }

    pub(crate) fn having(&self, task: &str) -> &[Arc<TaskFile>] {
        self.by_task.get(task).map_or(&[], Vec::as_slice)
    }

    /// The highest file, and the few that decide whether a task can be run in any.
    pub(crate) fn deciding(&self, task: &str) -> Files {
        let firsts = self.files.first().into_iter().chain(self.having(task).first());
        firsts.chain(&self.lenient).cloned().collect()
    }

    fn new(project: &Project, files: Files) -> Arc<Catalogue> {
        let mut catalogue = Catalogue::default();
        for file in &files {
            catalogue.enter(file);
        }
        let open = files.iter().find(|file| file.is_open);
        let started = files.iter().find(|file| file.may_have(project, "start"));
        catalogue.lenient = open.into_iter().chain(started).cloned().collect();
        Arc::new(Catalogue { files, ..catalogue })
    }

    fn enter(&mut self, file: &Arc<TaskFile>) {
        let enter = |index: &mut FxHashMap<String, Files>, name: &str| {
            let files = index.entry(name.to_owned()).or_default();
            if files.last().is_none_or(|last| last.path != file.path) {
                files.push(Arc::clone(file));
            }
        };
        for task in &file.tasks {
            enter(&mut self.by_task, &task.name);
        }
        if let Some(package) = file.package.as_ref().filter(|package| !package.name.is_empty()) {
            enter(&mut self.by_package, &package.name);
            enter(&mut self.by_package, package.name.rsplit('/').next().unwrap_or_default());
        }
    }
}
