//! The patterns that hold a file back, and the project's files that they match.

use std::path::{Path, PathBuf};

use super::ignores::Ignores;
use super::{Document, Project, Walk, config};
use crate::agents::{Glob, Globs, Kind};
use crate::vfs::Node;
use crate::vfs::paths::{child, is_markdown, is_within};

/// How many of the files that match are kept by name.
const KEPT: usize = 8;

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
        any_file(project, base, |path| {
            if is_match(path) {
                matches.count += 1;
                matches.first.extend((matches.count <= KEPT).then(|| base.join(path)));
            }
            false
        });
        Some(matches)
    }

    /// Whether there is such a file. The answer rests only on the folders up to the first one.
    pub(crate) fn match_any(&self, project: &Project, patterns: &[&str]) -> Option<bool> {
        let patterns: Vec<String> = patterns.iter().map(|&pattern| pattern.to_owned()).collect();
        let question = (self.kind, self.base?.to_owned(), patterns);
        project.cached(question, |project, (kind, base, patterns)| {
            let patterns: Vec<&str> = patterns.iter().map(String::as_str).collect();
            Some(any_file(project, base, (kind.facts().globs?.compile)(&patterns)))
        })
    }
}

impl Project {
    /// Whether it holds more than agent files and documents, as a collection of rules does not.
    pub(crate) fn has_code(&self) -> bool {
        self.cached((), |project, ()| {
            let is_hidden =
                |path: &Path| path.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
            let is_code = |path: &Path| {
                path.extension().is_some()
                    && !is_markdown(path)
                    && !is_hidden(path)
                    && !path.ends_with(config::FILE_NAME)
            };
            any_file(project, &project.root, is_code)
        })
    }
}

/// Whether a file of the project below `base`, of whatever type, `is_wanted`. Paths start at `base`.
fn any_file(project: &Project, base: &Path, mut is_wanted: impl FnMut(&Path) -> bool) -> bool {
    let walk = Walk::below(project, &project.root);
    let mut folders = walk.folders.iter().filter(|folder| is_within(folder, base));
    folders.any(|folder| {
        let (nodes, inside) = (project.files.nodes(folder), folder.strip_prefix(base));
        let ignores = Ignores::inside(project, folder).unwrap_or_default();
        nodes.iter().filter(|(_, node)| *node != Node::Folder).any(|(name, _)| {
            !ignores.hide(&child(folder, name), false)
                && inside.as_ref().is_ok_and(|inside| is_wanted(&child(inside, name)))
        })
    })
}
