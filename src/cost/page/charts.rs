//! A chart of each agent's start-up, with its budgets drawn in.

use std::fmt::Write;

use super::{Page, escape};
use crate::agents::{Delivery, Listed, LoadPlan, Origin, Quirk};
use crate::cost::startup::entries;
use crate::cost::{Tokens, percent};
use crate::syntax::text::{counted, thousands};

/// Smaller instruction files share one bar.
const MAX_FILES: usize = 8;

/// A part of start-up. Its label is HTML.
struct Part {
    label: String,
    class: &'static str,
    tokens: Tokens,
}

impl Page<'_> {
    pub(super) fn charts(&self) -> String {
        let agents = self.report.startups.iter().map(|startups| startups.agent);
        let plans = agents.filter_map(|agent| Some(self.viewpoint.plan(agent, agent.model()?)));
        let charts: Vec<_> = plans.map(|plan| (self.parts(&plan), plan)).collect();
        let totals = charts.iter().map(|(parts, _)| total(parts).count);
        let scale = totals.chain(self.viewpoint.project.config.budgets.startup_tokens).max();
        charts.iter().map(|(parts, plan)| self.chart(plan, parts, scale.unwrap_or(0))).collect()
    }

    fn chart(&self, plan: &LoadPlan, parts: &[Part], scale: usize) -> String {
        let (tokenizer, total) = (&self.report.tokenizer, total(parts));
        let with_claude = plan.agent_tokenizer(self.viewpoint.project).name() != tokenizer.name();
        let mut html = format!(
            "<section><h3>{} <small>{}</small></h3>\n<p><b>{}</b> on every turn{}.</p>\n",
            plan.agent,
            plan.version,
            total.describe(tokenizer, with_claude),
            self.assumptions(plan)
        );
        for Part { label, class, tokens } in parts {
            let shown = tokenizer.show(tokens.count);
            html += &row(label, &bar(&[(class, tokens.count)], None, scale), &shown);
        }
        if let Some(limit) = self.viewpoint.project.config.budgets.startup_tokens {
            let all: Vec<_> = parts.iter().map(|part| (part.class, part.tokens.count)).collect();
            let shown = format!("{} of {}", tokenizer.show(total.count), thousands(limit));
            html += &row("Your start-up budget", &bar(&all, Some(limit), scale), &shown);
        }
        html.extend(self.instruction_budget(plan));
        html + &self.listing_budget(plan) + "</section>\n"
    }

    fn assumptions(&self, plan: &LoadPlan) -> &'static str {
        let files = plan.instructions.iter().filter(|file| file.is_sent()).map(|file| &file.source);
        let skills = plan.listing.skills.iter().chain(&plan.subagents).map(|one| &one.source);
        let has_personal = files.chain(skills).any(|source| *source == Origin::Home);
        match (has_personal, self.viewpoint.library.is_empty()) {
            (true, true) => ", with your home folder",
            (true, false) => ", with your home folder, if the whole library is installed",
            (false, false) => ", if the whole library is installed",
            (false, true) => "",
        }
    }

    fn parts(&self, plan: &LoadPlan) -> Vec<Part> {
        let tokens = |text: &str| Tokens::of(&self.report.tokenizer, text);
        let files = plan.instructions.iter().map(|file| Part {
            label: self.link(&file.path, &self.viewpoint.show(&file.path)),
            class: "file",
            tokens: tokens(&file.text) + tokens(&file.pointer),
        });
        let mut parts: Vec<Part> = files.filter(|part| part.tokens.count > 0).collect();
        parts.sort_by_key(|part| std::cmp::Reverse(part.tokens.count));
        if parts.len() > MAX_FILES {
            let small = parts.split_off(MAX_FILES - 1);
            let label = counted(small.len(), "smaller file");
            parts.push(Part { label, class: "file", tokens: total(&small) });
        }
        let listing = |listed: &[Listed], noun| {
            let count = listed.iter().filter(|one| !one.entry.is_empty()).count();
            let label = format!("{} listed", counted(count, noun));
            (count > 0).then(|| Part { label, class: "listing", tokens: tokens(&entries(listed)) })
        };
        parts.extend(listing(&plan.listing.skills, "skill"));
        parts.extend(listing(&plan.subagents, "subagent"));
        parts
    }

    fn instruction_budget(&self, plan: &LoadPlan) -> Option<String> {
        let model =
            plan.agent.model().filter(|_| plan.agent.has(Quirk::InstructionsShareBudget))?;
        let limit = model.configured(&self.viewpoint.environment(plan.agent)).instruction_bytes?;
        let competing = plan.instructions.iter().filter(|file| {
            file.source == Origin::Project && !matches!(file.delivery, Delivery::Skipped(..))
        });
        let sizes = competing.filter_map(|file| self.viewpoint.project.files.size(&file.path).ok());
        let wanted = usize::try_from(sizes.sum::<u64>()).ok().filter(|&bytes| bytes > 0)?;
        let parts = [("file", wanted.min(limit)), ("lost", wanted.saturating_sub(limit))];
        let shown = format!("{} of {}", thousands(wanted), thousands(limit));
        Some(row(
            "Instruction budget, in bytes",
            &bar(&parts, Some(limit), wanted.max(limit)),
            &shown,
        ))
    }

    fn listing_budget(&self, plan: &LoadPlan) -> String {
        let has_skills = plan.listing.skills.iter().any(|skill| !skill.entry.is_empty());
        let Some(budget) = plan.listing.budget.filter(|_| has_skills) else { return String::new() };
        let parts = [
            ("builtin", budget.builtin),
            ("listing", budget.used.saturating_sub(budget.builtin)),
            ("lost", budget.wanted.saturating_sub(budget.used)),
        ];
        let mut html = row(
            &format!("Listing budget, in {}", budget.unit),
            &bar(&parts, Some(budget.limit), budget.wanted.max(budget.limit)),
            &format!("{} of {}", thousands(budget.wanted), thousands(budget.limit)),
        );
        if let Some(advice) = self.viewpoint.advice(plan, &self.report.tokenizer) {
            let skills = plan.listing.skills.iter();
            let crowded = skills.filter(|skill| skill.over_budget && skill.path.is_some()).count();
            let advice = escape(&advice);
            let code = |(index, part)| {
                if index % 2 == 1 { format!("<code>{part}</code>") } else { String::from(part) }
            };
            let advice: String = advice.split('`').enumerate().map(code).collect();
            let crowded = counted(crowded, "description");
            _ = writeln!(html, "<p class=\"advice\"><b>No room for {crowded}.</b> {advice}</p>");
        }
        html
    }
}

fn total(parts: &[Part]) -> Tokens {
    parts.iter().map(|part| part.tokens).sum()
}

fn row(label: &str, bar: &str, figure: &str) -> String {
    format!("<div class=\"row\"><span>{label}</span>{bar}<span>{figure}</span></div>\n")
}

/// Parts in a row, by their class, with a mark at `limit`. The full width is `scale`.
fn bar(parts: &[(&str, usize)], limit: Option<usize>, scale: usize) -> String {
    let mut html = "<div class=\"bar\">".to_owned();
    for &(class, size) in parts.iter().filter(|&&(_, size)| size > 0) {
        _ = write!(html, "<i class=\"{class}\" style=\"width:{:.2}%\"></i>", percent(size, scale));
    }
    if let Some(limit) = limit {
        _ = write!(html, "<u style=\"left:{:.2}%\"></u>", percent(limit, scale));
    }
    html + "</div>"
}
