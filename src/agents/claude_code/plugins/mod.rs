//! Plugins: what one brings, from its folder, its plugin.json and its entry in a marketplace.

mod components;
mod entries;
pub(in crate::agents) mod flaws;
mod installed;
pub(in crate::agents) mod marketplace;
mod part;
pub(super) mod powers;
pub(in crate::agents) mod strays;

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

pub(super) use components::Component;
pub(super) use installed::{all, is_switched_off};
use marketplace::Offer;
pub(super) use part::Part;

use super::guards;
use crate::agents::Kind;
use crate::agents::fields::CLAUDE_PLUGIN;
use crate::agents::manifests::schema::{self, quoted, wrong_type};
use crate::agents::manifests::{Correction, Flaw, PluginLayout};
use crate::syntax::{Node, Type, json};
use crate::vfs::Snapshot;

pub(crate) const MANIFEST: &str = ".claude-plugin/plugin.json";

#[derive(Debug, Clone)]
pub(super) struct Plugin {
    /// The prefix of its components' names.
    pub name: String,
    pub root: PathBuf,
    /// Why it does not load at all.
    pub refusal: Option<String>,
    manifest: Option<Node>,
    offer: Option<Offer>,
}

impl Plugin {
    fn load(files: &Snapshot, root: &Path, offer: Option<Offer>) -> Plugin {
        let source = files.read(&root.join(MANIFEST)).ok();
        let manifest = source.as_ref().and_then(|source| json::parse(&source.as_utf8()).root);
        let mut plugin = Plugin::defined_by(root, manifest, offer);
        plugin.refusal = match (&source, &plugin.manifest) {
            (Some(_), None) => Some("its plugin.json is not JSON".to_owned()),
            _ => plugin.first_refusal(files),
        };
        plugin
    }

    fn defined_by(root: &Path, manifest: Option<Node>, offer: Option<Offer>) -> Plugin {
        let mut definitions = manifest.iter().chain(offer.as_ref().map(|offer| &offer.entry));
        let named = definitions.find_map(|definition| definition.get("name")?.text());
        let folder = || root.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let name = named.map_or_else(folder, str::to_owned);
        Plugin { name, root: root.to_owned(), refusal: None, manifest, offer }
    }

    /// In the order in which they are listed. A file that is named twice comes once.
    pub(super) fn components(&self, files: &Snapshot, part: Part) -> Vec<Component> {
        let named_in = |definition: Option<&Node>| {
            definition
                .map_or_else(Vec::new, |node| components::named(files, part, &self.root, node))
        };
        let from_entry = named_in(self.entry_for(part));
        let has_key = self.manifest.as_ref().is_some_and(|node| node.get(part.key()).is_some());
        let picks_skills = part == Part::Skills
            && !from_entry.is_empty()
            && self.offer.as_ref().is_some_and(Offer::is_whole_marketplace);
        let mut all = if picks_skills || has_key && part.replaces_default() {
            Vec::new()
        } else {
            components::default(files, part, &self.root, has_key || !from_entry.is_empty())
        };
        all.extend(named_in(self.manifest.as_ref()).into_iter().chain(from_entry));
        let mut seen = FxHashSet::default();
        all.retain(|one| one.content.is_some() || seen.insert(files.real_path(&one.path)));
        all
    }

    pub(super) fn has(&self, files: &Snapshot, part: Part) -> bool {
        self.names(part) || files.exists(&self.root.join(part.default_path()))
    }

    fn names(&self, part: Part) -> bool {
        let mut definitions = self.manifest.iter().chain(self.entry_for(part));
        definitions.any(|definition| definition.get(part.key()).is_some())
    }

    pub(super) fn is_enabled_by_default(&self) -> bool {
        self.field("defaultEnabled").and_then(Node::text) != Some("false")
    }

