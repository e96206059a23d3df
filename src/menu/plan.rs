//! Decides which files get a block, for the command line and the editor alike.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::block::MARKER;
use super::render::{listed_skills, source_of, undescribed};
use super::{Markers, MenuError, Options, render, render_skills};
use crate::agents::{MAIN_INSTRUCTIONS, Quirk, Target, Targets};
use crate::change::{Change, Reason, Rejection};
use crate::references::Form;
use crate::syntax::{ColumnUnit, Edit, LineIndex, line_ending};
use crate::vfs::SharedPath;
use crate::vfs::paths::{below, folder_of, is_markdown, name_of};
use crate::workspace::{Document, Project, Skill};

#[derive(Debug)]
pub(crate) struct Plan {
    pub change: Change,
    /// The files that have a block already, current or not.
    pub with_blocks: Vec<PathBuf>,
    /// The files with a stale block that belong to another checkout or project.
    pub left: Vec<Rejection>,
}

/// The block of `folder`, with the options that its present block has.
pub(crate) fn preview(
    project: &Project,
    folder: &Path,
    options: &Options,
) -> Result<String, MenuError> {
    render(project, folder, &options.clone().or(&stored_options(project, folder)))
}

/// The options of the block that `folder` has now.
pub(crate) fn stored_options(project: &Project, folder: &Path) -> Options {
    let documents =
        MAIN_INSTRUCTIONS.into_iter().filter_map(|name| project.document(&folder.join(name)));
    documents
        .flat_map(|document| Markers::find(&document).blocks)
        .next()
        .map(|block| block.options)
        .unwrap_or_default()
}

/// The Markdown files below `folder` that have a marker, whether or not an agent reads them.
pub(crate) fn holders(project: &Project, folder: &Path) -> Vec<SharedPath> {
    let has_marker = |path: &&SharedPath| {
        let is_marked = |document: Document| {
            let Markers { blocks, unpaired } = Markers::find(&document);
            !blocks.is_empty() || !unpaired.is_empty()
        };
        is_markdown(path)
            && project.document_if(path, |text| text.contains(MARKER)).is_some_and(is_marked)
    };
    below(&project.index.walk().files, folder).par_iter().filter(has_marker).cloned().collect()
}

/// The edits that put a skill into each menu that will list it. It is not on disk yet, and `skill`
/// has it under its real path first, and then under any link to it.
pub(crate) fn for_new_skill(
    project: &Project,
    skill: &[Document],
) -> Result<Vec<(Document, Vec<Edit>)>, MenuError> {
    let buffers = skill.iter().map(|new| (new.path.clone(), Some(Arc::clone(&new.source))));
    let after = project.with_files(project.files.untracked().with_buffers(buffers));
    let files = project.index.files().iter();
    let holders = files.filter(|file| file.role.kind.holds_menus() && file.alias_of.is_none());
    let mut edited = Vec::new();
    for document in holders.filter_map(|file| project.document(&file.path)) {
        let (folder, mut edits) = (document.folder(), Vec::new());
        for block in Markers::find(&document).blocks {
            let (options, source) = (&block.options, source_of(folder, &block.options));
            let Some(new) = skill.iter().find(|new| new.path.starts_with(&source)) else {
                continue;
            };
            let mut skills = project.skills_under(&source);
            skills.push(Arc::new(Skill::of(&after.files, new)));
            let skills = undescribed(&after, folder, options, skills);
            let fresh = render_skills(project, folder, options, &skills)?;
            edits.push(block.replacement(project, &document, &fresh));
        }
        edited.push((document, edits));
    }
    Ok(edited)
}

impl Plan {
    /// Updates every block at or under `folder`, or inserts one if there is none.
    pub(crate) fn for_folder(
        project: &Project,
        folder: &Path,
        options: &Options,
    ) -> Result<Plan, MenuError> {
        let mut plan = Plan::new(project, folder);
        let files = project
            .index
            .files()
            .iter()
            .filter(|file| file.role.kind.holds_menus() && file.alias_of.is_none());
        let mut paths: Vec<PathBuf> = files
            .map(|file| file.path.to_path_buf())
            .filter(|path| path.starts_with(folder))
            .collect();
        // These two may be git-ignored, and so unknown to the index.
        let main = MAIN_INSTRUCTIONS.map(|name| folder.join(name));
        paths.extend(
            main.into_iter()
                .filter(|path| project.index.file(path).is_none() && project.files.exists(path)),
        );
        for path in paths {
            // A folder is named from where the command is run, so it is no use to blocks elsewhere.
            let skills = options.skills.clone().filter(|_| path.parent() == Some(folder));
            plan.refresh(project, &read(project, &path)?, &Options { skills, ..options.clone() })?;
        }
        if plan.with_blocks.is_empty() {
            plan.insert_in_folder(project, folder, options)?;
        }
        Ok(plan)
    }

    /// Updates the blocks of one file, or appends one to it.
    pub(crate) fn for_document(
        project: &Project,
        document: &Document,
        options: &Options,
    ) -> Result<Plan, MenuError> {
        let mut plan = Plan::new(project, &project.files.real_path(&document.path));
        plan.refresh(project, document, options)?;
        if plan.with_blocks.is_empty() {
            plan.append(project, document, options)?;
        }
        Ok(plan)
    }

