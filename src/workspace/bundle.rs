//! What a skill's folder holds, at any depth.

use std::path::Path;

use super::Project;
use crate::vfs::Node;
use crate::vfs::generated::NEVER_SEARCHED;
use crate::vfs::paths::{child, has_extension, is_markdown};

/// A document of more bytes than this has something in it.
const LARGEST_BLANK: u64 = 256;

impl Project {
    pub(crate) fn has_blank_document(&self, skill: &Path) -> bool {
        self.cached_for(skill, |project, skill| {
            let mut folders = vec![skill.to_path_buf()];
            while let Some(folder) = folders.pop() {
                for (name, node) in project.files.nodes(&folder).iter() {
                    let path = child(&folder, name);
                    if *node != Node::Folder && project.is_blank_document(&path) {
                        return true;
                    }
                    if *node == Node::Folder
                        && NEVER_SEARCHED.iter().all(|it| name != it)
                        && !project.is_ignored(&path)
                    {
                        folders.push(path);
                    }
                }
            }
            false
        })
    }

    pub(crate) fn is_blank_document(&self, path: &Path) -> bool {
        (is_markdown(path) || has_extension(path, &["txt"]))
            && self.files.size(path).is_ok_and(|size| size <= LARGEST_BLANK)
            && self.files.read(path).is_ok_and(|source| source.text().trim().is_empty())
    }
}
