//! The patterns that hold a file back, and the project's files that they match.

use std::cell::LazyCell;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use super::ignores::Ignores;
use super::{Document, Project, Walk, config};
use crate::agents::{Glob, Globs, Kind};
use crate::vfs::paths::{child, is_markdown, is_within};
use crate::vfs::{Node, SharedPath};

/// How many of the files that match are kept by name.
const KEPT: usize = 8;
/// On average.
const FOLDERS_IN_A_RUN: u64 = 127;

pub(crate) struct Patterns<'a> {
    pub syntax: &'static Globs,
    pub globs: Vec<Glob<'a>>,
    /// The folder that they start in. `None` in a library, whose files are for other projects.
    pub base: Option<&'a Path>,
    kind: Kind,
}

#[derive(Default)]
pub(crate) struct Matches {
    pub count: usize,
    pub first: Vec<PathBuf>,
}

impl Document {
    /// `None` unless a target of this file acts on its patterns.
    pub(crate) fn patterns<'a>(&'a self, project: &'a Project) -> Option<Patterns<'a>> {
        let (kind, place) = (self.kind(), &self.place);
        let syntax = kind.facts().globs.filter(|syntax| place.targets.has(syntax.agent))?;
        let globs = syntax.written(self.text(), self.fields()?);
        let folder = place.working_folder(project, &self.path);
        let is_installed = syntax
            .agent
            .profile()
            .folder
            .is_some_and(|own| is_within(&self.path, &folder.join(own)));
        let base = if syntax.start_at_repository { project.root.as_path() } else { folder };
        let base = (is_installed && !project.origin.is_loose).then_some(base);
        (!globs.is_empty()).then_some(Patterns { syntax, globs, base, kind })
    }
}

impl Patterns<'_> {
    pub(crate) fn all(&self) -> Vec<&str> {
        self.globs.iter().map(|glob| glob.pattern).collect()
    }

    /// The files that these of the patterns match together, less those that git ignores.
    pub(crate) fn matches(&self, project: &Project, patterns: &[&str]) -> Option<Matches> {
        let (is_match, base) = ((self.syntax.compile)(patterns), self.base?);
        let mut matches = Matches::default();
        for folder in &Walk::below(project, &project.root).folders {
            for path in wanted_files(project, folder, base, &is_match) {
                matches.count += 1;
                matches.first.extend((matches.count <= KEPT).then_some(path));
            }
        }
        Some(matches)
    }

    /// Whether there is such a file. The answer rests only on the folders up to the first one.
    pub(crate) fn match_any(&self, project: &Project, patterns: &[&str]) -> Option<bool> {
        let patterns: Vec<String> = patterns.iter().map(|&pattern| pattern.to_owned()).collect();
        let question = (self.kind, self.base?.to_owned(), patterns);
        Some(project.cached(question, |project, question| {
            any_run(project, &question.1, |run| {
                project.cached_part(
                    (question.clone(), run),
                    |project, ((kind, base, patterns), run)| {
                        let patterns: Vec<&str> = patterns.iter().map(String::as_str).collect();
                        let is_match = kind.facts().globs.map(|syntax| (syntax.compile)(&patterns));
                        is_match.is_some_and(|is_match| any_file(project, run, base, is_match))
                    },
                )
            })
        }))
    }
}

impl Project {
    /// Whether it holds more than agent files and documents, as a collection of rules does not.
    pub(crate) fn has_code(&self) -> bool {
        self.cached((), |project, ()| {
            any_run(project, &project.root, |run| {
                project
                    .cached_part(run, |project, run| any_file(project, run, &project.root, is_code))
            })
        })
    }
}

fn is_code(path: &Path) -> bool {
    path.extension().is_some()
        && !is_markdown(path)
        && !path.iter().any(|part| part.as_encoded_bytes().starts_with(b"."))
        && !path.ends_with(config::FILE_NAME)
}

/// Asks about the folders below `base` run by run. With an answer kept for each, a file that comes
/// or goes has only its own run searched again.
fn any_run(project: &Project, base: &Path, is_wanted: impl Fn(Arc<[SharedPath]>) -> bool) -> bool {
    let runs: Arc<[Arc<[SharedPath]>]> = project.cached((), |project, ()| {
        // Names decide where a run ends, so that a new folder leaves the other runs as they were.
        let goes_on = |last: &SharedPath, _: &SharedPath| {
            !FxBuildHasher.hash_one(last.as_os_str()).is_multiple_of(FOLDERS_IN_A_RUN)
        };
        let walk = Walk::below(project, &project.root);
        walk.folders.chunk_by(goes_on).map(Arc::from).collect()
    });
    let is_near = |run: &&Arc<[SharedPath]>| run.iter().any(|it| is_within(it, base));
    runs.iter().filter(is_near).cloned().any(is_wanted)
}

fn any_file(
    project: &Project,
    folders: &[SharedPath],
    base: &Path,
    is_wanted: impl Fn(&Path) -> bool,
) -> bool {
    folders.iter().any(|folder| !wanted_files(project, folder, base, &is_wanted).is_empty())
}

/// The files of whatever type in `folder` whose path from `base` `is_wanted`, unless git ignores them.
fn wanted_files(
    project: &Project,
    folder: &Path,
    base: &Path,
    is_wanted: impl Fn(&Path) -> bool,
) -> Vec<PathBuf> {
    let Some(Ok(inside)) = is_within(folder, base).then(|| folder.strip_prefix(base)) else {
        return Vec::new();
    };
    let nodes = project.files.nodes(folder);
    let names = nodes.iter().filter(|(_, node)| *node != Node::Folder).map(|(name, _)| name);
    let ignores = LazyCell::new(|| Ignores::inside(project, folder).unwrap_or_default());
    let wanted = names.filter(|name| is_wanted(&child(inside, name)));
    wanted.map(|name| child(folder, name)).filter(|path| !ignores.hide(path, false)).collect()
}
