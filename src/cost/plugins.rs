//! What a user pays at start-up for installing one of the project's plugins.

use std::path::Path;

use super::Unit;
use super::startup::{entries, hide_location};
use crate::agents::{Environment, Installed, LoadPlan, Offering, Targets};
use crate::tokens::Tokenizer;
use crate::workspace::Project;

pub(crate) struct PluginCost {
    pub plugin: Installed,
    pub startup: usize,
    pub tokenizer: Tokenizer,
}

impl PluginCost {
    /// The most expensive first. One that is packaged for several agents is priced in the first.
    pub(crate) fn all(
        project: &Project,
        folder: &Path,
        agents: Targets,
        unit: Unit,
    ) -> Vec<PluginCost> {
        let library = LoadPlan::library(project, folder);
        let mut costs: Vec<PluginCost> = Vec::new();
        for (agent, model) in agents.models() {
            let project_only = project.environment(agent, &project.root);
            let mut offerings = model.offerings(&Environment { library: &library, ..project_only });
            offerings.retain(|new| costs.iter().all(|cost| cost.plugin.root != new.plugin.root));
            costs.extend(offerings.into_iter().map(|offering| {
                let Offering { plugin, mut skills, subagents, instructions, .. } = offering;
                hide_location(project, &mut skills);
                let listings = [entries(&skills), entries(&subagents)];
                let texts = listings.iter().chain(instructions.iter().map(|file| &file.text));
                let tokenizer = unit.tokenizer(project, agent);
                PluginCost {
                    plugin,
                    startup: texts.map(|text| tokenizer.count(text)).sum(),
                    tokenizer,
                }
            }));
        }
        costs.sort_by_key(|cost| std::cmp::Reverse(cost.startup));
        costs
    }

    /// What the figure leaves out, or why there is none.
    pub(crate) fn remark(&self) -> String {
        match &self.plugin.refusal {
            Some(refusal) => format!("it does not load: {refusal}"),
            None => self.plugin.not_counted.join(", "),
        }
    }
}
