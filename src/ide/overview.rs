//! A folder at a glance: each agent's start-up tokens, and each skill's cost and status.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::agents::{Listed, LoadStatus, Model, SKILL_FILE, Target, Targets};
use crate::cost::{Outcome, Row, Viewpoint};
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
    /// What to do about a listing that is over its budget.
    pub advice: Option<String>,
    /// The title of the edit that raises that budget.
    pub setting: Option<String>,
}

pub(crate) struct SkillRow {
    pub name: String,
    pub listing: usize,
    pub file: usize,
    pub row: Row,
}

pub(crate) fn overview(viewpoint: &Viewpoint<'_>, agents: Targets) -> Overview {
    let (project, models) = (viewpoint.project, agents.models().collect::<Vec<_>>());
    let (agents, outcomes): (Vec<_>, Vec<_>) =
        models.into_par_iter().map(|(agent, model)| of_agent(viewpoint, agent, model)).unzip();
    let priced = |row: Row| {
        let (name, listing) = listed_as(project, &row.paths[0])?;
        Some(SkillRow { name, listing, file: project.tokens_of(&row.paths[0])?, row })
    };
    let rows = Row::all(project, outcomes.into_iter().flatten());
    let mut skills: Vec<SkillRow> = rows.into_par_iter().filter_map(priced).collect();
    skills.sort_by(|a, b| b.file.cmp(&a.file).then_with(|| a.row.paths.cmp(&b.row.paths)));
    Overview { agents, skills }
}

/// A skill that the agent really finds has its real status, whatever the library would add.
fn of_agent(
    viewpoint: &Viewpoint<'_>,
    agent: Target,
    model: &dyn Model,
) -> (AgentTotal, Vec<Outcome>) {
    let (project, bare) = (viewpoint.project, viewpoint.bare_in(viewpoint.folder));
    let real_path = |skill: &Listed| Some(project.files.real_path(skill.path.as_ref()?));
    let mut whole = viewpoint.plan(agent, model);
    let tokenizer = project.config.tokenizer_for(agent);
    let tokens = whole.tokens(&tokenizer);
    let real = (!viewpoint.library.is_empty()).then(|| bare.plan(agent, model));
    let total = AgentTotal {
        agent,
        tokens,
        is_exact: tokenizer.is_exact(),
        if_installed: real.as_ref().is_some_and(|real| real.tokens(&tokenizer) != tokens),
        advice: bare.advice(real.as_ref().unwrap_or(&whole)).or_else(|| viewpoint.advice(&whole)),
        setting: bare.larger_budget(real.as_ref().unwrap_or(&whole)).map(|(title, _)| title),
    };
    let has_library = real.is_some();
    let found = real.map(|real| real.listing.skills).unwrap_or_default();
    let known: FxHashSet<PathBuf> = found.iter().filter_map(real_path).collect();
    whole.add_unfound(project, viewpoint.folder);
    let others = whole.listing.skills.into_iter();
    let others = others.filter(|skill| real_path(skill).is_some_and(|path| !known.contains(&path)));
    let outcome = |entry: Listed, is_assumed: bool| {
        let if_installed = is_assumed && entry.status != LoadStatus::NotFound;
        entry.path.as_ref()?.ends_with(SKILL_FILE).then_some(Outcome { agent, entry, if_installed })
    };
    let found = found.into_iter().filter_map(|skill| outcome(skill, false));
    (total, found.chain(others.filter_map(|skill| outcome(skill, has_library))).collect())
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
