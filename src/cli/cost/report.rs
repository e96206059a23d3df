//! What everything costs now.

use std::path::Path;

use serde_json::{Value, json};

use super::Part;
use crate::cli::table::Table;
use crate::cost::{FileCost, PluginCost, Report, Startups, Tokens, percent};
use crate::syntax::text::counted;
use crate::vfs::paths::relative;
use crate::workspace::Project;

pub(super) fn parts(project: &Project, report: &Report) -> Vec<Part> {
    let show = |count| report.tokenizer.show(count);
    let mut parts = Vec::from_iter(folders(report, &project.root).map(Part::Table));
    if !report.plugins.is_empty() {
        let mut plugins = Table::new(["Plugin", ">Start-up", "Not counted"]);
        for cost in &report.plugins {
            plugins.row([
                cost.plugin.name.clone(),
                cost.tokenizer.show(cost.startup),
                cost.remark(),
            ]);
        }
        parts.push(Part::Table(plugins));
    }
    if !report.skills.is_empty() {
        let mut skills = Table::new(["Skill", ">Listing", ">File", ">Resources"]);
        for skill in &report.skills {
            skills.row([
                skill.name.clone(),
                show(skill.always.count),
                show(skill.on_demand.count),
                show(skill.resources),
            ]);
        }
        parts.push(Part::Table(skills));
    }
    if !report.others.is_empty() {
        let mut others = Table::new(["File", ">Every turn", ">On demand"]);
        for file in &report.others {
            others.row([file.name.clone(), show(file.always.count), show(file.on_demand.count)]);
        }
        parts.push(Part::Table(others));
    }
    if !report.skills.is_empty() {
        parts.push(Part::Table(savings(report)));
    }
    parts.push(Part::Sentence(report.units(project)));
    parts
}

pub(super) fn json(report: &Report, root: &Path, cwd: &Path) -> Value {
    let skill = |skill: &FileCost| {
        json!({
            "name": skill.name,
            "path": relative(&skill.path, cwd),
            "listing": skill.always.count,
            "file": skill.on_demand.count,
            "resources": skill.resources,
        })
    };
    let other = |file: &FileCost| {
        json!({
            "path": relative(&file.path, cwd),
            "always": file.always.count,
            "on_demand": file.on_demand.count,
        })
    };
    let folders = report.startups.iter().flat_map(|Startups { agent, folders, .. }| {
        folders.iter().map(move |(folder, tokens)| {
            json!({"path": relative(folder, root), "agent": agent, "tokens": tokens})
        })
    });
    let plugin = |PluginCost { plugin, startup, .. }: &PluginCost| {
        json!({
            "name": plugin.name,
            "path": relative(&plugin.root, cwd),
            "startup": startup,
            "not_counted": plugin.not_counted,
        })
    };
    let totals = |count: fn(Tokens) -> usize| {
        json!({
            "preload": count(report.preload()),
            "listing": count(report.listing()),
            "menu": count(report.menu),
        })
    };
    json!({
        "version": 1,
        "tokenizer": report.tokenizer.name(),
        "exact": report.tokenizer.is_exact(),
        "folders": folders.collect::<Vec<_>>(),
        "plugins": report.plugins.iter().map(plugin).collect::<Vec<_>>(),
        "skills": report.skills.iter().map(skill).collect::<Vec<_>>(),
        "files": report.others.iter().map(other).collect::<Vec<_>>(),
        "totals": totals(|tokens| tokens.count),
        "claude_estimate": report.shows_claude.then(|| totals(|tokens| tokens.claude)),
    })
}

/// `None` where no agent finds anything, as in a library.
fn folders(report: &Report, root: &Path) -> Option<Table> {
    report
        .startups
        .iter()
        .find(|it| it.folders.values().chain(&it.with_library).any(|&it| it > 0))?;
    let agents: Vec<String> = report.startups.iter().map(|it| format!(">{}", it.agent)).collect();
    let mut table =
        Table::new(["Start-up in"].into_iter().chain(agents.iter().map(String::as_str)));
    for (folder, counts) in report.folder_rows(root) {
        table.row([folder].into_iter().chain(counts));
    }
    Some(table)
}

fn savings(report: &Report) -> Table {
    let preload = report.preload();
    let heading = counted(report.skills.len(), "skill");
    let mut table = Table::new([heading.as_str(), ">Tokens", ">Saved"]);
    table.row(["Every file preloaded".to_owned(), report.show(preload), String::new()]);
    let ways = [
        ("Names and descriptions", report.listing()),
        ("The menu", report.menu),
        ("The menu and one median skill", report.menu_and_one_skill()),
    ];
    for (way, tokens) in ways {
        let saved = 100.0 - percent(tokens.count, preload.count);
        table.row([
            way.to_owned(),
            report.show(tokens),
            if saved > 0.0 { format!("{saved:.1}%") } else { "nothing".to_owned() },
        ]);
    }
    table
}
