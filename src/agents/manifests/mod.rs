//! What can be wrong in the manifest of a plugin, a marketplace or an extension. A model refuses
//! a plugin for the very flaws that the rules report.

pub(super) mod paths;
pub(super) mod schema;

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::{Effect, Kind, Target};
use crate::syntax::{Edit, Node, Span, Type};
use crate::vfs::Snapshot;
use crate::vfs::paths::{is_within, joined};

/// How one kind of manifest is judged.
pub(crate) struct Packaging {
    /// How many steps lead from the file up to the folder that it describes.
    pub(super) depth: usize,
    pub(super) flaws: fn(&Manifest<'_>) -> Vec<Flaw>,
    pub(super) paths: for<'a> fn(&Path, &'a Node) -> Vec<NamedPath<'a>>,
}

pub(super) struct Manifest<'a> {
    pub files: &'a Snapshot,
    /// No marketplace is looked for above this folder.
    pub top: &'a Path,
    /// The folder that it describes.
    pub root: &'a Path,
    pub definition: &'a Node,
}

/// A string in a manifest that stands for a file or a folder.
pub(crate) struct NamedPath<'a> {
    pub node: &'a Node,
    /// The folder that it starts in.
    pub base: PathBuf,
    /// What it has to start with.
    pub prefix: &'static str,
    /// The suffix of the files that it may name. `None` if it names only folders.
    pub suffix: Option<&'static str>,
    pub takes_folders: bool,
}

/// Where a folder's manifests put plugins and components, if not in the usual places.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct PluginLayout {
    /// The folders that its marketplace offers as plugins. They need no manifest of their own.
    pub offered: FxHashSet<PathBuf>,
    pub(super) named: Vec<(PathBuf, Kind)>,
    /// The kinds whose usual folder is not read.
    pub(super) replaced: Vec<Kind>,
}

impl PluginLayout {
    /// What a file is by its place in this plugin, whose root is `root`.
    pub(crate) fn kind_of(&self, root: &Path, path: &Path) -> Option<Kind> {
        let is_named = |(named, kind): &&(PathBuf, Kind)| {
            is_within(path, named) && (kind.is_markdown() || path == named)
        };
        let usual = || Kind::in_plugin(root, path).filter(|kind| !self.replaced.contains(kind));
        self.named.iter().find(is_named).map(|&(_, kind)| kind).or_else(usual)
    }
}

impl Packaging {
    /// The flaws of the manifest at `path`, in a project whose root is `top`.
    pub(crate) fn flaws(
        &self,
        files: &Snapshot,
        top: &Path,
        path: &Path,
        definition: &Node,
    ) -> Vec<Flaw> {
        (self.flaws)(&Manifest { files, top, root: self.root_of(path), definition })
    }

    pub(crate) fn paths<'a>(&self, path: &Path, definition: &'a Node) -> Vec<NamedPath<'a>> {
        let mut paths = (self.paths)(self.root_of(path), definition);
        paths.retain(|path| path.node.ty() == Type::Text);
        paths
    }

    fn root_of<'a>(&self, path: &'a Path) -> &'a Path {
        path.ancestors().nth(self.depth).unwrap_or(path)
    }
}

impl NamedPath<'_> {
    pub(crate) fn target(&self) -> PathBuf {
        joined(&self.base, self.node.text().unwrap_or_default())
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Flaw {
    pub kind: FlawKind,
    /// Whom it troubles, if that is not the agent that the file belongs to.
    pub agent: Option<Target>,
    pub span: Span,
    /// A clause, such as "`version` is a number".
    pub cause: String,
    /// What the agent then does, to follow its name in a sentence.
    pub effect: String,
    pub advice: String,
    /// Whether a whole plugin is lost, or a whole skill.
    pub is_fatal: bool,
    pub correction: Option<Correction>,
    pub related: Option<PathBuf>,
    /// What it was seen to cost in a configuration file.
    pub loss: Option<Effect>,
    /// The value that the agent drops for it.
    pub dropped: Option<Span>,
    /// The keys that lead to a misplaced one, and the dotted path at which it belongs.
    pub moved: Option<(Vec<String>, String)>,
    /// Whether it may be no mistake at all.
    pub is_guess: bool,
    /// Whether its effect is known from documents only.
    pub is_documented: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum FlawKind {
    /// The text alone is wrong.
    Invalid,
    /// A path or a name leads to nothing that loads.
    Unresolved,
    /// Files that are there stay unloaded.
    Unloaded,
    /// A plugin and its entry in a marketplace say different things.
    Disagreement,
    /// In configuration, as are the rest: a value is wrong.
    Value,
    Missing,
    /// A key stands for another, or belongs elsewhere.
    Misspelt,
    Unknown,
    /// A key has a meaning, but not in this file.
    Ignored,
    Hook,
    Server,
}

#[derive(Debug, Clone)]
pub(crate) struct Correction {
    pub title: String,
    pub edits: Vec<Edit>,
    /// Whether it is plainly what the author wrote.
    pub is_certain: bool,
}

impl Flaw {
    /// A flaw whose effect is not known yet: that depends on the file in which it stands.
    pub(super) fn new(span: Span, cause: impl Into<String>, advice: impl Into<String>) -> Flaw {
        Flaw {
            kind: FlawKind::Invalid,
            agent: None,
            span,
            cause: cause.into(),
            effect: String::new(),
            advice: advice.into(),
            is_fatal: false,
            correction: None,
            related: None,
            loss: None,
            dropped: None,
            moved: None,
            is_guess: false,
            is_documented: false,
        }
    }

    pub(super) fn fatal(self, effect: &str) -> Flaw {
        Flaw { effect: effect.to_owned(), is_fatal: true, ..self }
    }

    pub(super) fn partial(self, effect: impl Into<String>) -> Flaw {
        Flaw { effect: effect.into(), is_fatal: false, ..self }
    }

    /// The cause, to stand inside a sentence.
    pub(super) fn clause(&self) -> String {
        let mut chars = self.cause.chars();
        chars.next().into_iter().flat_map(char::to_lowercase).chain(chars).collect()
    }

    pub(super) fn of_kind(self, kind: FlawKind) -> Flaw {
        Flaw { kind, ..self }
    }

    pub(super) fn corrected(self, correction: impl Into<Option<Correction>>) -> Flaw {
        Flaw { correction: correction.into(), ..self }
    }

    pub(super) fn related(self, path: PathBuf) -> Flaw {
        Flaw { related: Some(path), ..self }
    }
}

impl Correction {
    pub(super) fn guess(title: impl Into<String>, edits: Vec<Edit>) -> Correction {
        Correction { title: title.into(), edits, is_certain: false }
    }

    /// Puts `value`, as JSON, in place of the value at `span`.
    pub(super) fn to(span: Span, value: impl Into<serde_json::Value>) -> Correction {
        let json = value.into().to_string();
        Correction::guess(format!("Change to `{json}`"), vec![Edit::replace(span, json)])
    }

    pub(super) fn certain_if(self, is_certain: bool) -> Correction {
        Correction { is_certain, ..self }
    }
}
