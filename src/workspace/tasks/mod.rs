//! The scripts, targets, recipes and extras that a project's manifests define.

mod catalogue;
mod files;
mod packages;

use std::path::Path;

pub(crate) use catalogue::Catalogue;
pub(crate) use files::TaskFile;

use crate::syntax::Span;
use crate::vfs::SharedPath;
use crate::vfs::paths::{has_extension, name_of};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Runner {
    Npm,
    Pnpm,
    Yarn,
    Bun,
    Make,
    Just,
    /// pip, uv or Poetry, for the extras that they install.
    Python,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Task {
    pub name: String,
    pub file: SharedPath,
    pub definition: Span,
}

impl Runner {
    /// What it calls a task.
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Runner::Make => "target",
            Runner::Just => "recipe",
            Runner::Python => "extra",
            _ => "script",
        }
    }

    pub(crate) fn has_packages(self) -> bool {
        !matches!(self, Runner::Make | Runner::Just | Runner::Python)
    }

    /// The one runner that stands for all that read the same files.
    pub(crate) fn format(self) -> Runner {
        if self.has_packages() { Runner::Npm } else { self }
    }

    pub(crate) fn file_names(self) -> &'static [&'static str] {
        match self {
            Runner::Make => &["GNUmakefile", "makefile", "Makefile"],
            Runner::Just => &["justfile", "Justfile", ".justfile", "JUSTFILE"],
            Runner::Python => &["pyproject.toml"],
            _ => &["package.json"],
        }
    }
}

/// Whether a file of this name may define tasks.
pub(crate) fn defines_tasks(path: &Path) -> bool {
    let runners = [Runner::Npm, Runner::Make, Runner::Just, Runner::Python];
    runners.iter().any(|runner| runner.file_names().contains(&name_of(path)))
        || has_extension(path, &["mk", "just"])
}
