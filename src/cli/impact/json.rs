//! The report as JSON.

use serde_json::{Value, json};

use super::Report;
use crate::cli::check::findings_as_json;
use crate::cost::StartupChange;
use crate::impact::{Change, Place};

pub(super) fn report(report: &Report<'_>) -> Value {
    let Report { impact, show, project, .. } = report;
    let change = |change: &Change| {
        let folders = if let Place::Folders(folders) = &change.place { &folders[..] } else { &[] };
        json!({
            "kind": change.subject.id(),
            "change": change.direction.id(),
            "name": change.name,
            "path": show(&change.path),
            "line": change.line,
            "agents": change.agents.iter().collect::<Vec<_>>(),
            "before": change.before,
            "after": change.after,
            "detail": change.detail,
            "widens": change.section.widens(),
            "lines": change.lines,
            "folders": folders.iter().map(|folder| show(folder)).collect::<Value>(),
            "if_installed": change.place == Place::Installed,
            "copies": change.copies.iter().map(|path| show(path)).collect::<Value>(),
        })
    };
    let startup = |StartupChange { agent, folder, tokens }: &StartupChange| {
        json!({
            "agent": agent,
            "before": tokens.before,
            "after": tokens.after,
            "tokenizer": project.config.tokenizer_for(*agent).name(),
            "folder": show(folder.as_ref().unwrap_or(&project.root)),
            "if_installed": folder.is_none(),
        })
    };
    json!({
        "version": 1,
        "changes": impact.changes.iter().map(change).collect::<Value>(),
        "startup": impact.startups.iter().map(startup).collect::<Value>(),
        "findings": findings_as_json(&report.findings),
    })
}
