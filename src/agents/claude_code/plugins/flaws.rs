//! Everything in a plugin.json or a marketplace.json that loses a plugin or a part of one.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::components::{self, Miss};
use super::marketplace::{self, Marketplace, Offer, Offers};
use super::{MANIFEST, Part, Plugin, refusals, strays};
use crate::agents::claude_code::{frontmatter, guards};
use crate::agents::discovery::{Finder, Search};
use crate::agents::manifests::paths::{not_found, written_from};
use crate::agents::manifests::schema::quoted;
use crate::agents::manifests::{Correction, Flaw, FlawKind, Manifest, NamedPath, Packaging};
use crate::agents::{SKILL_FILE, Targets};
use crate::syntax::text::some_of;
use crate::syntax::{Edit, Node, Span, Type, json};
use crate::vfs::Snapshot;
use crate::vfs::paths::{folder_of, joined, relative};

const LOSES_PLUGIN: &str = "does not load the plugin";
const LOSES_ENTRY: &str = "cannot install this plugin";
const LOSES_MARKETPLACE: &str = "does not add the marketplace";

pub(in crate::agents) const PLUGIN: Packaging = Packaging {
    depth: 2,
    flaws: of_plugin,
    paths: |root, manifest| {
        Part::ALL.into_iter().flat_map(|part| part.named_paths(root, manifest)).collect()
    },
};
pub(in crate::agents) const MARKETPLACE: Packaging =
    Packaging { depth: 2, flaws: of_marketplace, paths: marketplace_paths };
/// A plugin's own file of hooks.
pub(in crate::agents) const HOOKS: Packaging = Packaging {
    depth: 2,
    flaws: |file| {
        guards::flaws_in_plugin_file(file.definition)
            .into_iter()
            .map(|flaw| flaw.fatal(LOSES_PLUGIN))
            .collect()
    },
    paths: |_, _| Vec::new(),
};

fn of_plugin(&Manifest { files, top, root, definition }: &Manifest<'_>) -> Vec<Flaw> {
    let mut flaws: Vec<Flaw> =
        refusals(definition).into_iter().map(|flaw| flaw.fatal(LOSES_PLUGIN)).collect();
    let offers = marketplace::around(files, top, root);
    let offer = offers.as_ref().and_then(|offers| offers.at(root).next());
    let plugin = Plugin::defined_by(root, Some(definition.clone()), offer.cloned());
    for part in Part::ALL.into_iter().filter(|part| part.refusals(definition).is_empty()) {
        let unresolved = of_paths(files, part, root, definition, None);
        if unresolved.is_empty() {
            flaws.extend(left_out(files, &plugin, part, definition));
            flaws.extend(strays::of_part(files, &plugin, part, definition));
        }
        flaws.extend(unresolved);
    }
    flaws.extend(idle_hooks(definition));
    flaws.extend(offers.iter().flat_map(|offers| absent_dependencies(&plugin, offers)));
    flaws
}

fn of_marketplace(&Manifest { files, root, definition, .. }: &Manifest<'_>) -> Vec<Flaw> {
    let marketplace = Marketplace { root, definition };
    let whole = marketplace.refusals().into_iter().chain(marketplace.reserved_name());
    let mut flaws: Vec<Flaw> = whole.map(|flaw| flaw.fatal(LOSES_MARKETPLACE)).collect();
    for entry in marketplace.entries() {
        match entry {
            Ok(offer) => flaws.extend(of_offer(files, &marketplace, &offer)),
            Err(refusals) => flaws.extend(refusals.into_iter().map(|flaw| flaw.fatal(LOSES_ENTRY))),
        }
    }
    flaws
}

