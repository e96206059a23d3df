//! Reads an old revision straight from git's objects, so that no hook or filter runs.

use std::collections::BTreeSet;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};

use super::write::symlink;
use crate::agents::SKILL_FILE;
use crate::syntax::MAX_FILE_BYTES;
use crate::vfs::paths::{folder_of, has_extension, is_markdown};

const LINK_MODE: &str = "120000";

struct Blob {
    path: PathBuf,
    id: String,
    size: usize,
    is_link: bool,
}

/// Writes the files under `folder` that agents may read, as they were at `revision`, to `into`.
pub(super) fn export(folder: &Path, revision: &str, into: &Path) -> Result<()> {
    let mut blobs = list(folder, revision)?;
    let skills: BTreeSet<PathBuf> = blobs
        .iter()
        .filter(|blob| blob.path.ends_with(SKILL_FILE))
        .map(|blob| folder_of(&blob.path).to_owned())
        .collect();
    blobs.retain(|Blob { path, is_link, .. }| {
        let is_bundled = path.ancestors().any(|folder| skills.contains(folder));
        *is_link
            || is_bundled
            || is_markdown(path)
            || has_extension(path, &["json", "yaml", "toml"])
            || path.ends_with(".gitignore")
    });
    // Links come last, so that nothing is written through one.
    blobs.sort_by_key(|blob| blob.is_link);
    fs::create_dir_all(into)?;
    for blob in &blobs {
        fs::create_dir_all(folder_of(&into.join(&blob.path)))?;
    }

    let mut reader = git(folder, &["cat-file", "--batch"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let (mut requests, replies) =
        reader.stdin.take().zip(reader.stdout.take()).context("git has no pipes")?;
    let mut replies = BufReader::new(replies);
    for blob in blobs {
        writeln!(requests, "{}", blob.id)?;
        replies.skip_until(b'\n')?;
        let mut bytes = vec![0; blob.size + 1];
        replies.read_exact(&mut bytes)?;
        let (content, path) = (&bytes[..blob.size], into.join(blob.path));
        if !blob.is_link || symlink(Path::new(&*String::from_utf8_lossy(content)), &path).is_err() {
            fs::File::create_new(&path)?.write_all(content)?;
        }
    }
    drop(requests);
    reader.wait()?;
    Ok(())
}

fn list(folder: &Path, revision: &str) -> Result<Vec<Blob>> {
    let listing = git(folder, &["ls-tree", "-r", "-l", "-z", "--end-of-options", revision])
        .output()
        .context("cannot run git")?;
    if !listing.status.success() {
        bail!(
            "cannot read the revision `{revision}`: {}",
            String::from_utf8_lossy(&listing.stderr).trim()
        );
    }
    let blob = |line: &str| {
        let (facts, path) = line.split_once('\t')?;
        let [mode, "blob", id, size] = facts.split_whitespace().collect::<Vec<_>>()[..] else {
            return None;
        };
        let stays_inside =
            Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
        let size =
            size.parse().ok().filter(|&size| stays_inside && size as u64 <= MAX_FILE_BYTES)?;
        Some(Blob { path: path.into(), id: id.to_owned(), size, is_link: mode == LINK_MODE })
    };
    Ok(String::from_utf8_lossy(&listing.stdout).split('\0').filter_map(blob).collect())
}

fn git(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new("git");
    command.arg("-C").arg(folder).args(arguments);
    command
}
