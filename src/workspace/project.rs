use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::paths::{OwnedKey, folder_of, is_within, key, name_of, relative};
use super::{Config, Document, FileSystem, Index, Kind, Place, Skill, Walk};
use crate::agents::{
    Environment, Figures, Files, Length, Model, SKILL_FILE, Target, Targets, codex, spec,
};
use crate::syntax::{Frontmatter, json};

const PLUGIN_FOLDER: &str = ".claude-plugin";

/// A snapshot of a project. After a change, a new one is made from it with [`Project::updated`].
pub struct Project {
    pub root: PathBuf,
    pub config: Arc<Config>,
    pub files: Arc<FileSystem>,
    /// Empty until the project has been walked.
    pub index: Index,
    pub is_indexed: bool,
    pub agents_in_use: Targets,
    /// The agents for which the project is packaged as a plugin or an extension.
    pub(super) agents_with_manifest: Targets,
    plugins: Memo<OwnedKey, Option<PathBuf>>,
    plugin_names: Memo<OwnedKey, String>,
    figures: Memo<(Target, OwnedKey), Figures>,
    tokens: Memo<PathBuf, Option<usize>>,
}

impl Project {
    /// A project that can judge one file at a time. It reads next to nothing.
    pub fn new(root: &Path, config: Arc<Config>, files: Arc<FileSystem>) -> Project {
        let with_trace = |counts: fn(&str) -> bool| {
            let has = |target: &Target| {
                target.traces().iter().any(|trace| counts(trace) && files.exists(&root.join(trace)))
            };
            Target::ALL.into_iter().filter(has).collect()
        };
        Project {
            root: root.to_owned(),
            agents_in_use: with_trace(|_| true),
            agents_with_manifest: with_trace(|trace| {
                trace.contains("-plugin") || trace.contains("-extension")
            }),
            config,
            files,
            index: Index::default(),
            is_indexed: false,
            plugins: Memo::default(),
            plugin_names: Memo::default(),
            figures: Memo::default(),
            tokens: Memo::default(),
        }
    }

    /// This project with everything at or under `paths` indexed.
    pub fn indexed(&self, paths: &[PathBuf]) -> Project {
        self.updated(Arc::new(Walk::of(self, paths)), std::slice::from_ref(&self.root))
    }

    /// A new snapshot in which only the skills at or under `changed` are read again.
    pub fn updated(&self, walk: Arc<Walk>, changed: &[PathBuf]) -> Project {
        let changed: FxHashSet<&Path> = changed.iter().map(PathBuf::as_path).collect();
        let known = |path: &Path| {
            let file = self.index.file(path)?;
            let policy = path.with_file_name(codex::POLICY_FILE);
            let sources = [path, &policy].into_iter().chain(file.alias_of.as_deref());
            let is_current =
                !sources.flat_map(Path::ancestors).any(|source| changed.contains(source));
            file.skill.clone().filter(|_| is_current)
        };
        let mut project =
            Project::new(&self.root, Arc::clone(&self.config), Arc::clone(&self.files));
        project.learn_plugins(&walk);
        project.index = Index::new(&project, walk, &known);
        project.is_indexed = true;
        project
    }

    /// Everyone for whom some file of the project is judged.
    pub fn targets(&self) -> Targets {
        self.index.files().iter().fold(Targets::NONE, |all, file| all.and(file.place.targets))
    }

    /// `None` for a file that no agent reads.
    pub fn place(&self, path: &Path) -> Option<Place> {
        let indexed = self.index.file(path).map(|file| file.place.clone());
        indexed.or_else(|| Place::of(self, path, &|folder| self.has_skill(folder)))
    }

    /// An agent file that can be read.
    pub fn document(&self, path: &Path) -> Option<Document> {
        Some(Document::new(path, self.place(path)?, self.files.read(path).ok()?))
    }

    /// Any text file. One that no agent reads is taken for plain Markdown.
    pub fn any_document(&self, path: &Path) -> io::Result<Document> {
        Ok(Document::new(path, self.any_place(path), self.files.read(path)?))
    }

    /// Any text file, which is parsed only if its text `is_wanted`.
    pub fn document_if(
        &self,
        path: &Path,
        is_wanted: impl FnOnce(&str) -> bool,
    ) -> Option<Document> {
        let source = self.files.read(path).ok().filter(|source| is_wanted(source.text()))?;
        Some(Document::new(path, self.any_place(path), source))
    }

    fn any_place(&self, path: &Path) -> Place {
        self.place(path).unwrap_or_else(|| Place::plain(Kind::Imported, Targets::NONE))
    }

    /// The skills at or under a folder, which may lie outside the project.
    pub fn skills_under(&self, folder: &Path) -> Vec<Arc<Skill>> {
        let inside = |index: &Index| -> Vec<Arc<Skill>> {
            let files = index.files().iter().filter(|file| file.path.starts_with(folder));
            let once = files.filter(|file| {
                !file.alias_of.as_ref().is_some_and(|primary| primary.starts_with(folder))
            });
            once.filter_map(|file| file.skill.clone()).collect()
        };
        let walk = &self.index.walk;
        if walk.roots.iter().any(|root| folder.starts_with(root))
            && walk.folders.iter().any(|walked| walked == folder)
        {
            inside(&self.index)
        } else {
            inside(&self.indexed(&[folder.to_owned()]).index)
        }
    }

