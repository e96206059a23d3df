//! All that the editor and the disk have told the server, at one moment.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gen_lsp_types::{TextDocumentContentChangeEvent, TextDocumentItem};

use super::buffer::Buffer;
use crate::syntax::ColumnUnit;
use crate::vfs::paths::{folder_of, is_within};
use crate::vfs::{Snapshot, Touch};
use crate::workspace::config::Hints;

/// It is cheap to clone.
#[derive(Clone)]
pub(super) struct Editor {
    /// Rises with each change.
    pub number: u64,
    /// The number of the last change that opened or closed a file or a folder.
    pub rearranged_at: u64,
    /// The number of the last change on disk.
    pub touched_at: u64,
    pub files: Snapshot,
    /// By decoded path, since one file has many URIs.
    pub buffers: BTreeMap<PathBuf, Arc<Buffer>>,
    pub folders: Vec<PathBuf>,
    /// The editor's settings, which win over skill-lsp.toml.
    pub hints: Hints,
}

impl Editor {
    pub(super) fn new(files: Snapshot) -> Editor {
        let (buffers, folders, hints) = (BTreeMap::new(), Vec::new(), Hints::default());
        Editor { number: 1, rearranged_at: 1, touched_at: 0, files, buffers, folders, hints }
    }

    pub(super) fn is_in_workspace(&self, path: &Path) -> bool {
        self.folders.iter().any(|folder| is_within(path, folder))
    }

    /// The number of the last thing that the user did, other than typing in `spared`.
    pub(super) fn last_action(&self, spared: Option<&Path>) -> u64 {
        let others = self.buffers.iter().filter(|(path, _)| Some(path.as_path()) != spared);
        others.map(|(_, buffer)| buffer.changed_at).fold(self.rearranged_at, u64::max)
    }

    /// Whether a document has the same text in both.
    pub(super) fn agrees_on(&self, other: &Editor, path: &Path) -> bool {
        let changed_at = |editor: &Editor| editor.buffers.get(path).map(|buffer| buffer.changed_at);
        changed_at(self) == changed_at(other)
    }

    pub(super) fn open(&mut self, path: PathBuf, item: TextDocumentItem) {
        if !self.is_in_workspace(&path) {
            self.files = self.files.reaching(folder_of(&path));
        }
        let mut buffer = Buffer::new(item, self.files.real_path(&path));
        (buffer.changed_at, self.rearranged_at) = (self.number, self.number);
        self.put(path, Some(buffer));
    }

    pub(super) fn edit(
        &mut self,
        path: PathBuf,
        version: i32,
        changes: Vec<TextDocumentContentChangeEvent>,
        unit: ColumnUnit,
    ) {
        let Some(mut buffer) = self.buffers.get(&path).map(|open| Buffer::clone(open)) else {
            return;
        };
        (buffer.version, buffer.changed_at) = (version, self.number);
        for change in changes {
            buffer.apply(change, unit);
        }
        self.put(path, Some(buffer));
    }

    pub(super) fn close(&mut self, path: PathBuf) {
        self.rearranged_at = self.number;
        self.put(path, None);
    }

    /// Takes in changes on disk, or with `None` the news that anything may have changed.
    pub(super) fn touch(&mut self, touches: Option<&[(PathBuf, Touch)]>) {
        self.touched_at = self.number;
        self.files = match touches {
            Some(touches) => self.files.touched(touches.iter().cloned()),
            None => self.files.reloaded(),
        };
        for (path, buffer) in self.buffers.clone() {
            let real_path = self.files.real_path(&path);
            let is_touched = touches.is_none_or(|touches| {
                touches.iter().any(|(touched, _)| real_path.starts_with(touched))
            });
            if is_touched || real_path != buffer.real_path {
                let mut buffer = Buffer::clone(&buffer);
                buffer.real_path = real_path;
                buffer.look_at_disk();
                self.put(path, Some(buffer));
            }
        }
    }

    fn put(&mut self, path: PathBuf, buffer: Option<Buffer>) {
        let new = buffer.map(Arc::new);
        let old = match &new {
            Some(new) => self.buffers.insert(path, Arc::clone(new)),
            None => self.buffers.remove(&path),
        };
        let mut reals: Vec<&PathBuf> = old.iter().chain(&new).map(|one| &one.real_path).collect();
        reals.dedup();
        // Links let two tabs show one file, and then the one that was edited last counts.
        let shown = |real: &PathBuf| {
            let showing = self.buffers.values().filter(|buffer| buffer.real_path == *real);
            (
                real.clone(),
                showing.max_by_key(|buffer| buffer.changed_at).and_then(|it| it.source()),
            )
        };
        self.files = self.files.with_buffers(reals.into_iter().map(shown));
    }
}
