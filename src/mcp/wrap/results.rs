//! Which results are shortened, and how.

use serde_json::json;

use crate::agents::mcp::lead_in;
use crate::concise::{self, Choices, lists, verbatim};
use crate::mcp::messages::remove;
use crate::syntax::{Edit, MAX_FILE_BYTES, Node};

/// An argument's name says that it is a file if its last word is one of these.
const FILE_WORDS: [&str; 8] =
    ["path", "paths", "file", "files", "filename", "filenames", "filepath", "uri"];
const JSON_ENDINGS: [&str; 4] = ["json", ".jsonl", ".jsonc", ".ipynb"];

/// Whether a call names a file. Its content may be written back, so it has to arrive whole.
pub(super) fn names_a_file(tool: &str, arguments: Option<&Node>) -> bool {
    let has_file = |name: &str| words(name).iter().any(|word| word == "file");
    let is_file = |key: &str| {
        has_file(key) || words(key).last().is_some_and(|it| FILE_WORDS.contains(&it.as_str()))
    };
    let is_json_file = |word: &str| {
        let word = word.trim_end_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
        word.contains('.') && JSON_ENDINGS.iter().any(|ending| word.ends_with(ending))
    };
    let mut found = has_file(tool);
    arguments.inspect(|arguments| {
        arguments.walk(&mut |node| {
            found |= node.entries().iter().any(|entry| is_file(&entry.key))
                || node.text().is_some_and(|text| text.split([' ', '?', '"']).any(is_json_file));
        });
    });
    found
}

/// The edits that shorten each list of records in a result, and add a line that ends in `advice`.
pub(super) fn shorten(result: &Node, client: &str, advice: &str) -> Option<Vec<Edit>> {
    if result.get("isError").and_then(Node::text) == Some("true") {
        return None;
    }
    let structured = result.get("structuredContent").map(verbatim);
    let (mut edits, mut notes, mut is_copied) = (Vec::new(), Vec::new(), false);
    for node in texts(result) {
        let text = node.text().unwrap_or_default();
        if text.len() as u64 > MAX_FILE_BYTES || !text.trim_start().starts_with(['{', '[']) {
            continue;
        }
        let root = concise::parse(text).ok().filter(|root| !lists::find(root).is_empty());
        let Some(root) = root else { continue };
        let short = concise::shrink(&root, Choices::default()).ok()?;
        let note = short.note.filter(|note| notes.last() != Some(note));
        if short.json.len() + note.as_ref().map_or(0, |it| it.len() + advice.len()) < text.len() {
            let is_first = result.get("content")?.items()[0].span.contains(node.span.start);
            edits.extend(is_first.then(|| lead_before(result, &short.json, client)).flatten());
            edits.push(Edit::replace(node.span, json!(short.json).to_string()));
            notes.extend(note);
            is_copied |= structured.as_ref().is_some_and(|copy| *copy == verbatim(&root));
        }
    }
    if !notes.is_empty() {
        let block = json!({"type": "text", "text": format!("{} {advice}", notes.join(" "))});
        edits.push(Edit::insert(result.get("content")?.span.end - 1, format!(",{block}")));
    }
    // Some agents give the model this copy in place of the text.
    edits.extend(remove(result, "structuredContent").filter(|_| is_copied));
    (!edits.is_empty()).then_some(edits)
}

/// The `text` of each block of text.
pub(super) fn texts(result: &Node) -> impl Iterator<Item = &Node> {
    let blocks = result.get("content").into_iter().flat_map(Node::items);
    let texts = blocks.filter(|block| block.get("type").and_then(Node::text) == Some("text"));
    texts.filter_map(|block| block.get("text"))
}

/// The block to put first for a client that would refuse the result as it is.
pub(super) fn lead(result: &Node, client: &str) -> Option<Edit> {
    lead_before(result, texts(result).next()?.text()?.trim_start(), client)
}

fn lead_before(result: &Node, first_text: &str, client: &str) -> Option<Edit> {
    let block = json!({"type": "text", "text": lead_in(client, first_text)?});
    Some(Edit::insert(result.get("content")?.items().first()?.span.start, format!("{block},")))
}

/// The words of `file_path` or `filePath`, in lower case.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (previous, c) in std::iter::once(' ').chain(name.chars()).zip(name.chars()) {
        spaced.extend((c.is_uppercase() && previous.is_lowercase()).then_some(' '));
        spaced.push(if c.is_alphanumeric() { c.to_ascii_lowercase() } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}
