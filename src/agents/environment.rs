//! All that a model may know about the world.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::Overrides;
use crate::syntax::{Node, json};
use crate::vfs::Snapshot;

pub struct Environment<'a> {
    pub files: &'a Snapshot,
    /// The folder in which the agent is started.
    pub cwd: &'a Path,
    /// `cwd` and those of its ancestors that may be read, nearest first.
    pub ancestors: Vec<&'a Path>,
    pub repository: Option<&'a Path>,
    pub home: Option<&'a Path>,
    pub variables: BTreeMap<String, String>,
    pub overrides: &'a Overrides,
    /// SKILL.md files to treat as if their folders were copied into the project's skill folder.
    pub library: &'a [PathBuf],
    /// Whether the result must not depend on where the project is checked out.
    pub portable: bool,
}

impl<'a> Environment<'a> {
    /// A world that holds nothing but the project, and so is the same on every machine.
    pub fn in_project(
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

    /// An agent's folder under the home folder, unless `variable` moves it.
    pub(super) fn user_folder(&self, variable: &str, default: &str) -> Option<PathBuf> {
        let home = self.home?;
        let moved = self.variables.get(variable).filter(|value| !value.is_empty());
        Some(moved.map_or_else(|| home.join(default), |path| self.cwd.join(path)))
    }

    pub(super) fn json(&self, path: &Path) -> Option<Node> {
        json::parse_with_comments(self.files.read(path).ok()?.text()).root
    }
}
