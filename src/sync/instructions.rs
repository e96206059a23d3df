//! The plan for the instruction files of every folder.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::folder::{Folder, Text};
use super::layout::{Score, Search};
use super::{
    Conflict, Gap, Grant, Limit, NOT_SHARED, Options, Plan, Replacement, is_shared, is_worked_in,
    setting, with_steps,
};
use crate::agents::{Cause, Delivery, Target, Targets};
use crate::references::is_template;
use crate::vfs::Proposal;
use crate::vfs::paths::{ancestors, name_of};
use crate::workspace::{Kind, Load, Overlap, Project};

const NO_PLACE: &str = "another file has its place, or fills the budget";

pub(super) fn gaps(project: &Project, targets: Targets) -> Vec<Gap> {
    let of = |folder: Folder<'_>| folder.gaps(&Proposal::new(), &folder.texts());
    folders(project, targets).into_iter().flat_map(of).filter(Gap::is_open).collect()
}

pub(super) fn plan(project: &Project, options: &Options) -> Plan {
    let folders = folders(project, options.targets);
    let mut settings = Proposal::new();
    let (mut plan, mut score) = plan_with(&folders, options, &settings);
    let new_files = |plan: &Plan| plan.steps.keys().filter(|it| !project.files.exists(it)).count();
    // A setting in the root holds for every folder, so only the whole plan shows whether it pays.
    for agent in options.targets.iter().filter(|_| folders.len() > 1) {
        let missed = plan.gaps.iter().filter(|gap| gap.missing.has(agent));
        let names: BTreeSet<String> = missed.map(|gap| name_of(&gap.path).to_owned()).collect();
        let names = Vec::from_iter(names);
        let setting = setting::naming(project, &project.root, agent, &names);
        let is_free =
            plan.conflicts.is_empty() && setting::may_add(project, options, agent, &names);
        let Some(setting) = setting.filter(|_| is_free) else { continue };
        let more: Proposal = settings.clone().into_iter().chain([setting]).collect();
        let (other, other_score) = plan_with(&folders, options, &more);
        if (other_score, new_files(&other)) < (score, new_files(&plan)) {
            (plan, score, settings) = (other, other_score, more);
        }
    }
    note_other_files(&with_steps(project, &plan.steps), &folders, &mut plan);
    plan
}

/// The root and each folder with instructions, from the top down.
fn folders(project: &Project, targets: Targets) -> Vec<Folder<'_>> {
    let files = project.index.files().iter().filter(|file| file.role.kind == Kind::Instructions);
    let live =
        files.filter(|it| !project.document(&it.path).is_some_and(|it| is_template(project, &it)));
    let mut paths: BTreeSet<&Path> =
        live.map(|it| it.role.working_folder(project, &it.path)).collect();
    paths.insert(&project.root);
    let worked_in = paths.into_iter().filter(|path| is_worked_in(project, path));
    worked_in.map(|path| Folder::new(project, path, targets)).collect()
}

