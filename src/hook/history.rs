//! The last commit, which stands in where an event does not tell what a file held. Only git's objects
//! are read, so no hook or filter runs.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::syntax::Source;
use crate::vfs::paths::relative;

pub(super) fn text(root: &Path, path: &Path) -> Option<Source> {
    let object = format!("HEAD:./{}", relative(path, root));
    git(root, &["cat-file", "blob", &object]).map(|bytes| Source::decode(&bytes))
}

/// The files at or under `path`.
pub(super) fn files(root: &Path, path: &Path) -> Vec<PathBuf> {
    let listing =
        git(root, &["ls-tree", "-r", "-z", "--name-only", "HEAD", "--", &relative(path, root)]);
    let listing = String::from_utf8_lossy(&listing.unwrap_or_default()).into_owned();
    listing.split_terminator('\0').map(|name| root.join(name)).collect()
}

fn git(root: &Path, arguments: &[&str]) -> Option<Vec<u8>> {
    let mut command = Command::new("git");
    command.current_dir(root).args(arguments).env("GIT_NO_LAZY_FETCH", "1").stdin(Stdio::null());
    command.output().ok().filter(|output| output.status.success()).map(|output| output.stdout)
}
