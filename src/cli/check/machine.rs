//! Findings for programs.

use std::fmt::Write;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::Reported;
use crate::agents::Target;
use crate::rules::{self, Rule};
use crate::syntax::text::printable;
use crate::workspace::Severity;

pub(super) fn json(reported: &[Reported], files: usize) -> Value {
    let finding = |Reported { finding, path, start, end, .. }: &Reported| {
        json!({
            "rule": finding.rule.name,
            "severity": finding.severity,
            "path": path,
            "line": start.line,
            "column": start.column,
            "end_line": end.line,
            "end_column": end.column,
            "message": finding.message,
            "agents": finding.agents.iter().map(Target::id).collect::<Vec<_>>(),
            "fix": finding.fix.as_ref().map(|fix| json!({"title": fix.title, "safe": fix.safe})),
        })
    };
    json!({"version": 1, "files": files, "findings": reported.iter().map(finding).collect::<Vec<_>>()})
}

pub(super) fn sarif(reported: &[Reported]) -> Value {
    const IN_URI: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    let level =
        |severity| if severity >= Severity::Warning { Severity::name(severity) } else { "note" };
    let rule = |rule: &Rule| {
        json!({
            "id": rule.name,
            "shortDescription": {"text": rule.summary()},
            "help": {"text": rule.documentation(), "markdown": rule.documentation()},
            "defaultConfiguration": {"level": level(rule.severity)},
        })
    };
    let result = |Reported { finding, fingerprint, path, start, end, .. }: &Reported| {
        // In a SARIF message, brackets make links and braces make placeholders.
        let text = finding
            .message
            .replace('\\', "\\\\")
            .replace('[', "\\[")
            .replace(']', "\\]")
            .replace('{', "{{")
            .replace('}', "}}");
        json!({
            "ruleId": finding.rule.name,
            "ruleIndex": rules::NAMES.iter().position(|name| *name == finding.rule.name),
            "level": level(finding.severity),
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
            "partialFingerprints": {"offendingText/v1": fingerprint},
        })
    };
    let driver = json!({
        "name": "skill-lsp",
        "version": env!("CARGO_PKG_VERSION"),
        "rules": rules::all().map(rule).collect::<Vec<_>>(),
    });
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": driver},
            "columnKind": "unicodeCodePoints",
            "results": reported.iter().map(result).collect::<Vec<_>>(),
        }],
    })
}

/// Workflow commands, which GitHub Actions shows as annotations.
pub(super) fn github(reported: &[Reported]) -> String {
    let data = |text: &str| {
        printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into_owned()
    };
    let mut text = String::new();
    for Reported { finding, path, start, end, .. } in reported {
        let level =
            if finding.severity >= Severity::Warning { finding.severity.name() } else { "notice" };
        let file = data(path).replace(':', "%3A").replace(',', "%2C");
        _ = write!(text, "::{level} file={file},line={},endLine={}", start.line, end.line);
        // GitHub refuses columns on a range of several lines.
        if start.line == end.line {
            _ = write!(text, ",col={},endColumn={}", start.column, end.column);
        }
        _ = writeln!(text, ",title={}::{}", finding.rule.name, data(&finding.message));
    }
    text
}
