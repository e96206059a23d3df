//! Which skills and commands Claude Code finds, and how it fits them into its budget.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use unicode_width::UnicodeWidthStr;

use super::description::{self, Invocable};
use super::settings::Settings;
use super::{BUNDLED, COMPETING, ClaudeCode, SKILLS, is_builtin};
use crate::agents::discovery::{Finder, Found, Search, is_markdown};
use crate::agents::listing::{locale_key, settle_names};
use crate::agents::{Budget, Environment, Fate, Figures, Listed, Listing, SKILL_FILE, Target};

pub(super) fn entry(label: &str, text: &str) -> String {
    if text.is_empty() { format!("- {label}") } else { format!("- {label}: {text}") }
}

pub(super) fn skills(environment: &Environment<'_>, settings: &Settings<'_>) -> Listing {
    let figures = settings.figures();
    let mut skills = discover(environment, settings, &figures);
    let bundled = BUNDLED
        .iter()
        .filter(|&&(name, _)| !settings.disables_bundled_skills() || name == "plugin-authoring");
    skills.extend(bundled.map(|&(name, width)| {
        let width = width.min(figures.description_limit.unwrap_or(width));
        Listed { description: "?".repeat(width), ..Listed::builtin(name) }
    }));
    settle_names(&mut skills);
    settle_aliases(&mut skills);
    for skill in &mut skills {
        match settings.skill_override(&skill.name) {
            Some("name-only") => {
                skill.demote(Fate::NameOnly, "`skillOverrides` lists its name only");
            }
            Some(choice @ ("off" | "user-invocable-only")) => {
                skill.is_for_user = choice != "off";
                skill.demote(Fate::Hidden, "`skillOverrides` hides it");
            }
            _ => {}
        }
    }
    let budget = apply_budget(&mut skills, figures.listing_budget.unwrap_or(usize::MAX));
    let assumption =
        "Over budget, Claude Code favours the skills you used most. No usage history is assumed.";
    Listing { budget: Some(budget), assumption: Some(assumption), ..Listing::new(skills) }
}

/// In listing order, which is also the order in which a name is won.
fn discover(
    environment: &Environment<'_>,
    settings: &Settings<'_>,
    figures: &Figures,
) -> Vec<Listed> {
    let project = environment.up_to_repository().map(|folder| folder.join(".claude"));
    let bases: Vec<PathBuf> = settings.home.iter().cloned().chain(project).collect();
    let mut finder = Finder::new(environment.files);
    let mut skills = Vec::new();
    for base in &bases {
        let mut found = finder.skills(&base.join("skills"), SKILLS.search);
        if base.parent() == Some(environment.cwd) {
            found.extend(finder.library(environment));
        }
        found.sort_by_cached_key(|found| locale_key(&found.folder_name()));
        skills.extend(
            found
                .iter()
                .map(|found| Listed::read(Target::ClaudeCode, environment.files, found, figures)),
        );
    }
    let mut commands = Vec::new();
    for base in &bases {
        let found = finder.files_named(&base.join("commands"), Search::EVERYWHERE, is_markdown);
        commands.extend(named_commands(&found).filter_map(|(name, path)| {
            let source = environment.files.read(path).ok()?;
            Some(Listed::new(
                &ClaudeCode,
                path,
                description::read(&source, &name, Invocable::Command, figures),
            ))
        }));
    }
    commands.sort_by_cached_key(|command| locale_key(&command.name));
    skills.extend(commands);
    skills
}

/// `a/b/c.md` is `a:b:c`. A folder with a SKILL.md is one command, and hides its other files.
fn named_commands(found: &[Found]) -> impl Iterator<Item = (String, &Path)> {
    let is_skill = |found: &Found| found.relative.ends_with(SKILL_FILE);
    let folders: FxHashSet<_> =
        found.iter().filter(|found| is_skill(found)).map(|found| found.relative.parent()).collect();
    found.iter().filter_map(move |found| {
        let stem = match found.relative.parent() {
            Some(folder) if is_skill(found) => folder.to_owned(),
            folder if folders.contains(&folder) => return None,
            _ => found.relative.with_extension(""),
        };
        let parts: Vec<_> = stem.iter().map(|part| part.to_string_lossy()).collect();
        Some((parts.join(":"), found.path.as_path()))
    })
}

/// A `name` unlike the folder is shown only if no command and no earlier skill has it.
fn settle_aliases(skills: &mut [Listed]) {
    let mut taken: FxHashSet<String> = skills.iter().map(|skill| skill.name.clone()).collect();
    for skill in skills.iter_mut().filter(|skill| skill.fate != Fate::Shadowed) {
        skill.alias =
            skill.alias.take().filter(|alias| !is_builtin(alias) && taken.insert(alias.clone()));
    }
}

/// Every entry starts as a name; then each in turn gets its whole text back if that still fits.
fn apply_budget(skills: &mut [Listed], limit: usize) -> Budget {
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
        skills.iter_mut().filter(|skill| skill.fate.is_listed()).collect();
    let wanted = listed.iter().map(|skill| width(skill)).sum::<usize>().saturating_sub(1);
    let mut used = wanted.saturating_sub(
        listed.iter().filter(|skill| competes(skill)).map(|skill| text_width(skill)).sum(),
    );
    let mut builtin = 0;
    for skill in &mut listed {
        let extra = if competes(skill) { text_width(skill) } else { 0 };
        if extra == 0 || used + extra <= limit {
            used += extra;
        } else {
            skill.over_budget = true;
            skill.demote(Fate::NameOnly, "the listing is over its budget");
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
