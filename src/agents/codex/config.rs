//! Codex's own `config.toml` files.

use std::path::{Path, PathBuf};

use super::{
    DEFAULT_WINDOW, LARGEST_EXPLICIT_BUDGET, LARGEST_WINDOW, LIMITS, MODEL_WINDOWS, WINDOW_SHARE,
};
use crate::agents::configuration::Layers;
use crate::agents::{Environment, Kind, Limits};
use crate::syntax::Node;

pub(super) struct Config {
    pub home: Option<PathBuf>,
    pub untrusted: bool,
    /// The user's file, then the project's from the root down. A later one wins.
    pub layers: Layers,
}

impl Config {
    pub(super) fn load(environment: &Environment<'_>) -> Config {
        let home = environment.user_folder("CODEX_HOME", ".codex");
        let mut config = Config { home: home.clone(), untrusted: false, layers: Layers::default() };
        if let Some(home) = home {
            config.add_layer(environment, &home);
        }
        let trust = environment.up_to_repository().find_map(|folder| {
            let level = |key: &str| config.get(&["projects", key, "trust_level"])?.text();
            let key = folder.to_string_lossy();
            // On Windows it saves the path in small letters. Reported for 0.124.0.
            level(&key).or_else(|| cfg!(windows).then(|| level(&key.to_ascii_lowercase()))?)
        });
        config.untrusted = trust == Some("untrusted");
        if !config.untrusted {
            for folder in config.project_folders(environment) {
                config.add_layer(environment, &folder.join(".codex"));
            }
        }
        config
    }

    fn add_layer(&mut self, environment: &Environment<'_>, folder: &Path) {
        self.layers.add(environment, Kind::CodexConfig, &folder.join("config.toml"));
    }

    pub(super) fn limits(&self, environment: &Environment<'_>) -> Limits {
        let model = environment.overrides.model.as_deref().or_else(|| self.get(&["model"])?.text());
        let known =
            MODEL_WINDOWS.iter().find(|&&(name, _)| Some(name) == model).map(|&(_, window)| window);
        let chosen =
            self.number(&["model_context_window"]).map(|window| window.min(LARGEST_WINDOW));
        let budget = match self.number(&["skills", "max_context_tokens"]) {
            Some(tokens) => tokens.min(LARGEST_EXPLICIT_BUDGET),
            None => chosen.or(known).unwrap_or(DEFAULT_WINDOW) / WINDOW_SHARE,
        };
        let omits = self.flag(&["features", "omit_skill_descriptions"]);
        let limits = Limits {
            lists_descriptions: omits.map_or(LIMITS.lists_descriptions, |omits| !omits),
            listing_budget: Some(budget),
            instruction_bytes: self.number(&["project_doc_max_bytes"]).or(LIMITS.instruction_bytes),
            ..LIMITS
        };
        limits.with(environment.overrides)
    }

    /// From the project's root down to the working folder.
    pub(super) fn project_folders<'a>(&self, environment: &Environment<'a>) -> Vec<&'a Path> {
        let Some(markers) = self
            .layers
            .loaded
            .first()
            .filter(|_| self.home.is_some())
            .and_then(|user| user.get("project_root_markers").map(Node::items))
        else {
            return environment.down_from_repository();
        };
        let is_root = |folder: &&Path| {
            markers
                .iter()
                .filter_map(Node::text)
                .any(|name| environment.files.exists(&folder.join(name)))
        };
        let root = environment.ancestors.iter().position(is_root).unwrap_or(0);
        environment.ancestors.iter().take(root + 1).rev().copied().collect()
    }

    pub(super) fn fallback_names(&self) -> impl Iterator<Item = &str> {
        self.list(&["project_doc_fallback_filenames"]).iter().filter_map(Node::text)
    }

    pub(super) fn disables(&self, name: &str, path: Option<&Path>) -> bool {
        let is_about = |entry: &&Node| {
            let text = |key: &str| entry.get(key).and_then(Node::text);
            text("name") == Some(name) || path.is_some() && text("path").map(Path::new) == path
        };
        let entry = self.list(&["skills", "config"]).iter().rfind(is_about);
        entry.and_then(|entry| entry.get("enabled")?.text()) == Some("false")
    }

    pub(super) fn flag(&self, keys: &[&str]) -> Option<bool> {
        self.get(keys)?.text()?.parse().ok()
    }

    fn number(&self, keys: &[&str]) -> Option<usize> {
        self.get(keys)?.text()?.parse().ok()
    }

    fn list(&self, keys: &[&str]) -> &[Node] {
        self.get(keys).map_or(&[], Node::items)
    }

    fn get(&self, keys: &[&str]) -> Option<&Node> {
        self.layers.loaded.iter().rev().find_map(|layer| layer.at(keys))
    }
}
