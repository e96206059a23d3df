//! Gives every target the same instructions and skills, once each. A layout is chosen by trying it:
//! the agents' load plans on a proposed snapshot say who would get what.

mod folder;
mod imports;
mod instructions;
mod layout;
mod setting;
mod skill_copies;
mod skills;
mod versions;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use folder::stands_apart;
pub(crate) use imports::{ImportPlace, SpareImport};
pub(crate) use versions::{Difference, differences};

use crate::agents::{SKILL_FILE, Target, Targets};
use crate::references::is_among_templates;
use crate::vfs::paths::{ancestors, folder_of, is_within, native, relative};
use crate::vfs::{Proposal, Proposed, REPOSITORY_MARKER};
use crate::workspace::{Project, config};

const NOT_SHARED: &str = "git ignores it, or it lies outside the project";

#[derive(Default)]
pub(crate) struct Options {
    pub targets: Targets,
    /// Whether links are ruled out.
    pub copies: bool,
    /// Of versions that differ, the one at or under one of these real paths is kept.
    pub preferred: Vec<PathBuf>,
    /// Why a subject is not to be given to an agent.
    pub withheld: BTreeMap<(PathBuf, Target), String>,
}

#[derive(Default)]
pub(crate) struct Plan {
    /// What the steps put right, or a conflict keeps them from.
    pub gaps: Vec<Gap>,
    pub steps: Proposal,
    pub conflicts: Vec<Conflict>,
    pub replacements: Vec<Replacement>,
    pub limits: Vec<Limit>,
    /// By each real path that it is about.
    grants: BTreeMap<PathBuf, Grant>,
}

/// An instruction file or a SKILL.md that not every target gets once.
#[derive(Clone)]
pub(crate) struct Gap {
    pub path: PathBuf,
    pub missing: Targets,
    pub repeating: Targets,
}

/// Instruction files of one folder, or copies of one skill, that differ.
pub(crate) struct Conflict {
    pub versions: Vec<PathBuf>,
    /// Why the preferred one cannot be kept.
    pub obstacle: Option<String>,
}

/// A file or a skill's folder that gives way to another version.
pub(crate) struct Replacement {
    pub dropped: PathBuf,
    pub kept: PathBuf,
}

/// A gap that no layout closes.
pub(crate) struct Limit {
    pub gap: Gap,
    pub reason: String,
}

/// What some steps are for.
#[derive(Clone)]
struct Grant {
    /// A folder for its instructions, or a SKILL.md.
    subject: PathBuf,
    agents: Targets,
}

/// Who misses what today. No layout is tried.
pub(crate) fn gaps(project: &Project, targets: Targets) -> Vec<Gap> {
    let mut gaps = instructions::gaps(project, targets);
    gaps.extend(skills::gaps(project, targets));
    gaps
}

impl Plan {
    pub(crate) fn new(project: &Project, options: &Options) -> Plan {
        let mut plan = instructions::plan(project, options);
        plan.extend(skills::plan(project, options));
        plan
    }

    /// The project after the steps.
    pub(crate) fn outcome(&self, project: &Project) -> Project {
        with_steps(project, &self.steps).indexed(std::slice::from_ref(&project.root))
    }

    /// The file that `path` would be a copy of, or else `path`.
    pub(crate) fn original_of(&self, path: &Path) -> PathBuf {
        let copied = ancestors(path).find_map(|at| match self.steps.get(at)? {
            Proposed::Copy(original) => Some(original.iter().chain(path.strip_prefix(at).ok()?)),
            _ => None,
        });
        copied.map_or_else(|| path.to_owned(), Iterator::collect)
    }

    /// The subjects and agents whose steps may have brought a finding for `agents` about these real
    /// paths. One about a file that no step names, such as an import, is due to instructions.
    pub(crate) fn blame(&self, paths: &[PathBuf], agents: Targets) -> Vec<(PathBuf, Target)> {
        let around = |path: &PathBuf| ancestors(path).find_map(|at| self.grants.get(at));
        let mut grants: Vec<&Grant> = paths.iter().filter_map(around).collect();
        if grants.is_empty() {
            let all = self.grants.values();
            grants.extend(all.filter(|it| paths.iter().any(|path| is_within(path, &it.subject))));
        }
        let is_named = grants.iter().any(|grant| !grant.agents.among(agents).is_empty());
        let blamed = |grant: &Grant| {
            let agents = if is_named { grant.agents.among(agents) } else { grant.agents };
            agents.iter().map(|agent| (grant.subject.clone(), agent)).collect::<Vec<_>>()
        };
        grants.into_iter().flat_map(blamed).collect()
    }

