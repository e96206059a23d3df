//! Where each agent keeps a project's MCP servers.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::Target;
use crate::vfs::Snapshot;

pub struct Registry {
    /// The first that exists is used, and otherwise the last.
    pub(super) files: &'static [&'static str],
    /// The key under which the servers are, by name.
    pub key: &'static str,
    /// The entry that starts a program with arguments.
    pub(super) entry: fn(&str, &[String]) -> Value,
    /// What the user has to do before the agent starts a project's server.
    pub approval: &'static str,
}

pub fn registries() -> impl Iterator<Item = (Target, &'static Registry)> {
    Target::ALL.into_iter().filter_map(|agent| Some((agent, agent.profile().mcp.as_ref()?)))
}

/// The form of entry that most agents take.
pub(super) fn command_and_args(program: &str, arguments: &[String]) -> Value {
    json!({"command": program, "args": arguments})
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct StdioServer {
    pub name: String,
    /// The program, then its arguments.
    pub command: Vec<String>,
    pub environment: BTreeMap<String, String>,
}

impl Registry {
    pub fn path(&self, files: &Snapshot, root: &Path) -> PathBuf {
        let mut paths: Vec<PathBuf> = self.files.iter().map(|file| root.join(file)).collect();
        paths.swap_remove(
            paths.iter().position(|path| files.exists(path)).unwrap_or(paths.len() - 1),
        )
    }

    pub fn is_toml(&self) -> bool {
        self.files[0].ends_with(".toml")
    }

    /// The entry that starts `program` with `arguments`.
    pub fn entry(&self, program: &str, arguments: &[String]) -> Value {
        (self.entry)(program, arguments)
    }

    /// The enabled servers in this file's text that are started as programs.
    pub fn stdio_servers(&self, text: &str) -> Result<Vec<StdioServer>, String> {
        let root: Value = if self.is_toml() {
            toml::from_str(text).map_err(|error| error.message().to_owned())?
        } else {
            jsonc_parser::parse_to_serde_value(text, &jsonc_parser::ParseOptions::default())
                .map_err(|error| error.to_string())?
        };
        let strings = |value: &Value| -> Vec<String> {
            let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            items.iter().filter_map(|item| item.as_str().map(str::to_owned)).collect()
        };
        let server = |(name, entry): (&String, &Value)| {
            let command = Some(strings(&entry["command"])).filter(|command| {
                !command.is_empty() && entry["enabled"] != false && entry["disabled"] != true
            })?;
            let variables = ["env", "environment"]
                .into_iter()
                .filter_map(|key| entry[key].as_object())
                .flatten();
            let environment = variables
                .filter_map(|(name, value)| Some((name.clone(), value.as_str()?.to_owned())))
                .collect();
            Some(StdioServer {
                name: name.clone(),
                command: [command, strings(&entry["args"])].concat(),
                environment,
            })
        };
        Ok(root[self.key].as_object().into_iter().flatten().filter_map(server).collect())
    }
}
