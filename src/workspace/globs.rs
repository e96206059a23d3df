//! The patterns that hold a file back, and the project's files that they match.

use std::cell::LazyCell;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use super::{Document, Project, Walk, config};
use crate::agents::{Glob, Globs, Kind};
use crate::vfs::paths::{below, child, folder_of, is_markdown, is_within};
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
        let (kind, role) = (self.kind(), &self.role);
        let syntax = kind.facts().globs.filter(|syntax| role.targets.has(syntax.agent))?;
        let globs = syntax.written(self.text(), self.fields()?);
        let folder = role.working_folder(project, &self.path);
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

    /// Whether there is such a file. Only the folders that may have one are searched.
    pub(crate) fn match_any(&self, project: &Project, patterns: &[&str]) -> Option<bool> {
        let patterns: Vec<String> = patterns.iter().map(|&pattern| pattern.to_owned()).collect();
        let question = (self.kind, self.base?.to_owned(), patterns);
        Some(project.cached(question, |project, question| {
            any_run(&likely_folders(project, &question.1, &question.2), |run| {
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
            any_run(&Walk::below(project, &project.root).folders, |run| {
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

/// The folders that may hold a file which `patterns` match, sorted.
fn likely_folders(project: &Project, base: &Path, patterns: &[String]) -> Vec<SharedPath> {
    let (catalog, files) = (project.catalog(base), &project.files);
    let count = |name: &&str| catalog.count(files, base, name);
    let rarest =
        patterns.iter().map(|pattern| names_in(pattern).into_iter().rev().min_by_key(count));
    let tops = match rarest.collect::<Option<Vec<&str>>>() {
        Some(names) => names.iter().flat_map(|name| catalog.find(files, base, name)).collect(),
        None => vec![base.into()],
    };
    let (walk, mut folders) = (Walk::below(project, &project.root), Vec::new());
    for top in tops {
        folders.extend_from_slice(below(&walk.folders, &top));
        // A link to a folder is matched as a file too.
        let holder =
            Some(folder_of(&top)).filter(|_| !files.is_folder(&top) || files.is_link(&top));
        let own = holder.into_iter().chain([&*top]).filter(|it| walk.has_folder(it));
        folders.extend(own.map(SharedPath::from));
    }
    folders.sort_unstable();
    folders.dedup();
    folders
}

/// The names that every path which `pattern` matches has among its own, in some letter case.
fn names_in(pattern: &str) -> Vec<&str> {
    let is_plain = |part: &&str| {
        part.contains(|c: char| c.is_ascii_alphanumeric())
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
    };
    // A slash in a choice or a class parts nothing, and a negation turns everything round.
    let certain = pattern.split(['{', '[', '(', '\\']).next().filter(|_| !pattern.contains('!'));
    let certain = certain.unwrap_or_default();
    let whole =
        if certain == pattern { certain } else { certain.rsplit_once('/').unwrap_or_default().0 };
    whole.split('/').filter(is_plain).collect()
}

/// Asks about `folders` run by run. With an answer kept for each, a file that comes or goes has
/// only its own run searched again.
fn any_run(folders: &[SharedPath], is_wanted: impl Fn(Arc<[SharedPath]>) -> bool) -> bool {
    // Names decide where a run ends, so that a new folder leaves the other runs as they were.
    let goes_on = |last: &SharedPath, _: &SharedPath| {
        !FxBuildHasher.hash_one(last.as_os_str()).is_multiple_of(FOLDERS_IN_A_RUN)
    };
    folders.chunk_by(goes_on).map(Arc::from).any(is_wanted)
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
    let ignores = LazyCell::new(|| project.ignores_inside(folder).unwrap_or_default());
    let wanted = names.filter(|name| is_wanted(&child(inside, name)));
    wanted.map(|name| child(folder, name)).filter(|path| !ignores.hide(path, false)).collect()
}
