//! Whether a missing path means a file or a folder of this project.

use std::path::{Path, PathBuf};

use super::is_well_known;
use super::reading::Reading;
use super::scales::{Scales, Tally};
use crate::vfs::paths::{folder_of, is_markdown, name_of, normalize};
use crate::workspace::Kind;
use crate::workspace::references::paths::has_file_extension;
use crate::workspace::references::wording::Stance;
use crate::workspace::references::{FileReference, Form, Setting, folders_present};

impl Scales<'_> {
    pub(super) fn is_stale(&self, to: &FileReference, reading: &Reading, group: Tally) -> bool {
        let Setting { project, document, .. } = *self.setting;
        let written = &document.text()[to.span];
        let path = written.trim_start_matches("./").trim_end_matches('/');
        let is_code = document.markdown().is_code(to.span.start);
        let present = folders_present(project, &to.base, written);
        let has_folder = present > 0 && self.has_folder(to) || self.has_folder_elsewhere(path);
        let has_moved = || {
            path.contains('/')
                && !is_well_known(name_of(&to.target))
                && project.files_named(name_of(&to.target)).len() == 1
        };
        let is_host = path
            .split_once('/')
            .is_some_and(|(first, _)| first.trim_start_matches('.').contains('.'));
        let Tally { found, missing, .. } = self.project_paths;
        // A skill or a rule that was copied in speaks of projects in general.
        let is_grounded = found * 2 >= missing
            || missing <= 2 && has_folder
            || document.kind() == Kind::Instructions && missing <= 3;
        let is_in_list = group.mostly_resolves() && reading.opens_passage;
        let is_told =
            reading.is_needed() && matches!(document.kind(), Kind::Instructions | Kind::Imported);
        let name = name_of(&to.target);
        // A test that is passed to a runner stands for the one in hand.
        let is_any_operand = reading.stance == Stance::Passes
            && (present < 2
                || !has_folder
                || ["test", "spec"].iter().any(|part| path.contains(part)));
        let is_personal =
            name.contains(".local") || path.starts_with('.') && name.starts_with("settings.");
        let is_next_door = path.starts_with("..") && present == 0;
        if is_host
            || !is_code
                && present == 0
                && path.contains('/')
                && (!is_told || path.starts_with(char::is_uppercase))
            || is_any_operand
            || is_personal
            || is_next_door && !has_moved()
        {
            false
        } else if !path.contains('/') && !written.ends_with('/') {
            let has_like_neighbour = to
                .target
                .extension()
                .is_some_and(|own| self.extensions.contains(&(reading.group, own)));
            let is_document = is_markdown(&to.target) && path.starts_with(char::is_uppercase);
            is_grounded
                && !path.starts_with('.')
                && !is_well_known(path)
                && (is_code && is_in_list && has_like_neighbour
                    || is_told
                        && (reading.stance == Stance::Runs && written.starts_with("./")
                            || is_document))
        } else if has_file_extension(path) {
            has_moved() && (present > 0 || is_grounded || document.kind() == Kind::Instructions)
                || is_grounded
                    && (has_folder
                        || present > 1
                        || is_in_list
                        || is_told
                        || present > 0 && found > missing)
        } else if !is_code || !is_grounded {
            false
        } else if written.ends_with('/') {
            path.contains('/') && (has_folder || present > 1)
                || !path.starts_with('.')
                    && (is_in_list
                        || path.contains('/')
                            && document.kind() == Kind::Instructions
                            && found > 2 * missing)
        } else {
            let is_deep = present > 1
                || reading.is_locative
                || is_in_list
                || reading.stance == Stance::Runs
                || self.has_few_suffixes(folder_of(&to.target));
            present > 0
                && self.has_folder(to)
                && is_deep
                && name_of(&to.base) != "skills"
                && !reading.names_no_file
                && !self.is_module(to)
        }
    }

    /// Whether some package has the path's folders, of which there are at least two.
    fn has_folder_elsewhere(&self, path: &str) -> bool {
        let folder = folder_of(Path::new(path));
        let namesakes = || self.setting.project.files_named(name_of(folder));
        folder.components().count() > 1 && namesakes().iter().any(|found| found.ends_with(folder))
    }

    /// As a folder of packages or of programs has.
    fn has_few_suffixes(&self, folder: &Path) -> bool {
        let entries = self.setting.project.files.entries(folder);
        let suffixed = entries.iter().filter(|entry| Path::new(&entry.name).extension().is_some());
        suffixed.count() * 2 < entries.len()
    }

    /// Whether it is a file's path without the suffix, as in an import.
    fn is_module(&self, to: &FileReference) -> bool {
        let stem = format!("{}.", name_of(&to.target).split('.').next().unwrap_or_default());
        let entries = self.setting.project.files.entries(folder_of(&to.target));
        entries.iter().any(|entry| entry.name.to_string_lossy().starts_with(&stem))
    }

    /// Whether it is compiled from a TypeScript file, or is each person's copy of a sample.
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
        ["example", "sample", "template"].iter().any(has_sample)
            || name.ends_with(".js")
                && !self.has_folder(to)
                && path.contains('/')
                && ["ts", "tsx"].iter().any(has_source)
    }

    /// Whether git ignores it from any folder that it may start from.
    pub(super) fn is_ignored(&self, to: &FileReference) -> bool {
        let Setting { project, document, is_about_project, .. } = *self.setting;
        let path = &document.text()[to.span];
        let others =
            self.setting.working.iter().filter(|_| is_about_project && to.form == Form::Path);
        let mut targets = others.map(|base| normalize(&base.join(path))).chain([to.target.clone()]);
        let is_ignored = |target: PathBuf| {
            project.is_ignored(&target)
                || !has_file_extension(path) && project.is_ignored(&target.join("any"))
        };
        path.split('/').any(|part| matches!(part, "node_modules" | ".git"))
            || targets.any(is_ignored)
    }
}
