//! Which skills and commands Claude Code finds, and how it fits them into its budget.

use std::path::PathBuf;
use std::time::SystemTime;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use unicode_width::UnicodeWidthStr;

use super::description::{self, Invocable, Place};
use super::plugins::{self, Part, Plugin};
use super::settings::Settings;
use super::{BUNDLED, COMPETING, ClaudeCode, SKILLS, commands, has_command, usage, workflows};
use crate::agents::discovery::{Finder, Found, Search, is_markdown};
use crate::agents::listing::{locale_key, settle_names_among};
use crate::agents::{Budget, Environment, Limits, Listed, Listing, LoadStatus, Origin, Target};
use crate::vfs::Snapshot;
use crate::vfs::paths::folder_of;

pub(super) fn entry(label: &str, text: &str) -> String {
    if text.is_empty() { format!("- {label}") } else { format!("- {label}: {text}") }
}

pub(super) fn skills(environment: &Environment<'_>, settings: &Settings<'_>) -> Listing {
    let limits = settings.limits();
    beside_bundled(discover(environment, settings, &limits), settings, &limits)
}

/// The plugin's part in the listing of a user who has no other.
pub(super) fn of_plugin(files: &Snapshot, plugin: &Plugin, settings: &Settings<'_>) -> Listing {
    let limits = settings.limits();
    let parts = [Part::Workflows, Part::Commands, Part::Skills].into_iter();
    let entries = parts.flat_map(|part| plugin.entries(files, part, &limits));
    let mut listing = beside_bundled(entries.collect(), settings, &limits);
    listing.skills.retain(|skill| skill.source != Origin::BuiltIn);
    listing.skills.shrink_to_fit();
    listing
}

fn beside_bundled(mut skills: Vec<Listed>, settings: &Settings<'_>, limits: &Limits) -> Listing {
    let bundled = BUNDLED
        .iter()
        .filter(|&&(name, _)| !settings.disables_bundled_skills() || name == "plugin-authoring");
    skills.extend(bundled.map(|&(name, width)| {
        let width = width.min(limits.description_limit.unwrap_or(width));
        Listed { description: "?".repeat(width), ..Listed::builtin(name) }
    }));
    // One that is not listed leaves its name to the next.
    settle_names_among(&mut skills, |skill| skill.status.is_listed());
    let has_history = usage::attach(&mut skills, settings);
    let budget = fit(&mut skills, settings, limits);
    let assumption = (!has_history).then_some(
        "Over budget, Claude Code favours the skills you used most. No usage history is assumed.",
    );
    Listing { budget: Some(budget), assumption, ..Listing::new(skills) }
}

/// Makes one listing of these skills.
pub(super) fn fit(skills: &mut [Listed], settings: &Settings<'_>, limits: &Limits) -> Budget {
    settle_aliases(skills);
    for skill in skills.iter_mut().filter(|skill| !matches!(skill.source, Origin::Plugin(_))) {
        match settings.skill_override(&skill.name) {
            Some("name-only") => {
                skill.demote(LoadStatus::NameOnly, "`skillOverrides` lists its name only");
            }
            Some(choice @ ("off" | "user-invocable-only")) => {
                skill.is_for_user = choice != "off";
                skill.demote(LoadStatus::Hidden, "`skillOverrides` hides it");
            }
            _ => {}
        }
    }
    apply_budget(skills, limits.listing_budget.unwrap_or(usize::MAX), settings.now())
}

pub(super) fn sorted_skills(mut found: Vec<Found>) -> Vec<Found> {
    found.sort_by_cached_key(|found| locale_key(&found.folder_name()));
    found
}

