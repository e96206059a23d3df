//! `skill-lsp search`.

mod prompts;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde_json::json;

use super::agents::modelled;
use super::table::Table;
use super::{Status, TextOrJson, output};
use crate::agents::{Listed, Target};
use crate::cost::{Viewpoint, working_folder};
use crate::rules;
use crate::search::{Skills, manual_only, rank, rank_listed};
use crate::vfs::paths::relative;
use crate::workspace::{Project, Scope};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A request, in a user's words
    #[arg(required_unless_present = "prompts", conflicts_with = "prompts")]
    query: Option<String>,
    /// The folder whose skills are searched
    #[arg(default_value = ".")]
    path: PathBuf,
    /// The same as PATH, as `show` and `mcp` take it
    #[arg(long, value_name = "DIR", conflicts_with = "path")]
    skills: Option<PathBuf>,
    /// Rank on just what this agent lists, with the folder's skills and plugins as if installed
    #[arg(long, value_name = "NAME", value_parser = modelled)]
    agent: Option<Target>,
    /// Rank the requests in these files, such as evals.json, and print the hit rate
    #[arg(long, value_name = "FILE", num_args = 1..)]
    prompts: Vec<PathBuf>,
    #[arg(long, default_value_t = 5, value_name = "N")]
    limit: usize,
    #[arg(long, value_enum, default_value_t = TextOrJson::Text)]
    format: TextOrJson,
}

/// What requests are ranked on.
enum Library {
    Files(Skills),
    Listing(Vec<Listed>),
}

struct Hit<'a> {
    name: &'a str,
    path: &'a Path,
    score: f64,
}

pub(super) fn run(cwd: &Path, args: &Args) -> Result<Status> {
    let scope = Scope::of_library(cwd, Some(args.skills.as_ref().unwrap_or(&args.path)))?;
    let (project, skills) = scope.skills(&rules::NAMES)?;
    if skills.is_empty() {
        bail!("there is no SKILL.md in {}", scope.folder().display());
    }
    let library = match args.agent {
        Some(agent) => Library::Listing(listed_by(&project, &scope, agent)?),
        None => Library::Files(manual_only(&project, skills).1),
    };
    let Some(query) = &args.query else {
        return prompts::run(cwd, &project, &library, args);
    };
    let mut hits = library.rank(&project, query);
    hits.truncate(args.limit);
    match args.format {
        TextOrJson::Json => {
            let results = hits.iter().map(|hit| {
                json!({
                    "name": hit.name,
                    "path": relative(hit.path, cwd),
                    "score": (hit.score * 1000.0).round() / 1000.0,
                })
            });
            output::json(&json!({"version": 1, "results": results.collect::<Vec<_>>()}))?;
        }
        TextOrJson::Text if hits.is_empty() => {
            output::note("No skill has a word of this request.");
        }
        TextOrJson::Text => {
            let mut table = Table::new([">Score", "Skill", "Path"]);
            for Hit { name, path, score } in hits {
                table.row([format!("{score:.1}"), name.to_owned(), relative(path, cwd)]);
            }
            output::styled(&table.text())?;
        }
    }
    Ok(Status::Fine)
}

/// Without the agent's own skills, of which only the size is known.
fn listed_by(project: &Project, scope: &Scope, agent: Target) -> Result<Vec<Listed>> {
    let (project, model) =
        (project.indexed(&scope.with_root()), agent.model().context("it is not recorded")?);
    let viewpoint = Viewpoint::new(&project, working_folder(scope.folder()), None);
    let mut skills = model.skills(&viewpoint.environment(agent)).skills;
    skills.retain(|skill| skill.status.is_listed() && skill.path.is_some());
    let bare = skills.iter().filter(|skill| skill.description.is_empty()).count();
    if skills.is_empty() {
        bail!("{agent} lists none of these skills; `skill-lsp context` says why");
    } else if bare > 0 {
        output::note(&format!("{agent} lists {bare} of {} skills by name only.", skills.len()));
    }
    Ok(skills)
}

impl Library {
    fn rank(&self, project: &Project, query: &str) -> Vec<Hit<'_>> {
        match self {
            Library::Files(skills) => {
                let ranked = rank(project, skills, query).into_iter();
                ranked
                    .map(|(skill, score)| Hit { name: &skill.name, path: &skill.path, score })
                    .collect()
            }
            Library::Listing(skills) => {
                let ranked = rank_listed(skills, query).into_iter();
                ranked
                    .filter_map(|(it, score)| {
                        Some(Hit { name: &it.name, path: it.path.as_deref()?, score })
                    })
                    .collect()
            }
        }
    }
}
