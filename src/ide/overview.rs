//! A folder at a glance: each agent's start-up tokens, and each skill's cost and fate.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::agents::{Listed, LoadStatus, Model, SKILL_FILE, Target, Targets};
use crate::cost::{self, Viewpoint};
use crate::workspace::{Document, FileRole, Kind, Project, Skill};

pub(crate) struct Overview {
    pub agents: Vec<AgentTotal>,
    /// The most expensive first.
    pub skills: Vec<SkillRow>,
}

pub(crate) struct AgentTotal {
    pub agent: Target,
    pub tokens: usize,
    pub is_exact: bool,
    /// Whether the tokens count what it finds only once the library is installed.
    pub if_installed: bool,
}

pub(crate) struct SkillRow {
    pub name: String,
    pub path: PathBuf,
    pub listing: usize,
    pub file: usize,
    pub outcomes: Vec<Outcome>,
}

pub(crate) struct Outcome {
    pub agent: Target,
    pub status: LoadStatus,
    pub reason: Option<String>,
    pub over_budget: bool,
    /// Whether the agent finds the skill only once it is installed.
    pub if_installed: bool,
}

pub(crate) fn overview(viewpoint: &Viewpoint<'_>) -> Overview {
    let project = viewpoint.project;
    let models: Vec<_> = cost::agents(project).models().collect();
    let (agents, outcomes): (Vec<_>, Vec<_>) =
        models.into_par_iter().map(|(agent, model)| of_agent(viewpoint, agent, model)).unzip();
    let mut by_file: BTreeMap<PathBuf, (PathBuf, Vec<Outcome>)> = BTreeMap::new();
    for (path, outcome) in outcomes.into_iter().flatten() {
        let shown =
            project.index.file(&path).and_then(|file| file.alias_of.as_deref().map(Path::to_owned));
        let real = project.files.real_path(&path);
        by_file.entry(real).or_insert((shown.unwrap_or(path), Vec::new())).1.push(outcome);
    }
    let row = |(_, (path, outcomes)): (PathBuf, (PathBuf, _))| {
        let (name, listing) = listed_as(project, &path)?;
        Some(SkillRow { name, listing, file: project.tokens_of(&path)?, path, outcomes })
    };
    let mut skills: Vec<SkillRow> = by_file.into_par_iter().filter_map(row).collect();
    skills.sort_by(|a, b| b.file.cmp(&a.file).then_with(|| a.path.cmp(&b.path)));
    Overview { agents, skills }
}

/// A skill that the agent really finds has its real fate, whatever the library would add.
fn of_agent(
    viewpoint: &Viewpoint<'_>,
    agent: Target,
    model: &dyn Model,
) -> (AgentTotal, Vec<(PathBuf, Outcome)>) {
    let project = viewpoint.project;
    let real_path = |skill: &Listed| Some(project.files.real_path(skill.path.as_ref()?));
    let mut whole = viewpoint.plan(agent, model);
    let tokenizer = whole.agent_tokenizer(project);
    let tokens = whole.tokens(&tokenizer);
    let real = (!viewpoint.library.is_empty())
        .then(|| Viewpoint { library: Vec::new(), ..viewpoint.clone() }.plan(agent, model));
    let if_installed = real.as_ref().is_some_and(|real| real.tokens(&tokenizer) != tokens);
    let has_library = real.is_some();
    let found = real.map(|real| real.listing.skills).unwrap_or_default();
    let known: FxHashSet<PathBuf> = found.iter().filter_map(real_path).collect();
    whole.add_unfound(project, viewpoint.folder);
    let others = whole.listing.skills.into_iter();
    let others = others.filter(|skill| real_path(skill).is_some_and(|path| !known.contains(&path)));
    let outcome = |skill: Listed, is_assumed: bool| {
        let Listed { path, status, reason, over_budget, .. } = skill;
        let if_installed = is_assumed && status != LoadStatus::NotFound;
        let outcome = Outcome { agent, status, reason, over_budget, if_installed };
        Some((path.filter(|path| path.ends_with(SKILL_FILE))?, outcome))
    };
    let found = found.into_iter().filter_map(|skill| outcome(skill, false));
    let outcomes = found.chain(others.filter_map(|skill| outcome(skill, has_library))).collect();
    (AgentTotal { agent, tokens, is_exact: tokenizer.is_exact(), if_installed }, outcomes)
}

/// A skill's name, and the tokens of its line in a listing.
fn listed_as(project: &Project, path: &Path) -> Option<(String, usize)> {
    project.cached_for(path, |project, path| {
        let role = FileRole::plain(Kind::Skill, Targets::NONE);
        let document = Document::new(path, role, project.files.read(path).ok()?);
        let skill = Skill::of(&project.files, &document);
        let tokens = project.config.tokenizer.count(&skill.listing_line());
        Some((skill.name, tokens))
    })
}
