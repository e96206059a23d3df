//! Writes a block. An unchanged library always gives the same bytes.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::summary::{gist, inert, shorten};
use super::{Loader, MenuError, Options};
use crate::agents::{Environment, LoadStatus, Model, SKILL_FILE, Target, Targets};
use crate::syntax::text::one_line;
use crate::vfs::paths::normalize;
use crate::vfs::paths::{folder_of, name_of, relative, with_slashes};
use crate::workspace::{Project, Skill};

const END_MARKER: &str = "<!-- skill-lsp:menu:end -->";
const SUMMARY_LENGTH: usize = 100;
pub(super) const NAME_SLOT: &str = "<name>";

/// The block for an instruction file in `folder`, with `\n` between its lines.
pub(crate) fn render(
    project: &Project,
    folder: &Path,
    options: &Options,
) -> Result<String, MenuError> {
    render_skills(project, folder, options, &listed_skills(project, folder, options)?)
}

pub(super) fn listed_skills(
    project: &Project,
    folder: &Path,
    options: &Options,
) -> Result<Vec<Arc<Skill>>, MenuError> {
    let source = source_of(folder, options);
    if !project.files.exists(&source) {
        return Err(MenuError::FolderAbsent(options.skills.clone().unwrap_or_default()));
    }
    Ok(undescribed(project, folder, options, project.skills_under(&source)))
}

/// The folder whose skills a block in `folder` lists.
pub(super) fn source_of(folder: &Path, options: &Options) -> PathBuf {
    options.skills.as_ref().map_or_else(|| folder.to_owned(), |skills| resolve(folder, skills))
}

/// Those of `skills` that the option `undescribed-by` leaves in.
pub(super) fn undescribed(
    project: &Project,
    folder: &Path,
    options: &Options,
    mut skills: Vec<Arc<Skill>>,
) -> Vec<Arc<Skill>> {
    let agents = options.undescribed_by.unwrap_or(Targets::NONE).models();
    let described: Vec<_> =
        agents.map(|(agent, model)| described(project, folder, options, agent, model)).collect();
    let is_known = |skill: &Skill, (paths, texts): &Described| {
        paths.contains(&project.files.real_path(&skill.path))
            || texts.contains(&(skill.folder_name().to_owned(), skill.description.clone()))
    };
    skills.retain(|skill| described.is_empty() || !described.iter().all(|by| is_known(skill, by)));
    skills
}

/// Real paths, and for the sake of mirrors each folder's name with its description.
type Described = (FxHashSet<PathBuf>, FxHashSet<(String, String)>);

/// The skills that `agent` describes by itself, or that its settings hide on purpose.
fn described(
    project: &Project,
    folder: &Path,
    options: &Options,
    agent: Target,
    model: &dyn Model,
) -> Described {
    let is_personal = options.skills.as_ref().is_some_and(|skills| skills.starts_with('~'));
    let home = std::env::home_dir().filter(|_| is_personal);
    let environment = Environment { home: home.as_deref(), ..project.environment(agent, folder) };
    let skills = model.skills(&environment).skills.into_iter();
    let known =
        skills.filter(|skill| !skill.description.is_empty() || skill.status == LoadStatus::Hidden);
    let keys = known.filter_map(|skill| {
        let path = skill.path?;
        let text = (name_of(folder_of(&path)).to_owned(), one_line(&skill.description));
        Some((project.files.real_path(&path), text))
    });
    keys.unzip()
}

pub(crate) fn render_skills(
    project: &Project,
    folder: &Path,
    options: &Options,
    skills: &[Arc<Skill>],
) -> Result<String, MenuError> {
    let groups = group(folder, options, skills);
    let write = |length| write(options, &groups, length);
    let Some(limit) = options.max_tokens else { return Ok(write(usize::MAX)) };
    let tokens = |length| project.config.tokenizer.count(&(write(length) + "\n"));
    if tokens(usize::MAX) <= limit {
        return Ok(write(usize::MAX));
    }
    let lengths: Vec<usize> = (0..=SUMMARY_LENGTH).collect();
    match lengths.partition_point(|&length| tokens(length) <= limit) {
        0 => Err(MenuError::NamesDoNotFit { needed: tokens(0), limit }),
        fitting => Ok(write(fitting - 1)),
    }
}

