//! A project at a glance: each agent's start-up tokens, and each skill's cost and fate.

use std::path::PathBuf;

use rustc_hash::FxHashMap;

use crate::agents::LoadPlan;
use crate::agents::{Fate, Target, Targets};
use crate::cost::{FileCost, Report};
use crate::workspace::Project;

pub struct Overview {
    pub agents: Vec<AgentTotal>,
    /// The most expensive first.
    pub skills: Vec<(FileCost, Vec<Outcome>)>,
}

pub struct AgentTotal {
    pub agent: Target,
    pub tokens: usize,
    pub is_exact: bool,
}

#[derive(Clone)]
pub struct Outcome {
    pub agent: Target,
    pub fate: Fate,
    pub reason: Option<String>,
}

/// The agents that matter to a project: its modelled targets, or the usual ones if it has none.
pub fn agents(project: &Project) -> Targets {
    Some(project.targets().among(Targets::MODELLED))
        .filter(|agents| !agents.is_empty())
        .unwrap_or_else(Targets::assumed)
}

pub fn overview(project: &Project) -> Overview {
    let mut totals = Vec::new();
    let mut outcomes: FxHashMap<PathBuf, Vec<Outcome>> = FxHashMap::default();
    for (agent, model) in agents(project).models() {
        let mut startup = LoadPlan::of_project(project, agent, model);
        startup.add_unfound(project);
        let tokenizer = startup.agent_tokenizer(project);
        totals.push(AgentTotal {
            agent,
            tokens: startup.tokens(&tokenizer),
            is_exact: tokenizer.is_exact(),
        });
        for skill in startup.listing.skills {
            let Some(path) = skill.path else { continue };
            outcomes.entry(project.files.real_path(&path)).or_default().push(Outcome {
                agent,
                fate: skill.fate,
                reason: skill.reason,
            });
        }
    }
    let with_outcomes = |skill: FileCost| {
        let outcomes = outcomes.remove(&project.files.real_path(&skill.path)).unwrap_or_default();
        (skill, outcomes)
    };
    Overview {
        agents: totals,
        skills: Report::new(project, &project.root).skills.into_iter().map(with_outcomes).collect(),
    }
}
