use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Model, claude_code, codex, gemini, opencode};
use crate::syntax::text::listed;

/// Someone a file is written for.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Target {
    Spec,
    ClaudeCode,
    Codex,
    #[serde(rename = "opencode")]
    OpenCode,
    Gemini,
    Copilot,
    Cursor,
    ClaudeUpload,
}

use Target::{ClaudeCode, ClaudeUpload, Codex, Copilot, Cursor, Gemini, OpenCode, Spec};

impl Target {
    pub const ALL: [Target; 8] =
        [Spec, ClaudeCode, Codex, OpenCode, Gemini, Copilot, Cursor, ClaudeUpload];

    /// The name in flags, settings and JSON.
    pub fn id(self) -> &'static str {
        match self {
            Spec => "spec",
            ClaudeCode => "claude-code",
            Codex => "codex",
            OpenCode => "opencode",
            Gemini => "gemini",
            Copilot => "copilot",
            Cursor => "cursor",
            ClaudeUpload => "claude-upload",
        }
    }

    /// The model of an agent whose behaviour was observed. The others are known from documents.
    pub fn model(self) -> Option<&'static dyn Model> {
        match self {
            ClaudeCode => Some(&claude_code::ClaudeCode),
            Codex => Some(&codex::Codex),
            OpenCode => Some(&opencode::OpenCode),
            Gemini => Some(&gemini::Gemini),
            Spec | Copilot | Cursor | ClaudeUpload => None,
        }
    }

    /// The folders of a project in which it looks for skills.
    pub fn skill_folders(self) -> Vec<&'static str> {
        match (self, self.model()) {
            (_, Some(model)) => model.skill_folders().iter().map(|folder| folder.path).collect(),
            (Copilot, _) => vec![".github/skills", ".claude/skills", ".agents/skills"],
            (Cursor, _) => {
                vec![".cursor/skills", ".agents/skills", ".claude/skills", ".codex/skills"]
            }
            _ => Vec::new(),
        }
    }

    /// Paths in a project's root that show the agent is used there.
    pub fn traces(self) -> &'static [&'static str] {
        match self {
            ClaudeCode => &[".claude", ".claude-plugin"],
            Codex => &[".codex", ".codex-plugin"],
            OpenCode => &[".opencode", "opencode.json", "opencode.jsonc"],
            Gemini => &[".gemini", "gemini-extension.json"],
            Copilot => &[
                ".github/copilot-instructions.md",
                ".github/skills",
                ".github/instructions",
                ".github/prompts",
                ".github/agents",
            ],
            Cursor => &[".cursor", ".cursor-plugin"],
            Spec | ClaudeUpload => &[],
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Spec => "the specification",
            ClaudeCode => "Claude Code",
            Codex => "Codex",
            OpenCode => "OpenCode",
            Gemini => "Gemini CLI",
            Copilot => "Copilot",
            Cursor => "Cursor",
            ClaudeUpload => "the claude.ai upload",
        })
    }
}

impl FromStr for Target {
    type Err = String;

    fn from_str(id: &str) -> Result<Target, String> {
        let found = Target::ALL.into_iter().find(|target| target.id() == id.trim());
        found.ok_or_else(|| format!("expected {}", listed(Target::ALL.map(Target::id), "or")))
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Targets(u8);

impl Targets {
    pub const NONE: Targets = Targets(0);
    pub const ALL: Targets = Targets::of(&Target::ALL);
    pub const MODELLED: Targets = Targets::of(&[ClaudeCode, Codex, OpenCode, Gemini]);

    pub const fn of(targets: &[Target]) -> Targets {
        match targets {
            [] => Targets::NONE,
            [first, rest @ ..] => Targets(1 << *first as u8 | Targets::of(rest).0),
        }
    }

    pub fn has(self, target: Target) -> bool {
        !self.among(target).is_empty()
    }

    pub fn is_empty(self) -> bool {
        self == Targets::NONE
    }

    pub fn and(self, other: impl Into<Targets>) -> Targets {
        Targets(self.0 | other.into().0)
    }

    pub fn among(self, other: impl Into<Targets>) -> Targets {
        Targets(self.0 & other.into().0)
    }

    pub fn without(self, other: impl Into<Targets>) -> Targets {
        Targets(self.0 & !other.into().0)
    }

    pub fn iter(self) -> impl Iterator<Item = Target> {
        Target::ALL.into_iter().filter(move |&target| self.has(target))
    }

    /// These targets without the specification, unless it is the only one.
    pub fn agents(self) -> Targets {
        if self == Spec.into() { self } else { self.without(Spec) }
    }

    pub fn models(self) -> impl Iterator<Item = (Target, &'static dyn Model)> {
        self.iter().filter_map(|target| Some((target, target.model()?)))
    }

    /// `Codex drops` or `Codex and OpenCode drop`, for a regular verb.
    pub fn doing(self, verb: &str) -> String {
        format!("{self} {verb}{}", if self.0.is_power_of_two() { "s" } else { "" })
    }
}

impl From<Target> for Targets {
    fn from(target: Target) -> Targets {
        Targets::of(&[target])
    }
}

impl FromIterator<Target> for Targets {
    fn from_iter<I: IntoIterator<Item = Target>>(targets: I) -> Targets {
        targets.into_iter().fold(Targets::NONE, Targets::and)
    }
}

impl fmt::Display for Targets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&listed(self.iter(), "and"))
    }
}
