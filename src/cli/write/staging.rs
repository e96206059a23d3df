//! New content, written beside its file so that it can take that file's place in one step.

use std::fs::{self, File, Metadata};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::vfs::paths::folder_of;

/// Leaves nothing behind when it is dropped.
pub(super) struct Staged {
    temporary: TempPath,
    /// False if the file has hard links, an owner or attributes that a new file cannot have.
    can_stand_in: bool,
}

/// What tells one file from another, whichever of its hard links it is reached by.
#[cfg(unix)]
pub(super) fn identity(path: &Path) -> io::Result<impl Ord + use<>> {
    use std::os::unix::fs::MetadataExt;
    fs::metadata(path).map(|metadata| (metadata.dev(), metadata.ino()))
}

#[cfg(not(unix))]
pub(super) fn identity(path: &Path) -> io::Result<impl Ord + use<>> {
    dunce::canonicalize(path)
}

impl Staged {
    /// A full disk or a refusal shows here, before `path` is touched.
    pub(super) fn beside(path: &Path, bytes: &[u8]) -> io::Result<Staged> {
        let old = fs::metadata(path).ok();
        if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
        }
        if old.is_some() {
            // Replacing a file asks only its folder for permission.
            File::options().write(true).open(path)?;
        }
        let name = vacated_name(path);
        let mut file = File::create_new(&name)?;
        let mut staged = Staged { temporary: TempPath::try_from_path(name)?, can_stand_in: true };
        if let Some(old) = old {
            staged.can_stand_in = take_after(&file, path, &old);
            file.set_permissions(old.permissions())?;
        }
        file.write_all(bytes)?;
        file.sync_all()?;
        Ok(staged)
    }

    /// Fails if `path` exists by now.
    pub(super) fn create(self, path: &Path) -> io::Result<()> {
        Ok(self.temporary.persist_noclobber(path)?)
    }

    /// Returns false, and leaves the file as it is, unless that still holds `expected`.
    pub(super) fn replace(self, path: &Path, expected: &[u8]) -> io::Result<bool> {
        let mut old = match File::options().read(true).write(!self.can_stand_in).open(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(false),
            opened => opened?,
        };
        if content(&mut old)? != expected {
            return Ok(false);
        }
        if !self.can_stand_in {
            let new = fs::read(&self.temporary)?;
            // This frees the room that the write needs.
            drop(self);
            overwrite(&mut old, &new).inspect_err(|_| _ = overwrite(&mut old, expected))?;
            return Ok(true);
        }
        fs::rename(&self.temporary, path)?;
        // A program that had the old file open may have written to it in this very moment.
        match content(&mut old) {
            Ok(last) if last != expected => {
                drop(self);
                fs::rename(&Staged::beside(path, &last)?.temporary, path).map(|()| false)
            }
            _ => Ok(true),
        }
    }
}

/// Whether its folder has it in this very spelling.
pub(super) fn is_listed(path: &Path) -> bool {
    fs::read_dir(folder_of(path)).into_iter().flatten().flatten().any(|entry| entry.path() == path)
}

/// Some disks that ignore letter case see one name in two spellings, do nothing, and report success.
pub(super) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    fs::rename(from, to)?;
    if !from.as_os_str().eq_ignore_ascii_case(to) || is_listed(to) {
        return Ok(());
    }
    // Not a vacated name: nothing may ever clear this one away.
    let aside = from.with_added_extension(format!("{}.moving", std::process::id()));
    fs::rename(from, &aside)?;
    fs::rename(&aside, to).inspect_err(|_| _ = fs::rename(&aside, from))?;
    is_listed(to).then_some(()).ok_or_else(|| io::Error::other("the disk keeps no letter case"))
}

pub(super) fn relink(link: &Path, target: &Path) -> io::Result<()> {
    let name = vacated_name(link);
    symlink(target, &name)?;
    Ok(TempPath::try_from_path(name)?.persist(link)?)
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

/// The same in every run, so that running a command again clears up after one that was killed.
fn vacated_name(path: &Path) -> PathBuf {
    let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(path.file_name());
    let name = folder_of(path).join(format!(".skill-lsp-{hash:016x}.tmp"));
    _ = fs::remove_file(&name);
    name
}

/// Gives `file` the owner and attributes of the file at `path`, and says if it is now its equal.
#[cfg(unix)]
fn take_after(file: &File, path: &Path, old: &Metadata) -> bool {
    use std::os::unix::fs::{MetadataExt, fchown};
    use xattr::FileExt;
    let copy = |name: std::ffi::OsString| matches!(xattr::get(path, &name), Ok(Some(value)) if file.set_xattr(&name, &value).is_ok());
    old.nlink() == 1
        && fchown(file, Some(old.uid()), Some(old.gid())).is_ok()
        && xattr::list(path).into_iter().flatten().all(copy)
}

/// Hard links and access lists cannot be seen from here, so the file is written in place.
#[cfg(not(unix))]
fn take_after(_: &File, _: &Path, _: &Metadata) -> bool {
    false
}

fn content(file: &mut File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn overwrite(file: &mut File, bytes: &[u8]) -> io::Result<()> {
    file.rewind()?;
    file.write_all(bytes)?;
    file.set_len(bytes.len() as u64)?;
    file.sync_all()
}
