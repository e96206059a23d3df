//! The files as they were before a tool call.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use globset::{GlobBuilder, GlobMatcher};

use super::{Touched, relevance};
use crate::agents::SKILL_FILE;
use crate::agents::hooks::Earlier;
use crate::git::Repository;
use crate::syntax::{Source, line_ending};
use crate::vfs::paths::{folder_of, name_of, rebased};
use crate::vfs::{Disk, LocalDisk, Node, Snapshot, Touch};
use crate::workspace::{Project, Rename};

/// Of the files that one call removed or moved, those after this many count as having been empty.
const MOST_READ: usize = 100;
/// And those after this many are put back only if something names them.
const MOST_FILES: usize = 2000;
/// What makes a word of a shell a pattern.
pub(super) const WILDCARDS: [char; 3] = ['*', '?', '{'];

#[derive(Default)]
pub(super) struct Past {
    /// The files that were written, with the text that each had, or none.
    pub written: BTreeMap<PathBuf, Option<Arc<Source>>>,
    /// The files that are gone.
    pub gone: BTreeMap<PathBuf, Arc<Source>>,
    /// What was removed or moved away, as the call named it.
    pub removed: Vec<(PathBuf, Option<GlobMatcher>)>,
    pub moves: Vec<(PathBuf, PathBuf)>,
    has_guess: bool,
}

/// The disk, from which the files that the call made can be taken away once.
pub(super) struct Rewinder(Arc<Hiding>);

#[derive(Default)]
struct Hiding(OnceLock<Vec<PathBuf>>);

impl Past {
    /// Takes in what may matter of it.
    pub(super) fn add(&mut self, now: &Project, touched: &Touched, cwd: &Path) {
        match touched {
            Touched::Written(path, earlier) => self.add_written(now, path, earlier, cwd),
            // A patch may delete a file in order to add it anew.
            Touched::Removed(path) if now.files.is_file(path) => {
                self.add_written(now, path, &Earlier::Unknown, cwd);
            }
            Touched::Removed(path) => self.add_removed(now, path),
            Touched::Moved { from, to } if now.files.exists(from) || !now.files.exists(to) => {}
            Touched::Moved { from, to } if name_of(from).contains('*') => {
                self.add_removed(now, from);
            }
            // This is how a shell writes a file in one step.
            Touched::Moved { from, to }
                if now.files.is_file(to)
                    && committed_files(now, from).is_empty()
                    && !committed_files(now, to).is_empty() =>
            {
                self.add_written(now, to, &Earlier::Unknown, cwd);
            }
            Touched::Moved { from, to } => {
                for (count, below) in files_under(&now.files, to).into_iter().enumerate() {
                    let text = (count < MOST_READ).then(|| now.files.read(&below).ok()).flatten();
                    self.gone.insert(rebased(&below, to, from), text.unwrap_or_default());
                }
                self.removed.push((from.clone(), None));
                self.moves.push((from.clone(), to.clone()));
            }
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.written.is_empty() && self.removed.is_empty()
    }

    /// Whether all of it is known from the event.
    pub(super) fn is_certain(&self) -> bool {
        !self.has_guess
    }

    pub(super) fn was_written(&self, path: &Path) -> bool {
        self.written.contains_key(path)
    }

    pub(super) fn renames(&self) -> Vec<Rename> {
        let rename = |(from, to): &(PathBuf, PathBuf)| Rename {
            from: from.clone(),
            to: to.clone(),
            is_certain: true,
        };
        self.moves.iter().map(rename).collect()
    }

    /// What to index. Agents read a file that git ignores.
    pub(super) fn roots(&self, now: &Project) -> Vec<PathBuf> {
        let ignored = self.written.keys().filter(|path| now.is_ignored(path));
        ignored.chain([&now.root]).cloned().collect()
    }

    /// Puts back the removed files that git never had and that these documents name.
    pub(super) fn add_missed<'a>(
        &mut self,
        now: &Project,
        documents: impl Iterator<Item = &'a Path>,
    ) {
        if self.removed.is_empty() {
            return;
        }
        for document in documents.filter_map(|path| now.document(path)) {
            for to in document.file_references(now) {
                let is_below = |(path, pattern): &(PathBuf, Option<GlobMatcher>)| {
                    covers(path, pattern.as_ref(), &to.target)
                        && !self.gone.keys().any(|known| known.starts_with(path))
                };
                if !to.exists && self.removed.iter().any(is_below) {
                    self.written.insert(to.target.clone(), Some(stand_in()));
                }
            }
        }
    }

    fn add_written(&mut self, now: &Project, path: &Path, earlier: &Earlier, cwd: &Path) {
        if self.was_written(path) || !relevance::may_matter(now, path) {
            return;
        }
        let Ok(current) = now.files.read(path) else { return };
        let source = |text: &str| {
            Source::new(text.trim_start_matches('\u{feff}').to_owned(), current.encoding)
        };
        let known = match earlier {
            Earlier::Absent => Some(None),
            Earlier::Text(text) if text.starts_with('\u{feff}') => {
                Some(Some(Source::decode(text.as_bytes())))
            }
            Earlier::Text(text) => Some(Some(source(text))),
            Earlier::Replaced(hunks) => {
                undone(current.text(), hunks).map(|text| Some(source(&text)))
            }
            Earlier::Unknown => None,
        };
        self.has_guess |= known.is_none();
        let old = known.unwrap_or_else(|| committed_text(now, path)).map(Arc::new);
        if relevance::matters(now, path, old.as_ref(), cwd) {
            self.written.insert(path.to_owned(), old);
        }
    }

