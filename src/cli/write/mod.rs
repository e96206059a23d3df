//! Makes a change on disk, whole or not at all, or shows it as a diff.

mod interrupt;
mod staging;
mod transaction;

use std::fmt::Write;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Error, Result, anyhow};

pub(super) use transaction::apply;

use super::output;
use crate::change::{Change, Reason, Rejection, Rewrite};
use crate::syntax::Source;
use crate::vfs::paths::relative;
use crate::vfs::{Disk, LocalDisk};

/// How many of the files that were left alone are named.
const NAMED: usize = 20;

/// A unified diff, with paths from `cwd`.
pub(super) fn diff(cwd: &Path, change: &Change) -> Result<String> {
    let mut diff = String::new();
    for rewrite in change.rewrites() {
        let (name, (old, new)) = (relative(&rewrite.path, cwd), before_and_after(cwd, rewrite)?);
        if old.encoding != new.encoding {
            _ = writeln!(diff, "save {name} as UTF-8 without a byte order mark");
        }
        diff += &lines_diff(old.text(), new.text(), &format!("a/{name}"), &name);
    }
    for removal in change.removals() {
        _ = writeln!(diff, "delete {}", relative(&removal.path, cwd));
    }
    for (from, to) in change.copies() {
        _ = writeln!(diff, "copy from {}\ncopy to {}", relative(from, cwd), relative(to, cwd));
    }
    for (path, text) in change.new_files() {
        diff += &lines_diff("", text, "/dev/null", &relative(path, cwd));
    }
    for (from, to) in change.moves() {
        _ = writeln!(diff, "rename from {}\nrename to {}", relative(from, cwd), relative(to, cwd));
    }
    for (link, target) in change.links() {
        _ = writeln!(diff, "link {} to {}", relative(link, cwd), target.display());
    }
    Ok(diff)
}

pub(super) fn lines_diff(old: &str, new: &str, old_name: &str, name: &str) -> String {
    let lines = similar::TextDiff::from_lines(old, new);
    lines.unified_diff().header(old_name, &format!("b/{name}")).to_string()
}

/// Says which files a command would have changed, and why it did not.
pub(super) fn report_left(cwd: &Path, left: &[Rejection]) {
    for Rejection { path, reason } in left.iter().take(NAMED) {
        output::note(&format!("{}: left alone: it {}", relative(path, cwd), reason.predicate()));
    }
    if left.len() > NAMED {
        output::note(&format!("Left {} more alone.", left.len() - NAMED));
    }
}

pub(super) fn refusal(cwd: &Path, rejection: &Rejection) -> Error {
    anyhow!(rejection.describe(cwd))
}

fn before_and_after(cwd: &Path, rewrite: &Rewrite) -> Result<(Source, Source)> {
    let old = match LocalDisk.read(&rewrite.path) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            return Err(refusal(cwd, &Reason::Stale.at(&rewrite.path)));
        }
        read => read.with_context(|| format!("cannot read {}", relative(&rewrite.path, cwd)))?,
    };
    let new = rewrite.applied_to(&old).map_err(|rejection| refusal(cwd, &rejection))?;
    Ok((old, new))
}
