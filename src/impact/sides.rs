//! A project before and after a change.

use std::collections::BTreeSet;
use std::ops::Bound;
use std::path::{Path, PathBuf};

use crate::syntax::lines;
use crate::vfs::paths::is_within;
use crate::workspace::{Base, Project};

pub(super) struct Sides<'a> {
    pub base: &'a Base,
    pub before: &'a Project,
    pub after: &'a Project,
    /// The real paths of all files that may differ.
    pub touched: &'a BTreeSet<PathBuf>,
}

impl Sides<'_> {
    /// Whether `old` led to the very file that `new` leads to, and that is as it was.
    pub(super) fn is_untouched(&self, old: &Path, new: &Path) -> bool {
        let real = self.after.files.real_path(new);
        !self.touched.contains(&real) && self.before.files.real_path(old) == real
    }

    /// Whether `old` has become `new`, by git's account.
    pub(super) fn earlier_path(&self, new: &Path) -> PathBuf {
        self.before.files.real_path(&self.base.earlier_path(&self.after.files.real_path(new)))
    }

    /// Whether two files differ in more than their line endings. Either may be missing.
    pub(super) fn differ(&self, old: &Path, new: &Path) -> bool {
        let (before, after) = (&self.before.files, &self.after.files);
        match (before.read(old), after.read(new)) {
            (Ok(old), Ok(new)) if old.is_decoded() => !lines(old.text()).eq(lines(new.text())),
            (Ok(old), Ok(new)) => old.bytes() != new.bytes(),
            _ => before.is_file(old) || after.is_file(new),
        }
    }

    pub(super) fn touched_below<'s>(&'s self, folder: &'s Path) -> impl Iterator<Item = &'s Path> {
        let after = self.touched.range::<Path, _>((Bound::Excluded(folder), Bound::Unbounded));
        after.map(PathBuf::as_path).take_while(move |path| is_within(path, folder))
    }
}
