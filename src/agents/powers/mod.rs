//! What a file lets an agent run, or do without asking: hooks, MCP servers, inline commands and
//! permission rules. `table.rs` says where each kind of file has them.

mod fields;
mod packages;
mod table;

use std::path::{Path, PathBuf};

pub(super) use fields::{Field, read};

use super::claude_code::body;
use super::{Kind, Quirk, Target};
use crate::syntax::{Markdown, Node, Span, json};
use crate::vfs::Snapshot;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Power {
    pub kind: PowerKind,
    /// A rule, an event with its matcher, a server's name, a key or an inline command.
    pub name: String,
    /// The command, the address, or what the rule or key is set to.
    pub value: String,
    /// The package that it fetches without naming one version.
    pub unpinned: Option<String>,
    pub strictness: Strictness,
    /// Of all its fields, including those that are not shown because they may hold a secret.
    pub digest: u64,
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum PowerKind {
    Permission,
    Hook,
    Server,
    InlineCommand,
    /// A plugin that a marketplace fetches from somewhere else.
    RemotePlugin,
    /// Any other key of a configuration file.
    Setting,
}

/// From the most permissive to the least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Strictness {
    Grants,
    /// It may do either, as a hook does that can block a tool call.
    Unknown,
    Asks,
    Denies,
}

/// A power that a plugin or an extension brings.
pub(crate) struct PluginPower {
    pub path: PathBuf,
    pub power: Power,
    /// False if the agent refuses the plugin.
    pub loads: bool,
}

impl Kind {
    /// The powers in the fields of such a file.
    pub(crate) fn powers(self, agent: Target, root: &Node) -> Vec<Power> {
        if !self.is_acted_on_by(agent) {
            return fields::read_file(root, table::of_other_reader(self, agent), false);
        }
        let has_settings = self.configuration().is_some() && !self.is_entry();
        fields::read_file(root, table::of(self), has_settings && !self.is_markdown())
    }

    /// The commands that `agent` runs to fill in such a file's text when it is invoked.
    pub(crate) fn inline_commands(self, agent: Target, text: &str, body: usize) -> Vec<Power> {
        let commands: Vec<Span> = match self {
            _ if !text.contains('!') => Vec::new(),
            Kind::COMMAND if agent == Target::Qwen => between(text, body, "!{", '}'),
            _ if !self.is_acted_on_by(agent) => Vec::new(),
            Kind::Skill | Kind::ClaudeCommand => {
                body::commands(text, body, &Markdown::parse(text, body))
            }
            Kind::OpenCodeCommand => between(text, body, "!`", '`'),
            Kind::GeminiCommand => between(text, 0, "!{", '}'),
            _ => Vec::new(),
        };
        let power = |span: Span| {
            let command = text[span].trim().replace("\r\n", "\n");
            Power {
                unpinned: packages::unpinned(&command),
                ..Power::new(PowerKind::InlineCommand, command, String::new(), span)
            }
        };
        commands.into_iter().map(power).collect()
    }

    pub(crate) fn has_powers_in(self, key: &str) -> bool {
        table::of(self).iter().any(|&(pattern, _)| pattern == key)
    }

    /// Other agents read a skill or a command too, and take no notice of its further fields or its commands.
    pub(crate) fn is_acted_on_by(self, agent: Target) -> bool {
        !self.is_invocable() || agent.has(Quirk::HooksInFrontmatter)
    }
}

impl Power {
    pub(super) fn new(kind: PowerKind, name: String, value: String, span: Span) -> Power {
        Power { kind, name, value, unpinned: None, strictness: Strictness::Grants, digest: 0, span }
    }
}

impl PluginPower {
    /// Those in `root`, which is a part of the file at `path`.
    pub(super) fn all_in(path: &Path, root: &Node, fields: &[(&str, Field)]) -> Vec<PluginPower> {
        let located = |power| PluginPower { path: path.to_owned(), power, loads: true };
        read(root, fields).into_iter().map(located).collect()
    }

    /// Those of a JSON file, if there is one.
    pub(super) fn of_file(
        files: &Snapshot,
        path: &Path,
        fields: &[(&str, Field)],
    ) -> Vec<PluginPower> {
        let root = files.read(path).ok().and_then(|it| json::parse_with_comments(it.text()).root);
        root.map(|root| PluginPower::all_in(path, &root, fields)).unwrap_or_default()
    }
}

/// What stands between each `opener` and its `closer`. Braces may nest.
fn between(text: &str, from: usize, opener: &str, closer: char) -> Vec<Span> {
    let (mut spans, mut rest) = (Vec::new(), &text[from..]);
    while let Some((_, inner)) = rest.split_once(opener) {
        let mut depth = 0_usize;
        let closes = |c: char| {
            let is_last = c == closer && depth == 0;
            depth = depth.saturating_add_signed(isize::from(c == '{') - isize::from(c == '}'));
            is_last
        };
        let Some((command, after)) = inner.split_once(closes) else { break };
        spans.push(Span::of(text, command));
        rest = after;
    }
    spans
}
