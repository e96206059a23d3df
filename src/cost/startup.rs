//! What a load plan costs, and how it reads.

use std::borrow::Cow;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::agents::installer;
use crate::agents::{
    Environment, Instruction, InvalidSettings, Later, Listed, LoadPlan, LoadStatus, Model, Target,
};
use crate::menu::Line;
use crate::syntax::text::{listed, some_of, thousands};
use crate::tokens::Tokenizer;
use crate::vfs::paths::is_within;
use crate::workspace::{Document, FileRole, Kind, Project};

/// A menu that repeats descriptions which the agent lists by itself.
pub(crate) struct PaidTwice {
    pub path: PathBuf,
    pub skills: usize,
    pub tokens: usize,
}

impl LoadPlan {
    /// With `library` as if installed. It is the same wherever the project is checked out.
    pub(crate) fn in_folder(
        project: &Project,
        agent: Target,
        model: &dyn Model,
        folder: &Path,
        library: &[PathBuf],
    ) -> LoadPlan {
        let environment = Environment { library, ..project.environment(agent, folder) };
        let mut plan = LoadPlan::new(agent, model, &environment);
        hide_location(project, &mut plan.listing.skills);
        plan
    }

    /// What `folder` publishes: its manifests, and the skills outside every agent's own folders.
    pub(crate) fn library(project: &Project, folder: &Path) -> Vec<PathBuf> {
        let published = project.index.files().iter().filter(|file| {
            let (role, kind) = (&file.role, file.role.kind);
            (kind == Kind::Skill || kind.facts().is_manifest)
                && role.installed_in.is_none()
                && file.alias_of.is_none()
        });
        published
            .map(|file| file.path.to_path_buf())
            .filter(|path| path.starts_with(folder))
            .collect()
    }

    /// Adds the skills under `folder` that the agent never came across, with the reason.
    pub(crate) fn add_unfound(&mut self, project: &Project, folder: &Path) {
        let real = |path: &Path| project.files.real_path(path);
        let seen: FxHashSet<PathBuf> = self
            .listing
            .skills
            .iter()
            .filter_map(|skill| skill.path.as_deref().map(real))
            .collect();
        let folders = listed(self.agent.skill_folders(), "and");
        let inside =
            project.index.of_kind(Kind::Skill).filter(|file| is_within(&file.path, folder));
        for file in inside.filter(|file| !seen.contains(&real(&file.path))) {
            let Some(skill) = project.index.skill_at(&file.path) else { continue };
            let reason = match file.role.miss(project, self.agent, &file.path) {
                _ if self.agent == installer::TARGET => {
                    installer::miss(&project.files, folder, &self.listing, &file.path)
                        .cause
                        .to_owned()
                }
                Some(miss) => miss,
                None if file.role.searched_by().has(self.agent) => {
                    "its folder is not searched from here".to_owned()
                }
                None if self.plugins.iter().any(|plugin| file.path.starts_with(&plugin.root)) => {
                    "its plugin does not load it from there".to_owned()
                }
                None => format!("{} looks only in {folders}", self.agent),
            };
            self.listing.skills.push(Listed::unlisted(
                skill.name.clone(),
                &file.path,
                LoadStatus::NotFound,
                reason,
            ));
        }
    }

