//! The folders that a build, an installer or git fills.

use super::REPOSITORY_MARKER;

pub(crate) const PACKAGES: &str = "node_modules";
/// No project keeps a file of its own in these.
pub(crate) const NEVER_SEARCHED: [&str; 2] = [REPOSITORY_MARKER, PACKAGES];
/// Some projects commit these.
const BUILT: [&str; 5] = ["dist", "build", "target", ".venv", "vendor"];

/// Whether a path with slashes leads through any of them.
pub(crate) fn is_generated(path: &str) -> bool {
    path.split('/').any(|folder| folder == PACKAGES || BUILT.contains(&folder))
}
