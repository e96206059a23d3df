//! The two ways to make a listing fit its budget: a larger budget, or shorter descriptions.

use super::{Environment, Listed, Listing, Model, Overrides};

/// How short a description may be asked to get, in characters. The first that is enough is taken.
const SHORTEST: [usize; 3] = [200, 100, 50];

pub(crate) struct Remedies {
    /// `None` if the agent allows no budget that large.
    pub setting: Option<Setting>,
    /// The listing as it would be with room for everything.
    pub whole: Vec<Listed>,
    pub shortening: Option<Shortening>,
}

/// One of an agent's own settings.
pub(crate) struct Setting {
    pub name: &'static str,
    pub value: String,
    /// To follow "in".
    pub place: &'static str,
}

/// The fewest descriptions that have to be shortened, and how long each may then be.
pub(crate) struct Shortening {
    /// The longest first.
    pub names: Vec<String>,
    pub characters: usize,
}

impl Remedies {
    /// `None` unless the budget takes something from a skill of the user's.
    pub(crate) fn of(
        model: &dyn Model,
        environment: &Environment<'_>,
        listing: &Listing,
    ) -> Option<Remedies> {
        let is_short_of_room = |skill: &Listed| skill.over_budget && skill.path.is_some();
        let budget = listing.budget.filter(|_| listing.skills.iter().any(is_short_of_room))?;
        let overrides =
            Overrides { listing_budget: Some(budget.wanted), ..environment.overrides.clone() };
        let whole =
            model.skills(&Environment { overrides: &overrides, ..environment.clone() }).skills;
        let excess = budget.wanted.saturating_sub(budget.limit);
        Some(Remedies {
            setting: model.larger_budget(environment, budget.wanted),
            shortening: SHORTEST.iter().find_map(|&it| Shortening::of(model, &whole, excess, it)),
            whole,
        })
    }
}

impl Setting {
    /// A budget that is given outright, with a little room to spare.
    pub(super) fn rounded(name: &'static str, wanted: usize, place: &'static str) -> Setting {
        Setting { name, value: wanted.next_multiple_of(100).to_string(), place }
    }
}

impl Shortening {
    fn of(
        model: &dyn Model,
        skills: &[Listed],
        excess: usize,
        shortest: usize,
    ) -> Option<Shortening> {
        let saving = |skill: &Listed, characters: usize| {
            let cut = skill.description.char_indices().nth(characters);
            cut.map_or(0, |(at, _)| model.listing_size(&skill.description[at..]))
        };
        let mut savings: Vec<_> = skills.iter().map(|it| (saving(it, shortest), it)).collect();
        savings.sort_by_key(|&(saving, _)| std::cmp::Reverse(saving));
        let mut saved = 0;
        let last = savings.iter().position(|(saving, _)| {
            saved += saving;
            saved >= excess
        })?;
        let chosen = || savings[..=last].iter().map(|&(_, skill)| skill);
        let lengths: Vec<usize> =
            (shortest..=savings[0].1.description.len().max(shortest)).collect();
        let fitting = lengths.partition_point(|&characters| {
            chosen().map(|skill| saving(skill, characters)).sum::<usize>() >= excess
        });
        Some(Shortening {
            names: chosen().map(|skill| skill.name.clone()).collect(),
            characters: lengths[fitting.checked_sub(1)?],
        })
    }
}
