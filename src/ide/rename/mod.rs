//! Renames a skill and everything that certainly means it.

mod files;
mod ignore_files;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::mirrors::copies_of;
use super::{Location, each_document};
use crate::agents::{Loss, SKILL_FILE, Targets, spec};
use crate::change::{Change, Reason, Rejection};
use crate::menu::Markers;
use crate::references::mentions::{self, Doubt, Mention};
use crate::syntax::{Edit, Encoding, Source, Span, Style, Type, yaml};
use crate::vfs::paths::{folder_of, is_markdown, name_of, normalize, relative};
use crate::workspace::{Document, FileRole, Kind, Project, Skill};

pub(crate) struct Renaming {
    pub change: Change,
    /// The same letters where they may mean something else, and why, likeliest first. They are
    /// left alone.
    pub uncertain: Vec<(Location, Doubt)>,
    /// The files and links that name the skill and may not be changed.
    pub left: Vec<Rejection>,
}

struct Renamer<'a> {
    project: &'a Project,
    skill: &'a Skill,
    /// The skill and its mirrors.
    copies: Vec<Arc<Skill>>,
    /// The plugin's prefix, if the `name` field spells it out. It stays.
    prefix: &'a str,
    new_name: &'a str,
    /// The mention that the user asked to rename, which is certain for that reason.
    chosen: Option<(&'a Path, Span)>,
    moves: Vec<(PathBuf, PathBuf)>,
}

/// One file's share of a renaming.
struct Mentions {
    document: Document,
    edits: Vec<Edit>,
    uncertain: Vec<(Span, Doubt)>,
}

/// Stays in the checkout and the project that the path `from` is in. `chosen` is a range in that file.
pub(crate) fn rename(
    project: &Project,
    from: &Path,
    chosen: Option<Span>,
    skill: &Arc<Skill>,
    new_name: &str,
) -> Result<Renaming, String> {
    if let Some(problem) = spec::name_problem(new_name) {
        return Err(format!("`{new_name}` cannot be a skill's name: it {problem}"));
    }
    let (mut change, mut left) = (Change::around(project, from), Vec::new());
    let refuse = |rejection: Rejection| rejection.describe(&project.root);
    change.check_bounds(&project.files, &skill.path).map_err(refuse)?;
    let mut copies = copies_of(project, skill);
    copies.retain(|copy| change.check_bounds(&project.files, &copy.path).is_ok());
    let prefix = own_prefix(project, skill);
    let chosen = chosen.map(|span| (from, span));
    let mut renamer =
        Renamer { project, skill, copies, prefix, new_name, chosen, moves: Vec::new() };
    let searched = files::search(project);
    let moves = renamer.folder_moves(&searched.links);
    renamer.refuse_taken_name(&moves)?;
    renamer.refuse_harmful_name(&moves)?;
    ignore_files::follow(&project.files, &mut change, &moves);
    for (from, to) in moves {
        match change.move_to(&project.files, &from, &to) {
            Ok(()) => renamer.moves.push((from, to)),
            Err(why) if why.reason.is_out_of_bounds() => left.push(why),
            Err(why) => return Err(refuse(why)),
        }
    }
    for (link, target) in searched.links.iter().filter_map(|link| renamer.retargeted(link)) {
        left.extend(change.link(&project.files, &link, target).err());
    }

    let is_wanted = |_: &Path, text: &str| {
        renamer.old_names().iter().any(|name| text.contains(name))
            || text.contains("skill-lsp:menu")
    };
    let mut files =
        each_document(project, is_wanted, |document| vec![renamer.mentions_in(document.clone())]);
    let others = searched.files.par_iter().filter_map(|path| renamer.other_file(path));
    files.par_extend(others.map(|document| renamer.mentions_in(document)));
    renamer.regenerate_menus(&mut files)?;

    // Mentions in a file that has gone since the walk would be missed.
    let mut walked =
        project.index.files().iter().filter(|file| project.index.skill_at(&file.path).is_some());
    if let Some(gone) = walked.find(|file| !project.files.exists(&file.path)) {
        return Err(refuse(Reason::Stale.at(&gone.path)));
    }
    let mut unsure = Vec::new();
    for Mentions { document, edits, uncertain } in files {
        match change.edit(&project.files, &document.path, &document.source, edits) {
            Ok(()) => unsure.extend(
                uncertain.into_iter().map(|(span, why)| (Location::of(&document, span), why)),
            ),
            Err(why) if why.reason == Reason::Overlap || renamer.is_copy(&document.path) => {
                return Err(refuse(why));
            }
            Err(why) => left.push(why),
        }
    }
    unsure.sort_by_key(|&(_, doubt)| doubt);
    Ok(Renaming { change, uncertain: unsure, left })
}

