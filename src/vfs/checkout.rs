//! What git on this machine knows of a checkout besides its .gitignore files. It differs between
//! machines, so it guards edits and never decides a finding. No snapshot records these reads.

use std::cell::OnceCell;
use std::fs;
use std::path::{Path, PathBuf};

use super::paths::{bytes_below, normalize};
use super::{Disk, Ignores, LocalDisk, REPOSITORY_MARKER};
use crate::syntax::{git_index, lines};

pub(crate) struct Checkout {
    pub top: PathBuf,
    /// Git's folder for this work tree, and the one that all work trees share.
    own: PathBuf,
    common: PathBuf,
    tracked: OnceCell<Vec<Vec<u8>>>,
}

impl Checkout {
    /// `top` need not be a repository yet.
    pub(crate) fn at(top: &Path) -> Checkout {
        let marker = top.join(REPOSITORY_MARKER);
        let own = match read(&marker).strip_prefix("gitdir:") {
            Some(folder) => top.join(folder.trim()),
            None => marker,
        };
        let common = normalize(&own.join(read(&own.join("commondir")).trim()));
        Checkout { top: top.to_owned(), own, common, tracked: OnceCell::new() }
    }

    /// The patterns of the user's own ignore file and of `info/exclude`.
    pub(crate) fn excludes(&self) -> Ignores {
        let (home, folder) = personal_folders();
        let personal = self.configured("excludesFile").map_or_else(
            || folder.join("ignore"),
            |path| path.strip_prefix("~/").map_or_else(|| self.top.join(&path), |it| home.join(it)),
        );
        let files = [personal, self.common.join("info/exclude")];
        files.iter().fold(Ignores::default(), |all, file| all.and_text(&self.top, &read(file)))
    }

    /// False where git checks a link out as a text file.
    pub(crate) fn has_links(&self) -> bool {
        let is_off = |value: String| matches!(&*value.to_lowercase(), "false" | "no" | "off" | "0");
        !self.configured("symlinks").is_some_and(is_off)
    }

    /// Whether git tracks this file or one below this folder. No pattern hides a tracked file.
    pub(crate) fn tracks(&self, path: &Path) -> bool {
        let tracked = self.tracked.get_or_init(|| {
            let format = setting(&self.common.join("config"), "objectFormat");
            let hash_bytes = if format.as_deref() == Some("sha256") { 32 } else { 20 };
            let index = Some(self.own.join("index")).filter(|index| index.is_file());
            let index = index.and_then(|index| fs::read(index).ok());
            index.and_then(|index| git_index::paths(&index, hash_bytes)).unwrap_or_default()
        });
        let Some(way) = bytes_below(path, &self.top) else { return false };
        let first_from = |start: &[u8]| tracked.get(tracked.partition_point(|it| **it < *start));
        let folder = [&way, &b"/"[..]].concat();
        first_from(&way).is_some_and(|first| **first == *way)
            || first_from(&folder).is_some_and(|first| first.starts_with(&folder))
    }

    fn configured(&self, key: &str) -> Option<String> {
        let (home, folder) = personal_folders();
        let files = [self.common.join("config"), home.join(".gitconfig"), folder.join("config")];
        files.iter().find_map(|file| setting(file, key))
    }
}

/// The home folder, and git's own in it.
fn personal_folders() -> (PathBuf, PathBuf) {
    let home = std::env::home_dir().unwrap_or_default();
    let configuration = std::env::var_os("XDG_CONFIG_HOME").filter(|it| !it.is_empty());
    let folder = configuration.map_or_else(|| home.join(".config"), PathBuf::from).join("git");
    (home, folder)
}

/// The last value of a key in one of git's configuration files. The keys asked for are in one
/// section only.
fn setting(file: &Path, key: &str) -> Option<String> {
    let text = read(file);
    let settings = lines(&text).filter_map(|line| line.split_once('='));
    let (_, value) = settings.filter(|(name, _)| name.trim().eq_ignore_ascii_case(key)).last()?;
    Some(value.trim().trim_matches('"').to_owned())
}

fn read(path: &Path) -> String {
    LocalDisk.read(path).map(|source| source.text().to_owned()).unwrap_or_default()
}
