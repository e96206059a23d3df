//! Which plugins are switched on, and where their files are.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::marketplace::{self, Offers};
use super::{MANIFEST, Plugin};
use crate::agents::Environment;
use crate::agents::claude_code::settings::Settings;
use crate::syntax::Node;
use crate::vfs::Snapshot;
use crate::vfs::paths::folder_of;

const SKILLS_FOLDER: &str = "skills-dir";

/// A marketplace that has been added.
struct Known {
    root: PathBuf,
    /// A folder is read in place. Anything else was copied when the plugin was installed.
    is_local: bool,
}

/// In listing order: those that are switched on, then those that the library publishes. One that
/// does not load is here too, with the reason.
pub(in crate::agents::claude_code) fn all(
    environment: &Environment<'_>,
    settings: &Settings<'_>,
) -> Vec<Plugin> {
    let mut plugins = enabled(environment, settings);
    let names: FxHashSet<String> = plugins.iter().map(|plugin| plugin.name.clone()).collect();
    plugins
        .extend(published(environment).into_iter().filter(|plugin| !names.contains(&plugin.name)));
    plugins
}

fn enabled(environment: &Environment<'_>, settings: &Settings<'_>) -> Vec<Plugin> {
    let files = environment.files;
    let mut offers: FxHashMap<&str, Option<(Known, Arc<Offers>)>> = FxHashMap::default();
    let records = settings.home_file("plugins/installed_plugins.json");
    let mut plugins = Vec::new();
    for id in settings.enabled_plugins() {
        let Some((name, market)) = id.split_once('@') else { continue };
        let offered = offers.entry(market).or_insert_with(|| {
            let known = known(settings, market)?;
            let offers = marketplace::offers(files, &known.root)?;
            Some((known, offers))
        });
        let Some((known, offers)) = offered else { continue };
        let Some(offer) = offers.named(name) else { continue };
        let in_place = offer.folder.clone().filter(|_| known.is_local);
        let root = in_place.or_else(|| cached(environment, records.as_ref()?, id));
        if let Some(root) = root.filter(|root| files.is_folder(root)) {
            plugins.push((id.to_owned(), Plugin::load(files, &root, Some(offer.clone()))));
        }
    }
    plugins.extend(in_skill_folders(environment, settings));
    refuse_dependants(&mut plugins);
    plugins.into_iter().map(|(_, plugin)| plugin).collect()
}

/// The plugins of the library's marketplaces and manifests, as if all were installed.
fn published(environment: &Environment<'_>) -> Vec<Plugin> {
    let files = environment.files;
    let marketplaces = environment
        .published(marketplace::FILE)
        .filter_map(|root| marketplace::offers(files, root));
    let mut plugins = Vec::new();
    for offers in marketplaces {
        plugins.extend(offers.all.iter().filter_map(|offer| {
            let root = offer.folder.as_deref().filter(|root| files.is_folder(root))?;
            Some(Plugin::load(files, root, Some(offer.clone())))
        }));
    }
    let offered: FxHashSet<PathBuf> = plugins.iter().map(|plugin| plugin.root.clone()).collect();
    let top = environment.repository.unwrap_or(environment.cwd);
    for root in environment.published(MANIFEST).filter(|&root| !offered.contains(root)) {
        let offers = marketplace::around(files, top, root);
        plugins.push(Plugin::load(
            files,
            root,
            offers.and_then(|offers| offers.at(root).next().cloned()),
        ));
    }
    plugins
}

/// Whether a skill's folder is a plugin too, and a setting switches that off.
pub(in crate::agents::claude_code) fn is_switched_off(
    files: &Snapshot,
    settings: &Settings<'_>,
    folder: &Path,
) -> bool {
    let id = || format!("{}@{SKILLS_FOLDER}", Plugin::load(files, folder, None).name);
    settings.names_plugins()
        && files.is_file(&folder.join(MANIFEST))
        && settings.plugin_switch(&id()) == Some(false)
}

fn known(settings: &Settings<'_>, name: &str) -> Option<Known> {
    let text = |node: &Node, key| Some(node.get(key)?.text()?.to_owned());
    let is_local = |record: &Node| {
        let kind = record.get("source").and_then(|source| text(source, "source"));
        matches!(kind.as_deref(), Some("directory" | "file"))
    };
    let root_of = |path: PathBuf| {
        if path.ends_with(marketplace::FILE) {
            folder_of(folder_of(&path)).to_owned()
        } else {
            path
        }
    };
    let recorded = || {
        let all = settings.home_file("plugins/known_marketplaces.json")?;
        let is_sound = all.entries().iter().all(|one| one.value.get("lastUpdated").is_some());
        let record = all.get(name).filter(|_| is_sound)?;
        let root = root_of(text(record, "installLocation")?.into());
        Some(Known { root, is_local: is_local(record) })
    };
    // A relative path is only registered during the first start.
    let declared = || {
        let record = settings.declared_marketplace(name).filter(|record| is_local(record))?;
        let path = PathBuf::from(text(record.get("source")?, "path")?);
        path.is_absolute().then(|| Known { root: root_of(path), is_local: true })
    };
    recorded().or_else(declared)
}

/// The first record that applies is used, not the most specific.
fn cached(environment: &Environment<'_>, records: &Node, id: &str) -> Option<PathBuf> {
    let applies = |record: &&Node| match record.get("scope").and_then(Node::text) {
        Some("project" | "local") => record
            .get("projectPath")
            .and_then(Node::text)
            .is_some_and(|project| environment.cwd.starts_with(project)),
        _ => true,
    };
    let record = records.get("plugins")?.get(id)?.one_or_many().iter().find(applies)?;
    Some(record.get("installPath")?.text()?.into())
}

fn in_skill_folders(
    environment: &Environment<'_>,
    settings: &Settings<'_>,
) -> Vec<(String, Plugin)> {
    let files = environment.files;
    let project = settings.is_trusted().then(|| environment.cwd.join(".claude"));
    let folders = settings.home.iter().chain(&project).map(|base| base.join("skills"));
    folders
        .flat_map(|folder| files.entries(&folder).into_iter().map(move |one| folder.join(one.name)))
        .filter(|root| files.is_file(&root.join(MANIFEST)))
        .map(|root| Plugin::load(files, &root, None))
        .map(|plugin| (format!("{}@{SKILLS_FOLDER}", plugin.name), plugin))
        .filter(|(id, plugin)| settings.plugin_switch(id).unwrap_or(plugin.is_enabled_by_default()))
        .collect()
}

/// A plugin does not load without those it depends on, and then neither do its own dependants.
fn refuse_dependants(plugins: &mut [(String, Plugin)]) {
    loop {
        let loading = plugins.iter().filter(|(_, plugin)| plugin.refusal.is_none());
        let ids: FxHashSet<String> = loading.map(|(id, _)| id.clone()).collect();
        let mut is_settled = true;
        for (id, plugin) in plugins.iter_mut().filter(|(id, _)| ids.contains(id)) {
            let own = id.rsplit('@').next().unwrap_or_default();
            let absent = plugin
                .dependencies()
                .map(|(_, name, market)| format!("{name}@{}", market.unwrap_or(own)))
                .find(|needed| !ids.contains(needed));
            plugin.refusal = absent.map(|needed| format!("it needs {needed}, which does not load"));
            is_settled &= plugin.refusal.is_none();
        }
        if is_settled {
            return;
        }
    }
}
