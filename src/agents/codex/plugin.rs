//! What Codex takes from a plugin, and what it refuses or ignores in the manifest.

use std::path::Path;

use super::Codex;
use crate::agents::fields::CODEX_PLUGIN;
use crate::agents::manifests::paths::{not_found, without_dot_slash};
use crate::agents::manifests::schema::{self, quoted, wrong_type};
use crate::agents::manifests::{Correction, Flaw, FlawKind, Manifest, NamedPath, Packaging};
use crate::agents::powers::{Field, PluginPower};
use crate::agents::{Environment, Installed, Listing, Model, Offering, Target};
use crate::syntax::{Node, Type, json};
use crate::vfs::paths::{joined, name_of};
use crate::vfs::{FileKind, Snapshot};

/// The first that exists is read.
pub(in crate::agents) const MANIFESTS: [&str; 2] =
    [".codex-plugin/plugin.json", ".claude-plugin/plugin.json"];
/// Where one of these exists, Claude Code's marketplace is not read. Reported for 0.147.0.
const MARKETPLACES: [&str; 2] =
    [".agents/plugins/marketplace.json", ".agents/plugins/api_marketplace.json"];
const REFUSES: &str = "does not install the plugin";

pub(in crate::agents) const PACKAGING: Packaging = Packaging {
    depth: 2,
    flaws,
    paths: |root, manifest| {
        let named = |node| NamedPath {
            node,
            base: root.to_owned(),
            prefix: "./",
            suffix: None,
            takes_folders: true,
        };
        manifest.get("skills").into_iter().flat_map(Node::one_or_many).map(named).collect()
    },
};

/// No installed plugin was recorded, so its skills are listed as if they had been copied.
pub(super) fn offering(environment: &Environment<'_>, root: &Path) -> Option<Offering> {
    let manifest = environment.json(&root.join(MANIFESTS[0]))?;
    let named = manifest.get("skills").into_iter().flat_map(Node::one_or_many);
    let mut folders: Vec<_> = named.filter_map(Node::text).map(|path| joined(root, path)).collect();
    folders.extend(folders.is_empty().then(|| root.join("skills")));
    let is_own = |path: &Path| folders.iter().any(|folder| path.starts_with(folder));
    let library: Vec<_> = environment.library.iter().filter(|path| is_own(path)).cloned().collect();
    // Its users do not have the skills and settings of the repository that it is made in.
    let empty = root.join(MANIFESTS[0]);
    let elsewhere =
        Environment::in_project(environment.files, &empty, &empty, environment.overrides);
    let alone = Environment { library: &library, ..elsewhere };
    let Listing { mut skills, budget, .. } = Codex.skills(&alone);
    skills.retain(|skill| skill.path.as_deref().is_some_and(is_own));
    let uncounted = [("hooks", "hooks"), ("mcp", "mcpServers")].into_iter();
    let plugin = Installed {
        name: manifest.get("name").and_then(Node::text).unwrap_or(name_of(root)).to_owned(),
        root: root.to_owned(),
        refusal: None,
        not_counted: uncounted.filter_map(|(what, key)| manifest.get(key).map(|_| what)).collect(),
    };
    Some(Offering { plugin, skills, budget, subagents: Vec::new(), instructions: Vec::new() })
}

/// Its hooks and servers, in the manifest, in the files that this names, or in the usual files.
pub(super) fn powers(environment: &Environment<'_>, root: &Path) -> Vec<PluginPower> {
    let path = root.join(MANIFESTS[0]);
    let (manifest, mut all) = (environment.json(&path), Vec::new());
    let parts =
        [("hooks", "hooks/hooks.json", Field::Hooks), ("mcpServers", ".mcp.json", Field::Servers)];
    for (key, usual, field) in parts {
        let fields = [(key, field), ("", field)];
        let values =
            manifest.as_ref().and_then(|it| it.get(key)).map_or(&[][..], Node::one_or_many);
        all.extend(values.iter().flat_map(|inline| PluginPower::all_in(&path, inline, &fields)));
        let named = values.iter().filter_map(Node::text).chain(values.is_empty().then_some(usual));
        for file in named.map(|it| joined(root, it)).filter(|file| file.starts_with(root)) {
            all.extend(PluginPower::of_file(environment.files, &file, &fields));
        }
    }
    all
}

fn flaws(&Manifest { files, root, definition: manifest, .. }: &Manifest<'_>) -> Vec<Flaw> {
    if manifest.ty() != Type::Map {
        return vec![wrong_type("The manifest", manifest, "Write an object.").fatal(REFUSES)];
    }
    let mut refusals = schema::of_fields(CODEX_PLUGIN.fields(), manifest);
    let is_odd = |c: char| !c.is_ascii_alphanumeric() && !".+_-".contains(c);
    if let Some(node) = manifest.get("version").filter(|version| version.ty() == Type::Text)
        && let Some(version) = node.text().filter(|version| version.contains(is_odd))
    {
        let cause = format!("{} cannot name a folder", quoted(version));
        refusals.push(Flaw::new(node.span, cause, "Use only ASCII letters, digits and `.+_-`."));
    }
    let skills = manifest.get("skills").into_iter().flat_map(Node::one_or_many);
    let unresolved = skills.filter_map(|node| of_skills(files, root, node));
    refusals.into_iter().map(|flaw| flaw.fatal(REFUSES)).chain(unresolved).collect()
}

/// Codex installs from Claude Code's marketplaces too, but only under the plugin's own name.
pub(super) fn other_name(
    files: &Snapshot,
    marketplace: &Path,
    root: &Path,
    offered: &Node,
) -> Option<Flaw> {
    if MARKETPLACES.iter().any(|own| files.is_file(&marketplace.join(own))) {
        return None;
    }
    let path =
        MANIFESTS.into_iter().map(|name| root.join(name)).find(|path| files.is_file(path))?;
    let manifest = json::parse(files.read(&path).ok()?.text()).root?;
    let own = manifest.get("name")?.text().filter(|&own| Some(own) != offered.text())?;
    let cause = format!("The plugin's own plugin.json calls it {}", quoted(own));
    let flaw = Flaw::new(offered.span, cause, "Make the names the same.").partial(REFUSES);
    let flaw = Flaw { agent: Some(Target::Codex), ..flaw };
    Some(
        flaw.of_kind(FlawKind::Disagreement)
            .corrected(Correction::to(offered.span, own))
            .related(path),
    )
}

fn of_skills(files: &Snapshot, root: &Path, node: &Node) -> Option<Flaw> {
    let written = node.text().filter(|_| node.ty() == Type::Text)?;
    let path = joined(root, written);
    let flaw = if written.starts_with("./") && path.starts_with(root) {
        match files.kind(&path) {
            Some(FileKind::Folder) => return None,
            Some(FileKind::File) => Flaw::new(
                node.span,
                format!("{} is a file", quoted(written)),
                "Name the skill's folder.",
            ),
            None => not_found(files, root, &path, node),
        }
    } else if path == root.join("skills") {
        // It falls back on this very folder.
        return None;
    } else if path.starts_with(root) {
        without_dot_slash(node)
    } else {
        Flaw::new(
            node.span,
            format!("{} leaves the plugin's folder", quoted(written)),
            "Move it in there.",
        )
    };
    Some(flaw.partial("loads no skill from it").of_kind(FlawKind::Unresolved))
}
