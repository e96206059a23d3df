//! The kinds of component that a manifest names, and how each has to be written.

use std::path::Path;

use crate::agents::claude_code::{guards, keys};
use crate::agents::fields::each;
use crate::agents::fields::validate::{ProblemKind, Step, Validator};
use crate::agents::manifests::paths::without_dot_slash;
use crate::agents::manifests::schema::{self, opening, quoted, wrong_type};
use crate::agents::manifests::{Flaw, NamedPath};
use crate::syntax::{Entry, Node, Type};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::agents::claude_code) enum Part {
    Skills,
    Commands,
    Subagents,
    Workflows,
    OutputStyles,
    Hooks,
    McpServers,
    LspServers,
}

use Part::{Commands, Hooks, LspServers, McpServers, OutputStyles, Skills, Subagents, Workflows};

impl Part {
    pub(crate) const ALL: [Part; 8] =
        [Skills, Commands, Subagents, Workflows, OutputStyles, Hooks, McpServers, LspServers];

    pub(crate) fn key(self) -> &'static str {
        match self {
            Skills => "skills",
            Commands => "commands",
            Subagents => "agents",
            Workflows => "workflows",
            OutputStyles => "outputStyles",
            Hooks => "hooks",
            McpServers => "mcpServers",
            LspServers => "lspServers",
        }
    }

    /// Where it is looked for when no path is given.
    pub(crate) fn default_path(self) -> &'static str {
        match self {
            OutputStyles => "output-styles",
            Hooks => "hooks/hooks.json",
            McpServers => ".mcp.json",
            LspServers => ".lsp.json",
            _ => self.key(),
        }
    }

    /// Whether the key in plugin.json keeps the default from being read.
    pub(crate) fn replaces_default(self) -> bool {
        matches!(self, Commands | Subagents | Workflows | OutputStyles)
    }

    /// The suffix of the files that it takes. `None` if it takes only folders.
    pub(crate) fn suffix(self) -> Option<&'static str> {
        match self {
            Skills => None,
            Commands | Subagents | OutputStyles => Some(".md"),
            Workflows => Some(".js"),
            Hooks | McpServers | LspServers => Some(".json"),
        }
    }

    pub(crate) fn takes_folders(self) -> bool {
        matches!(self, Skills | Commands | Workflows | OutputStyles)
    }

    /// The strings in a manifest or an entry that are paths of this kind.
    pub(crate) fn paths(self, definition: &Node) -> Vec<&Node> {
        let Some(value) = definition.get(self.key()) else { return Vec::new() };
        let named = value.entries().iter().filter(|_| self == Commands);
        let all = value.one_or_many().iter().chain(named.filter_map(|one| one.value.get("source")));
        all.filter(|node| node.ty() == Type::Text && !is_bundle_address(node)).collect()
    }

    /// The paths of this kind, which start at `root`.
    pub(crate) fn named_paths<'a>(
        self,
        root: &Path,
        definition: &'a Node,
    ) -> impl Iterator<Item = NamedPath<'a>> {
        let named = move |node| NamedPath {
            node,
            base: root.to_owned(),
            suffix: self.suffix(),
            takes_folders: self.takes_folders(),
            prefix: "./",
        };
        self.paths(definition).into_iter().map(named)
    }

    /// What is so wrong with its value that the definition is refused.
    pub(super) fn refusals(self, definition: &Node) -> Vec<Flaw> {
        let Some(value) = definition.get(self.key()) else { return Vec::new() };
        let of_item = |item: &Node| match (self, item.ty()) {
            (_, Type::Text) => Vec::from_iter(self.of_path(item)),
            (Commands, Type::Map) if value.ty() == Type::Map => {
                item.effective_entries().filter_map(of_named_command).collect()
            }
            (Hooks, Type::Map) => guards::flaws(item),
            (McpServers, Type::Map) => item.effective_entries().flat_map(of_server).collect(),
            (LspServers, Type::Map) => {
                schema::of_value("`lspServers`", keys::language_servers(), item)
            }
            _ => {
                let whose = if value.ty() == Type::List { "An item of " } else { "" };
                let advice = "Write a path that starts with `./`.";
                vec![wrong_type(&format!("{whose}`{}`", self.key()), item, advice)]
            }
        };
        value.one_or_many().iter().flat_map(of_item).collect()
    }

    fn of_path(self, node: &Node) -> Option<Flaw> {
        let path = node.text()?;
        if self == Skills && path == "." || self == McpServers && is_bundle_address(node) {
            return None;
        }
        if !path.starts_with("./") {
            return Some(without_dot_slash(node));
        }
        let suffix = self.suffix().filter(|_| !self.takes_folders())?;
        let is_right = path.ends_with(suffix) || self == McpServers && is_bundle(path);
        let cause = format!("`{}` takes only `{suffix}` files, not {}", self.key(), quoted(path));
        let advice =
            format!("Name each file, or remove the key to load `{}`.", self.default_path());
        (!is_right).then(|| Flaw::new(node.span, cause, advice))
    }
}

fn of_named_command(Entry { key, value, .. }: &Entry) -> Option<Flaw> {
    let advice = "Write an object with a `source` or a `content`.";
    match (value.get("source"), value.get("content")) {
        _ if value.ty() != Type::Map => Some(wrong_type(&quoted(key), value, advice)),
        (Some(source), None) if source.ty() == Type::Text => Commands.of_path(source),
        (None, Some(content)) if content.ty() == Type::Text => None,
        _ => {
            let cause = format!("{} needs one string, as `source` or as `content`", quoted(key));
            Some(Flaw::new(opening(value), cause, "Give it just one of the two."))
        }
    }
}

fn of_server(Entry { key, key_span, value }: &Entry) -> Vec<Flaw> {
    if keys::is_internal(value) {
        return Vec::new();
    }
    let field = each(keys::server());
    let problems = Validator::PLAIN.problems(Step { entry: None, node: value, field: &field });
    let Some(ProblemKind::Missing(needed)) = problems.first().map(|problem| problem.kind) else {
        return schema::of_value(&quoted(key), field.shape, value);
    };
    let needed = needed.name;
    let (cause, advice) = if key == McpServers.key() {
        ("The servers are inside a second `mcpServers`".to_owned(), "Move them up one level.")
    } else if needed == "command" && value.get("url").is_some() {
        (
            format!("The server {} has a `url` but no `type`", quoted(key)),
            "Add `\"type\": \"http\"`.",
        )
    } else {
        (format!("The server {} has no `{needed}`", quoted(key)), "Add it.")
    };
    vec![Flaw::new(*key_span, cause, advice)]
}

fn is_bundle(path: &str) -> bool {
    path.ends_with(".mcpb") || path.ends_with(".dxt")
}

fn is_bundle_address(node: &Node) -> bool {
    node.text().is_some_and(|text| text.starts_with("http") && is_bundle(text))
}
