//! `skill-lsp context`.

mod json;
mod text;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::agents::{self, choice, recorded};
use super::{Status, TextOrJson, output};
use crate::agents::{LoadPlan, Target, Targets};
use crate::cost::{Machine, Viewpoint};
use crate::rules;
use crate::tokens::Tokenizer;
use crate::vfs::paths::{normalize, relative, with_slashes};
use crate::workspace::{Project, Scope};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The folder in which the agent is started
    #[arg(default_value = ".")]
    dir: PathBuf,
    #[arg(long, value_name = "NAME", value_parser = recorded)]
    #[arg(help = choice("Show this one in full, in place of a table of the agents", agents::with_model()))]
    agent: Option<Target>,
    /// Also show what is added when the model reads this file
    #[arg(long, value_name = "PATH")]
    file: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t = TextOrJson::Text)]
    format: TextOrJson,
    /// Leave out your home folder
    #[arg(long)]
    no_home: bool,
    /// Show the skills and plugins that the project publishes as if they were installed
    #[arg(long)]
    library: bool,
    /// Count with o200k, cl100k, claude, claude-4.6 or a tokenizer.json [default: each agent's own]
    #[arg(long, value_name = "NAME")]
    tokenizer: Option<String>,
}

pub(super) fn run(cwd: &Path, args: &Args) -> Result<Status> {
    let folder = dunce::canonicalize(cwd.join(&args.dir))
        .with_context(|| format!("cannot read {}", args.dir.display()))?;
    if !folder.is_dir() {
        bail!("{} is not a folder", args.dir.display());
    }
    let chosen = args.tokenizer.as_ref().map(|name| Tokenizer::load(name, cwd)).transpose();
    let (chosen, scope) = (chosen.map_err(anyhow::Error::msg)?, Scope::of(cwd, &folder)?);
    let project = scope.open(&rules::NAMES, |config| config.choose_tokenizer(chosen))?;
    let project = project.indexed(&scope.with_root());
    let file = args.file.as_ref().map(|file| normalize(&cwd.join(file)));
    if let Some(file) = &file {
        if project.files.is_folder(file) {
            bail!("--file takes a file, and {} is a folder", shown(&project, cwd, file));
        } else if !project.files.exists(file) {
            output::warning(&format!("{} does not exist", shown(&project, cwd, file)));
        }
    }
    let mut viewpoint =
        Viewpoint::new(&project, &folder, Some(Machine::this_one(&project, !args.no_home)));
    viewpoint.library.retain(|_| args.library);
    let startups = startups(&viewpoint, file.as_deref(), args);
    match (args.format, &startups[..]) {
        (TextOrJson::Json, [startup]) => output::json(&json::plan(&project, startup))?,
        (TextOrJson::Json, all) => {
            let agents: Vec<_> = all.iter().map(|plan| json::plan(&project, plan)).collect();
            output::json(&serde_json::json!({"version": 1, "agents": agents}))?;
        }
        (TextOrJson::Text, [plan]) if !plan.agent.profile().is_agent => {
            output::styled(&text::offered(&project, &folder, plan))?;
            return Ok(Status::Fine);
        }
        (TextOrJson::Text, [startup]) => {
            let tokenizer = project.config.tokenizer_for(startup.agent);
            output::styled(&text::one_agent(&viewpoint, startup, &tokenizer))?;
            if let Some(file) = &file {
                output::styled(&text::later(&project, &folder, startup, file, &tokenizer))?;
            }
        }
        (TextOrJson::Text, all) => {
            output::styled(&text::all_agents(&project, &folder, all, file.as_deref()))?;
        }
    }
    for plan in &startups {
        for remark in plan.settings_remarks(|path| shown(&project, &folder, path)) {
            output::warning(&remark);
        }
    }
    if !args.library
        && matches!(args.format, TextOrJson::Text)
        && !LoadPlan::library(&project, &folder).is_empty()
    {
        output::note(
            "Some skills or plugins lie outside the agents' own folders. --library shows them as if \
             installed.",
        );
    }
    Ok(Status::Fine)
}

fn startups(viewpoint: &Viewpoint<'_>, file: Option<&Path>, args: &Args) -> Vec<LoadPlan> {
    let startup = |(agent, model)| {
        let mut startup = viewpoint.plan(agent, model);
        startup.add_unfound(viewpoint.project, &viewpoint.project.root);
        match file {
            Some(file) => startup.after_reading(&viewpoint.environment(agent), file),
            None => startup,
        }
    };
    args.agent.map_or(viewpoint.project.modelled(), Targets::from).models().map(startup).collect()
}

/// From the working folder inside the project, and absolute outside it.
fn shown(project: &Project, folder: &Path, path: &Path) -> String {
    if path.starts_with(&project.root) { relative(path, folder) } else { with_slashes(path) }
}
