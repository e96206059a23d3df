//! Files of a plugin that lie where Claude Code does not look.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{MANIFEST, Part, Plugin, marketplace};
use crate::agents::claude_code::{PLUGIN_FOLDER, hooks};
use crate::agents::discovery::{Finder, Search};
use crate::agents::manifests::schema::{opening, quoted};
use crate::agents::manifests::{Flaw, FlawKind};
use crate::agents::{SKILL_FILE, Targets};
use crate::syntax::text::{counted, some_of};
use crate::syntax::{Node, Span, json};
use crate::vfs::paths::{folder_of, name_of, relative};
use crate::vfs::{Query, Snapshot};

/// What keeps the SKILL.md at `path`, or its neighbours, out of the plugin at `root`.
pub(in crate::agents) fn of_skill(
    files: &Snapshot,
    top: &Path,
    root: &Path,
    path: &Path,
) -> Option<Flaw> {
    let skills = root.join(Part::Skills.default_path());
    let is_in_order = folder_of(folder_of(path)) == skills;
    if is_in_order || !path.starts_with(&skills) && !path.starts_with(root.join(PLUGIN_FOLDER)) {
        return None;
    }
    let unloaded = files.query(Unloaded { top: top.to_owned(), root: root.to_owned() });
    let flaw = |cause: &str, advice: &str| {
        Flaw::new(Span::default(), cause, advice).of_kind(FlawKind::Unloaded)
    };
    let names = |paths: &[PathBuf]| {
        some_of(&paths.iter().map(|path| quoted(name_of(folder_of(path)))).collect::<Vec<_>>(), 3)
    };
    if folder_of(path) == skills {
        let flaw = flaw("This file lies directly in `skills/`", "Give it a folder of its own.");
        let first = unloaded.hidden.first()?.clone();
        Some(
            flaw.fatal(&format!("does not load {} beside it", names(&unloaded.hidden)))
                .related(first),
        )
    } else if unloaded.inside_marker.iter().any(|skill| skill == path) {
        let flaw = flaw(
            "This skill lies inside `.claude-plugin`",
            "Move it to `skills/`, beside that folder.",
        );
        Some(flaw.fatal("does not load it"))
    } else {
        // One change to the manifest fixes them all.
        let (_, others) = unloaded.too_deep.split_first().filter(|(first, _)| *first == path)?;
        let more = if others.is_empty() {
            String::new()
        } else {
            format!(", nor {} like it", counted(others.len(), "other"))
        };
        let advice = "Name the folder above it under `skills` in plugin.json.";
        Some(
            flaw("This skill lies more than one folder below `skills/`", advice)
                .partial(format!("does not load it{more}")),
        )
    }
}

/// The commands, subagents or hooks of a plugin whose manifest does not name any.
pub(super) fn of_part(
    files: &Snapshot,
    plugin: &Plugin,
    part: Part,
    manifest: &Node,
) -> Option<Flaw> {
    if part == Part::Skills || plugin.has(files, part) {
        return None;
    }
    let inside = Some(plugin.root.join(PLUGIN_FOLDER).join(part.default_path()))
        .filter(|path| files.exists(path));
    let stray = inside
        .or_else(|| hooks_at_the_root(files, &plugin.root).filter(|_| part == Part::Hooks))?;
    let cause = format!(
        "{} is not where components are looked for",
        quoted(&relative(&stray, &plugin.root))
    );
    let advice =
        format!("Move it to `{}`, or name it under `{}`.", part.default_path(), part.key());
    Some(
        Flaw::new(opening(manifest), cause, advice)
            .partial("does not load it")
            .of_kind(FlawKind::Unloaded),
    )
}

/// A hooks.json with Claude Code's events, in a plugin that is packaged for no other agent.
fn hooks_at_the_root(files: &Snapshot, root: &Path) -> Option<PathBuf> {
    let path = root.join("hooks.json");
    let content = json::parse(files.read(&path).ok()?.text()).root?;
    let has_events =
        content.get("hooks")?.entries().iter().any(|event| hooks::is_event(&event.key));
    let mut manifests = Targets::ALL.iter().flat_map(|target| target.profile().manifests);
    let is_shared = manifests.any(|&name| name != PLUGIN_FOLDER && files.exists(&root.join(name)));
    (has_events && !is_shared).then_some(path)
}

/// The skills that no way of installing the plugin at `root` loads.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Unloaded {
    top: PathBuf,
    root: PathBuf,
}

#[derive(Default, PartialEq)]
struct Skills {
    /// By a SKILL.md directly in `skills/`.
    hidden: Vec<PathBuf>,
    too_deep: Vec<PathBuf>,
    inside_marker: Vec<PathBuf>,
}

impl Query for Unloaded {
    type Value = Arc<Skills>;

    fn compute(&self, files: &Snapshot) -> Arc<Skills> {
        let Unloaded { top, root } = self;
        let offers = marketplace::around(files, top, root);
        let offers = offers.iter().flat_map(|offers| offers.at(root)).cloned().map(Some);
        let alone = files.is_file(&root.join(MANIFEST)).then_some(None);
        let plugins: Vec<Plugin> =
            offers.chain(alone).map(|offer| Plugin::load(files, root, offer)).collect();
        if plugins.is_empty() {
            return Arc::default();
        }
        let components = plugins.iter().flat_map(|plugin| plugin.components(files, Part::Skills));
        let loaded: FxHashSet<PathBuf> =
            components.map(|skill| files.real_path(&skill.path)).collect();
        let unloaded = |folder: &Path, search| -> Vec<PathBuf> {
            let found =
                Finder::new(files).skills(folder, search).into_iter().map(|found| found.path);
            found.filter(|path| !loaded.contains(&files.real_path(path))).collect()
        };
        let skills = root.join(Part::Skills.default_path());
        let outermost = Search { inner_skills: false, hidden_folders: false, ..Search::EVERYWHERE };
        let mut all = Skills {
            inside_marker: unloaded(&root.join(PLUGIN_FOLDER), outermost),
            ..Skills::default()
        };
        if loaded.contains(&files.real_path(&skills.join(SKILL_FILE))) {
            all.hidden =
                unloaded(&skills, Search { min_depth: 1, max_depth: 1, ..Search::EVERYWHERE });
        } else if !plugins.iter().any(|plugin| plugin.names(Part::Skills)) {
            // Whoever names some skills has left the others out on purpose.
            all.too_deep = unloaded(&skills, Search { min_depth: 2, ..outermost });
        }
        Arc::new(all)
    }
}
