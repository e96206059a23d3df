//! What has changed for each agent since an earlier revision.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::powers::{self, Content, Holder, Holders};
use super::sides::Sides;
use super::{Change, Impact, Place, instructions, listing, merge, modelled, unplanned};
use crate::agents::{LoadPlan, Model, Target};
use crate::cost::{self, Counter, StartupChange, Startups, working_folders};
use crate::workspace::{Base, Project};

/// What one agent's plans show, in all folders.
#[derive(Default)]
struct Compared {
    changes: Vec<Change>,
    startups: Vec<StartupChange>,
    /// Before, and after.
    holders: [Holders; 2],
    /// The earlier real path of each entry that was moved.
    moves: FxHashMap<PathBuf, PathBuf>,
    /// The real path of each instruction file.
    instructions: BTreeSet<PathBuf>,
}

/// `touched` has the real path of each file that may differ between `base` and `project`.
pub(crate) fn since(base: &Base, project: &Project, touched: &BTreeSet<PathBuf>) -> Impact {
    let sides = Sides { base, before: &base.project, after: project, touched };
    let [before, after] = [sides.before, sides.after].map(|it| it.agents().union(cost::agents(it)));
    let counter = Counter::default();
    let of_agent = |(agent, model)| Compared::of(&sides, &counter, agent, model);
    let mut all = Compared::default();
    for one in modelled(before.union(after)).into_par_iter().map(of_agent).collect::<Vec<_>>() {
        all.changes.extend(one.changes);
        all.startups.extend(one.startups);
        all.holders.iter_mut().zip(one.holders).for_each(|(all, own)| all.extend(own));
        all.moves.extend(one.moves);
        all.instructions.extend(one.instructions);
    }
    let Compared { mut changes, startups, holders: [mut old, mut new], moves, instructions } = all;
    powers::add_configuration(&mut old, sides.before, touched);
    powers::add_configuration(&mut new, sides.after, touched);
    changes.extend(powers::changes(&sides, old, &new, &moves));
    changes.extend(unplanned::scopes(&sides));
    changes.extend(unplanned::files(&sides, &instructions));
    Impact { changes: merge::merged(&project.files, changes), startups }
}

impl Compared {
    fn of(sides: &Sides<'_>, counter: &Counter, agent: Target, model: &dyn Model) -> Compared {
        let (projects, root) = ([sides.before, sides.after], sides.after.root.as_path());
        let tokenizer = sides.after.config.tokenizer_for(agent);
        let folders: BTreeSet<&Path> =
            projects.iter().flat_map(|it| working_folders(it, root)).collect();
        let (mut compared, mut counts) = (Compared::default(), [Vec::new(), Vec::new()]);
        // The plans of the folders above the current one.
        let mut above: Vec<(&Path, [LoadPlan; 2])> = Vec::new();
        let is_live = |at: &&Path| {
            at.starts_with(root) && sides.after.test_data_around(&at.join("-")).is_none()
        };
        for folder in folders.into_iter().filter(is_live) {
            let plans = projects.map(|it| LoadPlan::in_folder(it, agent, model, folder, &[]));
            above.truncate(above.iter().take_while(|(at, _)| folder.starts_with(at)).count());
            let place =
                if folder == root { Place::Root } else { Place::Folders(vec![folder.to_owned()]) };
            compared.add(sides, &plans, above.last().map(|(_, plans)| plans), &place);
            for (counts, plan) in counts.iter_mut().zip(&plans) {
                counts.push((folder, counter.tokens(plan, &tokenizer)));
            }
            above.push((folder, plans));
        }
        let mut startups = counts.map(|counts| Startups::new(agent, tokenizer.clone(), counts));
        let libraries = projects.map(|project| LoadPlan::library(project, root));
        if libraries.iter().any(|library| !library.is_empty()) {
            let plans = [0, 1].map(|side| {
                LoadPlan::in_folder(projects[side], agent, model, root, &libraries[side])
            });
            compared.add(sides, &plans, above.first().map(|(_, plans)| plans), &Place::Installed);
            for (startups, plan) in startups.iter_mut().zip(&plans) {
                let tokens = counter.tokens(plan, &tokenizer);
                startups.with_library = Some(tokens).filter(|&it| Some(it) != startups.at(root));
            }
        }
        let [old, new] = &startups;
        Compared { startups: StartupChange::between(root, old, new), ..compared }
    }

    /// Adds what these plans show and those of the folder `above` do not.
    fn add(
        &mut self,
        sides: &Sides<'_>,
        plans: &[LoadPlan; 2],
        above: Option<&[LoadPlan; 2]>,
        place: &Place,
    ) {
        let ([before, after], agent) = (plans, plans[0].agent);
        let first = self.changes.len();

        let known = above.map(|[old, new]| listing::pairs(old, new)).unwrap_or_default();
        let paths = |pair: &listing::Pair<'_>| {
            [pair.old, pair.new].map(|it| it.map(|it| listing::path_of(it).to_owned()))
        };
        let known: FxHashMap<_, _> = known.into_iter().map(|pair| (paths(&pair), pair)).collect();
        let mut entries = listing::pairs(before, after);
        // What a library would do to the project's own skills happens to nobody.
        entries.retain(|pair| {
            known.get(&paths(pair)).is_none_or(|it| it != pair && *place != Place::Installed)
        });
        for pair in listing::with_renames(sides, entries) {
            self.changes.extend(pair.changes(sides, agent));
            self.moves.extend(pair.moved(sides));
            let projects = [sides.before, sides.after].into_iter().zip([pair.old, pair.new]);
            for (holders, (project, one)) in self.holders.iter_mut().zip(projects) {
                let Some(one) = one.filter(|one| one.status.is_loaded()) else { continue };
                let path = listing::path_of(one);
                holders.entry((agent, project.files.real_path(path))).or_insert_with(|| Holder {
                    path: path.to_owned(),
                    content: Content::File(listing::kind_of(project, pair.subject, one)),
                    owner: Some(one.name.clone()),
                    place: place.clone(),
                });
            }
        }

        let known =
            above.map(|[old, new]| instructions::pairs(sides, old, new)).unwrap_or_default();
        let paths = |pair: &instructions::Pair<'_>| {
            [pair.old, pair.new].map(|it| it.map(|it| it.path.clone()))
        };
        let known: FxHashMap<_, _> = known.into_iter().map(|pair| (paths(&pair), pair)).collect();
        let mut files = instructions::pairs(sides, before, after);
        files.retain(|pair| known.get(&paths(pair)) != Some(pair));
        let real = |project: &Project, plan: &LoadPlan| -> FxHashSet<PathBuf> {
            plan.instructions.iter().map(|file| project.files.real_path(&file.path)).collect()
        };
        self.instructions
            .extend(real(sides.before, before).into_iter().chain(real(sides.after, after)));
        for pair in instructions::with_moves(sides, files) {
            self.changes.extend(pair.changes(sides, agent));
        }

        for change in &mut self.changes[first..] {
            change.place = place.clone();
        }
    }
}
