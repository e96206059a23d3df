//! What files cost in tokens, on every turn and on demand.

mod advice;
mod comparison;
mod folders;
mod page;
mod plugins;
mod rows;
pub(crate) mod startup;
pub(crate) mod tools;
mod viewpoint;
mod waste;

use std::collections::BTreeMap;
use std::iter::Sum;
use std::ops::Add;
use std::path::{Path, PathBuf};

use rayon::iter::Either;
use rayon::prelude::*;

pub(crate) use comparison::{Comparison, Difference, Parts, StartupChange};
pub(crate) use folders::{Counter, Startups, working_folders};
pub(crate) use page::page;
pub(crate) use plugins::PluginCost;
pub(crate) use rows::{Outcome, Row};
pub(crate) use viewpoint::{Machine, Viewpoint};

use crate::agents::{Origin, Quirk, Sending, Target, Targets, is_agent_folder};
use crate::menu::{self, Options};
use crate::references::Form;
use crate::syntax::text::{one_line, thousands};
use crate::tokens::Tokenizer;
use crate::vfs::paths::{folder_of, is_markdown, name_of, relative};
use crate::workspace::{AgentFile, Document, FileRole, Kind, Project, Skill};

/// A count in the configured tokenizer, with the estimate for current Claude models.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Tokens {
    pub count: usize,
    pub claude: usize,
}

#[derive(Debug, Clone)]
pub(crate) struct FileCost {
    pub name: String,
    pub path: PathBuf,
    pub kind: Kind,
    /// Paid on every turn: a skill's line in the listing, or a whole instruction file.
    pub always: Tokens,
    /// Paid when it is used: the whole file.
    pub on_demand: Tokens,
    /// The bundled text that a skill refers to.
    pub resources: usize,
}

/// Which tokens an agent's start-up is counted in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unit {
    /// The agent's own, unless a tokenizer was chosen. This is what people are shown.
    Own,
    /// The same for every agent. Budgets and JSON have this.
    Configured,
}

pub(crate) struct Report {
    pub tokenizer: Tokenizer,
    /// Whether Claude Code is a target and the tokenizer is not Claude's already.
    pub shows_claude: bool,
    /// The topmost folder that agents are started in.
    pub folder: PathBuf,
    pub startups: Vec<Startups>,
    pub plugins: Vec<PluginCost>,
    /// The most expensive first.
    pub skills: Vec<FileCost>,
    /// Instruction files, rules, commands and subagents.
    pub others: Vec<FileCost>,
    /// The whole block that `menu` prints.
    pub menu: Tokens,
    pub unreadable: Vec<(PathBuf, std::io::Error)>,
}

impl Unit {
    fn tokenizer(self, project: &Project, agent: Target) -> Tokenizer {
        match self {
            Unit::Own => project.config.tokenizer_for(agent),
            Unit::Configured => project.config.tokenizer.clone(),
        }
    }
}

impl Tokens {
    pub(crate) fn of(tokenizer: &Tokenizer, text: &str) -> Tokens {
        let count = tokenizer.count(text);
        Tokens { count, claude: tokenizer.claude_estimate(text, count) }
    }

    /// `2,340 tokens`, or `2,340 tokens (Claude ≈3,790)`.
    pub(crate) fn describe(self, tokenizer: &Tokenizer, with_claude: bool) -> String {
        let count = format!(
            "{} token{}",
            tokenizer.show(self.count),
            if self.count == 1 { "" } else { "s" }
        );
        if with_claude { format!("{count} (Claude ≈{})", thousands(self.claude)) } else { count }
    }

    /// `2,340`, or `2,340 (Claude ≈3,790)`.
    pub(crate) fn show(self, tokenizer: &Tokenizer, with_claude: bool) -> String {
        let count = tokenizer.show(self.count);
        if with_claude { format!("{count} (Claude ≈{})", thousands(self.claude)) } else { count }
    }
}

impl Add for Tokens {
    type Output = Tokens;

    fn add(self, other: Tokens) -> Tokens {
        Tokens { count: self.count + other.count, claude: self.claude + other.claude }
    }
}

impl Sum for Tokens {
    fn sum<I: Iterator<Item = Tokens>>(tokens: I) -> Tokens {
        tokens.fold(Tokens::default(), Add::add)
    }
}

