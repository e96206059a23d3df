use crate::agents::manifests::{Flaw, FlawKind};
use crate::rules::flaws;
use crate::rules::prelude::*;
use crate::vfs::paths::{folder_of, name_of};

rule! {
    /// A plugin ships a skill, a command, a subagent or hooks that are never loaded.
    ///
    /// `commands` and `agents` in plugin.json replace their default folders. Components belong beside
    /// `.claude-plugin`, not in it. Skills are looked for one folder below `skills/`, and a SKILL.md
    /// directly in there hides them all.
    ///
    /// ```diff
    /// @@ .claude-plugin/plugin.json @@
    /// -{"name": "kit", "commands": ["./admin"]}
    /// +{"name": "kit", "commands": ["./admin", "./commands"]}
    /// @@ admin/purge.md @@
    ///  ---
    ///  description: Purges the cache.
    ///  ---
    /// @@ commands/tag.md @@
    ///  ---
    ///  description: Tags a release.
    ///  ---
    /// ```
    "unloaded-component", Warning, Check::File(Stage::Completeness, check)
}

fn check(checker: &mut Checker<'_>) {
    let Checker { project, document, .. } = *checker;
    // A second manifest in a plugin's own `hooks` or `commands` is installed by nobody.
    let is_stray = document.role.plugin.as_deref().is_some_and(|own| {
        matches!(name_of(own), "hooks" | "commands" | "agents")
            && project.plugin_of(folder_of(own)).as_deref() == Some(folder_of(own))
    });
    if !is_stray {
        flaws::report_kind(checker, FlawKind::Unloaded);
    }
    let Some(plugin) = document.role.plugin.as_ref().filter(|_| checker.is_skill()) else {
        return;
    };
    let top = project.repository().unwrap_or(&project.root);
    for (agent, model) in checker.targets().models() {
        if let Some(flaw) = model.stray_skill(&project.files, top, plugin, &document.path) {
            flaws::report(
                checker,
                agent.into(),
                vec![Flaw { span: document.first_line(), ..flaw }],
            );
        }
    }
}
