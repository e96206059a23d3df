//! What the files of a pack hold that a reader of its pages would not see.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Pack;
use crate::agents::Targets;
use crate::impact::{Change, Direction, Section, Subject, lines};
use crate::syntax::text::one_line;
use crate::syntax::{LineIndex, Markdown, hidden};
use crate::vfs::generated::PACKAGES;
use crate::vfs::paths::{has_extension, is_markdown, name_of};
use crate::vfs::{Node, REPOSITORY_MARKER};

const PROGRAMS: [&str; 29] = [
    "applescript",
    "bash",
    "bat",
    "cjs",
    "cmd",
    "dll",
    "dxt",
    "dylib",
    "exe",
    "fish",
    "jar",
    "js",
    "lua",
    "mcpb",
    "mjs",
    "mts",
    "node",
    "php",
    "pl",
    "ps1",
    "py",
    "pyc",
    "rb",
    "sh",
    "so",
    "ts",
    "vbs",
    "wasm",
    "zsh",
];

pub(super) fn programs_and_links(pack: &Pack) -> Vec<Change> {
    let (project, files) = (&pack.project, &pack.project.files);
    let plugins = pack.plugins.iter().map(|(_, plugin)| plugin.root.as_path());
    let change = |section, subject, path: &Path, detail: &str| {
        Change::new(section, subject, Direction::Added, &project.show(path), path, Targets::NONE)
            .saying(detail)
    };
    let mut changes = Vec::new();
    for (path, node) in below(pack, plugins.chain(pack.skill_folders())) {
        let program = |detail| change(Section::Programs, Subject::Executable, &path, detail);
        changes.extend(match node {
            Node::Folder => Some(program("packages, which are not listed one by one")),
            Node::File => kind_of_program(pack, &path).map(program),
            Node::Link | Node::Special => None,
        });
    }
    // A skill that is such a link was never found, so the whole folder is searched.
    let links = below(pack, [project.root.as_path()]).into_iter();
    let broken = links.filter(|(path, node)| *node == Node::Link && !files.exists(path));
    let detail = "leads out of the folder or nowhere, and was not followed";
    changes.extend(
        broken.map(|(path, _)| change(Section::NotInspected, Subject::Link, &path, detail)),
    );
    changes
}

/// In what is sent to a model, and in the Markdown that a skill bundles for it to read.
pub(super) fn hidden_text(pack: &Pack) -> Vec<Change> {
    let bundled = below(pack, pack.skill_folders()).into_iter().map(|(path, _)| path);
    let paths = pack.texts.iter().cloned().chain(bundled.filter(|path| is_markdown(path)));
    let real: BTreeSet<PathBuf> = paths.map(|path| pack.project.files.real_path(&path)).collect();
    let mut changes = Vec::new();
    for path in real.iter().filter(|path| path.starts_with(&pack.project.root)) {
        let Ok(source) = pack.project.files.read(path) else { continue };
        let (text, index) = (source.text(), LineIndex::new(source.text()));
        let may_have_comments =
            is_markdown(path) && (text.contains("<!--") || text.contains("]: "));
        let page = may_have_comments.then(|| Markdown::parse(text, lines::body_start(text)));
        let comments = page.iter().flat_map(|page| hidden::comments(text, page));
        let comments =
            comments.map(|span| (span, "comment", format!("`{}`", one_line(&text[span]))));
        let invisible = hidden::invisible(text).map(|(span, what)| (span, "characters", what));
        changes.extend(comments.chain(invisible).map(|(span, name, detail)| {
            Change {
                line: lines::number_at(&index, span),
                ..Change::new(
                    Section::HiddenText,
                    Subject::HiddenText,
                    Direction::Added,
                    name,
                    path,
                    Targets::NONE,
                )
                .saying(detail)
            }
        }));
    }
    changes
}

fn kind_of_program(pack: &Pack, path: &Path) -> Option<&'static str> {
    if path.extension().is_some() {
        return has_extension(path, &PROGRAMS).then_some("");
    }
    match pack.project.files.read(path) {
        Ok(source) if source.text().starts_with("#!") => Some(""),
        Ok(source) => {
            (source.text().contains('\0') && !name_of(path).starts_with('.')).then_some("binary")
        }
        Err(_) => Some("too large to read"),
    }
}

/// Everything in these folders but other folders, whatever `.gitignore` says. A folder of packages
/// is given in place of what it holds.
fn below<'a>(pack: &Pack, folders: impl IntoIterator<Item = &'a Path>) -> Vec<(PathBuf, Node)> {
    let files = &pack.project.files;
    let mut pending: Vec<PathBuf> = folders.into_iter().map(Path::to_owned).collect();
    let (mut found, mut seen) = (Vec::new(), BTreeSet::new());
    while let Some(folder) = pending.pop().map(|folder| files.real_path(&folder)) {
        if !seen.insert(folder.clone()) {
            continue;
        }
        for (name, node) in
            files.nodes(&folder).iter().filter(|(name, _)| name != REPOSITORY_MARKER)
        {
            let path = folder.join(name);
            match node {
                _ if name != PACKAGES && files.is_folder(&path) => pending.push(path),
                _ => found.push((path, *node)),
            }
        }
    }
    found
}
