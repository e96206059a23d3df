//! GitHub Copilot, as its documents describe it.

use super::Profile;
use super::discovery::SkillFolder;

pub(super) const PROFILE: Profile = Profile {
    folder: Some(".github"),
    traces: &[
        ".github/copilot-instructions.md",
        ".github/skills",
        ".github/instructions",
        ".github/prompts",
        ".github/agents",
    ],
    skill_folders: &[
        SkillFolder::at(".github/skills"),
        SkillFolder::at(".claude/skills"),
        SkillFolder::at(".agents/skills"),
    ],
    instruction_files: &["copilot-instructions.md", "AGENTS.md"],
    ..Profile::named("copilot", "Copilot")
};
