//! Findings as SARIF 2.1.0, within the limits of GitHub's code scanning.

use std::cmp::Reverse;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::{Value, json};

use super::Reported;
use crate::cli::output::{self, Each};
use crate::rules::{self, Rule};
use crate::syntax::lines;
use crate::syntax::text::{excerpt, thousands};
use crate::workspace::Severity;

/// GitHub refuses a run with more.
const MOST_RESULTS: usize = 25_000;
const LONGEST_DESCRIPTION: usize = 1000;
const IN_URI: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

#[derive(Serialize)]
struct Log<Results> {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: [Run<Results>; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Run<Results> {
    tool: Value,
    column_kind: &'static str,
    results: Results,
}

pub(super) fn log(reported: &[&Reported]) -> impl Serialize {
    let driver = json!({
        "name": "skill-lsp",
        "version": env!("CARGO_PKG_VERSION"),
        "rules": rules::all().map(rule).collect::<Vec<_>>(),
    });
    let run = Run {
        tool: json!({"driver": driver}),
        column_kind: "unicodeCodePoints",
        results: Each(most_severe(reported).into_iter().map(|index| result(reported[index]))),
    };
    Log { schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] }
}

/// For each line, what GitHub follows an alert by when lines move: a hash of the next 100 UTF-16
/// units that are not blank, and how many lines so far have that hash.
pub(super) fn line_hashes(text: &str) -> Vec<(u64, u32)> {
    const WINDOW: usize = 100;
    let (mut units, mut starts) = (Vec::new(), vec![0]);
    for line in lines(text) {
        units.extend(line.encode_utf16().filter(|unit| !matches!(unit, 0x20 | 0x09)));
        units.push(b'\n'.into());
        starts.push(units.len());
    }
    if !text.is_empty() && !text.ends_with(['\n', '\r']) {
        units.pop();
        starts.pop();
    }
    units.push(u16::MAX);
    units.extend([0; WINDOW]);
    let mix = |hash: u64, &unit: &u16| hash.wrapping_mul(37).wrapping_add(unit.into());
    let mut counts: FxHashMap<u64, u32> = FxHashMap::default();
    let hashes = starts.into_iter().map(|start| units[start..][..WINDOW].iter().fold(0, mix));
    hashes
        .map(|hash| (hash, *counts.entry(hash).and_modify(|seen| *seen += 1).or_insert(1)))
        .collect()
}

/// The numbers of the findings that fit, in order.
fn most_severe(reported: &[&Reported]) -> Vec<usize> {
    let mut kept: Vec<usize> = (0..reported.len()).collect();
    if kept.len() > MOST_RESULTS {
        output::warning(&format!(
            "GitHub takes {} results, so the least severe {} are left out. `--format json` has all.",
            thousands(MOST_RESULTS),
            thousands(kept.len() - MOST_RESULTS)
        ));
        kept.sort_by_key(|&index| Reverse(reported[index].severity));
        kept.truncate(MOST_RESULTS);
        kept.sort_unstable();
    }
    kept
}

fn rule(rule: &Rule) -> Value {
    let page = rule.documentation();
    let prose = page.split("```").next().unwrap_or_default();
    json!({
        "id": rule.name,
        "shortDescription": {"text": rule.summary()},
        "fullDescription": {"text": excerpt(prose, LONGEST_DESCRIPTION)},
        "help": {"text": page, "markdown": page},
        "defaultConfiguration": {"level": level(rule.severity)},
    })
}

fn result(one: &Reported) -> Value {
    let Reported { line_hash, path, start, end, .. } = one;
    // In a SARIF message, brackets make links and braces make placeholders.
    let text = one
        .message
        .replace('\\', "\\\\")
        .replace('[', "\\[")
        .replace(']', "\\]")
        .replace('{', "{{")
        .replace('}', "}}");
    let (hash, occurrence) = line_hash;
    json!({
        "ruleId": one.fingerprint.rule.name,
        "ruleIndex": rules::NAMES.iter().position(|name| *name == one.fingerprint.rule.name),
        "level": level(one.severity),
        "message": {"text": text},
        "locations": [{"physicalLocation": {
            "artifactLocation": {"uri": utf8_percent_encode(path, IN_URI).to_string()},
            "region": {
                "startLine": start.line,
                "startColumn": start.column,
                "endLine": end.line,
                "endColumn": end.column,
            },
        }}],
        "partialFingerprints": {
            "offendingText/v1": one.fingerprint.digest(),
            "primaryLocationLineHash": format!("{hash:x}:{occurrence}"),
        },
    })
}

fn level(severity: Severity) -> &'static str {
    if severity >= Severity::Warning { severity.name() } else { "note" }
}

#[cfg(test)]
mod tests {
    /// The values are those of GitHub's upload action.
    #[test]
    fn lines_hash_as_on_github() {
        assert_eq!(super::line_hashes(""), [(0xc129_715d_7a2b_c9a3, 1)]);
        let four = [
            0x2717_89c1_7abd_a88f,
            0x0547_03d4_cd89_5b18,
            0x0180_aee1_2dab_6264,
            0xa23a_3dc5_e078_b07b,
        ];
        for text in [" a\nb\n  \t\tc\n d", " a\r\nb\r  \t\tc\r\n d"] {
            assert_eq!(super::line_hashes(text), four.map(|hash| (hash, 1)));
        }
    }
}
