//! How full each budget is. The bars are in shares of their budget, since the units differ.

use std::fmt::Write;

use super::{Page, bar, escape, row};
use crate::agents::{Delivery, LoadPlan, Origin, Quirk};
use crate::syntax::text::{counted, thousands};

const LEGEND: &str = "<p class=\"legend\"><span><i class=\"builtin\"></i>Built-in skills</span> \
    <span><i class=\"lost\"></i>Does not fit</span> <span><u></u>Budget</span></p>\n";

struct Gauge {
    label: String,
    /// Each with its class.
    parts: Vec<(&'static str, usize)>,
    limit: usize,
    unit: String,
    /// As HTML.
    advice: Option<String>,
}

impl Page<'_> {
    pub(super) fn budgets(&self, plans: &[LoadPlan]) -> String {
        let of_plan = |plan| {
            [self.own_budget(plan), self.instruction_budget(plan), self.listing_budget(plan)]
        };
        let gauges: Vec<Gauge> = plans.iter().flat_map(of_plan).flatten().collect();
        let Some(widest) = gauges.iter().map(|it| it.share(it.wanted()).max(1000)).max() else {
            return String::new();
        };
        let mut html = "<h2>Budgets</h2>\n<div class=\"budgets\">\n".to_owned();
        for gauge in &gauges {
            let parts: Vec<_> =
                gauge.parts.iter().map(|&(class, size)| (class, gauge.share(size))).collect();
            let figure = format!(
                "{} of {} {}",
                thousands(gauge.wanted()),
                thousands(gauge.limit),
                gauge.unit
            );
            html += &row(&gauge.label, &bar(&parts, Some(1000), widest), &escape(&figure));
            if let Some(advice) = &gauge.advice {
                _ = writeln!(html, "<p class=\"advice\">{advice}</p>");
            }
        }
        html + "</div>\n" + LEGEND
    }

    fn own_budget(&self, plan: &LoadPlan) -> Option<Gauge> {
        let limit = self.viewpoint.project.config.budgets.startup_tokens?;
        let (tokenizer, label) =
            (&self.report.tokenizer, format!("{}: your start-up budget", plan.agent));
        Some(Gauge::filled(label, plan.tokens(tokenizer), limit, tokenizer.unit()))
    }

    fn instruction_budget(&self, plan: &LoadPlan) -> Option<Gauge> {
        let model =
            plan.agent.model().filter(|_| plan.agent.has(Quirk::InstructionsShareBudget))?;
        let limit = model.configured(&self.viewpoint.environment(plan.agent)).instruction_bytes?;
        let competing = plan.instructions.iter().filter(|file| {
            file.source == Origin::Project && !matches!(file.delivery, Delivery::Skipped(..))
        });
        let sizes = competing.filter_map(|file| self.viewpoint.project.files.size(&file.path).ok());
        let wanted = usize::try_from(sizes.sum::<u64>()).ok().filter(|&bytes| bytes > 0)?;
        Some(Gauge::filled(format!("{}: instructions", plan.agent), wanted, limit, "bytes".into()))
    }

    fn listing_budget(&self, plan: &LoadPlan) -> Option<Gauge> {
        let skills = || plan.listing.skills.iter();
        let budget = plan.listing.budget.filter(|_| skills().any(|it| !it.entry.is_empty()))?;
        let advice = self.viewpoint.advice(plan).map(|advice| {
            let crowded =
                skills().filter(|skill| skill.over_budget && skill.path.is_some()).count();
            let code = |(index, part)| {
                if index % 2 == 1 { format!("<code>{part}</code>") } else { String::from(part) }
            };
            let advice: String = escape(&advice).split('`').enumerate().map(code).collect();
            format!("<b>No room for {}.</b> {advice}", counted(crowded, "description"))
        });
        Some(Gauge {
            label: format!("{}: skill listing", plan.agent),
            parts: vec![
                ("builtin", budget.builtin),
                ("listing", budget.used.saturating_sub(budget.builtin)),
                ("lost", budget.wanted.saturating_sub(budget.used)),
            ],
            limit: budget.limit,
            unit: budget.unit.to_owned(),
            advice,
        })
    }
}

impl Gauge {
    fn filled(label: String, wanted: usize, limit: usize, unit: String) -> Gauge {
        let parts = vec![("file", wanted.min(limit)), ("lost", wanted.saturating_sub(limit))];
        Gauge { label, parts, limit, unit, advice: None }
    }

    fn wanted(&self) -> usize {
        self.parts.iter().map(|&(_, size)| size).sum()
    }

    /// In thousandths of the budget.
    fn share(&self, size: usize) -> usize {
        size.saturating_mul(1000).div_ceil(self.limit.max(1))
    }
}
