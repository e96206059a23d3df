//! Which skills and commands Copilot CLI finds, and how it fits them into its budget.

use std::path::{Path, PathBuf};

use super::{BUILTIN, COMMANDS, Copilot, FOLDERS, SEARCH, parse, user_folder};
use crate::agents::discovery::{Finder, Found, Search};
use crate::agents::listing::mark_shadowed;
use crate::agents::{Budget, Environment, Limits, Listed, Listing, LoadStatus, Model, Target};
use crate::syntax::Node;
use crate::vfs::Snapshot;
use crate::vfs::paths::has_extension;

/// Where a skill was found. Each unbroken run from one source is sorted by name.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Level {
    Here,
    Above,
    User,
    SharedUser,
    Custom,
    BuiltIn,
    CommandsHere,
    CommandsAbove,
}

pub(super) fn entry(name: &str, description: &str, location: &str) -> String {
    let escapes = [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;"), ('\'', "&apos;")];
    let description =
        escapes.iter().fold(description.to_owned(), |text, (c, to)| text.replace(*c, to));
    format!(
        "<skill>\n  <name>{name}</name>\n  <description>{description}</description>\n  \
         <location>{location}</location>\n</skill>"
    )
}

pub(super) fn list(environment: &Environment<'_>) -> Listing {
    let limits = Copilot.configured(environment);
    let (sources, mut skills): (Vec<Level>, Vec<Listed>) =
        discover(environment, &limits).into_iter().unzip();
    mark_shadowed(&mut skills);
    let settings =
        user_folder(environment).and_then(|user| environment.json(&user.join("settings.json")));
    let disabled =
        settings.as_ref().and_then(|all| all.get("disabledSkills")).map_or(&[][..], Node::items);
    let has_name = |(_, skill): &(Level, Listed)| {
        !matches!(skill.status, LoadStatus::Dropped | LoadStatus::Shadowed)
    };
    let (mut winners, losers): (Vec<_>, Vec<_>) =
        sources.into_iter().zip(skills).partition(has_name);
    for run in winners.chunk_by_mut(|(one, _), (other, _)| one == other) {
        run.sort_by(|(_, one), (_, other)| one.name.cmp(&other.name));
    }
    for (_, skill) in &mut winners {
        if disabled.iter().any(|name| name.text() == Some(&skill.name)) {
            skill.demote(LoadStatus::Hidden, "`disabledSkills` names it");
        }
    }
    let budget = apply_budget(&mut winners, limits.listing_budget.unwrap_or(usize::MAX));
    let losers = losers.into_iter().filter(|(_, skill)| skill.path.is_some());
    let skills = winners.into_iter().chain(losers).map(|(_, skill)| skill).collect();
    Listing { budget: Some(budget), ..Listing::new(skills) }
}

/// In search order, in which the first of a name wins.
fn discover(environment: &Environment<'_>, limits: &Limits) -> Vec<(Level, Listed)> {
    let files = environment.files;
    // Outside a repository the climb ends at the home folder.
    let home = environment
        .home
        .filter(|home| environment.repository.is_none() && environment.cwd.starts_with(home));
    let levels = || {
        environment
            .up_to_repository()
            .filter(|level| home.is_none_or(|home| level.starts_with(home)))
    };
    let pick = |level: &Path, here, above| if level == environment.cwd { here } else { above };
    let mut finder = Finder::new(files);
    let mut found: Vec<(Level, Found)> = Vec::new();
    let mut add =
        |source: Level, all: Vec<Found>| found.extend(all.into_iter().map(|one| (source, one)));
    for folder in FOLDERS {
        for level in levels() {
            add(
                pick(level, Level::Here, Level::Above),
                finder.skills(&level.join(folder.path), SEARCH),
            );
        }
    }
    add(Level::Here, finder.library(environment));
    for (source, root) in personal_roots(environment) {
        add(source, finder.skills(&root, SEARCH));
    }
    let read = |(source, found): (Level, Found)| {
        (source, Listed::read(Target::Copilot, files, &found, limits))
    };
    let mut skills: Vec<(Level, Listed)> = found.into_iter().map(read).collect();
    skills.extend(BUILTIN.map(|(name, length)| {
        (Level::BuiltIn, Listed { description: "?".repeat(length), ..Listed::builtin(name) })
    }));
    for level in levels() {
        let source = pick(level, Level::CommandsHere, Level::CommandsAbove);
        skills.extend(
            commands(files, &level.join(COMMANDS), limits).map(|command| (source, command)),
        );
    }
    skills
}

fn personal_roots(environment: &Environment<'_>) -> Vec<(Level, PathBuf)> {
    let user = user_folder(environment).map(|user| (Level::User, user.join("skills")));
    let home =
        environment.home.filter(|_| !environment.variables.contains_key(super::HOME_VARIABLE));
    let shared = home.map(|home| (Level::SharedUser, home.join(".agents/skills")));
    let custom =
        environment.variables.get("COPILOT_SKILLS_DIRS").into_iter().flat_map(|all| all.split(','));
    let custom = custom.map(str::trim).filter(|root| !root.is_empty());
    user.into_iter()
        .chain(shared)
        .chain(custom.map(|root| (Level::Custom, environment.cwd.join(root))))
        .collect()
}

fn commands(files: &Snapshot, folder: &Path, limits: &Limits) -> impl Iterator<Item = Listed> {
    let found = Finder::new(files).files_named(folder, Search { max_depth: 0, ..SEARCH }, |name| {
        !name.as_encoded_bytes().starts_with(b".") && has_extension(Path::new(name), &["md"])
    });
    found.into_iter().filter_map(move |Found { path, .. }| {
        let stem = path.file_stem()?.to_string_lossy();
        Some(match parse::command(&*files.read(&path).ok()?, &stem, limits) {
            Ok(reading) => Listed::new(&Copilot, &path, reading),
            Err(reason) => Listed::unlisted(stem.into_owned(), &path, LoadStatus::Dropped, reason),
        })
    })
}

/// The first skill that does not fit, and all after it, are listed by name alone.
fn apply_budget(skills: &mut [(Level, Listed)], limit: usize) -> Budget {
    let mut budget = Budget { limit, wanted: 0, used: 0, builtin: 0, unit: "characters" };
    for (source, skill) in skills.iter_mut().filter(|(_, skill)| skill.status.is_listed()) {
        let location = match source {
            Level::User | Level::SharedUser => "user",
            Level::Custom => "custom",
            Level::BuiltIn => "builtin",
            _ => "project",
        };
        skill.entry = entry(&skill.name, &skill.description, location);
        let cost = skill.entry.encode_utf16().count() + 1;
        budget.wanted += cost;
        if budget.wanted <= limit {
            budget.used += cost;
            budget.builtin += if skill.path.is_none() { cost } else { 0 };
        } else {
            skill.over_budget = true;
            skill.demote(LoadStatus::NameOnly, "the listing is over its budget");
            skill.entry = format!("{}, ", skill.name);
        }
        if skill.path.is_none() {
            skill.description.clear();
            skill.entry.clear();
        }
    }
    budget
}
