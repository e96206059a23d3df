//! Moves a section of an instruction file to where it is loaded only when it is needed.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::{Destination, Moved, free_name, move_to, obstacles, scope, section_of, topic_of};
use crate::agents::{Kind, SKILL_FILE, Target, Targets};
use crate::change::Change;
use crate::menu;
use crate::syntax::markdown::Heading;
use crate::syntax::{Encoding, Source, Span};
use crate::vfs::FileKind;
use crate::vfs::paths::{folder_of, relative};
use crate::workspace::{Document, FileRole, Project};

/// Whether the front end can make a symbolic link. An editor cannot.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Links {
    Possible,
    Impossible,
}

/// To a new skill, in the folder that most of the file's readers search, or in the one that the
/// skills there are links to.
pub(crate) fn to_skill(
    project: &Project,
    document: &Document,
    heading: &Heading,
    links: Links,
) -> Result<Moved, String> {
    let (readers, body) = movable(project, document, heading)?;
    let (files, cwd) = (&project.files, document.role.working_folder(project, &document.path));
    let searching = |folder: &Path| -> Targets {
        let is_it = |own: &str| files.real_path(&cwd.join(own)) == files.real_path(folder);
        readers.iter().filter(|agent| agent.skill_folders().any(is_it)).collect()
    };
    let folders = readers.iter().flat_map(Target::skill_folders).map(|folder| cwd.join(folder));
    let merit = |folder: &PathBuf| (searching(folder).iter().count(), files.exists(folder));
    let searched = folders.collect::<Vec<_>>().into_iter().rev().max_by_key(merit);
    let searched = searched.ok_or("its readers have no skills")?;
    let home = linked_home(project, &searched).unwrap_or_else(|| searched.clone());
    let needs_link =
        links == Links::Possible && files.real_path(&searched) != files.real_path(&home);
    let finders =
        searching(&home).union(if needs_link { searching(&searched) } else { Targets::NONE });
    if let Some(obstacle) = obstacles::new_expansion(document, finders, body) {
        return Err(obstacle);
    }
    let is_free = |name: &str| {
        !project.index.has_name(name)
            && !Targets::ALL.have_command(name)
            && [&home, &searched].iter().all(|it| files.spelling(cwd, &it.join(name)).is_none())
    };
    let name = free_name(&in_ascii(&heading.title), is_free);
    let name = name.ok_or("no name is free for the skill")?;
    let topic = topic_of(heading);
    let description = quoted(&format!(
        "This project's instructions on {topic}. Use when the task involves {topic}."
    ));
    // The model of an agent that lists only names needs a line that says when to read it.
    let describing = finders.models().filter(|(_, it)| it.limits().lists_descriptions);
    let destination = Destination {
        path: home.join(&name).join(SKILL_FILE),
        header: format!("---\nname: {}\ndescription: {description}\n---\n\n", plain(&name)),
        needs_pointer: describing.map(|(agent, _)| agent).collect::<Targets>() != readers,
    };
    let change = Change::around(project, &document.path);
    let mut moved = move_to(project, document, heading, &destination, change)?;
    if needs_link {
        let target = relative(&files.real_path(&home).join(&name), &files.real_path(&searched));
        let linked = moved.change.link(files, &searched.join(&name), target.into());
        linked.map_err(|rejection| rejection.describe(&project.root))?;
    }
    let alias = needs_link || files.real_path(&searched) == files.real_path(&home);
    let alias = alias.then(|| searched.join(&name).join(SKILL_FILE));
    update_menus(project, &mut moved, &destination.header, alias)?;
    Ok(moved)
}

/// The folder of the project that `folder` is a link to, or that all the skills in it are links into.
fn linked_home(project: &Project, folder: &Path) -> Option<PathBuf> {
    let files = &project.files;
    let skills = files.entries(folder).into_iter().filter(|entry| entry.kind == FileKind::Folder);
    let mut homes: Vec<PathBuf> =
        skills.map(|it| folder_of(&files.real_path(&folder.join(it.name))).to_owned()).collect();
    homes.dedup();
    let home = if let [only] = &homes[..] { only.clone() } else { files.real_path(folder) };
    let home = project.root.join(home.strip_prefix(files.real_path(&project.root)).ok()?);
    let is_own =
        Change::around(project, folder).check_bounds(files, &home.join(SKILL_FILE)).is_ok();
    is_own.then_some(home)
}

