//! What a change adds to, or takes from, the cost of a project.

use std::collections::BTreeMap;
use std::path::Path;

use super::Report;
use crate::vfs::paths::relative;

/// A count before and after.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Difference {
    pub before: usize,
    pub after: usize,
}

#[derive(Debug, Default)]
pub struct Row {
    pub name: String,
    /// From the project's root.
    pub path: String,
    pub existed: bool,
    pub exists: bool,
    pub always: Difference,
    /// The file and the bundled text that it refers to.
    pub on_demand: Difference,
}

pub struct Comparison {
    /// The files whose cost changed, the largest change to every turn first.
    pub rows: Vec<Row>,
    pub always: Difference,
    pub on_demand: Difference,
    pub menu: Difference,
}

impl Difference {
    pub fn size(self) -> usize {
        self.before.abs_diff(self.after)
    }
}

impl Row {
    pub fn status(&self) -> &'static str {
        match (self.existed, self.exists) {
            (false, _) => "added",
            (_, false) => "removed",
            _ => "changed",
        }
    }
}

impl Comparison {
    /// Each report comes with the root that its paths are under.
    pub fn new(
        (before, old_root): (&Report, &Path),
        (after, root): (&Report, &Path),
    ) -> Comparison {
        let mut by_path: BTreeMap<String, Row> = BTreeMap::new();
        for file in before.files() {
            let row = by_path.entry(relative(&file.path, old_root)).or_default();
            (row.name, row.existed) = (file.name.clone(), true);
            (row.always.before, row.on_demand.before) =
                (file.always.count, file.on_demand.count + file.resources);
        }
        for file in after.files() {
            let row = by_path.entry(relative(&file.path, root)).or_default();
            (row.name, row.exists) = (file.name.clone(), true);
            (row.always.after, row.on_demand.after) =
                (file.always.count, file.on_demand.count + file.resources);
        }
        let total = |part: fn(&Row) -> Difference| Difference {
            before: by_path.values().map(|row| part(row).before).sum(),
            after: by_path.values().map(|row| part(row).after).sum(),
        };
        let (always, on_demand) = (total(|row| row.always), total(|row| row.on_demand));
        let mut rows: Vec<Row> =
            by_path.into_iter().map(|(path, row)| Row { path, ..row }).collect();
        rows.retain(|row| row.always.size() + row.on_demand.size() > 0);
        rows.sort_by_key(|row| std::cmp::Reverse((row.always.size(), row.on_demand.size())));
        Comparison {
            rows,
            always,
            on_demand,
            menu: Difference { before: before.menu.count, after: after.menu.count },
        }
    }
}
