//! `search --prompts`: how often the skill that a request was written for comes first.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde_json::json;

use super::{Args, Hit, Library};
use crate::agents::SKILL_FILE;
use crate::cli::table::Table;
use crate::cli::{Status, TextOrJson, output, read_input};
use crate::search::prompts::{Prompt, parse};
use crate::syntax::text::{counted, excerpt};
use crate::vfs::paths::normalize;
use crate::workspace::{Project, Skill};

const CAVEAT: &str = "This compares words only. It does not predict which skill a model picks.";

struct Outcome {
    prompt: Prompt,
    /// The skill that comes first, and where the request's own comes, counted from one.
    first: Option<String>,
    rank: Option<usize>,
}

pub(super) fn run(cwd: &Path, project: &Project, library: &Library, args: &Args) -> Result<Status> {
    let mut prompts = Vec::new();
    for file in &args.prompts {
        prompts.extend(
            read(cwd, project, file).with_context(|| format!("cannot read {}", file.display()))?,
        );
    }
    if prompts.is_empty() {
        bail!("these files hold no request");
    }
    let named: BTreeSet<&str> = prompts.iter().map(|prompt| prompt.skill.as_str()).collect();
    for name in named.into_iter().filter(|name| project.index.skills_named(name).is_empty()) {
        output::warning(&format!("there is no skill `{name}`, so it takes none of its requests"));
    }
    let outcome = |prompt: Prompt| {
        // An agent may list a skill under its folder's name, or after its plugin's.
        let skill_of =
            |hit: &Hit<'_>| Skill::at(project, hit.path).filter(|_| hit.path.ends_with(SKILL_FILE));
        let is_own =
            |hit: &Hit<'_>| skill_of(hit).is_some_and(|it| it.names().contains(&&*prompt.skill));
        let hits = library.rank(project, &prompt.text);
        let first =
            hits.first().map(|hit| skill_of(hit).map_or(hit.name.into(), |it| it.name.clone()));
        Outcome { first, rank: hits.iter().position(is_own).map(|at| at + 1), prompt }
    };
    let outcomes: Vec<Outcome> = prompts.into_iter().map(outcome).collect();
    match args.format {
        TextOrJson::Text => output::styled(&text(&outcomes, args.limit))?,
        TextOrJson::Json => {
            let result = |it: &Outcome| {
                json!({"prompt": it.prompt.text, "skill": it.prompt.skill, "should_trigger": it.prompt.should_trigger,
                       "first": it.first, "rank": it.rank, "hit": it.is_hit()})
            };
            let hits = outcomes.iter().filter(|outcome| outcome.is_hit()).count();
            let results: Vec<_> = outcomes.iter().map(result).collect();
            output::json(
                &json!({"version": 1, "requests": outcomes.len(), "hits": hits, "results": results, "note": CAVEAT}),
            )?;
        }
    }
    Ok(Status::Fine)
}

fn read(cwd: &Path, project: &Project, file: &Path) -> Result<Vec<Prompt>> {
    let path = normalize(&cwd.join(file));
    let owner = path.ancestors().find_map(|folder| Skill::at(project, &folder.join(SKILL_FILE)));
    let source = read_input(Some(file))?;
    parse(source.text(), owner.as_ref().map(|skill| skill.name.as_str()))
        .map_err(anyhow::Error::msg)
}

impl Outcome {
    fn is_hit(&self) -> bool {
        (self.rank == Some(1)) == self.prompt.should_trigger
    }
}

fn text(outcomes: &[Outcome], limit: usize) -> String {
    let mut misses: BTreeMap<(&str, bool, Option<&str>), Vec<&str>> = BTreeMap::new();
    for Outcome { prompt, first, .. } in outcomes.iter().filter(|outcome| !outcome.is_hit()) {
        misses
            .entry((&prompt.skill, prompt.should_trigger, first.as_deref()))
            .or_default()
            .push(&prompt.text);
    }
    let mut misses = Vec::from_iter(misses);
    misses.sort_by_key(|(_, requests)| Reverse(requests.len()));
    let mut table = Table::new([">Requests", "Written for", "Taken by", "For example"]);
    for ((skill, should_trigger, taker), requests) in &misses {
        let meant = if *should_trigger { (*skill).to_owned() } else { format!("any but {skill}") };
        table.row([
            requests.len().to_string(),
            meant,
            taker.unwrap_or("none").into(),
            excerpt(requests[0], 60),
        ]);
    }
    let mut text = if misses.is_empty() { String::new() } else { table.text() + "\n" };
    let (wanted, unwanted): (Vec<_>, Vec<_>) =
        outcomes.iter().partition(|it| it.prompt.should_trigger);
    let share = |all: &[&Outcome], is_it: &dyn Fn(&Outcome) -> bool| {
        let count = all.iter().filter(|outcome| is_it(outcome)).count();
        format!("{count} ({}%)", (200 * count + all.len()) / (2 * all.len()))
    };
    if !wanted.is_empty() {
        let near = share(&wanted, &|it| it.rank.is_some_and(|rank| rank <= limit));
        let (all, first) = (counted(wanted.len(), "request"), share(&wanted, &Outcome::is_hit));
        _ = writeln!(
            text,
            "Of {all}, the skill comes first for {first}, and in the top {limit} for {near}."
        );
    }
    if !unwanted.is_empty() {
        let (all, left) = (counted(unwanted.len(), "request"), share(&unwanted, &Outcome::is_hit));
        _ = writeln!(text, "Of {all} that a skill should not take, it leaves {left}.");
    }
    text + CAVEAT + "\n"
}
