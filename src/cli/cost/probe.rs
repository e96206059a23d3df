//! Asks an MCP server for its tools. This is the only place where a project's program is started.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

use crate::agents::mcp::StdioServer;

/// All that is read from one server.
const MOST_BYTES: u64 = 32 << 20;

pub(super) fn list_tools(server: &StdioServer, root: &Path, limit: Duration) -> Result<Value> {
    let command: Vec<String> = server.command.iter().map(|word| expand(word, root)).collect();
    let mut child = Command::new(&command[0])
        .args(&command[1..])
        .envs(server.environment.iter().map(|(name, value)| (name, expand(value, root))))
        .current_dir(root)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .with_context(|| format!("cannot start `{}`", server.command[0]))?;
    let tools = converse_within(&mut child, limit);
    _ = child.kill();
    _ = child.wait();
    tools
}

fn converse_within(child: &mut Child, limit: Duration) -> Result<Value> {
    let (input, output) = child.stdin.take().zip(child.stdout.take()).context("it has no pipes")?;
    let (sender, result) = mpsc::channel();
    // On a thread of its own, since both reading and writing can block for ever.
    std::thread::spawn(move || {
        sender.send(converse(input, BufReader::new(output.take(MOST_BYTES))))
    });
    match result.recv_timeout(limit) {
        Ok(tools) => tools,
        Err(RecvTimeoutError::Timeout | RecvTimeoutError::Disconnected) => {
            bail!("it did not list its tools within {} s (--probe-timeout)", limit.as_secs())
        }
    }
}

fn converse(mut input: impl Write, output: impl BufRead) -> Result<Value> {
    let mut replies = output
        .split(b'\n')
        .map_while(Result::ok)
        .filter_map(|line| serde_json::from_slice::<Value>(&line).ok());
    let mut send = |id: Option<usize>, method: &str, params: Value| -> Result<Value> {
        let mut message = json!({"jsonrpc": "2.0", "method": method, "params": params});
        let Some(id) = id else { return Ok(writeln!(input, "{message}").map(|()| Value::Null)?) };
        message["id"] = id.into();
        writeln!(input, "{message}").context("it has ended")?;
        let mut reply = replies
            .find(|reply| reply["id"] == id && reply.get("method").is_none())
            .context("it ended without an answer")?;
        match reply["error"]["message"].as_str() {
            Some(error) => bail!("it refused `{method}`: {error}"),
            None => Ok(reply["result"].take()),
        }
    };
    let client = json!({"name": "skill-lsp", "version": env!("CARGO_PKG_VERSION")});
    send(
        Some(0),
        "initialize",
        json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}),
    )?;
    send(None, "notifications/initialized", json!({}))?;
    let (mut tools, mut cursors) = (Vec::new(), std::collections::BTreeSet::new());
    let mut params = json!({});
    loop {
        let page = send(Some(cursors.len() + 1), "tools/list", params)?;
        tools.extend(page["tools"].as_array().into_iter().flatten().cloned());
        match page["nextCursor"].as_str().filter(|cursor| !cursor.is_empty()) {
            None => return Ok(tools.into()),
            Some(cursor) if cursors.insert(cursor.to_owned()) => params = json!({"cursor": cursor}),
            Some(_) => bail!("its pages go round in a circle"),
        }
    }
}

/// Replaces `${NAME}` and `${NAME:-default}`, as Claude Code does.
fn expand(word: &str, root: &Path) -> String {
    let mut pieces = word.split("${");
    let mut expanded = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let Some((inner, rest)) = piece.split_once('}') else {
            expanded.extend(["${", piece]);
            continue;
        };
        let (name, default) = inner.split_once(":-").unwrap_or((inner, ""));
        let is_root = matches!(name, "CLAUDE_PROJECT_DIR" | "CLAUDE_PLUGIN_ROOT");
        let value =
            if is_root { Some(root.display().to_string()) } else { std::env::var(name).ok() };
        expanded.extend([value.as_deref().unwrap_or(default), rest]);
    }
    expanded
}
