//! What to do about a listing that is over its budget, and what each way costs.

use rustc_hash::FxHashSet;

use super::startup::{entries, hide_location};
use super::{Viewpoint, agents};
use crate::agents::{Kind, Listing, LoadPlan, Remedies, Setting, Target};
use crate::change::Change;
use crate::menu;
use crate::syntax::Edit;
use crate::syntax::setting::{NewValue, with_value};
use crate::syntax::text::{counted, some_of, thousands};
use crate::workspace::Project;

impl Viewpoint<'_> {
    /// What to do if the listing of `plan`, which is from this viewpoint, is over its budget.
    pub(crate) fn advice(&self, plan: &LoadPlan) -> Option<String> {
        Some(self.remedies(plan)?.advice(self.project, plan.agent, &plan.listing))
    }

    /// The edit that makes room for that listing, with a title. `None` if no file of the project
    /// holds the setting, or the file cannot be changed.
    pub(crate) fn larger_budget(&self, plan: &LoadPlan) -> Option<(String, Change)> {
        let Setting { name, value, place } = self.remedies(plan)?.setting?;
        let (path, files) = (self.folder.join(place), &self.project.files);
        Kind::of_path(&path)?.kind.configuration()?;
        let old = files.exists(&path).then(|| files.read(&path)).transpose().ok()?;
        let text = old.as_ref().map_or("", |old| old.text());
        let keys: Vec<&str> = name.split('.').collect();
        let new = with_value(&path, text, &keys, NewValue::Number(&value))?;
        let mut change = Change::around(self.project, &path);
        match &old {
            Some(old) => change.edit(files, &path, old, vec![Edit::between(text, &new)]).ok()?,
            None => change.create(files, &path, new).ok()?,
        }
        Some((format!("Set `{name}` to {value} in {place}"), change))
    }

    /// What a new menu here would add for the agents that describe its skills already.
    pub(crate) fn menu_price(&self) -> Option<String> {
        let Viewpoint { project, folder, .. } = *self;
        let skills = project.skills_under(folder);
        let own: FxHashSet<_> = skills.iter().map(|it| project.files.real_path(&it.path)).collect();
        let described = |agent: Target| {
            let listing = project.listing(agent, folder);
            let described = listing.skills.iter().filter(|skill| !skill.description.is_empty());
            described
                .filter_map(|it| it.path.as_ref())
                .filter(|it| own.contains(&project.files.real_path(it)))
                .count()
        };
        let (agent, count) =
            agents(project).iter().map(|it| (it, described(it))).find(|it| it.1 > 0)?;
        let block = menu::preview(project, folder, &menu::Options::default()).ok()?;
        let tokenizer = project.config.tokenizer_for(agent);
        let tokens = tokenizer.show(tokenizer.count(&block));
        Some(format!(
            "adds {tokens} tokens to every turn, though {agent} already describes {}",
            counted(count, "skill")
        ))
    }

    fn remedies(&self, plan: &LoadPlan) -> Option<Remedies> {
        Remedies::of(plan.agent.model()?, &self.environment(plan.agent), &plan.listing)
    }
}

impl Remedies {
    /// One or two sentences, for the `listing` that these were found for.
    pub(crate) fn advice(&self, project: &Project, agent: Target, listing: &Listing) -> String {
        let tokenizer = project.config.tokenizer_for(agent);
        let raise = self.setting.as_ref().map(|setting| {
            let [now, whole] = [&listing.skills, &self.whole].map(|skills| {
                let mut skills = skills.clone();
                hide_location(project, &mut skills);
                tokenizer.count(&entries(&skills))
            });
            format!(
                "Setting `{}` to {} in {} fits them all, for {} more tokens on every turn.",
                setting.name,
                setting.value,
                setting.place,
                tokenizer.show(whole.saturating_sub(now))
            )
        });
        let shorten = match &self.shortening {
            Some(shortening) => format!(
                "shorten {} to {} characters: {}.",
                counted(shortening.names.len(), "description"),
                thousands(shortening.characters),
                some_of(&shortening.names, 5)
            ),
            None => {
                "make some skills manual-only. Shorter descriptions would not be enough.".to_owned()
            }
        };
        match raise {
            Some(raise) => format!("{raise} Or {shorten}"),
            None => format!("No setting raises the budget that far, so {shorten}"),
        }
    }
}
