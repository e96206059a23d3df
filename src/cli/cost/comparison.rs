//! What a change adds.

use std::path::Path;

use serde_json::{Value, json};

use super::Part;
use crate::cli::table::Table;
use crate::cost::{Comparison, Difference, Parts, Report, StartupChange};
use crate::vfs::paths::relative;
use crate::workspace::Project;

pub(super) fn parts(
    project: &Project,
    report: &Report,
    comparison: &Comparison,
    base: &str,
) -> Vec<Part> {
    let root = &project.root;
    let startups = comparison.startups.iter().map(|StartupChange { agent, folder, tokens }| {
        let place = match folder {
            Some(folder) if *folder == report.folder => String::new(),
            Some(folder) => format!(" in {}", relative(folder, root)),
            None => ", library installed".to_owned(),
        };
        (format!("Start-up: {agent}{place}"), *tokens, project.config.tokenizer_for(*agent))
    });
    let plugins = comparison.plugins.iter();
    let plugins = plugins.map(|(name, tokens, tokenizer)| {
        (format!("Start-up: the plugin {name}"), *tokens, tokenizer.clone())
    });
    let others = [
        ("On invocation", comparison.total.invocation),
        ("Bundled files", comparison.total.bundled),
        ("The menu", comparison.menu),
    ];
    let heading = format!(">At {base}");
    let mut totals = Table::new(["Tokens", &heading, ">Now", ">Change"]);
    let others = others.map(|(name, tokens)| (name.to_owned(), tokens, report.tokenizer.clone()));
    for (name, total, tokenizer) in startups.chain(plugins).chain(others) {
        totals.row([
            name,
            tokenizer.show(total.before),
            tokenizer.show(total.after),
            total.signed(),
        ]);
    }
    let units = Part::Sentence(report.units(project));
    if comparison.rows.is_empty() {
        return vec![
            Part::Table(totals),
            Part::Sentence("No file's cost has changed.".to_owned()),
            units,
        ];
    }
    let mut files =
        Table::new(["File", "Status", ">Every turn", ">On invocation", ">Bundled files"]);
    for row in &comparison.rows {
        let names = [row.path.clone(), row.status().to_owned()];
        files.row(names.into_iter().chain(row.parts.all().map(Difference::signed)));
    }
    vec![Part::Table(totals), Part::Table(files), units]
}

pub(super) fn json(comparison: &Comparison, root: &Path) -> Value {
    let files = comparison.rows.iter().map(|row| {
        with_parts(json!({"name": row.name, "path": row.path, "status": row.status()}), row.parts)
    });
    let folders = comparison.startups.iter().filter_map(|change| {
        let path = relative(change.folder.as_ref()?, root);
        Some(json!({"path": path, "agent": change.agent, "tokens": pair(change.tokens)}))
    });
    let library = comparison.startups.iter().filter(|change| change.folder.is_none());
    let library = library.map(|it| json!({"agent": it.agent, "tokens": pair(it.tokens)}));
    let plugins = comparison.plugins.iter();
    let plugins = plugins.map(|(name, tokens, _)| json!({"name": name, "startup": pair(*tokens)}));
    let lists = json!({
        "menu": pair(comparison.menu),
        "folders": folders.collect::<Value>(),
        "library": library.collect::<Value>(),
        "plugins": plugins.collect::<Value>(),
        "files": files.collect::<Value>(),
    });
    with_parts(lists, comparison.total)
}

fn with_parts(mut object: Value, parts: Parts) -> Value {
    object["always"] = pair(parts.always);
    object["on_demand"] = pair(parts.invocation + parts.bundled);
    object["invocation"] = pair(parts.invocation);
    object["bundled"] = pair(parts.bundled);
    object
}

fn pair(difference: Difference) -> Value {
    json!({"before": difference.before, "after": difference.after})
}
