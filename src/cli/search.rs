//! `skill-lsp search`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde_json::json;

use super::table::Table;
use super::{Status, TextOrJson, output};
use crate::rules;
use crate::search::{manual_only, rank};
use crate::vfs::paths::relative;
use crate::workspace::Scope;

#[derive(clap::Args)]
pub(super) struct Args {
    /// A request, in a user's words
    query: String,
    /// The folder whose skills are searched
    #[arg(default_value = ".")]
    path: PathBuf,
    /// The same as PATH, as `show` and `mcp` take it
    #[arg(long, value_name = "DIR", conflicts_with = "path")]
    skills: Option<PathBuf>,
    #[arg(long, default_value_t = 5, value_name = "N")]
    limit: usize,
    #[arg(long, value_enum, default_value_t = TextOrJson::Text)]
    format: TextOrJson,
}

pub(super) fn run(cwd: &Path, args: &Args) -> Result<Status> {
    let scope = Scope::of_library(cwd, Some(args.skills.as_ref().unwrap_or(&args.path)))?;
    let (project, skills) = scope.skills(&rules::NAMES)?;
    if skills.is_empty() {
        bail!("there is no SKILL.md in {}", scope.folder().display());
    }
    let (_, skills) = manual_only(&project, skills);
    let mut ranked = rank(&project, &skills, &args.query);
    ranked.truncate(args.limit);
    match args.format {
        TextOrJson::Json => {
            let results = ranked.iter().map(|(skill, score)| {
                json!({
                    "name": skill.name,
                    "path": relative(&skill.path, cwd),
                    "score": (score * 1000.0).round() / 1000.0,
                })
            });
            output::json(&json!({"version": 1, "results": results.collect::<Vec<_>>()}))?;
        }
        TextOrJson::Text if ranked.is_empty() => {
            output::note("No skill has a word of this request.");
        }
        TextOrJson::Text => {
            let mut table = Table::new([">Score", "Skill", "Path"]);
            for (skill, score) in ranked {
                table.row([format!("{score:.1}"), skill.name.clone(), relative(&skill.path, cwd)]);
            }
            output::styled(&table.text())?;
        }
    }
    Ok(Status::Fine)
}
