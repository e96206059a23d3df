//! The skills that an agent offers its model at start-up.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::discovery::Found;
use super::{Limits, Model, Origin, Reading, Target};
use crate::vfs::paths::{folder_of, native};
use crate::vfs::{Query, Snapshot};

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Listing {
    /// In the order they are listed, then those that are not.
    pub skills: Vec<Listed>,
    pub budget: Option<Budget>,
    /// What the result assumes, where a repository cannot tell.
    pub assumption: Option<&'static str>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Budget {
    pub limit: usize,
    /// What the listing would take with nothing left out.
    pub wanted: usize,
    pub used: usize,
    /// The part of `used` that the agent's own skills take.
    pub builtin: usize,
    pub unit: &'static str,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Listed {
    pub name: String,
    /// `None` for a built-in skill, of which only the size is known.
    pub path: Option<PathBuf>,
    pub source: Origin,
    pub description: String,
    /// The whole entry as it is sent.
    pub entry: String,
    pub status: LoadStatus,
    pub reason: Option<String>,
    /// Whether the listing's budget is what decided the fate.
    pub over_budget: bool,
    /// Whether a setting lets only the user start it.
    pub is_for_user: bool,
    /// `None` unless the agent keeps a history and the home folder counts.
    pub usage: Option<Usage>,
    /// Whether it is hidden only until a matching file is read.
    pub(super) is_deferred: bool,
    pub(super) alias: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Usage {
    pub count: u32,
    pub last: Option<SystemTime>,
}

/// From the most that the model gets to the least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum LoadStatus {
    Whole,
    /// Listed with part of its description, or with a stand-in for it.
    Cut,
    NameOnly,
    /// Loaded but not listed, because the author or a setting says so.
    Hidden,
    /// Another skill has its name.
    Shadowed,
    Dropped,
    /// Not in a place where the agent looks.
    NotFound,
}

impl LoadStatus {
    pub(crate) fn is_listed(self) -> bool {
        matches!(self, LoadStatus::Whole | LoadStatus::Cut | LoadStatus::NameOnly)
    }

    /// Whether the model or the user can start it.
    pub(crate) fn is_loaded(self) -> bool {
        self <= LoadStatus::Hidden
    }

    pub(crate) fn label(self) -> &'static str {
        match self {
            LoadStatus::Whole => "listed",
            LoadStatus::Cut => "cut",
            LoadStatus::NameOnly => "name only",
            LoadStatus::Hidden => "hidden",
            LoadStatus::Shadowed => "shadowed",
            LoadStatus::Dropped => "dropped",
            LoadStatus::NotFound => "not found",
        }
    }
}

impl Listed {
    pub(crate) fn unlisted(
        name: String,
        path: &Path,
        status: LoadStatus,
        reason: String,
    ) -> Listed {
        Listed {
            name,
            path: Some(path.to_owned()),
            source: Origin::Project,
            status,
            reason: Some(reason),
            ..Listed::builtin("")
        }
    }

    pub(super) fn builtin(name: &str) -> Listed {
        Listed {
            name: name.to_owned(),
            path: None,
            source: Origin::BuiltIn,
            description: String::new(),
            entry: String::new(),
            status: LoadStatus::Whole,
            reason: None,
            over_budget: false,
            is_for_user: false,
            usage: None,
            is_deferred: false,
            alias: None,
        }
    }

    pub(super) fn read(agent: Target, files: &Snapshot, found: &Found, limits: &Limits) -> Listed {
        // The budget bears only on the listing as a whole.
        let limits = Limits { listing_budget: None, ..*limits };
        let skill = ListedSkill { agent, path: found.path.clone(), limits };
        Listed::clone(&files.query(skill))
    }

    pub(super) fn new(model: &dyn Model, path: &Path, reading: Reading) -> Listed {
        let mut listed = Listed {
            entry: model.entry(&reading.name, &reading.description, path),
            name: reading.name,
            path: Some(path.to_owned()),
            source: Origin::Project,
            description: reading.description,
            status: if reading.altered.is_some() { LoadStatus::Cut } else { LoadStatus::Whole },
            reason: reading.altered,
            over_budget: false,
            is_for_user: false,
            usage: None,
            is_deferred: reading.is_deferred,
            alias: reading.alias,
        };
        if let Some(reason) = reading.withheld {
            listed.demote(LoadStatus::Hidden, reason);
        }
        listed
    }