    /// Each plugin that it needs, with the marketplace if one is named.
    fn dependencies(&self) -> impl Iterator<Item = (&Node, &str, Option<&str>)> {
        self.field("dependencies").into_iter().flat_map(Node::items).filter_map(|node| {
            let mut parts = node.get("name").unwrap_or(node).text()?.split('@');
            let name = parts.next()?;
            let suffix = parts.next().filter(|part| part.starts_with(char::is_alphabetic));
            Some((node, name, node.get("marketplace").and_then(Node::text).or(suffix)))
        })
    }

    fn field(&self, key: &str) -> Option<&Node> {
        self.manifest.as_ref().or(self.offer.as_ref().map(|offer| &offer.entry))?.get(key)
    }

    /// The entry, where it has a say in this part.
    fn entry_for(&self, part: Part) -> Option<&Node> {
        let has_say =
            self.manifest.is_none() || !matches!(part, Part::Workflows | Part::McpServers);
        self.offer.as_ref().filter(|_| has_say).map(|offer| &offer.entry)
    }

    fn first_refusal(&self, files: &Snapshot) -> Option<String> {
        let own = self.manifest.iter().flat_map(refusals);
        let conflict = self.offer.iter().filter(|_| self.manifest.is_some());
        let hook_files = self.components(files, Part::Hooks).into_iter();
        let hooks = hook_files
            .filter_map(|file| json::parse(&files.read(&file.path).ok()?.as_utf8()).root)
            .flat_map(|root| guards::flaws_in_plugin_file(&root));
        let mut all = own.chain(conflict.filter_map(Offer::conflict)).chain(hooks);
        all.next().map(|flaw| flaw.clause())
    }
}

pub(super) fn layout(files: &Snapshot, root: &Path) -> PluginLayout {
    const KINDS: [(Part, Kind); 5] = [
        (Part::Subagents, Kind::PluginSubagent),
        (Part::Commands, Kind::ClaudeCommand),
        (Part::Hooks, Kind::PluginHooks),
        (Part::OutputStyles, Kind::ClaudeOutputStyle),
        (Part::LspServers, Kind::PluginLanguageServers),
    ];
    let offers = marketplace::offers(files, root);
    let folders =
        offers.iter().flat_map(|offers| &offers.all).filter_map(|offer| offer.folder.clone());
    let mut layout = PluginLayout { offered: folders.collect(), ..PluginLayout::default() };
    let manifest =
        files.read(&root.join(MANIFEST)).ok().and_then(|source| json::parse(source.text()).root);
    let Some(manifest) = manifest else { return layout };
    for (part, kind) in KINDS.into_iter().filter(|(part, _)| part.refusals(&manifest).is_empty()) {
        layout.named.extend(part.named_paths(root, &manifest).map(|path| (path.target(), kind)));
        if part.replaces_default() && manifest.get(part.key()).is_some() {
            layout.replaced.push(kind);
        }
    }
    layout
}

/// What makes Claude Code refuse a plugin.json, from its text alone.
fn refusals(manifest: &Node) -> Vec<Flaw> {
    if manifest.ty() != Type::Map {
        return vec![wrong_type("The manifest", manifest, "Write an object with a `name`.")];
    }
    let mut flaws = schema::of_fields(CLAUDE_PLUGIN.fields(), manifest);
    if let Some(node) = manifest.get("name")
        && let Some(name) = node.text().filter(|name| name.contains(char::is_whitespace))
    {
        let joined = name.split_whitespace().collect::<Vec<_>>().join("-").to_lowercase();
        let flaw = Flaw::new(node.span, "The name has a space", "Join its words with `-`.");
        flaws.push(flaw.corrected(Correction::to(node.span, joined)));
    }
    for option in manifest.get("userConfig").into_iter().flat_map(Node::entries) {
        if !option.key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
            let cause = format!("{} is not a valid identifier", quoted(&option.key));
            flaws.push(Flaw::new(option.key_span, cause, "Use only letters, digits and `_`."));
        }
    }
    flaws.extend(Part::ALL.into_iter().flat_map(|part| part.refusals(manifest)));
    flaws
}
