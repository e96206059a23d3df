//! The skills that pi lists.

use std::path::{Path, PathBuf};

use super::{FOLDERS, LIMITS, SEARCH, user_folder};
use crate::agents::discovery::{Finder, Found, Search, is_markdown};
use crate::agents::listing::settle_names;
use crate::agents::{Environment, Listed, Listing, LoadStatus, SKILL_FILE, Target, globs};
use crate::syntax::Node;
use crate::vfs::paths::{folder_of, name_of, normalize, relative};
use crate::vfs::{Ignores, Snapshot};

/// Where a Markdown file of any name is a skill too, if it has a description.
#[derive(Clone, Copy)]
enum Loose {
    AtTop,
    Below,
}

const IGNORE_FILES: [&str; 3] = [".gitignore", ".ignore", ".fdignore"];

/// The project's `.pi` or the user's folder, with the entries of `skills` in its settings.
struct Scope {
    folder: PathBuf,
    entries: Vec<String>,
    /// Its `.agents/skills` folders.
    shared: Vec<PathBuf>,
}

pub(super) fn listing(environment: &Environment<'_>) -> Listing {
    let files = environment.files;
    let read = |one: &Found| {
        let skill = Listed::read(Target::Pi, files, one, &LIMITS);
        (skill.status != LoadStatus::Dropped || one.path.ends_with(SKILL_FILE)).then_some(skill)
    };
    let (mut finder, mut skills) = (Finder::new(files), Vec::new());
    for scope in scopes(environment) {
        for one in scope.found(environment, &mut finder) {
            skills.extend(read(&one).map(|mut skill| {
                if scope.switches_off(&one.path) {
                    skill.demote(LoadStatus::Hidden, "a pattern under `skills` leaves it out");
                }
                skill
            }));
        }
    }
    skills.extend(finder.library(environment).iter().filter_map(read));
    settle_names(&mut skills);
    Listing::new(skills)
}

/// The earlier one wins a name.
fn scopes(environment: &Environment<'_>) -> Vec<Scope> {
    let scope = |folder: PathBuf, bases: Vec<&Path>| {
        let settings = environment.json(&folder.join("settings.json"));
        let entries = settings.iter().filter_map(|it| it.get("skills")).flat_map(Node::items);
        let entries = entries.filter_map(Node::text).map(str::to_owned).collect();
        let shared = bases.into_iter().map(|base| base.join(FOLDERS[1].path)).collect();
        Scope { folder, entries, shared }
    };
    let above = environment.up_to_repository().filter(|&base| Some(base) != environment.home);
    let user = user_folder(environment).map(|it| scope(it, Vec::from_iter(environment.home)));
    [scope(environment.cwd.join(".pi"), above.collect())].into_iter().chain(user).collect()
}

impl Scope {
    fn found(&self, environment: &Environment<'_>, finder: &mut Finder<'_>) -> Vec<Found> {
        let files = environment.files;
        let named = self.entries.iter().filter(|entry| !entry.starts_with(['!', '+', '-']));
        let named = named.filter_map(|entry| environment.resolved(&self.folder, entry));
        let own = named.chain([self.folder.join("skills")]).map(|root| (root, Loose::AtTop));
        let shared = self.shared.iter().map(|root| (root.clone(), Loose::Below));
        let in_root = |(root, loose): (PathBuf, Loose)| {
            if files.is_file(&root) {
                let search = Search { max_depth: 0, ..SEARCH };
                return finder.files_named(folder_of(&root), search, |name| root.ends_with(name));
            }
            let mut all = finder.files_named(&root, SEARCH, is_markdown);
            all.retain(|one| is_taken(files, &root, loose, one));
            all
        };
        own.chain(shared).flat_map(in_root).collect()
    }

    /// `!` starts a glob that leaves skills out. `+` and `-` start a path, and `-` has the last word.
    fn switches_off(&self, path: &Path) -> bool {
        let marked = |mark| self.entries.iter().filter_map(move |entry| entry.strip_prefix(mark));
        let forms = || path.ancestors().take(if path.ends_with(SKILL_FILE) { 2 } else { 1 });
        let is_named = |entry| forms().any(|form| form == normalize(&self.folder.join(entry)));
        let is_matched = |glob: &str| {
            let texts = |form| [relative(form, &self.folder), name_of(form).to_owned()];
            forms().flat_map(texts).any(|text| globs::is_match(glob, Path::new(&text)))
        };
        marked('-').any(is_named) || marked('!').any(is_matched) && !marked('+').any(is_named)
    }
}

fn is_taken(files: &Snapshot, root: &Path, loose: Loose, Found { path, .. }: &Found) -> bool {
    let folder = folder_of(path);
    let is_loose = || {
        (folder == root) == matches!(loose, Loose::AtTop)
            && !name_of(path).starts_with('.')
            && !files.is_file(&folder.join(SKILL_FILE))
    };
    (path.ends_with(SKILL_FILE) || is_loose()) && !is_ignored(files, root, path)
}

/// Only the ignore files at or below `root` count.
fn is_ignored(files: &Snapshot, root: &Path, path: &Path) -> bool {
    let below: Vec<&Path> = path.ancestors().take_while(|at| *at != root).collect();
    let mut ignores = Ignores::default();
    below.into_iter().rev().any(|at| {
        for source in IGNORE_FILES.iter().filter_map(|it| files.read(&at.with_file_name(it)).ok()) {
            ignores = ignores.and_text(folder_of(at), source.text());
        }
        ignores.hide(at, at != path)
    })
}
