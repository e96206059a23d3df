//! Stages every file, then puts each in place, and takes all steps back if one fails.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{io, thread};

use anyhow::{Context, Result, bail};

use super::interrupt::Interrupts;
use super::staging::{Staged, identity, is_listed, relink, rename, symlink};
use super::{before_and_after, refusal};
use crate::change::{Change, Reason};
use crate::syntax::Source;
use crate::syntax::text::some_of;
use crate::vfs::Snapshot;
use crate::vfs::paths::{folder_of, relative};

/// How long another skill-lsp may take to finish its own change.
const PATIENCE: Duration = Duration::from_secs(10);

struct Transaction<'a> {
    cwd: &'a Path,
    interrupts: Interrupts,
    done: Vec<(PathBuf, Step)>,
}

enum Step {
    MadeFolder,
    Created,
    Replaced {
        old: Source,
        new: Source,
    },
    MovedTo(PathBuf),
    Relinked {
        old_target: PathBuf,
    },
    /// It lies at this path until the whole change is made.
    Removed(PathBuf),
}

pub(in crate::cli) fn apply(cwd: &Path, change: &Change) -> Result<()> {
    if change.is_empty() {
        return Ok(());
    }
    let folders = change.bounds().folders().iter();
    let _locks: Vec<_> = folders.map(|folder| lock(folder)).collect::<Result<_>>()?;
    let mut transaction = Transaction { cwd, interrupts: Interrupts::defer()?, done: Vec::new() };
    let Err(error) = transaction.run(change) else { return transaction.finish() };
    let stuck = transaction.take_back();
    Err(error.context(if stuck.is_empty() {
        "nothing was changed".to_owned()
    } else {
        format!("the change to {} could not be taken back", some_of(&stuck, 20))
    }))
}

/// Keeps other runs from writing. Where a folder cannot be locked, the digests still tell.
fn lock(folder: &Path) -> Result<Option<File>> {
    let (Ok(handle), start) = (File::open(folder), Instant::now()) else { return Ok(None) };
    while let Err(TryLockError::WouldBlock) = handle.try_lock() {
        if start.elapsed() > PATIENCE {
            bail!("nothing was changed: another program is changing {}", folder.display());
        }
        thread::sleep(Duration::from_millis(10));
    }
    Ok(Some(handle))
}

