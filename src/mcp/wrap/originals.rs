//! The latest results as they were before they were shortened, so that no call has to run twice.

use std::collections::VecDeque;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use serde_json::{Value, json};

use super::results;
use crate::concise::{self, lists};
use crate::syntax::{Node, apply_edits, json};

pub(super) const TOOL: &str = "skill_lsp_full_result";
const MOST_RESULTS: usize = 64;
pub(super) const MOST_BYTES: usize = 32 << 20;

/// The id and the JSON of each result, the newest first.
#[derive(Default)]
pub(super) struct Originals(VecDeque<(String, String)>);

pub(super) fn definition() -> Value {
    json!({
        "name": TOOL,
        "description": "Returns a shortened result in full without running its call again, or one \
                        record of it, counted from 1.",
        "inputSchema": {
            "type": "object",
            "properties": {"id": {"type": "string"}, "record": {"type": "integer"}},
            "required": ["id"],
        },
        "annotations": {"readOnlyHint": true},
    })
}

/// A hash and not a count, since a conversation may outlast this process.
pub(super) fn id_of(result: &str) -> String {
    format!("r{:010x}", FxBuildHasher.hash_one(result) >> 24)
}

impl Originals {
    pub(super) fn keep(&mut self, id: String, result: &str) {
        self.0.push_front((id, result.to_owned()));
        let totals = self.0.iter().scan(0, |total, (_, result)| {
            *total += result.len();
            Some(*total)
        });
        let fitting = totals.take(MOST_RESULTS).take_while(|&total| total <= MOST_BYTES).count();
        self.0.truncate(fitting);
    }

    /// The result of a call to our tool, as JSON.
    pub(super) fn answer(&self, arguments: Option<&Node>, client: &str) -> String {
        let argument = |name| arguments?.get(name)?.text();
        let found = self.0.iter().find(|(id, _)| Some(id.as_str()) == argument("id"));
        let Some((original, result)) = found.and_then(|(_, it)| Some((it, json::parse(it).root?)))
        else {
            let message = format!(
                "No result has this id. Only the latest {MOST_RESULTS} are kept, up to {} MiB.",
                MOST_BYTES >> 20
            );
            return plain_result(&message, true);
        };
        // Some models fill every optional number with zero.
        match argument("record").and_then(|it| it.parse::<usize>().ok()?.checked_sub(1)) {
            Some(index) => match record(&result, index) {
                Some(record) => plain_result(&record, false),
                None => plain_result("The result has fewer records than that.", true),
            },
            None => apply_edits(original, results::lead(&result, client).as_slice()),
        }
    }
}

fn record(result: &Node, index: usize) -> Option<String> {
    let texts = results::texts(result).filter_map(Node::text);
    let roots: Vec<_> = texts.filter_map(|text| concise::parse(text).ok()).collect();
    let mut records = roots.iter().flat_map(lists::find).flat_map(Node::items);
    records.nth(index).map(concise::verbatim)
}

fn plain_result(text: &str, is_error: bool) -> String {
    let content = json!([{"type": "text", "text": text}]);
    json!({"content": content, "isError": is_error, "resultType": "complete"}).to_string()
}
