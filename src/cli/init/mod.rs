//! `skill-lsp init`.

mod hook;
mod mcp;
mod register;

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::agents::{self, choice, hooked, serving};
use super::{Status, output, write};
use crate::agents::Target;
use crate::change::{Bounds, Change};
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
    #[arg(long, value_name = "AGENT", value_parser = serving, conflicts_with = "schema")]
    #[arg(help = choice("Register the MCP server for this agent", agents::with_mcp()))]
    mcp: Option<Target>,
    #[arg(long, value_name = "AGENT", value_parser = hooked, conflicts_with = "schema")]
    #[arg(help = choice("Register the hook for this agent", agents::with_hook()))]
    hook: Option<Target>,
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
        mcp::set_up(cwd, &args.path, agent)?;
    }
    if let Some(agent) = args.hook {
        hook::set_up(cwd, &args.path, agent)?;
    }
    if args.mcp.or(args.hook).is_some() {
        return Ok(Status::Fine);
    }
    let root = Scope::of(cwd, &args.path)?.root;
    let path = root.join(config::FILE_NAME);
    if path.symlink_metadata().is_ok() {
        output::note(&format!("{} exists already, and is left as it is.", relative(&path, cwd)));
    } else {
        let files = Snapshot::default().reaching(&root);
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
