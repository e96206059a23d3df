//! "Show What the Agent Sees": all that is sent and all that is lost, as a page of Markdown.

use std::fmt::Write;
use std::path::Path;

use crate::agents::{Delivery, Environment, Fate, Instruction, Listed, LoadPlan, Model, Target};
use crate::cost::startup::entries;
use crate::syntax::text::{counted, escape_markdown, fenced, printable};
use crate::tokens::Tokenizer;
use crate::vfs::paths::{folder_of, is_within};
use crate::workspace::Project;

/// For an agent that is started in the folder of `from`, which may be any file or folder. Nothing
/// of this machine counts, and the project's library is taken as installed.
pub fn page(project: &Project, agent: Target, model: &dyn Model, from: &Path) -> String {
    let from = if is_within(from, &project.root) { from } else { &project.root };
    let (place, is_folder) = (project.place(from), project.files.is_folder(from));
    let cwd = match &place {
        Some(place) => place.working_folder(project, from),
        None if is_folder => from,
        None => folder_of(from),
    };
    let library = LoadPlan::library(project, &project.root);
    let environment = |cwd| Environment { library: &library, ..project.environment(agent, cwd) };
    let mut plan = LoadPlan::new(agent, model, &environment(cwd));
    plan.add_unfound(project);
    let mut page = Page { project, tokenizer: plan.agent_tokenizer(project), text: String::new() };
    page.start_up(&plan, cwd);
    let is_source = place.is_none() && !is_folder;
    if let Some(later) = is_source.then(|| model.later(&environment(&project.root), from)).flatten()
    {
        let (file, tokens) = (page.path(from), page.tokenizer.show(later.tokens(&page.tokenizer)));
        _ = writeln!(
            page.text,
            "\n# When it reads {file}\n\nStarted in the project's root, it then gets {tokens} tokens more."
        );
        page.listing("Skill listing", "skill", &later.skills, None);
        page.files(&later.instructions);
    }
    page.text
}

impl LoadPlan {
    pub fn to_markdown(&self, project: &Project) -> String {
        let mut page =
            Page { project, tokenizer: self.agent_tokenizer(project), text: String::new() };
        page.start_up(self, &project.root);
        page.text
    }
}

struct Page<'a> {
    project: &'a Project,
    tokenizer: Tokenizer,
    text: String,
}

impl Page<'_> {
    fn start_up(&mut self, plan: &LoadPlan, cwd: &Path) {
        let (project, tokenizer) = (self.project, &self.tokenizer);
        let folder =
            if cwd == project.root { String::new() } else { format!(" in {}", self.path(cwd)) };
        _ = writeln!(
            self.text,
            "# What {} {} sees{folder}\n\n{} tokens at start-up, counted with {}.",
            plan.agent,
            plan.version,
            tokenizer.show(plan.tokens(tokenizer)),
            tokenizer.name()
        );
        if !LoadPlan::library(project, &project.root).is_empty() {
            self.text.push_str("The project's library is shown as if it were installed.\n");
        }
        for remark in plan.settings_remarks(|path| project.show(path)) {
            _ = writeln!(self.text, "\n{}", escape_markdown(&remark));
        }
        for remark in plan.plugin_remarks() {
            _ = writeln!(self.text, "\n{}", inert(&remark));
        }
        self.listing("Skill listing", "skill", &plan.listing.skills, plan.budget_summary());
        self.listing("Subagents", "subagent", &plan.subagents, None);
        self.files(&plan.instructions);
    }

    fn listing(&mut self, title: &str, noun: &str, listed: &[Listed], budget: Option<String>) {
        let own = || listed.iter().filter(|one| one.path.is_some());
        if own().next().is_none() && budget.is_none() {
            return;
        }
        let text = entries(listed);
        _ = writeln!(self.text, "\n## {title}: {} tokens\n", self.tokens(&text));
        if let Some(budget) = budget {
            _ = writeln!(self.text, "Budget: {budget}.\n");
        }
        let shown: Vec<_> = text.lines().map(printable).collect();
        _ = writeln!(self.text, "{}", fenced(&shown.join("\n")));
        let lost: Vec<&Listed> = own().filter(|one| one.fate != Fate::Whole).collect();
        if !lost.is_empty() {
            _ = writeln!(self.text, "\n## {} not listed whole\n", counted(lost.len(), noun));
        }
        for one in lost {
            let reason = inert(one.reason.as_deref().unwrap_or_default());
            _ = writeln!(
                self.text,
                "- {}: {}, {reason}",
                escape_markdown(&one.name),
                one.fate.label()
            );
        }
    }

    fn files(&mut self, files: &[Instruction]) {
        for file in files {
            let (state, content) = match &file.delivery {
                Delivery::Skipped(_, reason) => {
                    ("not loaded".to_owned(), format!("Not loaded, because {}.", inert(reason)))
                }
                Delivery::Cut(kept) => {
                    (format!("cut after {}", counted(*kept, "byte")), fenced(&file.text))
                }
                Delivery::Whole => {
                    (format!("{} tokens", self.tokens(&file.text)), fenced(&file.text))
                }
            };
            _ = writeln!(self.text, "\n## {}: {state}\n\n{content}", self.path(&file.path));
        }
    }

    fn path(&self, path: &Path) -> String {
        escape_markdown(&self.project.show(path))
    }

    fn tokens(&self, text: &str) -> String {
        self.tokenizer.show(self.tokenizer.count(text))
    }
}

/// A sentence that keeps its code spans, and can hold no link or tag.
fn inert(sentence: &str) -> String {
    printable(sentence).replace('<', "&lt;").replace('[', "\\[")
}
