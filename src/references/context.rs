//! Where a document stands: which folders its paths may start from, and whose code it speaks of.

use std::path::{Path, PathBuf};

use crate::agents::SKILL_FILE;
use crate::vfs::paths::{
    ancestors, dot_folders, folder_of, is_within, joined, name_of, with_slashes,
};
use crate::workspace::is_for_copying;
use crate::workspace::{Document, Kind, Project};

use super::origin::{is_vendored, package_name};
use super::shapes::{has_file_extension, is_conventional, is_state_folder, is_well_known};
use super::wording::{Sentence, Stance};
use super::{FileReference, Form, folders_present};

const PROJECT_FILES: [&str; 4] = ["package.json", "pyproject.toml", "Cargo.toml", "go.mod"];

pub(crate) struct ResolveContext<'a> {
    pub project: &'a Project,
    pub document: &'a Document,
    pub skill: Option<&'a Path>,
    /// The folder that the model works in, then each above it up to the root.
    pub working: Vec<&'a Path>,
    /// False for a published skill or prompt, which speaks of the project that will install it.
    pub is_about_project: bool,
    is_template: bool,
}

impl<'a> ResolveContext<'a> {
    pub(crate) fn of(project: &'a Project, document: &'a Document) -> ResolveContext<'a> {
        let role = &document.role;
        let start = match role.kind {
            Kind::Instructions | Kind::Imported => document.folder(),
            _ => role.working_folder(project, &document.path),
        };
        let in_project = |folder: &&Path| is_within(folder, &project.root);
        let is_template = is_template(project, document);
        // A whole project for users to start from has its own scripts to be right about.
        let is_starter = is_template
            && role.kind == Kind::Instructions
            && is_among_templates(project, &document.path)
            && PROJECT_FILES.iter().any(|name| project.files.has_entry(start, name));
        let above = ancestors(start).take_while(in_project);
        let working: Vec<&Path> = above.take(if is_starter { 1 } else { usize::MAX }).collect();
        let is_installed = match role.kind {
            Kind::Instructions | Kind::Imported => true,
            Kind::Skill | Kind::Bundled => {
                let skill = role.skill_folder.as_deref();
                role.installed_in.is_some()
                    && !skill.is_some_and(|skill| is_vendored(project, start, skill))
            }
            _ => dot_folders(&document.path)
                .any(|folder| in_project(&folder) && folder != project.root),
        };
        ResolveContext {
            project,
            document,
            skill: role.skill_folder.as_deref(),
            is_about_project: is_installed && !working.is_empty() && (!is_template || is_starter),
            is_template,
            working,
        }
    }

    /// Whether it stands in a model for some other text.
    pub(super) fn is_sample(&self, to: &FileReference) -> bool {
        self.is_template || self.document.markdown().is_spilt(to.span.start) && !self.has_folder(to)
    }

    /// The folders that a path in the text is tried from, likeliest first.
    pub(crate) fn bases(&self) -> Vec<&'a Path> {
        let own = self.skill.into_iter().flat_map(|skill| [skill, self.document.folder()]);
        let above = ancestors(self.document.folder());
        let above = above.take_while(|folder| is_within(folder, &self.project.root));
        let mut bases = Vec::new();
        for base in
            own.chain(self.working.iter().copied()).chain(above).chain([self.document.folder()])
        {
            if bases.iter().all(|known: &&Path| known.as_os_str() != base.as_os_str()) {
                bases.push(base);
            }
        }
        bases
    }

    /// Whether the skill teaches how to write skills and their like, whose files it then makes up.
    pub(super) fn is_about_authoring(&self) -> bool {
        let name = self.skill.map_or("", name_of);
        let has = |stems: &[&str]| {
            name.split('-').any(|word| stems.iter().any(|stem| word.starts_with(stem)))
        };
        has(&["skill", "plugin", "hook", "command"])
            && has(&[
                "author",
                "build",
                "convention",
                "creat",
                "develop",
                "init",
                "structur",
                "writ",
            ])
    }

    /// What the sentence says of the thing that it is around.
    pub(super) fn stance(&self, sentence: &Sentence<'_>) -> Stance {
        if self.is_of_other_project(sentence) { Stance::Elsewhere } else { sentence.stance() }
    }

    /// A project's own text may call it by the name of its package, as it would another.
    pub(super) fn is_of_other_project(&self, sentence: &Sentence<'_>) -> bool {
        let is_own = |name: &str| package_name(self.project).is_some_and(|own| *own == *name);
        sentence.other_project().is_some_and(|name| !(self.is_about_project && is_own(name)))
    }

    /// As a skill's main script often is.
    pub(super) fn is_named_as_skill(&self, name: &str) -> bool {
        name.rsplit_once('.').zip(self.skill).is_some_and(|((stem, extension), skill)| {
            matches!(extension, "py" | "sh" | "js" | "mjs" | "ts")
                && stem.contains(['-', '_'])
                && stem.replace('_', "-") == name_of(skill)
        })
    }

    /// Whether `base` is the skill's folder, or the one in it that the document lies in.
    pub(crate) fn is_in_skill(&self, base: &Path) -> bool {
        self.skill.is_some_and(|skill| is_within(base, skill))
    }

    /// Whether `folder` is another skill, or another package than the one whose instructions these are.
    pub(super) fn is_peer(&self, folder: &Path) -> bool {
        let files = &self.project.files;
        let own = self.skill.unwrap_or(self.document.folder());
        let is_package = |at: &Path| PROJECT_FILES.iter().any(|name| files.has_entry(at, name));
        !is_within(folder, own)
            && !is_within(own, folder)
            && match self.skill {
                Some(_) => files.has_entry(folder, SKILL_FILE),
                None => is_package(own) && is_package(folder),
            }
    }

    /// Whether the skill or the plugin should bring the file, rather than the project.
    pub(crate) fn is_bundled(&self, to: &FileReference) -> bool {
        let path = &self.document.text()[to.span];
        match to.form {
            Form::AnchoredPath => !self.is_about_project || self.is_in_skill(&to.base),
            _ if !self.is_about_project => self.skill.is_some(),
            _ => {
                self.is_in_skill(&to.base)
                    && (is_conventional(path)
                        || to.form == Form::Link
                        || to.spelling.is_some()
                        || folders_present(self.project, &to.base, path) > 0)
            }
        }
    }

    /// Whether a clone may lack it, from any folder that it may start from.
    pub(super) fn is_ignored(&self, to: &FileReference) -> bool {
        let ResolveContext { project, document, is_about_project, .. } = *self;
        let path = &document.text()[to.span];
        let others = self.working.iter().filter(|_| is_about_project && to.form == Form::Path);
        let mut targets = others.map(|base| joined(base, path)).chain([to.target.clone()]);
        let is_ignored = |target: PathBuf| {
            project.is_ignored(&target)
                || project.is_in_submodule(&target)
                || !has_file_extension(path) && project.is_ignored(&target.join("any"))
        };
        path.split('/').any(|part| matches!(part, "node_modules" | ".git"))
            || targets.any(is_ignored) && !self.is_kept_though_ignored(to)
    }

    /// A skill that is in the project although git ignores it came with all its files.
    fn is_kept_though_ignored(&self, to: &FileReference) -> bool {
        self.is_in_skill(&to.base)
            && self.has_folder(to)
            && self.project.is_ignored(&self.document.path)
    }

    pub(super) fn has_folder(&self, to: &FileReference) -> bool {
        let folder = folder_of(&to.target);
        folder != to.base && self.project.files.exists(folder)
    }

    /// The folder to name `target` from in place of `to`: a working folder rather than `../`.
    pub(crate) fn base_for<'b>(&'b self, to: &'b FileReference, target: &Path) -> &'b Path {
        let is_guessed = to.form == Form::Path
            && (self.is_about_project || !self.is_in_skill(&to.base))
            && !self.document.text()[to.span].starts_with("..");
        let mut bases = [to.base.as_path()].into_iter().chain(self.working.iter().copied());
        bases.find(|base| is_guessed && is_within(target, base)).unwrap_or(&to.base)
    }

    /// The folder that `written` leads to from the first of `bases` that has it.
    pub(super) fn folder(&self, written: &str, bases: &[&Path]) -> Option<PathBuf> {
        let mut folders = bases.iter().map(|base| joined(base, written));
        folders.find(|folder| {
            is_within(folder, &self.project.root) && self.project.files.exists(folder)
        })
    }
}

