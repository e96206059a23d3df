//! The plan for the skills of every working folder.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::skill_copies::{self, Copies, Found};
use super::{
    Conflict, Gap, Grant, Limit, NOT_SHARED, Options, Plan, Replacement, differences, is_shared,
    with_steps,
};
use crate::agents::{SKILL_FILE, Target, Targets};
use crate::vfs::paths::{folder_of, name_of};
use crate::vfs::{Node, Proposal};
use crate::workspace::Project;

/// One skill on its way to the targets that miss it.
struct Placement {
    /// The version that all are to get.
    kept: Copies,
    gap: Gap,
    /// The folders that stand in for it after the steps, and those of them that exist today.
    added: Vec<PathBuf>,
    replaced: Vec<PathBuf>,
    /// Why an agent cannot be given it.
    reasons: BTreeMap<Target, String>,
}

struct Planner<'a> {
    project: &'a Project,
    options: &'a Options,
    folder: &'a Path,
    found: Found,
}

pub(super) fn gaps(project: &Project, targets: Targets) -> Vec<Gap> {
    let mut gaps = Vec::new();
    for (folder, skills) in skill_copies::all(project, targets) {
        let found = Found::in_folder(project, folder, targets);
        gaps.extend(skills.iter().map(|skill| {
            let gap = found.gap(project, skill.path(), &skill.folders);
            // An agent that finds the skill and drops it has a finding of its own.
            let never_finds =
                |&agent: &Target| found.refusal(project, agent, &skill.folders).is_none();
            Gap { missing: gap.missing.iter().filter(never_finds).collect(), ..gap }
        }));
    }
    gaps.retain(Gap::is_open);
    gaps
}

pub(super) fn plan(project: &Project, options: &Options) -> Plan {
    let mut plan = Plan::default();
    note_unshared(project, options.targets, &mut plan);
    for (folder, skills) in skill_copies::all(project, options.targets) {
        let found = Found::in_folder(project, folder, options.targets);
        Planner { project, options, folder, found }.add_to(&mut plan, &skills);
    }
    plan
}

/// The skills that some target finds in the root, and that a clone may lack.
fn note_unshared(project: &Project, targets: Targets, plan: &mut Plan) {
    let mut found: BTreeMap<String, (PathBuf, Targets, bool)> = BTreeMap::new();
    for agent in targets.iter() {
        for skill in &project.listing(agent, &project.root).skills {
            let Some(path) = skill.path.as_ref().filter(|it| it.ends_with(SKILL_FILE)) else {
                continue;
            };
            let new = (path.clone(), Targets::NONE, false);
            let (_, agents, is_known) =
                found.entry(name_of(folder_of(path)).to_owned()).or_insert(new);
            *agents = agents.union(agent);
            *is_known |= is_shared(project, path)
                || project.is_agent_specific(path)
                || project.is_excluded(path, false);
        }
    }
    for (path, agents, _) in
        found.into_values().filter(|&(_, agents, is_known)| !is_known && agents != targets)
    {
        let gap = Gap { path, missing: targets.without(agents), repeating: Targets::NONE };
        plan.limits.push(Limit { gap, reason: NOT_SHARED.to_owned() });
    }
}

