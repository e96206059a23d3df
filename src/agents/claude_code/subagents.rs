//! The subagents that Claude Code lists. They have no budget.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::frontmatter::{self, Parsed};
use super::invisible::is_removed;
use super::plugins::{self, Component, Part, Plugin};
use super::settings::Settings;
use super::{guards, tools};
use crate::agents::discovery::{Finder, Search, is_markdown};
use crate::agents::listing::{locale_key, settle_names};
use crate::agents::loss::check_size;
use crate::agents::{Environment, Header, Listed, LoadStatus, Origin};
use crate::syntax::{Frontmatter, Node, Source, Type, lines};
use crate::vfs::{Query, Snapshot};

const BUILTIN: [&str; 5] = ["claude", "Explore", "general-purpose", "Plan", "statusline-setup"];
pub(in crate::agents) const MAX_FILE_BYTES: usize = 1 << 20;
const MAX_NAME_LENGTH: usize = 256;
const KEPT_TAGS: [&str; 4] = ["example>", "/example>", "commentary>", "/commentary>"];

pub(super) fn list(environment: &Environment<'_>, settings: &Settings<'_>) -> Vec<Listed> {
    let files = environment.files;
    let project = environment.up_to_repository().map(|folder| folder.join(".claude"));
    let mut finder = Finder::new(files);
    let mut all = Vec::new();
    let read = |subagent: Subagent| Listed::clone(&files.query(subagent));
    for base in project.chain(settings.home.clone()) {
        // In one folder the later file wins a name.
        let found = finder
            .files_named(&base.join("agents"), Search::EVERYWHERE, is_markdown)
            .into_iter()
            .rev();
        all.extend(found.map(|found| read(Subagent { path: found.path, in_plugin: None })));
    }
    for plugin in plugins::all(environment, settings) {
        all.extend(brought_by(files, &plugin));
    }
    all.extend(BUILTIN.map(Listed::builtin));
    settle_names(&mut all);
    for subagent in all.iter_mut().filter(|subagent| settings.denies_subagent(&subagent.name)) {
        subagent.demote(LoadStatus::Hidden, "`permissions.deny` names it");
    }
    all.sort_by_cached_key(|subagent| (!subagent.status.is_listed(), locale_key(&subagent.name)));
    all
}

/// The subagents of a user who has this plugin and nothing else.
pub(super) fn of_plugin_alone(files: &Snapshot, plugin: &Plugin) -> Vec<Listed> {
    let mut all = brought_by(files, plugin);
    settle_names(&mut all);
    all.sort_by_cached_key(|subagent| locale_key(&subagent.name));
    all
}

