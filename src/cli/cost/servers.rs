//! The MCP servers' part of the report.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use serde_json::{Value, json};

use super::{Args, Part};
use crate::agents::mcp::{StdioServer, registries};
use crate::cli::table::Table;
use crate::cli::{output, read_input};
use crate::cost::tools::{ServerCost, ToolCost};
use crate::mcp::probe;
use crate::tokens::Tokenizer;
use crate::workspace::Project;

/// The servers that could be priced, and whether any could not.
pub(super) fn price(project: &Project, args: &Args) -> Result<(Vec<ServerCost>, bool)> {
    let tokenizer = &project.config.tokenizer;
    let mut costs = args
        .mcp_tools
        .iter()
        .map(|path| {
            saved(tokenizer, path).with_context(|| format!("cannot price {}", path.display()))
        })
        .collect::<Result<Vec<_>>>()?;
    let servers = if args.probe_mcp { configured(project)? } else { Vec::new() };
    if args.probe_mcp && servers.is_empty() {
        output::note("The project configures no stdio MCP server.");
    }
    for server in &servers {
        output::note(&format!("Starting {}: {}", server.name, server.written.replace('\n', "\\n")));
    }
    let mut has_failure = false;
    for server in &servers {
        let tools = probe::list_tools(server, Duration::from_secs(args.probe_timeout.into()));
        match tools.and_then(|tools| {
            ServerCost::of(tokenizer, &server.name, &tools).map_err(|why| anyhow!(why))
        }) {
            Ok(cost) => costs.push(cost),
            Err(error) => {
                output::warning(&format!("{} is not counted: {error:#}", server.name));
                has_failure = true;
            }
        }
    }
    Ok((costs, has_failure))
}

pub(super) fn parts(tokenizer: &Tokenizer, servers: &[ServerCost]) -> Vec<Part> {
    let table = |server: &ServerCost| {
        let mut table = Table::new(["Tool", ">Direct", ">Deferred"]);
        for tool in &server.tools {
            table.row([
                tool.name.clone(),
                tokenizer.show(tool.direct),
                tokenizer.show(tool.deferred),
            ]);
        }
        table.row([
            format!("All of {}", server.name),
            tokenizer.show(server.direct()),
            tokenizer.show(server.deferred()),
        ]);
        Part::Table(table)
    };
    let legend = "Direct: the whole definition on every turn. Deferred: only the name, until a \
                  tool search loads the definition.";
    servers
        .iter()
        .map(table)
        .chain((!servers.is_empty()).then(|| Part::Sentence(legend.to_owned())))
        .collect()
}

pub(super) fn json(servers: &[ServerCost]) -> Value {
    let tool = |tool: &ToolCost| {
        json!({
            "name": tool.name,
            "direct": tool.direct,
            "deferred": tool.deferred,
        })
    };
    let server = |server: &ServerCost| {
        json!({
            "name": server.name,
            "direct": server.direct(),
            "deferred": server.deferred(),
            "tools": server.tools.iter().map(tool).collect::<Vec<_>>(),
        })
    };
    servers.iter().map(server).collect()
}

fn saved(tokenizer: &Tokenizer, path: &Path) -> Result<ServerCost> {
    let reply = serde_json::from_str(read_input(Some(path))?.text())?;
    ServerCost::of(tokenizer, &path.file_stem().unwrap_or_default().to_string_lossy(), &reply)
        .map_err(|why| anyhow!(why))
}

/// A server that several agents are set up to start counts once.
fn configured(project: &Project) -> Result<Vec<StdioServer>> {
    let mut servers: Vec<StdioServer> = Vec::new();
    let mut seen = BTreeSet::new();
    for (_, registry) in registries() {
        let path = registry.path(&project.files, &project.root);
        if !seen.insert(path.clone()) {
            continue;
        }
        let Ok(source) = project.files.read(&path) else { continue };
        for server in registry
            .stdio_servers(source.text(), &project.root, &|name| std::env::var(name).ok())
            .map_err(|why| anyhow!("cannot read {}: {why}", project.show(&path)))?
        {
            if !servers.iter().any(|known| {
                (&known.command, &known.environment, &known.folder)
                    == (&server.command, &server.environment, &server.folder)
            }) {
                servers.push(server);
            }
        }
    }
    Ok(servers)
}
