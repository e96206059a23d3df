//! Moves a section of an instruction file to where it is loaded only when it is needed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Destination, Moved, free_name, move_to, obstacles, section_of, topic_of};
use crate::agents::{Kind, SKILL_FILE, Target, Targets};
use crate::references::Form;
use crate::syntax::Span;
use crate::syntax::markdown::Heading;
use crate::vfs::paths::relative;
use crate::workspace::{Document, Project};

/// A section that names more places than this is about the whole project.
const MOST_PATTERNS: usize = 4;

/// To a new skill, in the folder that most of the file's readers search.
pub(crate) fn to_skill(
    project: &Project,
    document: &Document,
    heading: &Heading,
) -> Result<Moved, String> {
    let (readers, (_, body)) = (readers(document)?, section_of(project, document, heading)?);
    if let Some(obstacle) = obstacles::import(project, document, body) {
        return Err(obstacle);
    }
    let searching = |folder: &str| -> Targets {
        readers.iter().filter(|agent| agent.skill_folders().any(|own| own == folder)).collect()
    };
    let cwd = document.role.working_folder(project, &document.path);
    let folders: Vec<&str> = readers.iter().flat_map(Target::skill_folders).collect();
    let merit =
        |folder: &&str| (searching(folder).iter().count(), project.files.exists(&cwd.join(folder)));
    let folder = folders.into_iter().rev().max_by_key(merit).ok_or("its readers have no skills")?;
    if let Some(obstacle) = obstacles::new_expansion(document, searching(folder), body) {
        return Err(obstacle);
    }
    let is_free = |name: &str| {
        !project.index.has_name(name)
            && !Targets::ALL.have_command(name)
            && project.files.spelling(cwd, &cwd.join(folder).join(name)).is_none()
    };
    let name = free_name(&heading.title, is_free).ok_or("no name is free for the skill")?;
    let topic = topic_of(heading);
    let description = quoted(&format!(
        "This project's instructions on {topic}. Use when the task involves {topic}."
    ));
    // The model of an agent that lists only names needs a line that says when to read it.
    let describing = searching(folder).models().filter(|(_, it)| it.limits().lists_descriptions);
    let destination = Destination {
        path: cwd.join(folder).join(&name).join(SKILL_FILE),
        header: format!("---\nname: {}\ndescription: {description}\n---\n\n", plain(&name)),
        needs_pointer: describing.map(|(agent, _)| agent).collect::<Targets>() != readers,
    };
    move_to(project, document, heading, &destination)
}

/// To a rule that is loaded with the files that match `patterns`. With none, those that the
/// section names are taken.
pub(crate) fn to_rule(
    project: &Project,
    document: &Document,
    heading: &Heading,
    patterns: &[String],
) -> Result<Moved, String> {
    let (readers, (_, body)) = (readers(document)?, section_of(project, document, heading)?);
    if let Some(obstacle) = obstacles::import(project, document, body) {
        return Err(obstacle);
    }
    let rule = Kind::ALL.iter().find_map(|kind| {
        let globs = kind.facts().globs.filter(|it| kind.is_planned() && readers.has(it.agent))?;
        Some((globs, kind.home_folder()?))
    });
    let (globs, (folder, ending)) =
        rule.ok_or_else(|| format!("{} no scoped rules", readers.doing("load")))?;
    let cwd = document.role.working_folder(project, &document.path);
    let base = if globs.start_at_repository { &project.root } else { cwd };
    let patterns = if patterns.is_empty() {
        named_places(project, document, body, base)
    } else {
        patterns.into()
    };
    if patterns.is_empty() {
        return Err("it does not say which files it is about; give `--paths`".to_owned());
    }
    let path = |name: &str| base.join(folder).join(format!("{name}{ending}"));
    let name =
        free_name(&heading.title, |name| project.files.spelling(base, &path(name)).is_none());
    let destination = Destination {
        path: path(&name.ok_or("no name is free for the rule")?),
        header: format!("---\n{}: {}\n---\n\n", globs.key, quoted(&patterns.join(","))),
        needs_pointer: readers != globs.agent.into(),
    };
    let moved = move_to(project, document, heading, &destination)?;
    Ok(Moved { patterns, ..moved })
}

fn readers(document: &Document) -> Result<Targets, String> {
    Some(document.role.loaded_by.agents())
        .filter(|readers| !readers.is_empty())
        .ok_or_else(|| "no agent loads this file at start-up".to_owned())
}

/// A pattern for each folder below `base` that `body` names, or names a file in.
fn named_places(project: &Project, document: &Document, body: Span, base: &Path) -> Vec<String> {
    let references = document.file_references(project).iter();
    let named = references.filter(|to| to.exists && to.form != Form::Import);
    let folders: BTreeSet<PathBuf> = named
        .filter(|to| body.contains(to.span.start))
        .filter_map(|to| to.target.ancestors().find(|at| project.files.is_folder(at)))
        .filter(|folder| folder.starts_with(base) && *folder != base)
        .map(Path::to_owned)
        .collect();
    let outermost =
        folders.iter().filter(|it| !it.ancestors().skip(1).any(|up| folders.contains(up)));
    let ways: Vec<String> = outermost.map(|folder| relative(folder, base)).collect();
    let is_literal =
        |way: &String| !way.contains(['*', '?', '[', ']', '{', '}', ',', '!', '#', '\\']);
    let is_scope = ways.len() <= MOST_PATTERNS && ways.iter().all(is_literal);
    ways.iter().filter(|_| is_scope).map(|way| format!("{way}/**")).collect()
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
