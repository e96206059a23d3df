//! The files that a path in a plugin leads to.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::{MANIFEST, Part};
use crate::agents::SKILL_FILE;
use crate::agents::claude_code::{commands, workflows};
use crate::agents::discovery::{Finder, Found, Search};
use crate::agents::listing::locale_key;
use crate::syntax::Node;
use crate::vfs::paths::joined;
use crate::vfs::{FileKind, Snapshot};

const WITHOUT_LINKED_FILES: Search = Search { linked_files: false, ..Search::EVERYWHERE };

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(in crate::agents::claude_code) struct Component {
    pub path: PathBuf,
    /// Its name after the plugin's prefix, as far as the path decides it.
    pub name: String,
    /// Whether the `name` in its frontmatter takes the place of the last part.
    pub names_itself: bool,
    /// What the manifest says in place of the file's own description, and of the file.
    pub description: Option<String>,
    pub content: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Miss {
    Outside,
    NotFound,
    /// A file where a folder is wanted, or one of another type.
    WrongFile,
    Empty,
}

/// `is_named` tells that a manifest has paths of this kind too.
pub(super) fn default(files: &Snapshot, part: Part, root: &Path, is_named: bool) -> Vec<Component> {
    let path = root.join(part.default_path());
    match files.kind(&path) {
        Some(FileKind::Folder) => in_folder(files, part, &path),
        Some(FileKind::File) if !part.takes_folders() => vec![file(part, &path)],
        None if part == Part::Skills && !is_named => Vec::from_iter(own_skill(files, root)),
        _ => Vec::new(),
    }
}

/// Those that a manifest or an entry names.
pub(super) fn named(
    files: &Snapshot,
    part: Part,
    root: &Path,
    definition: &Node,
) -> Vec<Component> {
    let by_name = definition.get(part.key()).filter(|_| part == Part::Commands);
    if let Some(map) = by_name.filter(|value| !value.entries().is_empty()) {
        let command = |name: &str, value: &Node| {
            let text = |key| value.get(key).and_then(Node::text).map(str::to_owned);
            let path = match text("source") {
                Some(source) => at(files, part, root, &source).ok()?.pop()?.path,
                None => root.join(MANIFEST),
            };
            let (description, content) = (text("description"), text("content"));
            Some(Component {
                path,
                name: name.to_owned(),
                names_itself: false,
                description,
                content,
            })
        };
        return map.effective_entries().filter_map(|one| command(&one.key, &one.value)).collect();
    }
    let paths = part.paths(definition).into_iter().filter_map(Node::text);
    paths.filter_map(|path| at(files, part, root, path).ok()).flatten().collect()
}

pub(super) fn at(
    files: &Snapshot,
    part: Part,
    root: &Path,
    written: &str,
) -> Result<Vec<Component>, Miss> {
    let path = joined(root, written);
    if !path.starts_with(root) {
        return Err(Miss::Outside);
    }
    let is_right_file =
        !part.takes_folders() || part.suffix().is_some_and(|end| written.ends_with(end));
    let found = match files.kind(&path).ok_or(Miss::NotFound)? {
        FileKind::File if is_right_file => vec![file(part, &path)],
        FileKind::File => return Err(Miss::WrongFile),
        FileKind::Folder => in_folder(files, part, &path),
    };
    if found.is_empty() { Err(Miss::Empty) } else { Ok(found) }
}

fn in_folder(files: &Snapshot, part: Part, folder: &Path) -> Vec<Component> {
    let scan = |search, wanted: fn(&OsStr) -> bool| {
        let mut found = Finder::new(files).files_named(folder, search, wanted);
        found.sort_by_cached_key(files_before_folders);
        found
    };
    let component = |name, path: &Path| Component { name, ..file(part, path) };
    match part {
        Part::Skills => own_skill(files, folder).map_or_else(
            || {
                let search = Search { min_depth: 1, max_depth: 1, ..Search::EVERYWHERE };
                let skills = scan(search, |name| name == SKILL_FILE);
                skills.iter().map(|found| component(found.folder_name(), &found.path)).collect()
            },
            |skill| vec![skill],
        ),
        Part::Commands => commands::named(&scan(WITHOUT_LINKED_FILES, is_markdown))
            .map(|(name, path)| component(name, path))
            .collect(),
        Part::Subagents | Part::OutputStyles => scan(WITHOUT_LINKED_FILES, is_markdown)
            .iter()
            .map(|found| {
                component(commands::joined(&found.relative.with_extension("")), &found.path)
            })
            .collect(),
        Part::Workflows => scan(workflows::SEARCH, workflows::is_script)
            .iter()
            .map(|found| file(part, &found.path))
            .collect(),
        Part::Hooks | Part::McpServers | Part::LspServers => Vec::new(),
    }
}

/// The SKILL.md of the folder itself, which hides every skill below it.
fn own_skill(files: &Snapshot, folder: &Path) -> Option<Component> {
    let path = Some(folder.join(SKILL_FILE)).filter(|path| files.is_file(path))?;
    let name = folder.file_name()?.to_string_lossy().into_owned();
    Some(Component { path, name, names_itself: true, ..Component::default() })
}

fn file(part: Part, path: &Path) -> Component {
    let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let names_itself = part == Part::Subagents;
    Component { path: path.to_owned(), name, names_itself, ..Component::default() }
}

fn files_before_folders(found: &Found) -> impl Ord + use<> {
    let depth = found.relative.iter().count();
    let parts = found.relative.iter().enumerate();
    parts
        .map(|(at, part)| (at + 1 < depth, locale_key(&part.to_string_lossy())))
        .collect::<Vec<_>>()
}

fn is_markdown(name: &OsStr) -> bool {
    Path::new(name).extension().is_some_and(|suffix| suffix.eq_ignore_ascii_case("md"))
}