    /// What `agent` finds when it is started in `cwd` on a machine that has only this project.
    pub fn environment<'a>(&'a self, agent: Target, cwd: &'a Path) -> Environment<'a> {
        let root = if cwd.starts_with(&self.root) { &self.root } else { cwd };
        Environment::in_project(&*self.files, root, cwd, self.config.overrides_for(agent))
    }

    /// The figures that apply to a document, after the agent's settings and ours.
    pub fn figures(&self, agent: Target, model: &dyn Model, document: &Document) -> Figures {
        let cwd = document.place.working_folder(self, &document.path);
        self.figures
            .get((agent, key(cwd).to_owned()), || model.configured(&self.environment(agent, cwd)))
    }

    /// The listed text against each limit that applies to it.
    pub fn description_lengths(&self, document: &Document) -> Vec<(Target, Length)> {
        let Some(description) =
            document.field_text("description").filter(|_| document.kind().is_invocable())
        else {
            return Vec::new();
        };
        let when_to_use = document.field_text("when_to_use");
        let measure = |(agent, model): (Target, &dyn Model)| {
            Some((
                agent,
                model.measure(description, when_to_use, &self.figures(agent, model, document))?,
            ))
        };
        let standard =
            (document.kind() == Kind::Skill).then(|| (Target::Spec, spec::measure(description)));
        standard.into_iter().chain(document.place.targets.models().filter_map(measure)).collect()
    }

    /// The agents that follow the `@` imports of a file that they load at start-up.
    pub fn importers(&self, path: &Path, place: &Place) -> Targets {
        let importers = place.targets.among(Targets::of(&[Target::ClaudeCode, Target::Gemini]));
        let is_hidden = || {
            let claude = path.with_file_name("CLAUDE.md");
            self.files.is_file(&claude)
                && self.files.real_path(&claude) != self.files.real_path(path)
        };
        match place.kind {
            Kind::Instructions if name_of(path) == "AGENTS.md" && is_hidden() => {
                importers.without(Target::ClaudeCode)
            }
            Kind::Instructions | Kind::ClaudeRule => importers,
            _ => Targets::NONE,
        }
    }

    /// A text file's tokens.
    pub fn tokens_of(&self, path: &Path) -> Option<usize> {
        let count = || {
            let source =
                self.files.read(path).ok().filter(|source| !source.text().contains('\0'))?;
            Some(self.config.tokenizer.count(source.text()))
        };
        if self.files.buffer(path).is_some() {
            count()
        } else {
            self.tokens.get(path.to_owned(), count)
        }
    }

    /// The name that prefixes a plugin's skills.
    pub fn plugin_name(&self, plugin: &Path) -> String {
        self.plugin_names.get(key(plugin).to_owned(), || {
            let manifest = self.files.read(&plugin.join(".claude-plugin/plugin.json")).ok();
            let root = manifest.and_then(|manifest| json::parse(manifest.text()).root);
            root.as_ref()
                .and_then(|root| root.get("name")?.text())
                .unwrap_or(name_of(plugin))
                .to_owned()
        })
    }

    /// `path` from the root, for a message.
    pub fn show(&self, path: &Path) -> String {
        relative(path, &self.root)
    }

    pub fn plugin_of(&self, folder: &Path) -> Option<PathBuf> {
        self.plugins.get(key(folder).to_owned(), || {
            if self.files.exists(&folder.join(PLUGIN_FOLDER)) {
                return Some(folder.to_owned());
            }
            let is_top = folder.parent().is_none()
                || self.root.starts_with(folder) && folder.join(".git").exists();
            if is_top { None } else { self.plugin_of(folder_of(folder)) }
        })
    }

    /// Answers `plugin_of` for the walked folders, which saves asking the disk about each.
    fn learn_plugins(&self, walk: &Walk) {
        let manifests = walk
            .folders
            .iter()
            .chain(&walk.links)
            .filter(|folder| name_of(folder) == PLUGIN_FOLDER);
        let plugins: FxHashSet<_> = manifests.map(|folder| key(folder_of(folder))).collect();
        let is_searched = |folder: &&PathBuf| {
            walk.roots.iter().any(|root| is_within(folder, root) && key(root) != key(folder))
        };
        for folder in walk.folders.iter().filter(is_searched) {
            self.plugins.get(key(folder).to_owned(), || {
                if plugins.contains(key(folder)) {
                    Some(folder.clone())
                } else {
                    self.plugin_of(folder_of(folder))
                }
            });
        }
    }

    pub(super) fn has_skill(&self, folder: &Path) -> bool {
        self.files.is_file(&folder.join(SKILL_FILE))
    }

    pub(super) fn has_description(&self, path: &Path) -> bool {
        let frontmatter =
            self.files.read(path).ok().and_then(|source| Frontmatter::parse(source.text()));
        frontmatter.is_some_and(|frontmatter| frontmatter.root.get("description").is_some())
    }
}

/// Answers that hold for the life of a snapshot.
struct Memo<K, V>(Mutex<FxHashMap<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Memo(Mutex::default())
    }
}

impl<K: Eq + std::hash::Hash, V: Clone> Memo<K, V> {
    fn get(&self, key: K, compute: impl FnOnce() -> V) -> V {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let known = lock().get(&key).cloned();
        known.unwrap_or_else(|| {
            let value = compute();
            lock().insert(key, value.clone());
            value
        })
    }
}