/// The `acme:` of `name: acme:review` in the plugin `acme`.
fn own_prefix<'a>(project: &Project, skill: &'a Skill) -> &'a str {
    let plugin = project.plugin_of(skill.folder());
    let prefix = plugin.map(|plugin| project.plugin_name(&plugin) + ":");
    prefix
        .filter(|prefix| skill.name.starts_with(prefix))
        .map_or("", |prefix| &skill.name[..prefix.len()])
}

impl Renamer<'_> {
    fn is_copy(&self, path: &Path) -> bool {
        self.copies.iter().any(|copy| *copy.path == *path)
    }

    /// The longer one first, since it may hold the other.
    fn old_names(&self) -> Vec<&str> {
        let mut names = self.skill.names();
        names[0] = &names[0][self.prefix.len()..];
        names.retain(|name| !name.is_empty());
        names.sort_by_key(|name| Reverse(name.len()));
        names.dedup();
        names
    }

    fn is_own_folder(&self, folder: &Path) -> bool {
        let real = |folder: &Path| self.project.files.real_path(folder);
        self.copies.iter().any(|copy| real(copy.folder()) == real(folder))
    }

    /// The copies' folders, and those of the `links` to them that carry the name.
    fn folder_moves(&self, links: &[PathBuf]) -> Vec<(PathBuf, PathBuf)> {
        let files = &self.project.files;
        let is_alias = |folder: &&Path| {
            let leads_to = |copy: &Arc<Skill>| {
                files.real_path(&folder.join(SKILL_FILE)) == files.real_path(&copy.path)
            };
            self.skill.names().contains(&name_of(folder)) && self.copies.iter().any(leads_to)
        };
        let linked = links
            .iter()
            .map(|link| if link.ends_with(SKILL_FILE) { folder_of(link) } else { link });
        let mut seen = FxHashSet::default();
        self.copies
            .iter()
            .map(|copy| copy.folder())
            .chain(linked.filter(is_alias))
            .filter(|&folder| folder != self.project.root && name_of(folder) != self.new_name)
            .filter(|folder| seen.insert(files.real_path(folder_of(folder)).join(name_of(folder))))
            .map(|folder| (folder.to_owned(), folder.with_file_name(self.new_name)))
            .collect()
    }

    fn refuse_taken_name(&self, moves: &[(PathBuf, PathBuf)]) -> Result<(), String> {
        let (project, new_name) = (self.project, self.new_name);
        let skills = project
            .index
            .skills_named(new_name)
            .iter()
            .map(|other| other.path.as_path())
            .filter(|path| !self.is_copy(path));
        let folders = moves.iter().filter(|(from, to)| {
            (project.files.exists(to) || project.files.is_link(to))
                && project.files.real_path(from) != project.files.real_path(to)
        });
        match skills.chain(folders.map(|(_, to)| to.as_path())).next() {
            Some(owner) => Err(format!("`{new_name}` is taken by {}", project.show(owner))),
            None if self.skill.name[self.prefix.len()..] == *new_name && moves.is_empty() => {
                Err(format!("the skill is called `{new_name}` already"))
            }
            None => Ok(()),
        }
    }

    /// Refuses a valid name for which an agent would drop the skill, or lose a command of its own.
    fn refuse_harmful_name(&self, moves: &[(PathBuf, PathBuf)]) -> Result<(), String> {
        let new_name = self.new_name;
        let text = format!("---\nname: \"{new_name}\"\ndescription: Any.\n---\nAny.\n");
        let sample = Source::new(text, Encoding::Utf8);
        let moved = moves.iter().map(|(from, _)| from.join(SKILL_FILE));
        let paths = moved.chain([self.skill.path.to_path_buf()]);
        for role in paths.filter_map(|path| self.project.role(&path)) {
            let Loss { dropped, reason, .. } = Loss::of_skill(&sample, new_name, role.targets);
            if let Some(reason) = reason {
                return Err(format!(
                    "{} a skill called `{new_name}`: {reason}",
                    dropped.doing("drop")
                ));
            }
            let finders = role.searched_by().among(role.targets);
            if let Some(agent) = finders.whose(|it| (it.has_command)(new_name)).iter().next() {
                return Err(format!("`{new_name}` is taken by {agent}'s own `/{new_name}`"));
            }
        }
        Ok(())
    }

    fn moved(&self, path: &Path) -> PathBuf {
        super::moves::moved(&self.moves, path)
    }

    /// Where a link will be and what it will have to say, if that changes.
    fn retargeted(&self, link: &Path) -> Option<(PathBuf, PathBuf)> {
        let written = self.project.files.link_target(link)?;
        let (target, link) =
            (self.moved(&normalize(&folder_of(link).join(&written))), self.moved(link));
        let is_right = normalize(&folder_of(&link).join(&written)) == target;
        let new =
            if written.is_absolute() { target } else { relative(&target, folder_of(&link)).into() };
        (!is_right).then_some((link, new))
    }

    fn other_file(&self, path: &Path) -> Option<Document> {
        let names_it = |text: &str| {
            self.old_names().iter().any(|name| text.contains(name)) && !text.contains('\0')
        };
        if is_markdown(path) {
            return self.project.document_if(path, names_it);
        }
        let source = self.project.files.read(path).ok().filter(|source| names_it(source.text()))?;
        Some(Document::new(path, FileRole::plain(Kind::of_data(path), Targets::NONE), source))
    }

    /// Whether a different skill of this name lies at least as near to the file.
    fn has_rival(&self, name: &str, file: &Path) -> bool {
        let nearness = |is_copy: bool| {
            let skills = self
                .project
                .index
                .skills_named(name)
                .iter()
                .filter(|skill| self.is_copy(&skill.path) == is_copy);
            skills
                .map(|skill| skill.path.iter().zip(file).take_while(|(a, b)| a == b).count())
                .max()
        };
        nearness(false).is_some_and(|rival| Some(rival) >= nearness(true))
    }

    /// An ignored file may be a log or an installed copy, so only what agents read is edited.
    fn is_only_listed(&self, path: &Path) -> bool {
        let is_stranger = |folder: &Path| {
            self.skill.names().contains(&name_of(folder)) && !self.is_own_folder(folder)
        };
        let is_for_agents = |role: FileRole| !role.skill_folder.is_some_and(|it| is_stranger(&it));
        self.project.is_ignored(path)
            && !self.project.index.walk().has_file(path)
            && !self.project.role(path).is_some_and(is_for_agents)
    }

    fn mentions_in(&self, document: Document) -> Mentions {
        let (mut edits, mut uncertain) = (Vec::new(), Vec::new());
        let menus = Markers::find(&document).blocks;
        let own_name = document
            .field("name")
            .filter(|_| self.is_copy(&document.path) && self.skill.name != self.new_name);
        let declaration = own_name
            .map(|entry| entry.value.content_span(document.text()))
            .filter(|span| !span.is_empty());
        let declared = [self.prefix, self.new_name].concat();
        // YAML would take a bare `2024` or `true` for something other than a name.
        let is_bare = own_name.is_some_and(|entry| entry.value.style() == Some(Style::Plain));
        let needs_quotes = is_bare && Type::of_plain(&declared) != Type::Text;
        let declared = if needs_quotes { yaml::quote(&declared) } else { declared };
        edits.extend(declaration.map(|span| Edit::replace(span, declared)));
        let is_code = document.fields().is_none() && !document.kind().is_markdown();
        let is_only_listed = self.is_only_listed(&document.path);
        let mut taken = BTreeMap::new();
        for name in self.old_names().into_iter().filter(|&name| name != self.new_name) {
            let has_rival = self.has_rival(name, &document.path);
            for (span, mention) in mentions::of_skill(self.project, &document, self.skill, name) {
                if menus.iter().any(|menu| menu.span.contains(span.start))
                    || declaration.is_some_and(|declaration| declaration.meets(span))
                    || taken.range(..span.end).next_back().is_some_and(|(_, &end)| end > span.start)
                {
                    continue;
                }
                let is_chosen = self.chosen == Some((&document.path, span));
                match mention {
                    Mention::Uncertain(why) if !is_chosen => uncertain.push((span, why)),
                    Mention::Folder(_) if name != self.skill.folder_name() => {}
                    Mention::Folder(Some(folder)) if !self.is_own_folder(&folder) => {}
                    Mention::Declaration => uncertain.push((span, Doubt::OtherSkill)),
                    Mention::Name | Mention::Folder(None) if has_rival => {
                        uncertain.push((span, Doubt::OtherSkill));
                    }
                    // One word may be an identifier, even beside the word "skill".
                    Mention::Name if is_code && !name.contains('-') => {
                        uncertain.push((span, Doubt::Code));
                    }
                    _ if is_only_listed => uncertain.push((span, Doubt::Ignored)),
                    _ => {
                        taken.insert(span.start, span.end);
                        edits.push(Edit::replace(span, self.new_name));
                    }
                }
            }
        }
        // Code is full of words that happen to be a skill's name.
        if is_code {
            uncertain.retain(|&(span, doubt)| {
                doubt <= Doubt::OtherPrefix || document.text()[span].contains('-')
            });
        }
        Mentions { document, edits, uncertain }
    }

    /// A menu is sorted and shortened, so it is written anew rather than patched.
    fn regenerate_menus(&self, files: &mut [Mentions]) -> Result<(), String> {
        let edited: FxHashMap<PathBuf, Document> = files
            .iter()
            .filter(|file| file.document.kind() == Kind::Skill)
            .map(|Mentions { document, edits, .. }| {
                (
                    document.path.clone(),
                    Document::new(
                        &self.moved(&document.path),
                        document.role.clone(),
                        document.source.edited(edits).into(),
                    ),
                )
            })
            .collect();
        let renamed = |skill: Arc<Skill>| {
            let real = self
                .project
                .index
                .file(&skill.path)
                .and_then(|file| file.alias_of.as_deref())
                .unwrap_or(&skill.path);
            let path = self.moved(&skill.path);
            let unedited = || self.project.document(&skill.path).filter(|_| path != *skill.path);
            let Some(source) = edited
                .get(real)
                .map(|document| Arc::clone(&document.source))
                .or_else(|| unedited().map(|document| document.source))
            else {
                return skill;
            };
            let mut new = Skill::of(
                &self.project.files,
                &Document::new(&path, FileRole::plain(Kind::Skill, Targets::NONE), source),
            );
            new.manual_only = skill.manual_only;
            Arc::new(new)
        };
        for Mentions { document, edits, .. } in
            files.iter_mut().filter(|file| file.document.kind().holds_menus())
        {
            for block in Markers::find(document).blocks {
                edits.extend(block.with_skills(self.project, document, renamed).map_err(
                    |error| {
                        format!(
                            "the menu in {} cannot follow: {error}",
                            self.project.show(&document.path)
                        )
                    },
                )?);
            }
        }
        Ok(())
    }
}
