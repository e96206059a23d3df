//! Instruction files, and the one way in which imports are followed.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::{Environment, FileKind, Model, normalize};
use crate::syntax::{MAX_NESTING, Markdown, Source, Span};

#[derive(Debug, Clone)]
pub struct Instruction {
    pub path: PathBuf,
    /// As it is sent.
    pub text: String,
    pub imported_by: Option<PathBuf>,
    /// How many imports lead here.
    pub depth: usize,
    pub delivery: Delivery,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Delivery {
    Whole,
    /// Only this many bytes of the file fit the budget, perhaps none.
    Cut(usize),
    Skipped(String),
}

impl Instruction {
    pub(super) fn new(path: &Path, text: impl Into<String>) -> Instruction {
        let (path, text) = (path.to_owned(), text.into());
        Instruction { path, text, imported_by: None, depth: 0, delivery: Delivery::Whole }
    }

    pub(super) fn skipped(path: &Path, reason: impl Into<String>) -> Instruction {
        Instruction { delivery: Delivery::Skipped(reason.into()), ..Instruction::new(path, "") }
    }

    pub fn is_sent(&self) -> bool {
        !self.text.is_empty()
    }
}

#[derive(Debug, Clone)]
pub struct Import {
    /// From the `@` to the end of the path.
    pub span: Span,
    pub path: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ImportFailure {
    Missing,
    Folder,
    FileType,
    OutsideProject,
    /// It starts with `~`, and the home folder is not being read.
    Personal,
}

/// The file that `import` loads. Files outside `boundary` are refused.
pub fn resolve_import(
    model: &dyn Model,
    environment: &Environment<'_>,
    importer: &Path,
    import: &str,
    boundary: Option<&Path>,
) -> Result<PathBuf, ImportFailure> {
    let path = normalize(&match import.strip_prefix("~/") {
        Some(rest) => environment.home.ok_or(ImportFailure::Personal)?.join(rest),
        None => importer.parent().unwrap_or(importer).join(import),
    });
    if boundary.is_some_and(|boundary| !path.starts_with(boundary)) {
        return Err(ImportFailure::OutsideProject);
    }
    match environment.files.kind(&path) {
        None => Err(ImportFailure::Missing),
        Some(FileKind::Folder) => Err(ImportFailure::Folder),
        Some(FileKind::File) if !model.imports_file(&path) => Err(ImportFailure::FileType),
        Some(FileKind::File) => Ok(path),
    }
}

/// Loads files and their imports depth first, each file once.
pub(super) struct Loader<'a> {
    model: &'a dyn Model,
    environment: &'a Environment<'a>,
    /// Turns a file into the text that is sent.
    prepare: fn(&Source) -> String,
    max_depth: usize,
    max_bytes: usize,
    seen: FxHashSet<PathBuf>,
    pub loaded: Vec<Instruction>,
}

impl<'a> Loader<'a> {
    pub(super) fn new(
        model: &'a dyn Model,
        environment: &'a Environment<'a>,
        prepare: fn(&Source) -> String,
    ) -> Self {
        let figures = model.figures().with(environment.overrides);
        Loader {
            model,
            environment,
            prepare,
            max_depth: figures.import_depth.min(MAX_NESTING),
            max_bytes: figures.instruction_bytes.unwrap_or(usize::MAX),
            seen: FxHashSet::default(),
            loaded: Vec::new(),
        }
    }

    /// Returns whether the file gave any text.
    pub(super) fn load(&mut self, path: &Path, boundary: Option<&Path>) -> bool {
        self.follow(path, None, 0, boundary)
    }

    /// Notes a file that exists but is left out, unless it is loaded in another way.
    pub(super) fn skip(&mut self, path: &Path, reason: &str) {
        let files = self.environment.files;
        if files.is_file(path) && !self.seen.contains(&files.real_path(path)) {
            self.loaded.push(Instruction::skipped(path, reason));
        }
    }

    fn follow(
        &mut self,
        path: &Path,
        importer: Option<&Path>,
        depth: usize,
        boundary: Option<&Path>,
    ) -> bool {
        let Ok(source) = self.environment.files.read(path) else { return false };
        if source.bytes().len() > self.max_bytes {
            self.skip(path, "it is larger than the agent's limit");
            return false;
        }
        let text = (self.prepare)(&source);
        let has_text = !text.is_empty();
        if !has_text || !self.seen.insert(self.environment.files.real_path(path)) {
            return has_text;
        }
        let follows = depth < self.max_depth && text.contains('@');
        let imports = if follows {
            self.model.imports(&text, &Markdown::parse(&text, 0))
        } else {
            Vec::new()
        };
        let imported_by = importer.map(Path::to_owned);
        self.loaded.push(Instruction { imported_by, depth, ..Instruction::new(path, text) });
        for import in imports {
            if let Ok(next) =
                resolve_import(self.model, self.environment, path, &import.path, boundary)
                && !self.seen.contains(&next)
            {
                self.follow(&next, Some(path), depth + 1, boundary);
            }
        }
        true
    }
}
