//! Finds the files of a project that may matter, honouring .gitignore and `exclude`.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use ignore::{DirEntry, WalkBuilder, WalkState};

use super::paths::{folder_of, has_extension, is_markdown, is_within, name_of};
use super::{Project, config};
use crate::agents::{FileKind, Files};

/// How many links to folders may be passed on the way to a file. It bounds any tangle of links.
const LINKS_IN_A_ROW: usize = 2;

#[derive(Debug, Default)]
pub struct Walk {
    /// The paths that were asked for.
    pub roots: Vec<PathBuf>,
    /// Markdown, JSON and YAML, sorted.
    pub files: Vec<PathBuf>,
    pub folders: Vec<PathBuf>,
    pub links: Vec<PathBuf>,
}

impl Walk {
    /// Everything at or under `paths`. A path that is named is never ignored.
    pub fn of(project: &Project, paths: &[PathBuf]) -> Walk {
        let mut walk = Walk { roots: paths.to_vec(), ..Walk::default() };
        let is_folder = |path: &PathBuf| project.files.kind(path) == Some(FileKind::Folder);
        let (mut folders, files): (Vec<PathBuf>, _) = paths.iter().cloned().partition(is_folder);
        let links = paths.iter().flat_map(|path| {
            path.ancestors().take_while(|at| at.starts_with(&project.root) && *at != project.root)
        });
        walk.links.extend(links.filter(|path| path.is_symlink()).map(Path::to_owned));
        walk.files = files;
        if folders.iter().any(|folder| folder.starts_with(&project.root)) {
            // Starting at the root brings the .gitignore files on the way down into play.
            walk.search(project, &project.root, &folders);
            folders.retain(|folder| !walk.folders.contains(folder));
        }
        for round in 0..=LINKS_IN_A_ROW {
            let known = walk.links.len();
            for folder in folders.drain(..) {
                walk.search(project, &folder, std::slice::from_ref(&folder));
            }
            let leads_on = |link: &&PathBuf| {
                let target = project.files.real_path(link);
                let is_wanted = paths.iter().any(|path| link.starts_with(path));
                is_wanted
                    && target.is_dir()
                    && !project.files.real_path(folder_of(link)).starts_with(target)
            };
            folders.extend(
                walk.links[if round == 0 { 0 } else { known }..].iter().filter(leads_on).cloned(),
            );
        }
        for list in [&mut walk.files, &mut walk.folders, &mut walk.links] {
            list.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
            list.dedup();
        }
        walk
    }

    /// The folders below the root that have a configuration of their own.
    pub fn nested_projects(&self, root: &Path) -> Vec<PathBuf> {
        let configurations = self.files.iter().filter(|path| name_of(path) == config::FILE_NAME);
        configurations
            .map(|path| folder_of(path).to_owned())
            .filter(|folder| folder != root)
            .collect()
    }

    fn search(&mut self, project: &Project, start: &Path, wanted: &[PathBuf]) {
        let (root, config, wanted) =
            (project.root.clone(), Arc::clone(&project.config), wanted.to_vec());
        let is_excluded = move |path: &Path, is_folder| {
            !config.exclude.is_empty()
                && path
                    .strip_prefix(&root)
                    .is_ok_and(|path| config.exclude.matches(path, is_folder))
        };
        let start_is_excluded = is_excluded(start, true);
        let keeps = move |entry: &DirEntry| {
            let (path, is_folder) =
                (entry.path(), entry.file_type().is_some_and(|kind| kind.is_dir()));
            (is_folder || entry.path_is_symlink() || may_matter(path))
                && !matches!(name_of(path), ".git" | "node_modules")
                && wanted.iter().any(|folder| is_within(path, folder) || is_within(folder, path))
                && (start_is_excluded || !is_excluded(path, is_folder))
        };
        // Only what is checked in counts, so that every machine finds the same files.
        let in_repository =
            start == project.root && start.ancestors().any(|folder| folder.join(".git").exists());
        let mut builder = WalkBuilder::new(start);
        builder
            .standard_filters(false)
            .git_ignore(true)
            .parents(in_repository)
            .require_git(in_repository);
        let found = Mutex::new(self);
        builder.filter_entry(keeps).threads(rayon::current_num_threads()).build_parallel().run(
            || {
                Box::new(|entry| {
                    if let Ok(entry) = entry {
                        found.lock().unwrap_or_else(PoisonError::into_inner).add(entry);
                    }
                    WalkState::Continue
                })
            },
        );
    }

    fn add(&mut self, entry: DirEntry) {
        if entry.depth() == 0 || entry.file_type().is_some_and(|kind| kind.is_dir()) {
            return self.folders.push(entry.into_path());
        }
        if entry.path_is_symlink() {
            self.links.push(entry.path().to_owned());
        }
        if may_matter(entry.path()) && !(entry.path_is_symlink() && entry.path().is_dir()) {
            self.files.push(entry.into_path());
        }
    }
}

/// Whether a file of this name could be an agent file, a manifest or our configuration.
pub fn may_matter(path: &Path) -> bool {
    is_markdown(path)
        || has_extension(path, &["json", "yaml", "yml"])
        || name_of(path) == config::FILE_NAME
}
