//! `skill-lsp init`.

mod register;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::{Status, modelled, open_project, output, write};
use crate::agents::Target;
use crate::change::{Bounds, Change};
use crate::menu::{self, Loader, Options, Plan};
use crate::syntax::Edit;
use crate::vfs::Snapshot;
use crate::vfs::paths::relative;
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
    let root = Scope::of(cwd, &args.path)?.root;
    let path = root.join(config::FILE_NAME);
    if path.symlink_metadata().is_ok() {
        output::note(&format!("{} exists already, and is left as it is.", relative(&path, cwd)));
    } else {
        let files = Snapshot::default();
        let mut change = Change::within(Bounds::around(&files, &root, &root));
        let created = change.create(&files, &path, TEMPLATE.to_owned());
        created.map_err(|rejection| write::refusal(cwd, &rejection))?;
        write::apply(cwd, &change)?;
        output::note(&format!(
            "Wrote {}. To accept today's findings, run `skill-lsp check --write-baseline`.",
            relative(&path, cwd)
        ));
    }
    Ok(Status::Fine)
}

fn set_up_mcp(cwd: &Path, path: &Path, agent: Target) -> Result<Status> {
    let (scope, project) = open_project(cwd, Scope::of(cwd, path)?.root.as_path())?;
    let Some(registry) = &agent.profile().mcp else {
        bail!("{agent} has no known MCP configuration")
    };
    let path = registry.path(&project.files, &scope.root);
    let name = relative(&path, cwd);
    let files = &project.files;
    let old = files.exists(&path).then(|| files.read(&path)).transpose();
    let old = old.with_context(|| format!("cannot read {name}"))?;
    let text = old.as_ref().map_or("", |old| old.text());
    // The server must offer the skills that the menu lists.
    let skills = menu::stored_options(&project, &scope.root)
        .skills
        .into_iter()
        .flat_map(|skills| ["--skills".to_owned(), skills]);
    let arguments: Vec<String> = ["mcp".to_owned()].into_iter().chain(skills).collect();
    let new = register::with_server(registry, text, &arguments)
        .with_context(|| format!("cannot change {name}"))?;

    let Plan { mut change, left, .. } = Plan::for_folder(
        &project,
        &scope.root,
        &Options { loader: Some(Loader::Mcp), ..Options::default() },
    )?;
    let menus: Vec<String> = change.written().map(|path| relative(path, cwd)).collect();
    let added = match (&old, &new) {
        (Some(old), Some(new)) => change.edit(files, &path, old, vec![Edit::between(text, new)]),
        (None, Some(new)) => change.create(files, &path, new.clone()),
        (_, None) => Ok(()),
    };
    added.map_err(|rejection| write::refusal(cwd, &rejection))?;
    write::apply(cwd, &change)?;
    write::report_left(cwd, &left);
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
