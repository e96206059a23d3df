//! A change to a project's files. Every fix, refactoring and write is one, and one that could do
//! damage cannot be built: its edits never overlap, never touch text that did not decode, stay
//! within its bounds, and apply only to the text that they were computed from. It moves nothing into
//! or out of git's sight.

mod bounds;
mod proposal;
mod visibility;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub(crate) use bounds::Bounds;
pub(crate) use proposal::Removal;
use visibility::Visibility;

use crate::syntax::{Edit, Encoding, Source, apply_edits};
use crate::vfs::Snapshot;
use crate::vfs::paths::{folder_of, relative};
use crate::workspace::{Document, Project};

/// Removals come first. Then files are rewritten, created and copied, at the paths of today. Moves
/// follow, and then links.
#[derive(Debug, Clone)]
pub(crate) struct Change {
    bounds: Bounds,
    /// By real path, since links give one file many.
    rewrites: BTreeMap<PathBuf, Rewrite>,
    new_files: BTreeMap<PathBuf, String>,
    removals: Vec<Removal>,
    /// Each file with the path of its copy.
    copies: Vec<(PathBuf, PathBuf)>,
    moves: Vec<(PathBuf, PathBuf)>,
    links: Vec<(PathBuf, PathBuf)>,
}

/// The edits to one file.
#[derive(Debug, Clone)]
pub(crate) struct Rewrite {
    pub path: PathBuf,
    /// The digest of the text that the edits were computed from.
    basis: u64,
    /// Sorted.
    edits: Vec<Edit>,
    encoding: Encoding,
}

/// Why a file is not changed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Rejection {
    pub path: PathBuf,
    pub reason: Reason,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reason {
    Stale,
    Overlap,
    Undecoded,
    Taken,
    Outside,
    OtherCheckout,
    OtherProject,
    /// A move would bring an ignored file into git's sight.
    Exposed,
    /// A move would take a file out of git's sight.
    Hidden,
    /// Likewise, for a new file that takes text from another.
    SharesText,
    HidesText,
    /// A safe fix would reach only one of two copies that say the same.
    Mirrored,
}

impl Change {
    pub(crate) fn within(bounds: Bounds) -> Change {
        Change {
            bounds,
            rewrites: BTreeMap::new(),
            new_files: BTreeMap::new(),
            removals: Vec::new(),
            copies: Vec::new(),
            moves: Vec::new(),
            links: Vec::new(),
        }
    }

    /// An empty change to the checkout and the project that `path` is in.
    pub(crate) fn around(project: &Project, path: &Path) -> Change {
        Change::within(Bounds::around(&project.files, &project.root, path))
    }

    /// Edits to a document that the user has open, wherever a link has led to it.
    pub(crate) fn of_open(
        project: &Project,
        document: &Document,
        edits: Vec<Edit>,
    ) -> Result<Change, Rejection> {
        let mut change = Change::around(project, &project.files.real_path(&document.path));
        change.edit(&project.files, &document.path, &document.source, edits)?;
        Ok(change)
    }

    /// Adds edits that were computed from `source`. A rejection leaves the change as it was.
    pub(crate) fn edit(
        &mut self,
        files: &Snapshot,
        path: &Path,
        source: &Source,
        mut edits: Vec<Edit>,
    ) -> Result<(), Rejection> {
        edits.retain(|edit| source.text().get(edit.span.range()) != Some(&edit.text));
        if edits.is_empty() {
            return Ok(());
        }
        self.rewrite(files, path, source, edits, source.encoding)
    }

    /// Turns the file from `old` into `new`, which may be stored in another way.
    pub(crate) fn replace(
        &mut self,
        files: &Snapshot,
        path: &Path,
        old: &Source,
        new: &Source,
    ) -> Result<(), Rejection> {
        if old == new {
            return Ok(());
        }
        self.rewrite(files, path, old, vec![Edit::between(old.text(), new.text())], new.encoding)
    }

    pub(crate) fn create(
        &mut self,
        files: &Snapshot,
        path: &Path,
        text: String,
    ) -> Result<(), Rejection> {
        self.check_bounds(files, path)?;
        if files.exists(path) || self.fills(path) {
            return Err(Reason::Taken.at(path));
        }
        self.new_files.insert(path.to_owned(), text);
        Ok(())
    }

    /// Creates a file with text that is taken out of the file `from`.
    pub(crate) fn create_from(
        &mut self,
        files: &Snapshot,
        from: &Path,
        path: &Path,
        text: String,
    ) -> Result<(), Rejection> {
        self.check_bounds(files, path)?;
        Visibility::around(files, self, path).check_transfer(from, path)?;
        self.create(files, path, text)
    }

    /// Moves a file or a folder, or a link without what it leads to. Edits to .gitignore files count
    /// if they were added before.
    pub(crate) fn move_to(
        &mut self,
        files: &Snapshot,
        from: &Path,
        to: &Path,
    ) -> Result<(), Rejection> {
        self.check_entry(files, from)?;
        self.check_entry(files, to)?;
        if self.fills(to) {
            return Err(Reason::Taken.at(to));
        }
        Visibility::around(files, self, from).check_move(from, to)?;
        self.moves.push((from.to_owned(), to.to_owned()));
        Ok(())
    }

