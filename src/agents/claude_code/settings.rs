//! Claude Code's own settings files and environment variables.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use rustc_hash::FxHashSet;

use super::{BUDGET_FRACTION, LIMITS};
use crate::agents::configuration::Layers;
use crate::agents::{Environment, InvalidSettings, Kind, Limits, Setting};
use crate::syntax::{Node, json};
use crate::vfs::paths::with_slashes;

const PLUGINS: &str = "enabledPlugins";
const FRACTION: &str = "skillListingBudgetFraction";
const ABSOLUTE_BUDGET: &str = "SLASH_COMMAND_TOOL_CHAR_BUDGET";
const SHARED: &str = ".claude/settings.json";
const LOCAL: &str = ".claude/settings.local.json";

pub(super) struct Settings<'a> {
    environment: &'a Environment<'a>,
    pub home: Option<PathBuf>,
    user: Option<Arc<Node>>,
    /// Local settings, then shared ones.
    project: Vec<Arc<Node>>,
    pub invalid: Vec<InvalidSettings>,
    state: OnceLock<Option<Node>>,
}

impl<'a> Settings<'a> {
    pub(super) fn load(environment: &'a Environment<'a>) -> Settings<'a> {
        let home = environment.user_folder("CLAUDE_CONFIG_DIR", ".claude");
        let mut layers = Layers::default();
        let mut read = |path: PathBuf| layers.add(environment, Kind::ClaudeSettings, &path);
        let user = home.as_ref().and_then(|home| read(home.join("settings.json")));
        // From a subfolder, the root's local settings count and its shared ones do not.
        let root = environment.repository.filter(|&root| root != environment.cwd);
        let local = root.into_iter().chain([environment.cwd]).map(|base| base.join(LOCAL));
        let project = local.chain([environment.cwd.join(SHARED)]).filter_map(read).collect();
        Settings {
            environment,
            home,
            user,
            project,
            invalid: layers.invalid,
            state: OnceLock::new(),
        }
    }

    /// Those of a user who has set nothing.
    pub(super) fn untouched(environment: &'a Environment<'a>) -> Settings<'a> {
        let (project, invalid, state) = (Vec::new(), Vec::new(), OnceLock::from(None));
        Settings { environment, home: None, user: None, project, invalid, state }
    }

    /// The ids that are switched on, in the order in which the settings first name them.
    pub(super) fn enabled_plugins(&self) -> Vec<&str> {
        let maps = self.layers().rev().filter_map(|layer| layer.get(PLUGINS));
        let (ids, mut seen) =
            (maps.flat_map(Node::entries).map(|entry| &*entry.key), FxHashSet::default());
        ids.filter(|&id| seen.insert(id) && self.plugin_switch(id) == Some(true)).collect()
    }

    pub(super) fn names_plugins(&self) -> bool {
        self.get(&[PLUGINS]).is_some()
    }

    pub(super) fn plugin_switch(&self, id: &str) -> Option<bool> {
        self.get(&[PLUGINS, id])?.text()?.parse().ok()
    }

    /// A project's settings declare a marketplace only once its folder is trusted.
    pub(super) fn declared_marketplace(&self, name: &str) -> Option<&Node> {
        let keys = ["extraKnownMarketplaces", name];
        let project = self.project.iter().find_map(|layer| layer.at(&keys));
        project.filter(|_| self.is_trusted()).or_else(|| self.user.as_ref()?.at(&keys))
    }

    /// What Claude Code notes for itself, in `.claude.json`.
    pub(super) fn state(&self) -> Option<&Node> {
        let read = || {
            let folder = self.environment.user_folder("CLAUDE_CONFIG_DIR", "")?;
            self.environment.json(&folder.join(".claude.json"))
        };
        self.state.get_or_init(read).as_ref()
    }

    pub(super) fn now(&self) -> SystemTime {
        self.environment.now
    }

    pub(super) fn is_trusted(&self) -> bool {
        let Some(state) = self.state() else { return false };
        self.environment.cwd.ancestors().any(|folder| {
            let keys = ["projects", &with_slashes(folder), "hasTrustDialogAccepted"];
            state.at(&keys).and_then(Node::text) == Some("true")
        })
    }

    pub(super) fn home_file(&self, name: &str) -> Option<Node> {
        json::parse(self.environment.files.read(&self.home.as_ref()?.join(name)).ok()?.text()).root
    }

    pub(super) fn denies_subagent(&self, name: &str) -> bool {
        let lists = self.layers().filter_map(|layer| layer.at(&["permissions", "deny"]));
        lists.flat_map(Node::items).filter_map(Node::text).any(|rule| {
            let rest = rule.strip_prefix("Agent").or(rule.strip_prefix("Task"));
            rest.is_some_and(|rest| rest.is_empty() || rest == format!("({name})"))
        })
    }

    #[expect(
        clippy::cast_possible_truncation,
        clippy::cast_sign_loss,
        reason = "a file with any other number is refused"
    )]
    pub(super) fn limits(&self) -> Limits {
        let limit = self.get(&["skillListingMaxDescChars"]).and_then(Node::number);
        let fraction = self.get(&[FRACTION]).and_then(Node::number).unwrap_or(BUDGET_FRACTION);
        let limits = Limits {
            description_limit: limit.map(|limit| limit as usize).or(LIMITS.description_limit),
            listing_budget: self.absolute_budget().or_else(|| Some(self.model_budget(fraction))),
            ..LIMITS
        };
        limits.with(self.environment.overrides)
    }

    pub(super) fn larger_budget(&self, wanted: usize) -> Option<Setting> {
        if self.absolute_budget().is_some() {
            let is_in_file = self.get(&["env", ABSOLUTE_BUDGET]).is_some();
            let place = if is_in_file { "`env` of its settings" } else { "the environment" };
            return Some(Setting::rounded(ABSOLUTE_BUDGET, wanted, place));
        }
        let mut fractions = (1..=1000).map(|thousandths| f64::from(thousandths) / 1000.0);
        let fraction = fractions.find(|&fraction| self.model_budget(fraction) >= wanted)?;
        let local = self.environment.json(&self.environment.cwd.join(LOCAL));
        let is_local = local.is_some_and(|settings| settings.get(FRACTION).is_some());
        let place = if is_local { LOCAL } else { SHARED };
        Some(Setting { name: FRACTION, value: fraction.to_string(), place })
    }

    pub(super) fn skill_override(&self, name: &str) -> Option<&str> {
        self.get(&["skillOverrides", name])?.text()
    }

    pub(super) fn disables_bundled_skills(&self) -> bool {
        self.get(&["disableBundledSkills"]).and_then(Node::flag) == Some(true)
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
        self.user.as_ref()?.at(&keys)?.text()
    }

    fn absolute_budget(&self) -> Option<usize> {
        self.variable(ABSOLUTE_BUDGET)?.parse().ok().filter(|&budget| budget > 0)
    }

    /// A share of the context window, in characters.
    #[expect(
        clippy::cast_possible_truncation,
        clippy::cast_sign_loss,
        reason = "the agent rounds down too"
    )]
    fn model_budget(&self, fraction: f64) -> usize {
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
        (window * characters_per_token * fraction) as usize
    }

    fn variable(&self, name: &str) -> Option<&str> {
        let set = self.get(&["env", name]).and_then(Node::text);
        set.or_else(|| self.environment.variables.get(name).map(String::as_str))
    }

    fn get(&self, keys: &[&str]) -> Option<&Node> {
        self.layers().find_map(|layer| layer.at(keys))
    }

    fn layers(&self) -> impl DoubleEndedIterator<Item = &Node> {
        self.project.iter().chain(&self.user).map(Arc::as_ref)
    }
}

/// Whether a model id such as `claude-sonnet-4-5-20250929` names a version before 4.7.
fn is_before_4_7(model: &str) -> bool {
    let Some((_, id)) = model.split_once("claude-") else { return false };
    let numbers = id.split(['-', '.', '[', '@']).filter(|part| part.len() == 1);
    let mut version = numbers.filter_map(|part| part.parse::<u8>().ok());
    version.next().is_some_and(|major| (major, version.next().unwrap_or(0)) < (4, 7))
}
