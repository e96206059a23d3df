//! Where each agent keeps a project's MCP servers.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{Kind, Syntax, Target};
use crate::vfs::Snapshot;
use crate::vfs::paths::normalize;

pub(crate) struct Registry {
    /// The first that exists is used, and otherwise the last.
    pub(super) files: &'static [&'static str],
    /// The key under which the servers are, by name.
    pub key: &'static str,
    /// The entry that starts a program with arguments.
    pub(super) entry: fn(&str, &[String]) -> Value,
    /// How a server's entry may name a variable of the environment.
    pub(super) variables: &'static [Notation],
    /// The keys that keep it from starting a server, each with the value that does so.
    pub(super) switches: &'static [(&'static str, bool)],
    /// What the user has to do before the agent starts a project's server.
    pub approval: &'static str,
}

/// What opens and what closes a variable's name.
pub(super) type Notation = (&'static str, &'static str);

pub(super) const BRACED: Notation = ("${", "}");
pub(super) const BARE: Notation = ("$", "");

pub(crate) fn registries() -> impl Iterator<Item = (Target, &'static Registry)> {
    Target::ALL.into_iter().filter_map(|agent| Some((agent, agent.profile().mcp.as_ref()?)))
}

/// A text to put before a result's first, where the client of this name would refuse that one.
/// Gemini CLI 0.72.0 takes any JSON there for structured content, and fails the call on a list.
pub(crate) fn lead_in(client: &str, first: &str) -> Option<&'static str> {
    (client == "gemini-cli-mcp-client" && first.starts_with('[')).then_some("Result:")
}

/// The form of entry that most agents take.
pub(super) fn command_and_args(program: &str, arguments: &[String]) -> Value {
    json!({"command": program, "args": arguments})
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct StdioServer {
    pub name: String,
    /// The program, then its arguments.
    pub command: Vec<String>,
    pub environment: BTreeMap<String, String>,
    pub folder: PathBuf,
    /// The command before any variable, which may hold a secret, was put in.
    pub written: String,
}

impl Registry {
    pub(crate) fn path(&self, files: &Snapshot, root: &Path) -> PathBuf {
        let mut paths: Vec<PathBuf> = self.files.iter().map(|file| root.join(file)).collect();
        paths.swap_remove(
            paths.iter().position(|path| files.exists(path)).unwrap_or(paths.len() - 1),
        )
    }

    /// That of its files, which holds for the agent's other settings in JSON too.
    pub(crate) fn syntax(&self) -> Option<Syntax> {
        Some(Kind::of_path(Path::new(self.files[0]))?.kind.syntax())
    }

    pub(crate) fn is_toml(&self) -> bool {
        self.syntax() == Some(Syntax::Toml)
    }

    /// The entry that starts `program` with `arguments`.
    pub(crate) fn entry(&self, program: &str, arguments: &[String]) -> Value {
        (self.entry)(program, arguments)
    }

    /// The enabled servers in this file's text that are started as programs.
    pub(crate) fn stdio_servers(
        &self,
        text: &str,
        project: &Path,
        variable: &dyn Fn(&str) -> Option<String>,
    ) -> Result<Vec<StdioServer>, String> {
        let expand = |word: &str| self.expand(word, project, variable);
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
                !command.is_empty() && self.switches.iter().all(|&(key, off)| entry[key] != off)
            })?;
            let variables = ["env", "environment"]
                .into_iter()
                .filter_map(|key| entry[key].as_object())
                .flatten();
            let environment = variables
                .filter_map(|(name, value)| Some((name.clone(), expand(value.as_str()?))))
                .collect();
            let command = [command, strings(&entry["args"])].concat();
            Some(StdioServer {
                name: name.clone(),
                command: command.iter().map(|word| expand(word)).collect(),
                environment,
                folder: normalize(&project.join(expand(entry["cwd"].as_str().unwrap_or_default()))),
                written: command.join(" "),
            })
        };
        Ok(root[self.key].as_object().into_iter().flatten().filter_map(server).collect())
    }

    /// A variable that is not set, and has no `:-default`, stays as it is written.
    fn expand(
        &self,
        word: &str,
        project: &Path,
        variable: &dyn Fn(&str) -> Option<String>,
    ) -> String {
        let value_at = |rest: &str, &(opener, closer): &Notation| {
            let inner = rest.strip_prefix(opener)?;
            let is_in_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
            let length = match closer {
                "" => inner.len() - inner.trim_start_matches(is_in_name).len(),
                _ => inner.find(closer)?,
            };
            let mut parts = inner[..length].splitn(2, ":-");
            let value = match parts.next().filter(|name| !name.is_empty())? {
                "CLAUDE_PROJECT_DIR" | "CLAUDE_PLUGIN_ROOT" => project.display().to_string(),
                name => variable(name).or(parts.next().map(str::to_owned))?,
            };
            Some((value, opener.len() + length + closer.len()))
        };
        let (mut expanded, mut rest) = (String::new(), word);
        while let Some(first) = rest.chars().next() {
            let found = self.variables.iter().find_map(|notation| value_at(rest, notation));
            let (value, length) = found.unwrap_or((first.into(), first.len_utf8()));
            expanded += &value;
            rest = &rest[length..];
        }
        expanded
    }
}
