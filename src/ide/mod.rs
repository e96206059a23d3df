//! What an editor shows and does, in plain structs with byte ranges. No protocol type is known here.

pub(crate) mod actions;
pub(crate) mod completion;
pub(crate) mod context;
pub(crate) mod extract;
mod globs;
pub(crate) mod hints;
pub(crate) mod hover;
mod manifests;
pub(crate) mod mirrors;
pub(crate) mod moves;
pub(crate) mod navigation;
pub(crate) mod overview;
mod own_config;
pub(crate) mod rename;
pub(crate) mod symbols;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::agents::Quirk;
use crate::cost::Tokens;
use crate::syntax::{Source, Span};
use crate::vfs::SharedPath;
use crate::vfs::paths::is_markdown;
use crate::workspace::{Document, Project};

#[derive(Clone)]
pub(crate) struct Location {
    pub path: PathBuf,
    pub span: Span,
    /// The text that `span` is in.
    pub source: Arc<Source>,
}

impl Location {
    fn of(document: &Document, span: Span) -> Location {
        Location { path: document.path.clone(), span, source: Arc::clone(&document.source) }
    }

    fn start_of(path: &Path) -> Location {
        Location { path: path.to_owned(), span: Span::default(), source: Arc::default() }
    }
}

/// Runs `visit` on each Markdown file of the project that `is_wanted`, once however it is linked.
fn each_document<T: Send>(
    project: &Project,
    is_wanted: impl Fn(&Path, &str) -> bool + Sync,
    visit: impl Fn(&Document) -> Vec<T> + Sync,
) -> Vec<T> {
    let one = |path: &PathBuf| {
        let document = project.document_if(path, |text| is_wanted(path, text))?;
        Some(visit(&document))
    };
    distinct_files(project, is_markdown).par_iter().filter_map(one).flatten().collect()
}

fn distinct_files(project: &Project, is_wanted: fn(&Path) -> bool) -> Vec<PathBuf> {
    let walk = project.index.walk();
    let links: FxHashSet<&Path> = walk.links.iter().map(SharedPath::as_path).collect();
    let files = walk.files.iter().filter(|path| is_wanted(path)).map(|path| path.to_path_buf());
    let (linked, mut plain): (Vec<PathBuf>, Vec<PathBuf>) = files
        .partition(|path| !links.is_empty() && path.ancestors().any(|part| links.contains(part)));
    let real_root = project.files.real_path(&project.root);
    let mut seen: FxHashSet<PathBuf> = plain
        .iter()
        .filter_map(|path| Some(real_root.join(path.strip_prefix(&project.root).ok()?)))
        .collect();
    plain.extend(linked.into_iter().filter(|path| seen.insert(project.files.real_path(path))));
    plain
}

/// `2,340 tokens`, with the estimate for Claude where Claude Code reads the document.
fn show_tokens(project: &Project, document: &Document, tokens: Tokens) -> String {
    let tokenizer = &project.config.tokenizer;
    tokens.describe(
        tokenizer,
        tokenizer.is_exact() && document.role.targets.any_with(Quirk::CountsLikeClaude),
    )
}
