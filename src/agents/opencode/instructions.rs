//! The instruction files that OpenCode sends, at start-up and when the model reads a file.

use std::path::{Path, PathBuf};

use globset::GlobBuilder;
use rustc_hash::FxHashSet;

use super::{INSTRUCTION_NAMES, config_folder, configurations};
use crate::agents::discovery::{Finder, Search};
use crate::agents::{Environment, Instruction};
use crate::syntax::Node;
use crate::vfs::Snapshot;
use crate::vfs::paths::{folder_of, name_of, normalize};

pub(super) fn at_start(environment: &Environment<'_>) -> Vec<Instruction> {
    let files = environment.files;
    let global = [
        config_folder(environment).map(|folder| folder.join("AGENTS.md")),
        environment.home.map(|home| home.join(".claude/CLAUDE.md")),
    ];
    let mut loaded = Vec::from_iter(global.iter().flatten().find_map(|path| read(files, path)));
    let mut chosen: Option<PathBuf> = None;
    for name in INSTRUCTION_NAMES {
        let paths = environment.up_to_repository().map(|folder| folder.join(name));
        for path in paths.filter(|path| files.is_file(path)) {
            match chosen.get_or_insert_with(|| path.clone()) {
                chosen if chosen.ends_with(name) => loaded.extend(read(files, &path)),
                chosen => loaded.push(Instruction::replaced(&path, chosen)),
            }
        }
    }
    let mut sent: FxHashSet<PathBuf> =
        loaded.iter().filter(|file| file.is_sent()).map(|file| file.path.clone()).collect();
    let named = configured(environment).into_iter().filter(|path| sent.insert(path.clone()));
    let named: Vec<Instruction> = named.filter_map(|path| read(files, &path)).collect();
    loaded.retain(|file| file.is_sent() || !sent.contains(&file.path));
    loaded.extend(named);
    loaded
}

/// From the deepest folder up, each with the first name that it has.
pub(super) fn after_reading(environment: &Environment<'_>, file: &Path) -> Vec<Instruction> {
    let files = environment.files;
    let first = |folder: &Path| {
        INSTRUCTION_NAMES.iter().map(|name| folder.join(name)).find(|path| files.is_file(path))
    };
    let (folders, sent) = (environment.down_to(file).into_iter().rev(), configured(environment));
    folders
        .filter_map(first)
        .filter(|path| path != file && !sent.contains(path))
        .filter_map(|path| read(files, &path))
        .collect()
}

fn read(files: &Snapshot, path: &Path) -> Option<Instruction> {
    Some(Instruction::new(path, files.read(path).ok()?.as_utf8()))
}

/// The files that `instructions` names. A relative entry is tried in every folder up to the root.
fn configured(environment: &Environment<'_>) -> Vec<PathBuf> {
    let (files, configurations) = (environment.files, configurations(environment).loaded);
    let lists = configurations.iter().filter_map(|configuration| configuration.get("instructions"));
    let expand = |entry: &str| {
        let at_home = entry.strip_prefix("~/").map(|rest| Some(environment.home?.join(rest)));
        match at_home.unwrap_or_else(|| Some(entry.into())) {
            Some(path) if path.is_absolute() => matches(files, folder_of(&path), name_of(&path)),
            Some(_) => environment
                .up_to_repository()
                .flat_map(|base| matches(files, base, entry))
                .collect(),
            None => Vec::new(),
        }
    };
    lists.flat_map(Node::items).filter_map(Node::text).flat_map(expand).collect()
}

/// The files below `base` that a glob matches. Only folders that can hold one are listed.
fn matches(files: &Snapshot, base: &Path, glob: &str) -> Vec<PathBuf> {
    let Some(wildcard) = glob.find(['*', '?', '[', '{']) else {
        return Vec::from_iter(
            Some(normalize(&base.join(glob))).filter(|path| files.is_file(path)),
        );
    };
    let (folder, rest) = glob.split_at(glob[..wildcard].rfind('/').map_or(0, |slash| slash + 1));
    let Ok(matcher) = GlobBuilder::new(rest).literal_separator(true).build() else {
        return Vec::new();
    };
    let matcher = matcher.compile_matcher();
    let max_depth =
        if rest.contains("**") { Search::EVERYWHERE.max_depth } else { rest.matches('/').count() };
    let search = Search {
        max_depth,
        linked_folders: false,
        skipped_folder: Some(".git"),
        ..Search::EVERYWHERE
    };
    let found = Finder::new(files).files_named(&normalize(&base.join(folder)), search, |_| true);
    found
        .into_iter()
        .filter(|found| matcher.is_match(&found.relative))
        .map(|found| found.path)
        .collect()
}
