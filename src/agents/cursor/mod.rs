//! Cursor, as its documents describe it.

pub(super) mod keys;

use globset::{Glob, GlobSet};

use super::discovery::SkillFolder;
use super::{Globs, Profile, Target};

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
    handlers: Some(keys::HANDLERS),
    ..Profile::named("cursor", "Cursor")
};

/// Its documents do not say how it matches, so a pattern counts as matching in any of the usual ways.
pub(super) const GLOBS: Globs = Globs {
    agent: Target::Cursor,
    key: "globs",
    start_at_repository: false,
    compile: |patterns| {
        let forms = patterns.iter().flat_map(|pattern| {
            let bare = pattern.trim_matches(['"', '\'', '[', ']']).trim_start_matches("./");
            ["", "/**"].map(|end| Glob::new(&format!("**/{}{end}", bare.trim_matches('/'))))
        });
        let set = forms.collect::<Result<Vec<Glob>, _>>().and_then(GlobSet::new).ok();
        Box::new(move |path| set.as_ref().is_none_or(|set| set.is_match(path)))
    },
    defects: |_| Vec::new(),
    idle_negations: |_| Vec::new(),
};