impl FileCost {
    /// Without `resources`. `None` for a file whose text is not sent for its own sake.
    pub(crate) fn of(project: &Project, document: &Document) -> Option<FileCost> {
        let tokens = |text: &str| Tokens::of(&project.config.tokenizer, text);
        let (kind, whole) =
            (document.kind(), is_sent(&document.role).then(|| tokens(document.text()))?);
        let skill = (kind == Kind::Skill).then(|| Skill::of(&project.files, document));
        let line = match (&skill, kind.facts().sending) {
            (Some(skill), _) => Some(skill.listing_line()),
            (None, Sending::Listed) => {
                let stem = document.path.file_stem()?.to_string_lossy();
                let description = one_line(document.field_text("description").unwrap_or_default());
                Some(format!("- {}: {description}", document.field_text("name").unwrap_or(&stem)))
            }
            (None, _) => None,
        };
        let (always, on_demand) = match (line.map(|line| tokens(&line)), is_always_loaded(document))
        {
            (Some(line), true) => (line + whole, whole),
            (None, true) => (whole, Tokens::default()),
            (line, false) => (line.unwrap_or_default(), whole),
        };
        let name = skill.map_or_else(|| project.show(&document.path), |skill| skill.name);
        Some(FileCost { name, path: document.path.clone(), kind, always, on_demand, resources: 0 })
    }
}

impl Report {
    /// The cost of the indexed files, and of the others that agents load from `folder` or the home
    /// folder. The menu is the one that a file in `folder` would get. Agents are started in `top`.
    pub(crate) fn new(top: &Viewpoint<'_>, folder: &Path, agents: Targets, unit: Unit) -> Report {
        let project = top.project;
        let is_whole_folder = project.index.walk().roots.iter().any(|root| root == folder);
        let measure = |file: &AgentFile| {
            let document = match project.any_document(&file.path) {
                Ok(document) => document,
                Err(error) => return Some(Either::Right((file.path.to_path_buf(), error))),
            };
            let cost = FileCost::of(project, &document)?;
            Some(Either::Left(FileCost { resources: resources(project, &document), ..cost }))
        };
        let files = project
            .index
            .files()
            .par_iter()
            .filter(|file| file.alias_of.is_none() && is_sent(&file.role));
        let (mut costs, unreadable): (Vec<FileCost>, _) = files.filter_map(measure).collect();
        if is_whole_folder {
            costs.extend(unindexed(top, folder, agents));
        }
        let size = |cost: &FileCost| cost.on_demand.count.max(cost.always.count);
        costs.sort_by(|a, b| size(b).cmp(&size(a)).then_with(|| a.path.cmp(&b.path)));
        let (skills, others) = costs.into_iter().partition(|cost| cost.kind == Kind::Skill);
        let tokenizer = project.config.tokenizer.clone();
        let plain = || {
            let skills: Vec<_> = project.index.skills().cloned().collect();
            menu::render_skills(project, folder, &Options::default(), &skills).ok()
        };
        let stored =
            is_whole_folder.then(|| menu::preview(project, folder, &Options::default()).ok());
        let block = stored.flatten().or_else(plain).unwrap_or_default();
        Report {
            folder: top.folder.to_owned(),
            startups: Startups::of_each(top, agents, unit),
            plugins: PluginCost::all(project, top.folder, agents, unit),
            shows_claude: project.targets().any_with(Quirk::CountsLikeClaude)
                && tokenizer.is_exact(),
            unreadable,
            menu: Tokens::of(&tokenizer, &(block + "\n")),
            tokenizer,
            skills,
            others,
        }
    }

    /// This report with the start-up of a user who installs the whole library.
    pub(crate) fn with_library(mut self, top: &Viewpoint<'_>) -> Report {
        Startups::install_library(&mut self.startups, top);
        self
    }

    /// Each folder by its way from `root`, with each agent's start-up there as it is shown.
    pub(crate) fn folder_rows(&self, root: &Path) -> Vec<(String, Vec<String>)> {
        let each = |tokens: &dyn Fn(&Startups) -> Option<usize>| {
            self.startups.iter().map(|it| it.tokenizer.show(tokens(it).unwrap_or(0))).collect()
        };
        let name = |at: &Path| if at == root { "The root".to_owned() } else { relative(at, root) };
        let folders = folders::folders_of(&self.startups).into_iter();
        let rows = folders.map(|at| (name(at), each(&|startups| startups.at(at))));
        let installed = self.startups.iter().any(|startups| startups.with_library.is_some());
        let installed = installed.then(|| {
            let tokens = each(&|startups| startups.with_library.or(startups.at(&self.folder)));
            ("With the whole library installed".to_owned(), tokens)
        });
        rows.chain(installed).collect()
    }

    pub(crate) fn agents(&self) -> Targets {
        self.startups.iter().map(|startups| startups.agent).collect()
    }

    /// Which tokens the tables for people have.
    pub(crate) fn units(&self, project: &Project) -> String {
        let is_own = |it: &&Startups| it.tokenizer.name() != self.tokenizer.name();
        match self.startups.iter().find(is_own) {
            Some(Startups { agent, tokenizer, .. }) => format!(
                "Start-up in {agent} is in {}, and all else in {}.",
                tokenizer.unit(),
                self.tokenizer.unit()
            ),
            None => project.config.units(Targets::NONE),
        }
    }

    /// Every SKILL.md, loaded up front.
    pub(crate) fn preload(&self) -> Tokens {
        self.skills.iter().map(|skill| skill.on_demand).sum()
    }