fn brought_by(files: &Snapshot, plugin: &Plugin) -> Vec<Listed> {
    let read = |Component { path, name, .. }| {
        let subagent = Subagent { path, in_plugin: Some((plugin.name.clone(), name)) };
        plugin.claim(Listed::clone(&files.query(subagent)))
    };
    plugin.components(files, Part::Subagents).into_iter().map(read).collect()
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Subagent {
    path: PathBuf,
    /// The plugin's name, and the name that the file's path gives it there.
    in_plugin: Option<(String, String)>,
}

impl Query for Subagent {
    type Value = Arc<Listed>;

    fn compute(&self, files: &Snapshot) -> Arc<Listed> {
        let read = || {
            let source =
                files.read(&self.path).map_err(|error| format!("it cannot be read: {error}"))?;
            check_size(&source, MAX_FILE_BYTES)?;
            let parsed = frontmatter::parse(&source.as_utf8());
            match &self.in_plugin {
                Some((plugin, name)) => Ok(of_plugin(&self.path, &parsed, plugin, name)),
                None => own(&self.path, &parsed),
            }
        };
        let stem = || self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Arc::new(read().unwrap_or_else(|reason| {
            Listed::unlisted(stem(), &self.path, LoadStatus::Dropped, reason)
        }))
    }
}

fn own(path: &Path, parsed: &Parsed) -> Result<Listed, String> {
    if parsed.header == Header::Lost {
        return Err("it has no frontmatter that parses".to_owned());
    }
    let string = |key: &str| {
        let text = parsed.get(key).filter(|value| value.ty() == Type::Text).and_then(Node::text);
        text.filter(|text| !text.is_empty()).ok_or(format!("it has no `{key}` that is a string"))
    };
    let (name, description) = (string("name")?, string("description")?);
    if let Some(problem) = name_problem(name) {
        return Err(format!("its name {problem}"));
    }
    if let Some(flaw) = parsed.root.as_ref().and_then(guards::refusal_of_subagent) {
        return Err(format!("a hook is malformed: {}", flaw.clause()));
    }
    Ok(listed(path, name, description.replace("\\n", "\n"), parsed))
}

/// Why a subagent outside a plugin is dropped for its name.
pub(in crate::agents) fn name_problem(name: &str) -> Option<String> {
    if name.contains(':') {
        Some("has a `:`".to_owned())
    } else if name.starts_with('-') {
        Some("starts with `-`".to_owned())
    } else {
        (name.chars().count() > MAX_NAME_LENGTH)
            .then(|| format!("has more than {MAX_NAME_LENGTH} characters"))
    }
}

/// Whether one is dropped for want of a name or a description that its author did write.
pub(super) fn is_misread(source: &Source) -> bool {
    let parsed = frontmatter::parse(&source.as_utf8());
    let is_written = |key: &str| {
        let text = source.text();
        let block = Frontmatter::parse(text).map_or("", |block| &text[block.content]);
        let mut fields = lines(block).filter_map(|line| line.split_once(':'));
        fields.any(|(written, value)| {
            written.trim_start_matches([' ', '\u{feff}']) == key && !value.trim().is_empty()
        })
    };
    let is_lost = |key: &str| match parsed.get(key).map(Node::ty) {
        Some(Type::Text) => false,
        None | Some(Type::Null) => is_written(key),
        Some(_) => true,
    };
    parsed.header == Header::Lost || is_lost("name") || is_lost("description")
}

/// Bad content never drops a plugin's subagent.
fn of_plugin(path: &Path, parsed: &Parsed, plugin: &str, by_path: &str) -> Listed {
    let scalar = |key| parsed.scalar(key);
    let (folders, stem) = by_path.split_at(by_path.rfind(':').map_or(0, |colon| colon + 1));
    let own_name = scalar("name").filter(|name| name.chars().count() <= MAX_NAME_LENGTH);
    let name = format!("{plugin}:{folders}{}", own_name.as_deref().unwrap_or(stem));
    match scalar("description").or_else(|| scalar("when_to_use")) {
        Some(description) => listed(path, &name, cleaned(description.trim()), parsed),
        None => Listed {
            status: LoadStatus::Cut,
            reason: Some("it has no usable description, so a stand-in is listed".to_owned()),
            ..listed(path, &name, format!("Agent from {plugin} plugin"), parsed)
        },
    }
}

fn listed(path: &Path, name: &str, description: String, parsed: &Parsed) -> Listed {
    let names = |key| -> Vec<&str> {
        let strings =
            parsed.get(key).into_iter().flat_map(Node::one_or_many).filter_map(Node::text);
        strings.flat_map(tools::rules).collect()
    };
    let (mut allowed, denied) = (names("tools"), names("disallowedTools"));
    let tools = match (allowed.is_empty(), denied.is_empty()) {
        (true, true) => "All tools".to_owned(),
        (true, false) => format!("All tools except {}", denied.join(", ")),
        _ => {
            allowed.retain(|tool| !denied.contains(tool));
            allowed.join(", ")
        }
    };
    let entry = format!("- {name}: {description} (Tools: {tools})");
    Listed {
        path: Some(path.to_owned()),
        source: Origin::Project,
        entry,
        description,
        ..Listed::builtin(name)
    }
}

fn cleaned(description: &str) -> String {
    let stays =
        |&(at, c): &(usize, char)| matches!(c, '\n' | '\t') || !is_removed(description, at, c);
    let visible: String = description.char_indices().filter(stays).map(|(_, c)| c).collect();
    let mut parts = visible.split('<');
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, rest| {
        let is_number =
            rest.strip_prefix(' ').unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit());
        let stays = is_number || KEPT_TAGS.iter().any(|tag| rest.starts_with(tag));
        text + if stays { "<" } else { "&lt;" } + rest
    })
}