fn marketplace_paths<'a>(root: &Path, definition: &'a Node) -> Vec<NamedPath<'a>> {
    let marketplace = Marketplace { root, definition };
    let mut paths = Vec::new();
    let folder =
        |node, base, prefix| NamedPath { node, base, suffix: None, takes_folders: true, prefix };
    let plugin_root = definition.get("metadata").and_then(|all| all.get("pluginRoot"));
    paths.extend(plugin_root.map(|node| folder(node, root.to_owned(), "./")));
    for entry in definition.get("plugins").into_iter().flat_map(Node::one_or_many) {
        let (Some(source), Some(plugin)) = (entry.get("source"), marketplace.folder_of(entry))
        else {
            continue;
        };
        paths.push(match marketplace.base_of(source.text().unwrap_or_default()) {
            Some(base) => folder(source, joined(root, base), ""),
            None => folder(source, root.to_owned(), "./"),
        });
        paths.extend(
            Part::ALL
                .into_iter()
                .flat_map(|part| part.named_paths(&plugin, entry).collect::<Vec<_>>()),
        );
    }
    paths
}

fn of_offer(files: &Snapshot, marketplace: &Marketplace<'_>, offer: &Offer) -> Vec<Flaw> {
    let (Some(root), Some(source)) = (&offer.folder, offer.entry.get("source")) else {
        return Vec::new();
    };
    if let Some(flaw) = of_source(files, marketplace, root, source) {
        return vec![flaw];
    }
    let text = files.read(&root.join(MANIFEST)).ok();
    if let Some(conflict) = text.as_ref().and_then(|_| offer.conflict()) {
        return vec![conflict.fatal(LOSES_PLUGIN).related(root.join(MANIFEST))];
    }
    let parts = Part::ALL.into_iter().filter(|&part| part != Part::Hooks);
    let mut flaws: Vec<Flaw> = parts
        .flat_map(|part| of_paths(files, part, root, &offer.entry, Some(marketplace.root)))
        .collect();
    let is_default = |path: &str| joined(root, path) == root.join(Part::Hooks.default_path());
    let hook_files = Part::Hooks.paths(&offer.entry).into_iter();
    flaws.extend(hook_files.filter(|node| !node.text().is_some_and(is_default)).map(|node| {
        Flaw::new(node.span, "An entry takes hooks only inline", "Name the file in plugin.json.")
            .partial("does not load these")
            .of_kind(FlawKind::Unloaded)
    }));
    flaws.extend(idle_hooks(&offer.entry));
    if let Some(name) = offer.entry.get("name") {
        let readers = Targets::MODELLED.models();
        flaws.extend(
            readers.filter_map(|(_, it)| it.offered_name_flaw(files, marketplace.root, root, name)),
        );
    }
    if let Some(manifest) = text.and_then(|text| json::parse(text.text()).root) {
        let flaw = other_version(&offer.entry, &manifest);
        flaws.extend(flaw.map(|flaw| flaw.related(root.join(MANIFEST))));
    }
    flaws
}

fn of_source(
    files: &Snapshot,
    marketplace: &Marketplace<'_>,
    folder: &Path,
    source: &Node,
) -> Option<Flaw> {
    let written = source.text()?;
    let change_to = |path: &Path| Correction::to(source.span, written_from(marketplace.root, path));
    let flaw = if !files.is_folder(folder) {
        let bases = marketplace.plugin_root().into_iter().chain([".claude-plugin"]);
        let meant = bases
            .map(|base| joined(&marketplace.root.join(base), written))
            .find(|path| files.is_folder(path));
        match meant {
            Some(meant) => {
                let cause = format!("There is no {} beside `.claude-plugin`", quoted(written));
                let advice =
                    "Write the whole path from there; `pluginRoot` is only for a bare name.";
                Flaw::new(source.span, cause, advice).corrected(change_to(&meant))
            }
            None => not_found(files, marketplace.root, folder, source),
        }
    } else if folder.ends_with(".claude-plugin") {
        let cause = "The source is the `.claude-plugin` folder";
        let flaw = Flaw::new(source.span, cause, "Name the folder that holds it.");
        let flaw = flaw.corrected(change_to(folder_of(folder)).certain_if(true));
        return Some(flaw.fatal("installs an empty plugin").of_kind(FlawKind::Unresolved));
    } else {
        return None;
    };
    Some(flaw.fatal(LOSES_ENTRY).of_kind(FlawKind::Unresolved))
}

