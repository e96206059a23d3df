//! `context --format json`.

use std::time::UNIX_EPOCH;

use serde_json::{Value, json};

use crate::agents::{Installed, Instruction, Listed, LoadPlan};
use crate::vfs::paths::with_slashes;
use crate::workspace::Project;

pub(super) fn plan(project: &Project, plan: &LoadPlan) -> Value {
    let budget = plan.listing.budget.map(|budget| {
        json!({
            "limit": budget.limit,
            "used": budget.used,
            "wanted": budget.wanted,
            "builtin": budget.builtin,
            "unit": budget.unit,
        })
    });
    let paths = |copies: Vec<&Listed>| -> Value {
        copies.iter().filter_map(|it| it.path.as_deref()).map(with_slashes).collect()
    };
    let later = plan.later.clone().unwrap_or_default();
    json!({
        "version": 1,
        "agent": plan.agent,
        "agent_version": plan.version,
        "starts": plan.starts(),
        "skills": entries(&plan.listing.skills),
        "subagents": entries(&plan.subagents),
        "instructions": files(&plan.instructions),
        "later": files(&later.instructions),
        "later_skills": entries(&later.skills),
        "plugins": plan.plugins.iter().map(plugin).collect::<Value>(),
        "budget": budget,
        "listed_twice": plan.listed_twice(project).into_iter().map(paths).collect::<Value>(),
    })
}

fn entries(listed: &[Listed]) -> Value {
    let entry = |one: &Listed| {
        json!({
            "name": one.name,
            "path": one.path.as_deref().map(with_slashes),
            "listed": one.status.is_listed(),
            "builtin": one.path.is_none(),
            "description": one.description,
            "reason": one.reason,
            "fate": one.status.label(),
            "source": one.source.label(),
            "plugin": one.source.plugin(),
            "uses": one.usage.map(|usage| usage.count),
            "last_use": one.usage.and_then(|it| Some(it.last?.duration_since(UNIX_EPOCH).ok()?.as_secs())),
        })
    };
    listed.iter().map(entry).collect()
}

fn files(files: &[Instruction]) -> Value {
    let file = |file: &Instruction| {
        json!({
            "path": with_slashes(&file.path),
            "text": file.text,
            "imported_by": file.imported_by.as_deref().map(with_slashes),
            "source": file.source.label(),
            "plugin": file.source.plugin(),
        })
    };
    files.iter().filter(|file| file.is_sent()).map(file).collect()
}

fn plugin(plugin: &Installed) -> Value {
    json!({
        "name": plugin.name,
        "path": with_slashes(&plugin.root),
        "loaded": plugin.refusal.is_none(),
        "reason": plugin.refusal,
        "not_counted": plugin.not_counted,
    })
}
