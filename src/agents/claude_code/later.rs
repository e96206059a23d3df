//! The skills that Claude Code lists once the model has read a file.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::description::{self, Invocable, Place};
use super::listing::{self, sorted_skills};
use super::paths::Matcher;
use super::settings::Settings;
use super::{ClaudeCode, frontmatter, has_command};
use crate::agents::discovery::{Finder, Found};
use crate::agents::{Environment, Limits, Listed, LoadStatus};
use crate::vfs::Snapshot;
use crate::vfs::paths::relative;

/// The commands of an interactive session. A nested skill gives way to these too.
const OTHER_COMMANDS: &str = "branch copy cost diff exit export feedback hooks ide login memory \
                              permissions plan plugin release-notes resume review rewind skills \
                              status tasks theme";

/// A second listing, which has the whole budget to itself.
pub(super) fn skills(
    environment: &Environment<'_>,
    settings: &Settings<'_>,
    file: &Path,
) -> Vec<Listed> {
    let (files, limits) = (environment.files, settings.limits());
    let Ok(from_cwd) = file.strip_prefix(environment.cwd) else { return Vec::new() };
    let at_start = listing::skills(environment, settings).skills;
    let (deferred, others): (Vec<_>, Vec<_>) = at_start.iter().partition(|skill| skill.is_deferred);
    let loaded = || others.iter().filter(|skill| skill.status != LoadStatus::Dropped);
    let mut taken: FxHashSet<String> = loaded().map(|skill| skill.name.clone()).collect();
    // Of two that wake under one name, the later wins.
    let woken = deferred.iter().rev().filter_map(|skill| woken(files, skill, from_cwd, &limits));
    let mut woken: Vec<Listed> = woken.filter(|skill| taken.insert(skill.name.clone())).collect();
    woken.reverse();
    taken.extend(loaded().filter_map(|skill| bare_name(files, skill)));
    let mut skills = nested(environment, file, &taken, &limits);
    skills.extend(woken);
    listing::fit(&mut skills, settings, &limits);
    skills
}

fn woken(files: &Snapshot, skill: &Listed, file: &Path, limits: &Limits) -> Option<Listed> {
    let path = skill.path.as_deref()?;
    let source = files.read(path).ok()?;
    let parsed = frontmatter::parse(&source.as_utf8());
    Matcher::new(parsed.scope()?).matches(file).then_some(())?;
    let reading = description::read(
        &source,
        &skill.name,
        Invocable::Skill,
        Place::Later { note: "" },
        limits,
    );
    Some(Listed::new(&ClaudeCode, path, reading.ok()?))
}

/// A plugin's skill or command also answers to its `name` without the prefix.
fn bare_name(files: &Snapshot, skill: &Listed) -> Option<String> {
    let source = files.read(skill.source.plugin().and(skill.path.as_deref())?).ok()?;
    frontmatter::parse(&source.as_utf8()).scalar("name")
}

/// Those of each folder on the way to the file. One whose name is not its own alone gets a prefix.
fn nested(
    environment: &Environment<'_>,
    file: &Path,
    taken: &FxHashSet<String>,
    limits: &Limits,
) -> Vec<Listed> {
    let files = environment.files;
    let mut found: Vec<(String, Found)> = Vec::new();
    for folder in
        environment.down_to(file).into_iter().filter(|folder| !environment.is_ignored(folder))
    {
        let skills = sorted_skills(
            Finder::new(files).skills(&folder.join(super::SKILLS.path), super::SKILLS.search),
        );
        found.extend(skills.into_iter().map(|skill| (relative(folder, environment.cwd), skill)));
    }
    let mut counts: FxHashMap<String, usize> = FxHashMap::default();
    for (_, skill) in &found {
        *counts.entry(skill.folder_name()).or_default() += 1;
    }
    let read = |(scope, skill): &(String, Found)| {
        let own = skill.folder_name();
        let is_taken = taken.contains(&own)
            || has_command(&own)
            || OTHER_COMMANDS.split(' ').any(|name| name == own);
        let note = if is_taken {
            format!(
                " (scoped to {scope}/ — use this instead of the unscoped \"{own}\" skill when the \
                 files being changed are under {scope}/)"
            )
        } else {
            format!(" (from {scope}/.claude/skills — applies when working on files under {scope}/)")
        };
        let source = files.read(&skill.path).ok()?;
        let mut reading = description::read(
            &source,
            &own,
            Invocable::Skill,
            Place::Later { note: &note },
            limits,
        )
        .ok()?;
        if is_taken || counts[&own] > 1 {
            reading.name = format!("{scope}:{own}");
        }
        Some(Listed::new(&ClaudeCode, &skill.path, reading))
    };
    found.iter().filter_map(read).collect()
}
