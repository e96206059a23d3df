//! What a change adds to, or takes from, the cost of a project.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ops::Add;
use std::path::{Path, PathBuf};

use super::folders::folders_of;
use super::{Report, Startups};
use crate::agents::Target;
use crate::syntax::text::thousands;
use crate::tokens::Tokenizer;
use crate::vfs::paths::relative;

/// A count before and after.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Difference {
    pub before: usize,
    pub after: usize,
}

/// The three times at which a file is paid for.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Parts {
    pub always: Difference,
    pub invocation: Difference,
    pub bundled: Difference,
}

#[derive(Debug, Default)]
pub(crate) struct Row {
    pub name: String,
    /// From the project's root.
    pub path: String,
    pub existed: bool,
    pub exists: bool,
    pub parts: Parts,
}

pub(crate) struct StartupChange {
    pub agent: Target,
    /// `None` for the top folder with its library installed.
    pub folder: Option<PathBuf>,
    pub tokens: Difference,
}

pub(crate) struct Comparison {
    /// The top folder, and those below it that changed by another amount than their parent.
    pub startups: Vec<StartupChange>,
    /// The plugins whose start-up changed, by name.
    pub plugins: Vec<(String, Difference, Tokenizer)>,
    /// The files whose cost changed, the largest change to start-up first.
    pub rows: Vec<Row>,
    pub total: Parts,
    pub menu: Difference,
}

impl Difference {
    pub(crate) fn size(self) -> usize {
        self.before.abs_diff(self.after)
    }

    /// `+1,200`, `-30` or `0`.
    pub(crate) fn signed(self) -> String {
        let sign = match self.after.cmp(&self.before) {
            Ordering::Greater => "+",
            Ordering::Less => "-",
            Ordering::Equal => "",
        };
        format!("{sign}{}", thousands(self.size()))
    }

    fn is_as_large_as(self, other: Difference) -> bool {
        self.after + other.before == other.after + self.before
    }
}

impl Add for Difference {
    type Output = Difference;

    fn add(self, other: Difference) -> Difference {
        Difference { before: self.before + other.before, after: self.after + other.after }
    }
}

impl Parts {
    pub(crate) fn all(self) -> [Difference; 3] {
        [self.always, self.invocation, self.bundled]
    }
}

impl Row {
    pub(crate) fn status(&self) -> &'static str {
        match (self.existed, self.exists) {
            (false, _) => "added",
            (_, false) => "removed",
            _ => "changed",
        }
    }
}

impl StartupChange {
    /// In `top`, and in each folder below that changed by another amount than its parent.
    pub(crate) fn between(top: &Path, old: &Startups, new: &Startups) -> Vec<StartupChange> {
        let at =
            |folder: &Path| Some(Difference { before: old.at(folder)?, after: new.at(folder)? });
        let in_folder = |folder: &Path| {
            let (tokens, above) = (at(folder)?, folder.parent().and_then(at));
            let is_news = above.is_none_or(|above| !tokens.is_as_large_as(above));
            is_news.then(|| StartupChange {
                agent: new.agent,
                folder: Some(folder.to_owned()),
                tokens,
            })
        };
        let has_library = old.with_library.or(new.with_library).is_some();
        let installed = at(top).filter(|_| has_library).map(|bare| {
            let before = old.with_library.unwrap_or(bare.before);
            let tokens = Difference { before, after: new.with_library.unwrap_or(bare.after) };
            StartupChange { agent: new.agent, folder: None, tokens }
        });
        folders_of([old, new]).into_iter().filter_map(in_folder).chain(installed).collect()
    }
}

impl Comparison {
    /// Both reports are for the same agents.
    pub(crate) fn new(root: &Path, before: &Report, after: &Report) -> Comparison {
        let mut rows = rows(root, before, after);
        let total = rows.iter().fold(Parts::default(), |total, Row { parts, .. }| Parts {
            always: total.always + parts.always,
            invocation: total.invocation + parts.invocation,
            bundled: total.bundled + parts.bundled,
        });
        let sizes = |row: &Row| row.parts.all().map(Difference::size);
        rows.retain(|row| sizes(row) != [0; 3]);
        rows.sort_by_key(|row| std::cmp::Reverse(sizes(row)));
        let pairs = before.startups.iter().zip(&after.startups);
        Comparison {
            startups: pairs
                .flat_map(|(old, new)| StartupChange::between(&after.folder, old, new))
                .collect(),
            plugins: plugins(before, after),
            rows,
            total,
            menu: Difference { before: before.menu.count, after: after.menu.count },
        }
    }
}

fn rows(root: &Path, before: &Report, after: &Report) -> Vec<Row> {
    let mut by_path: BTreeMap<&Path, Row> = BTreeMap::new();
    for file in before.files() {
        let Row { name, existed, parts, .. } = by_path.entry(&file.path).or_default();
        (*name, *existed) = (file.name.clone(), true);
        (parts.always.before, parts.invocation.before, parts.bundled.before) =
            (file.always.count, file.on_demand.count, file.resources);
    }
    for file in after.files() {
        let Row { name, exists, parts, .. } = by_path.entry(&file.path).or_default();
        (*name, *exists) = (file.name.clone(), true);
        (parts.always.after, parts.invocation.after, parts.bundled.after) =
            (file.always.count, file.on_demand.count, file.resources);
    }
    by_path.into_iter().map(|(path, row)| Row { path: relative(path, root), ..row }).collect()
}

fn plugins(before: &Report, after: &Report) -> Vec<(String, Difference, Tokenizer)> {
    let mut by_name: BTreeMap<&str, (Difference, &Tokenizer)> = BTreeMap::new();
    let sides = before
        .plugins
        .iter()
        .map(|it| (it, true))
        .chain(after.plugins.iter().map(|it| (it, false)));
    for (cost, is_before) in sides {
        let (tokens, _) =
            by_name.entry(&cost.plugin.name).or_insert((Difference::default(), &cost.tokenizer));
        *(if is_before { &mut tokens.before } else { &mut tokens.after }) += cost.startup;
    }
    let changed = by_name.into_iter().filter(|(_, (tokens, _))| tokens.size() > 0);
    changed
        .map(|(name, (tokens, tokenizer))| (name.to_owned(), tokens, tokenizer.clone()))
        .collect()
}
