//! What the names and values of fields mean, in most services.

use crate::syntax::{Entry, Node, Type};

/// What a thing is called, the most telling first.
const HANDLES: [&str; 5] = ["login", "username", "handle", "displayname", "nickname"];
const TITLES: [&str; 4] = ["fullname", "name", "title", "label"];
const ADDRESSED_THINGS: [&str; 9] =
    ["artifact", "asset", "attachment", "doc", "download", "file", "link", "reference", "source"];

/// `display_name` and `displayName` alike.
pub(super) fn folded(key: &str) -> String {
    key.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}

/// Whether it is one thing with an identity, rather than a wrapper around results.
pub(super) fn is_record(entries: &[Entry]) -> bool {
    let has = |keys: &[&str]| {
        entries.iter().any(|entry| {
            entry.value.text().is_some() && keys.contains(&folded(&entry.key).as_str())
        })
    };
    !has(&["jsonrpc"])
        && (has(&["id", "key", "number", "sha", "uuid"]) || has(&HANDLES) || has(&TITLES))
}

pub(super) fn holds_records(node: &Node) -> bool {
    node.items().first().is_some_and(|item| is_record(item.entries()))
}

pub(super) fn is_count(key: &str) -> bool {
    let key = folded(key);
    key.contains("total") || key.contains("count")
}

/// The name of a person, of a label, or of a resource that can be fetched by itself.
pub(super) fn name_of<'a>(key: &str, node: &'a Node) -> Option<&'a str> {
    let entries = node.entries();
    let first_of = |keys: &[&str]| {
        keys.iter().find_map(|key| {
            entries
                .iter()
                .find(|entry| folded(&entry.key) == *key)?
                .value
                .text()
                .filter(|name| !name.is_empty())
        })
    };
    let has = |part: &str| entries.iter().any(|entry| folded(&entry.key).contains(part));
    let is_resource = entries.iter().any(is_machine_id)
        && entries.iter().any(|entry| entry.value.text().is_some_and(is_api_address));
    // A label's address only leads to its page, but a link or a file is nothing without its own.
    let is_label = first_of(&["name"]).is_some()
        && !ADDRESSED_THINGS.iter().any(|thing| folded(key).contains(thing));
    let says_little = entries.iter().all(|entry| {
        is_for_machines(entry)
            || is_label && folded(&entry.key).ends_with("url")
            || entry.value.ty() == Type::Null
            || TITLES.contains(&folded(&entry.key).as_str())
            || entry.key == "slug"
    });
    first_of(&HANDLES).or_else(|| {
        first_of(&TITLES).filter(|_| {
            is_resource
                || says_little
                || has("email")
                || has("avatar")
                || (has("color") || has("colour"))
                    && !entries
                        .iter()
                        .any(|entry| entry.value.ty() == Type::Number && !is_machine_id(entry))
        })
    })
}

pub(super) fn is_for_machines(entry: &Entry) -> bool {
    let (key, text) = (folded(&entry.key), entry.value.text().unwrap_or_default());
    let is_picture = key.contains("avatar")
        || text.starts_with("http")
            && (text.contains("avatar") || key.contains("icon") || key.contains("image"));
    let is_hash = text.len() >= 32
        && text.rsplit(':').next().is_some_and(|hash| {
            hash.len() >= 32 && hash.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
        });
    is_machine_id(entry)
        || is_picture
        || is_hash
        || is_api_address(text)
        || matches!(key.as_str(), "etag" | "typename")
        || entry.key == "_links"
}

/// An id such as `PROJ-12` is one that people use.
pub(super) fn is_machine_id(Entry { key, value, .. }: &Entry) -> bool {
    let is_id = ["id", "ids", "gid", "uuid", "guid"].contains(&key.to_ascii_lowercase().as_str())
        || ["_id", "-id", "Id", "ID", "_ids", "Ids", "_uuid"]
            .iter()
            .any(|ending| key.ends_with(ending))
            && !key.ends_with("VALID");
    let is_ticket =
        value.text().and_then(|text| text.split_once('-')).is_some_and(|(project, number)| {
            project.bytes().all(|byte| byte.is_ascii_uppercase()) && number.parse::<u32>().is_ok()
        });
    is_id && !is_ticket && value.ty() != Type::Map
}

fn is_api_address(text: &str) -> bool {
    let Some(address) = text
        .strip_prefix("https://")
        .or(text.strip_prefix("http://"))
        .filter(|address| !address.contains(' '))
    else {
        return false;
    };
    let (host, path) = address.split_once('/').unwrap_or((address, ""));
    host.split(['.', '-']).any(|label| label == "api" || label.ends_with("apis"))
        || path.split('/').take(2).any(|part| part == "api") && !host.starts_with("docs.")
        || path.contains('{')
}

/// The id that the next call needs, if the item has nothing else to be asked for by.
pub(super) fn needed_id(entries: &[Entry]) -> Option<&Entry> {
    const OWN_IDS: [&str; 8] = ["id", "sha", "uuid", "gid", "guid", "oid", "hash", "digest"];
    const OTHER_HANDLES: [&str; 8] =
        ["number", "key", "slug", "fullname", "login", "username", "handle", "email"];
    let filled = || entries.iter().filter(|it| it.value.text().is_some_and(|it| !it.is_empty()));
    let is_handle = |entry: &Entry| {
        OTHER_HANDLES.contains(&folded(&entry.key).as_str()) && !is_for_machines(entry)
    };
    if filled().any(is_handle) {
        return None;
    }
    let own = OWN_IDS.iter().find_map(|id| filled().find(|entry| folded(&entry.key) == *id));
    let is_envelope = entries.iter().any(|entry| holds_records(&entry.value));
    // `node_id` is a second id, for another API.
    let is_named_id = |entry: &&Entry| is_machine_id(entry) && folded(&entry.key) != "nodeid";
    own.or_else(|| filled().find(is_named_id).filter(|_| !is_envelope))
}

/// What fetches the next page.
pub(super) fn is_continuation(Entry { key, value, .. }: &Entry) -> bool {
    let key = folded(key);
    value.text().is_some_and(|text| !text.is_empty() && !text.contains(' '))
        && (key.ends_with("cursor")
            || ["pagetoken", "continuation", "nexttoken", "nextlink", "nextpage"]
                .iter()
                .any(|part| key.contains(part))
            || matches!(key.as_str(), "next" | "nexturl" | "after"))
}

/// Whether a neighbour says the same, as `assignees` does for `assignee` and the parts for a total.
pub(super) fn is_repeated(entry: &Entry, entries: &[Entry], is_tally: bool) -> bool {
    if is_tally {
        let others = entries.iter().filter(|other| other.key != entry.key);
        let sum: f64 = others.filter_map(|other| other.value.number()).sum();
        return folded(&entry.key).contains("total") && entry.value.number() == Some(sum);
    }
    name_of(&entry.key, &entry.value).is_some_and(|name| {
        let plural = entries.iter().find(|other| other.key.strip_suffix('s') == Some(&entry.key));
        plural.is_some_and(|plural| {
            matches!(plural.value.items(), [only] if name_of(&plural.key, only) == Some(name))
        })
    })
}
