//! `check` on small projects that were rebuilt from public bug reports.

use serde_json::Value;

use crate::support::{Sandbox, checked_in, items, text};

#[test]
fn each_fault_is_found_and_each_sound_file_is_left_alone() {
    assert_cases("fixtures/faults.json");
}

#[test]
fn each_mistake_in_a_configuration_is_found_with_what_it_costs() {
    assert_cases("fixtures/config-faults.json");
}

fn assert_cases(file: &str) {
    let cases: Value = serde_json::from_slice(&std::fs::read(checked_in(file)).unwrap()).unwrap();
    for (name, case) in cases.as_object().unwrap() {
        let sandbox = Sandbox::new("");
        sandbox.unpack(&case["files"]);
        let command: Vec<&str> = ["check"]
            .into_iter()
            .chain(case["args"].as_array().into_iter().flatten().map(text))
            .collect();
        let report = sandbox.json(&command);
        let findings = items(&report["findings"]);
        if case["expect"] == "clean" {
            assert!(findings.is_empty(), "{name}: {report}");
            continue;
        }
        if case["expect"] == "quiet" {
            assert!(
                findings.iter().all(|finding| finding["severity"] == "info"),
                "{name}: {report}"
            );
            continue;
        }
        let is_there = |finding: &Value| {
            let has_line = |line| {
                (finding["line"].as_u64().unwrap()..=finding["end_line"].as_u64().unwrap())
                    .contains(&line)
            };
            (case["file"].is_null() || case["file"] == finding["path"])
                && case["line"].as_u64().is_none_or(has_line)
        };
        assert!(findings.len() == 1 && is_there(&findings[0]), "{name}: {report}");
        if let Some(effect) = case["effect"].as_str() {
            let is_fatal = matches!(effect, "stops" | "file");
            assert_eq!(
                findings[0]["severity"],
                if is_fatal { "error" } else { "warning" },
                "{name}: {report}"
            );
            assert!(!is_fatal || findings[0]["effect"] == effect, "{name}: {report}");
        }
        sandbox.assert_fixes_settle(&command, name);
    }
}