    /// Makes a link to `target` at `link`, in place of any link that is there after the moves.
    pub(crate) fn link(
        &mut self,
        files: &Snapshot,
        link: &Path,
        target: PathBuf,
    ) -> Result<(), Rejection> {
        self.check_entry(files, link)?;
        self.links.push((link.to_owned(), target));
        Ok(())
    }

    /// Whether the file that `path` leads to may be changed.
    pub(crate) fn check_bounds(&self, files: &Snapshot, path: &Path) -> Result<(), Rejection> {
        let real = files.real_path(path);
        self.bounds.admit(files, folder_of(&real)).map_err(|reason| reason.at(path))
    }

    pub(crate) fn bounds(&self) -> &Bounds {
        &self.bounds
    }

    pub(crate) fn rewrites(&self) -> impl Iterator<Item = &Rewrite> {
        self.rewrites.values()
    }

    pub(crate) fn new_files(&self) -> impl Iterator<Item = (&Path, &str)> {
        self.new_files.iter().map(|(path, text)| (path.as_path(), text.as_str()))
    }

    pub(crate) fn removals(&self) -> &[Removal] {
        &self.removals
    }

    pub(crate) fn copies(&self) -> &[(PathBuf, PathBuf)] {
        &self.copies
    }

    pub(crate) fn moves(&self) -> &[(PathBuf, PathBuf)] {
        &self.moves
    }

    pub(crate) fn links(&self) -> &[(PathBuf, PathBuf)] {
        &self.links
    }

    /// The files that get a new text.
    pub(crate) fn written(&self) -> impl Iterator<Item = &Path> {
        let rewritten = self.rewrites().map(|rewrite| &rewrite.path);
        rewritten.chain(self.new_files.keys()).map(PathBuf::as_path)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.written().next().is_none()
            && self.removals.is_empty()
            && [&self.copies, &self.moves, &self.links].iter().all(|steps| steps.is_empty())
    }

    fn rewrite(
        &mut self,
        files: &Snapshot,
        path: &Path,
        source: &Source,
        mut edits: Vec<Edit>,
        encoding: Encoding,
    ) -> Result<(), Rejection> {
        self.check_bounds(files, path)?;
        if !source.is_decoded() {
            return Err(Reason::Undecoded.at(path));
        }
        let real = files.real_path(path);
        if let Some(earlier) = self.rewrites.get(&real) {
            edits.extend_from_slice(earlier.edits_for(source)?);
        }
        edits.sort();
        edits.dedup();
        if edits.iter().any(|edit| source.text().get(edit.span.range()).is_none()) {
            return Err(Reason::Stale.at(path));
        }
        if edits.array_windows().any(|[a, b]| a.span.end > b.span.start || a.span == b.span) {
            return Err(Reason::Overlap.at(path));
        }
        let rewrite = Rewrite { path: path.to_owned(), basis: source.digest(), edits, encoding };
        self.rewrites.insert(real, rewrite);
        Ok(())
    }

    fn check_entry(&self, files: &Snapshot, path: &Path) -> Result<(), Rejection> {
        let folder = files.real_path(folder_of(path));
        self.bounds.admit(files, &folder).map_err(|reason| reason.at(path))
    }

    fn fills(&self, path: &Path) -> bool {
        self.new_files.contains_key(path) || self.moves.iter().any(|(_, to)| to == path)
    }
}

impl Rewrite {
    /// The edits in order, if `current` is still the text that they were computed from.
    pub(crate) fn edits_for(&self, current: &Source) -> Result<&[Edit], Rejection> {
        if current.digest() == self.basis {
            Ok(&self.edits)
        } else {
            Err(Reason::Stale.at(&self.path))
        }
    }

    pub(crate) fn applied_to(&self, current: &Source) -> Result<Source, Rejection> {
        Ok(Source::new(apply_edits(current.text(), self.edits_for(current)?), self.encoding))
    }
}

impl Reason {
    pub(crate) fn at(self, path: &Path) -> Rejection {
        Rejection { path: path.to_owned(), reason: self }
    }

    /// What is to say of the file, after its name.
    pub(crate) fn predicate(self) -> &'static str {
        match self {
            Reason::Stale => "has changed since it was read",
            Reason::Overlap => "would get edits that overlap",
            Reason::Undecoded => "is not UTF-8 text",
            Reason::Taken => "exists already",
            Reason::Outside => "is outside the project once links are followed",
            Reason::OtherCheckout => "is in another checkout",
            Reason::OtherProject => "is in a project with its own skill-lsp.toml",
            Reason::Exposed => "is ignored by git, and would not be at its new path",
            Reason::Hidden => "would be ignored by git at its new path, and so drop out of commits",
            Reason::SharesText => "is not ignored by git, so private text would be committed",
            Reason::HidesText => "is ignored by git, so shared text would drop out of commits",
            Reason::Mirrored => "would differ from its copy; --unsafe-fixes fixes it all the same",
        }
    }

    /// Whether the file may not be changed at all, rather than not in this way.
    pub(crate) fn is_out_of_bounds(self) -> bool {
        matches!(self, Reason::Outside | Reason::OtherCheckout | Reason::OtherProject)
    }
}

impl Rejection {
    /// A sentence without its full stop, with the path from the folder `from`.
    pub(crate) fn describe(&self, from: &Path) -> String {
        format!("{} {}", relative(&self.path, from), self.reason.predicate())
    }
}
