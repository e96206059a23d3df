//! What the names and values of a record's fields mean, in most services.

use crate::syntax::{Entry, Node, Type};

/// What a thing is called, the most telling first.
const NAMES: [&str; 9] = [
    "login",
    "username",
    "handle",
    "displayname",
    "nickname",
    "fullname",
    "name",
    "title",
    "label",
];
const OWN_IDS: [&str; 6] = ["id", "key", "number", "sha", "uuid", "slug"];
/// The fields in which a record gives its own address.
const SELF_LINKS: [&str; 5] = ["url", "self", "selflink", "href", "uri"];
/// An address with one of these in its field's name leads to content, and not to another record.
const CONTENT: [&str; 6] = ["download", "content", "file", "raw", "archive", "attachment"];
/// What services say of every ordinary account.
const ACCOUNT_DEFAULTS: [(&str, &str); 4] =
    [("type", "User"), ("typename", "User"), ("siteadmin", "false"), ("userviewtype", "public")];

/// An object whose keys are field names.
#[derive(Clone, Copy)]
pub(super) struct Record<'a> {
    entries: &'a [Entry],
    id: Option<&'a str>,
    name: Option<&'a Entry>,
    /// Its address in the API, if that ends in one of its ids or names.
    address: Option<&'a str>,
}

impl<'a> Record<'a> {
    pub(super) fn new(entries: &'a [Entry]) -> Record<'a> {
        let texts = |keys| fields(entries, keys).filter_map(|entry| entry.value.text());
        let is_own = |address: &&str| {
            let last = last_segment(address);
            is_api_address(address) && texts(&OWN_IDS).chain(texts(&NAMES)).any(|it| it == last)
        };
        Record {
            entries,
            id: texts(&["id"]).next(),
            name: fields(entries, &NAMES).find(|entry| entry.value.ty() == Type::Text),
            address: texts(&SELF_LINKS).find(is_own),
        }
    }

    /// An object inside a record. `None` if it may be a map, such as `{"uuid": "^9.0.0"}`, whose
    /// keys are data.
    pub(super) fn nested(entries: &'a [Entry]) -> Option<Record<'a>> {
        let record = Record::new(entries);
        let has_id = || entries.iter().any(|it| is_id(&it.key) && !is_empty(&it.value));
        let has_handle = || fields(entries, &NAMES[..4]).next().is_some();
        (record.address.is_some() || record.name.is_some() && (has_handle() || has_id()))
            .then_some(record)
    }

    /// Whether a field is only a picture, or says again what the record's id or address says.
    pub(super) fn can_spare(self, Entry { key, value, .. }: &Entry) -> bool {
        let (key, text) = (folded(key), value.text().unwrap_or_default());
        let is_link = |node: &Node| node.text().is_some_and(|text| text.starts_with("http"));
        let is_picture = (key.contains("avatar") || key.starts_with("icon"))
            && (is_link(value)
                || value.ty() == Type::Map && value.entries().iter().all(|it| is_link(&it.value)));
        let is_below_own =
            self.address.and_then(|own| text.strip_prefix(own)).is_some_and(|rest| {
                let is_plain = !rest.contains(|c: char| c.is_ascii_digit() || c == '?');
                (rest.is_empty() || rest.starts_with(['/', '{']) && is_plain)
                    && !CONTENT.iter().any(|word| key.contains(word))
            });
        let is_second_id = self.id.is_some_and(|id| {
            key == "nodeid" && is_global_id(text, id)
                || text.starts_with("gid://") && last_segment(text) == id && key != "id"
        });
        is_picture || is_below_own || is_second_id
    }

    /// Whether the service finds this record by its name, which makes `id` a second form of that.
    pub(super) fn is_named_by_address(self) -> bool {
        let name = self.name.and_then(|name| name.value.text());
        self.address.is_some_and(|address| Some(last_segment(address)) == name)
    }

    /// Its name, if it holds nothing but that identity.
    pub(super) fn only_name(self) -> Option<&'a Node> {
        let name = self.name?;
        let is_identity = |entry: &Entry| {
            let (key, text) = (folded(&entry.key), entry.value.text().unwrap_or_default());
            entry.key == name.key
                || is_empty(&entry.value)
                || self.can_spare(entry)
                || ACCOUNT_DEFAULTS.contains(&(key.as_str(), text))
                || self.is_named_by_address()
                    && (key == "id"
                        || key == "htmlurl" && Some(last_segment(text)) == name.value.text())
        };
        self.entries.iter().all(is_identity).then_some(&name.value)
    }
}

/// Whether an object is one thing or one document, rather than an envelope around results.
pub(super) fn has_identity(entries: &[Entry]) -> bool {
    let has = |keys| fields(entries, keys).next().is_some();
    !has(&["jsonrpc"]) && (has(&OWN_IDS) || has(&NAMES) || has(&["schema", "version"]))
}

/// An id or a foreign key.
pub(super) fn is_id(key: &str) -> bool {
    ["id", "ids", "gid", "uuid", "guid"].contains(&key.to_ascii_lowercase().as_str())
        || ["_id", "-id", "Id", "ID", "_ids", "Ids", "_uuid"].iter().any(|it| key.ends_with(it))
}

pub(super) fn is_empty(node: &Node) -> bool {
    node.text().is_none_or(str::is_empty) && node.items().is_empty() && node.entries().is_empty()
}

pub(super) fn is_api_address(text: &str) -> bool {
    let address = text.strip_prefix("https://").or(text.strip_prefix("http://"));
    address.filter(|address| !address.contains(' ')).is_some_and(|address| {
        let (host, path) = address.split_once('/').unwrap_or((address, ""));
        host.split(['.', '-']).any(|label| label == "api" || label.ends_with("apis"))
            || path.split('/').take(2).any(|part| part == "api") && !host.starts_with("docs.")
    })
}

/// The scalar fields with these names that are not empty, in the order of the names.
fn fields<'a>(entries: &'a [Entry], keys: &'static [&str]) -> impl Iterator<Item = &'a Entry> {
    let filled = || entries.iter().filter(|it| it.value.text().is_some_and(|it| !it.is_empty()));
    keys.iter().filter_map(move |key| filled().find(|it| folding(&it.key).eq(key.chars())))
}

/// A GraphQL id, which is a type and a number in Base64. In a cluster, `node_id` is a foreign key.
fn is_global_id(text: &str, id: &str) -> bool {
    id.bytes().all(|byte| byte.is_ascii_digit())
        && text.len() >= 12
        && (text.starts_with("MD") || text.contains("_k"))
        && text.contains(|c: char| c.is_ascii_uppercase())
}

fn last_segment(address: &str) -> &str {
    address.trim_end_matches('/').rsplit('/').next().unwrap_or_default()
}

/// `display_name` and `displayName` alike.
fn folded(key: &str) -> String {
    folding(key).collect()
}

fn folding(key: &str) -> impl Iterator<Item = char> {
    key.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase())
}
