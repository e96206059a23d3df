//! The kinds of file that agents read.

mod facts;
mod table;

pub(super) use facts::{Home, SKIPS, STOPS};
pub(crate) use facts::{Purpose, Sending, Syntax};
pub(crate) use table::Kind;

use super::configuration::Configuration;
use super::fields::Format;
use super::{Effect, Target};
use crate::syntax::{Span, Tree, json, toml, yaml};

impl Kind {
    pub(crate) fn owner(self) -> Option<Target> {
        self.facts().owner
    }

    pub(crate) fn format(self) -> Option<&'static Format> {
        self.facts().format
    }

    pub(crate) fn configuration(self) -> Option<&'static Configuration> {
        self.format()?.configuration
    }

    /// Whether a file of this kind is one agent or command, which is all that a mistake in it costs.
    pub(crate) fn is_entry(self) -> bool {
        self.configuration().is_some_and(|file| file.root().entry.is_some())
    }

    /// Whether its table was written from documents, and nothing was observed.
    pub(crate) fn is_documented_only(self) -> bool {
        self.configuration().is_some_and(|file| file.table.version().is_none())
    }

    /// What it costs if a configuration file does not parse.
    pub(crate) fn effect_if_invalid(self) -> Option<Effect> {
        self.configuration().map(|_| match self.facts().if_invalid {
            STOPS => Effect::Stops,
            _ if self.is_entry() => Effect::Entry,
            _ => Effect::File,
        })
    }

    /// The whole of a JSON, TOML or YAML file.
    pub(crate) fn parse(self, text: &str) -> Tree {
        let tree = match self.syntax() {
            Syntax::Yaml => yaml::parse(text, Span::at(0, text.len())),
            Syntax::Json => json::parse(text),
            Syntax::JsonWithComments => json::parse_with_comments_only(text),
            Syntax::Jsonc => json::parse_with_comments(text),
            Syntax::Toml => toml::parse(text),
            Syntax::Markdown | Syntax::MarkdownWithBareHeader | Syntax::Text => Tree::default(),
        };
        let is_at_variable = tree.error.as_ref().is_some_and(|error| {
            let near = &text[Span::empty(error.offset).widened(text, "{file:".len())];
            self.facts().variables.iter().any(|opener| near.contains(opener))
        });
        if is_at_variable { Tree::default() } else { tree }
    }

    pub(crate) fn syntax(self) -> Syntax {
        self.facts().syntax
    }

    pub(crate) fn has_bare_header(self) -> bool {
        self.syntax() == Syntax::MarkdownWithBareHeader
    }

    pub(crate) fn is_json(self) -> bool {
        self.syntax().is_json()
    }

    pub(crate) fn is_markdown(self) -> bool {
        matches!(self.syntax(), Syntax::Markdown | Syntax::MarkdownWithBareHeader)
    }

    /// Whether load plans list files of this kind.
    pub(crate) fn is_planned(self) -> bool {
        matches!(self.facts().sending, Sending::AsPlanned)
    }

    /// The agent's folder for files of this kind, with the ending that their names need.
    pub(crate) fn home_folder(self) -> Option<(&'static str, &'static str)> {
        self.facts().homes.iter().find_map(|home| match *home {
            Home::Folder(folder, ending) => Some((folder, ending)),
            _ => None,
        })
    }

    /// For a manifest, its path from the folder that it describes.
    pub(crate) fn manifest_path(self) -> Option<&'static str> {
        match self.facts().homes {
            [Home::Named(path), ..] if self.facts().is_manifest => Some(path),
            _ => None,
        }
    }

    pub(crate) fn is_subagent(self) -> bool {
        matches!(self, Kind::ClaudeSubagent | Kind::PluginSubagent)
    }

    pub(crate) fn is_command(self) -> bool {
        self.is_invocable() && self != Kind::Skill
    }

    /// Whether files of this kind lie only in plugins.
    pub(crate) fn is_plugin_part(self) -> bool {
        matches!(self.facts().homes, [Home::PluginFolder(_) | Home::PluginFile(_)])
    }

    pub(crate) fn holds_menus(self) -> bool {
        self.is_planned() && self.is_markdown() && self != Kind::CopilotInstructions
    }

    /// Whether the user or the model starts it, with arguments.
    pub(crate) fn is_invocable(self) -> bool {
        matches!(self, Kind::Skill | Kind::ClaudeCommand)
    }
}
