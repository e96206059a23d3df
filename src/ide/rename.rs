//! Renames a skill and everything that certainly means it.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::mirrors::copies_of;
use super::{Location, distinct_files, each_document};
use crate::agents::{Targets, spec};
use crate::change::{Change, Reason, Rejection};
use crate::menu::Markers;
use crate::references::mentions::{self, Doubt, Mention};
use crate::syntax::{Edit, Span};
use crate::vfs::paths::normalize;
use crate::vfs::paths::{folder_of, has_extension, is_markdown, name_of, relative};
use crate::vfs::{FileKind, SharedPath};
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
    moves: Vec<(PathBuf, PathBuf)>,
}

/// One file's share of a renaming.
struct Mentions {
    document: Document,
    edits: Vec<Edit>,
    uncertain: Vec<(Span, Doubt)>,
}

/// Stays in the checkout and the project that the path `from` is in.
pub(crate) fn rename(
    project: &Project,
    from: &Path,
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
    let mut renamer = Renamer { project, skill, copies, prefix, new_name, moves: Vec::new() };
    renamer.moves = renamer.folder_moves();
    renamer.refuse_taken_name()?;
    renamer.moves.retain(|(from, to)| {
        change.move_to(&project.files, from, to).map_err(|why| left.push(why)).is_ok()
    });
    for (link, target) in renamer.retargeted_links() {
        left.extend(change.relink(&project.files, &link, target).err());
    }

    let is_wanted = |_: &Path, text: &str| {
        renamer.old_names().iter().any(|name| text.contains(name))
            || text.contains("skill-lsp:menu")
    };
    let mut files =
        each_document(project, is_wanted, |document| vec![renamer.mentions_in(document.clone())]);
    let others = other_files(project);
    files.par_extend(
        others
            .par_iter()
            .filter_map(|path| renamer.other_file(path))
            .map(|document| renamer.mentions_in(document)),
    );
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

/// Data, scripts, and the personal files of agents, which git ignores.
fn other_files(project: &Project) -> Vec<PathBuf> {
    const SCRIPTS: [&str; 14] = [
        "sh", "bash", "zsh", "ps1", "py", "js", "mjs", "cjs", "ts", "mts", "rb", "toml", "txt",
        "tmpl",
    ];
    let walk = project.index.walk();
    let links: FxHashSet<&Path> = walk.links.iter().map(SharedPath::as_path).collect();
    let in_folder = |folder: &SharedPath| {
        let entries = project
            .files
            .entries(folder)
            .into_iter()
            .filter(|entry| entry.kind == FileKind::File && !entry.is_link);
        let is_wanted = |path: &PathBuf| {
            if matches!(
                name_of(path),
                "CLAUDE.local.md" | "AGENTS.override.md" | "settings.local.json"
            ) {
                return project.is_ignored(path);
            }
            (has_extension(path, &SCRIPTS) || path.extension().is_none())
                && !project.is_ignored(path)
                && !name_of(path).starts_with(".git")
        };
        entries.map(|entry| folder.join(entry.name)).filter(is_wanted).collect::<Vec<_>>()
    };
    let folders =
        walk.folders.iter().filter(|folder| !folder.ancestors().any(|part| links.contains(part)));
    let mut files = distinct_files(project, |path| has_extension(path, &["json", "yaml", "yml"]));
    files.extend(folders.flat_map(in_folder));
    files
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

    /// The copies' folders, and those of the links to them that carry the name.
    fn folder_moves(&self) -> Vec<(PathBuf, PathBuf)> {
        let aliases = self
            .project
            .index
            .files()
            .iter()
            .filter(|file| file.alias_of.as_ref().is_some_and(|primary| self.is_copy(primary)));
        let aliases = aliases
            .filter(|file| {
                [folder_of(&file.path), &file.path]
                    .iter()
                    .any(|path| self.project.files.is_link(path))
            })
            .map(|file| folder_of(&file.path));
        let mut folders: Vec<&Path> = self
            .copies
            .iter()
            .map(|copy| copy.folder())
            .chain(aliases.filter(|folder| self.skill.names().contains(&name_of(folder))))
            .collect();
        folders.retain(|&folder| folder != self.project.root && name_of(folder) != self.new_name);
        let mut seen = rustc_hash::FxHashSet::default();
        folders.retain(|folder| {
            seen.insert(self.project.files.real_path(folder_of(folder)).join(name_of(folder)))
        });
        folders
            .into_iter()
            .map(|folder| (folder.to_owned(), folder.with_file_name(self.new_name)))
            .collect()
    }

    fn refuse_taken_name(&self) -> Result<(), String> {
        let (project, new_name) = (self.project, self.new_name);
        let skills = project
            .index
            .skills_named(new_name)
            .iter()
            .map(|other| other.path.as_path())
            .filter(|path| !self.is_copy(path));
        let folders = self.moves.iter().filter(|(from, to)| {
            (project.files.exists(to) || project.files.is_link(to))
                && project.files.real_path(from) != project.files.real_path(to)
        });
        match skills.chain(folders.map(|(_, to)| to.as_path())).next() {
            Some(owner) => Err(format!("`{new_name}` is taken by {}", project.show(owner))),
            None if self.skill.name[self.prefix.len()..] == *new_name && self.moves.is_empty() => {
                Err(format!("the skill is called `{new_name}` already"))
            }
            None => Ok(()),
        }
    }

    fn moved(&self, path: &Path) -> PathBuf {
        super::moves::moved(&self.moves, path)
    }

    fn retargeted_links(&self) -> Vec<(PathBuf, PathBuf)> {
        let retargeted = |link: &SharedPath| {
            let written = self.project.files.link_target(link)?;
            let (target, link) =
                (self.moved(&normalize(&folder_of(link).join(&written))), self.moved(link));
            let is_right = normalize(&folder_of(&link).join(&written)) == target;
            let new = if written.is_absolute() {
                target
            } else {
                relative(&target, folder_of(&link)).into()
            };
            (!is_right).then_some((link, new))
        };
        self.project.index.walk().links.iter().filter_map(retargeted).collect()
    }

    fn other_file(&self, path: &Path) -> Option<Document> {
        let names_it = |text: &str| {
            self.old_names().iter().any(|name| text.contains(name)) && !text.contains('\0')
        };
        if is_markdown(path) {
            return self.project.document_if(path, names_it);
        }
        let source = self.project.files.read(path).ok().filter(|source| names_it(source.text()))?;
        // As JSON, a script is a file with neither fields nor prose.
        let kind = if has_extension(path, &["yaml", "yml"]) {
            Kind::CodexPolicy
        } else {
            Kind::ClaudeSettings
        };
        Some(Document::new(path, FileRole::plain(kind, Targets::NONE), source))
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
        edits.extend(declaration.map(|span| Edit::replace(span, declared)));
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
                let is_ours = |folder: &Path| {
                    let real = |folder: &Path| self.project.files.real_path(folder);
                    self.copies.iter().any(|copy| real(copy.folder()) == real(folder))
                };
                match mention {
                    Mention::Uncertain(why) => uncertain.push((span, why)),
                    Mention::Folder(_) if name != self.skill.folder_name() => {}
                    Mention::Folder(Some(folder)) if !is_ours(&folder) => {}
                    Mention::Declaration => uncertain.push((span, Doubt::OtherSkill)),
                    Mention::Name | Mention::Folder(None) if has_rival => {
                        uncertain.push((span, Doubt::OtherSkill));
                    }
                    Mention::Name | Mention::Qualified | Mention::Folder(_) => {
                        taken.insert(span.start, span.end);
                        edits.push(Edit::replace(span, self.new_name));
                    }
                }
            }
        }
        // Code is full of words that happen to be a skill's name.
        if document.fields().is_none() && !document.kind().is_markdown() {
            uncertain.retain(|&(_, doubt)| doubt <= Doubt::OtherPrefix);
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