    pub(crate) fn listing(&self) -> Tokens {
        self.skills.iter().map(|skill| skill.always).sum()
    }

    /// The menu and the skill of median size.
    pub(crate) fn menu_and_one_skill(&self) -> Tokens {
        self.menu
            + self
                .skills
                .get(self.skills.len() / 2)
                .map(|skill| skill.on_demand)
                .unwrap_or_default()
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = &FileCost> {
        self.skills.iter().chain(&self.others)
    }

    pub(crate) fn show(&self, tokens: Tokens) -> String {
        tokens.show(&self.tokenizer, self.shows_claude)
    }
}

/// The agents that matter to a project: its modelled targets, or the usual ones if it has none.
pub(crate) fn agents(project: &Project) -> Targets {
    // The index has no file that git ignores, and an agent reads it all the same.
    let has_ignored_files = |agent: &Target| {
        let profile = agent.profile();
        let names = profile.folder.iter().chain(profile.instruction_files);
        names
            .map(|name| project.root.join(name))
            .any(|it| project.files.exists(&it) && project.is_ignored(&it))
    };
    let unindexed: Targets = project.agents().iter().filter(has_ignored_files).collect();
    Some(project.targets().union(unindexed).among(Targets::MODELLED))
        .filter(|agents| !agents.is_empty())
        .unwrap_or_else(Targets::assumed)
}

/// Nobody starts an agent inside its own folder, such as `.claude/skills`.
pub(crate) fn working_folder(folder: &Path) -> &Path {
    let skill_folders = || Targets::ALL.iter().flat_map(Target::skill_folders);
    let skills = folder.ancestors().find(|at| skill_folders().any(|own| at.ends_with(own)));
    let own = skills.map(folder_of).or(is_agent_folder(name_of(folder)).then_some(folder));
    own.map_or(folder, folder_of)
}

/// `part` as a percentage of `whole`.
#[expect(clippy::cast_precision_loss, reason = "counts are far below 2^52")]
pub(crate) fn percent(part: usize, whole: usize) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

/// Whether the whole file is sent on every turn.
pub(crate) fn is_always_loaded(document: &Document) -> bool {
    match document.kind().facts().sending {
        _ if !document.role.loaded_by.is_empty() => true,
        Sending::AlwaysIf(applies) => document.fields().is_some_and(applies),
        _ => false,
    }
}

/// What agents load and the index lacks, because git ignores it or it lies in the home folder.
fn unindexed(top: &Viewpoint<'_>, folder: &Path, agents: Targets) -> Vec<FileCost> {
    let (project, bare) = (top.project, top.bare_in(top.folder));
    let mut loaded: BTreeMap<PathBuf, (PathBuf, FileRole)> = BTreeMap::new();
    for (agent, model) in agents.models() {
        let plan = bare.plan(agent, model);
        let entries =
            plan.listing.skills.iter().chain(&plan.subagents).filter(|it| it.status.is_loaded());
        let entries = entries.filter_map(|one| {
            let kind = Kind::of_invocable(one.path.as_ref()?);
            Some((one.path.as_ref()?, &one.source, FileRole::plain(kind, agent.into())))
        });
        let sent = FileRole {
            loaded_by: agent.into(),
            ..FileRole::plain(Kind::Instructions, agent.into())
        };
        let files = plan.instructions.iter().filter(|it| it.is_sent());
        for (path, source, role) in
            entries.chain(files.map(|it| (&it.path, &it.source, sent.clone())))
        {
            let is_asked = path.starts_with(folder) || *source != Origin::Project;
            let real = project.files.real_path(path);
            let is_known = |path: &Path| {
                project.index.file(path).is_some() || project.is_excluded(path, false)
            };
            if is_asked && is_markdown(path) && !is_known(path) && !is_known(&real) {
                loaded.entry(real).or_insert((path.clone(), role));
            }
        }
    }
    let cost = |(path, role): (PathBuf, FileRole)| {
        let document = Document::new(&path, role, project.files.read(&path).ok()?);
        Some(FileCost {
            resources: resources(project, &document),
            ..FileCost::of(project, &document)?
        })
    };
    loaded.into_values().filter_map(cost).collect()
}

fn is_sent(role: &FileRole) -> bool {
    !matches!(role.kind.facts().sending, Sending::Never) || !role.loaded_by.is_empty()
}

fn resources(project: &Project, document: &Document) -> usize {
    if document.kind() != Kind::Skill || project.files.nodes(document.folder()).len() == 1 {
        return 0;
    }
    let references = document.file_references(project).iter();
    let references = references.filter(|to| to.exists && to.form != Form::Import);
    let mut bundled: Vec<&Path> = references.map(|to| to.target.as_path()).collect();
    bundled.retain(|path| {
        path.starts_with(document.folder()) && *path != document.path && project.files.is_file(path)
    });
    bundled.sort_unstable();
    bundled.dedup();
    bundled.into_iter().filter_map(|path| project.tokens_of(path)).sum()
}
