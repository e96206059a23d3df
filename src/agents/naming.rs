//! What a file's path alone says about it, by the table of kinds and the profiles.

use std::path::Path;
use std::sync::LazyLock;

use super::claude_code::plugins::MANIFEST;
use super::kinds::Home;
use super::{Kind, SKILL_FILE, Target, Targets};
use crate::syntax::json;
use crate::vfs::Snapshot;
use crate::vfs::paths::{
    child, dot_folders, enclosing, folder_of, has_extension, is_markdown, is_within, name_of,
};

/// The instruction files of a folder that may hold its menu.
pub(crate) const MAIN_INSTRUCTIONS: [&str; 2] = ["AGENTS.md", "CLAUDE.md"];

static HOMES: LazyLock<Vec<(Kind, Home)>> = LazyLock::new(|| {
    let homes = |&kind: &Kind| kind.facts().homes.iter().map(move |&home| (kind, home));
    Kind::ALL.iter().flat_map(homes).collect()
});

#[derive(Debug, Clone)]
pub(crate) struct Named {
    pub kind: Kind,
    /// The name it needs for that, if it does not have it.
    pub proper_name: Option<String>,
}

impl Kind {
    pub(crate) fn of_path(path: &Path) -> Option<Named> {
        let name = name_of(path);
        let named = |kind, proper: &str| Named {
            kind,
            proper_name: (proper != name).then(|| proper.to_owned()),
        };
        let ends_in = |end: &str| end.ends_with(name) && path.ends_with(end);
        let by_name = HOMES.iter().find_map(|&(kind, home)| match home {
            Home::Named(end) if ends_in(end) => Some(named(kind, name)),
            Home::Misnamed(end, proper) if ends_in(end) => Some(named(kind, proper)),
            _ => None,
        });
        if !has_extension(path, &["md", "mdc"]) {
            let is_in = |&&(_, home): &&(Kind, Home)| matches!(home, Home::Folder(folder, ending) if name.ends_with(ending) && enclosing(path, folder).is_some());
            let in_folder = || dot_folders(path).next().and_then(|_| HOMES.iter().find(is_in));
            return by_name.or_else(|| in_folder().map(|&(kind, _)| named(kind, name)));
        }
        if instruction_file(name).is_some_and(|(known, _)| known == name) {
            return Some(named(Kind::Instructions, name));
        }
        let is_hidden = dot_folders(path).next().is_some();
        let in_folder = HOMES.iter().find_map(|&(kind, home)| match home {
            // Beside hooks, Markdown is their documentation.
            Home::Folder(folder, ending) if is_hidden && !kind.is_json() => {
                enclosing(path, folder).map(|_| (kind, ending))
            }
            Home::Children(folder, ending) if is_hidden && !name.starts_with('_') => {
                folder_of(path).ends_with(folder).then_some((kind, ending))
            }
            _ => None,
        });
        // Among commands, a SKILL.md is one more command.
        if let Some((kind, ending)) =
            in_folder.filter(|(kind, _)| name != SKILL_FILE || kind.is_invocable())
        {
            let is_readme = name.eq_ignore_ascii_case("README.md")
                && !(kind.is_planned() && name.ends_with(ending));
            let stem = path.file_stem()?.to_str()?;
            let stem =
                stem.strip_suffix(".instruction").or(stem.strip_suffix(".prompts")).unwrap_or(stem);
            let renamed =
                if name.ends_with(ending) { name.to_owned() } else { format!("{stem}{ending}") };
            return Some(named(kind, &renamed)).filter(|_| !is_readme);
        }
        by_name.or_else(|| {
            HOMES.iter().find_map(|&(kind, home)| match home {
                Home::Ending(ending) if name.ends_with(ending) => Some(named(kind, name)),
                _ => None,
            })
        })
    }

    /// What a listed entry that is no subagent is read as.
    pub(crate) fn of_invocable(path: &Path) -> Kind {
        if path.ends_with(SKILL_FILE) { Kind::Skill } else { Kind::COMMAND }
    }

    pub(crate) const COMMAND: Kind = Kind::ClaudeCommand;

    pub(crate) fn of_subagent(is_in_plugin: bool) -> Kind {
        if is_in_plugin { Kind::PluginSubagent } else { Kind::ClaudeSubagent }
    }

    /// A kind with the syntax of a file that is no agent's. As JSON, a script has neither fields nor prose.
    pub(crate) fn of_data(path: &Path) -> Kind {
        if has_extension(path, &["yaml", "yml"]) { Kind::CodexPolicy } else { Kind::ClaudeSettings }
    }

    /// The configuration files that have one fixed path in a project.
    pub(crate) fn settings_paths() -> impl Iterator<Item = &'static str> {
        HOMES.iter().filter_map(|&(kind, home)| match home {
            Home::Named(path) if kind.configuration().is_some() => Some(path),
            _ => None,
        })
    }

    /// What a file is by its place in the plugin at `plugin`.
    pub(super) fn in_plugin(plugin: &Path, path: &Path) -> Option<Kind> {
        let is_home = |home: Home| match home {
            Home::PluginFolder(folder) => is_within(path, &child(plugin, folder)),
            Home::PluginFile(file) => file.ends_with(name_of(path)) && path == plugin.join(file),
            _ => false,
        };
        HOMES.iter().find(|&&(_, home)| is_home(home)).map(|&(kind, _)| kind)
    }
}

/// The instruction file that `name` is, or would be but for its letter case, and whom it is for.
pub(crate) fn instruction_file(name: &str) -> Option<(&'static str, Targets)> {
    let known = Target::ALL.into_iter().flat_map(|target| target.profile().instruction_files);
    let known = *known.into_iter().find(|known| known.eq_ignore_ascii_case(name))?;
    Some((known, Targets::ALL.whose(|profile| profile.instruction_files.contains(&known))))
}

/// The agents that have `path` in one of their folders of rules.
pub(crate) fn rule_readers(path: &Path) -> Targets {
    let is_rule =
        dot_folders(path).next().is_some() && is_markdown(path) && !path.ends_with(SKILL_FILE);
    let is_in = |folder: &&str| is_rule && enclosing(path, folder).is_some();
    Targets::ALL.whose(|profile| profile.rule_folders.iter().any(is_in))
}

/// Whether a folder of this name is where some agent keeps a project's files.
pub(crate) fn is_agent_folder(name: &str) -> bool {
    let has_it = |target: Target| {
        target.profile().folder == Some(name)
            || target.skill_folders().any(|folder| folder.split('/').next() == Some(name))
    };
    name.starts_with('.') && Target::ALL.into_iter().any(has_it)
}

pub(crate) fn is_plugin(files: &Snapshot, folder: &Path) -> bool {
    let mut markers = Target::ALL.into_iter().filter_map(|target| target.profile().plugin_marker);
    markers.any(|marker| files.exists(&folder.join(marker)))
}

/// The name that prefixes a plugin's skills.
pub(crate) fn plugin_name(files: &Snapshot, plugin: &Path) -> String {
    let manifest = files.read(&plugin.join(MANIFEST)).ok();
    let root = manifest.and_then(|manifest| json::parse(manifest.text()).root);
    root.as_ref().and_then(|root| root.get("name")?.text()).unwrap_or(name_of(plugin)).to_owned()
}
