//! All that a model may know about the world.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::Overrides;
use crate::syntax::{Node, json};
use crate::vfs::paths::{folder_of, normalize};
use crate::vfs::{Ignores, Snapshot};

#[derive(Clone)]
pub(crate) struct Environment<'a> {
    pub files: &'a Snapshot,
    /// The folder in which the agent is started.
    pub cwd: &'a Path,
    /// `cwd` and those of its ancestors that may be read, nearest first.
    pub ancestors: Vec<&'a Path>,
    pub repository: Option<&'a Path>,
    pub home: Option<&'a Path>,
    pub variables: BTreeMap<String, String>,
    /// Only a history in the home folder depends on it.
    pub now: SystemTime,
    pub overrides: &'a Overrides,
    /// What to treat as installed: the manifests of plugins, marketplaces and extensions, and
    /// SKILL.md files, whose folders count as copied into the project's skill folder.
    pub library: &'a [PathBuf],
    /// Whether the result must not depend on where the project is checked out.
    pub portable: bool,
}

impl<'a> Environment<'a> {
    /// A world that holds nothing but the project, and so is the same on every machine.
    pub(crate) fn in_project(
        files: &'a Snapshot,
        root: &'a Path,
        cwd: &'a Path,
        overrides: &'a Overrides,
    ) -> Self {
        Environment {
            files,
            cwd,
            ancestors: cwd.ancestors().take_while(|folder| folder.starts_with(root)).collect(),
            repository: Some(root),
            home: None,
            variables: BTreeMap::new(),
            now: SystemTime::UNIX_EPOCH,
            overrides,
            library: &[],
            portable: true,
        }
    }

    /// From `cwd` up to the repository's root, or all the way up outside a repository.
    pub(super) fn up_to_repository(&self) -> impl DoubleEndedIterator<Item = &'a Path> {
        let inside = |folder: &&Path| self.repository.is_none_or(|root| folder.starts_with(root));
        self.ancestors.iter().copied().filter(inside)
    }

    /// From the repository's root down to `cwd`, or only `cwd` outside a repository.
    pub(super) fn down_from_repository(&self) -> Vec<&'a Path> {
        match self.repository {
            Some(_) => self.up_to_repository().rev().collect(),
            None => vec![self.cwd],
        }
    }

    /// The folders below `cwd` on the way to `file`, from the top down.
    pub(super) fn down_to<'p>(&self, file: &'p Path) -> Vec<&'p Path> {
        way_down(self.cwd, folder_of(file))
    }

    /// Whether the repository's .gitignore files name this folder or one above it.
    pub(super) fn is_ignored(&self, folder: &Path) -> bool {
        let Some(root) = self.repository else { return false };
        let mut ignores = Ignores::default();
        way_down(root, folder).into_iter().any(|at| {
            ignores = std::mem::take(&mut ignores).and_that_of(self.files, folder_of(at));
            ignores.hide(at, true)
        })
    }

    /// Whether a file that an agent found is the user's own, and not the project's.
    pub(super) fn is_personal(&self, path: &Path) -> bool {
        let project = self.repository.unwrap_or(self.cwd);
        let is_nearer_than_home =
            |folder: &&Path| self.home.is_none_or(|home| !home.starts_with(folder));
        let owner = crate::vfs::paths::dot_folders(path).last().map_or(folder_of(path), folder_of);
        let mut above = self.ancestors.iter().copied().filter(is_nearer_than_home);
        self.home.is_some() && !path.starts_with(project) && !above.any(|folder| folder == owner)
    }

    /// The folders of the library that have this manifest.
    pub(super) fn published(&self, manifest: &'static str) -> impl Iterator<Item = &'a Path> {
        let depth = Path::new(manifest).iter().count();
        let manifests = self.library.iter().filter(move |path| path.ends_with(manifest));
        manifests.filter_map(move |path| path.ancestors().nth(depth))
    }

    /// An agent's folder under the home folder, unless `variable` moves it.
    pub(super) fn user_folder(&self, variable: &str, default: &str) -> Option<PathBuf> {
        let home = self.home?;
        let moved = self.variables.get(variable).filter(|value| !value.is_empty());
        Some(moved.map_or_else(|| home.join(default), |path| self.cwd.join(path)))
    }

    /// A path in a setting, which starts at `base` or with `~/`.
    pub(super) fn resolved(&self, base: &Path, path: &str) -> Option<PathBuf> {
        match path.strip_prefix("~/") {
            Some(rest) => self.home.map(|home| home.join(rest)),
            None => Some(normalize(&base.join(path))),
        }
    }

    pub(super) fn json(&self, path: &Path) -> Option<Node> {
        json_at(self.files, path)
    }
}

/// The folders below `top` on the way to `folder`, which is the last.
fn way_down<'p>(top: &Path, folder: &'p Path) -> Vec<&'p Path> {
    let is_below = |at: &&Path| *at != top && at.starts_with(top);
    let mut folders: Vec<&Path> = folder.ancestors().take_while(is_below).collect();
    folders.reverse();
    folders
}

pub(super) fn json_at(files: &Snapshot, path: &Path) -> Option<Node> {
    json::parse_with_comments(files.read(path).ok()?.text()).root
}