/// In listing order, which is also the order in which a name is won.
fn discover(
    environment: &Environment<'_>,
    settings: &Settings<'_>,
    limits: &Limits,
) -> Vec<Listed> {
    let files = environment.files;
    let project: Vec<PathBuf> =
        environment.up_to_repository().map(|folder| folder.join(".claude")).collect();
    let bases = || settings.home.iter().chain(&project);
    let plugins = plugins::all(environment, settings);
    let roots: FxHashSet<_> = plugins.iter().map(|plugin| plugin.root.as_path()).collect();
    let mut finder = Finder::new(files);
    let mut skills = Vec::new();
    for base in bases() {
        let mut found = finder.skills(&base.join("skills"), SKILLS.search);
        if base.parent() == Some(environment.cwd) {
            let is_loose =
                |skill: &Found| !skill.path.ancestors().any(|above| roots.contains(above));
            found.extend(finder.library(environment).into_iter().filter(is_loose));
        }
        skills.par_extend(sorted_skills(found).par_iter().map(|found| {
            let mut skill = Listed::read(Target::ClaudeCode, files, found, limits);
            if plugins::is_switched_off(files, settings, folder_of(&found.path)) {
                skill.demote(
                    LoadStatus::Hidden,
                    "it is a plugin too, which `enabledPlugins` switches off",
                );
            }
            skill
        }));
    }
    skills.extend(own_commands(files, &mut finder, bases(), limits));
    let own_files: FxHashSet<PathBuf> =
        skills.iter().filter_map(|skill| skill.path.clone()).collect();
    let mut seen = FxHashSet::default();
    let mut of_plugins = |part| -> Vec<Listed> {
        let of_plugin = |plugin: &Plugin| {
            let mut entries = plugin.entries(files, part, limits);
            // Commands that are written in a manifest all have its path.
            entries.retain(|entry| {
                entry.status == LoadStatus::Dropped
                    || entry.path.as_ref().is_some_and(|path| {
                        path.ends_with(plugins::MANIFEST)
                            || !own_files.contains(path) && seen.insert(files.real_path(path))
                    })
            });
            entries
        };
        plugins.iter().flat_map(of_plugin).collect()
    };
    skills.extend(of_plugins(Part::Workflows));
    skills.extend(workflows::own(files, project.iter().chain(&settings.home)));
    skills.extend(of_plugins(Part::Commands));
    skills.extend(of_plugins(Part::Skills));
    skills
}

fn own_commands<'a>(
    files: &Snapshot,
    finder: &mut Finder<'_>,
    bases: impl Iterator<Item = &'a PathBuf>,
    limits: &Limits,
) -> Vec<Listed> {
    let mut all = Vec::new();
    for base in bases {
        let found = finder.files_named(&base.join("commands"), Search::EVERYWHERE, is_markdown);
        all.extend(commands::named(&found).filter_map(|(name, path)| {
            let source = files.read(path).ok()?;
            let reading =
                description::read(&source, &name, Invocable::Command, Place::StartUp, limits);
            Some(Listed::new(&ClaudeCode, path, reading.ok()?))
        }));
    }
    all.sort_by_cached_key(|command| locale_key(&command.name));
    all
}

/// A `name` unlike the folder is shown only if no command and no earlier skill has it.
fn settle_aliases(skills: &mut [Listed]) {
    let mut taken: FxHashSet<String> = skills.iter().map(|skill| skill.name.clone()).collect();
    for skill in skills.iter_mut().filter(|skill| skill.status != LoadStatus::Shadowed) {
        skill.alias =
            skill.alias.take().filter(|alias| !has_command(alias) && taken.insert(alias.clone()));
    }
}

/// Every entry starts as a name; then each gets its whole text back if that still fits, the most
/// used first.
fn apply_budget(skills: &mut [Listed], limit: usize, now: SystemTime) -> Budget {
    let line = |skill: &Listed| match &skill.alias {
        Some(alias) => entry(&format!("{} ({alias})", skill.name), &skill.description),
        None => entry(&skill.name, &skill.description),
    };
    let width = |skill: &Listed| line(skill).width() + 1;
    let text_width = |skill: &Listed| {
        if skill.description.is_empty() { 0 } else { skill.description.width() + 2 }
    };
    let competes =
        |skill: &Listed| skill.path.is_some() || COMPETING.contains(&skill.name.as_str());
    let mut listed: Vec<&mut Listed> =
        skills.iter_mut().filter(|skill| skill.status.is_listed()).collect();
    let wanted = listed.iter().map(|skill| width(skill)).sum::<usize>().saturating_sub(1);
    let mut used = wanted.saturating_sub(
        listed.iter().filter(|skill| competes(skill)).map(|skill| text_width(skill)).sum(),
    );
    listed.sort_by(|a, b| usage::priority(b, now).total_cmp(&usage::priority(a, now)));
    let mut builtin = 0;
    for skill in &mut listed {
        let extra = if competes(skill) { text_width(skill) } else { 0 };
        if extra == 0 || used + extra <= limit {
            used += extra;
        } else {
            skill.over_budget = true;
            skill.demote(LoadStatus::NameOnly, "the listing is over its budget");
        }
        if skill.path.is_some() {
            skill.entry = line(skill);
        } else {
            builtin += width(skill);
            skill.description.clear();
        }
    }
    Budget { limit, wanted, used, builtin: builtin.saturating_sub(1), unit: "characters" }
}
