//! Finds what the walk passes by and may still name a skill: code, and what git ignores.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::agents::is_agent_folder;
use crate::ide::distinct_files;
use crate::vfs::generated::PACKAGES;
use crate::vfs::paths::{dot_folders, has_extension, is_markdown, name_of};
use crate::vfs::{IGNORE_FILE, Node, REPOSITORY_MARKER, SharedPath};
use crate::workspace::Project;

/// They hold no path, and can be most of a repository's bytes.
const BINARY: [&str; 16] = [
    "gif", "gz", "ico", "jpeg", "jpg", "mov", "mp3", "mp4", "otf", "pdf", "png", "ttf", "webp",
    "woff", "woff2", "zip",
];

pub(super) struct Searched {
    /// Every text file but the walk's Markdown, once however it is linked.
    pub files: Vec<PathBuf>,
    /// Every link, ignored or not.
    pub links: Vec<PathBuf>,
}

/// Of the folders that git ignores, only those of agents are searched.
pub(super) fn search(project: &Project) -> Searched {
    let walk = project.index.walk();
    let mut files = distinct_files(project, |path| !is_markdown(path));
    let mut links: Vec<PathBuf> = walk.links.iter().map(|link| link.to_path_buf()).collect();
    let walked: FxHashSet<&Path> = walk.links.iter().map(SharedPath::as_path).collect();
    let is_direct = |folder: &&SharedPath| !folder.ancestors().any(|part| walked.contains(part));
    let mut folders: Vec<PathBuf> =
        walk.folders.iter().filter(is_direct).map(|folder| folder.to_path_buf()).collect();
    while let Some(folder) = folders.pop() {
        for (name, node) in &*project.files.nodes(&folder) {
            let path = folder.join(name);
            match node {
                Node::Folder if !walk.has_folder(&path) && is_private_to_agents(project, &path) => {
                    folders.push(path);
                }
                Node::Link if !walked.contains(&*path) => links.push(path),
                Node::File if !walk.has_file(&path) && is_searched(project, &path) => {
                    files.push(path);
                }
                _ => {}
            }
        }
    }
    files.retain(|path| !has_extension(path, &BINARY));
    files.sort_unstable();
    Searched { files, links }
}

fn is_searched(project: &Project, path: &Path) -> bool {
    ![IGNORE_FILE, REPOSITORY_MARKER].contains(&name_of(path)) && !project.is_excluded(path, false)
}

fn is_private_to_agents(project: &Project, folder: &Path) -> bool {
    let above = dot_folders(folder).take_while(|above| above.starts_with(&project.root));
    above.chain([folder]).any(|at| at != project.root && is_agent_folder(name_of(at)))
        && name_of(folder) != PACKAGES
        && project.is_ignored(folder)
        && !project.is_excluded(folder, true)
        && !project.files.has_entry(folder, REPOSITORY_MARKER)
}
