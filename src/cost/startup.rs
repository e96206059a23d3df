//! What a load plan costs, and how it reads.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::agents::{
    Delivery, Environment, Fate, Instruction, InvalidSettings, Listed, LoadPlan, Model, Quirk,
    Target,
};
use crate::menu::Line;
use crate::syntax::text::{counted, escape_markdown, fenced, listed, printable, thousands};
use crate::tokens::Tokenizer;
use crate::workspace::{Document, Kind, Place, Project};

/// A menu that repeats descriptions which the agent lists by itself.
pub struct PaidTwice {
    pub path: PathBuf,
    pub skills: usize,
    pub tokens: usize,
}

impl LoadPlan {
    /// In the project's root, with its library as if installed, and nothing from this machine.
    pub fn of_project(project: &Project, agent: Target, model: &dyn Model) -> LoadPlan {
        let library = LoadPlan::library(project, &project.root);
        LoadPlan::new(
            agent,
            model,
            &Environment { library: &library, ..project.environment(agent, &project.root) },
        )
    }

    /// The skills under `folder` that lie outside every agent's own folders.
    pub fn library(project: &Project, folder: &Path) -> Vec<PathBuf> {
        let skills =
            project.index.of_kind(Kind::Skill).filter(|file| file.place.installed_in.is_none());
        skills.map(|file| file.path.clone()).filter(|path| path.starts_with(folder)).collect()
    }

    /// Adds the project's skills that the agent never came across, with the reason.
    pub fn add_unfound(&mut self, project: &Project) {
        let real = |path: &Path| project.files.real_path(path);
        let seen: FxHashSet<PathBuf> = self
            .listing
            .skills
            .iter()
            .filter_map(|skill| skill.path.as_deref().map(real))
            .collect();
        let folders = listed(self.agent.skill_folders(), "and");
        for file in
            project.index.of_kind(Kind::Skill).filter(|file| !seen.contains(&real(&file.path)))
        {
            let Some(skill) = &file.skill else { continue };
            let reason = match file.place.miss(project, self.agent, &file.path) {
                Some(miss) => miss,
                None if file.place.searched_by().has(self.agent) => {
                    "its folder is not searched from here".to_owned()
                }
                None => format!("{} looks only in {folders}", self.agent),
            };
            self.listing.skills.push(Listed::unlisted(
                skill.name.clone(),
                &file.path,
                Fate::NotFound,
                reason,
            ));
        }
    }

    /// The project's and the user's entries. The agent's own are known only by their size.
    pub fn listing_text(&self) -> String {
        let entries = self
            .listing
            .skills
            .iter()
            .map(|skill| skill.entry.as_str())
            .filter(|entry| !entry.is_empty());
        entries.collect::<Vec<_>>().join("\n")
    }

    pub fn instruction_tokens(&self, tokenizer: &Tokenizer) -> usize {
        self.instructions.iter().map(|file| tokenizer.count(&file.text)).sum()
    }

    pub fn tokens(&self, tokenizer: &Tokenizer) -> usize {
        self.instruction_tokens(tokenizer) + tokenizer.count(&self.listing_text())
    }

    pub fn paid_twice(&self, project: &Project, tokenizer: &Tokenizer) -> Vec<PaidTwice> {
        let described = self.listing.skills.iter().filter(|skill| !skill.description.is_empty());
        let names: FxHashSet<&str> =
            described.map(|skill| skill.name.rsplit(':').next().unwrap_or_default()).collect();
        let repeated = |file: &Instruction| {
            let place = Place::plain(Kind::Instructions, self.agent.into());
            let document = Document::new(&file.path, place, project.files.read(&file.path).ok()?);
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
    pub fn budget_summary(&self) -> Option<String> {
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

    /// A sentence on each settings file that does not parse.
    pub fn settings_remarks(&self, show: impl Fn(&Path) -> String) -> Vec<String> {
        let remark = |InvalidSettings { path, problem, effect }: &InvalidSettings| {
            format!("{} is invalid ({problem}), so {} {effect}.", show(path), self.agent)
        };
        self.invalid_settings.iter().map(remark).collect()
    }

    /// All that is sent and all that is lost, as a page to read in an editor.
    pub fn to_markdown(&self, project: &Project) -> String {
        let tokenizer = self.agent_tokenizer(project);
        let plain = |text: &str| escape_markdown(text);
        let tokens = |text: &str| tokenizer.show(tokenizer.count(text));
        let mut page = format!("# What {} {} sees\n\n", self.agent, self.version);
        _ = writeln!(
            page,
            "{} tokens at start-up, counted with {}.",
            tokenizer.show(self.tokens(&tokenizer)),
            tokenizer.name()
        );
        if !LoadPlan::library(project, &project.root).is_empty() {
            page.push_str("The project's library is shown as if it were installed.\n");
        }
        for remark in self.settings_remarks(|path| project.show(path)) {
            _ = writeln!(page, "\n{}", plain(&remark));
        }
        let listing = self.listing_text();
        let shown: Vec<_> = listing.lines().map(printable).collect();
        _ = writeln!(page, "\n## Skill listing: {} tokens\n", tokens(&listing));
        if let Some(budget) = self.budget_summary() {
            _ = writeln!(page, "Budget: {budget}.\n");
        }
        _ = writeln!(page, "{}", fenced(&shown.join("\n")));
        let lost: Vec<&Listed> = self
            .listing
            .skills
            .iter()
            .filter(|skill| skill.path.is_some() && skill.fate != Fate::Whole)
            .collect();
        if !lost.is_empty() {
            _ = writeln!(page, "\n## {} not listed whole\n", counted(lost.len(), "skill"));
        }
        for skill in lost {
            let reason = printable(skill.reason.as_deref().unwrap_or_default())
                .replace('<', "&lt;")
                .replace('[', "\\[");
            _ = writeln!(page, "- {}: {}, {reason}", plain(&skill.name), skill.fate.label());
        }
        for file in &self.instructions {
            let path = plain(&project.show(&file.path));
            _ = match &file.delivery {
                Delivery::Skipped(_, reason) => {
                    writeln!(page, "\n## {path}: not loaded\n\nNot loaded, because {reason}.")
                }
                Delivery::Cut(kept) => writeln!(
                    page,
                    "\n## {path}: cut after {}\n\n{}",
                    counted(*kept, "byte"),
                    fenced(&file.text)
                ),
                Delivery::Whole => writeln!(
                    page,
                    "\n## {path}: {} tokens\n\n{}",
                    tokens(&file.text),
                    fenced(&file.text)
                ),
            };
        }
        page
    }

    /// The configured tokenizer, except that Claude Code gets Claude's unless one was chosen.
    pub fn agent_tokenizer(&self, project: &Project) -> Tokenizer {
        match &project.config.tokenizer {
            Tokenizer::O200k if self.agent.has(Quirk::CountsLikeClaude) => Tokenizer::Claude,
            configured => configured.clone(),
        }
    }
}