    fn add_removed(&mut self, now: &Project, path: &Path) {
        let is_pattern = |path: &Path| path.to_string_lossy().contains(WILDCARDS);
        let pattern = is_pattern(path)
            .then(|| GlobBuilder::new(&path.to_string_lossy()).literal_separator(true).build());
        let pattern = pattern.and_then(Result::ok).map(|glob| glob.compile_matcher());
        let plain = path.ancestors().find(|above| !is_pattern(above)).unwrap_or(path);
        let mut files = committed_files(now, plain);
        files.retain(|file| covers(path, pattern.as_ref(), file) && !now.files.exists(file));
        if files.is_empty() && (now.is_ignored(path) || now.is_ignored(&path.join("a"))) {
            return;
        }
        if files.is_empty() && pattern.is_none() && !now.files.exists(path) {
            let skill =
                Some(path.join(SKILL_FILE)).filter(|_| name_of(folder_of(path)) == "skills");
            self.written.extend(skill.map(|skill| (skill, Some(stand_in()))));
            if path.extension().is_some() {
                self.gone.insert(path.to_owned(), stand_in());
            }
        }
        files.sort_by_key(|file| !file.ends_with(SKILL_FILE));
        for (count, file) in files.into_iter().take(MOST_FILES).enumerate() {
            let is_read = count < MOST_READ && relevance::may_matter(now, &file);
            let text = is_read.then(|| committed_text(now, &file)).flatten();
            self.gone.insert(file, text.map_or_else(stand_in, Arc::new));
        }
        self.removed.push((path.to_owned(), pattern));
    }
}

impl Rewinder {
    pub(super) fn new() -> (Rewinder, Snapshot) {
        let disk = Arc::<Hiding>::default();
        (Rewinder(Arc::clone(&disk)), Snapshot::tracked(disk))
    }

    /// The snapshot of before. What `now` has not yet looked at is no longer there to see.
    pub(super) fn rewind(self, now: &Snapshot, past: &Past) -> Snapshot {
        let created = past.written.iter().filter(|(_, old)| old.is_none()).map(|(path, _)| path);
        let made = created.chain(past.moves.iter().map(|(_, to)| to));
        let hidden = self.0.0.get_or_init(|| made.map(|path| now.real_path(path)).collect());
        let gone = past.gone.iter().map(|(path, text)| (path.clone(), Some(Arc::clone(text))));
        let texts = past.written.clone().into_iter().filter(|(_, old)| old.is_some()).chain(gone);
        now.touched(hidden.iter().map(|path| (path.clone(), Touch::Entry))).with_buffers(texts)
    }
}

impl Hiding {
    fn hides(&self, path: &Path) -> bool {
        self.0.get().is_some_and(|hidden| hidden.iter().any(|top| path.starts_with(top)))
    }
}

impl Disk for Hiding {
    fn list(&self, folder: &Path) -> io::Result<Vec<(OsString, Node)>> {
        let mut entries = LocalDisk.list(folder)?;
        if self.0.get().is_some() {
            entries.retain(|(name, _)| !self.hides(&folder.join(name)));
        }
        Ok(entries)
    }

    fn node(&self, path: &Path) -> Option<Node> {
        LocalDisk.node(path).filter(|_| !self.hides(path))
    }

    fn read(&self, path: &Path) -> io::Result<Source> {
        LocalDisk.read(path)
    }

    fn size(&self, path: &Path) -> io::Result<u64> {
        LocalDisk.size(path)
    }

    fn link_target(&self, path: &Path) -> io::Result<PathBuf> {
        LocalDisk.link_target(path)
    }
}

/// `text` with each replacement taken back, if each can be found in one place only.
fn undone(text: &str, hunks: &[[String; 2]]) -> Option<String> {
    let (mut old_text, mut rest, newline) = (String::new(), text, line_ending(text));
    for hunk in hunks.iter().filter(|[old, new]| old != new) {
        let [old, new] =
            hunk.each_ref().map(|side| side.replace("\r\n", "\n").replace('\n', newline));
        let (before, after) = rest.split_once(&new).filter(|(_, after)| !after.contains(&new))?;
        old_text.extend([before, &old]);
        rest = after;
    }
    Some(old_text + rest)
}

fn covers(removed: &Path, pattern: Option<&GlobMatcher>, path: &Path) -> bool {
    path.ancestors().any(|above| above == removed || pattern.is_some_and(|it| it.is_match(above)))
}

/// The last commit stands in where an event does not tell what a file held.
fn committed_text(now: &Project, path: &Path) -> Option<Source> {
    Some(Source::decode(&Repository::at(now.repository()?).committed_bytes(path)?))
}

fn committed_files(now: &Project, path: &Path) -> Vec<PathBuf> {
    now.repository().map(|top| Repository::at(top).committed_files(path)).unwrap_or_default()
}

fn files_under(files: &Snapshot, top: &Path) -> Vec<PathBuf> {
    let (mut found, mut ahead) = (Vec::new(), std::collections::VecDeque::from([top.to_owned()]));
    while let Some(path) = ahead.pop_front().filter(|_| found.len() < MOST_FILES) {
        if files.is_folder(&path) && !files.is_link(&path) {
            ahead.extend(files.nodes(&path).iter().map(|(name, _)| path.join(name)));
        } else {
            found.push(path);
        }
    }
    found
}

/// The text of a file that is known only to have been there.
fn stand_in() -> Arc<Source> {
    Arc::new(Source::decode(b"...\n"))
}
