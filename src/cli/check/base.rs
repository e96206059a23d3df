//! `check --base`.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use anyhow::Result;

use crate::cli::{output, read_revision};
use crate::git::Absent;
use crate::rules::{CheckMode, Comparison, ProjectFindings, Run};

/// Gives each run its base. Returns false, having said so, if a checkout rightly lacks the revision.
pub(super) fn attach(runs: &mut [Run], name: &str) -> Result<bool> {
    let (mut revisions, mut has_all) = (BTreeMap::new(), true);
    for run in runs {
        let top = run.project.repository().unwrap_or(&run.project.root).to_owned();
        let revision = match revisions.entry(top) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(match read_revision(&run.project, name) {
                Ok(revision) => Some(revision),
                Err(error) => {
                    let why = error.downcast::<Absent>()?;
                    output::warning(&format!("checking without the base `{name}`: {why}"));
                    has_all = false;
                    None
                }
            }),
        };
        run.project.base =
            revision.as_ref().map(|it| Arc::new(it.base_of(&run.project, &run.roots())));
    }
    Ok(has_all)
}

pub(crate) fn comparison(run: &Run) -> Option<Comparison<'_>> {
    let base = run.project.base.as_deref()?;
    Some(Comparison {
        base,
        project_findings: ProjectFindings::of(&base.project, CheckMode::Report),
    })
}
