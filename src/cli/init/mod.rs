//! `skill-lsp init`.

mod register;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::write::Writes;
use super::{Status, modelled, open_project, output};
use crate::agents::mcp::REGISTRIES;
use crate::agents::{Files, Target};
use crate::menu::{self, Loader, Options, Plan};
use crate::syntax::Edit;
use crate::workspace::paths::relative;
use crate::workspace::{Config, Scope, config};

/// Every setting is commented out, so that the defaults apply until the author chooses.
const TEMPLATE: &str = include_str!("template.toml");

#[derive(clap::Args)]
pub(super) struct Args {
    /// A folder of the project
    #[arg(default_value = ".")]
    path: PathBuf,
    /// Register the MCP server for claude-code, codex, opencode or gemini, and point the menu at it
    #[arg(long, value_name = "AGENT", value_parser = modelled, conflicts_with = "schema")]
    mcp: Option<Target>,
    /// Print the JSON Schema of skill-lsp.toml and write nothing
    #[arg(long)]
    schema: bool,
}

pub(super) fn run(cwd: &Path, args: &Args) -> Result<Status> {
    if args.schema {
        output::json(
            &schemars::generate::SchemaSettings::draft07()
                .into_generator()
                .into_root_schema_for::<Config>(),
        )?;
        return Ok(Status::Fine);
    }
    if let Some(agent) = args.mcp {
        return set_up_mcp(cwd, &args.path, agent);
    }
    let path = Scope::of(cwd, &args.path)?.root.join(config::FILE_NAME);
    if path.exists() {
        output::note(&format!("{} exists already, and is left as it is.", relative(&path, cwd)));
    } else {
        Writes::one(&path, TEMPLATE).apply()?;
        output::note(&format!(
            "Wrote {}. To accept today's findings, run `skill-lsp check --write-baseline`.",
            relative(&path, cwd)
        ));
    }
    Ok(Status::Fine)
}

fn set_up_mcp(cwd: &Path, path: &Path, agent: Target) -> Result<Status> {
    let (scope, project) = open_project(cwd, Scope::of(cwd, path)?.root.as_path())?;
    let Some(registry) = REGISTRIES.iter().find(|registry| registry.agent == agent) else {
        bail!("{agent} has no known MCP configuration")
    };
    let path = registry.path(&*project.files, &scope.root);
    let name = relative(&path, cwd);
    let old = if project.files.exists(&path) {
        project.files.read(&path).with_context(|| format!("cannot read {name}"))?
    } else {
        Arc::default()
    };
    // The server must offer the skills that the menu lists.
    let skills = menu::stored_options(&project, &scope.root)
        .skills
        .into_iter()
        .flat_map(|skills| ["--skills".to_owned(), skills]);
    let arguments: Vec<String> = ["mcp".to_owned()].into_iter().chain(skills).collect();
    let new = register::with_server(registry, old.text(), &arguments)
        .with_context(|| format!("cannot change {name}"))?;

    let plan = Plan::for_folder(
        &project,
        &scope.root,
        &Options { loader: Some(Loader::Mcp), ..Options::default() },
    )?;
    let mut writes = Writes::of(&project.files, plan.change)?;
    let menus: Vec<String> = writes.files.iter().map(|(path, _)| relative(path, cwd)).collect();
    writes.files.extend(
        new.as_ref().map(|new| (path, Arc::new(old.edited(&[Edit::between(old.text(), new)])))),
    );
    writes.apply()?;
    output::note(
        format!(
            "{} skill-lsp for {agent} in {name}. {}",
            if new.is_some() { "Registered" } else { "Already registered:" },
            registry.approval
        )
        .trim_end(),
    );
    for name in menus {
        output::note(&format!("The menu in {name} now loads skills through MCP."));
    }
    Ok(Status::Fine)
}
