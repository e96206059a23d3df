//! Extensions: folders with a gemini-extension.json, which bring skills and context files.

use std::path::{Path, PathBuf};

use super::{INSTRUCTION_NAME, user_folder};
use crate::agents::discovery::{Finder, Search};
use crate::agents::fields::GEMINI_EXTENSION;
use crate::agents::manifests::paths::not_found;
use crate::agents::manifests::schema::{self, quoted, wrong_type};
use crate::agents::manifests::{Correction, Flaw, FlawKind, Manifest, NamedPath, Packaging};
use crate::agents::powers::{Field, PluginPower, Strictness};
use crate::agents::{Environment, Installed, Kind, Target};
use crate::syntax::{Encoding, Node, Type, json};
use crate::vfs::Snapshot;
use crate::vfs::paths::{joined, name_of, with_slashes};

pub(in crate::agents) const MANIFEST: &str = "gemini-extension.json";
const HOOKS: &str = "hooks/hooks.json";

pub(in crate::agents) const PACKAGING: Packaging = Packaging {
    depth: 1,
    flaws,
    paths: |root, manifest| {
        let named = |node| NamedPath {
            node,
            base: root.to_owned(),
            prefix: "",
            suffix: Some(".md"),
            takes_folders: false,
        };
        manifest.get("contextFileName").into_iter().flat_map(Node::one_or_many).map(named).collect()
    },
};

pub(super) struct Extension {
    pub installed: Installed,
    pub context_files: Vec<PathBuf>,
}

impl Extension {
    /// Its servers and hooks, the tools that it takes away, and what its commands run.
    pub(super) fn powers(&self, files: &Snapshot) -> Vec<PluginPower> {
        let Installed { root, refusal, .. } = &self.installed;
        let own =
            [("mcpServers", Field::Servers), ("excludeTools", Field::Rules(Strictness::Denies))];
        let mut all = PluginPower::of_file(files, &root.join(MANIFEST), &own);
        all.extend(PluginPower::of_file(files, &root.join(HOOKS), &[("hooks", Field::Hooks)]));
        let is_command = |name: &std::ffi::OsStr| name.as_encoded_bytes().ends_with(b".toml");
        let commands = root.join("commands");
        for found in Finder::new(files).files_named(&commands, Search::EVERYWHERE, is_command) {
            let Ok(source) = files.read(&found.path) else { continue };
            let inline = Kind::GeminiCommand.inline_commands(Target::Gemini, source.text(), 0);
            let located = |power| PluginPower { path: found.path.clone(), power, loads: true };
            all.extend(inline.into_iter().map(located));
        }
        all.into_iter().map(|one| PluginPower { loads: refusal.is_none(), ..one }).collect()
    }
}

/// Those in the home folder that are switched on, then those that the library publishes.
pub(super) fn enabled(environment: &Environment<'_>) -> Vec<Extension> {
    let files = environment.files;
    let mut extensions = Vec::new();
    if let Some(folder) = user_folder(environment).map(|user| user.join("extensions")) {
        let switches = environment.json(&folder.join("extension-enablement.json"));
        let all = files
            .entries(&folder)
            .into_iter()
            .filter_map(|entry| load(files, &folder.join(entry.name)));
        extensions.extend(all.filter(|extension| {
            let overrides = switches
                .as_ref()
                .and_then(|all| all.get(&extension.installed.name)?.get("overrides"));
            is_enabled_in(environment.cwd, overrides.map_or(&[], Node::items))
        }));
    }
    for extension in environment.published(MANIFEST).filter_map(|root| load(files, root)) {
        if extensions.iter().all(|other| other.installed.name != extension.installed.name) {
            extensions.push(extension);
        }
    }
    extensions
}