/// A path as the menu writes it: from the block's folder, or from `~`.
pub(super) fn resolve(folder: &Path, path: &str) -> PathBuf {
    let from_home = path.strip_prefix("~/").or((path == "~").then_some(""));
    let home = from_home.and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    normalize(&home.unwrap_or_else(|| folder.join(path)))
}

/// Whether a line is one of those that a block has around its lists.
pub(super) fn is_frame(line: &str) -> bool {
    line == "## Skills"
        || line.starts_with("When a task matches one, ") && line.ends_with(" first.")
        || line.starts_with('`') && line.ends_with("SKILL.md`:")
}

struct Entry {
    name: String,
    summary: String,
    /// Whether the author wrote the summary for the menu, so that only `max-tokens` cuts it.
    is_authored: bool,
    explicit_path: Option<String>,
}

/// The entries under each path pattern.
fn group(folder: &Path, options: &Options, skills: &[Arc<Skill>]) -> BTreeMap<String, Vec<Entry>> {
    let shown = |path: &Path| match &options.skills {
        Some(source) if source.starts_with('~') || Path::new(source).is_absolute() => {
            let below = relative(path, &resolve(folder, source));
            format!("{}/{below}", source.trim_end_matches('/'))
        }
        _ => relative(path, folder),
    };
    let mut skills: Vec<(&Skill, String)> = skills
        .iter()
        .filter(|skill| !skill.manual_only)
        .map(|skill| (&**skill, shown(&skill.path)))
        .collect();
    // Of mirrored copies, the one outside any agent's own folder stays.
    skills.sort_by(|(a, a_path), (b, b_path)| {
        (&a.name, &a.description, a_path.starts_with('.'), a_path).cmp(&(
            &b.name,
            &b.description,
            b_path.starts_with('.'),
            b_path,
        ))
    });
    skills.dedup_by(|(a, _), (b, _)| a.name == b.name && a.description == b.description);
    let mut groups: BTreeMap<String, Vec<Entry>> = BTreeMap::new();
    for (skill, path) in skills {
        let path = path
            .replace(|c: char| c == '`' || c.is_control(), "?")
            .replace("<!--", "?")
            .replace(" @", " ?");
        let name = inert(&skill.name);
        let has_root = skill.folder() != folder;
        let root = if has_root { folder_of(folder_of(Path::new(&path))) } else { Path::new("") };
        let pattern = with_slashes(&root.join(NAME_SLOT).join(SKILL_FILE));
        let has_paths = options.loader != Some(Loader::Mcp);
        let explicit_path =
            Some(path).filter(|path| has_paths && pattern.replace(NAME_SLOT, &name) != *path);
        let summary = skill.short_description.clone().unwrap_or_else(|| gist(&skill.description));
        let entry =
            Entry { name, summary, is_authored: skill.short_description.is_some(), explicit_path };
        groups
            .entry(if has_paths && has_root { pattern } else { String::new() })
            .or_default()
            .push(entry);
    }
    groups
}

fn write(options: &Options, groups: &BTreeMap<String, Vec<Entry>>, length: usize) -> String {
    let mut block = options.marker() + "\n";
    if groups.is_empty() && options.undescribed_by.is_some_and(|agents| !agents.is_empty()) {
        return block + END_MARKER;
    }
    block += "## Skills\n";
    let only_pattern =
        groups.keys().next().filter(|pattern| groups.len() == 1 && !pattern.is_empty());
    _ = match (options.loader, only_pattern) {
        _ if groups.is_empty() => Ok(()),
        (Some(Loader::Mcp), _) => writeln!(
            block,
            "\nWhen a task matches one, call `load_skill_on_demand` with its name first."
        ),
        (_, Some(pattern)) => writeln!(block, "\nWhen a task matches one, read `{pattern}` first."),
        (_, None) => writeln!(block, "\nWhen a task matches one, read its file first."),
    };
    for (pattern, entries) in groups {
        if only_pattern.is_none() && !pattern.is_empty() {
            _ = writeln!(block, "\n`{pattern}`:");
        }
        block.push('\n');
        for entry in entries {
            let summary = shorten(
                &entry.summary,
                if entry.is_authored { length } else { length.min(SUMMARY_LENGTH) },
            );
            _ = write!(
                block,
                "- {}{}{}",
                entry.name,
                if summary.is_empty() { "" } else { ": " },
                inert(summary)
            );
            _ = match &entry.explicit_path {
                Some(path) => writeln!(block, " (`{path}`)"),
                None => writeln!(block),
            };
        }
    }
    block + END_MARKER
}
