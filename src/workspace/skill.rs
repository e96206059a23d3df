use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::sync::Arc;

use super::{Document, FileRole, Project};
use crate::agents::{Kind, Targets};
use crate::syntax::text::one_line;
use crate::vfs::paths::{folder_of, key, name_of};
use crate::vfs::{SharedPath, Snapshot};

/// What the rest of a project needs to know about a skill, as its author wrote it.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Skill {
    pub path: SharedPath,
    /// The `name` field, or else the folder's name.
    pub name: String,
    /// On one line.
    pub description: String,
    pub short_description: Option<String>,
    /// Whether only the user may start it.
    pub manual_only: bool,
}

impl Hash for Skill {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Skill { path, name, description, short_description, manual_only } = self;
        (key(path), name, description, short_description, manual_only).hash(state);
    }
}

impl Skill {
    /// What a new skill's description starts with, until its author replaces it.
    pub(crate) const PLACEHOLDER: &str = "What it does";

    /// The one at `path`, if that can be read.
    pub(crate) fn at(project: &Project, path: &Path) -> Option<Arc<Skill>> {
        project.cached_for(path, |project, path| {
            Some(Arc::new(Skill::of(&project.files, &read(project, path)?)))
        })
    }

    pub(crate) fn of(files: &Snapshot, document: &Document) -> Skill {
        let short = document
            .field("metadata")
            .and_then(|metadata| metadata.value.get("short-description")?.text());
        let mut models = Targets::MODELLED.models();
        Skill {
            path: files.shared(&document.path),
            name: one_line(document.field_text("name").unwrap_or(document.folder_name())),
            description: one_line(document.field_text("description").unwrap_or_default()),
            short_description: short.map(one_line).filter(|short| !short.is_empty()),
            manual_only: document.is_manual_only()
                || models.any(|(_, model)| {
                    model.withheld_by_bundled_file(files, document.folder()).is_some()
                }),
        }
    }

    /// Its name, and its folder's if that differs.
    pub(crate) fn names(&self) -> Vec<&str> {
        let folder =
            Some(self.folder_name()).filter(|&folder| folder != self.name && !folder.is_empty());
        [self.name.as_str()].into_iter().chain(folder).collect()
    }

    pub(crate) fn folder(&self) -> &Path {
        folder_of(&self.path)
    }

    pub(crate) fn folder_name(&self) -> &str {
        name_of(self.folder())
    }

    /// The same for two copies of a body, though each has its own spacing, names its own folder,
    /// calls skills with its agent's `/` or `$`, and escapes a `$` only if its agent needs that.
    pub(crate) fn body_digest(&self, project: &Project) -> u64 {
        project.cached_for(&self.path, |project, path| {
            let mut hasher = DefaultHasher::new();
            if let Some(document) = read(project, path) {
                let body = document.text()[document.body_start()..].replace("\\$", "$");
                let body = without_folders_above(&body.replace('$', "/"), name_of(folder_of(path)));
                body.split_whitespace().for_each(|word| word.hash(&mut hasher));
            }
            hasher.finish()
        })
    }

    /// Whether two skills of one name are versions of one skill, and not just namesakes.
    pub(crate) fn resembles(&self, project: &Project, other: &Skill) -> bool {
        /// The share of letter pairs that two descriptions of one skill have in common.
        const ALIKE: f64 = 0.6;
        strsim::sorensen_dice(&self.description, &other.description) >= ALIKE
            || self.body_digest(project) == other.body_digest(project)
    }

    /// The line that stands for it in a plain listing.
    pub(crate) fn listing_line(&self) -> String {
        format!("- {}: {}", self.name, self.description)
    }
}

impl Project {
    /// The other copies of a skill in one working folder that say the same as it does. Agents get
    /// different versions if an edit changes only one of them.
    pub(crate) fn mirrors_in_step<'a>(
        &'a self,
        skill: &'a Skill,
    ) -> impl Iterator<Item = &'a Arc<Skill>> {
        let are_mirrors = move |copy: &Skill| {
            let (one, other) = (self.index.file(&skill.path)?, self.index.file(&copy.path)?);
            let [a, b] = [one, other].map(|file| file.role.working_folder(self, &file.path));
            Some(a == b && one.role.installed_in != other.role.installed_in)
        };
        self.index.skills_named(&skill.name).iter().filter(move |copy| {
            are_mirrors(copy) == Some(true)
                && self.files.real_path(&copy.path) != self.files.real_path(&skill.path)
                && (&copy.name, &copy.description) == (&skill.name, &skill.description)
                && copy.body_digest(self) == skill.body_digest(self)
        })
    }
}

/// `text` with each path that leads through the folder `name` starting there.
fn without_folders_above(text: &str, name: &str) -> String {
    let (step, is_in_path) =
        (format!("/{name}"), |c: char| c.is_alphanumeric() || "./-_".contains(c));
    let shortened = |part| match str::strip_suffix(part, &step) {
        Some(before) => [before.trim_end_matches(is_in_path), name],
        None => [part, ""],
    };
    text.split_inclusive(&step).flat_map(shortened).collect()
}

fn read(project: &Project, path: &Path) -> Option<Document> {
    let role = FileRole::plain(Kind::Skill, Targets::NONE);
    Some(Document::new(path, role, project.files.read(path).ok()?))
}
