//! Which files a change can affect, told quickly enough to run after every tool call.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::relevance::lost_names;
use super::rewind::{Past, WILDCARDS};
use crate::agents::{Kind, SKILL_FILE};
use crate::rules::ProjectFindings;
use crate::syntax::{Frontmatter, Source};
use crate::vfs::paths::{is_markdown, name_of};
use crate::workspace::tasks::defines_tasks;
use crate::workspace::{AgentFile, DIRECTIVE_PREFIX, Project};

/// A skill's body and its bundled files are not paid for at start-up, unless they are imported.
pub(super) fn may_change_startup(project: &Project, past: &Past) -> bool {
    let header = |source: &Source| {
        Frontmatter::parse(source.text()).map(|found| source.text()[found.content].to_owned())
    };
    let has_new_header = |path: &Path, old: Option<&Source>| {
        path.ends_with(SKILL_FILE)
            && old.map(header) != project.files.read(path).ok().as_deref().map(header)
    };
    !past.removed.is_empty()
        || past.written.iter().any(|(path, old)| {
            !is_only_in_skill(project, path) || has_new_header(path, old.as_deref())
        })
}

/// Whether a file, a task or a name that some text refers to may be gone.
pub(super) fn may_have_removed(project: &Project, past: &Past) -> bool {
    !past.removed.is_empty()
        || past.written.iter().any(|(path, old)| {
            defines_tasks(path) || !lost_names(project, path, old.as_ref()).is_empty()
        })
}

pub(super) fn holds(project: &Project, path: &Path, is_in: impl FnOnce(&str) -> bool) -> bool {
    project.files.read(path).is_ok_and(|source| is_in(source.text()))
}

/// The files that may have a new finding. A file is affected only through a name that it holds,
/// through a load plan, or through a rule that compares files.
pub(super) fn affected(
    project: &Project,
    project_findings: &ProjectFindings,
    past: &Past,
) -> Vec<PathBuf> {
    let mut names: BTreeSet<String> = BTreeSet::new();
    for (path, old) in &past.written {
        names.extend(lost_names(project, path, old.as_ref()));
    }
    for (path, old) in &past.gone {
        names.extend(lost_names(project, path, Some(old)));
    }
    for (path, _) in &past.removed {
        // Of a pattern, the longest plain part.
        let mut above = path.ancestors().filter(|above| *above != project.root);
        let plain = above.find(|above| !above.to_string_lossy().contains(WILDCARDS));
        let plain = plain.filter(|plain| plain.starts_with(&project.root)).map(name_of);
        let part = || {
            let name = Some(name_of(path)).filter(|name| !name.contains('{'))?;
            name.split(WILDCARDS).max_by_key(|part| part.len())
        };
        names.insert(plain.or_else(part).unwrap_or_default().to_owned());
    }
    // Settings, manifests and task files are seldom edited, and may affect anything.
    let is_wide = |path: &PathBuf| {
        !is_markdown(path) && (defines_tasks(path) || project.role(path).is_some())
    };
    let reaches_all = past.written.keys().chain(past.gone.keys()).any(is_wide);
    let reaches_plans = !past.removed.is_empty()
        || past.written.keys().any(|path| !is_only_in_skill(project, path));
    let is_plan_affected =
        |path: &Path| reaches_plans || holds(project, path, |text| text.contains(DIRECTIVE_PREFIX));
    let real: BTreeSet<PathBuf> =
        past.written.keys().map(|path| project.files.real_path(path)).collect();
    let nested = project.index.nested_projects();
    let holds_name = |path: &Path| {
        !names.is_empty()
            && holds(project, path, |text| {
                names
                    .iter()
                    .any(|name| text.contains(name) || text.contains(&name.replace(' ', "%20")))
            })
    };
    let is_affected = |AgentFile { path, role, .. }: &&AgentFile| {
        !nested.iter().any(|folder| path.starts_with(folder))
            && (reaches_all
                || role.kind.is_planned() && is_plan_affected(path)
                || project_findings.faults(project, path)
                || past.was_written(path)
                || real.contains(path.as_path())
                || past.moves.iter().any(|(_, to)| path.starts_with(to))
                || holds_name(path))
    };
    project
        .index
        .files()
        .par_iter()
        .filter(is_affected)
        .map(|file| file.path.to_path_buf())
        .collect()
}

/// Such a file reaches an instruction file only through its name or a menu.
fn is_only_in_skill(project: &Project, path: &Path) -> bool {
    project.role(path).is_some_and(|role| {
        matches!(role.kind, Kind::Skill | Kind::Bundled) && role.importers.is_empty()
    })
}
