//! Advice on one import, tried as `sync` tries its steps, so that no rule takes back another's advice.

use std::path::{Path, PathBuf};

use super::folder::Folder;
use super::layout::{Search, import_line, importing};
use super::with_steps;
use crate::agents::{Target, Targets};
use crate::syntax::{Edit, Span};
use crate::vfs::{Proposal, Proposed};
use crate::workspace::{Document, Project};

/// A file that can take an import, and the line to write there.
pub(crate) struct ImportPlace {
    pub path: PathBuf,
    pub line: String,
}

/// What can be done about an import that one agent has no use for.
pub(crate) enum SpareImport {
    Removable,
    /// Its file holds nothing else.
    Alone,
    /// This agent needs it, and perhaps can have it in another file.
    Needed(Target, Option<ImportPlace>),
}

impl ImportPlace {
    /// Where an import gives `file` to `agent` in `folder`, and makes no target load it twice at
    /// start-up. The file at `first` is tried first.
    pub(crate) fn find(
        project: &Project,
        folder: &Path,
        file: &Path,
        agent: Target,
        first: &Path,
    ) -> Option<ImportPlace> {
        let folder =
            Folder::new(project, folder, project.agents().union(agent).among(Targets::MODELLED));
        let (texts, no_steps) = ([folder.text_at(file)?], Proposal::new());
        let search = Search::new(&folder, &texts, &no_steps, Targets::NONE);
        let now = search.score(&no_steps);
        let usual = agent.profile().instruction_paths.iter().map(|name| folder.path.join(name));
        let others =
            usual.filter(|path| path != first && path != file && !project.is_ignored(path));
        let tried = [first.to_owned()].into_iter().chain(others).filter_map(|path| {
            let steps = [(path.clone(), importing(project, &path, file)?)].into();
            let counts = folder.counts(&steps, &texts);
            let score = search.score(&steps);
            let is_given = counts.iter().all(|count| count.agent != agent || count.times > 0);
            (is_given && score.repeated_at_start <= now.repeated_at_start)
                .then_some((score.repeated_later, path))
        });
        let (_, path) = tried.min_by_key(|&(repeated, _)| repeated)?;
        Some(ImportPlace { line: import_line(&path, file), path })
    }
}

impl SpareImport {
    /// For the import of `file` that stands at `span`.
    pub(crate) fn of(
        project: &Project,
        document: &Document,
        span: Span,
        file: &Path,
    ) -> SpareImport {
        let rest = document.source.edited(&[Edit::delete(span)]);
        if rest.text().trim().is_empty() {
            return SpareImport::Alone;
        }
        let after = with_steps(project, &[(document.path.clone(), Proposed::Text(rest))].into());
        let (folder, real) =
            (document.role.working_folder(project, &document.path), project.files.real_path(file));
        let gets = |project: &Project, agent| {
            project.loads(agent, folder).find(&real).is_some_and(|it| it.is_sent)
        };
        match project.agents().iter().find(|&agent| gets(project, agent) && !gets(&after, agent)) {
            Some(agent) => SpareImport::Needed(
                agent,
                ImportPlace::find(&after, folder, file, agent, &document.path),
            ),
            None => SpareImport::Removable,
        }
    }
}
