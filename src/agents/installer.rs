//! `npx skills add`, which copies a repository's skills into the agents' folders.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::discovery::Found;
use super::environment::json_at;
use super::listing::settle_names_among;
use super::{
    BodyCut, Environment, Header, Instruction, Limits, Listed, Listing, LoadStatus, Model, Profile,
    Reading, SKILL_FILE, SkillText, Target, npm_yaml,
};
use crate::syntax::{Node, Source, Type};
use crate::vfs::paths::{child, folder_of, is_within, joined, name_of};
use crate::vfs::{FileKind, Snapshot};

pub(crate) const TARGET: Target = Target::Installer;
pub(super) const PROFILE: Profile = Profile {
    model: Some(&Installer),
    is_agent: false,
    ..Profile::named("installer", "`npx skills`")
};

const LIMITS: Limits = Limits {
    version: "1.7.4",
    lists_descriptions: true,
    description_limit: None,
    listing_budget: None,
    instruction_bytes: None,
    skill_bytes: None,
    import_depth: 0,
};
const LOCK_FILE: &str = "skills-lock.json";
const LIBRARY_FOLDERS: [&str; 4] =
    ["skills", "skills/.curated", "skills/.experimental", "skills/.system"];
/// It looks in the `skills` of each.
const AGENT_FOLDERS: &str = ".agents .claude .cline .codebuddy .codex .commandcode .continue .factory \
    .github .goose .grok .iflow .junie .kilo .kilocode .kimchi .kiro .minimax .mux .neovate .opencode \
    .openhands .pi .posit/assistant .qoder .roo .trae .windsurf .zcode .zencoder";
const SKIPPED_FOLDERS: [&str; 5] = [".git", "__pycache__", "build", "dist", "node_modules"];
const DEPTH_IN_FOLDERS: usize = 3;
/// Of the search that it makes when the usual places have no skill to offer.
const DEPTH_ANYWHERE: usize = 5;
const INSIDE_A_SKILL: &str = "it does not look inside another skill";

/// Why it never finds a skill, and what to do about that.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Miss {
    pub cause: &'static str,
    pub advice: &'static str,
}

struct Installer;

struct Search<'a> {
    environment: &'a Environment<'a>,
    locked: FxHashSet<String>,
    seen: FxHashSet<PathBuf>,
    skills: Vec<Listed>,
}

impl Model for Installer {
    fn limits(&self) -> Limits {
        LIMITS
    }

    fn read(&self, source: &Source, _folder: &str, _: &Limits) -> Result<Reading, String> {
        let text = source.as_utf8();
        let text = text.strip_prefix('\u{feff}').unwrap_or(&text);
        let rest = text.strip_prefix("---\n").or_else(|| text.strip_prefix("---\r\n"));
        let (block, _) =
            rest.and_then(|rest| rest.split_once("\n---")).ok_or("it has no frontmatter")?;
        let root = npm_yaml::parse(block).ok_or("its frontmatter is invalid YAML")?;
        let field = |key: &str| match root.get(key).map(|value| (value.ty(), value.text())) {
            None | Some((Type::Null, _) | (_, Some(""))) => Err(format!("it has no `{key}`")),
            Some((Type::Text, Some(text))) => Ok(on_one_line(text)),
            Some(_) => Err(format!("its `{key}` is not a string")),
        };
        let internal = root.get("metadata").and_then(|metadata| metadata.get("internal"));
        let is_internal = internal.and_then(npm_yaml::boolean) == Some(true);
        let withheld = is_internal.then_some("`metadata.internal` is set");
        Ok(Reading {
            withheld,
            ..Reading::new(field("name")?, field("description")?, Header::Intact)
        })
    }

    fn entry(&self, _name: &str, _description: &str, _path: &Path) -> String {
        String::new()
    }

    fn skills(&self, environment: &Environment<'_>) -> Listing {
        let (files, root) = (environment.files, environment.cwd);
        let locked = locked(files, root).keys().map(|name| folded(name)).collect();
        let mut search =
            Search { environment, locked, seen: FxHashSet::default(), skills: Vec::new() };
        search.take(root);
        if !search.offers_any() {
            search.below(root, 1, false);
            for folder in
                LIBRARY_FOLDERS.map(|it| root.join(it)).into_iter().chain(agent_folders(root))
            {
                search.below(&folder, DEPTH_IN_FOLDERS, false);
            }
            for folder in plugin_folders(files, root) {
                search.below(&folder, 1, false);
            }
        }
        if !search.offers_any() {
            search.below(root, DEPTH_ANYWHERE, true);
        }
        settle_names_among(&mut search.skills, |skill| skill.status.is_listed());
        Listing::new(search.skills)
    }

    fn instructions(&self, _: &Environment<'_>) -> Vec<Instruction> {
        Vec::new()
    }

    fn body_cut(&self, _: &SkillText<'_>, _: &Limits) -> Option<BodyCut> {
        None
    }
}

