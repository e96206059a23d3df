//! The disk, with the editor's open buffers laid over it.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};
use std::{cmp, fs};

use rustc_hash::FxHashMap;

use crate::agents::{FileKind, Files, FolderEntry};
use crate::syntax::{MAX_FILE_BYTES, Source};

#[derive(Default)]
pub struct FileSystem {
    /// By real path, so that a link sees the unsaved text of its target.
    buffers: RwLock<FxHashMap<PathBuf, Arc<Source>>>,
}

impl FileSystem {
    pub fn set_buffer(&self, path: &Path, source: Option<Arc<Source>>) {
        let key = self.real_path(path);
        let mut buffers = self.buffers.write().unwrap_or_else(PoisonError::into_inner);
        match source {
            Some(source) => buffers.insert(key, source),
            None => buffers.remove(&key),
        };
    }

    pub fn buffer(&self, path: &Path) -> Option<Arc<Source>> {
        if self.buffers.read().unwrap_or_else(PoisonError::into_inner).is_empty() {
            return None;
        }
        let key = self.real_path(path);
        self.buffers.read().unwrap_or_else(PoisonError::into_inner).get(&key).cloned()
    }

    pub fn read_saved(path: &Path) -> io::Result<Source> {
        let mut options = fs::OpenOptions::new();
        // Opening a named pipe would otherwise wait for a writer.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::custom_flags(
            &mut options,
            libc::O_NONBLOCK | libc::O_NOCTTY,
        );
        let file = options.read(true).open(path)?;
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let mut bytes = Vec::with_capacity(within_limit(metadata.len())?);
        file.take(metadata.len()).read_to_end(&mut bytes)?;
        Ok(Source::decode(&bytes))
    }

    /// `path` as it is spelt on disk, which may differ in letter case below `base`.
    pub fn spelling(&self, base: &Path, path: &Path) -> Option<PathBuf> {
        let exists = self.exists(path);
        if exists && cfg!(target_os = "linux") {
            return Some(path.to_owned());
        }
        let shared = base.ancestors().find(|folder| path.starts_with(folder))?;
        let mut found = shared.to_owned();
        for part in path.strip_prefix(shared).ok()? {
            let wanted = part.to_string_lossy().to_lowercase();
            let names = fs::read_dir(&found).ok()?.flatten().map(|entry| entry.file_name());
            let alike = names.filter(|name| name.to_string_lossy().to_lowercase() == wanted);
            match alike.max_by_key(|name| (name == part, cmp::Reverse(name.clone()))) {
                Some(name) => found.push(name),
                None => return exists.then(|| path.to_owned()),
            }
        }
        self.exists(&found).then_some(found)
    }
}

impl Files for FileSystem {
    fn read(&self, path: &Path) -> io::Result<Arc<Source>> {
        match self.buffer(path) {
            Some(source) => within_limit(source.text().len() as u64).map(|_| source),
            None => FileSystem::read_saved(path).map(Arc::new),
        }
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        match fs::metadata(path) {
            Ok(metadata) => kind_of(metadata.file_type()),
            Err(_) => self.buffer(path).map(|_| FileKind::File),
        }
    }

    fn entries(&self, folder: &Path) -> Vec<FolderEntry> {
        let describe = |entry: fs::DirEntry| {
            let file_type = entry.file_type().ok()?;
            let is_link = file_type.is_symlink();
            let kind = if is_link { self.kind(&entry.path()) } else { kind_of(file_type) }?;
            Some(FolderEntry { name: entry.file_name(), kind, is_link })
        };
        let mut entries: Vec<_> =
            fs::read_dir(folder).into_iter().flatten().flatten().filter_map(describe).collect();
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        entries
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        let resolved = path.ancestors().find_map(|existing| {
            let rest = path.strip_prefix(existing).ok()?;
            Some(dunce::canonicalize(existing).ok()?.iter().chain(rest).collect())
        });
        resolved.unwrap_or_else(|| path.to_owned())
    }
}

fn kind_of(file_type: fs::FileType) -> Option<FileKind> {
    file_type.is_dir().then_some(FileKind::Folder).or(file_type.is_file().then_some(FileKind::File))
}

fn within_limit(bytes: u64) -> io::Result<usize> {
    usize::try_from(bytes).ok().filter(|_| bytes <= MAX_FILE_BYTES).ok_or_else(|| {
        let message = format!("it is over the limit of {} MiB", MAX_FILE_BYTES >> 20);
        io::Error::new(io::ErrorKind::FileTooLarge, message)
    })
}
