//! Adds skill-lsp to an agent's configuration, and keeps all else in the file as it is.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use jsonc_parser::cst::{CstInputValue, CstRootNode};
use jsonc_parser::{CollectOptions, ParseOptions};
use serde_json::Value;
use toml_edit::{DocumentMut, Item, Table};

use crate::agents::hooks::{Hook, Registration};
use crate::agents::mcp::Registry;
use crate::agents::{Syntax, Target};
use crate::change::Change;
use crate::cli::{output, write};
use crate::syntax::{Edit, Node, json, line_ending};
use crate::vfs::Snapshot;
use crate::vfs::paths::relative;

const NAME: &str = "skill-lsp";

/// Adds to `change` what `rewrite` makes of the file, which may be absent. False if that is nothing.
pub(super) fn edit(
    cwd: &Path,
    files: &Snapshot,
    change: &mut Change,
    path: &Path,
    rewrite: impl FnOnce(&str) -> Result<Option<String>>,
) -> Result<bool> {
    let name = relative(path, cwd);
    let old = files.exists(path).then(|| files.read(path)).transpose();
    let old = old.with_context(|| format!("cannot read {name}"))?;
    let text = old.as_ref().map_or("", |old| old.text());
    let Some(new) = rewrite(text).with_context(|| format!("cannot change {name}"))? else {
        return Ok(false);
    };
    let added = match &old {
        Some(old) => change.edit(files, path, old, vec![Edit::between(text, &new)]),
        None => change.create(files, path, new),
    };
    added.map(|()| true).map_err(|rejection| write::refusal(cwd, &rejection))
}

pub(super) fn report(is_new: bool, agent: Target, file: &str, approval: &str) {
    let done = if is_new { "Registered" } else { "Already registered:" };
    output::note(format!("{done} skill-lsp for {agent} in {file}. {approval}").trim_end());
}

/// The file's new text, or `None` if it has the server already.
pub(super) fn with_server(
    agent: Target,
    registry: &Registry,
    text: &str,
    arguments: &[String],
) -> Result<Option<String>> {
    if registry.is_toml() {
        in_toml(registry, text, arguments)
    } else {
        in_json(agent, registry, text, arguments)
    }
}

/// The file's new text, or `None` if it runs `command` already.
pub(super) fn with_hook(
    agent: Target,
    hook: &Hook,
    text: &str,
    command: &str,
) -> Result<Option<String>> {
    let (event, entry, version) = match hook.registration {
        Registration::Setting { event, entry, version } => (event, entry, version),
        Registration::Script(script) if text.trim().is_empty() => {
            return Ok(Some(script.to_owned()));
        }
        Registration::Script(_) if text.contains(NAME) => return Ok(None),
        Registration::Script(_) => bail!("it is another script"),
    };
    let root = parse(agent, text, &["hooks", event])?;
    let top = root.object_value_or_create().context("it is not an object")?;
    if let Some(version) = version.filter(|_| top.get("version").is_none()) {
        top.append("version", as_input(&version.into()));
    }
    let hooks = top.object_value_or_create("hooks").context("its `hooks` is not an object")?;
    let list = hooks
        .array_value_or_create(event)
        .with_context(|| format!("its `{event}` is not a list"))?;
    if list.elements().iter().any(|entry| entry.to_string().contains(command)) {
        return Ok(None);
    }
    list.append(as_input(&entry(command, &hook.matcher())));
    Ok(Some(root.to_string()))
}

fn in_json(
    agent: Target,
    registry: &Registry,
    text: &str,
    arguments: &[String],
) -> Result<Option<String>> {
    let root = parse(agent, text, &[registry.key])?;
    let servers =
        root.object_value_or_create().and_then(|top| top.object_value_or_create(registry.key));
    let servers =
        servers.with_context(|| format!("it or its `{}` is not an object", registry.key))?;
    if servers.get(NAME).is_some() {
        return Ok(None);
    }
    servers.append(NAME, as_input(&registry.entry(NAME, arguments)));
    Ok(Some(root.to_string()))
}

/// Refuses a file that `agent` cannot read, or in which a key on the `way` to our entry is repeated:
/// the entry would have no effect there.
fn parse(agent: Target, text: &str, way: &[&str]) -> Result<CstRootNode> {
    let syntax = agent.profile().mcp.as_ref().and_then(Registry::syntax);
    let options = ParseOptions {
        allow_comments: matches!(syntax, Some(Syntax::JsonWithComments | Syntax::Jsonc)),
        allow_trailing_commas: syntax == Some(Syntax::Jsonc),
        ..json::PLAIN
    };
    // The editing parser takes comments whatever its options say, so this one judges the text.
    jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &options)
        .map_err(|error| anyhow!("{agent} cannot read it as JSON: {error}"))?;
    let tree = json::parse_with_comments(text);
    let mut node = tree.root.as_ref();
    for key in way {
        let entries = node.map(Node::entries).unwrap_or_default();
        if entries.iter().filter(|entry| entry.key == *key).count() > 1 {
            bail!("it has `{key}` twice, and only one counts; merge them");
        }
        node = node.and_then(|node| node.get(key));
    }
    Ok(CstRootNode::parse(text, &options)?)
}

fn as_input(value: &Value) -> CstInputValue {
    match value {
        Value::Array(items) => CstInputValue::Array(items.iter().map(as_input).collect()),
        Value::Object(members) => CstInputValue::Object(
            members.iter().map(|(key, value)| (key.clone(), as_input(value))).collect(),
        ),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        _ => CstInputValue::String(value.as_str().unwrap_or_default().to_owned()),
    }
}

fn in_toml(registry: &Registry, text: &str, arguments: &[String]) -> Result<Option<String>> {
    let mut document: DocumentMut = text.parse()?;
    let mut implicit = Table::new();
    implicit.set_implicit(true);
    let Some(servers) =
        document.entry(registry.key).or_insert(Item::Table(implicit)).as_table_like_mut()
    else {
        bail!("its `{}` is not a table", registry.key)
    };
    if servers.contains_key(NAME) {
        return Ok(None);
    }
    let mut server = Table::new();
    server["command"] = toml_edit::value(NAME);
    server["args"] = toml_edit::value(arguments.iter().collect::<toml_edit::Array>());
    servers.insert(NAME, Item::Table(server));
    // The library writes line feeds, whatever it read.
    Ok(Some(document.to_string().replace("\r\n", "\n").replace('\n', line_ending(text))))
}
