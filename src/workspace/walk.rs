//! Finds the files of a project that may matter, honouring .gitignore and `exclude`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::{Project, config};
use crate::vfs::generated::NEVER_SEARCHED;
use crate::vfs::paths::{child, folder_of, has_extension, is_markdown, is_within, name_of, native};
use crate::vfs::{Ignores, Node, REPOSITORY_MARKER, SharedPath};

/// How many links to folders may be passed on the way to a file. It bounds any tangle of links.
const LINKS_IN_A_ROW: u8 = 2;

/// Each list is sorted.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Walk {
    /// The paths that were asked for.
    pub roots: Vec<PathBuf>,
    /// Markdown, JSON, YAML and TOML.
    pub files: Vec<SharedPath>,
    pub folders: Vec<SharedPath>,
    pub links: Vec<SharedPath>,
    /// The other checkouts that were passed by.
    pub checkouts: Vec<SharedPath>,
}

/// A folder to search, with all that decides what is kept of it.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Visit {
    folder: SharedPath,
    above: Ignores,
    heeds_exclude: bool,
    /// Whether it is searched even if it is a checkout of its own.
    is_wanted: bool,
}

/// What the walk takes from one folder. A file that does not matter leaves it as it was.
#[derive(PartialEq)]
struct Kept {
    ignores: Ignores,
    entries: Box<[(OsString, Node)]>,
}

impl Walk {
    /// Everything at or under `paths`. A path that is named is never ignored.
    pub(super) fn of(project: &Project, paths: &[PathBuf]) -> Arc<Walk> {
        let is_folder = |path: &&PathBuf| project.files.is_folder(path);
        let (mut folders, files): (Vec<&PathBuf>, Vec<_>) = paths.iter().partition(is_folder);
        folders.sort_unstable();
        let mut parts: Vec<Arc<Walk>> = Vec::new();
        for folder in folders {
            if !parts.iter().any(|part| has(&part.folders, folder)) {
                parts.push(Walk::below(project, folder));
            }
        }
        if let [only] = &parts[..]
            && only.roots == paths
        {
            return Arc::clone(only);
        }
        let mut walk = Walk { roots: paths.to_vec(), ..Walk::default() };
        walk.links.extend(files.iter().flat_map(|file| links_above(project, file)));
        walk.files.extend(files.into_iter().map(|file| file.as_path().into()));
        for part in parts {
            walk.files.extend_from_slice(&part.files);
            walk.folders.extend_from_slice(&part.folders);
            walk.links.extend_from_slice(&part.links);
            walk.checkouts.extend_from_slice(&part.checkouts);
        }
        walk.sort();
        walk.checkouts.retain(|checkout| !has(&walk.folders, checkout));
        Arc::new(walk)
    }

    pub(crate) fn has_folder(&self, folder: &Path) -> bool {
        has(&self.folders, folder)
    }

    pub(crate) fn has_file(&self, path: &Path) -> bool {
        has(&self.files, path)
    }

    pub(super) fn nested_projects(&self, root: &Path) -> Vec<PathBuf> {
        let configurations = self.files.iter().filter(|path| name_of(path) == config::FILE_NAME);
        configurations
            .map(|path| folder_of(path).to_owned())
            .filter(|folder| folder != root)
            .collect()
    }

    pub(super) fn below(project: &Project, folder: &Path) -> Arc<Walk> {
        project.cached_for(folder, |project, start| {
            let mut walk = Walk { roots: vec![start.to_path_buf()], ..Walk::default() };
            walk.links.extend(links_above(project, start));
            let first = Visit {
                folder: start.clone(),
                above: project.ignores_around(start).unwrap_or_default(),
                heeds_exclude: !project.is_excluded(start, true),
                is_wanted: true,
            };
            let mut level = vec![(first, 0)];
            while !level.is_empty() {
                let keep =
                    |(visit, _): &(Visit, u8)| project.cached_part(visit.clone(), Visit::keep);
                let kept: Vec<_> = level.par_iter().map(keep).collect();
                for ((visit, links), kept) in std::mem::take(&mut level).into_iter().zip(kept) {
                    match kept {
                        Some(kept) => walk.add(project, &visit, links, &kept, &mut level),
                        None => walk.checkouts.push(visit.folder),
                    }
                }
            }
            walk.sort();
            Arc::new(walk)
        })
    }

