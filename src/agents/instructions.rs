//! Instruction files, and the one way in which imports are followed.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::{Environment, Model, Origin};
use crate::syntax::{MAX_NESTING, Markdown, Source, Span};
use crate::vfs::FileKind;
use crate::vfs::paths::normalize;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Instruction {
    pub path: PathBuf,
    /// As it is sent.
    pub text: String,
    /// What is sent in its place for as long as it is deferred.
    pub pointer: String,
    pub source: Origin,
    pub imported_by: Option<PathBuf>,
    /// How many imports lead here.
    pub depth: usize,
    pub delivery: Delivery,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Delivery {
    Whole,
    /// Only this many bytes of the file fit the budget, perhaps none.
    Cut(usize),
    /// Not sent, and why, to follow "because".
    Skipped(Cause, String),
}

/// What keeps an instruction file from being sent.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Cause {
    /// This other file is read in its place.
    OtherFile(PathBuf),
    Setting,
    /// It waits until the model reads a matching file.
    Deferred,
    /// An earlier file has the very same text.
    Repeat,
    /// It is imported from outside the working folder.
    Boundary,
    /// It has more than this many bytes.
    Size(usize),
    /// It is empty, cannot be read, or says itself that it is not for this agent.
    Content,
}

impl Instruction {
    pub(super) fn new(path: &Path, text: impl Into<String>) -> Instruction {
        let (path, text) = (path.to_owned(), text.into());
        Instruction {
            path,
            text,
            pointer: String::new(),
            source: Origin::Project,
            imported_by: None,
            depth: 0,
            delivery: Delivery::Whole,
        }
    }

    pub(super) fn skipped(path: &Path, cause: Cause, reason: impl Into<String>) -> Instruction {
        let delivery = Delivery::Skipped(cause, reason.into());
        Instruction { delivery, ..Instruction::new(path, "") }
    }

    pub(super) fn replaced(path: &Path, by: &Path) -> Instruction {
        let reason = format!("{} is used instead", by.file_name().unwrap_or_default().display());
        Instruction::skipped(path, Cause::OtherFile(by.to_owned()), reason)
    }

    pub(crate) fn is_sent(&self) -> bool {
        !self.text.is_empty()
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Import {
    /// From the `@` to the end of the path.
    pub span: Span,
    pub path: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ImportFailure {
    Missing,
    Folder,
    FileType,
    OutsideProject,
    /// It starts with `~`, and the home folder is not being read.
    Personal,
}

/// For an agent to which each word outside code is an import if it starts with `@` and a path.
pub(super) fn imports_as_words(text: &str, markdown: &Markdown) -> Vec<Import> {
    let import = |word: &str| {
        let path = word.strip_prefix('@')?;
        let span = Span::of(text, word);
        let is_path = path.starts_with(|c: char| c.is_ascii_alphabetic() || "./".contains(c));
        (is_path && !markdown.is_code(span.start)).then(|| Import { span, path: path.to_owned() })
    };
    let ends_word = |c: char| c.is_ascii_whitespace();
    let starts =
        text.match_indices('@').filter(|&(at, _)| at == 0 || text[..at].ends_with(ends_word));
    starts.filter_map(|(at, _)| import(text[at..].split(ends_word).next()?)).collect()
}

/// The file that `import` loads. Files outside `boundary` are refused.
pub(crate) fn resolve_import(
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
    skipped: FxHashSet<PathBuf>,
    /// Whether a file is sent again for each import of it, but for one that it has led to itself.
    pub repeats: bool,
    pub loaded: Vec<Instruction>,
}

/// Repeated imports can multiply, so past this many files each is taken once.
const MOST_REPEATED: usize = 1000;

impl<'a> Loader<'a> {
    pub(super) fn new(
        model: &'a dyn Model,
        environment: &'a Environment<'a>,
        prepare: fn(&Source) -> String,
    ) -> Self {
        let limits = model.limits().with(environment.overrides);
        Loader {
            model,
            environment,
            prepare,
            max_depth: limits.import_depth.min(MAX_NESTING),
            max_bytes: limits.instruction_bytes.unwrap_or(usize::MAX),
            seen: FxHashSet::default(),
            skipped: FxHashSet::default(),
            repeats: false,
            loaded: Vec::new(),
        }
    }

    /// Returns whether the file gave any text.
    pub(super) fn load(&mut self, path: &Path, boundary: Option<&Path>) -> bool {
        self.follow(path, None, 0, boundary)
    }

    /// Notes a file that exists but is left out, unless it is loaded in another way.
    pub(super) fn skip(&mut self, path: &Path, cause: Cause, reason: &str) {
        self.note_skipped(Instruction::skipped(path, cause, reason));
    }

    /// The first reason that is given for a file is the one that counts.
    fn note_skipped(&mut self, file: Instruction) {
        let files = self.environment.files;
        if files.is_file(&file.path)
            && !self.seen.contains(&files.real_path(&file.path))
            && self.skipped.insert(file.path.clone())
        {
            self.loaded.push(file);
        }
    }

    /// Notes an import of one of the project's files that lies outside the working folder.
    fn refuse(&mut self, importer: &Path, import: &str, depth: usize) {
        let (model, environment) = (self.model, self.environment);
        if let Ok(path) =
            resolve_import(model, environment, importer, import, environment.repository)
        {
            let reason = format!(
                "{} imports it from outside the working folder, which needs your approval",
                importer.file_name().unwrap_or_default().display()
            );
            let skipped = Instruction::skipped(&path, Cause::Boundary, reason);
            self.note_skipped(Instruction {
                imported_by: Some(importer.to_owned()),
                depth,
                ..skipped
            });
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
            self.skip(path, Cause::Size(self.max_bytes), "it is larger than the agent's limit");
            return false;
        }
        let text = (self.prepare)(&source);
        let has_text = !text.is_empty();
        let real = self.environment.files.real_path(path);
        if !has_text || !self.seen.insert(real.clone()) {
            return has_text;
        }
        let follows = depth < self.max_depth && text.contains('@');
        let imports = if follows {
            self.model.imports(&text, &super::recent::markdown(&text))
        } else {
            Vec::new()
        };
        if self.skipped.remove(path) {
            self.loaded.retain(|file| file.path != path);
        }
        let imported_by = importer.map(Path::to_owned);
        self.loaded.push(Instruction { imported_by, depth, ..Instruction::new(path, text) });
        for import in imports {
            match resolve_import(self.model, self.environment, path, &import.path, boundary) {
                Ok(next) if !self.seen.contains(&next) => {
                    self.follow(&next, Some(path), depth + 1, boundary);
                }
                Err(ImportFailure::OutsideProject) if boundary == Some(self.environment.cwd) => {
                    self.refuse(path, &import.path, depth + 1);
                }
                _ => {}
            }
        }
        if self.repeats && self.loaded.len() < MOST_REPEATED {
            self.seen.remove(&real);
        }
        true
    }
}
