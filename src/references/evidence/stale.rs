//! Whether a missing path means a file or a folder of this project.

use std::path::Path;

use super::reading::Reading;
use super::scales::{Scales, Tally};
use crate::agents::{SKILL_FILE, is_agent_folder};
use crate::references::shapes::{has_file_extension, is_method, is_well_known, may_be_moved};
use crate::references::wording::Stance;
use crate::references::{FileReference, ResolveContext, folders_present};
use crate::vfs::paths::{folder_of, is_markdown, name_of};
use crate::workspace::Kind;

/// A text that names this many of the project's files, and misses one, is about the project.
const SOUND_TEXT: usize = 5;

/// What is known of a missing path in a text about this project.
pub(super) struct Clues<'a> {
    pub to: &'a FileReference,
    pub reading: &'a Reading,
    pub written: &'a str,
    /// Without `./` and a closing slash.
    pub path: &'a str,
    /// How many of its folders are there.
    pub present: usize,
    pub has_folder: bool,
    /// Whether the other items of its list resolve.
    pub is_in_list: bool,
    /// Whether its folder is there, and so are the many paths around it.
    pub is_among_sound: bool,
}

impl Scales<'_> {
    pub(super) fn is_stale(&self, to: &FileReference, reading: &Reading, group: Tally) -> bool {
        let written = &self.context.document.text()[to.span];
        let path = written.trim_start_matches("./").trim_end_matches('/');
        let present = folders_present(self.context.project, &to.base, written);
        let clues = Clues {
            to,
            reading,
            written,
            path,
            present,
            has_folder: present > 0 && self.context.has_folder(to)
                || self.has_folder_elsewhere(path),
            is_in_list: group.mostly_resolves() && reading.opens_passage,
            is_among_sound: group.is_sound() && self.context.has_folder(to),
        };
        if self.is_something_else(&clues) {
            false
        } else if !path.contains('/') && !written.ends_with('/') {
            self.is_grounded(&clues) && self.is_stale_name(&clues, group)
        } else if has_file_extension(path) {
            self.is_stale_file(&clues)
        } else {
            self.is_code(to) && self.is_grounded(&clues) && self.is_stale_folder(&clues)
        }
    }

    /// An address, prose with a slash, a sample operand, a personal file or another checkout.
    fn is_something_else(&self, clues: &Clues<'_>) -> bool {
        let Clues { to, reading, path, present, has_folder, .. } = *clues;
        let name = name_of(&to.target);
        let is_host = present == 0
            && path
                .split_once('/')
                .is_some_and(|(first, _)| first.trim_start_matches('.').contains('.'));
        let is_prose = !self.is_code(to)
            && present == 0
            && path.contains('/')
            && (!self.is_told(reading) || path.starts_with(char::is_uppercase));
        // A test that is passed to a runner stands for the one in hand.
        let is_any_operand = reading.stance == Stance::Passes
            && (present < 2 || !has_folder || path.contains("test") || path.contains("spec"));
        let is_personal =
            name.contains(".local") || path.starts_with('.') && name.starts_with("settings.");
        let is_next_door = path.starts_with("..")
            && (present < 2 && !has_folder && !self.has_moved(clues) || reading.names_no_file);
        let is_under_that = reading.follows_other_root && present < 2;
        // What any project may keep for its agents is spoken of whether or not this one does.
        let is_standard = |rest: &str| {
            let is_in_passing =
                !clues.is_in_list && !reading.is_needed() && rest.starts_with(char::is_lowercase);
            let is_pattern = self.context.document.text()[to.span.end..].starts_with('*');
            !rest.contains(['/', '.']) && (present == 0 || is_in_passing || is_pattern)
        };
        let is_from_any_root = path.starts_with('.') || path.matches('/').count() == 1;
        let is_convention = path
            .split_once('/')
            .is_some_and(|(top, rest)| is_agent_folder(top) && is_standard(rest))
            || Kind::of_path(Path::new(path)).is_some_and(|named| !named.kind.is_markdown())
                && (present == 0
                    || is_from_any_root && !self.context.project.files_named(name).is_empty())
                && !self.is_own_marketplace(clues);
        is_under_that
            || self.is_among_missing(to)
                && !(has_folder && has_file_extension(path) || self.has_moved(clues))
            || self.is_artefact(clues)
            || reading.is_quoted
            || clues.is_made_when_run()
            || is_convention
            || is_host
            || is_prose
            || is_any_operand
            || is_personal
            || is_next_door
    }

    /// A project has one marketplace at most, so instructions that are right otherwise mean that.
    fn is_own_marketplace(&self, clues: &Clues<'_>) -> bool {
        let ResolveContext { project, .. } = *self.context;
        let name = name_of(&clues.to.target);
        name == "marketplace.json"
            && self.context.skill.is_none()
            && self.project_paths.mostly_resolves()
            && !project.has_file_ending_in(Path::new(clues.path))
            && project.index.has_skills()
    }

    /// A skill or a rule that was copied in speaks of projects in general, and few of its paths
    /// resolve. Instructions may have rotted that far, so for them the path's folder is enough.
    fn is_grounded(&self, clues: &Clues<'_>) -> bool {
        let Tally { found, missing, .. } = self.project_paths;
        let name = name_of(&clues.to.target);
        found * 2 >= missing
            || clues.present >= 3
            || clues.present == 2
                && (clues.has_folder || name == SKILL_FILE)
                && clues.reading.stance == Stance::Uses
            || missing <= 2 && clues.has_folder && (name == SKILL_FILE || !is_well_known(name))
            || self.is_instructions() && (missing <= 3 || clues.has_folder)
    }

    fn is_stale_name(&self, clues: &Clues<'_>, group: Tally) -> bool {
        let Clues { to, reading, written, path, is_in_list, .. } = *clues;
        let is_listed = self.is_code(to)
            && is_in_list
            && group.nearly_all_resolve()
            && (self.is_instructions() || group.missing == 1)
            && self.has_like_neighbour(to, reading);
        let is_script = reading.stance == Stance::Runs && written.starts_with("./");
        let is_document =
            is_markdown(&to.target) && path.starts_with(char::is_uppercase) && reading.is_cited;
        !path.starts_with('.')
            && !is_well_known(path)
            && (is_listed || self.is_told(reading) && (is_script || is_document))
    }

    fn is_stale_file(&self, clues: &Clues<'_>) -> bool {
        let Clues { reading, present, has_folder, is_in_list, .. } = *clues;
        let Tally { found, missing, .. } = self.project_paths;
        if !self.is_grounded(clues) {
            return (present > 0 || self.is_instructions()) && self.has_moved(clues);
        }
        has_folder
            || self.is_own_marketplace(clues)
            || found >= SOUND_TEXT && missing == 1 && self.is_code(clues.to)
            || present > 1
            || present > 0 && found > missing
            || is_in_list && reading.lead != Stance::Illustrates
            || self.is_told(reading)
                && (present > 0
                    || reading.is_cited
                    || reading.states_place
                    || reading.stance == Stance::Runs)
            || self.has_moved(clues)
    }

    fn is_stale_folder(&self, clues: &Clues<'_>) -> bool {
        let Clues { to, reading, written, path, present, has_folder, is_in_list, .. } = *clues;
        if written.ends_with('/') {
            let is_nested = path.contains('/');
            let is_borne_out = is_in_list
                || is_nested && self.has_moved(clues)
                || self.is_told(reading) && reading.states_place;
            return is_nested && (has_folder || present > 1)
                || !path.starts_with('.') && is_borne_out;
        }
        // Without the slash it may as well be a branch, a package or an import.
        let is_folder = present > 1
            || written.starts_with("./")
            || reading.is_locative
            || is_in_list
            || clues.is_among_sound
            || reading.stance == Stance::Runs
            || self.has_few_suffixes(folder_of(&to.target));
        present > 0
            && self.context.has_folder(to)
            && is_folder
            && name_of(&to.base) != "skills"
            && !reading.names_no_file
            && !is_symbol(name_of(&to.target))
            && !is_method(path)
            && !is_version(name_of(&to.target))
            && !self.is_module(to)
            && !self.is_export(clues)
    }

    pub(super) fn is_instructions(&self) -> bool {
        self.context.document.kind() == Kind::Instructions
    }

    /// Whether the project's own instructions send the model there.
    fn is_told(&self, reading: &Reading) -> bool {
        reading.is_needed()
            && matches!(self.context.document.kind(), Kind::Instructions | Kind::Imported)
    }

    /// Whether exactly one file elsewhere has its name, and that is more than chance.
    fn has_moved(&self, clues: &Clues<'_>) -> bool {
        let name = name_of(&clues.to.target);
        clues.path.contains('/')
            && !is_well_known(name)
            && matches!(&*self.context.project.files_named(name), [only] if may_be_moved(clues.path, only))
    }

    /// Whether some package has the path's folders, of which there are at least two.
    fn has_folder_elsewhere(&self, path: &str) -> bool {
        let folder = folder_of(Path::new(path));
        folder.components().count() > 1 && self.context.project.has_file_ending_in(folder)
    }

    /// As a folder of packages or of programs has.
    fn has_few_suffixes(&self, folder: &Path) -> bool {
        self.context.project.cached_for(folder, |project, folder| {
            let entries = project.files.entries(folder);
            let suffixed = entries.iter().filter(|it| Path::new(&it.name).extension().is_some());
            suffixed.count() * 2 < entries.len()
        })
    }

    /// Whether it is a file's path without the suffix, as in an import, or a record's number.
    fn is_module(&self, to: &FileReference) -> bool {
        let name = name_of(&to.target);
        let stem = name.split('.').next().filter(|_| !is_dotted_title(name)).unwrap_or(name);
        let is_number = stem.bytes().all(|byte| byte.is_ascii_digit());
        let nodes = self.context.project.files.nodes(folder_of(&to.target));
        let goes_on = |mark: &char| {
            let start = format!("{stem}{mark}");
            let next = nodes.get(nodes.partition_point(|(name, _)| *name < *start));
            next.is_some_and(|(name, _)| name.as_encoded_bytes().starts_with(start.as_bytes()))
        };
        if is_number { ['.', '-', '_'].iter().any(goes_on) } else { goes_on(&'.') }
    }

    /// Whether it is a package's name and one of the subpaths that the package exports.
    fn is_export(&self, clues: &Clues<'_>) -> bool {
        clues.path.split_once('/').is_some_and(|(package, subpath)| {
            let manifest = clues.to.base.join(package).join("package.json");
            let source = self.context.project.files.read(&manifest);
            source.is_ok_and(|source| source.text().contains(&format!("\"./{subpath}\":")))
        })
    }
}

/// Such as `server.Listen`, after the path of its package.
fn is_symbol(name: &str) -> bool {
    name.split_once('.').is_some_and(|(package, rest)| {
        !package.is_empty() && rest.starts_with(char::is_uppercase) && !is_dotted_title(name)
    })
}

/// Such as `Shop.Api.Tests`, as the folders of .NET projects are called.
fn is_dotted_title(name: &str) -> bool {
    name.split('.').all(|part| part.starts_with(char::is_uppercase))
}

/// Such as `v1.2.0`, which ends a git tag.
fn is_version(name: &str) -> bool {
    let numbers = name.strip_prefix('v').unwrap_or(name);
    numbers.contains('.') && numbers.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.')
}
