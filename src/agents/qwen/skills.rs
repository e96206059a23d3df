//! The skills and commands that Qwen Code lists.

use std::path::{Path, PathBuf};

use super::frontmatter::{self, Fields, Value};
use super::{FOLDERS, LIMITS, Qwen, SEARCH, matches, settings, user_folder};
use crate::agents::discovery::{Finder, Found, Search};
use crate::agents::listing::{locale_key, settle_names, xml_escaped};
use crate::agents::{
    Budget, Environment, Header, Listed, Listing, LoadStatus, Model, Reading, Target,
    with_line_feeds,
};
use crate::syntax::{Source, toml};
use crate::vfs::Snapshot;
use crate::vfs::paths::{has_extension, name_of, with_slashes};

/// Each with the size of its entry.
#[rustfmt::skip]
const BUILTIN: [(&str, usize); 14] = [
    ("batch", 310), ("browser-use", 212), ("computer-use", 285), ("dataviz", 383),
    ("extension-creator", 545), ("goal-draft", 627), ("loop", 355), ("new-app", 405),
    ("qc-helper", 445), ("review", 785), ("simplify", 408), ("stuck", 331),
    ("workflow-authoring", 414), ("workflow-creator", 338),
];
const MANUAL: &str = "`disable-model-invocation` is set";
const DEFERRED: &str = "it waits until the model reads a file that its `paths` match";

pub(super) fn read(source: &Source) -> Result<Reading, String> {
    let text = with_line_feeds(source);
    let (fields, _) =
        frontmatter::split(&text).ok_or("it does not start with closed frontmatter")?;
    let needed = |key| {
        fields.text(key).filter(|it| !it.trim().is_empty()).ok_or(format!("it has no `{key}`"))
    };
    let (name, description) = (needed("name")?, needed("description")?);
    if !name.chars().all(|c| c.is_alphanumeric() || "_:.-".contains(c)) {
        return Err("its `name` has more than letters, digits, `_`, `:`, `.` and `-`".to_owned());
    }
    if !matches!(fields.get("model"), None | Some(Value::Text(_))) {
        return Err("its `model` is not a string".to_owned());
    }
    if !matches!(fields.get("allowedTools"), None | Some(Value::List(_))) {
        return Err("its `allowedTools` is not a list".to_owned());
    }
    let is_deferred = !patterns(&fields)?.is_empty();
    let withheld = fields.is_set("disable-model-invocation").then_some(MANUAL);
    let description = match fields.get("when_to_use") {
        Some(Value::Text(when)) if !when.is_empty() => format!("{description} — {when}"),
        _ => description,
    };
    Ok(Reading {
        is_deferred: is_deferred && withheld.is_none(),
        withheld: withheld.or(is_deferred.then_some(DEFERRED)),
        ..Reading::new(name, xml_escaped(&description), fields.header)
    })
}

/// A command has no `level`.
pub(super) fn entry(name: &str, description: &str, level: Option<&str>) -> String {
    let (note, location) = level.map_or_else(Default::default, |level| {
        (format!(" ({level})"), format!("<location>\n{level}\n</location>\n"))
    });
    format!(
        "<skill>\n<name>\n{name}\n</name>\n<description>\n{description}{note}\n</description>\n\
         {location}</skill>"
    )
}

pub(super) fn listing(environment: &Environment<'_>) -> Listing {
    let mut skills = all(environment);
    let budget = Qwen.configured(environment).listing_budget;
    let budget = budget.map(|limit| apply_budget(environment, &mut skills, limit));
    let mut commands = commands(environment);
    for command in &mut commands {
        let has_name =
            |it: &Listed| it.name == command.name && (it.status.is_listed() || it.is_deferred);
        if skills.iter().any(has_name) {
            command.demote(LoadStatus::Shadowed, "a skill has the same name");
        }
    }
    skills.extend(commands);
    Listing { budget, ..Listing::new(skills) }
}

pub(super) fn after_reading(environment: &Environment<'_>, file: &Path) -> Vec<Listed> {
    let woken = |skill: Listed| {
        let path = skill.path.filter(|_| skill.is_deferred)?;
        let source = environment.files.read(&path).ok()?;
        let patterns = patterns(&frontmatter::split(&with_line_feeds(&source))?.0).ok()?;
        let reading = read(&source).ok().filter(|_| matches(&patterns, environment.cwd, file))?;
        Some(Listed::new(&Qwen, &path, Reading { withheld: None, ..reading }))
    };
    all(environment).into_iter().filter_map(woken).collect()
}

fn patterns(fields: &Fields) -> Result<Vec<String>, String> {
    let patterns = match fields.get("paths") {
        None => return Ok(Vec::new()),
        Some(Value::List(items)) => items.iter().map(|it| it.trim()).filter(|it| !it.is_empty()),
        Some(_) => return Err("its `paths` is not a list".to_owned()),
    };
    if patterns.clone().any(|it| it.starts_with('/') || it.split('/').any(|part| part == "..")) {
        return Err("one of its `paths` leads out of the project".to_owned());
    }
    Ok(patterns.map(str::to_owned).collect())
}

