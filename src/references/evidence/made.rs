//! Whether a missing path is one that a build, a tool, a workflow or each person makes.

use std::ffi::OsString;
use std::path::Path;

use super::scales::Scales;
use super::stale::Clues;
use crate::references::shapes::{
    has_file_extension, is_note, is_output_folder, is_state_folder, is_well_known,
};
use crate::references::{FileReference, Form, ResolveContext};
use crate::vfs::SharedPath;
use crate::vfs::paths::{ancestors, folder_of, name_of};
use crate::workspace::is_for_copying;
use crate::workspace::{MOST_NAMESAKES, Project};

impl Clues<'_> {
    /// Whether it is a tool's state or a build's output, whose folders come and go with it.
    pub(super) fn is_made_when_run(&self) -> bool {
        let Clues { reading, path, present, has_folder, is_in_list, .. } = *self;
        let is_state = path.split_once('/').is_some_and(|(top, rest)| {
            is_state_folder(top) && (rest.contains('/') || !has_file_extension(rest))
        });
        let is_well_placed = has_folder && present > 1;
        // Generated source that git does not ignore is committed.
        let is_committed = is_well_placed && path.ends_with("/generated");
        let is_output = path.split('/').skip(present).any(is_output_folder) && !is_committed;
        // Some projects keep their documents in a dot folder.
        let is_kept = is_well_placed && reading.is_needed() && has_file_extension(path);
        let is_said_to_be = !has_folder && reading.speaks_of_output && !self.is_among_sound;
        // Each is written for one release, which deletes it.
        let is_changeset = path.starts_with(".changeset/") && path.ends_with(".md");
        is_output || is_changeset || !is_in_list && (is_state && !is_kept || is_said_to_be)
    }
}

impl Scales<'_> {
    /// Whether it is for some workflow to make: in a folder that is kept empty for that, or in a
    /// procedure that makes others like it.
    pub(super) fn is_artefact(&self, clues: &Clues<'_>) -> bool {
        let Clues { to, path, written, .. } = *clues;
        let project = self.context.project;
        let nearest = to.target.ancestors().find(|folder| project.files.exists(folder));
        let is_note = is_note(&to.target) || written.ends_with('/');
        is_note && self.artefacts >= 2 && !self.is_instructions() && !clues.is_among_sound
            || path.contains('/')
                && nearest.filter(|folder| *folder != to.base).is_some_and(|folder| {
                    project.cached_for(folder, |project, folder| is_kept_empty(project, folder, 2))
                })
    }

    /// Whether it is compiled from a TypeScript file, or is a copy of a sample or a template.
    pub(super) fn is_made_from_another(&self, to: &FileReference) -> bool {
        let ResolveContext { project, document, .. } = *self.context;
        let (name, path) = (name_of(&to.target), document.text()[to.span].trim_start_matches("./"));
        let has_sample = |ending: &&str| {
            project.files.exists(&to.target.with_file_name(format!("{name}.{ending}")))
        };
        let has_source =
            |ending: &&str| project.has_file_ending_in(&Path::new(path).with_extension(ending));
        let has_template = || {
            self.context.is_about_project
                && !self.context.is_in_skill(&to.base)
                && !path.contains("templates/")
                && !is_well_known(name)
                && project.has_file_ending_in(&Path::new("templates").join(name))
        };
        // A skill that sets a project up puts scripts there, and then runs them.
        let is_handed_out = || {
            let Some(skill) = self.context.skill else { return false };
            let is_model = |found: &SharedPath| {
                let mut folders = ancestors(folder_of(found)).take_while(|at| *at != skill);
                folders.any(|at| is_for_copying(name_of(at)))
            };
            project.files_named_below(skill, name).iter().take(MOST_NAMESAKES).any(is_model)
        };
        ["example", "sample", "template"].iter().any(has_sample)
            || to.form == Form::Path && path.starts_with("scripts/") && is_handed_out()
            || is_note(&to.target) && has_template()
            || name.ends_with(".js")
                && !self.context.has_folder(to)
                && path.contains('/')
                && ["ts", "tsx"].iter().any(has_source)
    }
}

fn is_kept_empty(project: &Project, folder: &Path, depth: usize) -> bool {
    let is_placeholder = |name: &OsString| {
        let inner = folder.join(name);
        matches!(name.to_str(), Some(".gitkeep" | ".keep" | ".gitignore"))
            || depth > 0
                && !project.files.is_file(&inner)
                && is_kept_empty(project, &inner, depth - 1)
    };
    let nodes = project.files.nodes(folder);
    !nodes.is_empty() && nodes.iter().all(|(name, _)| is_placeholder(name))
}