fn flaws(&Manifest { files, root, definition: manifest, .. }: &Manifest<'_>) -> Vec<Flaw> {
    let unresolved = context_names(manifest).into_iter().flatten().filter_map(|node| {
        let flaw = match context_file(root, node) {
            Some(path) if files.is_file(&path) => return None,
            Some(path) => not_found(files, root, &path, node),
            None if node.ty() == Type::Text => Flaw::new(
                node.span,
                "The path leaves the extension's folder",
                "Move the file in there.",
            ),
            None => wrong_type("`contextFileName`", node, "Write a file's name."),
        };
        Some(flaw.partial("sends no context from it").of_kind(FlawKind::Unresolved))
    });
    let refusals =
        refusals(manifest).into_iter().map(|flaw| flaw.fatal("does not load the extension"));
    refusals.chain(unresolved).collect()
}

fn load(files: &Snapshot, root: &Path) -> Option<Extension> {
    let source = files.read(&root.join(MANIFEST)).ok()?;
    let manifest = json::parse(source.text()).root.filter(|_| source.encoding == Encoding::Utf8);
    let refusal = manifest.as_ref().map_or_else(
        || Some(format!("its {MANIFEST} is not plain JSON")),
        |manifest| refusals(manifest).first().map(Flaw::clause),
    );
    let field = |key| manifest.as_ref()?.get(key);
    let name = field("name").and_then(Node::text).unwrap_or(name_of(root)).to_owned();
    let context_files = match manifest.as_ref().and_then(context_names) {
        Some(names) => names.iter().filter_map(|name| context_file(root, name)).collect(),
        None => vec![root.join(INSTRUCTION_NAME)],
    };
    let uncounted =
        [("hooks", files.is_file(&root.join(HOOKS))), ("mcp", field("mcpServers").is_some())];
    let not_counted = uncounted.into_iter().filter_map(|(what, has)| has.then_some(what)).collect();
    let installed = Installed { name, root: root.to_owned(), refusal, not_counted };
    Some(Extension { installed, context_files })
}

fn refusals(manifest: &Node) -> Vec<Flaw> {
    if manifest.ty() != Type::Map {
        return vec![wrong_type(
            "The manifest",
            manifest,
            "Write an object with `name` and `version`.",
        )];
    }
    let mut flaws = schema::of_fields(GEMINI_EXTENSION.fields(), manifest);
    let is_odd = |c: char| !c.is_ascii_alphanumeric() && c != '-';
    if let Some(node) = manifest.get("name").filter(|name| name.ty() == Type::Text)
        && let Some(name) = node.text().filter(|name| name.contains(is_odd))
    {
        let flaw = Flaw::new(
            node.span,
            format!("{} is not a valid name", quoted(name)),
            "Use only ASCII letters, digits and `-`.",
        );
        flaws.push(flaw.corrected(
            name.is_ascii().then(|| Correction::to(node.span, name.replace(is_odd, "-"))),
        ));
    }
    flaws
}

/// `None` where the default applies.
fn context_names(manifest: &Node) -> Option<&[Node]> {
    let value = manifest.get("contextFileName")?;
    (value.ty() != Type::Null && value.text() != Some("")).then(|| value.one_or_many())
}

fn context_file(root: &Path, name: &Node) -> Option<PathBuf> {
    let name = name.text().filter(|_| name.ty() == Type::Text)?;
    Some(joined(root, name)).filter(|path| path.starts_with(root))
}

/// The last override that covers the folder decides. One that ends in `*` covers all below it.
fn is_enabled_in(cwd: &Path, overrides: &[Node]) -> bool {
    let cwd = format!("{}/", with_slashes(cwd).trim_end_matches('/'));
    // On Windows a rule has the form `/C:/work/`.
    let cwd = if cwd.starts_with('/') { cwd } else { format!("/{cwd}") };
    let verdict = |rule: &str| {
        let folder = rule.trim_start_matches('!');
        let covers = folder.strip_suffix('*').map_or(cwd == folder, |top| cwd.starts_with(top));
        covers.then_some(!rule.starts_with('!'))
    };
    overrides.iter().rev().filter_map(Node::text).find_map(verdict).unwrap_or(true)
}
