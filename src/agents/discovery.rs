//! The one walk that finds skills. Agents differ only in its data.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::{Environment, SKILL_FILE};
use crate::syntax::MAX_NESTING;
use crate::syntax::text::counted;
use crate::vfs::{FileKind, Snapshot};

#[derive(Debug, Clone, Copy)]
pub(crate) struct SkillFolder {
    pub path: &'static str,
    pub search: Search,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Search {
    /// How many folders may lie between the root and SKILL.md.
    pub min_depth: usize,
    pub max_depth: usize,
    pub hidden_folders: bool,
    pub skipped_folder: Option<&'static str>,
    pub linked_files: bool,
    pub linked_folders: bool,
    /// Whether the search goes on below a folder that has a SKILL.md.
    pub inner_skills: bool,
}

impl SkillFolder {
    pub(super) const fn at(path: &'static str) -> SkillFolder {
        SkillFolder { path, search: Search::EVERYWHERE }
    }
}

impl Search {
    pub(crate) const EVERYWHERE: Search = Search {
        min_depth: 0,
        max_depth: MAX_NESTING,
        hidden_folders: true,
        skipped_folder: None,
        linked_files: true,
        linked_folders: true,
        inner_skills: true,
    };

    /// Why a skill in `folder`, given from the root, is not found.
    pub(crate) fn miss(&self, folder: &Path) -> Option<String> {
        let depth = folder.iter().count();
        if depth < self.min_depth {
            Some("it needs a folder of its own".to_owned())
        } else if depth > self.max_depth {
            Some(format!("the search goes only {} deep", counted(self.max_depth, "folder")))
        } else {
            let skipped = folder.iter().find(|name| !self.enters(name))?;
            Some(format!("the folder `{}` is skipped", skipped.display()))
        }
    }

    fn enters(&self, name: &OsStr) -> bool {
        (self.hidden_folders || !name.as_encoded_bytes().starts_with(b"."))
            && self.skipped_folder.is_none_or(|skipped| name != skipped)
    }
}

#[derive(Debug, Clone)]
pub(super) struct Found {
    pub path: PathBuf,
    /// Where it lies under the root, or would lie once installed.
    pub relative: PathBuf,
    pub from_library: bool,
}

impl Found {
    pub(super) fn folder_name(&self) -> String {
        let folder = self.path.parent().and_then(Path::file_name);
        folder.unwrap_or_default().to_string_lossy().into_owned()
    }
}

/// Searches roots one after another. A file that is reached twice is found once.
pub(super) struct Finder<'a> {
    files: &'a Snapshot,
    seen: FxHashSet<PathBuf>,
}

impl<'a> Finder<'a> {
    pub(super) fn new(files: &'a Snapshot) -> Finder<'a> {
        Finder { files, seen: FxHashSet::default() }
    }

    pub(super) fn skills(&mut self, root: &Path, search: Search) -> Vec<Found> {
        self.files_named(root, search, |name| name == SKILL_FILE)
    }

    pub(super) fn files_named(
        &mut self,
        root: &Path,
        search: Search,
        wanted: impl Fn(&OsStr) -> bool,
    ) -> Vec<Found> {
        let mut found = Vec::new();
        let mut visited = FxHashSet::default();
        let mut pending = vec![(PathBuf::new(), self.files.real_path(root), 0)];
        while let Some((folder, real_folder, depth)) = pending.pop() {
            if !visited.insert((real_folder.clone(), depth >= search.min_depth)) {
                continue;
            }
            let mut below = Vec::new();
            let ends_here =
                !search.inner_skills && self.files.is_file(&root.join(&folder).join(SKILL_FILE));
            for entry in self.files.entries(&root.join(&folder)) {
                let relative = folder.join(&entry.name);
                let real = || match real_folder.join(&entry.name) {
                    link if entry.is_link => self.files.real_path(&link),
                    path => path,
                };
                if entry.kind == FileKind::Folder {
                    if depth < search.max_depth
                        && !ends_here
                        && search.enters(&entry.name)
                        && (search.linked_folders || !entry.is_link)
                    {
                        below.push((relative, real(), depth + 1));
                    }
                } else if wanted(&entry.name)
                    && depth >= search.min_depth
                    && (search.linked_files || !entry.is_link)
                    && self.seen.insert(real())
                {
                    found.push(Found { path: root.join(&relative), relative, from_library: false });
                }
            }
            pending.extend(below.into_iter().rev());
        }
        found
    }

    /// The library's skills that no root has yielded already.
    pub(super) fn library(&mut self, environment: &Environment<'_>) -> Vec<Found> {
        let skills = environment.library.iter().filter(|path| path.ends_with(SKILL_FILE));
        let unseen = skills.filter(|path| self.seen.insert(self.files.real_path(path)));
        let installed = |path: &PathBuf| {
            let folder = path.parent().and_then(Path::file_name).unwrap_or_default();
            Found {
                path: path.clone(),
                relative: Path::new(folder).join(SKILL_FILE),
                from_library: true,
            }
        };
        unseen.map(installed).collect()
    }
}

pub(super) fn is_markdown(name: &OsStr) -> bool {
    name.as_encoded_bytes().ends_with(b".md")
}
