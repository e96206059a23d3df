use crate::agents::manifests::{Flaw, FlawKind};
use crate::rules::prelude::*;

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
    super::report_flaws(checker, FlawKind::Unloaded);
    let Checker { project, document, .. } = *checker;
    let Some(plugin) = document.place.plugin.as_ref().filter(|_| checker.is_skill()) else {
        return;
    };
    let top = project.repository().unwrap_or(&project.root);
    for (agent, model) in checker.targets().models() {
        if let Some(flaw) = model.stray_skill(&project.files, top, plugin, &document.path) {
            super::report(checker, agent.into(), Flaw { span: document.first_line(), ..flaw });
        }
    }
}
