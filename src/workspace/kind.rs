use std::path::Path;

use super::paths::{folder_of, has_extension, name_of};
use crate::agents::fields::{self, Format};
use crate::agents::{SKILL_FILE, Target, Targets, codex};

/// What an agent takes a file for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Skill,
    /// Markdown inside a skill's folder.
    Bundled,
    /// AGENTS.md, CLAUDE.md and their relatives.
    Instructions,
    /// Markdown that an instruction file imports.
    Imported,
    /// Meant for an agent, which will not read it under this name.
    Misnamed,
    ClaudeCommand,
    ClaudeSubagent,
    ClaudeRule,
    ClaudeSettings,
    ClaudeMcp,
    CodexPolicy,
    OpenCodeAgent,
    OpenCodeCommand,
    CopilotInstructions,
    CopilotPrompt,
    CopilotAgent,
    CursorRule,
}

use Target::{ClaudeCode, Codex, Copilot, Cursor, Gemini, OpenCode};

const INSTRUCTION_FILES: [(&str, Targets); 6] = [
    ("AGENTS.md", Targets::of(&[Codex, OpenCode, ClaudeCode])),
    ("AGENTS.override.md", Targets::of(&[Codex])),
    ("CLAUDE.md", Targets::of(&[ClaudeCode])),
    ("CLAUDE.local.md", Targets::of(&[ClaudeCode])),
    ("GEMINI.md", Targets::of(&[Gemini])),
    ("copilot-instructions.md", Targets::of(&[Copilot])),
];

/// Folders whose files are of one kind, with the ending that their names need.
const FOLDERS: [(&str, &str, Kind); 11] = [
    (".claude/commands", ".md", Kind::ClaudeCommand),
    (".claude/agents", ".md", Kind::ClaudeSubagent),
    (".claude/rules", ".md", Kind::ClaudeRule),
    (".opencode/agents", ".md", Kind::OpenCodeAgent),
    (".opencode/agent", ".md", Kind::OpenCodeAgent),
    (".opencode/commands", ".md", Kind::OpenCodeCommand),
    (".opencode/command", ".md", Kind::OpenCodeCommand),
    (".github/instructions", ".instructions.md", Kind::CopilotInstructions),
    (".github/prompts", ".prompt.md", Kind::CopilotPrompt),
    (".github/agents", ".md", Kind::CopilotAgent),
    (".cursor/rules", ".mdc", Kind::CursorRule),
];

/// Endings that say what a file is wherever it lies, as in a published collection.
const ENDINGS: [(&str, Kind); 3] = [
    (".instructions.md", Kind::CopilotInstructions),
    (".prompt.md", Kind::CopilotPrompt),
    (".agent.md", Kind::CopilotAgent),
];

/// What a file's path alone says about it.
#[derive(Debug, Clone)]
pub struct Named {
    pub kind: Kind,
    /// The name it needs for that, if it does not have it.
    pub proper_name: Option<String>,
}

impl Kind {
    pub fn of_path(path: &Path) -> Option<Named> {
        let name = name_of(path);
        let proper = |kind, proper: &str| {
            Some(Named { kind, proper_name: (proper != name).then(|| proper.to_owned()) })
        };
        let folder = folder_of(path);
        match name {
            SKILL_FILE if enclosing(path, ".claude/commands").is_some() => {
                return proper(Kind::ClaudeCommand, name);
            }
            SKILL_FILE => return proper(Kind::Skill, name),
            ".mcp.json" => return proper(Kind::ClaudeMcp, name),
            "settings.json" | "settings.local.json" if folder.ends_with(".claude") => {
                return proper(Kind::ClaudeSettings, name);
            }
            "openai.yaml" | "openai.yml" if folder.ends_with("agents") => {
                return proper(Kind::CodexPolicy, name_of(Path::new(codex::POLICY_FILE)));
            }
            _ if !has_extension(path, &["md", "mdc"]) => return None,
            _ if INSTRUCTION_FILES.iter().any(|&(known, _)| known == name) => {
                return proper(Kind::Instructions, name);
            }
            _ => {}
        }
        if let Some(&(_, ending, kind)) =
            FOLDERS.iter().find(|(folder, ..)| enclosing(path, folder).is_some())
        {
            let is_readme = name.eq_ignore_ascii_case("README.md") && kind != Kind::ClaudeRule;
            let stem = path.file_stem()?.to_str()?;
            let stem =
                stem.strip_suffix(".instruction").or(stem.strip_suffix(".prompts")).unwrap_or(stem);
            let renamed =
                if name.ends_with(ending) { name.to_owned() } else { format!("{stem}{ending}") };
            return proper(kind, &renamed).filter(|_| !is_readme);
        }
        let &(_, kind) = ENDINGS.iter().find(|(ending, _)| name.ends_with(ending))?;
        proper(kind, name)
    }