fn plan_with(folders: &[Folder<'_>], options: &Options, settings: &Proposal) -> (Plan, Score) {
    let (mut plan, mut total) =
        (Plan { steps: settings.clone(), ..Plan::default() }, Score::default());
    let mut by_folder: BTreeMap<&Path, Proposal> = BTreeMap::new();
    for folder in folders {
        let inherited =
            ancestors(&folder.path).filter_map(|at| by_folder.get(at).cloned()).flatten();
        let above = settings.clone().into_iter().chain(inherited).collect();
        let (own, score) = plan_folder(folder, options, &above);
        by_folder.insert(&folder.path, own.steps.clone());
        plan.extend(own);
        total += score;
    }
    (plan, total)
}

fn plan_folder(folder: &Folder<'_>, options: &Options, above: &Proposal) -> (Plan, Score) {
    let (project, mut texts, mut plan) = (folder.project, folder.texts(), Plan::default());
    if texts.is_empty() {
        return (plan, Score::default());
    }
    let mut gaps = folder.gaps(&Proposal::new(), &texts);
    let paths: Vec<PathBuf> = texts.iter().flat_map(|text| text.paths.clone()).collect();
    let against = |agent| {
        let withheld = options.reason_against(&folder.path, agent).cloned();
        withheld.or_else(|| excluded_by_setting(folder, &paths, agent))
    };
    let held: Targets = folder.targets.iter().filter(|&agent| against(agent).is_some()).collect();
    let mut dropped = Vec::new();
    if differ(project, &texts, &gaps) {
        let kept = options.choice(project, texts.iter().map(|text| &text.paths));
        let obstacle = kept.and_then(|kept| {
            // An agent that reads a file which gives way cannot be kept from the one that stays.
            let others = || gaps.iter().enumerate().filter(|&(at, _)| at != kept);
            let reads_another = |&agent: &Target| others().any(|(_, gap)| !gap.missing.has(agent));
            let mut readers = folder.targets.iter().filter(reads_another);
            let withheld = readers.find_map(|agent| options.reason_against(&folder.path, agent));
            withheld.cloned().or_else(|| imports_another(folder, &texts, kept))
        });
        let Some(kept) = kept.filter(|_| obstacle.is_none()) else {
            let versions = texts.iter().map(|text| text.path().to_owned()).collect();
            plan.conflicts.push(Conflict { versions, obstacle });
            plan.gaps.extend(gaps.into_iter().filter(Gap::is_open));
            return (plan, Score::default());
        };
        dropped = places_to_replace(project, &texts, kept);
        (texts, gaps) = (vec![texts.swap_remove(kept)], vec![gaps.swap_remove(kept)]);
        let replacement =
            |it: &PathBuf| Replacement { dropped: it.clone(), kept: texts[0].path().into() };
        plan.replacements.extend(dropped.iter().map(replacement));
    }
    let mut score = Score::default();
    if held != folder.targets {
        (plan.steps, score) = Search::new(folder, &texts, above, held).run(options, &dropped);
    }
    let left = folder.gaps(&above.clone().into_iter().chain(plan.steps.clone()).collect(), &texts);
    let mut gaining = Targets::NONE;
    for (gap, left) in gaps.iter().zip(&left) {
        let why = |agent| against(agent).unwrap_or_else(|| NO_PLACE.to_owned());
        gaining = gaining.union(plan.settle(gap, left, why));
    }
    if !gaining.is_empty() || !plan.steps.is_empty() {
        let agents = if gaining.is_empty() { folder.targets } else { gaining };
        let grant = Grant { subject: folder.path.clone(), agents };
        let places = folder.places.iter().map(|(place, _)| project.files.real_path(place));
        plan.grants.extend(places.map(|place| (place, grant.clone())));
    }
    (plan, score)
}

/// Two texts are in conflict unless every target gets both, and they say different things.
fn differ(project: &Project, texts: &[Text], gaps: &[Gap]) -> bool {
    let overlaps = |(at, text): (usize, &Text)| {
        texts[..at].iter().any(|other| Overlap::of(project, text.path(), other.path()).is_some())
    };
    texts.len() > 1
        && (gaps.iter().any(|gap| !gap.missing.is_empty())
            || texts.iter().enumerate().any(overlaps))
}

/// A link to a file that is replaced follows it.
fn places_to_replace(project: &Project, texts: &[Text], kept: usize) -> Vec<PathBuf> {
    let files = &project.files;
    let others = texts.iter().enumerate().filter(|&(at, _)| at != kept);
    let places: Vec<&PathBuf> = others.flat_map(|(_, text)| &text.paths).collect();
    let follows = |link: &Path| {
        files.is_link(link) && places.iter().any(|it| files.real_entry(it) == files.real_path(link))
    };
    places.iter().filter(|place| !follows(place)).map(|&place| place.clone()).collect()
}

fn imports_another(folder: &Folder<'_>, texts: &[Text], kept: usize) -> Option<String> {
    let (project, path) = (folder.project, texts[kept].path());
    let others = texts.iter().enumerate().filter(|&(at, _)| at != kept);
    let is_imported = |other: &&Path| {
        let real = project.files.real_path(other);
        folder.targets.iter().any(|agent| project.imports(agent, path).find(&real).is_some())
    };
    let other = others.map(|(_, text)| text.path()).find(is_imported)?;
    let (path, other) = (project.show(path), project.show(other));
    Some(format!("{path} imports {other}, so move its own text there and prefer that"))
}

/// A file that the agent would read, and that its settings keep from it on purpose.
fn excluded_by_setting(folder: &Folder<'_>, paths: &[PathBuf], agent: Target) -> Option<String> {
    let is_usual = |path: &&PathBuf| {
        agent.profile().instruction_paths.iter().any(|name| folder.path.join(name) == **path)
    };
    let loads = folder.project.loads(agent, &folder.path);
    paths.iter().filter(is_usual).find_map(|path| {
        match &loads.find(&folder.project.files.real_path(path))?.delivery {
            Delivery::Skipped(Cause::Setting, reason) => Some(reason.clone()),
            _ => None,
        }
    })
}

/// Rules, imports and whatever else only some targets load. None of it is converted.
fn note_other_files(after: &Project, folders: &[Folder<'_>], plan: &mut Plan) {
    let mut seen: BTreeSet<PathBuf> = BTreeSet::new();
    for folder in folders {
        let shared = folder.places.iter().filter(|(place, _)| is_shared(after, place));
        seen.extend(shared.map(|(place, _)| after.files.real_path(place)));
        let mut readers: BTreeMap<PathBuf, (PathBuf, bool, Targets)> = BTreeMap::new();
        for agent in folder.targets.iter() {
            let loads = after.loads(agent, &folder.path);
            let counts = |load: &&Load| load.is_sent || load.cause() == Some(&Cause::Deferred);
            for load in loads.all().iter().filter(counts).filter(|it| !seen.contains(&it.real_path))
            {
                let new = (load.path.to_path_buf(), load.depth > 0, Targets::NONE);
                let (.., agents) = readers.entry(load.real_path.clone()).or_insert(new);
                *agents = agents.union(agent);
            }
        }
        for (real, (path, is_imported, agents)) in readers {
            let missing = folder.targets.without(agents);
            let is_meant = after.is_agent_specific(&path)
                || after.is_excluded(&path, false)
                || name_of(&path).contains(".local.");
            // A file may hold nothing but an import.
            let says_something = || folder.text_at(&path).is_some();
            if !missing.is_empty() && !is_meant && says_something() {
                let is_rule = Kind::of_path(&path).is_some_and(|it| it.kind.owner().is_some());
                let reason = match (is_rule, is_imported) {
                    _ if !is_shared(after, &path) => NOT_SHARED,
                    (true, _) => "no rule is converted",
                    (_, true) => "only an import leads there",
                    _ => "only another agent looks there",
                };
                let gap = Gap { path, missing, repeating: Targets::NONE };
                plan.limits.push(Limit { gap, reason: reason.to_owned() });
            }
            seen.insert(real);
        }
    }
}
