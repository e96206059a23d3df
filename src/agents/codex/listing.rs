//! Which skills Codex finds, and the listing it makes of them.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::budget::{self, Fit, Line};
use super::config::Config;
use super::{ABSOLUTE_INTRO_BYTES, ALIASED_INTRO_BYTES, BUILTIN, DESCRIPTIONS_INTRO_BYTES, SEARCH};
use crate::agents::discovery::{Finder, Found};
use crate::agents::environment::json_at;
use crate::agents::{Budget, Environment, Limits, Listed, Listing, LoadStatus, SKILL_FILE, Target};
use crate::vfs::paths::with_slashes;
use crate::vfs::{Query, Snapshot};

/// In listing order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Scope {
    System,
    Project,
    User,
}

struct Skill {
    listed: Listed,
    scope: Scope,
    root: usize,
    relative: String,
}

pub(super) fn skills(environment: &Environment<'_>, config: &Config) -> Listing {
    let limits = config.limits(environment);
    let (mut skills, roots) = discover(environment, config, &limits);
    for Skill { listed, .. } in &mut skills {
        if config.flag(&["skills", "include_instructions"]) == Some(false) {
            listed.demote(LoadStatus::Hidden, "`skills.include_instructions` is off");
        } else if config.disables(&listed.name, listed.path.as_deref()) {
            listed.demote(LoadStatus::Hidden, "`skills.config` disables it");
        } else if !limits.lists_descriptions {
            listed.demote(
                LoadStatus::NameOnly,
                "Codex lists no descriptions unless `features.omit_skill_descriptions` is false",
            );
        }
    }
    skills.sort_by(|a, b| {
        (a.scope, &a.listed.name, &a.listed.path).cmp(&(b.scope, &b.listed.name, &b.listed.path))
    });
    let mut shown: Vec<&mut Skill> =
        skills.iter_mut().filter(|skill| skill.listed.status.is_listed()).collect();
    let budget = apply_budget(&mut shown, &roots, &limits);
    for skill in skills.iter_mut().filter(|skill| skill.scope == Scope::System) {
        skill.listed.description.clear();
        skill.listed.entry.clear();
    }
    Listing {
        budget: Some(budget),
        ..Listing::new(skills.into_iter().map(|skill| skill.listed).collect())
    }
}

/// The skills, and the roots as the listing names them, in the order that aliases are numbered.
fn discover(
    environment: &Environment<'_>,
    config: &Config,
    limits: &Limits,
) -> (Vec<Skill>, Vec<String>) {
    let project = config.project_folders(environment);
    let home = config.home.clone().unwrap_or_else(|| PathBuf::from("/home/user/.codex"));
    let mut roots: Vec<_> =
        project.iter().rev().map(|folder| (Scope::Project, folder.join(".codex/skills"))).collect();
    roots.extend(config.home.iter().map(|home| (Scope::User, home.join("skills"))));
    roots.extend(environment.home.map(|home| (Scope::User, home.join(".agents/skills"))));
    if config.flag(&["skills", "bundled", "enabled"]) != Some(false) {
        roots.push((Scope::System, home.join("skills/.system")));
    }
    roots.extend(project.iter().map(|folder| (Scope::Project, folder.join(".agents/skills"))));

    let mut finder = Finder::new(environment.files);
    let mut skills = Vec::new();
    for (root, &(scope, ref path)) in roots.iter().enumerate() {
        if scope == Scope::System {
            skills.extend(BUILTIN.map(|(name, bytes)| {
                let listed = Listed { description: "?".repeat(bytes), ..Listed::builtin(name) };
                Skill { listed, scope, root, relative: format!("{name}/{SKILL_FILE}") }
            }));
            continue;
        }
        let mut found = finder.skills(path, SEARCH);
        if root + 1 == roots.len() {
            found.extend(finder.library(environment));
        }
        skills.extend(found.iter().map(|found| {
            let relative = with_slashes(&found.relative);
            Skill { listed: read(environment, found, limits), scope, root, relative }
        }));
    }
    let label =
        |path: &Path| match environment.repository.and_then(|root| path.strip_prefix(root).ok()) {
            Some(inside) if environment.portable => format!("/project/{}", with_slashes(inside)),
            _ => environment.files.real_path(path).display().to_string(),
        };
    (skills, roots.iter().map(|(_, path)| label(path)).collect())
}

fn read(environment: &Environment<'_>, found: &Found, limits: &Limits) -> Listed {
    let files = environment.files;
    let mut listed = Listed::read(Target::Codex, files, found, limits);
    if !found.from_library
        && let Some(plugin) = plugin_name(environment, &files.real_path(&found.path))
    {
        listed.name = format!("{plugin}:{}", listed.name);
    }
    listed
}