    fn add(
        &mut self,
        project: &Project,
        visit: &Visit,
        links: u8,
        kept: &Kept,
        next: &mut Vec<(Visit, u8)>,
    ) {
        let (files, folder) = (&project.files, &*visit.folder);
        // An agent loads a skill that was cloned into its folder.
        let holds_skills = name_of(folder) == "skills";
        for (name, node) in &kept.entries {
            let path = child(folder, name);
            let into = |path: PathBuf, above, is_wanted| Visit {
                folder: files.share(&path),
                above,
                heeds_exclude: visit.heeds_exclude,
                is_wanted,
            };
            if *node == Node::Link {
                self.links.push(path.as_path().into());
            }
            match node {
                Node::Folder => next.push((into(path, kept.ignores.clone(), holds_skills), links)),
                Node::Link if files.is_folder(&path) => {
                    let leads_back = files.real_path(folder).starts_with(files.real_path(&path));
                    if links < LINKS_IN_A_ROW && !leads_back {
                        next.push((into(path, Ignores::default(), true), links + 1));
                    }
                }
                Node::Link if !may_matter(&path) => {}
                _ => self.files.push(files.share(&path)),
            }
        }
        self.folders.push(visit.folder.clone());
    }

    fn sort(&mut self) {
        for list in [&mut self.files, &mut self.folders, &mut self.links, &mut self.checkouts] {
            list.sort_unstable();
            list.dedup();
            list.shrink_to_fit();
        }
    }
}

impl Visit {
    /// `None` for another checkout.
    fn keep(project: &Project, visit: &Visit) -> Option<Arc<Kept>> {
        let (files, folder) = (&project.files, &*visit.folder);
        let nodes = files.nodes(folder);
        let is_checkout = nodes.iter().any(|(name, _)| name == REPOSITORY_MARKER);
        if is_checkout && !visit.is_wanted && project.repository().is_some() {
            return None;
        }
        let ignores = visit.above.entering(files, folder);
        let is_kept = |(name, node): &&(OsString, Node)| {
            let is_folder = *node == Node::Folder;
            let is_shown = || {
                let path = child(folder, name);
                !(ignores.hide(&path, is_folder)
                    || visit.heeds_exclude && project.is_excluded(&path, is_folder))
            };
            (is_folder || *node == Node::Link || may_matter(Path::new(name)))
                && NEVER_SEARCHED.iter().all(|skipped| name != skipped)
                && is_shown()
        };
        let entries = nodes.iter().filter(is_kept).cloned().collect();
        Some(Arc::new(Kept { ignores, entries }))
    }
}

impl Project {
    pub(crate) fn walk(&self, paths: &[PathBuf]) -> Arc<Walk> {
        Walk::of(self, paths)
    }

    /// Whether the configuration's `exclude` names a path.
    pub(crate) fn is_excluded(&self, path: &Path, is_folder: bool) -> bool {
        let exclude = &self.config.exclude;
        !exclude.is_empty()
            && path.strip_prefix(&self.root).is_ok_and(|path| exclude.matches(path, is_folder))
    }
}

/// Whether a file of this name could be an agent file, a manifest or a configuration.
fn may_matter(path: &Path) -> bool {
    is_markdown(path) || has_extension(path, &["json", "jsonc", "yaml", "yml", "toml"])
}

/// The links among `path` and the folders between it and the root.
fn links_above(project: &Project, path: &Path) -> Vec<SharedPath> {
    let below_root = |at: &&Path| is_within(at, &project.root) && *at != project.root;
    let links = path.ancestors().take_while(below_root).filter(|at| project.files.is_link(at));
    links.map(SharedPath::from).collect()
}

fn has(sorted: &[SharedPath], path: &Path) -> bool {
    let path = native(path);
    sorted.binary_search_by(|other| other.as_os_str().cmp(path.as_os_str())).is_ok()
}
