//! Where a document stands: which folders its paths may start from, and whose code it speaks of.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::extract::Start;
use super::extract::commands::{self, Step};
use super::resolve::folders_present;
use super::shapes::{has_file_extension, is_conventional, is_state_folder, is_well_known};
use super::{FileReference, Form};
use crate::agents::SKILL_FILE;
use crate::syntax::Span;
use crate::syntax::words::words;
use crate::vfs::Bases;
use crate::vfs::generated::NEVER_SEARCHED;
use crate::vfs::paths::{
    ancestors, dot_folders, folder_of, is_within, joined, name_of, with_slashes,
};
use crate::workspace::{Document, Kind, MOST_NAMESAKES, Project, is_for_copying};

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
    bases: OnceCell<Bases<'a>>,
    steps: OnceCell<Vec<Step>>,
    words: OnceCell<FxHashSet<&'a str>>,
    sets_skill_dir: OnceCell<bool>,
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
        let is_installed = match (role.kind, role.skill_folder.as_deref()) {
            // The user's own files are read in every project.
            _ if document.is_personal() => false,
            (Kind::Instructions | Kind::Imported, _) => true,
            (Kind::Skill | Kind::Bundled, Some(skill)) => {
                role.installed_in.is_some() && !project.has_installed(start, name_of(skill))
            }
            (kind, _) if kind.facts().is_manifest => false,
            // The user's own settings serve every project.
            (kind, _) if !kind.is_markdown() && document.is_personal() => false,
            (kind, _)
                if !kind.is_markdown()
                    && role.plugin.is_none()
                    && document.folder() == project.root =>
            {
                true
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
            bases: OnceCell::new(),
            steps: OnceCell::new(),
            words: OnceCell::new(),
            sets_skill_dir: OnceCell::new(),
        }
    }

    pub(super) fn steps(&self) -> &[Step] {
        self.steps.get_or_init(|| commands::steps(self))
    }

    pub(super) fn sets_skill_dir(&self) -> bool {
        *self.sets_skill_dir.get_or_init(|| self.document.text().contains("SKILL_DIR="))
    }

    /// Whether it stands in a model for some other text.
    pub(super) fn is_sample(&self, span: Span) -> bool {
        self.is_template || self.document.markdown().is_in_sample(span.start)
    }

    /// The folders that a path in the text is tried from, likeliest first.
    pub(crate) fn bases(&self) -> impl Iterator<Item = &'a Path> {
        self.listed_bases().all()
    }

    fn listed_bases(&self) -> &Bases<'a> {
        self.bases.get_or_init(|| {
            let folder = self.document.folder();
            let own = self.skill.into_iter().flat_map(|skill| [skill, folder]);
            let above =
                ancestors(folder).take_while(|folder| is_within(folder, &self.project.root));
            let mut seen = FxHashSet::default();
            let all = own.chain(self.working.iter().copied()).chain(above).chain([folder]);
            let all = all.chain(self.document.linked_folder(self.project));
            Bases::new(&self.project.files, all.filter(|base| seen.insert(base.as_os_str())))
        })
    }

    /// The folders that a path with this start is tried from.
    pub(super) fn all_bases_for<'b>(
        &'b self,
        start: &'b Start<'_>,
    ) -> impl Iterator<Item = &'b Path> {
        start
            .folder()
            .into_iter()
            .chain(self.bases().filter(|_| !start.is_fixed()).map(|base| base as &Path))
    }

    /// Likewise, without those bases that lack even the first part of `path`.
    pub(super) fn bases_for<'b>(
        &'b self,
        start: &'b Start<'_>,
        path: &str,
    ) -> impl Iterator<Item = &'b Path> + use<'a, 'b> {
        let others = (!start.is_fixed()).then(|| self.listed_bases().that_may_have(path));
        start.folder().into_iter().chain(others.into_iter().flatten().map(|base| base as &Path))
    }

    pub(super) fn has(&self, start: &Start<'_>, path: &str) -> bool {
        self.bases_for(start, path).any(|base| self.project.files.exists(&joined(base, path)))
    }

    pub(super) fn has_file(&self, start: &Start<'_>, path: &str) -> bool {
        self.bases_for(start, path).any(|base| self.project.files.is_file(&joined(base, path)))
    }

    /// The length of `path` up to the first name that has a wildcard and is no real one, as `[id]` may be.
    pub(super) fn end_of_real_part(
        &self,
        start: &Start<'_>,
        path: &str,
        wildcards: &[char],
    ) -> Option<usize> {
        let mut names = path.split('/').map(|name| Span::of(path, name));
        let pattern = names
            .find(|&name| path[name].contains(wildcards) && !self.has(start, &path[..name.end]));
        Some(pattern.map_or(path.len(), |name| name.start)).filter(|&end| end > 0)
    }

    /// The folder or file that `written` leads to from the first of `bases` that has it.
    pub(super) fn folder<'b>(
        &self,
        written: &str,
        bases: impl IntoIterator<Item = &'b Path>,
    ) -> Option<PathBuf> {
        let mut folders = bases.into_iter().map(|base| joined(base, written));
        folders.find(|folder| {
            is_within(folder, &self.project.root) && self.project.files.exists(folder)
        })
    }

    /// Whether `base` is the skill's folder, or the one in it that the document lies in.
    pub(crate) fn is_in_skill(&self, base: &Path) -> bool {
        self.skill.is_some_and(|skill| is_within(base, skill))
    }

    /// Whether the text speaks of the files in `base`, and not of those of whoever installs it.
    pub(crate) fn is_own(&self, base: &Path) -> bool {
        self.is_about_project || self.is_in_skill(base)
    }

    /// Whether the path goes through the folder of some skill, which a published text may mean too.
    pub(super) fn leads_into_skill(&self, to: &FileReference) -> bool {
        let mut folders =
            ancestors(&to.target).take_while(|at| is_within(at, &to.base) && *at != to.base);
        let path = &self.document.text()[to.span];
        // A first folder may have a skill's name by chance.
        (to.exists || path.starts_with("../") || path.contains("skills/"))
            && folders.any(|folder| self.project.files.has_entry(folder, SKILL_FILE))
    }

    pub(super) fn is_in_other_skill(&self, path: &Path) -> bool {
        self.skill.is_some() && self.other_skill_of(path).is_some()
    }

    /// Whether another skill has a file at `path`, and the text names that skill.
    pub(super) fn is_in_named_skill(&self, path: &str) -> bool {
        let ResolveContext { project, document, .. } = *self;
        let Some(own) = self.skill.map(name_of).filter(|_| path.contains('/')) else {
            return false;
        };
        let is_named = |name: &str| {
            let text = document.text();
            let all = || words(text, Span::at(0, text.len())).map(|word| &text[word]).collect();
            name != own && self.words.get_or_init(all).contains(name)
        };
        let all = project.files_ending_in(&project.root, Path::new(path.trim_start_matches("./")));
        all.iter()
            .take(MOST_NAMESAKES)
            .filter_map(|found| self.other_skill_of(found))
            .map(name_of)
            .any(is_named)
    }

    fn other_skill_of<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        let mut folders =
            ancestors(folder_of(path)).take_while(|at| !is_within(&self.document.path, at));
        folders.find(|folder| self.project.files.has_entry(folder, SKILL_FILE))
    }

    /// Whether these are the instructions of one package among others.
    pub(super) fn is_in_package(&self) -> bool {
        let folder = self.document.folder();
        folder != self.project.root
            && PROJECT_FILES.iter().any(|name| self.project.files.has_entry(folder, name))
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
                        || to.matched != super::Match::Missing
                        || to.holder == super::Holder::Tree
                        || to.spelling.is_some()
                        || folders_present(self.project, &to.base, path) > 0)
            }
        }
    }

    /// Whether a clone may lack it, from any folder that it may start from.
    pub(super) fn is_ignored(&self, to: &FileReference) -> bool {
        let ResolveContext { project, document, is_about_project, .. } = *self;
        let path = &document.text()[to.span];
        let is_guessed =
            is_about_project && to.form == Form::Path && to.matched == super::Match::Missing;
        let others = self.working.iter().filter(|_| is_guessed).map(|base| joined(base, path));
        let is_ignored = |target: PathBuf| {
            project.is_ignored(&target)
                || project.is_in_submodule(&target)
                || !has_file_extension(path) && project.is_ignored(&target.join("any"))
        };
        // A skill that is in the project although git ignores it came with all its files.
        let is_kept = || self.is_in_skill(&to.base) && project.is_ignored(&document.path);
        path.split('/').any(|part| NEVER_SEARCHED.contains(&part))
            || others.chain([to.target.clone()]).any(is_ignored) && !is_kept()
    }

    /// The folder to name `target` from in place of `to`: a working folder rather than `../`.
    pub(crate) fn base_for<'b>(&'b self, to: &'b FileReference, target: &Path) -> &'b Path {
        let is_guessed = to.form == Form::Path
            && to.holder != super::Holder::Tree
            && (self.is_about_project || !self.is_in_skill(&to.base))
            && !self.document.text()[to.span].starts_with("..");
        let mut bases = [to.base.as_path()].into_iter().chain(self.working.iter().copied());
        bases.find(|base| is_guessed && is_within(target, base)).unwrap_or(&to.base)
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
            document.kind() != Kind::Skill && document.path.strip_prefix(skill).is_ok_and(is_marked)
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
