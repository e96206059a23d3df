//! The cost report as one page that needs no script and no other file.

use std::fmt::Write;

use super::treemap::{Rectangle, layout};
use super::{FileCost, Report, Tokens, percent};
use crate::agents::LoadPlan;
use crate::agents::{Fate, Targets};
use crate::syntax::text::{counted, printable};
use crate::vfs::paths::name_of;
use crate::workspace::{Kind, Project};

/// The map's proportions, which the style sheet keeps.
const MAP: Rectangle = Rectangle { x: 0.0, y: 0.0, width: 100.0, height: 50.0 };
/// Smaller files share one tile.
const MAX_TILES: usize = 150;

pub fn page(project: &Project, report: &Report) -> String {
    let always: Tokens = report.files().map(|file| file.always).sum();
    let on_demand: Tokens = report.files().map(|file| file.on_demand).sum();
    let title = format!("Token cost of {}", escape(name_of(&project.root)));
    format!(
        include_str!("page.html"),
        title = title,
        style = include_str!("page.css"),
        skills = counted(report.skills.len(), "skill"),
        tokenizer = escape(report.tokenizer.name()),
        menu = report.show(report.menu),
        map = map(report, always.count, on_demand.count),
        always = report.show(always),
        on_demand = report.show(on_demand),
        agents = agents(project),
        table = table(project, report),
    )
}

/// Two regions side by side on one scale, so that area means tokens throughout.
fn map(report: &Report, always: usize, on_demand: usize) -> String {
    let split = percent(always, always + on_demand);
    let left = Rectangle { width: split, ..MAP };
    let right = Rectangle { x: split, width: MAP.width - split, ..MAP };
    region(report, "always", left, |file| file.always.count)
        + &region(report, "on-demand", right, |file| file.on_demand.count)
}

fn region(report: &Report, class: &str, area: Rectangle, tokens: fn(&FileCost) -> usize) -> String {
    let mut items: Vec<(String, usize)> =
        report.files().map(|file| (file.name.clone(), tokens(file))).collect();
    items.retain(|&(_, tokens)| tokens > 0);
    items.sort_by_key(|&(_, tokens)| std::cmp::Reverse(tokens));
    if items.len() > MAX_TILES {
        let small = items.split_off(MAX_TILES - 1);
        items.push((
            counted(small.len(), "smaller file"),
            small.iter().map(|(_, tokens)| tokens).sum(),
        ));
        items.sort_by_key(|&(_, tokens)| std::cmp::Reverse(tokens));
    }
    let weights: Vec<f64> = items.iter().map(|&(_, tokens)| percent(tokens, 100)).collect();
    let mut html = String::new();
    for ((name, tokens), tile) in items.iter().zip(layout(&weights, area)) {
        let (name, tokens) = (escape(name), report.tokenizer.show(*tokens));
        let label = if tile.width > 4.5 && tile.height > 3.5 {
            format!("<b>{name}</b>{tokens}")
        } else {
            String::new()
        };
        let [top, height] = [tile.y, tile.height].map(|length| 100.0 * length / MAP.height);
        _ = writeln!(
            html,
            "<div class=\"{class}\" title=\"{name}: {tokens} tokens\" \
             style=\"left:{:.2}%;top:{top:.2}%;width:{:.2}%;height:{height:.2}%\">{label}</div>",
            tile.x, tile.width
        );
    }
    html
}

fn agents(project: &Project) -> String {
    let mut html = String::new();
    for (agent, model) in Targets::assumed().and(project.agents()).models() {
        let startup = LoadPlan::of_project(project, agent, model);
        let tokenizer = startup.agent_tokenizer(project);
        let own = || startup.listing.skills.iter().filter(|skill| skill.path.is_some());
        let whole = own().filter(|skill| skill.fate == Fate::Whole).count();
        let (bar, caption) = match (startup.listing.budget, startup.budget_summary()) {
            (Some(budget), Some(summary)) => {
                let share = |part: usize| percent(part, budget.wanted.max(budget.limit));
                let parts = [
                    ("builtin", budget.builtin),
                    ("always", budget.used - budget.builtin),
                    ("lost", budget.wanted - budget.used),
                ];
                let spans = parts.map(|(class, part)| {
                    format!("<i class=\"{class}\" style=\"width:{:.2}%\"></i>", share(part))
                });
                (
                    format!(
                        "<div class=\"bar\">{}<u style=\"left:{:.2}%\"></u></div>",
                        spans.concat(),
                        share(budget.limit)
                    ),
                    format!("Listing budget: {summary}."),
                )
            }
            _ => (String::new(), "Its listing has no budget.".to_owned()),
        };
        _ = writeln!(
            html,
            "<section><h3>{agent} <small>{}</small></h3><p><b>{}</b> tokens. {whole} of {} listed \
             with the whole description. {caption}</p>{bar}</section>",
            startup.version,
            tokenizer.show(startup.tokens(&tokenizer)),
            counted(own().count(), "skill"),
        );
    }
    html + "<p class=\"legend\"><span><i class=\"builtin\"></i>Built in</span> <span><i \
            class=\"always\"></i>This project</span> <span><i class=\"lost\"></i>Does not \
            fit</span> <span>A library is counted as if it were installed.</span></p>\n"
}

fn table(project: &Project, report: &Report) -> String {
    let mut html = "<table>\n<tr><th>Name<th>Path<th>Always loaded<th>On demand<th>Bundled \
                    text</tr>\n"
        .to_owned();
    for file in report.files() {
        let name = if file.kind == Kind::Skill { &file.name } else { name_of(&file.path) };
        let [always, on_demand, resources] =
            [file.always.count, file.on_demand.count, file.resources]
                .map(|count| report.tokenizer.show(count));
        _ = writeln!(
            html,
            "<tr><td>{}<td>{}<td>{always}<td>{on_demand}<td>{resources}</tr>",
            escape(name),
            escape(&project.show(&file.path))
        );
    }
    html + "</table>\n"
}

fn escape(text: &str) -> String {
    printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}
