use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::paths::{folder_of, name_of};
use super::{Document, Project};
use crate::agents::{Files, codex};
use crate::syntax::text::one_line;

/// What the rest of a project needs to know about a skill, as its author wrote it.
#[derive(Debug)]
pub struct Skill {
    pub path: PathBuf,
    /// The `name` field, or else the folder's name.
    pub name: String,
    /// On one line.
    pub description: String,
    pub short_description: Option<String>,
    /// Whether only the user may start it.
    pub manual_only: bool,
    body_digest: OnceLock<u64>,
}

impl Skill {
    pub fn of(files: &dyn Files, document: &Document) -> Skill {
        let short = document
            .field("metadata")
            .and_then(|metadata| metadata.value.get("short-description")?.text());

        let policy = || files.read(&document.folder().join(codex::POLICY_FILE)).ok();
        Skill {
            path: document.path.clone(),
            name: one_line(document.field_text("name").unwrap_or(document.folder_name())),
            description: one_line(document.field_text("description").unwrap_or_default()),
            short_description: short.map(one_line).filter(|short| !short.is_empty()),
            body_digest: OnceLock::new(),
            manual_only: document.is_manual_only()
                || policy().is_some_and(|policy| codex::unlisted_by_policy(&policy).is_some()),
        }
    }

    /// Its name, and its folder's if that differs.
    pub fn names(&self) -> Vec<&str> {
        let folder =
            Some(self.folder_name()).filter(|&folder| folder != self.name && !folder.is_empty());
        [self.name.as_str()].into_iter().chain(folder).collect()
    }

    /// Whether the rest of the project sees no difference between the two.
    pub fn is_summarised_like(&self, other: &Skill) -> bool {
        (&self.name, &self.description, &self.short_description, self.manual_only)
            == (&other.name, &other.description, &other.short_description, other.manual_only)
    }

    pub fn folder(&self) -> &Path {
        folder_of(&self.path)
    }

    pub fn folder_name(&self) -> &str {
        name_of(self.folder())
    }

    /// The same for two copies of a body, though each has its own spacing and names its own folder.
    pub fn body_digest(&self, project: &Project) -> u64 {
        *self.body_digest.get_or_init(|| {
            let mut hasher = DefaultHasher::new();
            if let Some(document) = project.document(&self.path) {
                let body = document.text()[document.body_start()..]
                    .replace(&project.show(self.folder()), "");
                body.split_whitespace().for_each(|word| word.hash(&mut hasher));
            }
            hasher.finish()
        })
    }

    /// The line that stands for it in a plain listing.
    pub fn listing_line(&self) -> String {
        format!("- {}: {}", self.name, self.description)
    }
}
