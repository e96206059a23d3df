use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::agents::LoadPlan;
use crate::cost::{self, Startups, Unit, Viewpoint};
use crate::rules::prelude::*;
use crate::syntax::text::listed;

rule! {
    /// An agent starts with more tokens than `budgets.startup-tokens` allows.
    ///
    /// This counts the instruction files and the listings, which are paid for on every turn. It
    /// is judged in each folder that has some of its own, and in the root with the library as if
    /// it were installed. A folder that is over only because its parent is gets no second finding.
    ///
    /// ```diff
    /// @@ skill-lsp.toml @@
    ///  budgets.startup-tokens = 10
    /// @@ AGENTS.md @@
    /// -Please remember that it is important to always run all of the tests first.
    /// +Run the tests first.
    /// ```
    "startup-over-budget", Error, Check::Project(check)
}

struct Excess {
    agent: Target,
    tokens: usize,
    /// The most in this folder or in one below that has no finding of its own.
    peak: usize,
}

fn check(project: &Project) -> Vec<Note> {
    let Some(limit) = project.config.budgets.startup_tokens else { return Vec::new() };
    let mut by_folder: BTreeMap<PathBuf, Vec<Excess>> = BTreeMap::new();
    let viewpoint = Viewpoint::new(project, &project.root, None);
    let mut all = Startups::of_each(&viewpoint, cost::agents(project), Unit::Configured);
    Startups::install_library(&mut all, &viewpoint);
    for startups in all {
        for (folder, excess) in excesses(project, &startups, limit) {
            by_folder.entry(folder.to_owned()).or_default().push(excess);
        }
    }
    by_folder.iter().filter_map(|(folder, over)| note(project, folder, over, limit)).collect()
}

fn excesses<'a>(
    project: &Project,
    startups: &'a Startups,
    limit: usize,
) -> BTreeMap<&'a Path, Excess> {
    let mut found: BTreeMap<&Path, Excess> = BTreeMap::new();
    for (folder, &bare) in &startups.folders {
        let installed = startups.with_library.filter(|_| *folder == project.root);
        let tokens = installed.unwrap_or(0).max(bare);
        let inherited = startups.above(folder).map_or(0, |(_, above)| above);
        if inherited > limit && tokens.saturating_sub(inherited) <= limit {
            let blamed = folder.ancestors().find(|above| found.contains_key(above));
            if let Some(excess) = blamed.and_then(|above| found.get_mut(above)) {
                excess.peak = excess.peak.max(tokens);
            }
        } else if tokens > limit {
            found.insert(folder, Excess { agent: startups.agent, tokens, peak: tokens });
        }
    }
    found
}

fn note(project: &Project, folder: &Path, over: &[Excess], limit: usize) -> Option<Note> {
    let (tokenizer, is_root) = (&project.config.tokenizer, folder == project.root);
    let largest = over.iter().max_by_key(|excess| excess.tokens)?;
    let library = if is_root { LoadPlan::library(project, folder) } else { Vec::new() };
    let plan =
        LoadPlan::in_folder(project, largest.agent, largest.agent.model()?, folder, &library);
    let instructions = plan.instructions.iter().map(|file| (file.text.len(), &file.path));
    let entries = plan.listing.skills.iter().chain(&plan.subagents);
    let entries = entries.filter_map(|one| Some((one.entry.len(), one.path.as_ref()?)));
    let sent: Vec<_> = instructions.chain(entries).filter(|&(size, _)| size > 0).collect();
    let is_checked =
        |path| project.index.file(path).is_some_and(|file| file.role.kind != Kind::ImportedText);
    let checked = sent.iter().filter(|(_, path)| is_checked(path));
    let &(_, biggest) =
        checked.max_by_key(|&&(size, path)| (path.starts_with(folder), size, path))?;
    let totals = over
        .iter()
        .map(|it| format!("{} {} in {}", thousands(it.tokens), tokenizer.unit(), it.agent));
    let peak = over.iter().map(|excess| excess.peak).max()?;
    let message = format!(
        "Start-up{} takes {}, over the budget of {}{}. This file adds the most{}; `skill-lsp \
         context` shows the rest.",
        if is_root { String::new() } else { format!(" in `{}`", project.show(folder)) },
        listed(totals, "and"),
        thousands(limit),
        if peak > largest.tokens {
            format!(", and up to {} in the folders below", tokenizer.show(peak))
        } else {
            String::new()
        },
        if is_root { "" } else { " there" },
    );
    let agents: Targets = over.iter().map(|excess| excess.agent).collect();
    let causes = sent.iter().map(|&(_, path)| path.as_path().into()).collect();
    Some(Note {
        causes,
        size: Some(peak),
        ..Note::new(biggest, Anchor::FirstLine, agents, message)
    })
}
