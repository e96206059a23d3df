//! Turns the paths that a user names into projects.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use super::config::{self, ConfigError};
use super::{Config, Project, Skill};
use crate::agents::Target;
use crate::vfs::paths::{folder_of, is_within, normalize};
use crate::vfs::{REPOSITORY_MARKER, Snapshot};

/// The part of one project that was asked for. All its paths are absolute.
#[derive(Debug, Clone)]
pub(crate) struct Scope {
    pub root: PathBuf,
    pub paths: Vec<PathBuf>,
}

/// The nearest folder at or above `start` with a configuration, else the repository's root.
pub(crate) fn find_root(start: &Path) -> Option<&Path> {
    find_root_by(start, Path::exists)
}

pub(crate) fn find_root_by(start: &Path, exists: impl Fn(&Path) -> bool) -> Option<&Path> {
    let nearest = |marker: &str| start.ancestors().find(|folder| exists(&folder.join(marker)));
    nearest(config::FILE_NAME).or_else(|| nearest(REPOSITORY_MARKER))
}

/// The home folder, if it is no project and `path` is in one of its skill folders. An agent lists
/// those together, so they are checked together.
fn home_around(path: &Path) -> Option<PathBuf> {
    let home = std::env::home_dir()?;
    let is_personal = skill_folders(&home).any(|folder| is_within(path, &folder));
    (is_personal && find_root(path).is_none()).then_some(home)
}

fn skill_folders(home: &Path) -> impl Iterator<Item = PathBuf> {
    Target::ALL.into_iter().flat_map(Target::skill_folders).map(|folder| home.join(folder))
}

impl Scope {
    pub(crate) fn of(cwd: &Path, named: &Path) -> io::Result<Scope> {
        let path = normalize(&cwd.join(named));
        let readable = if path.is_dir() {
            fs::read_dir(&path).map(drop)
        } else {
            fs::symlink_metadata(&path).map(drop)
        };
        readable.map_err(|error| {
            io::Error::new(error.kind(), format!("cannot read {}: {error}", named.display()))
        })?;
        let folder = if path.is_dir() { &path } else { folder_of(&path) };
        let is_file_below = named.is_relative() && !path.is_dir() && path.starts_with(cwd);
        let root = find_root(folder).unwrap_or(if is_file_below { cwd } else { folder }).to_owned();
        // A disk that ignores letter case opens AGENTS.md for a user who names agents.md.
        let path = Snapshot::default().reaching(&root).spelling(&root, &path).unwrap_or(path);
        Ok(Scope { root, paths: vec![path] })
    }

    /// One scope for each project. No path at all means `cwd`.
    pub(crate) fn of_all(cwd: &Path, named: &[PathBuf]) -> io::Result<Vec<Scope>> {
        let mut by_root: BTreeMap<PathBuf, Vec<PathBuf>> = BTreeMap::new();
        for path in
            named.iter().map(PathBuf::as_path).chain(named.is_empty().then_some(Path::new(".")))
        {
            let Scope { root, paths } = Scope::of(cwd, path)?;
            let root = home_around(&paths[0]).unwrap_or(root);
            by_root.entry(root).or_default().extend(paths);
        }
        Ok(by_root.into_iter().map(|(root, paths)| Scope { root, paths }).collect())
    }

    /// The folder that is named, or else the whole project that `cwd` is in.
    pub(crate) fn of_library(cwd: &Path, named: Option<&Path>) -> io::Result<Scope> {
        // An agent's configuration passes `~` as it is, with no shell to expand it.
        let from_home =
            named.and_then(|path| Some(std::env::home_dir()?.join(path.strip_prefix("~").ok()?)));
        Scope::of(cwd, from_home.as_deref().or(named).or(find_root(cwd)).unwrap_or(cwd))
    }

    /// The project with just this scope's skills indexed, and those skills.
    pub(crate) fn skills(
        &self,
        rule_names: &[&str],
    ) -> Result<(Project, Vec<Arc<Skill>>), ConfigError> {
        let project = self.open(rule_names, |_| ())?.with_skills(&self.paths, &[]);
        let skills = project.index.skills().cloned().collect();
        Ok((project, skills))
    }

    pub(crate) fn covers(&self, path: &Path) -> bool {
        self.paths.iter().any(|named| is_within(path, named))
    }

    /// The first path, or the folder of a file.
    pub(crate) fn folder(&self) -> &Path {
        let first = self.paths.first().unwrap_or(&self.root);
        if first.is_dir() { first } else { folder_of(first) }
    }

    /// The project, not yet indexed, with its configuration as `adjust` leaves it.
    pub(crate) fn open(
        &self,
        rule_names: &[&str],
        adjust: impl FnOnce(&mut Config),
    ) -> Result<Project, ConfigError> {
        self.open_in(Scope::files_of(std::slice::from_ref(self)), rule_names, adjust)
    }

    /// Likewise, in files that several projects share.
    pub(crate) fn open_in(
        &self,
        files: Snapshot,
        rule_names: &[&str],
        adjust: impl FnOnce(&mut Config),
    ) -> Result<Project, ConfigError> {
        let mut config = Config::load(&files, &self.root, rule_names)?;
        adjust(&mut config);
        let open = if self.is_personal() { Project::loose } else { Project::new };
        Ok(open(&self.root, Arc::new(config), files))
    }

    /// The disk, with a way to each of these projects and to the user's home.
    pub(crate) fn files_of(scopes: &[Scope]) -> Snapshot {
        let home = std::env::home_dir();
        let folders = scopes.iter().map(|scope| &scope.root).chain(&home);
        folders.fold(Snapshot::default(), |files, folder| files.reaching(folder))
    }

    /// The paths to index so that files are judged among all the others.
    pub(crate) fn with_root(&self) -> Vec<PathBuf> {
        if self.is_personal() {
            return self.paths.clone();
        }
        self.paths.iter().filter(|path| **path != self.root).chain([&self.root]).cloned().collect()
    }

    /// Whether it is of the user's own skills, whose root is far too large to search.
    fn is_personal(&self) -> bool {
        self.paths.iter().all(|path| home_around(path).as_ref() == Some(&self.root))
    }
}