impl Transaction<'_> {
    fn run(&mut self, change: &Change) -> Result<()> {
        let cwd = self.cwd;
        let cannot_write = |path: &Path| format!("cannot write {}", relative(path, cwd));
        let mut rewritten: Vec<(&Path, PathBuf, Staged, Source, Source)> = Vec::new();
        let mut hard_links = BTreeMap::new();
        for rewrite in change.rewrites() {
            self.interrupts.check()?;
            let (path, (old, new)) = (&rewrite.path, before_and_after(cwd, rewrite)?);
            let real = dunce::canonicalize(path).with_context(|| cannot_write(path))?;
            match hard_links.insert(identity(&real)?, new.digest()) {
                Some(twin) if twin == new.digest() => continue,
                Some(_) => return Err(refusal(cwd, &Reason::Overlap.at(path))),
                None => {}
            }
            let staged = Staged::beside(&real, &new.bytes()).with_context(|| cannot_write(path))?;
            rewritten.push((path, real, staged, old, new));
        }
        let files = Snapshot::default();
        for removal in change.removals() {
            self.interrupts.check()?;
            let checked = removal.check(&files.reaching(folder_of(&removal.path)));
            checked.map_err(|stale| refusal(cwd, &stale))?;
            self.set_aside(&removal.path).with_context(|| cannot_write(&removal.path))?;
        }
        for (original, path) in change.copies() {
            self.interrupts.check()?;
            self.copy(original, path).with_context(|| cannot_write(path))?;
        }
        // New files come first, so that text on its way to one is on disk at every moment.
        for (path, text) in change.new_files() {
            self.interrupts.check()?;
            self.create(path, text.as_bytes()).with_context(|| cannot_write(path))?;
        }
        for (path, real, staged, old, new) in rewritten {
            self.interrupts.check()?;
            if !staged.replace(&real, &old.bytes()).with_context(|| cannot_write(path))? {
                return Err(refusal(cwd, &Reason::Stale.at(path)));
            }
            self.done.push((real, Step::Replaced { old, new }));
        }
        for (from, to) in change.moves() {
            self.interrupts.check()?;
            self.move_to(from, to)?;
        }
        for (link, target) in change.links() {
            self.link(link, target).with_context(|| cannot_write(link))?;
        }
        Ok(())
    }

    fn link(&mut self, link: &Path, target: &Path) -> io::Result<()> {
        self.make_folder(folder_of(link))?;
        let step = match fs::read_link(link) {
            Ok(old_target) => relink(link, target).map(|()| Step::Relinked { old_target })?,
            Err(_) => symlink(target, link).map(|()| Step::Created)?,
        };
        self.done.push((link.to_owned(), step));
        Ok(())
    }

    fn set_aside(&mut self, path: &Path) -> io::Result<()> {
        let aside = path.with_added_extension(format!("{}.removing", std::process::id()));
        fs::rename(path, &aside)?;
        self.done.push((path.to_owned(), Step::Removed(aside)));
        Ok(())
    }

    /// A script stays executable.
    fn copy(&mut self, original: &Path, path: &Path) -> io::Result<()> {
        self.create(path, &fs::read(original)?)?;
        fs::set_permissions(path, fs::metadata(original)?.permissions())
    }

    fn create(&mut self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        self.make_folder(folder_of(path))?;
        Staged::beside(path, bytes)?.create(path)?;
        self.done.push((path.to_owned(), Step::Created));
        Ok(())
    }

    fn move_to(&mut self, from: &Path, to: &Path) -> Result<()> {
        let changes_case_only = from.as_os_str().eq_ignore_ascii_case(to) && !is_listed(to);
        if fs::symlink_metadata(to).is_ok() && !changes_case_only {
            return Err(refusal(self.cwd, &Reason::Taken.at(to)));
        }
        self.make_folder(folder_of(to))
            .and_then(|()| rename(from, to))
            .with_context(|| format!("cannot move {}", relative(from, self.cwd)))?;
        self.done.push((from.to_owned(), Step::MovedTo(to.to_owned())));
        Ok(())
    }

    fn make_folder(&mut self, folder: &Path) -> io::Result<()> {
        let missing: Vec<&Path> = folder.ancestors().take_while(|above| !above.exists()).collect();
        for folder in missing.into_iter().rev() {
            fs::create_dir(folder)?;
            self.done.push((folder.to_owned(), Step::MadeFolder));
        }
        Ok(())
    }

    fn finish(self) -> Result<()> {
        for (_, step) in self.done {
            if let Step::Removed(aside) = step {
                let removed = fs::remove_file(&aside).or_else(|_| fs::remove_dir_all(&aside));
                removed.with_context(|| format!("cannot delete {}", relative(&aside, self.cwd)))?;
            }
        }
        Ok(())
    }

    /// Returns the paths that stay changed. One that was saved in the meantime keeps what was saved.
    fn take_back(self) -> Vec<String> {
        let mut stuck = Vec::new();
        for (path, step) in self.done.into_iter().rev() {
            let is_undone = match step {
                Step::MadeFolder => fs::remove_dir(&path).is_ok(),
                // It may hold the only copy of what a stuck file has lost.
                Step::Created => stuck.is_empty() && fs::remove_file(&path).is_ok(),
                Step::Replaced { old, new } => Staged::beside(&path, &old.bytes())
                    .and_then(|staged| staged.replace(&path, &new.bytes()))
                    .unwrap_or(false),
                Step::MovedTo(to) | Step::Removed(to) => rename(&to, &path).is_ok(),
                Step::Relinked { old_target } => relink(&path, &old_target).is_ok(),
            };
            if !is_undone {
                stuck.push(relative(&path, self.cwd));
            }
        }
        stuck
    }
}
