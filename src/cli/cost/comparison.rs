//! What a change adds.

use serde_json::{Value, json};

use super::Part;
use crate::cli::table::Table;
use crate::cost::{Comparison, Difference, Report};

pub(super) fn parts(report: &Report, comparison: &Comparison, base: &str) -> Vec<Part> {
    let show = |count| report.tokenizer.show(count);
    let signed = |difference: Difference| match difference.after.cmp(&difference.before) {
        std::cmp::Ordering::Equal => "0".to_owned(),
        std::cmp::Ordering::Greater => format!("+{}", show(difference.size())),
        std::cmp::Ordering::Less => format!("-{}", show(difference.size())),
    };
    let heading = format!(">At {base}");
    let mut totals = Table::new(["Tokens", &heading, ">Now", ">Change"]);
    for (name, total) in [
        ("Every turn", comparison.always),
        ("On demand", comparison.on_demand),
        ("The menu", comparison.menu),
    ] {
        totals.row([name.to_owned(), show(total.before), show(total.after), signed(total)]);
    }
    if comparison.rows.is_empty() {
        return vec![Part::Table(totals), Part::Sentence("No file's cost has changed.".to_owned())];
    }
    let mut files = Table::new(["File", "Status", ">Every turn", ">On demand"]);
    for row in &comparison.rows {
        files.row([
            row.path.clone(),
            row.status().to_owned(),
            signed(row.always),
            signed(row.on_demand),
        ]);
    }
    vec![Part::Table(totals), Part::Table(files)]
}

pub(super) fn json(comparison: &Comparison) -> Value {
    let pair =
        |difference: Difference| json!({"before": difference.before, "after": difference.after});
    let files = comparison.rows.iter().map(|row| {
        json!({
            "name": row.name,
            "path": row.path,
            "status": row.status(),
            "always": pair(row.always),
            "on_demand": pair(row.on_demand),
        })
    });
    json!({
        "always": pair(comparison.always),
        "on_demand": pair(comparison.on_demand),
        "menu": pair(comparison.menu),
        "files": files.collect::<Vec<_>>(),
    })
}