/// Whether the document is a model for one to be written, so that its paths are examples too.
pub(crate) fn is_template(project: &Project, document: &Document) -> bool {
    match &document.role.skill_folder {
        Some(skill) => {
            let is_marked = |below: &Path| {
                let below = with_slashes(below).to_lowercase();
                ["template", "example", "sample", "assets/"].iter().any(|word| below.contains(word))
            };
            is_for_copying(name_of(skill))
                || document.kind() != Kind::Skill
                    && document.path.strip_prefix(skill).is_ok_and(is_marked)
        }
        None => {
            is_among_templates(project, &document.path)
                || is_manual_page(project, document)
                || is_stowed(project, document)
        }
    }
}

/// Whether it is an AGENTS.md deep in a hidden folder, which a tool has made and nobody works in.
fn is_stowed(project: &Project, document: &Document) -> bool {
    let is_tools = |at: &Path| is_state_folder(name_of(at)) && !is_within(&project.root, at);
    document.kind() == Kind::Instructions
        && name_of(&document.path) == "AGENTS.md"
        && dot_folders(document.folder()).any(is_tools)
}

/// Whether it is called AGENTS.md because it is about agents, among pages named in the same style.
fn is_manual_page(project: &Project, document: &Document) -> bool {
    let folder = document.folder();
    let is_page = |name: &str| {
        name.strip_suffix(".md").is_some_and(|stem| !stem.contains(char::is_lowercase))
            && !is_well_known(name)
    };
    let pages = || {
        let entries = project.files.entries(folder);
        entries.iter().filter(|entry| entry.name.to_str().is_some_and(is_page)).count()
    };
    name_of(&document.path) == "AGENTS.md"
        && folder.strip_prefix(&project.root).is_ok_and(|inside| inside.starts_with("docs"))
        && pages() >= 3
}

/// Whether the project keeps the file to hand it out, and not for its own agents.
pub(crate) fn is_among_templates(project: &Project, path: &Path) -> bool {
    let inside = path.strip_prefix(&project.root).into_iter().flatten();
    inside.filter_map(|part| part.to_str()).any(is_for_copying)
}

/// Whether the file tells how things were, so that old names in it are right.
pub(crate) fn is_history(path: &Path) -> bool {
    let stem =
        name_of(path).split('.').next().unwrap_or_default().to_lowercase().replace(['-', '_'], "");
    stem.starts_with("changelog")
        || matches!(stem.as_str(), "changes" | "history" | "news" | "releases" | "releasenotes")
}