fn other_version(entry: &Node, manifest: &Node) -> Option<Flaw> {
    let (announced, real) = (entry.get("version")?, manifest.get("version")?);
    let version =
        real.text().filter(|_| real.ty() == Type::Text && real.text() != announced.text())?;
    let cause = format!("The plugin's own plugin.json has the version {}", quoted(version));
    let flaw = Flaw::new(announced.span, cause, "Make them the same, or remove this one.");
    let flaw = flaw.partial("ignores this one, so changing it updates nobody");
    Some(flaw.of_kind(FlawKind::Disagreement).corrected(Correction::to(announced.span, version)))
}

fn of_paths(
    files: &Snapshot,
    part: Part,
    root: &Path,
    definition: &Node,
    marketplace: Option<&Path>,
) -> Vec<Flaw> {
    let of_path = |node: &Node| {
        let written = node.text()?;
        let (path, shown) = (joined(root, written), quoted(written));
        let flaw =
            |cause: &str, advice: &str| Flaw::new(node.span, format!("{shown} {cause}"), advice);
        let change_to = |path: &Path| Correction::to(node.span, written_from(root, path));
        let from_marketplace = marketplace.map(|base| joined(base, written));
        let from_marketplace =
            from_marketplace.filter(|path| path.starts_with(root) && files.exists(path));
        let flaw = match (components::at(files, part, root, written).err()?, from_marketplace) {
            (Miss::Outside, _) => {
                flaw("leaves the plugin's folder", "Move it in there, or link to it.")
            }
            (Miss::NotFound, Some(meant)) => {
                flaw("starts at the marketplace", "Write it from the plugin's folder.")
                    .corrected(change_to(&meant).certain_if(true))
            }
            (Miss::NotFound, None) => not_found(files, root, &path, node),
            (Miss::WrongFile, _) => match part.suffix() {
                Some(suffix) => flaw(&format!("is no `{suffix}` file"), "Rename it."),
                None => flaw("is a file", "Name the skill's folder.")
                    .corrected(change_to(folder_of(&path)).certain_if(path.ends_with(SKILL_FILE))),
            },
            (Miss::Empty, _) if part == Part::Skills => {
                too_high(files, root, &path, definition, node)?
            }
            (Miss::Empty, _) => return None,
        };
        Some(flaw.partial("loads nothing from it").of_kind(FlawKind::Unresolved))
    };
    part.paths(definition).into_iter().filter_map(of_path).collect()
}

/// A folder whose skills all lie deeper than the one level that is searched.
fn too_high(
    files: &Snapshot,
    root: &Path,
    folder: &Path,
    definition: &Node,
    node: &Node,
) -> Option<Flaw> {
    let loaded =
        Plugin::defined_by(root, Some(definition.clone()), None).components(files, Part::Skills);
    let search = Search {
        hidden_folders: false,
        skipped_folder: Some("node_modules"),
        max_depth: 3,
        ..Search::EVERYWHERE
    };
    let deeper = Finder::new(files).skills(folder, search);
    if deeper.iter().any(|found| loaded.iter().any(|skill| skill.path == found.path)) {
        return None;
    }
    let mut groups: Vec<String> =
        deeper.iter().map(|found| written_from(root, folder_of(folder_of(&found.path)))).collect();
    groups.dedup();
    let shown = quoted(node.text()?);
    if groups.is_empty() {
        let is_placeholder = folder == root.join(Part::Skills.default_path()) || folder == root;
        let cause = format!("{shown} has no {SKILL_FILE}, and no folder with one");
        return (!is_placeholder)
            .then(|| Flaw::new(node.span, cause, "Add it, or remove the path."));
    }
    let is_item = definition.get(Part::Skills.key())?.ty() == Type::List;
    let list = json_items(&groups);
    let edit = Edit::replace(node.span, if is_item { list } else { format!("[{list}]") });
    let cause = format!("The skills in {shown} lie more than one folder down");
    let flaw = Flaw::new(node.span, cause, "Name the folders right above them.");
    Some(flaw.corrected(Correction::guess("Name those folders", vec![edit])))
}

