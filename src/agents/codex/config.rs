//! Codex's own `config.toml` files.

use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::{
    DEFAULT_WINDOW, LARGEST_EXPLICIT_BUDGET, LARGEST_WINDOW, LIMITS, MODEL_WINDOWS, WINDOW_SHARE,
};
use crate::agents::{Environment, InvalidSettings, Kind, Limits};

pub(super) struct Config {
    pub home: Option<PathBuf>,
    pub untrusted: bool,
    /// The user's file, then the project's from the root down. A later one wins.
    layers: Vec<Table>,
    pub invalid: Vec<InvalidSettings>,
}

impl Config {
    pub(super) fn load(environment: &Environment<'_>) -> Config {
        let home = environment.user_folder("CODEX_HOME", ".codex");
        let mut config = Config {
            home: home.clone(),
            untrusted: false,
            layers: Vec::new(),
            invalid: Vec::new(),
        };
        if let Some(home) = home {
            config.add_layer(environment, &home);
        }
        let trust = environment.up_to_repository().find_map(|folder| {
            let level = |key: &str| config.get(&["projects", key, "trust_level"])?.as_str();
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
        let path = folder.join("config.toml");
        let Ok(source) = environment.files.read(&path) else { return };
        match source.text().parse::<Table>() {
            Ok(layer) => self.layers.push(layer),
            Err(error) => self.invalid.push(InvalidSettings {
                path,
                problem: error.message().to_owned(),
                effect: Kind::CodexConfig.facts().if_invalid,
            }),
        }
    }

    pub(super) fn limits(&self, environment: &Environment<'_>) -> Limits {
        let model =
            environment.overrides.model.as_deref().or_else(|| self.get(&["model"])?.as_str());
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
            .first()
            .filter(|_| self.home.is_some())
            .and_then(|user| user.get("project_root_markers")?.as_array())
        else {
            return environment.down_from_repository();
        };
        let is_root = |folder: &&Path| {
            markers
                .iter()
                .filter_map(Value::as_str)
                .any(|name| environment.files.exists(&folder.join(name)))
        };
        let root = environment.ancestors.iter().position(is_root).unwrap_or(0);
        environment.ancestors.iter().take(root + 1).rev().copied().collect()
    }

    pub(super) fn fallback_names(&self) -> impl Iterator<Item = &str> {
        self.list(&["project_doc_fallback_filenames"]).iter().filter_map(Value::as_str)
    }

    pub(super) fn disables(&self, name: &str, path: Option<&Path>) -> bool {
        let is_about = |entry: &&Value| {
            let text = |key: &str| entry.get(key).and_then(Value::as_str);
            text("name") == Some(name) || path.is_some() && text("path").map(Path::new) == path
        };
        let entry = self.list(&["skills", "config"]).iter().rfind(is_about);
        entry.and_then(|entry| entry.get("enabled")?.as_bool()) == Some(false)
    }

    pub(super) fn flag(&self, keys: &[&str]) -> Option<bool> {
        self.get(keys)?.as_bool()
    }

    fn number(&self, keys: &[&str]) -> Option<usize> {
        self.get(keys)?.as_integer()?.try_into().ok()
    }

    fn list(&self, keys: &[&str]) -> &[Value] {
        self.get(keys).and_then(Value::as_array).map_or(&[], Vec::as_slice)
    }

    fn get(&self, keys: &[&str]) -> Option<&Value> {
        let (first, rest) = keys.split_first()?;
        self.layers
            .iter()
            .rev()
            .find_map(|layer| rest.iter().try_fold(layer.get(*first)?, |value, key| value.get(key)))
    }
}
