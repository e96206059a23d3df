//! The rules that Cline sends. AGENTS.md is one of them, and none waits for a file.
//! Of the project it takes those of the working folder alone.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::{Entry, user_folder};
use crate::agents::listing::locale_key;
use crate::agents::{Cause, Environment, Instruction};
use crate::vfs::paths::{has_extension, name_of};
use crate::vfs::{FileKind, Snapshot};

pub(super) const FOLDERS: [&str; 2] = [".clinerules", ".cline/rules"];
const IN_HOME: [&str; 2] = ["Cline/Rules", "Documents/Cline/Rules"];

/// In the order of their names. Of two with one name, the later is sent.
pub(super) fn all(environment: &Environment<'_>) -> Vec<Instruction> {
    let (files, mut named, mut unsent) = (environment.files, FxHashMap::default(), Vec::new());
    for (path, name) in candidates(environment) {
        let Ok(source) = files.read(&path) else { continue };
        match Entry::of(&source) {
            Ok(entry) => {
                let name = entry.name.clone().unwrap_or(name);
                if let Some((_, earlier, _)) =
                    named.insert(name.to_lowercase(), (name, path.clone(), entry))
                {
                    unsent.push(Instruction::replaced(&earlier, &path));
                }
            }
            Err(reason) => unsent.push(Instruction::skipped(&path, Cause::Content, reason)),
        }
    }
    let mut rules: Vec<_> = named.into_values().collect();
    rules.sort_by_cached_key(|(name, ..)| locale_key(name));
    let sent = rules.into_iter().map(|(name, path, Entry { is_disabled, body, .. })| {
        if is_disabled {
            Instruction::skipped(&path, Cause::Content, "its frontmatter switches it off")
        } else {
            Instruction::new(&path, format!("## {name}\n{body}"))
        }
    });
    sent.chain(unsent).collect()
}

/// Each file with the name that it has unless its frontmatter gives one.
fn candidates(environment: &Environment<'_>) -> Vec<(PathBuf, String)> {
    let (files, top, home) = (environment.files, environment.cwd, environment.home);
    let mut all = vec![(top.join("AGENTS.md"), "Workspace AGENTS.md".to_owned())];
    all.extend(FOLDERS.iter().flat_map(|folder| at(files, &top.join(folder))));
    all.extend(home.map(|home| (home.join(".agents/AGENTS.md"), "Global AGENTS.md".to_owned())));
    let own = user_folder(environment).map(|folder| folder.join("rules"));
    let others = home.into_iter().flat_map(|home| IN_HOME.map(|folder| home.join(folder)));
    all.extend(own.into_iter().chain(others).flat_map(|folder| at(files, &folder)));
    all
}

/// The rules directly in a folder. `.clinerules` may be a single file instead.
fn at(files: &Snapshot, place: &Path) -> Vec<(PathBuf, String)> {
    if files.is_file(place) {
        return vec![(place.to_owned(), name_of(place).to_owned())];
    }
    let entries = files.entries(place).into_iter().filter(|entry| entry.kind == FileKind::File);
    let paths = entries.map(|entry| place.join(entry.name));
    let rules = paths.filter(|path| has_extension(path, &["md", "markdown", "txt"]));
    rules.map(|path| (path.clone(), name_of(&path.with_extension("")).to_owned())).collect()
}
