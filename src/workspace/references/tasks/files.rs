//! The files that define tasks, each read once for a document.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::packages::Package;
use super::{Runner, Task};
use crate::syntax::{Node, Span, json, justfile, makefile};
use crate::vfs::paths::joined;
use crate::vfs::paths::{folder_of, is_within, name_of};
use crate::workspace::Project;

/// How many files one makefile or justfile may bring in.
const MOST_INCLUDED: usize = 64;

pub(super) struct TaskFile {
    pub path: PathBuf,
    runner: Runner,
    pub tasks: Vec<Task>,
    by_name: FxHashMap<String, usize>,
    /// Whether it may have tasks that cannot be read from it.
    is_open: bool,
    pub package: Option<Package>,
}

pub(super) struct Catalogue<'a> {
    project: &'a Project,
    read: FxHashMap<PathBuf, Option<Rc<TaskFile>>>,
    all: FxHashMap<Runner, Vec<Rc<TaskFile>>>,
}

impl<'a> Catalogue<'a> {
    pub(super) fn new(project: &'a Project) -> Catalogue<'a> {
        Catalogue { project, read: FxHashMap::default(), all: FxHashMap::default() }
    }

    pub(super) fn file(&mut self, runner: Runner, path: &Path) -> Option<Rc<TaskFile>> {
        let read = || {
            self.project
                .files
                .is_file(path)
                .then(|| Rc::new(TaskFile::read(self.project, runner, path)))
        };
        self.read.entry(path.to_owned()).or_insert_with(read).clone()
    }

    /// The file that the runner uses when it is started in `start`. Only make looks no higher.
    pub(super) fn nearest(&mut self, runner: Runner, start: &Path) -> Option<Rc<TaskFile>> {
        let root = &self.project.root;
        let folders = start.ancestors().take_while(|folder| is_within(folder, root));
        let folders = folders.take(if runner == Runner::Make { 1 } else { usize::MAX });
        let mut paths =
            folders.flat_map(|folder| runner.file_names().iter().map(|name| folder.join(name)));
        paths.find_map(|path| self.file(runner, &path))
    }

    /// Every file of the runner's kind in the project, the highest first.
    pub(super) fn all(&mut self, runner: Runner) -> Vec<Rc<TaskFile>> {
        if !self.all.contains_key(&runner) {
            let named =
                runner.file_names().iter().flat_map(|name| self.project.files_named(name).to_vec());
            let mut paths: Vec<PathBuf> = named.collect();
            paths.sort_by_cached_key(|path| (path.components().count(), path.clone()));
            let files = paths.iter().filter_map(|path| self.file(runner, path)).collect();
            self.all.insert(runner, files);
        }
        self.all[&runner].clone()
    }

    /// Whether some package of the project may install such a program.
    pub(super) fn has_program(&mut self, name: &str) -> bool {
        let files = self.all(Runner::Npm);
        files.iter().filter_map(|file| file.package.as_ref()).any(|it| it.may_have_program(name))
    }
}

impl TaskFile {
    fn read(project: &Project, runner: Runner, path: &Path) -> TaskFile {
        let mut file = TaskFile {
            path: path.to_owned(),
            runner,
            tasks: Vec::new(),
            by_name: FxHashMap::default(),
            is_open: false,
            package: None,
        };
        let (mut paths, mut next) = (vec![path.to_owned()], 0);
        while let Some(path) = paths.get(next).cloned() {
            next += 1;
            match project.files.read(&path) {
                Ok(source) if next <= MOST_INCLUDED && is_within(&path, &project.root) => {
                    for included in file.take(&path, source.text()) {
                        if paths.len() <= MOST_INCLUDED && !paths.contains(&included) {
                            paths.push(included);
                        }
                    }
                }
                // Settings and a compiler's lists of dependencies define no tasks.
                _ => {
                    file.is_open |=
                        !name_of(&path).contains(".env") && !name_of(&path).ends_with(".d");
                }
            }
        }
        file.by_name = file
            .tasks
            .iter()
            .enumerate()
            .rev()
            .map(|(index, task)| (task.name.clone(), index))
            .collect();
        file
    }

    /// Adds the tasks of one file, and returns the files that it brings in.
    fn take(&mut self, path: &Path, text: &str) -> Vec<PathBuf> {
        self.is_open |= text.is_empty() && path == self.path;
        let (tasks, included, base): (Vec<(String, Span)>, Vec<String>, &Path) = match self.runner {
            Runner::Make => {
                let makefile = makefile::parse(text);
                self.is_open |= makefile.is_open;
                (makefile.targets, makefile.includes, &self.path)
            }
            Runner::Just => {
                let justfile = justfile::parse(text);
                self.is_open |= justfile.falls_back;
                (justfile.recipes, justfile.imports, path)
            }
            _ => {
                let tree = json::parse_with_comments(text);
                self.is_open |= tree.error.is_some();
                self.package = tree.root.as_ref().map(Package::of);
                let scripts =
                    tree.root.iter().filter_map(|root| root.get("scripts")).flat_map(Node::entries);
                (scripts.map(|entry| (entry.key.clone(), entry.span())).collect(), Vec::new(), path)
            }
        };
        let included = included.iter().map(|name| joined(folder_of(base), name)).collect();
        self.tasks.extend(tasks.into_iter().map(|(name, definition)| Task {
            name,
            file: path.to_owned(),
            definition,
        }));
        included
    }

    pub(super) fn task(&self, name: &str) -> Option<&Task> {
        self.by_name.get(name).map(|&index| &self.tasks[index])
    }

    /// Whether the runner may know what to do with a name that is not spelt out in the file.
    pub(super) fn may_have(&self, project: &Project, name: &str) -> bool {
        let has = |name: &str| project.files.exists(&folder_of(&self.path).join(name));
        self.is_open
            || match self.runner {
                Runner::Make => {
                    self.tasks.iter().any(|task| makefile::matches(&task.name, name))
                        || ["c", "cc", "cpp", "sh"]
                            .iter()
                            .any(|source| has(&format!("{name}.{source}")))
                        || name.contains('.')
                }
                Runner::Just => false,
                _ => name == "env" || name == "start" && has("server.js"),
            }
    }
}
