//! Whether a missing path means a file that should come with the skill.

use super::REACH;
use super::reading::Reading;
use super::scales::{Scales, Tally};
use crate::agents::SKILL_FILE;
use crate::references::shapes::{has_file_extension, is_conventional, is_well_known};
use crate::references::wording::Stance;
use crate::references::{FileReference, Form, ResolveContext, folders_present};
use crate::syntax::Span;
use crate::syntax::words::words;
use crate::vfs::paths::{folder_of, is_markdown, name_of};
use crate::workspace::{Kind, MOST_NAMESAKES};

impl Scales<'_> {
    pub(super) fn is_bundled(&self, to: &FileReference, reading: &Reading, group: Tally) -> bool {
        let ResolveContext { project, document, skill, .. } = *self.context;
        let path = document.text()[to.span].trim_start_matches("./");
        let has_like_neighbour = || group.mostly_resolves() && self.has_like_neighbour(to, reading);
        let is_main = document.kind() == Kind::Skill;
        let is_anchored = to.form == Form::AnchoredPath
            || document.text()[to.span].starts_with("./")
            || document.text()[..to.span.start].ends_with('@')
            || reading.is_placed_in_skill;
        if to.form == Form::AnchoredPath && reading.is_needed() && has_file_extension(path) {
            return true;
        }
        let Some((first, _)) = path.split_once('/') else {
            return self.is_bundled_name(to, reading, group, is_anchored);
        };
        if !has_file_extension(path) {
            return first == "scripts"
                && reading.stance == Stance::Runs
                && self.context.has_folder(to)
                && !path.ends_with('/')
                && self.is_code(to);
        }
        let has_moved = || {
            let namesakes = |skill| project.files_named_below(skill, name_of(&to.target));
            skill.is_some_and(|skill| skill != project.root && !namesakes(skill).is_empty())
        };
        let is_listed_as_bundled = || {
            let heading = document.markdown().heading_above(to.span.start);
            let title = heading.map(|heading| heading.title.to_lowercase()).unwrap_or_default();
            reading.opens_passage
                && ["resource", "script", "asset", "bundled"]
                    .iter()
                    .any(|word| title.contains(word))
        };
        let has_top_folder = folders_present(project, &to.base, path) > 0;
        match first {
            "references" | "reference" => reading.stance != Stance::Passes || has_top_folder,
            ".." => {
                has_top_folder
                    && self.context.has_folder(to)
                    && is_markdown(&to.target)
                    && (reading.is_needed() || group.mostly_resolves())
            }
            _ if has_top_folder && skill == Some(&project.root) && !is_conventional(path) => {
                self.context.has_folder(to)
                    && is_main
                    && (reading.is_needed() || group.mostly_resolves())
            }
            // A user's project has a `scripts` folder too, which a skill may fill or speak of.
            "scripts"
                if has_top_folder && !reading.opens_passage && !self.context.has_folder(to) =>
            {
                false
            }
            "scripts"
                if !(reading.is_needed()
                    || reading.opens_passage
                    || reading.is_labelled_as_script
                    || group.mostly_resolves()) =>
            {
                false
            }
            _ if has_top_folder => {
                (is_main || reading.is_needed())
                    && (self.context.has_folder(to) || is_conventional(path) || has_moved())
                    && (reading.stance != Stance::Passes
                        || self.context.has_folder(to) && group.found > 0)
            }
            _ if !is_main => false,
            "scripts" | "assets" | "resources" => {
                has_moved()
                    || has_like_neighbour()
                    || is_listed_as_bundled()
                    || reading.is_needed()
                        && !self.works_elsewhere
                        && path.matches('/').count() == 1
            }
            "agents" => is_anchored && is_markdown(&to.target),
            "templates" | "examples" | "prompts" | "rules" | "workflows" => {
                has_moved()
                    || first == "templates" && reading.is_cited
                    || is_markdown(&to.target)
                        && (reading.stance == Stance::Uses || group.mostly_resolves())
            }
            _ => false,
        }
    }

    /// The same for a file's name alone.
    fn is_bundled_name(
        &self,
        to: &FileReference,
        reading: &Reading,
        group: Tally,
        is_anchored: bool,
    ) -> bool {
        let ResolveContext { project, document, .. } = *self.context;
        let path = document.text()[to.span].trim_start_matches("./");
        let is_main = document.kind() == Kind::Skill;
        let is_read = reading.stance == Stance::Uses && is_markdown(&to.target);
        // Where many skills have a page of this name, each means its own.
        let is_nobody_elses = || {
            let namesakes = project.files_named(path);
            let folders = namesakes.iter().take(MOST_NAMESAKES).map(|it| folder_of(it));
            let mut skills = folders.filter(|it| project.files.has_entry(it, SKILL_FILE));
            namesakes.is_empty() || skills.nth(2).is_some()
        };
        let is_further_reading =
            || is_main && reading.is_cited && !self.context.is_about_project && is_nobody_elses();
        let is_own_page = || {
            is_markdown(&to.target)
                && path.starts_with(char::is_lowercase)
                && self.names_its_like_in_skill(to)
        };
        // Such as Node.js.
        let is_product =
            path.starts_with(char::is_uppercase) && path.ends_with(".js") && !self.is_code(to);
        let names_skill = || path.strip_suffix(".md").is_some_and(|it| project.index.has_name(it));
        let is_set_off = self.is_code(to)
            || document.text()[..to.span.start].ends_with('*')
            || document.markdown().passage_at(to.span.start).is_some_and(|it| it.span == to.span);
        has_file_extension(path)
            && !is_product
            && !reading.is_quoted
            && !is_well_known(path)
            && !path.starts_with('.')
            && (group.mostly_resolves()
                && !self.is_among_missing(to)
                && self.has_like_neighbour(to, reading)
                && (reading.opens_passage && is_set_off
                    || is_read && reading.is_cited
                    || reading.closes_item && is_set_off && is_own_page())
                && self.has_bare_neighbour(reading)
                || reading.stance == Stance::Runs
                    && is_main
                    && self.context.is_named_as_skill(path)
                || reading.is_placed_in_skill && is_main && reading.is_needed() && is_set_off
                || is_read && (is_anchored || is_further_reading() && !names_skill()))
    }

    /// Whether a skill that is named nearby has the file, as in "see `x` in the y skill".
    pub(super) fn is_in_named_skill(&self, to: &FileReference) -> bool {
        let ResolveContext { project, document, .. } = *self.context;
        let text = document.text();
        let around = to.span.widened(text, REACH);
        let mut named = words(text, around)
            .filter_map(|word| project.index.skill_near(&text[word], &document.path));
        let before = text[Span::new(around.start, to.span.start)].trim_end_matches('`');
        let mut nearest = before.split_whitespace().rev();
        let is_theirs = match (nearest.next(), nearest.next().unwrap_or_default()) {
            (Some("plugin's"), name) => name.ends_with('`'),
            (Some("its" | "(its"), _) => self.follows_marked_skill(to),
            (Some(owner), name) => owner.ends_with("skill's") && !name.eq_ignore_ascii_case("this"),
            (None, _) => false,
        } || text[to.span.end..].trim_start_matches('`').starts_with(" in the `");
        is_theirs
            || self.follows_other_skills_variable(to)
            || named.any(|skill| project.files.exists(&skill.folder().join(&text[to.span])))
    }

    /// Whether its passage has spoken of "the `x` skill".
    fn follows_marked_skill(&self, to: &FileReference) -> bool {
        let (text, markdown) = (self.context.document.text(), self.context.document.markdown());
        let start = markdown.passage_at(to.span.start).map_or(to.span.start, |it| it.span.start);
        let start = start.max(to.span.widened(text, REACH).start);
        let words = text[Span::new(start, to.span.start)].split_whitespace();
        let mut pairs = words.clone().zip(words.skip(1));
        pairs.any(|(name, noun)| noun == "skill" && name.ends_with(['`', '*']))
    }

    /// Such as `<pdf-skill-dir>/`, in a skill of another name.
    fn follows_other_skills_variable(&self, to: &FileReference) -> bool {
        let (before, _) = to.span.neighbours(self.context.document.text(), REACH);
        let variable = before.rsplit(['$', '{', '<']).next().unwrap_or_default();
        let variable = variable.to_lowercase().replace('_', "-");
        let owner = variable.split_once("-skill-").map(|(owner, _)| owner);
        to.form == Form::AnchoredPath
            && owner.zip(self.context.skill).is_some_and(|(owner, skill)| {
                self.context.project.index.has_name(owner) && owner != name_of(skill)
            })
    }
}