    /// Marks it as a plugin's, and as dropped if that plugin is refused.
    pub(super) fn of_plugin(mut self, name: &str, refusal: Option<&str>) -> Listed {
        self.source = Origin::Plugin(name.to_owned());
        if let Some(refusal) = refusal {
            self.status = LoadStatus::Whole;
            self.demote(LoadStatus::Dropped, format!("`{name}` does not load: {refusal}"));
        }
        self
    }

    /// Takes the description away, or the whole entry, unless the skill is unlisted already.
    pub(super) fn demote(&mut self, status: LoadStatus, reason: impl Into<String>) {
        if self.status.is_listed() {
            self.status = status;
            self.reason = Some(reason.into());
            self.description.clear();
            self.entry.clear();
        }
    }
}

/// A skill as an agent would list it on its own. Most edits leave that as it is, and so leave the
/// whole listing alone.
#[derive(Clone, PartialEq, Eq, Hash)]
struct ListedSkill {
    agent: Target,
    path: PathBuf,
    limits: Limits,
}

impl Query for ListedSkill {
    type Value = Arc<Listed>;

    fn compute(&self, files: &Snapshot) -> Arc<Listed> {
        let ListedSkill { agent, path, limits } = self;
        let folder = folder_of(path).file_name().unwrap_or_default().to_string_lossy();
        let read = || {
            let model = agent.model().ok_or("its behaviour was not recorded")?;
            let source = files.read(path).map_err(|error| format!("it cannot be read: {error}"))?;
            let mut reading = model.read(&source, &folder, limits)?.compared_with(source.text());
            reading.withheld =
                reading.withheld.or(model.withheld_by_bundled_file(files, folder_of(path)));
            Ok(Listed::new(model, path, reading))
        };
        let dropped =
            |reason| Listed::unlisted(folder.to_string(), path, LoadStatus::Dropped, reason);
        Arc::new(read().unwrap_or_else(dropped))
    }
}

impl Listing {
    pub(super) fn new(mut skills: Vec<Listed>) -> Listing {
        skills.sort_by_key(|skill| !skill.status.is_listed());
        Listing { skills, ..Listing::default() }
    }
}

/// Gives each name to the first loaded skill that has it. Built-in skills that lose are removed.
pub(super) fn settle_names(skills: &mut Vec<Listed>) {
    settle_names_among(skills, |_| true);
}

/// The same, where only some skills compete for a name.
pub(super) fn settle_names_among(skills: &mut Vec<Listed>, competes: fn(&Listed) -> bool) {
    mark_shadowed(skills.iter_mut().filter(|skill| competes(skill)));
    skills.retain(|skill| skill.path.is_some() || skill.status != LoadStatus::Shadowed);
}

pub(super) fn mark_shadowed<'a>(skills: impl IntoIterator<Item = &'a mut Listed>) {
    let mut winners: FxHashMap<String, Option<PathBuf>> = FxHashMap::default();
    for skill in skills.into_iter().filter(|skill| skill.status != LoadStatus::Dropped) {
        match winners.get(&skill.name) {
            Some(Some(winner)) => {
                skill.demote(
                    LoadStatus::Shadowed,
                    format!("{} has the same name", native(winner).display()),
                );
            }
            Some(None) => skill.demote(LoadStatus::Shadowed, "a built-in one has the same name"),
            None => _ = winners.insert(skill.name.clone(), skill.path.clone()),
        }
    }
}

/// Sorts as JavaScript's `localeCompare` does for Latin names: by letter, then accent, then case.
pub(super) fn locale_key(name: &str) -> impl Ord + use<> {
    const PUNCTUATION: &str = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$";
    let weight = |c: char| PUNCTUATION.find(c).unwrap_or(PUNCTUATION.len() + c as usize);
    let lower: String = name.to_lowercase().nfd().collect();
    let letters: Vec<usize> =
        lower.chars().filter(|&c| !is_combining_mark(c)).map(weight).collect();
    (letters, lower, name.chars().map(char::is_uppercase).collect::<Vec<_>>())
}

pub(super) fn xml_escaped(text: &str) -> String {
    let entities =
        [("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\"", "&quot;"), ("'", "&apos;")];
    entities.iter().fold(text.to_owned(), |text, (mark, entity)| text.replace(mark, entity))
}

/// An entry of the `<available_skills>` block that several agents send.
pub(super) fn xml_entry(name: &str, description: &str, path: &Path) -> String {
    format!(
        "  <skill>\n    <name>{name}</name>\n    <description>{description}</description>\n    \
         <location>{}</location>\n  </skill>",
        path.display()
    )
}
