//! Claude Code's own settings files and environment variables.

use std::path::{Path, PathBuf};

use super::frontmatter::flag;
use super::{BUDGET_FRACTION, FIGURES};
use crate::agents::{Environment, Figures, InvalidSettings, Kind};
use crate::syntax::{Node, json};

pub(super) struct Settings<'a> {
    environment: &'a Environment<'a>,
    pub home: Option<PathBuf>,
    user: Option<Node>,
    /// Local settings, then shared ones.
    project: Vec<Node>,
    pub invalid: Vec<InvalidSettings>,
}

impl<'a> Settings<'a> {
    pub(super) fn load(environment: &'a Environment<'a>) -> Settings<'a> {
        let home = environment.user_folder("CLAUDE_CONFIG_DIR", ".claude");
        let mut invalid = Vec::new();
        let mut read = |path: PathBuf| {
            let tree = json::parse(environment.files.read(&path).ok()?.text());
            invalid.extend(tree.error.map(|error| InvalidSettings {
                path,
                problem: error.message,
                effect: Kind::ClaudeSettings.facts().if_invalid,
            }));
            tree.root
        };
        let user = home.as_ref().and_then(|home| read(home.join("settings.json")));
        let project = ["settings.local.json", "settings.json"]
            .iter()
            .filter_map(|name| read(environment.cwd.join(".claude").join(name)))
            .collect();
        Settings { environment, home, user, project, invalid }
    }

    pub(super) fn figures(&self) -> Figures {
        let whole = |key| self.get(&[key])?.text()?.parse().ok();
        let absolute =
            self.variable("SLASH_COMMAND_TOOL_CHAR_BUDGET").and_then(|budget| budget.parse().ok());
        let figures = Figures {
            description_limit: whole("skillListingMaxDescChars").or(FIGURES.description_limit),
            listing_budget: absolute
                .filter(|&budget| budget > 0)
                .or_else(|| Some(self.model_budget())),
            ..FIGURES
        };
        figures.with(self.environment.overrides)
    }

    pub(super) fn skill_override(&self, name: &str) -> Option<&str> {
        self.get(&["skillOverrides", name])?.text()
    }

    pub(super) fn disables_bundled_skills(&self) -> bool {
        self.get(&["disableBundledSkills"]).and_then(flag) == Some(true)
    }

    pub(super) fn excludes(&self, path: &Path) -> bool {
        let lists = self.layers().filter_map(|layer| layer.get("claudeMdExcludes"));
        let mut globs = lists.flat_map(Node::items).filter_map(|glob| {
            globset::GlobBuilder::new(glob.text()?).literal_separator(true).build().ok()
        });
        globs.any(|glob| glob.compile_matcher().is_match(path))
    }

    /// Which of CLAUDE.md and AGENTS.md are read. A project's settings have no say in this.
    pub(super) fn instruction_files(&self) -> Option<&str> {
        let keys = ["pluginConfigs", "cc-plugin-agents-md@builtin", "options", "instructionFiles"];
        descend(self.user.as_ref()?, &keys)?.text()
    }

    /// A share of the context window, in characters.
    #[expect(
        clippy::cast_possible_truncation,
        clippy::cast_sign_loss,
        reason = "the agent rounds down too"
    )]
    fn model_budget(&self) -> usize {
        let overridden = self.environment.overrides.model.as_deref();
        let model = overridden
            .or_else(|| self.variable("ANTHROPIC_MODEL"))
            .or_else(|| self.get(&["model"])?.text());
        let model = model.unwrap_or_default().to_ascii_lowercase();
        let is_older = is_before_4_7(&model);
        let disabled = self
            .variable("CLAUDE_CODE_DISABLE_1M_CONTEXT")
            .is_some_and(|on| matches!(on, "1" | "true"));
        let window = if !disabled && (!is_older || model.ends_with("[1m]")) {
            1_000_000.0
        } else {
            200_000.0
        };
        let characters_per_token = if is_older { 4.0 } else { 3.0 };
        let fraction = self.get(&["skillListingBudgetFraction"]).and_then(Node::number);
        (window * characters_per_token * fraction.unwrap_or(BUDGET_FRACTION)) as usize
    }

    fn variable(&self, name: &str) -> Option<&str> {
        let set = self.get(&["env", name]).and_then(Node::text);
        set.or_else(|| self.environment.variables.get(name).map(String::as_str))
    }

    fn get(&self, keys: &[&str]) -> Option<&Node> {
        self.layers().find_map(|layer| descend(layer, keys))
    }

    fn layers(&self) -> impl Iterator<Item = &Node> {
        self.project.iter().chain(&self.user)
    }
}

fn descend<'a>(node: &'a Node, keys: &[&str]) -> Option<&'a Node> {
    keys.iter().try_fold(node, |node, key| node.get(key))
}

/// Whether a model id such as `claude-sonnet-4-5-20250929` names a version before 4.7.
fn is_before_4_7(model: &str) -> bool {
    let Some((_, id)) = model.split_once("claude-") else { return false };
    let numbers = id.split(['-', '.', '[', '@']).filter(|part| part.len() == 1);
    let mut version = numbers.filter_map(|part| part.parse::<u8>().ok());
    version.next().is_some_and(|major| (major, version.next().unwrap_or(0)) < (4, 7))
}
