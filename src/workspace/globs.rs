//! The patterns that hold a file back, and the project's files that they match.

use std::cell::LazyCell;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use super::affixes::{Affixes, Side};
use super::{Document, Project, Walk, config};
use crate::agents::{Glob, Globs, Kind};
use crate::vfs::paths::{below, child, folder_of, is_markdown, is_within};
use crate::vfs::{Node, SharedPath};

/// How many of the files that match are kept by name.
const KEPT: usize = 8;
/// So few entries are tried faster than the project's names are sorted.
const FEW_ENTRIES: usize = 256;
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
        // In an editor each keystroke in a pattern is a new question, and none is asked again.
        Some(project.cached_if(!project.files.is_tracked(), question, |project, question| {
            let (kind, base, patterns) = question;
            let is_match = LazyCell::new(|| compile(*kind, patterns));
            let (walk, mut folders) = (Walk::below(project, &project.root), Vec::new());
            let has_file = any_candidate(project, base, patterns, |path| {
                folders.extend_from_slice(below(&walk.folders, path));
                folders.extend(walk.has_folder(path).then(|| path.into()));
                // A link to a folder is matched as a file too.
                (!project.files.is_folder(path) || project.files.is_link(path))
                    && path.strip_prefix(base).is_ok_and(&*is_match)
                    && !project
                        .ignores_inside(folder_of(path))
                        .unwrap_or_default()
                        .hide(path, false)
            });
            folders.sort_unstable();
            folders.dedup();
            has_file
                || any_run(&folders, |run| {
                    project.cached_part(
                        (question.clone(), run),
                        |project, ((kind, base, patterns), run)| {
                            any_file(project, run, base, compile(*kind, patterns))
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

fn compile(kind: Kind, patterns: &[String]) -> impl Fn(&Path) -> bool + use<> {
    let patterns: Vec<&str> = patterns.iter().map(String::as_str).collect();
    let matcher = kind.facts().globs.map(|syntax| (syntax.compile)(&patterns));
    move |path| matcher.as_ref().is_some_and(|matches| matches(path))
}

/// Asks about files and folders until one `is_wanted`. Whatever `patterns` match is one of those,
/// or lies below one.
fn any_candidate(
    project: &Project,
    base: &Path,
    patterns: &[String],
    mut is_wanted: impl FnMut(&Path) -> bool,
) -> bool {
    let (catalog, files) = (project.catalog(base), &project.files);
    let walk = Walk::below(project, &project.root);
    patterns.iter().any(|pattern| {
        let count = |name: &&str| catalog.count(files, base, name);
        let rarest = names_in(pattern).into_iter().rev().min_by_key(count);
        let tops = rarest.map_or_else(|| vec![base.into()], |name| catalog.find(files, base, name));
        let hold_more_than = |most: usize| {
            let folders = tops.iter().flat_map(|top| below(&walk.folders, top).iter().chain([top]));
            let mut total = 0;
            folders.map(|folder| files.nodes(folder).len() + 1).any(|entries| {
                total += entries;
                total > most
            })
        };
        let sides = affixes_of(pattern).into_iter().filter(|_| hold_more_than(FEW_ENTRIES));
        let indexes: Vec<_> = sides.map(|(side, all)| (Affixes::of(project, side), all)).collect();
        let found = indexes.iter().map(|(index, affixes)| {
            let found: Vec<_> = affixes.iter().map(|affix| index.find(project, affix)).collect();
            (found.iter().map(ExactSizeIterator::len).sum::<usize>(), found)
        });
        match found.min_by_key(|&(count, _)| count).filter(|&(count, _)| hold_more_than(count)) {
            Some((_, found)) => {
                found.into_iter().flatten().any(|path| is_within(&path, base) && is_wanted(&path))
            }
            None => tops.iter().any(|top| is_wanted(top)),
        }
    })
}

/// What the last name in `pattern` must start with, and the endings of which it must have one.
fn affixes_of(pattern: &str) -> Vec<(Side, Vec<String>)> {
    let pattern = pattern.trim_end_matches("/**").trim_end_matches('/');
    let (head, choices) = match pattern.strip_suffix('}').and_then(|it| it.rsplit_once('{')) {
        Some((head, choices)) if choices.chars().all(|c| is_plain(c) || c == ',') => {
            (head, choices)
        }
        _ => (pattern, ""),
    };
    if head.contains(['!', '{', '\\']) {
        return Vec::new();
    }
    let stem = &head[head.trim_end_matches(is_plain).len()..];
    let ends: Vec<String> = choices.split(',').map(|choice| format!("{stem}{choice}")).collect();
    let name = head.rsplit('/').next().filter(|_| !head.contains('[')).unwrap_or_default();
    let start = name[..name.len() - name.trim_start_matches(is_plain).len()].to_owned();
    let mut sides = vec![(Side::Start, vec![start]), (Side::End, ends)];
    sides.retain(|(_, affixes)| affixes.iter().all(|affix| !affix.is_empty()));
    sides
}

/// Whether a character stands for itself in every agent's patterns.
fn is_plain(c: char) -> bool {
    c.is_ascii_alphanumeric() || "._-".contains(c)
}

/// The names that every path which `pattern` matches has among its own, in some letter case.
fn names_in(pattern: &str) -> Vec<&str> {
    let is_name = |part: &&str| {
        part.contains(|c: char| c.is_ascii_alphanumeric()) && part.chars().all(is_plain)
    };
    // A slash in a choice or a class parts nothing, and a negation turns everything round.
    let certain = pattern.split(['{', '[', '(', '\\']).next().filter(|_| !pattern.contains('!'));
    let certain = certain.unwrap_or_default();
    let whole =
        if certain == pattern { certain } else { certain.rsplit_once('/').unwrap_or_default().0 };
    whole.split('/').filter(is_name).collect()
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