    /// The instruction file that `name` is, or would be but for its letter case, and its readers.
    pub fn instruction_file(name: &str) -> Option<(&'static str, Targets)> {
        INSTRUCTION_FILES.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(name))
    }

    /// The one agent that reads this kind of file, if there is only one.
    pub fn owner(self) -> Option<Target> {
        match self {
            Kind::Skill | Kind::Bundled | Kind::Instructions | Kind::Imported | Kind::Misnamed => {
                None
            }
            Kind::ClaudeCommand
            | Kind::ClaudeSubagent
            | Kind::ClaudeRule
            | Kind::ClaudeSettings
            | Kind::ClaudeMcp => Some(ClaudeCode),
            Kind::CodexPolicy => Some(Codex),
            Kind::OpenCodeAgent | Kind::OpenCodeCommand => Some(OpenCode),
            Kind::CopilotInstructions | Kind::CopilotPrompt | Kind::CopilotAgent => Some(Copilot),
            Kind::CursorRule => Some(Cursor),
        }
    }

    pub fn format(self) -> Option<&'static Format> {
        Some(match self {
            Kind::Bundled | Kind::Instructions | Kind::Imported | Kind::Misnamed => return None,
            Kind::Skill => &fields::SKILL,
            Kind::ClaudeCommand => &fields::CLAUDE_COMMAND,
            Kind::ClaudeSubagent => &fields::CLAUDE_SUBAGENT,
            Kind::ClaudeRule => &fields::CLAUDE_RULE,
            Kind::ClaudeSettings => &fields::CLAUDE_SETTINGS,
            Kind::ClaudeMcp => &fields::CLAUDE_MCP,
            Kind::CodexPolicy => &fields::CODEX_POLICY,
            Kind::OpenCodeAgent => &fields::OPENCODE_AGENT,
            Kind::OpenCodeCommand => &fields::OPENCODE_COMMAND,
            Kind::CopilotInstructions => &fields::COPILOT_INSTRUCTIONS,
            Kind::CopilotPrompt => &fields::COPILOT_PROMPT,
            Kind::CopilotAgent => &fields::COPILOT_AGENT,
            Kind::CursorRule => &fields::CURSOR_RULE,
        })
    }

    pub fn is_json(self) -> bool {
        matches!(self, Kind::ClaudeSettings | Kind::ClaudeMcp)
    }

    pub fn is_markdown(self) -> bool {
        !self.is_json() && self != Kind::CodexPolicy
    }

    pub fn holds_menus(self) -> bool {
        matches!(self, Kind::Instructions | Kind::Imported | Kind::ClaudeRule)
    }

    /// Whether the user or the model starts it, with arguments.
    pub fn is_invocable(self) -> bool {
        matches!(self, Kind::Skill | Kind::ClaudeCommand)
    }
}

/// The nearest folder above `path` that ends in `folder`, such as `.claude/skills`.
pub(super) fn enclosing<'a>(path: &'a Path, folder: &str) -> Option<&'a Path> {
    let (owner, _) = folder.split_once('/')?;
    // Nearly every path fails this cheap test.
    let bytes = path.as_os_str().as_encoded_bytes();
    memchr::memchr_iter(b'.', bytes).find(|&dot| bytes[dot..].starts_with(owner.as_bytes()))?;
    path.ancestors().skip(1).find(|ancestor| ancestor.ends_with(folder))
}