    fn new(project: &Project, path: &Path) -> Plan {
        Plan { change: Change::around(project, path), with_blocks: Vec::new(), left: Vec::new() }
    }

    fn refresh(
        &mut self,
        project: &Project,
        document: &Document,
        options: &Options,
    ) -> Result<(), MenuError> {
        let markers = Markers::find(document);
        if let Some(unpaired) = markers.unpaired.first() {
            let line = LineIndex::new(document.text())
                .position(unpaired.span.start, ColumnUnit::Byte)
                .line
                + 1;
            return Err(MenuError::Unpaired(format!(
                "{}:{line}: {}",
                project.show(&document.path),
                unpaired.problem
            )));
        }
        let mut edits = Vec::new();
        for block in &markers.blocks {
            if markers.is_repeat(block) {
                edits.push(block.removal(project, document));
                continue;
            }
            match block.refresh(project, document, options) {
                Err(MenuError::FolderAbsent(_)) if options.skills.is_none() => {}
                refreshed => edits.extend(refreshed?),
            }
        }
        self.with_blocks.extend((!markers.blocks.is_empty()).then(|| document.path.clone()));
        match self.change.edit(&project.files, &document.path, &document.source, edits) {
            Err(rejection) if rejection.reason == Reason::Undecoded => {
                return Err(blocked(project, &rejection));
            }
            result => self.left.extend(result.err()),
        }
        Ok(())
    }

    /// An agent's own file is never created, since it would hide AGENTS.md from that agent.
    fn insert_in_folder(
        &mut self,
        project: &Project,
        folder: &Path,
        options: &Options,
    ) -> Result<(), MenuError> {
        let files = &project.files;
        let shared = folder.join("AGENTS.md");
        let hiding: Vec<(Target, PathBuf)> = Targets::MODELLED
            .with(Quirk::OwnFileHidesShared)
            .iter()
            .filter_map(|agent| {
                Some((agent, folder.join(agent.profile().instruction_files.first()?)))
            })
            .filter(|(_, own)| files.exists(own))
            .collect();
        if files.exists(&shared) {
            self.append(project, &read(project, &shared)?, options)?;
        } else if hiding.is_empty() {
            let created =
                self.change.create(files, &shared, new_block(project, folder, options)? + "\n");
            created.map_err(|rejection| blocked(project, &rejection))?;
        }
        for (_, own) in
            hiding.iter().filter(|(agent, own)| !leads_to(project, *agent, own, &shared))
        {
            self.append(project, &read(project, own)?, options)?;
        }
        Ok(())
    }

    fn append(
        &mut self,
        project: &Project,
        document: &Document,
        options: &Options,
    ) -> Result<(), MenuError> {
        let text = document.text();
        let newline = line_ending(text);
        let ending = &text[text.trim_end_matches(['\r', '\n']).len()..];
        let missing =
            if text.is_empty() { 0 } else { 2_usize.saturating_sub(ending.len() / newline.len()) };
        let block = new_block(project, document.folder(), options)?.replace('\n', newline);
        let edits =
            vec![Edit::insert(text.len(), format!("{}{block}{newline}", newline.repeat(missing)))];
        let result = Document::new(
            &document.path,
            document.role.clone(),
            document.source.edited(&edits).into(),
        );
        if Markers::find(&result).blocks.is_empty() {
            return Err(MenuError::Blocked(format!(
                "{} ends inside a code block that is not closed",
                project.show(&document.path)
            )));
        }
        let added = self.change.edit(&project.files, &document.path, &document.source, edits);
        added.map_err(|rejection| blocked(project, &rejection))
    }
}

/// A first block, which has to list something.
fn new_block(project: &Project, folder: &Path, options: &Options) -> Result<String, MenuError> {
    let all = listed_skills(project, folder, &Options { undescribed_by: None, ..options.clone() })?;
    if all.iter().all(|skill| skill.manual_only) {
        return Err(MenuError::NoSkills(
            options.skills.clone().unwrap_or_else(|| name_of(folder).to_owned()),
        ));
    }
    render(project, folder, options)
}

fn blocked(project: &Project, rejection: &Rejection) -> MenuError {
    MenuError::Blocked(rejection.describe(&project.root))
}

fn read(project: &Project, path: &Path) -> Result<Document, MenuError> {
    project
        .any_document(path)
        .map_err(|error| MenuError::Blocked(format!("cannot read {}: {error}", project.show(path))))
}

/// Whether the agent gets `shared` when it reads `own`.
fn leads_to(project: &Project, agent: Target, own: &Path, shared: &Path) -> bool {
    let (files, environment) = (&project.files, project.environment(agent, folder_of(own)));
    let loaded =
        agent.model().map(|model| model.with_imports(&environment, own)).unwrap_or_default();
    let mut reached = loaded.iter().map(|file| &*file.path).chain([own]);
    // An empty AGENTS.md is not loaded, but will be once it has the block.
    let names_it = project.document(own).is_some_and(|document| {
        let mut references = document.file_references(project).iter();
        references.any(|to| to.form == Form::Import && to.exists && to.target == shared)
    });
    names_it || reached.any(|path| files.real_path(path) == files.real_path(shared))
}