fn plugin_name(environment: &Environment<'_>, skill: &Path) -> Option<String> {
    let may_read = |folder: &&Path| {
        !environment.portable || environment.repository.is_some_and(|root| folder.starts_with(root))
    };
    let mut folders = skill.ancestors().skip(1).take_while(may_read);
    folders.find_map(|folder| environment.files.query(PluginAt(folder.into())))
}

/// The name of the plugin that a folder is.
#[derive(Clone, PartialEq, Eq, Hash)]
struct PluginAt(OsString);

impl Query for PluginAt {
    type Value = Option<String>;

    fn compute(&self, files: &Snapshot) -> Option<String> {
        let folder = Path::new(&self.0);
        let manifest = super::plugin::MANIFESTS
            .iter()
            .find_map(|manifest| json_at(files, &folder.join(manifest)))?;
        let name = manifest.get("name").and_then(|name| name.text());
        let name = name.filter(|name| !name.trim().is_empty());
        name.or(folder.file_name()?.to_str()).map(str::to_owned)
    }
}

/// Fits the listing with absolute paths and with aliased roots, and keeps the form that loses less.
fn apply_budget(skills: &mut [&mut Skill], roots: &[String], limits: &Limits) -> Budget {
    let limit = limits.listing_budget.unwrap_or(usize::MAX);
    let used_roots: Vec<usize> =
        (0..roots.len()).filter(|&root| skills.iter().any(|skill| skill.root == root)).collect();
    let alias = |root: usize| format!("r{}", used_roots.partition_point(|&used| used < root));
    let table: usize = used_roots
        .iter()
        .map(|&root| format!("- `{}` = `{}`\n", alias(root), roots[root]).len())
        .sum();
    let longer_intro = if limits.lists_descriptions { DESCRIPTIONS_INTRO_BYTES } else { 0 };
    let tokens = |bytes: usize| (bytes + longer_intro).div_ceil(4);
    let overhead = tokens(ALIASED_INTRO_BYTES + table).saturating_sub(tokens(ABSOLUTE_INTRO_BYTES));

    let attempt = |root_name: &dyn Fn(usize) -> String, overhead: usize| {
        let lines: Vec<Line<'_>> = skills
            .iter()
            .map(|skill| Line {
                name: &skill.listed.name,
                description: &skill.listed.description,
                path: format!("{}/{}", root_name(skill.root), skill.relative),
            })
            .collect();
        let Fit { kept, cost } = budget::fit(&lines, limit - overhead);
        let outcomes = || lines.iter().zip(&kept);
        let dropped = kept.iter().filter(|kept| kept.is_none()).count();
        let cut: usize = outcomes()
            .map(|(line, kept)| line.description[kept.unwrap_or(0)..].chars().count())
            .sum();
        let system = outcomes().zip(&*skills).filter(|(_, skill)| skill.scope == Scope::System);
        let builtin = system.filter_map(|((line, kept), _)| Some(line.cost((*kept)?))).sum();
        let (wanted, used) = (budget::full_cost(&lines) + overhead, cost + overhead);
        let paths: Vec<String> = lines.into_iter().map(|line| line.path).collect();
        (
            (dropped, cut, used),
            kept,
            paths,
            Budget { limit, wanted, used, builtin, unit: "estimated tokens" },
        )
    };
    let absolute = attempt(&|root| roots[root].clone(), 0);
    let aliased = (overhead < limit).then(|| attempt(&alias, overhead));
    let (_, kept, paths, budget) =
        aliased.filter(|aliased| aliased.0 < absolute.0).unwrap_or(absolute);

    for ((skill, kept), path) in skills.iter_mut().zip(kept).zip(paths) {
        let listed = &mut skill.listed;
        listed.over_budget = kept != Some(listed.description.len());
        match kept {
            _ if !listed.over_budget => {}
            None => listed.demote(
                LoadStatus::Dropped,
                "the listing is over its budget even without descriptions",
            ),
            Some(0) => listed.demote(LoadStatus::NameOnly, "the listing is over its budget"),
            Some(kept) => {
                listed.description.truncate(kept);
                listed.status = LoadStatus::Cut;
                listed.reason =
                    Some("the listing is over its budget, so descriptions are trimmed".to_owned());
            }
        }
        if listed.status.is_listed() {
            listed.entry = budget::line(&listed.name, &listed.description, &path);
        }
    }
    budget
}