/// Every skill, by name.
fn all(environment: &Environment<'_>) -> Vec<Listed> {
    let (files, project) = (environment.files, FOLDERS.map(|it| environment.cwd.join(it.path)));
    let listed = |keys| settings(environment, keys).flatten().collect::<Vec<_>>();
    let levels_off = listed(&["skills", "disabledLevels"]);
    let is_on = |level: &str| !levels_off.iter().any(|off| off == level);
    let own = user_folder(environment).map(|folder| folder.join("skills"));
    let shared = environment.home.map(|home| home.join(FOLDERS[1].path));
    let named = listed(&["skills", "directories"]);
    let named = named.iter().filter_map(|path| environment.resolved(environment.cwd, path.trim()));
    let personal = own.into_iter().chain(shared).chain(named).filter(|_| is_on("user"));
    let (mut finder, mut found) = (Finder::new(files), Vec::new());
    for root in project.into_iter().filter(|_| is_on("project")).chain(personal) {
        found.extend(finder.skills(&root, SEARCH));
    }
    found.extend(finder.library(environment));
    let read = found.iter().map(|one| Listed::read(Target::Qwen, files, one, &LIMITS));
    let builtin =
        BUILTIN.iter().filter(|_| is_on("bundled")).map(|(name, _)| Listed::builtin(name));
    let mut skills: Vec<Listed> = read.chain(builtin).collect();
    // One that waits for a file holds its name all the same.
    for skill in skills.iter_mut().filter(|skill| skill.is_deferred) {
        skill.status = LoadStatus::Whole;
    }
    settle_names(&mut skills);
    let [disabled, off_at_first, enabled] =
        [&["skills", "disabled"], &["skills", "defaultDisabled"], &["skills", "enabled"]]
            .map(|keys| listed(keys));
    for skill in &mut skills {
        let is_in =
            |names: &[String]| names.iter().any(|it| it.trim().eq_ignore_ascii_case(&skill.name));
        if is_in(&disabled) {
            skill.demote(LoadStatus::Hidden, "`skills.disabled` names it");
        } else if is_in(&off_at_first) && !is_in(&enabled) {
            skill.demote(LoadStatus::Hidden, "`skills.defaultDisabled` names it");
        }
        skill.is_deferred &= skill.status.is_listed();
        if skill.is_deferred {
            skill.status = LoadStatus::Hidden;
        }
    }
    skills.sort_by_cached_key(|skill| locale_key(&skill.name));
    skills
}

/// Over the budget, each skill keeps the first line of its description, and loses `when_to_use`.
fn apply_budget(environment: &Environment<'_>, skills: &mut [Listed], limit: usize) -> Budget {
    let size = |skill: &Listed| match &skill.path {
        _ if !skill.status.is_listed() => 0,
        Some(path) => {
            let level = if environment.is_personal(path) { "user" } else { "project" };
            entry(&skill.name, &skill.description, Some(level)).encode_utf16().count() + 1
        }
        None => {
            BUILTIN.iter().find(|(name, _)| *name == skill.name).map_or(0, |(_, size)| size + 1)
        }
    };
    let total = |skills: &[Listed]| skills.iter().map(size).sum::<usize>().saturating_sub(1);
    let wanted = total(skills);
    for skill in skills.iter_mut().filter(|skill| wanted > limit && skill.status.is_listed()) {
        let first = skill.path.as_deref().and_then(|path| first_line(environment.files, path));
        let Some(first) = first.filter(|first| *first != skill.description) else { continue };
        if first != skill.description.trim() {
            (skill.status, skill.over_budget) = (LoadStatus::Cut, true);
            skill.reason =
                Some("the listing is over its budget, so only the first line is kept".into());
        }
        skill.entry = Qwen.entry(&skill.name, &first, Path::new(""));
        skill.description = first;
    }
    let builtin = skills.iter().filter(|skill| skill.path.is_none()).map(size).sum();
    Budget { limit, wanted, used: total(skills), builtin, unit: "UTF-16 units" }
}

fn first_line(files: &Snapshot, path: &Path) -> Option<String> {
    let text = with_line_feeds(&*files.read(path).ok()?);
    let description = frontmatter::split(&text)?.0.text("description")?;
    Some(xml_escaped(description.split('\n').next()?.trim()))
}

/// They follow the skills in a list of their own, outside the budget.
fn commands(environment: &Environment<'_>) -> Vec<Listed> {
    let folders: Vec<PathBuf> =
        [environment.cwd.join(".qwen")].into_iter().chain(user_folder(environment)).collect();
    let (mut finder, mut commands) = (Finder::new(environment.files), Vec::new());
    for folder in folders {
        let is_command = |name: &std::ffi::OsStr| has_extension(name.as_ref(), &["md", "toml"]);
        let found = finder.files_named(&folder.join("commands"), Search::EVERYWHERE, is_command);
        commands.extend(found.iter().filter_map(|one| command(environment.files, one)));
    }
    settle_names(&mut commands);
    commands
}

fn command(files: &Snapshot, Found { path, relative, .. }: &Found) -> Option<Listed> {
    let text = with_line_feeds(&*files.read(path).ok()?);
    let (description, is_manual) = if has_extension(path, &["toml"]) {
        let root = toml::parse(&text).root.filter(|root| root.get("prompt").is_some())?;
        (root.get("description").and_then(|it| it.text()).map(str::to_owned), false)
    } else {
        frontmatter::split(&text).map_or((None, false), |(fields, _)| {
            (fields.text("description"), fields.is_set("disable-model-invocation"))
        })
    };
    let name = with_slashes(&relative.with_extension("")).replace(':', "_").replace('/', ":");
    let altered = description.is_none().then(|| "it has no `description`".to_owned());
    let description =
        description.unwrap_or_else(|| format!("Custom command from {}", name_of(path)));
    let reading = Reading::new(name, xml_escaped(&description), Header::Intact);
    let entry = entry(&reading.name, &reading.description, None);
    let mut command = Listed { entry, ..Listed::new(&Qwen, path, Reading { altered, ..reading }) };
    if is_manual {
        command.demote(LoadStatus::Hidden, MANUAL);
    }
    Some(command)
}
