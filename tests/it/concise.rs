//! The `concise` command.

use serde_json::{Value, json};

use crate::support::{Output, Sandbox, checked_in, items, text, tokens};

fn concise(input: &str, options: &[&str]) -> Output {
    Output::of(&mut Sandbox::new("").command(&[&["concise"], options].concat()), input)
}

#[test]
fn eight_issues_shrink_as_promised() {
    let issues = std::fs::read_to_string(checked_in("fixtures/issues.json")).unwrap();
    let (default, chosen) = (
        concise(&issues, &[]),
        concise(&issues, &["--only", "number,title,state,user,labels,body"]),
    );
    assert!(tokens(&default.stdout) * 10_000 <= tokens(&issues) * 453);
    assert!(tokens(&chosen.stdout) * 1000 <= tokens(&issues) * 45);
    assert!(
        default.stderr.contains("Left out: ")
            && default.stderr.contains("Cut to 160 characters: body"),
        "{}",
        default.stderr
    );

    let original: Value = serde_json::from_str(&issues).unwrap();
    for (short, chosen) in items(&default.json()).iter().zip(items(&chosen.json())) {
        assert!(chosen.as_object().unwrap().iter().all(|(key, value)| short[key] == *value));
    }
    assert!(
        default
            .stderr
            .contains("html_url is https://github.com/example-org/orchard/issues/{number}")
    );
    for (short, full) in items(&chosen.json()).iter().zip(items(&original)) {
        let labels: Vec<&Value> =
            items(&full["labels"]).iter().map(|label| &label["name"]).collect();
        let body: String = text(&full["body"]).chars().take(159).chain(['…']).collect();
        assert_eq!(
            *short,
            json!({
                "number": full["number"],
                "title": full["title"],
                "user": full["user"]["login"],
                "labels": labels,
                "state": full["state"],
                "body": body,
            })
        );
    }
    assert_eq!(concise(&issues, &["--format", "detailed"]).json(), original);
}

#[test]
fn other_shapes_keep_what_matters() {
    let hash = "9f".repeat(20);
    for (input, options, expected) in [
        // Results in an envelope are records, though they have names.
        (
            json!({"total": 1, "items": [{"id": 7, "name": "a", "email": "a@example.com"}]}),
            &[][..],
            json!({"total": 1, "items": [{"name": "a", "email": "a@example.com"}]}),
        ),
        (
            json!({
                "id": "SHOP-12",
                "lines": [{"name": "nut", "count": 0, "paid": false}],
                "rev": hash,
            }),
            &[],
            json!({"id": "SHOP-12", "lines": [{"name": "nut", "count": 0, "paid": false}]}),
        ),
        (
            json!({
                "key": "A-1",
                "fields": {
                    "assignee": {"accountId": "5b", "displayName": "Dev"},
                    "due": null,
                    "tags": [],
                },
            }),
            &[],
            json!({"key": "A-1", "fields": {"assignee": "Dev"}}),
        ),
        (
            json!({"data": {"nodes": [{"id": 1, "title": "a", "size": 2}]}}),
            &["--only", "id,size"],
            json!({"data": {"nodes": [{"id": 1, "size": 2}]}}),
        ),
        (
            json!([{"id": 1, "title": "a", "note": ""}]),
            &["--keep", "id,note"],
            json!([{"id": 1, "title": "a", "note": ""}]),
        ),
        (
            json!({
                "number": 1,
                "labels": [{"name": "bug", "url": "https://example.com/labels/bug"}],
                "attachments": [{"name": "log", "url": "https://example.com/log"}],
            }),
            &[],
            json!({
                "number": 1,
                "labels": ["bug"],
                "attachments": [{"name": "log", "url": "https://example.com/log"}],
            }),
        ),
        (json!([[1, null, 3], []]), &[], json!([[1, null, 3], []])),
        (json!("text"), &[], json!("text")),
    ] {
        assert_eq!(concise(&input.to_string(), options).json(), expected);
    }
    assert_eq!(
        concise("\u{feff}{\"size\": 123456789012345678901234567890}", &[]).stdout,
        "{\"size\":123456789012345678901234567890}\n"
    );
}

#[test]
fn bad_input_is_refused_with_the_cause() {
    for (input, options, expected) in [
        ("{\n\"a\": }", &[][..], "line 2"),
        ("", &[], "empty"),
        (&"[".repeat(50_000), &[], "64 levels"),
        ("[{\"title\": 1}]", &["--only", "titel"], "there are title"),
    ] {
        let output = concise(input, options);
        assert!(output.code == 2 && output.stderr.contains(expected), "{}", output.stderr);
    }
}

#[test]
fn an_item_keeps_what_the_next_call_needs() {
    let sha = "9f".repeat(20);
    let cursor = "0f".repeat(100);
    for (input, expected) in [
        (
            json!([{"node_id": "C_k", "sha": sha, "message": "Fix"}]),
            json!([{"sha": sha, "message": "Fix"}]),
        ),
        (json!({"id": 7, "user_id": 8, "body": "Yes"}), json!({"id": 7, "body": "Yes"})),
        (json!([{"id": 7, "number": 1}]), json!([{"number": 1}])),
        (
            json!({"request_id": "r", "runs": [{"id": 7, "name": "CI"}], "next_cursor": cursor}),
            json!({"runs": [{"id": 7, "name": "CI"}], "next_cursor": cursor}),
        ),
    ] {
        assert_eq!(concise(&input.to_string(), &[]).json(), expected);
    }
}

#[test]
fn json_lines_are_read_as_a_list_and_a_log_keeps_its_times() {
    let line = json!({"created_at": "2026-01-02T03:04:05Z", "level": "info"});
    assert_eq!(concise(&format!("{line}\r\n\n").repeat(6), &[]).json(), json!(vec![&line; 6]));
    assert!(concise(&format!("{line}\n{line}\n{{\"a\": }}\n"), &[]).stderr.contains("line 3"));
}
