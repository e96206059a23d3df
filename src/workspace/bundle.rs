//! What a skill's folder holds, at any depth.

use std::path::Path;
use std::sync::Arc;

use super::Project;
use super::walk::NEVER_SEARCHED;
use crate::vfs::Node;
use crate::vfs::paths::{child, has_extension, is_markdown};

/// A document of more bytes than this has something in it.
const LARGEST_BLANK: u64 = 256;

#[derive(Default, PartialEq)]
pub(crate) struct Bundle {
    /// Of its files, each once.
    extensions: Vec<Box<str>>,
    pub has_blank_document: bool,
}

impl Project {
    pub(crate) fn bundle(&self, skill: &Path) -> Arc<Bundle> {
        self.cached_for(skill, |project, skill| {
            let (mut bundle, mut folders) = (Bundle::default(), vec![skill.to_path_buf()]);
            while let Some(folder) = folders.pop() {
                for (name, node) in project.files.nodes(&folder).iter() {
                    let path = child(&folder, name);
                    if *node != Node::Folder {
                        bundle.has_blank_document |= project.is_blank_document(&path);
                        bundle.extensions.extend(name.to_str().and_then(extension).map(Box::from));
                    } else if NEVER_SEARCHED.iter().all(|it| name != it)
                        && !project.is_ignored(&path)
                    {
                        folders.push(path);
                    }
                }
            }
            bundle.extensions.sort_unstable();
            bundle.extensions.dedup();
            bundle.extensions.shrink_to_fit();
            Arc::new(bundle)
        })
    }

    pub(crate) fn is_blank_document(&self, path: &Path) -> bool {
        (is_markdown(path) || has_extension(path, &["txt"]))
            && self.files.size(path).is_ok_and(|size| size <= LARGEST_BLANK)
            && self.files.read(path).is_ok_and(|source| source.text().trim().is_empty())
    }
}

impl Bundle {
    /// Whether it has a file with the extension of this name.
    pub(crate) fn has_like(&self, name: &str) -> bool {
        extension(name)
            .is_some_and(|own| self.extensions.binary_search_by(|it| (**it).cmp(own)).is_ok())
    }
}

fn extension(name: &str) -> Option<&str> {
    name.rsplit_once('.').map(|(_, extension)| extension)
}