impl Search<'_> {
    /// With `is_last`, it also looks inside skills.
    fn below(&mut self, folder: &Path, depth: usize, is_last: bool) {
        let entries = self.environment.files.entries(folder);
        for entry in entries.iter().filter(|entry| entry.kind == FileKind::Folder && !entry.is_link)
        {
            let inner = child(folder, &entry.name);
            let is_skipped = SKIPPED_FOLDERS.iter().any(|name| entry.name == *name);
            // It is given a clone, which has nothing that git ignores.
            if is_skipped && is_last || self.environment.is_ignored(&inner) {
                continue;
            }
            if (!self.take(&inner) || is_last) && depth > 1 && !is_skipped {
                self.below(&inner, depth - 1, is_last);
            }
        }
    }

    /// Returns whether the folder is a skill's.
    fn take(&mut self, folder: &Path) -> bool {
        let (Environment { files, cwd, .. }, path) = (self.environment, child(folder, SKILL_FILE));
        if !files.is_file(&path) {
            return false;
        }
        if self.seen.insert(path.clone()) {
            let found = Found { path, relative: PathBuf::new(), from_library: false };
            let mut skill = Listed::read(TARGET, files, &found, &LIMITS);
            let is_locked =
                |name: &str| !self.locked.is_empty() && self.locked.contains(&folded(name));
            if (is_locked(&skill.name) || is_locked(name_of(folder)))
                && agent_folders(cwd).any(|it| is_within(folder, &it))
            {
                skill.demote(
                    LoadStatus::Hidden,
                    format!("{LOCK_FILE} says that it was installed here"),
                );
            }
            self.skills.push(skill);
        }
        true
    }

    fn offers_any(&self) -> bool {
        self.skills.iter().any(|skill| skill.status.is_listed())
    }
}

/// For a skill that is not in its `listing` of the folder `root`.
pub(crate) fn miss(files: &Snapshot, root: &Path, listing: &Listing, skill: &Path) -> Miss {
    let first = listing.skills.first().filter(|first| first.status.is_listed());
    let mut above =
        folder_of(skill).ancestors().take_while(|at| is_within(at, root) && *at != root);
    let (cause, advice) =
        if first.is_some_and(|first| first.path.as_deref().map(folder_of) == Some(root)) {
            (
                "the SKILL.md at the root is the only skill that it offers",
                "Move that one to a folder under `skills/`.",
            )
        } else if above.clone().skip(1).any(|folder| files.has_entry(folder, SKILL_FILE)) {
            (INSIDE_A_SKILL, "Give each skill a folder of its own under `skills/`.")
        } else if above.any(|folder| files.is_link(folder)) {
            ("it follows no link to a folder", "Put the folder itself there.")
        } else if is_within(skill, &root.join(LIBRARY_FOLDERS[0])) {
            ("it looks only three folders deep in `skills/`", "Use fewer levels.")
        } else {
            (
                "that is not a place where it looks",
                "To publish a skill, put it under `skills/` at the root.",
            )
        };
    Miss { cause, advice }
}

impl Miss {
    /// Such a SKILL.md is mostly a page of the skill around it.
    pub(crate) fn is_inside_a_skill(self) -> bool {
        self.cause == INSIDE_A_SKILL
    }
}

/// The skills that it has installed in `folder`, each with whether it came from somewhere else.
pub(crate) fn locked(files: &Snapshot, folder: &Path) -> BTreeMap<String, bool> {
    let lock = json_at(files, &child(folder, LOCK_FILE));
    let entries = lock.iter().filter_map(|lock| lock.get("skills")).flat_map(Node::entries);
    let is_remote =
        |skill: &Node| skill.get("sourceType").and_then(Node::text).is_some_and(|it| it != "local");
    entries.map(|entry| (entry.key.clone(), is_remote(&entry.value))).collect()
}

fn agent_folders(root: &Path) -> impl Iterator<Item = PathBuf> {
    AGENT_FOLDERS.split_whitespace().map(|folder| root.join(folder).join("skills"))
}

/// The folders that hold the skills which a marketplace or a plugin at `root` names.
fn plugin_folders(files: &Snapshot, root: &Path) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    let mut add = |plugin: PathBuf, definition: &Node| {
        let named =
            definition.get("skills").into_iter().flat_map(Node::items).filter_map(relative_path);
        folders.extend(named.map(|path| folder_of(&joined(&plugin, path)).to_owned()));
        folders.push(plugin.join("skills"));
    };
    if let Some(marketplace) = json_at(files, &root.join(".claude-plugin/marketplace.json")) {
        let or_here = |node: Option<&Node>| {
            node.map_or(Some(".".to_owned()), |it| relative_path(it).map(str::to_owned))
        };
        let top = or_here(marketplace.get("metadata").and_then(|it| it.get("pluginRoot")));
        for plugin in marketplace.get("plugins").into_iter().flat_map(Node::items) {
            if let Some((top, source)) = top.as_ref().zip(or_here(plugin.get("source"))) {
                add(joined(&joined(root, top), &source), plugin);
            }
        }
    }
    if let Some(manifest) = json_at(files, &root.join(".claude-plugin/plugin.json")) {
        add(root.to_owned(), &manifest);
    }
    let mut seen = FxHashSet::default();
    folders.retain(|folder| is_within(folder, root) && seen.insert(folder.clone()));
    folders
}

fn relative_path(node: &Node) -> Option<&str> {
    node.text().filter(|path| path.starts_with("./"))
}

fn on_one_line(text: &str) -> String {
    text.split(['\r', '\n'])
        .filter(|line| !line.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
        .trim()
        .to_owned()
}

fn folded(name: &str) -> String {
    name.to_lowercase().replace([' ', '_'], "-")
}
