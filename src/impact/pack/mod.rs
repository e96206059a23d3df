//! What a skill, a library, a plugin or a marketplace would bring if it were installed.

mod contents;
mod files;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

pub(crate) use contents::Pack;

use super::listing::{self, Pair};
use super::{Change, Direction, Impact, Place, Section, Subject, instructions, merge, modelled};
use crate::agents::powers::{PowerKind, Strictness};
use crate::agents::{Listed, LoadPlan, Targets};
use crate::cost::{Difference, StartupChange, Viewpoint};

/// `here` is where the pack would be installed. It has no library of its own.
pub(crate) fn of_pack(pack: &Pack, here: &Viewpoint<'_>, agents: Targets) -> Impact {
    let (mut changes, mut startups) = (powers(pack), Vec::new());
    changes.extend(files::programs_and_links(pack));
    changes.extend(files::hidden_text(pack));
    let with_pack = Viewpoint { library: pack.library.clone(), ..here.clone() };
    for (agent, model) in modelled(agents) {
        let (before, after) = (here.plan(agent, model), with_pack.plan(agent, model));
        changes.extend(listings(pack, here, &before, &after));
        let known: BTreeSet<&PathBuf> = before.instructions.iter().map(|it| &it.path).collect();
        let new = after.instructions.iter().filter(|it| it.is_sent() && !known.contains(&it.path));
        changes.extend(new.map(|file| instructions::gained(&pack.project, agent, file)));
        let tokenizer = here.project.config.tokenizer_for(agent);
        let tokens =
            Difference { before: before.tokens(&tokenizer), after: after.tokens(&tokenizer) };
        startups.push(StartupChange { agent, folder: Some(here.folder.to_owned()), tokens });
    }
    Impact { changes: merge::merged(&pack.project.files, changes), startups }
}

fn powers(pack: &Pack) -> Vec<Change> {
    let mut changes = Vec::new();
    for (&(agent, _), holder) in &pack.holders {
        for (power, line) in holder.read(&pack.project, agent).powers {
            let section = match (power.kind, power.strictness) {
                (PowerKind::RemotePlugin, _) => Section::NotInspected,
                (PowerKind::Permission, Strictness::Asks | Strictness::Denies) => {
                    Section::NarrowerPowers
                }
                (PowerKind::Permission, _) => Section::Approvals,
                _ => Section::Runs,
            };
            let change = holder.change(agent, None, Some(&power), line);
            changes.extend(change.map(|it| Change { section, place: Place::Root, ..it }));
        }
    }
    changes
}

/// What the pack adds to one agent's listings, and what that does to the user's own entries.
fn listings(pack: &Pack, here: &Viewpoint<'_>, before: &LoadPlan, after: &LoadPlan) -> Vec<Change> {
    let (agent, root) = (after.agent, &pack.project.root);
    let by_path: FxHashMap<(&Path, &str), &Listed> =
        listing::entries(before).map(|(_, one, path)| ((path, &*one.name), one)).collect();
    let skills = before.listing.skills.iter().map(|one| ((false, &*one.name), one));
    let subagents = before.subagents.iter().map(|one| ((true, &*one.name), one));
    let by_name: FxHashMap<_, &Listed> = skills.chain(subagents).rev().collect();
    let mut changes = Vec::new();
    for (subject, new, path) in listing::entries(after) {
        let old = by_path.get(&(path, &*new.name)).copied();
        let change = || Pair { subject, old, new: Some(new) }.of_status(here.project, agent, true);
        match old {
            Some(old) if (old.status, &old.description) == (new.status, &new.description) => {}
            Some(_) => changes.push(change()),
            None => {
                changes.push(Change { section: Section::Brought, ..change() });
                let Some(rival) = by_name.get(&(subject == Subject::Subagent, &*new.name)) else {
                    continue;
                };
                let whose = rival.path.as_ref().map_or_else(
                    || format!("a built-in {}", subject.noun()),
                    |path| format!("`{}`", here.show(path)),
                );
                let clash = Change::new(
                    Section::Clashes,
                    subject,
                    Direction::Added,
                    &new.name,
                    path,
                    agent,
                );
                changes.push(clash.saying(format!("{whose} has the same name")));
            }
        }
    }
    let own: BTreeSet<&str> =
        pack.plugins.iter().filter(|it| it.0 == agent).map(|it| &*it.1.name).collect();
    for other in
        before.plugins.iter().filter(|it| own.contains(&*it.name) && !it.root.starts_with(root))
    {
        let clash = Change::new(
            Section::Clashes,
            Subject::Plugin,
            Direction::Added,
            &other.name,
            &other.root,
            agent,
        );
        changes.push(
            clash.saying("one of this name is installed, and the start-up figures keep that one"),
        );
    }
    for (_, plugin) in pack.plugins.iter().filter(|it| it.0 == agent) {
        let change = || {
            Change::new(
                Section::Brought,
                Subject::Plugin,
                Direction::Added,
                &plugin.name,
                &plugin.root,
                agent,
            )
        };
        changes.extend(
            plugin.refusal.as_ref().map(|why| change().saying(format!("does not load: {why}"))),
        );
    }
    changes
}
