//! How two versions of an instruction file or of a skill differ.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::syntax::{Source, lines};
use crate::workspace::Project;

/// One file of two versions. Either may lack it.
pub(crate) struct Difference {
    pub paths: [PathBuf; 2],
    /// `None` for one that is absent or cannot be read.
    pub sources: [Option<Arc<Source>>; 2],
}

/// For two files or two folders. Line endings do not count.
pub(crate) fn differences(project: &Project, versions: [&Path; 2]) -> Vec<Difference> {
    let files = &project.files;
    let inside = |version: &&Path| {
        let real = files.real_path(version);
        let leaves = files.leaves(&real).into_iter();
        leaves.filter_map(move |(leaf, _)| Some(leaf.strip_prefix(&real).ok()?.to_owned()))
    };
    let ways: BTreeSet<PathBuf> = versions.iter().flat_map(inside).collect();
    let difference = |way: PathBuf| {
        let paths: [PathBuf; 2] = versions.map(|version| version.iter().chain(&way).collect());
        let sources = paths.each_ref().map(|path| files.read(path).ok());
        let is_same = match &sources {
            [Some(a), Some(b)] if a.is_decoded() && b.is_decoded() => {
                lines(a.text()).eq(lines(b.text()))
            }
            [a, b] => a.is_some() && a == b,
        };
        (!is_same).then_some(Difference { paths, sources })
    };
    ways.into_iter().filter_map(difference).collect()
}

impl Difference {
    /// The lines that only the first file has. `None` if it is no text.
    pub(crate) fn lost_lines(&self) -> Option<Vec<&str>> {
        let old = self.sources[0].as_ref().filter(|source| source.is_decoded())?;
        let kept: FxHashSet<&str> =
            self.sources[1].iter().flat_map(|it| lines(it.text())).collect();
        Some(
            lines(old.text())
                .filter(|line| !line.trim().is_empty() && !kept.contains(line))
                .collect(),
        )
    }
}
