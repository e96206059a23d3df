//! `skill-lsp menu`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Status, no_agent_files, output, write};
use crate::agents::{Delivery, Model, Target, Targets};
use crate::menu::{self, Loader, Options, Plan};
use crate::rules;
use crate::syntax::text::thousands;
use crate::vfs::paths::{below, folder_of, normalize, relative};
use crate::workspace::{Project, Scope};

#[derive(clap::Args)]
pub(super) struct Args {
    /// The folder whose skills are listed
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Update every menu, or add one to AGENTS.md and CLAUDE.md
    #[arg(long)]
    write: bool,
    /// Exit with status 1 if a menu is stale or there is none
    #[arg(long, conflicts_with = "write")]
    check: bool,
    /// List the skills in this folder instead, which may start with `~`
    #[arg(long, value_name = "DIR")]
    skills: Option<String>,
    /// Shorten the summaries until the menu fits
    #[arg(long, value_name = "N")]
    max_tokens: Option<usize>,
    /// How the menu tells the model to load a skill
    #[arg(long, value_parser = ["files", "mcp"])]
    loader: Option<String>,
    /// List only the skills that this agent does not describe by itself; `none` lists all again
    #[arg(long, value_name = "AGENT", value_parser = Options::agents)]
    undescribed_by: Option<Targets>,
}

pub(super) fn run(cwd: &Path, args: &Args) -> Result<Status> {
    let scope = Scope::of(cwd, &args.path)?;
    let (project, folder) = (open(&scope, args.write || args.check)?, scope.folder());
    let options = Options {
        skills: args.skills.as_ref().map(|skills| as_stored(cwd, folder, skills)),
        max_tokens: args.max_tokens,
        undescribed_by: args.undescribed_by,
        loader: args
            .loader
            .as_ref()
            .map(|loader| if loader == "mcp" { Loader::Mcp } else { Loader::Files }),
    };
    if options.skills.is_none()
        && !project.index.files().iter().any(|file| file.path.starts_with(folder))
    {
        return Err(no_agent_files(folder));
    }
    if !args.write && !args.check {
        output::content(&(menu::preview(&project, folder, &options)? + "\n"))?;
        return Ok(Status::Fine);
    }
    let plan = match Plan::for_folder(&project, folder, &options) {
        Err(menu::MenuError::Unpaired(problem)) if args.check => {
            output::error(&problem);
            return Ok(Status::Failed);
        }
        Err(error @ menu::MenuError::NoSkills(_)) if args.check => {
            output::error(&error.to_string());
            return Ok(Status::Failed);
        }
        plan => plan?,
    };
    let Plan { change, with_blocks, left } = plan;
    let had_block = !with_blocks.is_empty();
    if args.write {
        write::apply(cwd, &change)?;
    }
    for path in change.written() {
        let name = relative(path, cwd);
        match (args.write, had_block) {
            (true, _) => output::note(&format!("Wrote the menu in {name}.")),
            (false, true) => {
                output::note(&format!(
                    "The menu in {name} is stale. Run `skill-lsp menu --write`."
                ));
            }
            (false, false) => {
                output::note(&format!("There is no menu in {name}. Run `skill-lsp menu --write`."));
            }
        }
        let mut agents = project.modelled().models().filter(|_| args.write);
        if let Some(warning) = agents.find_map(|agent| cut_warning(&project, agent, path)) {
            output::warning(&format!("{name} {warning}"));
        }
    }
    write::report_left(cwd, &left);
    if change.is_empty() && left.is_empty() {
        output::note("The menu is up to date.");
    }
    Ok(Status::failed_if(args.check && !(change.is_empty() && left.is_empty())))
}

/// The project with no more indexed than the menu needs, since load plans take long in a large one.
fn open(scope: &Scope, needs_blocks: bool) -> Result<Project> {
    let (paths, folder) = (scope.with_root(), scope.folder());
    let mut project = scope.open(&rules::NAMES, |_| ())?.with_skills(&paths, &[]);
    let mut others = if needs_blocks { menu::holders(&project, folder) } else { Vec::new() };
    if others.is_empty() && project.index.files_under(folder).next().is_none() {
        // One file shows that the folder is meant for agents.
        let mut files = below(&project.index.walk().files, folder).iter();
        others.extend(files.find(|path| project.role(path).is_some()).cloned());
    }
    if !others.is_empty() {
        project = project.with_skills(&paths, &others);
    }
    // Only the plans tell whether an agent reads a file that its name does not account for.
    let is_enough = project.index.files_under(folder).next().is_some()
        && others.iter().all(|path| project.index.file(path).is_some());
    Ok(if is_enough { project } else { project.indexed(&paths) })
}

/// The folder as the start marker stores it: from the block's file, or from `~`.
fn as_stored(cwd: &Path, folder: &Path, skills: &str) -> String {
    if skills.starts_with('~') {
        return skills.to_owned();
    }
    let candidates = [cwd, folder].map(|base| normalize(&base.join(skills)));
    let path = candidates.iter().find(|path| path.exists()).unwrap_or(&candidates[0]);
    // The shell has expanded `~`, and the marker is checked in for other people's machines.
    let home = std::env::home_dir().filter(|home| {
        Path::new(skills).is_absolute() && path.starts_with(home) && !path.starts_with(folder)
    });
    home.map_or_else(|| relative(path, folder), |home| format!("~/{}", relative(path, &home)))
}

fn cut_warning(
    project: &Project,
    (agent, model): (Target, &dyn Model),
    path: &Path,
) -> Option<String> {
    let environment = project.environment(agent, folder_of(path));
    let file = model.instructions(&environment).into_iter().find(|file| file.path == path)?;
    let Delivery::Cut(kept) = file.delivery else { return None };
    let document = project.any_document(path).ok()?;
    let block = &document.text()[menu::Markers::find(&document).blocks.first()?.span];
    let (size, limit) = (
        project.files.read(path).ok()?.bytes().len(),
        model.configured(&environment).instruction_bytes?,
    );
    let room = block.len().saturating_sub(size - kept);
    // Shorter summaries have more names and fewer words to a token, so leave a margin.
    let tokens = project.config.tokenizer.count(block) * room / block.len() * 9 / 10;
    let fits = menu::preview(
        project,
        folder_of(path),
        &Options { max_tokens: Some(tokens), ..Options::default() },
    )
    .is_ok();
    let advice = if fits {
        format!("Try `--max-tokens {tokens}`")
    } else {
        "No `--max-tokens` is small enough: shorten the file, or list fewer skills with `--skills`"
            .to_owned()
    };
    Some(format!(
        "has {} bytes, and {agent} reads {} bytes of instructions. {advice}.",
        thousands(size),
        thousands(limit)
    ))
}