    /// All that is paid for on every turn.
    pub(crate) fn texts(&self) -> impl Iterator<Item = Cow<'_, str>> {
        let files = self.instructions.iter().flat_map(|file| [&file.text, &file.pointer]);
        let listings = [entries(&self.listing.skills), entries(&self.subagents)];
        files.map(Cow::from).chain(listings.map(Cow::from))
    }

    pub(crate) fn tokens(&self, tokenizer: &Tokenizer) -> usize {
        self.texts().map(|text| tokenizer.count(&text)).sum()
    }

    pub(crate) fn paid_twice(&self, project: &Project, tokenizer: &Tokenizer) -> Vec<PaidTwice> {
        let described = self.listing.skills.iter().filter(|skill| !skill.description.is_empty());
        let names: FxHashSet<&str> =
            described.map(|skill| skill.name.rsplit(':').next().unwrap_or_default()).collect();
        let repeated = |file: &Instruction| {
            let role = FileRole::plain(Kind::Instructions, self.agent.into());
            let document = Document::new(&file.path, role, project.files.read(&file.path).ok()?);
            let lines = Line::all_in(&document);
            let lines: Vec<&str> = lines
                .filter(|line| names.contains(line.name))
                .map(|line| &document.text()[line.span])
                .collect();
            let tokens = tokenizer.count(&lines.join("\n"));
            (!lines.is_empty()).then(|| PaidTwice {
                path: file.path.clone(),
                skills: lines.len(),
                tokens,
            })
        };
        self.instructions.iter().filter(|file| file.is_sent()).filter_map(repeated).collect()
    }

    /// `6,900 of 30,000 characters, …`, if the agent has a budget.
    pub(crate) fn budget_summary(&self) -> Option<String> {
        let budget = self.listing.budget?;
        let [used, limit, builtin, wanted] =
            [budget.used, budget.limit, budget.builtin, budget.wanted].map(thousands);
        let over = if budget.wanted > budget.used {
            format!("; the whole listing would take {wanted}")
        } else {
            String::new()
        };
        Some(format!(
            "{used} of {limit} {}, of which built-in skills take {builtin}{over}",
            budget.unit
        ))
    }

    /// A sentence on each settings file that the agent skips or refuses.
    pub(crate) fn settings_remarks(&self, show: impl Fn(&Path) -> String) -> Vec<String> {
        let remark = |InvalidSettings { path, problem, effect }: &InvalidSettings| {
            format!("{} is invalid ({problem}), so {} {effect}.", show(path), self.agent)
        };
        self.invalid_settings.iter().map(remark).collect()
    }

    /// A sentence on each plugin that does not load, and one on what plugins add uncounted.
    pub(crate) fn plugin_remarks(&self) -> Vec<String> {
        let refused = self.plugins.iter().filter_map(|plugin| {
            Some(format!("`{}` does not load: {}.", plugin.name, plugin.refusal.as_ref()?))
        });
        let running = self
            .plugins
            .iter()
            .filter(|plugin| plugin.refusal.is_none() && !plugin.not_counted.is_empty());
        let names: Vec<String> = running.map(|plugin| format!("`{}`", plugin.name)).collect();
        let uncounted = (!names.is_empty()).then(|| {
            format!("What the hooks and MCP servers of {} add is not counted.", some_of(&names, 5))
        });
        refused.chain(uncounted).collect()
    }
}

impl Later {
    pub(crate) fn tokens(&self, tokenizer: &Tokenizer) -> usize {
        file_tokens(&self.instructions, tokenizer) + tokenizer.count(&entries(&self.skills))
    }
}

/// Some agents list each skill's absolute path, whose tokens would differ from machine to machine.
pub(super) fn hide_location(project: &Project, skills: &mut [Listed]) {
    let root = format!("{}{MAIN_SEPARATOR}", project.root.display());
    for skill in skills {
        if let Some((before, rest)) = skill.entry.rsplit_once(&root) {
            skill.entry = format!("{before}/project/{}", rest.replace(MAIN_SEPARATOR, "/"));
        }
    }
}

/// The lines of a listing. The agent's own entries are known only by their size.
pub(crate) fn entries(listed: &[Listed]) -> String {
    let entries = listed.iter().map(|one| one.entry.as_str()).filter(|entry| !entry.is_empty());
    entries.collect::<Vec<_>>().join("\n")
}

fn file_tokens(files: &[Instruction], tokenizer: &Tokenizer) -> usize {
    files.iter().map(|file| tokenizer.count(&file.text) + tokenizer.count(&file.pointer)).sum()
}
