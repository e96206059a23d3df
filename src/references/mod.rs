//! Which text names which file, heading, skill or task. A reference is extracted by the syntax that
//! holds it, resolved in the project, classified if its target is missing, and rewritten in that syntax.

mod change;
mod classify;
mod context;
mod cues;
mod extract;
pub(crate) mod mentions;
mod namesakes;
mod placeholders;
mod resolve;
mod rewrite;
mod shapes;
pub(crate) mod skills;
pub(crate) mod tasks;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub(crate) use classify::Tier;
pub(crate) use context::{ResolveContext, is_among_templates, is_history, is_template};
pub(crate) use cues::{Cue, cue_for};
pub(crate) use placeholders::is_placeholder;
pub(crate) use tasks::TaskReference;

use crate::syntax::Span;
use crate::vfs::paths::folder_of;
use crate::workspace::{Document, Project};
use extract::Holder;
use resolve::{Match, Wanted};

#[derive(Debug, Clone)]
pub(crate) struct FileReference {
    pub form: Form,
    /// The path alone, without prefix or anchor. Empty for a link within the document.
    pub span: Span,
    /// The whole link, or else the path.
    pub whole: Span,
    pub anchor: Option<Anchor>,
    /// The folder that the path starts from.
    pub base: PathBuf,
    pub target: PathBuf,
    pub exists: bool,
    /// Set when the file exists only in another letter case.
    pub spelling: Option<PathBuf>,
    /// Set when the target is missing and nothing vetoes a finding.
    pub tier: Option<Tier>,
    matched: Match,
    holder: Holder,
    /// The quote of the YAML, JSON or TOML string that it stands in.
    string: Option<char>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    Link,
    /// A path in prose, a code span, a command or a field.
    Path,
    /// Such a path after a variable that stands for the skill's, the plugin's or the project's folder.
    AnchoredPath,
    /// A file's name without its folder, or the end of its path as the label of a link to it.
    Name,
    Import,
}

#[derive(Debug, Clone)]
pub(crate) struct Anchor {
    pub span: Span,
    pub name: String,
}

/// What has been asked of one document.
#[derive(Default)]
struct Memos {
    real_path: OnceLock<Option<PathBuf>>,
    links: OnceLock<Vec<FileReference>>,
    files: OnceLock<Vec<FileReference>>,
    missing: OnceLock<Vec<FileReference>>,
    removed: OnceLock<Vec<FileReference>>,
    tasks: OnceLock<Vec<TaskReference>>,
}

/// Each list is in the order of the text.
impl Document {
    /// The links and imports, which resolve without a search of the project.
    pub(crate) fn links(&self, project: &Project) -> &[FileReference] {
        self.memos().links.get_or_init(|| resolve::links(project, self))
    }

    /// The links, imports and paths.
    pub(crate) fn file_references(&self, project: &Project) -> &[FileReference] {
        self.memos().files.get_or_init(|| {
            let mut files = resolve::all(project, self);
            files.retain(|to| to.matched != Match::Guess);
            files
        })
    }

    /// The paths outside links that are missing, and at least likely to be meant.
    pub(crate) fn missing_paths(&self, project: &Project) -> &[FileReference] {
        self.memos().missing.get_or_init(|| resolve::paths(project, self, Wanted::Missing))
    }

    /// The references whose targets were removed since the project's base.
    pub(crate) fn removed_files(&self, project: &Project) -> &[FileReference] {
        self.memos().removed.get_or_init(|| change::removed_files(project, self))
    }

    /// The package scripts, make targets, just recipes and extras that the text names in commands.
    pub(crate) fn task_references(&self, project: &Project) -> &[TaskReference] {
        self.memos().tasks.get_or_init(|| tasks::find(project, self))
    }

    /// A file that is linked into another folder was written for its own.
    fn linked_folder(&self, project: &Project) -> Option<&Path> {
        let real =
            || project.files.is_link(&self.path).then(|| project.files.real_path(&self.path));
        self.memos().real_path.get_or_init(real).as_deref().map(folder_of)
    }

    fn memos(&self) -> &Memos {
        self.derived()
    }
}

impl FileReference {
    /// Whether it is an entry of a drawn tree, which can name nothing outside its branch.
    pub(crate) fn is_drawn(&self) -> bool {
        self.holder == Holder::Tree
    }
}

impl Form {
    /// Whether it is plain text, which does not start from its file's folder as links do.
    pub(crate) fn is_plain(self) -> bool {
        !matches!(self, Form::Link | Form::Import)
    }
}
