//! Cursor, as its documents describe it.

use super::Profile;
use super::discovery::SkillFolder;

pub(super) const PROFILE: Profile = Profile {
    folder: Some(".cursor"),
    traces: &[".cursor"],
    manifests: &[".cursor-plugin"],
    skill_folders: &[
        SkillFolder::at(".cursor/skills"),
        SkillFolder::at(".agents/skills"),
        SkillFolder::at(".claude/skills"),
        SkillFolder::at(".codex/skills"),
    ],
    instruction_files: &["AGENTS.md"],
    ..Profile::named("cursor", "Cursor")
};
