//! `skill-lsp init`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::write::Writes;
use super::{Status, output};
use crate::workspace::paths::relative;
use crate::workspace::{Config, Scope, config};

/// Every setting is commented out, so that the defaults apply until the author chooses.
const TEMPLATE: &str = include_str!("template.toml");

#[derive(clap::Args)]
pub(super) struct Args {
    /// A folder of the project
    #[arg(default_value = ".")]
    path: PathBuf,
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
