//! What a change to a project does to each agent. `since` compares the project with its past, and
//! `of_pack` with what it would be if a third party's files were installed. Both compare load plans.

mod instructions;
mod lines;
mod listing;
mod merge;
mod pack;
mod powers;
mod revision;
mod sides;
mod unplanned;

use std::path::{Path, PathBuf};

pub(crate) use pack::{Pack, of_pack};
pub(crate) use revision::since;

use crate::agents::{Target, Targets};
use crate::cost::StartupChange;
use crate::syntax::text::{excerpt, some_of};

pub(crate) struct Impact {
    /// In the order of their sections.
    pub changes: Vec<Change>,
    /// In each agent's own tokens.
    pub startups: Vec<StartupChange>,
}

#[derive(Debug, Clone)]
pub(crate) struct Change {
    pub section: Section,
    pub subject: Subject,
    pub direction: Direction,
    pub name: String,
    pub path: PathBuf,
    /// Counted from one.
    pub line: usize,
    pub agents: Targets,
    /// A skill's status, or a power's value.
    pub before: Option<String>,
    pub after: Option<String>,
    /// A clause that follows the name. The project's own text in it is between backticks.
    pub detail: String,
    /// The changed lines after `-` or `+`, and perhaps their headings after `@`.
    pub lines: Vec<String>,
    pub place: Place,
    /// The other files that have the very same change.
    pub copies: Vec<PathBuf>,
}

/// Where an agent has to be started to see a change.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Place {
    Root,
    Folders(Vec<PathBuf>),
    /// Wherever the project's library is installed.
    Installed,
}

/// The parts of a report, the most urgent first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Section {
    WiderPowers,
    Runs,
    Approvals,
    Programs,
    HiddenText,
    NarrowerPowers,
    Listings,
    /// What a pack adds to the listings.
    Brought,
    /// Skills that are listed otherwise only because the listing's budget is shared.
    Budget,
    Clashes,
    Instructions,
    Settings,
    NotInspected,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Subject {
    Permission,
    Hook,
    Mcp,
    InlineCommand,
    Executable,
    HiddenText,
    Plugin,
    Link,
    Skill,
    Command,
    Subagent,
    Instructions,
    Rule,
    Setting,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Direction {
    Added,
    Removed,
    Changed,
}

impl Change {
    /// One on the first line of its file, which an agent sees wherever it is started.
    fn new(
        section: Section,
        subject: Subject,
        direction: Direction,
        name: &str,
        path: &Path,
        agents: impl Into<Targets>,
    ) -> Change {
        Change {
            section,
            subject,
            direction,
            name: name.to_owned(),
            path: path.to_owned(),
            line: 1,
            agents: agents.into(),
            before: None,
            after: None,
            detail: String::new(),
            lines: Vec::new(),
            place: Place::Root,
            copies: Vec::new(),
        }
    }

    fn saying(self, detail: impl Into<String>) -> Change {
        Change { detail: detail.into(), ..self }
    }
}

impl Section {
    pub(crate) fn widens(self) -> bool {
        matches!(self, Section::WiderPowers | Section::Runs | Section::Approvals)
    }
}

impl Subject {
    /// The `kind` in JSON.
    pub(crate) fn id(self) -> &'static str {
        match self {
            Subject::Permission => "permission",
            Subject::Hook => "hook",
            Subject::Mcp => "mcp",
            Subject::InlineCommand => "inline-command",
            Subject::Executable => "executable",
            Subject::HiddenText => "hidden-text",
            Subject::Plugin => "plugin",
            Subject::Link => "link",
            Subject::Skill => "skill",
            Subject::Command => "command",
            Subject::Subagent => "subagent",
            Subject::Instructions => "instructions",
            Subject::Rule => "rule",
            Subject::Setting => "setting",
        }
    }

    pub(crate) fn noun(self) -> &'static str {
        match self {
            Subject::Mcp => "MCP server",
            Subject::InlineCommand => "inline command",
            Subject::Executable => "program",
            Subject::HiddenText => "hidden",
            _ => self.id(),
        }
    }
}

impl Direction {
    fn of<T>(before: Option<T>, after: Option<T>) -> Direction {
        match (before, after) {
            (None, _) => Direction::Added,
            (_, None) => Direction::Removed,
            _ => Direction::Changed,
        }
    }

    pub(crate) fn id(self) -> &'static str {
        match self {
            Direction::Added => "added",
            Direction::Removed => "removed",
            Direction::Changed => "changed",
        }
    }
}

/// The first few of `names` in backticks, and how many more there are.
fn quoted(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let names = names.into_iter().map(|name| format!("`{}`", excerpt(name.as_ref(), 80)));
    some_of(&names.collect::<Vec<_>>(), 4)
}

/// The agents whose plans are compared.
fn modelled(agents: Targets) -> Vec<(Target, &'static dyn crate::agents::Model)> {
    agents.among(Targets::MODELLED).models().collect()
}
