//! A chart of each agent's start-up, all on one scale.

use super::{Page, bar, row};
use crate::agents::{Listed, LoadPlan};
use crate::cost::startup::entries;
use crate::syntax::text::counted;
use crate::tokens::Tokenizer;

/// Smaller instruction files share one bar.
const MAX_FILES: usize = 8;

/// A part of start-up. Its label is HTML.
struct Part {
    label: String,
    class: &'static str,
    tokens: usize,
}

impl Page<'_> {
    pub(super) fn charts(&self, plans: &[LoadPlan]) -> String {
        let startups = self.report.startups.iter().zip(plans);
        let charts: Vec<_> =
            startups.map(|(it, plan)| (it, plan, self.parts(plan, &it.tokenizer))).collect();
        let scale = charts.iter().flat_map(|(.., parts)| parts).map(|part| part.tokens).max();
        let mut html = String::new();
        for (startups, plan, parts) in &charts {
            let show = |tokens| startups.tokenizer.show(tokens);
            let assumption = if startups.with_library.is_some() {
                ", if the whole library is installed"
            } else {
                ""
            };
            let heading = format!(
                "<section><h3>{} <small>{}</small></h3>\n<p><b>{} tokens</b> on every turn{assumption}.</p>\n",
                plan.agent,
                plan.version,
                show(total(parts)),
            );
            let rows = parts.iter().map(|Part { label, class, tokens }| {
                row(label, &bar(&[(class, *tokens)], None, scale.unwrap_or(0)), &show(*tokens))
            });
            html.extend([heading].into_iter().chain(rows).chain(["</section>\n".to_owned()]));
        }
        html
    }

    fn parts(&self, plan: &LoadPlan, tokenizer: &Tokenizer) -> Vec<Part> {
        let files = plan.instructions.iter().map(|file| Part {
            label: self.link(&file.path, &self.viewpoint.show(&file.path)),
            class: "file",
            tokens: tokenizer.count(&file.text) + tokenizer.count(&file.pointer),
        });
        let mut parts: Vec<Part> = files.filter(|part| part.tokens > 0).collect();
        parts.sort_by_key(|part| std::cmp::Reverse(part.tokens));
        if parts.len() > MAX_FILES {
            let small = parts.split_off(MAX_FILES - 1);
            let label = counted(small.len(), "smaller file");
            parts.push(Part { label, class: "file", tokens: total(&small) });
        }
        let listing = |listed: &[Listed], noun| {
            let count = listed.iter().filter(|one| !one.entry.is_empty()).count();
            let (label, tokens) = (
                format!("The listing of {}", counted(count, noun)),
                tokenizer.count(&entries(listed)),
            );
            (count > 0).then_some(Part { label, class: "listing", tokens })
        };
        parts.extend(listing(&plan.listing.skills, "skill"));
        parts.extend(listing(&plan.subagents, "subagent"));
        parts
    }
}

fn total(parts: &[Part]) -> usize {
    parts.iter().map(|part| part.tokens).sum()
}
