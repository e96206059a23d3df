//! A file that defines tasks, with those that it brings in.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::packages::Package;
use super::{Runner, Task};
use crate::syntax::{Node, Span, json, justfile, makefile, toml};
use crate::vfs::SharedPath;
use crate::vfs::paths::{folder_of, is_within, joined, name_of};
use crate::workspace::Project;

/// How many files one makefile or justfile may bring in.
const MOST_INCLUDED: usize = 64;

#[derive(PartialEq)]
pub(crate) struct TaskFile {
    pub path: PathBuf,
    pub runner: Runner,
    pub tasks: Vec<Task>,
    by_name: FxHashMap<String, usize>,
    /// The targets that stand for many.
    patterns: Vec<String>,
    /// Whether it may have tasks that cannot be read from it.
    pub is_open: bool,
    pub package: Option<Package>,
}

impl TaskFile {
    pub(crate) fn at(project: &Project, runner: Runner, path: &Path) -> Option<Arc<TaskFile>> {
        project.files.is_file(path).then(|| {
            project.cached((runner.format(), SharedPath::from(path)), |project, (runner, path)| {
                Arc::new(TaskFile::read(project, *runner, path))
            })
        })
    }

    /// The file that the runner uses when it is started in `start`. Only make and pip look no higher.
    pub(crate) fn nearest(
        project: &Project,
        runner: Runner,
        start: &Path,
    ) -> Option<Arc<TaskFile>> {
        let folders = start.ancestors().take_while(|folder| is_within(folder, &project.root));
        let folders = folders.take(if matches!(runner, Runner::Make | Runner::Python) {
            1
        } else {
            usize::MAX
        });
        let mut paths =
            folders.flat_map(|folder| runner.file_names().iter().map(|name| folder.join(name)));
        paths.find_map(|path| TaskFile::at(project, runner, &path))
    }

    fn read(project: &Project, runner: Runner, path: &Path) -> TaskFile {
        let mut file = TaskFile {
            path: path.to_owned(),
            runner,
            tasks: Vec::new(),
            by_name: FxHashMap::default(),
            patterns: Vec::new(),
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
                let names = makefile.targets.iter().map(|(name, _)| name);
                self.patterns.extend(names.filter(|name| name.contains(makefile::ANY)).cloned());
                (makefile.targets, makefile.includes, &self.path)
            }
            Runner::Just => {
                let justfile = justfile::parse(text);
                self.is_open |= justfile.falls_back;
                (justfile.recipes, justfile.imports, path)
            }
            Runner::Python => {
                let root = toml::parse(text).root;
                let at =
                    |keys: &[&str]| keys.iter().try_fold(root.as_ref()?, |node, key| node.get(key));
                let dynamic = at(&["project", "dynamic"]).into_iter().flat_map(Node::items);
                self.is_open |=
                    dynamic.filter_map(Node::text).any(|key| key == "optional-dependencies")
                        || at(&["project"]).or(at(&["tool", "poetry"])).is_none();
                let tables =
                    [at(&["project", "optional-dependencies"]), at(&["tool", "poetry", "extras"])];
                let extras = tables.into_iter().flatten().flat_map(Node::entries);
                (extras.map(|entry| (entry.key.clone(), entry.span())).collect(), Vec::new(), path)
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
        let file = SharedPath::from(path);
        self.tasks.extend(tasks.into_iter().map(|(name, definition)| Task {
            name,
            file: file.clone(),
            definition,
        }));
        included
    }

    pub(crate) fn task(&self, name: &str) -> Option<&Task> {
        self.by_name.get(name).map(|&index| &self.tasks[index])
    }

    /// Whether it or a package above may install the program. The catalogue lacks those that git ignores.
    pub(crate) fn can_run(&self, project: &Project, program: &str) -> bool {
        let folders = self.path.ancestors().skip(1).take_while(|at| is_within(at, &project.root));
        let mut packages =
            folders.filter_map(|at| TaskFile::at(project, Runner::Npm, &at.join("package.json")));
        packages.any(|file| file.package.as_ref().is_some_and(|it| it.programs.may_have(program)))
    }

    /// Whether the runner may know what to do with a name that is not spelt out in the file.
    pub(crate) fn may_have(&self, project: &Project, name: &str) -> bool {
        let has = |name: &str| project.files.exists(&folder_of(&self.path).join(name));
        self.is_open
            || match self.runner {
                Runner::Make => {
                    self.patterns.iter().any(|pattern| makefile::matches(pattern, name))
                        || ["c", "cc", "cpp", "sh"]
                            .iter()
                            .any(|source| has(&format!("{name}.{source}")))
                        || name.contains('.')
                }
                Runner::Just => false,
                // Installers compare extras in lower case, and take `-`, `_` and `.` for one another.
                Runner::Python => {
                    let folded = |name: &str| name.to_lowercase().replace(['_', '.'], "-");
                    self.tasks.iter().any(|task| folded(&task.name) == folded(name))
                }
                _ => name == "env" || name == "start" && has("server.js"),
            }
    }
}
