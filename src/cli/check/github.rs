//! Findings as GitHub Actions shows them.

use std::fmt::Write;
use std::path::Path;

use super::Reported;
use crate::syntax::text::printable;
use crate::vfs::paths::relative;
use crate::vfs::{REPOSITORY_MARKER, Snapshot};
use crate::workspace::Severity;

/// A file as GitHub knows it: from the top of the repository, and not through a link.
pub(super) fn path_in_repository(files: &Snapshot, path: &Path, cwd: &Path) -> String {
    let is_top = |folder: &&Path| files.exists(&folder.join(REPOSITORY_MARKER));
    let working = cwd.ancestors().find(is_top).filter(|top| path.starts_with(top));
    let top = working.or_else(|| path.ancestors().find(is_top)).unwrap_or(cwd);
    let (real, real_top) = (files.real_path(path), files.real_path(top));
    if real.starts_with(&real_top) { relative(&real, &real_top) } else { relative(path, top) }
}

/// Workflow commands, which become annotations.
pub(super) fn annotations(reported: &[&Reported]) -> String {
    let data = |text: &str| {
        printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into_owned()
    };
    let mut text = String::new();
    for one @ Reported { path, start, end, .. } in reported {
        let level = if one.severity >= Severity::Warning { one.severity.name() } else { "notice" };
        let file = data(path).replace(':', "%3A").replace(',', "%2C");
        _ = write!(text, "::{level} file={file},line={},endLine={}", start.line, end.line);
        // GitHub refuses columns on a range of several lines.
        if start.line == end.line {
            _ = write!(text, ",col={},endColumn={}", start.column, end.column);
        }
        _ = writeln!(text, ",title={}::{}", one.fingerprint.rule.name, data(&one.message));
    }
    text
}