/// The files in a default folder that the manifest's own paths replace.
fn left_out(files: &Snapshot, plugin: &Plugin, part: Part, manifest: &Node) -> Option<Flaw> {
    let entry = manifest.entry(part.key()).filter(|_| part.replaces_default())?;
    let loaded = plugin.components(files, part).into_iter();
    let loaded: FxHashSet<PathBuf> = loaded.map(|one| files.real_path(&one.path)).collect();
    // Without frontmatter it is likely a document, and left out on purpose.
    let is_component = |path: &PathBuf| {
        part == Part::Workflows
            || files.read(path).is_ok_and(|source| frontmatter::block(source.text()).is_some())
    };
    let defaults = components::default(files, part, &plugin.root, true).into_iter();
    let lost: Vec<PathBuf> = defaults
        .map(|one| one.path)
        .filter(|path| !loaded.contains(&files.real_path(path)) && is_component(path))
        .collect();
    let names: Vec<String> =
        lost.iter().map(|path| quoted(&relative(path, &plugin.root))).collect();
    let cause = format!("`{}` replaces the folder `{}/`", part.key(), part.default_path());
    let paths: Vec<String> = lost.iter().map(|path| written_from(&plugin.root, path)).collect();
    let flaw =
        Flaw::new(entry.key_span, cause, "Name what is missing here too, or remove the key.");
    let flaw = flaw.partial(format!("does not load {}", some_of(&names, 3)));
    let correction = appended(&entry.value, &json_items(&paths));
    Some(flaw.of_kind(FlawKind::Unloaded).corrected(correction).related(lost.into_iter().next()?))
}

fn appended(value: &Node, items: &str) -> Option<Correction> {
    let Span { start, end } = value.span;
    let edits = match (value.ty(), value.items().last()) {
        (Type::List, Some(last)) => vec![Edit::insert(last.span.end, format!(", {items}"))],
        (Type::List, None) => vec![Edit::replace(value.span, format!("[{items}]"))],
        (Type::Text, _) => vec![Edit::insert(start, "["), Edit::insert(end, format!(", {items}]"))],
        _ => return None,
    };
    Some(Correction::guess("Name them too", edits))
}

/// Hooks inside a second `hooks` that are no reason to refuse the plugin.
fn idle_hooks(definition: &Node) -> Option<Flaw> {
    let hooks = definition
        .get(Part::Hooks.key())
        .filter(|_| Part::Hooks.refusals(definition).is_empty())?;
    Some(guards::wrapped(hooks)?.partial("never runs these hooks"))
}

fn absent_dependencies(plugin: &Plugin, offers: &Offers) -> Vec<Flaw> {
    let absent = plugin
        .dependencies()
        .filter(|&(_, name, market)| market.is_none() && offers.named(name).is_none());
    let flaw = |(node, name, _): (&Node, &str, _)| {
        let (span, meant) =
            (node.get("name").unwrap_or(node).span, offers.names.closest(name, false));
        let cause = format!("The marketplace offers no plugin {}", quoted(name));
        Flaw::new(span, cause, "Correct the name, or write it as `name@marketplace`.")
            .fatal(LOSES_PLUGIN)
            .of_kind(FlawKind::Unresolved)
            .corrected(meant.map(|meant| Correction::to(span, meant)))
    };
    absent.map(flaw).collect()
}

fn json_items(texts: &[String]) -> String {
    let items = texts.iter().map(|text| serde_json::Value::from(text.as_str()).to_string());
    items.collect::<Vec<_>>().join(", ")
}