    fn extend(&mut self, other: Plan) {
        self.gaps.extend(other.gaps);
        self.steps.extend(other.steps);
        self.conflicts.extend(other.conflicts);
        self.replacements.extend(other.replacements);
        self.limits.extend(other.limits);
        self.grants.extend(other.grants);
    }

    /// Notes what becomes of a gap that is `left` after the steps. Returns the agents that gain.
    fn settle(&mut self, gap: &Gap, left: &Gap, why_missing: impl Fn(Target) -> String) -> Targets {
        let mut reasons: BTreeMap<String, Targets> = BTreeMap::new();
        for agent in left.missing.iter() {
            let agents = reasons.entry(why_missing(agent)).or_default();
            *agents = agents.union(agent);
        }
        for (reason, missing) in reasons {
            let gap = Gap { missing, repeating: Targets::NONE, ..left.clone() };
            self.limits.push(Limit { gap, reason });
        }
        if !left.repeating.is_empty() {
            let reason =
                "another target needs each of its files, or they are kept as they are".to_owned();
            self.limits.push(Limit { gap: Gap { missing: Targets::NONE, ..left.clone() }, reason });
        }
        let closed = Gap {
            missing: gap.missing.without(left.missing),
            repeating: gap.repeating.without(left.repeating),
            ..gap.clone()
        };
        let gaining = closed.missing;
        self.gaps.extend(closed.is_open().then_some(closed));
        gaining
    }
}

impl Gap {
    fn is_open(&self) -> bool {
        !self.missing.union(self.repeating).is_empty()
    }
}

impl Options {
    /// The position of the one version that has a preferred path.
    fn choice<'a, P: IntoIterator<Item = &'a PathBuf>>(
        &self,
        project: &Project,
        versions: impl IntoIterator<Item = P>,
    ) -> Option<usize> {
        let is_preferred = |path: &PathBuf| {
            let real = project.files.real_path(path);
            self.preferred.iter().any(|it| is_within(&real, it))
        };
        let chosen = versions.into_iter().map(|paths| paths.into_iter().any(is_preferred));
        let positions: Vec<usize> =
            (0..).zip(chosen).filter_map(|(at, is)| is.then_some(at)).collect();
        positions.first().copied().filter(|_| positions.len() == 1)
    }

    fn reason_against(&self, subject: &Path, agent: Target) -> Option<&String> {
        self.withheld.get(&(subject.to_owned(), agent))
    }

    /// A link to a file or a folder, or else its copy, for the path `at`.
    fn stand_in(&self, project: &Project, original: &Path, at: &Path) -> Proposed {
        let real = project.files.real_path(original);
        if self.copies {
            return Proposed::Copy(real);
        }
        let way = relative(&real, &project.files.real_path(folder_of(at)));
        Proposed::Link(native(Path::new(&way)).into_owned())
    }
}

fn with_steps(project: &Project, steps: &Proposal) -> Project {
    let files = project.files.with_proposal(steps, &project.root);
    Project::new(&project.root, Arc::clone(&project.config), files)
}

/// Whether a path leads to something in the project that every clone has, and is meant for all agents.
fn is_shared(project: &Project, path: &Path) -> bool {
    let (files, root) = (&project.files, &project.root);
    let real = files.real_path(path);
    let Ok(inside) = real.strip_prefix(files.real_path(root)) else { return false };
    [path, &root.join(inside)].into_iter().all(|path| {
        !project.is_ignored(path)
            && !project.is_excluded(path, false)
            && !project.is_agent_specific(path)
    })
}

/// Whether people work in this folder, as part of this project.
fn is_worked_in(project: &Project, folder: &Path) -> bool {
    let mut below_root = ancestors(folder).take_while(|at| *at != project.root);
    let has_border = |at: &Path| {
        project.files.is_link(at)
            || project.files.has_entry(at, config::FILE_NAME)
            || project.files.has_entry(at, REPOSITORY_MARKER)
    };
    folder == project.root
        || is_within(folder, &project.root)
            && !below_root.any(has_border)
            && !stands_apart(project, folder)
            && !is_among_templates(project, folder)
            && project.test_data_around(&folder.join(SKILL_FILE)).is_none()
}
