//! `skill-lsp.toml`. The doc comments here are the JSON Schema's descriptions.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use globset::GlobBuilder;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de};
use toml::Spanned;

use crate::agents::expand_braces;
use crate::agents::{Overrides, Quirk, Target, Targets};
use crate::syntax::Gitignore;
use crate::syntax::similar::near_miss;
use crate::syntax::{ColumnUnit, LineIndex, Position, Span, line_at};
use crate::tokens::Tokenizer;
use crate::vfs::Snapshot;
use crate::vfs::paths::with_slashes;

pub(crate) const FILE_NAME: &str = "skill-lsp.toml";

/// The settings of skill-lsp, for the editor and the command line alike.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(title = "skill-lsp.toml")]
pub(crate) struct Config {
    /// The agents that files are judged for. Without it, each file's place decides.
    pub targets: Vec<Target>,
    /// Paths that are not searched, in .gitignore syntax.
    #[schemars(with = "Option<Vec<String>>")]
    pub exclude: Patterns,
    /// The instruction files and skills that are meant for some agents only, in .gitignore syntax.
    #[schemars(with = "Option<Vec<String>>")]
    pub agent_specific: Patterns,
    /// `o200k`, `cl100k`, `claude`, `claude-4.6`, or the path of a tokenizer.json.
    #[serde(rename = "tokenizer")]
    #[schemars(with = "Option<String>")]
    tokenizer_name: Option<Spanned<String>>,
    #[serde(skip)]
    pub tokenizer: Tokenizer,
    #[serde(skip)]
    is_tokenizer_chosen: bool,
    /// Frontmatter fields of your own that are not reported as unknown.
    pub allow_fields: Vec<String>,
    /// A severity, or `off`, for each named rule.
    #[schemars(with = "Option<BTreeMap<String, Level>>")]
    rules: Levels,
    /// Rule settings for some paths. A later entry wins.
    overrides: Vec<PathOverride>,
    pub hints: Hints,
    pub budgets: Budgets,
    /// Figures that replace those observed in an agent.
    agents: BTreeMap<Target, Overrides>,
}

type Levels = BTreeMap<Spanned<String>, Level>;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct PathOverride {
    /// In .gitignore syntax.
    #[schemars(with = "Vec<String>")]
    paths: Patterns,
    #[schemars(with = "BTreeMap<String, Level>")]
    rules: Levels,
}

/// Which inlay hints are shown. All are on by default.
#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Hints {
    /// On line 1 of a skill: its listing cost and its tokens.
    pub file: Option<bool>,
    /// On a description: its length against the limit.
    pub description: Option<bool>,
    /// On each top-level section: its tokens.
    pub sections: Option<bool>,
    /// On each link to a bundled file: that file's tokens.
    pub links: Option<bool>,
    /// On line 1 of an instruction file: the tokens paid on every turn.
    pub instructions: Option<bool>,
    /// On each menu line: what loading that skill costs.
    pub menu: Option<bool>,
}

