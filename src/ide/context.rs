//! "Show What the Agent Sees": all that is sent and all that is lost, as a page of Markdown.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use crate::agents::{Delivery, Instruction, Listed, LoadPlan, LoadStatus, Model, Target};
use crate::cost::startup::entries;
use crate::cost::{Outcome, Row, Viewpoint};
use crate::syntax::text::{counted, escape_markdown, fenced, printable};
use crate::tokens::Tokenizer;
use crate::vfs::paths::{folder_of, is_within};

pub(crate) struct Page<'a> {
    pub text: String,
    /// The file behind each name and path in the text.
    pub files: BTreeMap<String, PathBuf>,
    /// Where the agent is started.
    pub folder: PathBuf,
    top: &'a Viewpoint<'a>,
    agent: Target,
    tokenizer: Tokenizer,
}

/// For an agent that is started in the folder of `from`, which may be any file or folder below `top`.
pub(crate) fn page<'a>(
    top: &'a Viewpoint<'a>,
    agent: Target,
    model: &dyn Model,
    from: &Path,
) -> Page<'a> {
    let project = top.project;
    let from = if is_within(from, top.folder) { from } else { top.folder };
    let (role, is_folder) = (project.role(from), project.files.is_folder(from));
    let cwd = match &role {
        Some(role) => role.working_folder(project, from),
        None if is_folder => from,
        None => folder_of(from),
    };
    let here = Viewpoint {
        folder: if is_within(cwd, top.folder) { cwd } else { top.folder },
        ..top.clone()
    };
    let mut plan = here.plan(agent, model);
    plan.add_unfound(project, top.folder);
    let tokenizer = project.config.tokenizer_for(agent);
    let mut page = Page {
        text: String::new(),
        files: BTreeMap::new(),
        folder: here.folder.to_owned(),
        top,
        agent,
        tokenizer,
    };
    page.start_up(&here, &plan);
    let is_source = role.is_none() && !is_folder;
    if let Some(later) = is_source.then(|| model.later(&top.environment(agent), from)).flatten() {
        let (file, tokens) = (page.path(from), page.tokenizer.show(later.tokens(&page.tokenizer)));
        _ = writeln!(
            page.text,
            "\n# When it reads {file}\n\nStarted in {}, it then gets {tokens} tokens more.",
            escape_markdown(&top.name())
        );
        page.listing("Skill listing", "skill", &later.skills, None);
        page.files(&later.instructions);
    }
    page
}

impl Page<'_> {
    fn start_up(&mut self, here: &Viewpoint<'_>, plan: &LoadPlan) {
        let is_root = here.folder == here.project.root;
        _ = writeln!(
            self.text,
            "# What {} {} sees{}\n\n{} tokens at start-up. {}",
            plan.agent,
            plan.version,
            if is_root { String::new() } else { format!(" in {}", escape_markdown(&here.name())) },
            self.tokenizer.show(plan.tokens(&self.tokenizer)),
            inert(&here.project.config.units(plan.agent.into()))
        );
        if !here.library.is_empty() {
            self.text.push_str("The project's library is shown as if it were installed.\n");
        }
        let with = if here.counts_home() { "included" } else { "left out" };
        _ = writeln!(self.text, "Your home folder is {with}.");
        for remark in plan.settings_remarks(|path| self.top.show(path)) {
            _ = writeln!(self.text, "\n{}", escape_markdown(&remark));
        }
        let copies = plan.copy_remarks(here.project, |path| self.top.show(path));
        let unused = plan.unused_remark(&self.tokenizer);
        for remark in plan.plugin_remarks().into_iter().chain(copies).chain(unused) {
            _ = writeln!(self.text, "\n{}", inert(&remark));
        }
        let budget = plan.budget_summary().map(|budget| match here.advice(plan) {
            Some(advice) => format!("Budget: {budget}.\n\n{}", inert(&advice)),
            None => format!("Budget: {budget}."),
        });
        self.listing("Skill listing", "skill", &plan.listing.skills, budget);
        self.listing("Subagents", "subagent", &plan.subagents, None);
        self.files(&plan.instructions);
    }

    fn listing(&mut self, title: &str, noun: &str, listed: &[Listed], budget: Option<String>) {
        let own = || listed.iter().filter(|one| one.path.is_some());
        if own().next().is_none() && budget.is_none() {
            return;
        }
        for one in own().filter(|one| one.status != LoadStatus::Shadowed) {
            self.files.extend(one.path.clone().map(|path| (one.name.clone(), path)));
        }
        let text = entries(listed);
        _ = writeln!(self.text, "\n## {title}: {} tokens\n", self.tokens(&text));
        if let Some(budget) = budget {
            _ = writeln!(self.text, "{budget}\n");
        }
        let shown: Vec<_> = text.lines().map(printable).collect();
        _ = writeln!(self.text, "{}", fenced(&shown.join("\n")));
        let outcome =
            |one: &Listed| Outcome { agent: self.agent, entry: one.clone(), if_installed: false };
        let rows = Row::all(self.top.project, own().map(outcome));
        let lost: Vec<&Listed> =
            rows.iter().map(Row::entry).filter(|it| it.status != LoadStatus::Whole).collect();
        if !lost.is_empty() {
            _ = writeln!(self.text, "\n## {} not listed whole\n", counted(lost.len(), noun));
        }
        for one in lost {
            let reason = inert(one.reason.as_deref().unwrap_or_default());
            _ = writeln!(
                self.text,
                "- {}: {}, {reason}",
                escape_markdown(&one.name),
                one.status.label()
            );
        }
    }

    fn files(&mut self, files: &[Instruction]) {
        for file in files {
            self.files.insert(self.top.show(&file.path), file.path.clone());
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
        escape_markdown(&self.top.show(path))
    }

    fn tokens(&self, text: &str) -> String {
        self.tokenizer.show(self.tokenizer.count(text))
    }
}

/// A sentence that keeps its code spans, and can hold no link or tag.
fn inert(sentence: &str) -> String {
    printable(sentence).replace('<', "&lt;").replace('[', "\\[")
}
