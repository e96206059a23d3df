//! Whether a missing path is one that a build, a tool, a workflow or each person makes.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::scales::Scales;
use super::stale::Clues;
use crate::vfs::paths::{ancestors, folder_of, name_of};
use crate::workspace::place::is_for_copying;
use crate::workspace::references::shapes::{
    has_file_extension, is_note, is_output_folder, is_state_folder, is_well_known,
};
use crate::workspace::references::{FileReference, Form, Setting};

impl Clues<'_> {
    /// Whether it is a tool's state or a build's output, whose folders come and go with it.
    pub(super) fn is_made_when_run(&self) -> bool {
        let Clues { reading, path, present, has_folder, is_in_list, .. } = *self;
        let is_state = path.split_once('/').is_some_and(|(top, rest)| {
            is_state_folder(top) && (rest.contains('/') || !has_file_extension(rest))
        });
        let is_output = path.split('/').skip(present).any(is_output_folder);
        let is_said_to_be = !has_folder && reading.speaks_of_output && !self.is_among_sound;
        // Each is written for one release, which deletes it.
        let is_changeset = path.starts_with(".changeset/") && path.ends_with(".md");
        is_output || is_changeset || !is_in_list && (is_state || is_said_to_be)
    }
}

impl Scales<'_> {
    /// Whether it is for some workflow to make: in a folder that is kept empty for that, or in a
    /// procedure that makes others like it.
    pub(super) fn is_artefact(&self, clues: &Clues<'_>) -> bool {
        let Clues { to, path, written, .. } = *clues;
        let files = &self.setting.project.files;
        let nearest = to.target.ancestors().find(|folder| files.exists(folder));
        let is_note = is_note(&to.target) || written.ends_with('/');
        is_note && self.artefacts >= 2 && !self.is_instructions() && !clues.is_among_sound
            || path.contains('/')
                && nearest.is_some_and(|folder| folder != to.base && self.is_kept_empty(folder, 2))
    }

    fn is_kept_empty(&self, folder: &Path, depth: usize) -> bool {
        let files = &self.setting.project.files;
        let is_placeholder = |name: &OsStr| {
            let inner = folder.join(name);
            matches!(name.to_str(), Some(".gitkeep" | ".keep" | ".gitignore"))
                || depth > 0 && !files.is_file(&inner) && self.is_kept_empty(&inner, depth - 1)
        };
        let entries = files.entries(folder);
        !entries.is_empty() && entries.iter().all(|entry| is_placeholder(&entry.name))
    }

    /// Whether it is compiled from a TypeScript file, or is a copy of a sample or a template.
    pub(super) fn is_made_from_another(&self, to: &FileReference) -> bool {
        let Setting { project, document, .. } = *self.setting;
        let (name, path) = (name_of(&to.target), document.text()[to.span].trim_start_matches("./"));
        let has_sample = |ending: &&str| {
            project.files.exists(&to.target.with_file_name(format!("{name}.{ending}")))
        };
        let has_source = |ending: &&str| {
            let source = Path::new(path).with_extension(ending);
            project.files_named(name_of(&source)).iter().any(|found| found.ends_with(&source))
        };
        let has_template = || {
            let is_template = |found: &PathBuf| name_of(folder_of(found)) == "templates";
            self.setting.is_about_project
                && !self.setting.is_in_skill(&to.base)
                && !path.contains("templates/")
                && !is_well_known(name)
                && project.files_named(name).iter().any(is_template)
        };
        // A skill that sets a project up puts scripts there, and then runs them.
        let is_handed_out = || {
            let Some(skill) = self.setting.skill else { return false };
            let is_model = |found: &PathBuf| {
                let mut folders = ancestors(folder_of(found)).take_while(|at| *at != skill);
                folders.any(|at| is_for_copying(name_of(at)))
            };
            project.files_named_below(skill, name).iter().any(is_model)
        };
        ["example", "sample", "template"].iter().any(has_sample)
            || to.form == Form::Path && path.starts_with("scripts/") && is_handed_out()
            || is_note(&to.target) && has_template()
            || name.ends_with(".js")
                && !self.setting.has_folder(to)
                && path.contains('/')
                && ["ts", "tsx"].iter().any(has_source)
    }
}
