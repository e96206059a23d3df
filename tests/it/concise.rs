//! The `concise` command.

use serde_json::{Value, json};

use crate::support::{Output, Sandbox, checked_in, items, text, tokens};

fn concise(input: &str, options: &[&str]) -> Output {
    Output::of(&mut Sandbox::new("").command(&[&["concise"], options].concat()), input)
}

#[test]
fn eight_issues_lose_their_addresses_and_keep_their_ids() {
    let issues = std::fs::read_to_string(checked_in("fixtures/issues.json")).unwrap();
    let original: Value = serde_json::from_str(&issues).unwrap();
    let default = concise(&issues, &[]);
    let chosen = concise(&issues, &["--only", "number,title,user,body"]);
    assert!(tokens(&default.stdout) * 4 <= tokens(&issues));
    for remark in ["Cut to 160 characters: body", "orchard/issues/{number}", "locked is false"] {
        assert!(default.stderr.contains(remark), "{}", default.stderr);
    }
    for (at, full) in items(&original).iter().enumerate() {
        let body: String = text(&full["body"]).chars().take(159).chain(['…']).collect();
        let (number, title, user) = (&full["number"], &full["title"], &full["user"]["login"]);
        let short = json!({"number": number, "title": title, "user": user, "body": body});
        assert_eq!(chosen.json()[at], short);
        assert_eq!(default.json()[at]["id"], full["id"]);
    }
    assert_eq!(concise(&issues, &["--format", "detailed"]).json(), original);
}

/// Each case has a record, the envelope that a list of two stands in, and what the record loses.
#[test]
fn the_results_of_other_services_lose_only_what_they_repeat() {
    let cases = std::fs::read(checked_in("fixtures/results.json")).unwrap();
    let cases: Value = serde_json::from_slice(&cases).unwrap();
    assert!(items(&cases).len() >= 10);
    for case in items(&cases) {
        let result = |record: &Value| {
            let list = json!([record, record]).to_string();
            case["envelope"].to_string().replace("\"RECORDS\"", &list)
        };
        let mut short = case["record"].clone();
        for pointer in items(&case["loses"]) {
            let (parent, key) = text(pointer).rsplit_once('/').unwrap();
            short.pointer_mut(parent).unwrap().as_object_mut().unwrap().shift_remove(key).unwrap();
        }
        let output = concise(&result(&case["record"]), &[]);
        assert_eq!(output.stdout.trim_end(), result(&short), "{}", case["service"]);
        assert_eq!(concise(&case["record"].to_string(), &[]).json(), case["record"]);
    }
}

#[test]
fn a_document_stays_whole_and_fields_can_be_chosen() {
    let people = json!([{"name": "Ann", "url": ""}, {"name": "Bob", "url": ""}]);
    let package = json!({"name": "a", "contributors": people, "dependencies": {"uuid": "^9"}});
    let pair = json!([{"id": 1, "by": {"login": "ann"}, "note": ""}, {"id": 2, "note": ""}]);
    for (input, options, expected) in [
        (&package, &[][..], package.clone()),
        (&package, &["--only", "dependencies"], json!({"dependencies": {"uuid": "^9"}})),
        (&pair, &[], json!([{"id": 1, "by": "ann"}, {"id": 2}])),
        (&pair, &["--keep", "by,note"], pair.clone()),
        (
            &json!({"next": "c", "data": {"nodes": [{"id": 1, "title": "a", "size": 2}]}}),
            &["--only", "id,size"],
            json!({"next": "c", "data": {"nodes": [{"id": 1, "size": 2}]}}),
        ),
        (&json!([[1, null, 3], []]), &[], json!([[1, null, 3], []])),
        (&json!("text"), &[], json!("text")),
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
fn json_lines_are_read_as_a_list_and_a_log_keeps_its_times() {
    let line = json!({"created_at": "2026-01-02T03:04:05Z", "level": "info"});
    assert_eq!(concise(&format!("{line}\r\n\n").repeat(6), &[]).json(), json!(vec![&line; 6]));
    assert!(concise(&format!("{line}\n{line}\n{{\"a\": }}\n"), &[]).stderr.contains("line 3"));
}