/// Lists the new skill, which has this `header` and may be reached at `alias` too.
fn update_menus(
    project: &Project,
    moved: &mut Moved,
    header: &str,
    alias: Option<PathBuf>,
) -> Result<(), String> {
    let source = Arc::new(Source::new(header.to_owned(), Encoding::Utf8));
    let role = FileRole::plain(Kind::Skill, Targets::NONE);
    let paths = [moved.path.clone()].into_iter().chain(alias);
    let skill: Vec<_> = paths.map(|it| Document::new(&it, role.clone(), source.clone())).collect();
    let menus = menu::for_new_skill(project, &skill)
        .map_err(|error| format!("a menu cannot take the new skill: {error}"))?;
    for (Document { path, source, .. }, edits) in menus {
        moved.left.extend(moved.change.edit(&project.files, &path, &source, edits).err());
    }
    Ok(())
}

/// Some agents drop a skill with any other letters in its name.
fn in_ascii(title: &str) -> String {
    const SPELT_OUT: [(char, &str); 6] =
        [('ß', "ss"), ('æ', "ae"), ('œ', "oe"), ('ø', "o"), ('ł', "l"), ('đ', "d")];
    let spelt = SPELT_OUT.iter().fold(title.to_lowercase(), |it, &(c, to)| it.replace(c, to));
    spelt.nfkd().filter(char::is_ascii).collect()
}

/// To a rule that is loaded with the files that match `patterns`. With none, the folders that
/// the heading names are taken.
pub(crate) fn to_rule(
    project: &Project,
    document: &Document,
    heading: &Heading,
    patterns: &[String],
) -> Result<Moved, String> {
    let (readers, body) = movable(project, document, heading)?;
    let rule = Kind::ALL.iter().find_map(|kind| {
        let globs = kind.facts().globs.filter(|it| kind.is_planned() && readers.has(it.agent))?;
        Some((globs, kind.home_folder()?))
    });
    let (globs, (folder, ending)) =
        rule.ok_or_else(|| format!("{} no scoped rules", readers.doing("load")))?;
    let cwd = document.role.working_folder(project, &document.path);
    let base = if globs.start_at_repository { &project.root } else { cwd };
    let patterns = if patterns.is_empty() {
        scope::guess(project, document, heading, body, base)?
    } else {
        patterns.into()
    };
    let path = |name: &str| base.join(folder).join(format!("{name}{ending}"));
    let name =
        free_name(&heading.title, |name| project.files.spelling(base, &path(name)).is_none());
    let destination = Destination {
        path: path(&name.ok_or("no name is free for the rule")?),
        header: format!("---\n{}: {}\n---\n\n", globs.key, quoted(&patterns.join(","))),
        needs_pointer: readers != globs.agent.into(),
    };
    let change = Change::around(project, &document.path);
    let moved = move_to(project, document, heading, &destination, change)?;
    Ok(Moved { patterns, ..moved })
}

/// The file's readers and the section's text, or why the section can go nowhere.
pub(crate) fn movable(
    project: &Project,
    document: &Document,
    heading: &Heading,
) -> Result<(Targets, Span), String> {
    let (readers, (_, body)) = (readers(document)?, section_of(project, document, heading)?);
    obstacles::import(project, document, body).map_or(Ok((readers, body)), Err)
}

fn readers(document: &Document) -> Result<Targets, String> {
    Some(document.role.loaded_by.agents())
        .filter(|readers| !readers.is_empty())
        .ok_or_else(|| "no agent loads this file at start-up".to_owned())
}

/// A JSON string is a YAML string too. An agent ends the header at any `---`.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text.replace("---", "-")).to_string()
}

/// Quoted only where YAML would take it for something other than text.
fn plain(name: &str) -> String {
    let is_text = serde_yaml::from_str::<serde_yaml::Value>(name).is_ok_and(|it| it.is_string());
    if is_text { name.to_owned() } else { quoted(name) }
}
