//! A path in a manifest that leads nowhere.

use std::path::{Path, PathBuf};

use super::schema::quoted;
use super::{Correction, Flaw};
use crate::syntax::Node;
use crate::vfs::Snapshot;
use crate::vfs::paths::relative;

/// `path` as a manifest in `root` has to write it.
pub(in crate::agents) fn written_from(root: &Path, path: &Path) -> String {
    if path == root { "./".to_owned() } else { format!("./{}", relative(path, root)) }
}

/// `node` stands for `path`, which lies below `root` and does not exist.
pub(in crate::agents) fn not_found(
    files: &Snapshot,
    root: &Path,
    path: &Path,
    node: &Node,
) -> Flaw {
    let written = node.text().unwrap_or_default();
    let flaw = |cause: &str, advice: &str| {
        Flaw::new(node.span, format!("{} {cause}", quoted(written)), advice)
    };
    let change_to = |path: &Path| Correction::to(node.span, written_from(root, path));
    if written.contains('\\') {
        let meant = Some(root.join(written.replace('\\', "/"))).filter(|path| files.exists(path));
        let correction = meant.map(|_| Correction::to(node.span, written.replace('\\', "/")));
        flaw("has a backslash", "Write `/`.").corrected(correction.map(|it| it.certain_if(true)))
    } else if written.contains(['*', '?']) {
        flaw("is a glob, and globs are not expanded", "Name each path.")
    } else if let Some(real) = files.spelling(root, path).filter(|real| real != path) {
        flaw("differs in letter case from what is there", "Spell it the same.")
            .corrected(change_to(&real).certain_if(true))
    } else if let Some(meant) = nearest(files, root, path) {
        flaw("does not exist", &format!("Did you mean {}?", quoted(&written_from(root, &meant))))
            .corrected(change_to(&meant))
    } else {
        flaw("does not exist", "Correct the path, or remove it.")
    }
}

/// The path that is there, if each missing part is a typo away from a name in its folder.
fn nearest(files: &Snapshot, root: &Path, path: &Path) -> Option<PathBuf> {
    let step = |folder: PathBuf, part: &std::ffi::OsStr| {
        if files.exists(&folder.join(part)) {
            return Some(folder.join(part));
        }
        Some(folder.join(files.sorted_names(&folder).closest(part.to_str()?, false)?))
    };
    path.strip_prefix(root)
        .ok()?
        .iter()
        .try_fold(root.to_owned(), step)
        .filter(|meant| meant != path)
}

pub(in crate::agents) fn without_dot_slash(node: &Node) -> Flaw {
    let path = node.text().unwrap_or_default();
    let flaw =
        |advice| Flaw::new(node.span, format!("{} does not start with `./`", quoted(path)), advice);
    let inside = path.strip_prefix("${CLAUDE_PLUGIN_ROOT}/").unwrap_or(path);
    if inside.is_empty() || inside.starts_with(['/', '~', '$']) || inside.contains([':', '\\']) {
        flaw("Write it from the plugin's folder, with `/` between folders.")
    } else if inside.starts_with("..") {
        flaw("Move what it names into the plugin's folder.")
    } else {
        let better = format!("./{}", if inside == "." { "" } else { inside });
        flaw("Start it that way.").corrected(Correction::to(node.span, better).certain_if(true))
    }
}