impl Planner<'_> {
    fn add_to(&self, plan: &mut Plan, skills: &[Copies]) {
        let Planner { project, options, folder, .. } = *self;
        let mut placements: Vec<Placement> =
            skills.iter().filter_map(|it| self.start(plan, it)).collect();
        // Each round rules out the agents that a trial has shown to refuse a skill.
        let (steps, after, found) = loop {
            let mut taken = BTreeSet::new();
            for placement in &mut placements {
                self.place(placement, &mut taken);
            }
            let steps = self.steps(&placements, skills);
            let after = with_steps(project, &steps);
            let found = Found::in_folder(&after, folder, options.targets);
            let mut is_settled = true;
            for placement in &mut placements {
                let folders = placement.folders();
                for agent in found.gap(&after, PathBuf::new(), &folders).missing.iter() {
                    placement.reasons.entry(agent).or_insert_with(|| {
                        is_settled = false;
                        let refusal = found.refusal(&after, agent, &folders);
                        refusal.unwrap_or_else(|| "it is not found through a link".to_owned())
                    });
                }
            }
            if is_settled {
                break (steps, after, found);
            }
        };
        plan.steps.extend(steps);
        for placement in placements {
            let (subject, folders) = (placement.kept.path(), placement.folders());
            let left = found.gap(&after, subject.clone(), &folders);
            let why = |agent| placement.reasons.get(&agent).cloned().unwrap_or_default();
            let gaining = plan.settle(&placement.gap, &left, why);
            let kept = &placement.kept.folders[0];
            let replacement =
                |it: &PathBuf| Replacement { dropped: it.clone(), kept: kept.clone() };
            plan.replacements.extend(placement.replaced.iter().map(replacement));
            if folders.len() > placement.kept.folders.len() || !placement.replaced.is_empty() {
                let agents = if gaining.is_empty() { options.targets } else { gaining };
                let reals = folders.iter().map(|folder| after.files.real_path(folder));
                let all = reals.chain([placement.kept.original(project)]);
                plan.grants
                    .extend(all.map(|real| (real, Grant { subject: subject.clone(), agents })));
            }
        }
    }

    /// `None` for a skill that needs no step, or is in conflict.
    fn start(&self, plan: &mut Plan, skill: &Copies) -> Option<Placement> {
        let Planner { project, options, .. } = *self;
        let gap = self.found.gap(project, skill.path(), &skill.folders);
        if skill.are_namesakes(project) {
            plan.settle(&gap, &gap, |_| "two skills in one folder have this name".to_owned());
            return None;
        }
        let mut versions = skill.versions(project);
        let chosen = if versions.len() == 1 {
            Some(0)
        } else {
            options.choice(project, versions.iter().map(|it| &it.folders))
        };
        let withheld = |version: &Copies| -> BTreeMap<Target, String> {
            let reason =
                |agent| Some((agent, options.reason_against(&version.path(), agent)?.clone()));
            options.targets.iter().filter_map(reason).collect()
        };
        let mut reasons = chosen.map(|at| withheld(&versions[at])).unwrap_or_default();
        let obstacle = chosen.filter(|_| versions.len() > 1).and_then(|chosen| {
            let mut withheld = reasons.iter().filter(|&(&agent, _)| !gap.missing.has(agent));
            let published =
                skill.published.as_ref().filter(|it| !versions[chosen].folders.contains(it));
            let published = published.map(|it| {
                format!("{} is the original, so update and prefer that", project.show(it))
            });
            published.or_else(|| withheld.next().map(|(_, reason)| reason.clone()))
        });
        let Some(chosen) = chosen.filter(|_| obstacle.is_none()) else {
            let versions = versions.iter().map(|version| version.folders[0].clone()).collect();
            plan.conflicts.push(Conflict { versions, obstacle });
            plan.gaps.extend(gap.is_open().then_some(gap));
            return None;
        };
        let kept = versions.swap_remove(chosen);
        let mut replaced: Vec<PathBuf> = versions.into_iter().flat_map(|it| it.folders).collect();
        if !gap.repeating.is_empty() && !options.copies && reasons.is_empty() {
            let (original, real) = (&kept.folders[0], |it: &Path| project.files.real_path(it));
            let is_twin = |it: &&PathBuf| {
                real(it) != real(original) && differences(project, [it, original]).is_empty()
            };
            let installed = kept.folders.iter().filter(|&it| Some(it) != skill.published.as_ref());
            replaced.extend(installed.filter(is_twin).cloned());
        }
        for agent in gap.missing.iter().filter(|_| replaced.is_empty()) {
            reasons.extend(self.found.refusal(project, agent, &kept.folders).map(|it| (agent, it)));
        }
        let gap = Gap { path: kept.path(), ..gap };
        let replaced = without_followers(project, replaced);
        let placement = Placement { kept, gap, added: Vec::new(), replaced, reasons };
        (placement.gap.is_open() || !placement.replaced.is_empty()).then_some(placement)
    }

    /// Picks the fewest skill folders that reach the agents which miss the skill, and no agent that
    /// must not get it.
    fn place(&self, placement: &mut Placement, taken: &mut BTreeSet<PathBuf>) {
        let Planner { project, options, folder, .. } = *self;
        let (files, original) = (&project.files, placement.kept.original(project));
        let never_finds =
            |&agent: &Target| self.found.refusal(project, agent, &placement.kept.folders).is_none();
        let ruled_out: Targets = placement.reasons.keys().copied().collect();
        let barred: Targets =
            placement.gap.missing.among(ruled_out).iter().filter(never_finds).collect();
        let has_link = || files.leaves(&original).iter().any(|&(_, node)| node != Node::File);
        let obstacle = |shelf: &str| {
            let path = folder.join(shelf).join(name_of(&placement.kept.folders[0]));
            let real = files.real_entry(&path);
            if !readers(shelf).among(barred).is_empty() {
                Some(format!("{} would get it too", readers(shelf).among(barred)))
            } else if !real.starts_with(files.real_path(&project.root)) {
                Some(format!("{shelf} leads out of the project"))
            } else if options.copies && project.is_ignored(&path) {
                Some(format!("git ignores {shelf}, and a copy there would drift unseen"))
            } else if files.exists(&path)
                || files.is_link(&path)
                || taken.contains(&real)
                || path.ancestors().any(|at| files.is_file(at))
            {
                Some(format!("its place in {shelf} is taken"))
            } else {
                (options.copies && has_link())
                    .then(|| "a link in its folder is not copied".to_owned())
            }
        };
        placement.added.clear();
        let mut needy = placement.gap.missing.without(ruled_out);
        while let Some(agent) = needy.iter().next() {
            let rank = |shelf: &&str| {
                let is_ignored = project.is_ignored(&folder.join(shelf).join(SKILL_FILE));
                let (all, is_new) = (readers(shelf), !files.exists(&folder.join(shelf)));
                (
                    is_ignored,
                    Reverse(all.among(needy).iter().count()),
                    is_new,
                    Reverse(all.among(project.modelled()).iter().count()),
                )
            };
            if let Some(shelf) =
                agent.skill_folders().filter(|it| obstacle(it).is_none()).min_by_key(rank)
            {
                placement.added.push(folder.join(shelf).join(name_of(&placement.kept.folders[0])));
                needy = needy.without(readers(shelf));
            } else {
                placement
                    .reasons
                    .insert(agent, agent.skill_folders().find_map(obstacle).unwrap_or_default());
                needy = needy.without(agent);
            }
        }
        taken.extend(placement.added.iter().map(|path| files.real_entry(path)));
    }

    /// A new skill folder that is to hold just what another holds becomes one link to that, unless the
    /// project links its skills one by one.
    fn steps(&self, placements: &[Placement], skills: &[Copies]) -> Proposal {
        let Planner { project, options, .. } = *self;
        let files = &project.files;
        let mut shelves: BTreeMap<&Path, Vec<(&PathBuf, PathBuf)>> = BTreeMap::new();
        for placement in placements {
            for path in placement.added.iter().chain(&placement.replaced) {
                shelves
                    .entry(folder_of(path))
                    .or_default()
                    .push((path, placement.kept.original(project)));
            }
        }
        let links_each = skills.iter().flat_map(|skill| &skill.folders).any(|it| files.is_link(it));
        let mut steps = Proposal::new();
        for (shelf, entries) in shelves {
            let source = folder_of(&entries[0].1);
            let is_whole = || {
                let is_from_there = |(path, original): &(&PathBuf, PathBuf)| {
                    source.join(name_of(path)) == *original
                };
                let held =
                    files.nodes(source).iter().filter(|(_, node)| *node != Node::File).count();
                entries.iter().all(is_from_there) && held == entries.len()
            };
            if !options.copies
                && !links_each
                && !files.exists(shelf)
                && !files.is_link(shelf)
                && is_whole()
            {
                steps.insert(shelf.to_owned(), options.stand_in(project, source, shelf));
            } else {
                let step = |(path, original): &(&PathBuf, PathBuf)| {
                    (files.real_entry(path), options.stand_in(project, original, path))
                };
                steps.extend(entries.iter().map(step));
            }
        }
        steps
    }
}

impl Placement {
    fn folders(&self) -> Vec<PathBuf> {
        [&self.kept.folders[..], &self.added, &self.replaced].concat()
    }
}

fn readers(shelf: &str) -> Targets {
    Targets::MODELLED.iter().filter(|agent| agent.skill_folders().any(|own| own == shelf)).collect()
}

/// A link to a folder that is replaced follows it, and so does another path to that folder.
fn without_followers(project: &Project, folders: Vec<PathBuf>) -> Vec<PathBuf> {
    let files = &project.files;
    let entries: BTreeSet<PathBuf> = folders.iter().map(|it| files.real_entry(it)).collect();
    let mut seen = BTreeSet::new();
    let stays = |folder: &PathBuf| {
        !(files.is_link(folder) && entries.contains(&files.real_path(folder)))
            && seen.insert(files.real_entry(folder))
    };
    folders.into_iter().filter(stays).collect()
}
