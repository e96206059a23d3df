//! Changes files on disk: all of them or none, and never half of one.

use std::fmt::Write as _;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use tempfile::NamedTempFile;

use crate::agents::Files;
use crate::syntax::Source;
use crate::workspace::paths::{folder_of, relative};
use crate::workspace::{Change, FileSystem};

#[derive(Default)]
pub(super) struct Writes {
    /// The whole new content of each file, at the path that it has now.
    pub files: Vec<(PathBuf, Arc<Source>)>,
    moves: Vec<(PathBuf, PathBuf)>,
    links: Vec<(PathBuf, PathBuf)>,
}

/// What reverses one step.
type Undo = Box<dyn FnOnce() -> io::Result<()>>;

impl Writes {
    pub(super) fn of(files: &FileSystem, change: Change) -> Result<Writes> {
        let mut writes = Writes { files: Vec::new(), moves: change.moves, links: change.links };
        for (path, edits) in change.edits {
            let source =
                files.read(&path).with_context(|| format!("cannot read {}", path.display()))?;
            writes.files.push((path, Arc::new(source.edited(&edits))));
        }
        let created = change.new_files.into_iter();
        writes
            .files
            .extend(created.map(|(path, text)| (path, Arc::new(Source::decode(text.as_bytes())))));
        Ok(writes)
    }

    pub(super) fn one(path: &Path, text: &str) -> Writes {
        Writes {
            files: vec![(path.to_owned(), Arc::new(Source::decode(text.as_bytes())))],
            ..Writes::default()
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.files.is_empty() && self.moves.is_empty()
    }

    pub(super) fn moves_files(&self) -> bool {
        !self.moves.is_empty()
    }

    /// A unified diff, with paths from `cwd`.
    pub(super) fn diff(&self, cwd: &Path) -> String {
        let mut diff = String::new();
        for (path, new) in &self.files {
            let (name, old) = (relative(path, cwd), FileSystem::read_saved(path).ok());
            let old_name = if old.is_some() { format!("a/{name}") } else { "/dev/null".to_owned() };
            let old = old.unwrap_or_default();
            if old.encoding != new.encoding {
                _ = writeln!(diff, "save {name} as UTF-8 without a byte order mark");
            }
            let lines = similar::TextDiff::from_lines(old.text(), new.text());
            _ = write!(diff, "{}", lines.unified_diff().header(&old_name, &format!("b/{name}")));
        }
        for (from, to) in &self.moves {
            _ = writeln!(
                diff,
                "rename from {}\nrename to {}",
                relative(from, cwd),
                relative(to, cwd)
            );
        }
        for (link, target) in &self.links {
            _ = writeln!(diff, "link {} to {}", relative(link, cwd), target.display());
        }
        diff
    }

    pub(super) fn apply(&self) -> Result<()> {
        let mut undo: Vec<Undo> = Vec::new();
        let result = self.try_apply(&mut undo);
        if result.is_err() && undo.into_iter().rev().filter_map(|step| step().err()).count() > 0 {
            return result.context("some changes could not be taken back");
        }
        result.context("nothing was changed")
    }

    fn try_apply(&self, undo: &mut Vec<Undo>) -> Result<()> {
        let cannot_write = |path: &Path| format!("cannot write {}", path.display());
        // A full disk or a refusal shows here, before any file is touched.
        let mut staged = Vec::new();
        for (path, source) in &self.files {
            let real = FileSystem::default().real_path(path);
            staged.push((
                stage(&real, &source.bytes()).with_context(|| cannot_write(path))?.into_temp_path(),
                real,
            ));
        }
        for (temporary, path) in staged {
            let old = fs::read(&path).ok();
            temporary
                .persist(&path)
                .map_err(|failure| failure.error)
                .with_context(|| cannot_write(&path))?;
            undo.push(Box::new(move || match old {
                Some(old) => Ok(stage(&path, &old)?.into_temp_path().persist(&path)?),
                None => fs::remove_file(&path),
            }));
        }
        for (from, to) in self.moves.iter().cloned() {
            let changes_case_only = from.as_os_str().eq_ignore_ascii_case(&to)
                && dunce::canonicalize(&from).ok() == dunce::canonicalize(&to).ok();
            if fs::symlink_metadata(&to).is_ok() && !changes_case_only {
                bail!("{} exists already", to.display());
            }
            fs::create_dir_all(folder_of(&to))
                .and_then(|()| fs::rename(&from, &to))
                .with_context(|| format!("cannot move {}", from.display()))?;
            undo.push(Box::new(move || fs::rename(to, from)));
        }
        for (link, target) in &self.links {
            let link = link.clone();
            let old = fs::read_link(&link)
                .and_then(|old| relink(&link, target).map(|()| old))
                .with_context(|| cannot_write(&link))?;
            undo.push(Box::new(move || relink(&link, &old)));
        }
        Ok(())
    }
}

/// A file beside `path` with the new content and the old permissions.
fn stage(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let permissions = fs::metadata(path).ok().map(|metadata| metadata.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    fs::create_dir_all(folder_of(path))?;
    // Unlike the default for temporary files, this gives a new file the usual permissions.
    let mut file =
        tempfile::Builder::new().make_in(folder_of(path), |path| fs::File::create_new(path))?;
    if let Some(permissions) = permissions {
        file.as_file().set_permissions(permissions)?;
    }
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}

fn relink(link: &Path, target: &Path) -> io::Result<()> {
    let temporary =
        tempfile::Builder::new().make_in(folder_of(link), |path| symlink(target, path))?;
    Ok(temporary.into_temp_path().persist(link)?)
}

pub(super) fn symlink(target: &Path, link: &Path) -> io::Result<()> {
    #[cfg(unix)]
    return std::os::unix::fs::symlink(target, link);
    #[cfg(windows)]
    if folder_of(link).join(target).is_dir() {
        std::os::windows::fs::symlink_dir(target, link)
    } else {
        std::os::windows::fs::symlink_file(target, link)
    }
}