/// Limits in tokens of the configured tokenizer. Passing one fails `check`.
#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Budgets {
    /// What any one agent loads at start-up: instruction files and the skill listing.
    pub startup_tokens: Option<usize>,
    /// One SKILL.md.
    pub skill_tokens: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Severity {
    Hint,
    Info,
    Warning,
    Error,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Level {
    Off,
    Hint,
    Info,
    Warning,
    Error,
}

#[derive(Default)]
pub(crate) struct Patterns(Option<Gitignore>);

#[derive(Debug, Clone)]
pub(crate) struct ConfigError {
    pub path: PathBuf,
    pub span: Span,
    pub message: String,
    position: Position,
}

impl Config {
    /// The project's configuration, or the defaults if it has none.
    pub(crate) fn load(
        files: &Snapshot,
        root: &Path,
        rule_names: &[&str],
    ) -> Result<Config, ConfigError> {
        let path = root.join(FILE_NAME);
        let error = |text: &str, span: Span, message: String| {
            let position = LineIndex::new(text).position(span.start, ColumnUnit::CodePoint);
            ConfigError { path: path.clone(), span, message, position }
        };
        let source = match files.read(&path) {
            Ok(source) => source,
            Err(_) if !files.exists(&path) => return Ok(Config::default()),
            Err(cause) => return Err(error("", Span::default(), cause.to_string())),
        };
        let text = source.text();
        let mut config: Config = toml::from_str(text).map_err(|cause| {
            let span = cause.span().map(Span::from).unwrap_or_default();
            let odd_space = text[line_at(text, span.start)]
                .chars()
                .find(|&c| c.is_whitespace() && !c.is_ascii());
            let remark = odd_space.map(|c| {
                format!("; this line has U+{:04X}, which TOML does not take for a space", c as u32)
            });
            error(text, span, cause.message().to_owned() + &remark.unwrap_or_default())
        })?;
        let overridden = config.overrides.iter().flat_map(|entry| entry.rules.keys());
        if let Some(name) = config
            .rules
            .keys()
            .chain(overridden)
            .find(|name| !rule_names.contains(&name.get_ref().as_str()))
        {
            let advice = match near_miss(name.get_ref(), rule_names.iter().copied()) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None => "`skill-lsp explain` lists the rules".to_owned(),
            };
            return Err(error(
                text,
                name.span().into(),
                format!("unknown rule `{name}`; {advice}"),
            ));
        }
        if let Some(name) = &config.tokenizer_name {
            let tokenizer = Tokenizer::load(name.get_ref(), root)
                .map_err(|why| error(text, name.span().into(), why))?;
            config.choose_tokenizer(Some(tokenizer));
        }
        Ok(config)
    }

    /// The level set for a rule in a file, whose path is given from the root.
    pub(crate) fn level(&self, rule: &str, path: &Path) -> Option<Level> {
        let overridden = |entry: &PathOverride| {
            entry.rules.get(rule).copied().filter(|_| entry.paths.matches(path, false))
        };
        self.overrides.iter().rev().find_map(overridden).or_else(|| self.rules.get(rule).copied())
    }

    /// Whether a rule is off in every file.
    pub(crate) fn turns_off(&self, rule: &str) -> bool {
        let is_off = |level: &Level| level.severity().is_none();
        self.rules.get(rule).is_some_and(is_off)
            && self.overrides.iter().filter_map(|entry| entry.rules.get(rule)).all(is_off)
    }

    pub(crate) fn sets_level_of(&self, rule: &str) -> bool {
        self.rules.contains_key(rule)
            || self.overrides.iter().any(|entry| entry.rules.contains_key(rule))
    }

    /// Has every count made with `tokenizer`, if there is one.
    pub(crate) fn choose_tokenizer(&mut self, tokenizer: Option<Tokenizer>) {
        if let Some(tokenizer) = tokenizer {
            (self.tokenizer, self.is_tokenizer_chosen) = (tokenizer, true);
        }
    }

    /// The tokenizer that was chosen, or else the one that is closest to that of these agents.
    pub(crate) fn tokenizer_for(&self, agents: impl Into<Targets>) -> Tokenizer {
        if !self.is_tokenizer_chosen && agents.into().are_all(Quirk::CountsLikeClaude) {
            Tokenizer::Claude
        } else {
            self.tokenizer.clone()
        }
    }

    /// A sentence that names the tokenizers in which the start-up of these agents is given.
    pub(crate) fn units(&self, agents: Targets) -> String {
        let (exact, estimated): (Vec<Target>, Vec<Target>) =
            agents.iter().partition(|&agent| self.tokenizer_for(agent).is_exact());
        let unit =
            |agents: &[Target]| agents.first().map(|&agent| self.tokenizer_for(agent).unit());
        match (unit(&exact), unit(&estimated)) {
            (Some(others), Some(own)) => {
                let whose: Targets = estimated.into_iter().collect();
                format!("Counted in {own} for {whose}, and otherwise in {others}.")
            }
            (one, other) => {
                format!("Counted in {}.", one.or(other).unwrap_or(self.tokenizer.unit()))
            }
        }
    }

    pub(crate) fn overrides_for(&self, agent: Target) -> &Overrides {
        static NONE: LazyLock<Overrides> = LazyLock::new(Overrides::default);
        self.agents.get(&agent).unwrap_or(&NONE)
    }
}

impl Hints {
    /// These choices, and `fallback`'s where none was made.
    pub(crate) fn or(self, fallback: Hints) -> Hints {
        Hints {
            file: self.file.or(fallback.file),
            description: self.description.or(fallback.description),
            sections: self.sections.or(fallback.sections),
            links: self.links.or(fallback.links),
            instructions: self.instructions.or(fallback.instructions),
            menu: self.menu.or(fallback.menu),
        }
    }
}

impl Severity {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Severity::Hint => "hint",
            Severity::Info => "info",
            Severity::Warning => "warning",
            Severity::Error => "error",
        }
    }
}

impl Level {
    pub(crate) fn severity(self) -> Option<Severity> {
        match self {
            Level::Off => None,
            Level::Hint => Some(Severity::Hint),
            Level::Info => Some(Severity::Info),
            Level::Warning => Some(Severity::Warning),
            Level::Error => Some(Severity::Error),
        }
    }
}

impl Patterns {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// `path` is given from the project's root.
    pub(crate) fn matches(&self, path: &Path, is_folder: bool) -> bool {
        // The nearest of the path and its folders that a pattern names decides.
        let matches = |patterns: &Gitignore| {
            let mut places = path.ancestors().filter(|at| !at.as_os_str().is_empty());
            places
                .find_map(|at| patterns.hides(with_slashes(at).as_bytes(), is_folder || at != path))
                == Some(true)
        };
        path.is_relative() && self.0.as_ref().is_some_and(matches)
    }
}

impl<'de> Deserialize<'de> for Patterns {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Patterns, D::Error> {
        let mut lines = Vec::new();
        for pattern in Vec::<String>::deserialize(deserializer)? {
            let anchored = pattern.trim().strip_prefix("./").map(|rest| format!("/{rest}"));
            let pattern = anchored.as_deref().unwrap_or(pattern.trim());
            // Git says nothing of a pattern that is not valid, and knows no braces.
            let glob = GlobBuilder::new(pattern).backslash_escape(true).build();
            glob.map_err(de::Error::custom)?;
            lines.extend(if pattern.contains("\\{") {
                vec![pattern.to_owned()]
            } else {
                expand_braces(pattern)
            });
        }
        Ok(Patterns(Some(Gitignore::parse(&lines.join("\n")))))
    }
}

impl fmt::Display for ConfigError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Position { line, column } = self.position;
        write!(f, "{}:{}:{}: {}", self.path.display(), line + 1, column + 1, self.message)
    }
}

impl std::error::Error for ConfigError {}
