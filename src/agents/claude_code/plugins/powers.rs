//! What a plugin runs: its hooks, monitors and servers, wherever they are declared.

use super::{MANIFEST, Part, Plugin, marketplace};
use crate::agents::Environment;
use crate::agents::powers::{Field, PluginPower, Power, PowerKind};
use crate::syntax::Node;
use crate::vfs::Snapshot;
use crate::vfs::paths::joined;

const MONITORS: &str = "monitors/monitors.json";

impl Plugin {
    pub(in crate::agents::claude_code) fn powers(&self, files: &Snapshot) -> Vec<PluginPower> {
        let parts = [
            (Part::Hooks, Field::Hooks),
            (Part::McpServers, Field::Servers),
            (Part::LspServers, Field::LanguageServers),
        ];
        let mut all = Vec::new();
        for (part, field) in parts {
            for file in self.components(files, part) {
                all.extend(PluginPower::of_file(
                    files,
                    &file.path,
                    &[(part.key(), field), ("", field)],
                ));
            }
            let own = self.manifest.as_ref().map(|node| (self.root.join(MANIFEST), node));
            let offered = self.offer.as_ref().map(|it| it.marketplace.join(marketplace::FILE));
            for (path, definition) in own.into_iter().chain(offered.zip(self.entry_for(part))) {
                for inline in definition.get(part.key()).into_iter().flat_map(Node::one_or_many) {
                    all.extend(PluginPower::all_in(&path, inline, &[("", field)]));
                }
            }
        }
        all.extend(self.monitors(files));
        all.into_iter().map(|one| PluginPower { loads: self.refusal.is_none(), ..one }).collect()
    }

    /// Commands that run in the background for as long as the session does.
    fn monitors(&self, files: &Snapshot) -> Vec<PluginPower> {
        const COMMANDS: &[(&str, Field)] = &[("[].command", Field::Command)];
        let declared = self.manifest.as_ref().and_then(|manifest| {
            manifest.at(&["experimental", "monitors"]).or(manifest.get("monitors"))
        });
        let mut all = if let Some(inline) = declared.filter(|it| it.text().is_none()) {
            PluginPower::all_in(&self.root.join(MANIFEST), inline, COMMANDS)
        } else {
            let path = joined(&self.root, declared.and_then(Node::text).unwrap_or(MONITORS));
            let inside = Some(path).filter(|path| path.starts_with(&self.root));
            inside.map(|path| PluginPower::of_file(files, &path, COMMANDS)).unwrap_or_default()
        };
        for one in &mut all {
            "monitor".clone_into(&mut one.power.name);
        }
        all
    }
}

/// The plugins of the library's marketplaces whose files are somewhere else.
pub(in crate::agents::claude_code) fn remote(environment: &Environment<'_>) -> Vec<PluginPower> {
    let mut all = Vec::new();
    for root in environment.published(marketplace::FILE) {
        let offers = marketplace::offers(environment.files, root);
        for offer in offers.iter().flat_map(|it| &it.all).filter(|it| it.folder.is_none()) {
            let Some(source) = offer.entry.get("source") else { continue };
            let address: Vec<&str> = source.children().filter_map(Node::text).collect();
            let power = Power::new(
                PowerKind::RemotePlugin,
                offer.name.clone(),
                address.join(" "),
                source.span,
            );
            all.push(PluginPower { path: root.join(marketplace::FILE), power, loads: true });
        }
    }
    all
}
