//! marketplace.json: which plugins it offers, and what Claude Code refuses in it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Part;
use crate::agents::fields::{CLAUDE_MARKETPLACE, MARKETPLACE_ENTRY};
use crate::agents::manifests::paths::without_dot_slash;
use crate::agents::manifests::schema::{self, opening, quoted, wrong_type};
use crate::agents::manifests::{Correction, Flaw};
use crate::syntax::similar::SortedNames;
use crate::syntax::text::listed;
use crate::syntax::{Node, Type, json};
use crate::vfs::paths::joined;
use crate::vfs::{Query, Snapshot};

pub(crate) const FILE: &str = ".claude-plugin/marketplace.json";

/// Each was seen to be refused outside Anthropic's own repositories.
const RESERVED_NAMES: &str = "agent-skills anthropic-agent-skills builtin claude-code-marketplace \
     claude-code-plugins claude-community claude-for-financial-services claude-for-legal \
     financial-services-plugins first-party-plugins healthcare inline knowledge-work-plugins \
     life-sciences skills-dir synced";
/// The kinds of remote source, with the keys that each needs.
const REMOTE_SOURCES: [(&str, &[&str]); 6] = [
    ("github", &["repo"]),
    ("url", &["url"]),
    ("git-subdir", &["url", "path"]),
    ("npm", &["package"]),
    ("archive", &["url"]),
    ("command", &["command"]),
];
const CONFLICTING_PARTS: [Part; 5] =
    [Part::Skills, Part::Commands, Part::Subagents, Part::OutputStyles, Part::Hooks];

pub(super) struct Marketplace<'a> {
    /// The folder that holds `.claude-plugin`.
    pub root: &'a Path,
    pub definition: &'a Node,
}

/// An entry that Claude Code accepts.
#[derive(Debug, Clone)]
pub(super) struct Offer {
    pub name: String,
    pub entry: Node,
    pub marketplace: PathBuf,
    /// `None` for a remote source.
    pub folder: Option<PathBuf>,
}

/// All that a marketplace offers.
#[derive(Default)]
pub(super) struct Offers {
    pub all: Vec<Offer>,
    pub names: SortedNames,
    by_name: FxHashMap<String, usize>,
    by_folder: FxHashMap<PathBuf, Vec<usize>>,
    digest: u64,
}

/// `None` if there is no marketplace at `root`, or none of its plugins loads.
pub(super) fn offers(files: &Snapshot, root: &Path) -> Option<Arc<Offers>> {
    files.is_file(&root.join(FILE)).then(|| files.query(OffersAt(root.to_owned()))).flatten()
}

/// Those of the nearest marketplace, up to `top`, that offers the plugin at `root`.
pub(super) fn around(files: &Snapshot, top: &Path, root: &Path) -> Option<Arc<Offers>> {
    let folders = root.ancestors().take_while(|folder| folder.starts_with(top));
    folders
        .filter_map(|folder| offers(files, folder))
        .find(|offers| offers.at(root).next().is_some())
}

impl Offers {
    pub(super) fn named(&self, name: &str) -> Option<&Offer> {
        self.by_name.get(name).map(|&index| &self.all[index])
    }

    pub(super) fn at(&self, folder: &Path) -> impl Iterator<Item = &Offer> + use<'_> {
        self.by_folder.get(folder).into_iter().flatten().map(|&index| &self.all[index])
    }
}

impl PartialEq for Offers {
    fn eq(&self, other: &Offers) -> bool {
        self.digest == other.digest
    }
}

/// Every plugin of a marketplace asks for its entry, so the file is parsed once.
#[derive(Clone, PartialEq, Eq, Hash)]
struct OffersAt(PathBuf);

impl Query for OffersAt {
    type Value = Option<Arc<Offers>>;

    fn compute(&self, files: &Snapshot) -> Self::Value {
        let source = files.read(&self.0.join(FILE)).ok()?;
        let marketplace =
            Marketplace { root: &self.0, definition: &json::parse(&source.as_utf8()).root? };
        if !marketplace.refusals().is_empty() {
            return None;
        }
        let mut offers = Offers { digest: source.digest(), ..Offers::default() };
        for (index, offer) in marketplace.entries().into_iter().flatten().enumerate() {
            offers.by_name.insert(offer.name.clone(), index);
            if let Some(folder) = &offer.folder {
                offers.by_folder.entry(folder.clone()).or_default().push(index);
            }
            offers.all.push(offer);
        }
        offers.names = SortedNames::new(offers.by_name.keys().map(String::as_str));
        Some(Arc::new(offers))
    }
}

impl Marketplace<'_> {
    /// What keeps the whole marketplace from being added.
    pub(super) fn refusals(&self) -> Vec<Flaw> {
        let definition = self.definition;
        if definition.ty() != Type::Map {
            let advice = "Write an object with `name`, `owner` and `plugins`.";
            return vec![wrong_type("The marketplace", definition, advice)];
        }
        let mut flaws = schema::of_fields(CLAUDE_MARKETPLACE.fields(), definition);
        flaws.extend(definition.get("name").and_then(of_id_part));
        flaws.extend(match definition.get("plugins") {
            None => Some(schema::missing("plugins", definition)),
            Some(list) if list.ty() == Type::List => None,
            Some(other) => Some(wrong_type("`plugins`", other, "Write a list of entries.")),
        });
        flaws
    }

    /// The name is judged when the marketplace is added, together with where it comes from.
    pub(super) fn reserved_name(&self) -> Option<Flaw> {
        let node = self.definition.get("name")?;
        let name = node.text()?.to_ascii_lowercase();
        let letters = name.replace(|c: char| !c.is_ascii_alphanumeric(), "");
        let looks_official = ["claude", "anthropic"].into_iter().any(|brand| {
            let rest = letters.strip_prefix(brand).unwrap_or_default();
            rest.starts_with("marketplace")
                || rest.starts_with("plugins")
                || letters.contains(&format!("official{brand}"))
                || letters.contains(&format!("{brand}official"))
        });
        let mut owner = self.definition.get("owner")?.entries().iter();
        let is_anthropic = owner.any(|field| {
            field
                .value
                .text()
                .is_some_and(|text| text == "Anthropic" || text.ends_with("@anthropic.com"))
        });
        let is_reserved = looks_official || RESERVED_NAMES.split(' ').any(|taken| taken == name);
        let cause = format!("The name {} is reserved for Anthropic", quoted(node.text()?));
        (is_reserved && !is_anthropic).then(|| Flaw::new(node.span, cause, "Choose another."))
    }

    /// A bad entry costs only that entry.
    pub(super) fn entries(&self) -> Vec<Result<Offer, Vec<Flaw>>> {
        let mut names = FxHashSet::default();
        let entries = self.definition.get("plugins").map_or(&[][..], Node::items).iter();
        let judge = |entry: &Node| {
            let flaws = self.refusals_of(entry);
            let Some(node) = entry.get("name").filter(|_| flaws.is_empty()) else {
                return Err(flaws);
            };
            let name = node.text().unwrap_or_default().to_owned();
            if !names.insert(name.clone()) {
                let cause = format!("An earlier entry is called {} too", quoted(&name));
                return Err(vec![Flaw::new(node.span, cause, "Rename or remove one of the two.")]);
            }
            let (marketplace, folder) = (self.root.to_owned(), self.folder_of(entry));
            Ok(Offer { name, entry: entry.clone(), marketplace, folder })
        };
        entries.map(judge).collect()
    }

    /// Where a local `source` leads, whether or not it is written as it should be.
    pub(super) fn folder_of(&self, entry: &Node) -> Option<PathBuf> {
        let source = entry.get("source")?.text().filter(|source| !source.contains(':'))?;
        Some(joined(&self.root.join(self.base_of(source).unwrap_or_default()), source))
    }

    /// `pluginRoot` applies only to a bare name.
    pub(super) fn base_of(&self, source: &str) -> Option<&str> {
        self.plugin_root().filter(|_| is_bare(source))
    }

    pub(super) fn plugin_root(&self) -> Option<&str> {
        self.definition.get("metadata")?.get("pluginRoot")?.text()
    }

    fn refusals_of(&self, entry: &Node) -> Vec<Flaw> {
        if entry.ty() != Type::Map {
            return vec![wrong_type(
                "This entry",
                entry,
                "Write an object with `name` and `source`.",
            )];
        }
        let mut flaws = schema::of_fields(MARKETPLACE_ENTRY, entry);
        flaws.extend(entry.get("name").and_then(of_id_part));
        flaws.extend(entry.get("source").and_then(|source| self.of_source(source)));
        if let Some(page) = entry.get("homepage").filter(|page| page.ty() == Type::Text)
            && url::Url::parse(page.text().unwrap_or_default()).is_err()
        {
            let advice = "Write all of it, with `https://`, or remove the key.";
            flaws.push(Flaw::new(page.span, "`homepage` is not a URL", advice));
        }
        flaws.extend(Part::ALL.into_iter().flat_map(|part| part.refusals(entry)));
        flaws
    }

    fn of_source(&self, source: &Node) -> Option<Flaw> {
        let flaw = |cause: &str, advice: &str| Some(Flaw::new(source.span, cause, advice));
        match (source.ty(), source.text().unwrap_or_default()) {
            (Type::Map, _) => of_remote_source(source),
            (Type::Text, path) if path.split('/').any(|part| part == "..") => flaw(
                "The source has `..` in it",
                "Write it from the folder that holds `.claude-plugin`, and keep the plugin in there.",
            ),
            (Type::Text, "" | ".") => None,
            (Type::Text, path) if path.starts_with("./") => None,
            (Type::Text, path) if is_bare(path) && self.plugin_root().is_some() => None,
            (Type::Text, path) if path.contains(':') => flaw(
                "The source is an address",
                "Write it as `{\"source\": \"url\", \"url\": \"…\"}`.",
            ),
            (Type::Text, _) => Some(without_dot_slash(source)),
            _ => Some(wrong_type("`source`", source, "Write a path that starts with `./`.")),
        }
    }
}

impl Offer {
    pub(super) fn is_whole_marketplace(&self) -> bool {
        self.folder.as_ref() == Some(&self.marketplace)
    }

    /// What is wrong with the entry if the plugin has a plugin.json.
    pub(super) fn conflict(&self) -> Option<Flaw> {
        let strict = self.entry.get("strict").filter(|value| value.text() == Some("false"))?;
        let part =
            CONFLICTING_PARTS.into_iter().find(|part| self.entry.get(part.key()).is_some())?;
        let cause = format!(
            "With `strict` off, the entry's `{}` conflicts with the plugin's own plugin.json",
            part.key()
        );
        let flaw = Flaw::new(strict.span, cause, "Set it to `true`, so that the two add up.");
        Some(flaw.corrected(Correction::to(strict.span, true)))
    }
}

fn is_bare(source: &str) -> bool {
    !source.contains('/') && !matches!(source, "" | ".")
}

fn of_id_part(node: &Node) -> Option<Flaw> {
    let name = node.text().filter(|name| node.ty() == Type::Text && !name.is_empty())?;
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
    if name.starts_with(|c: char| c.is_ascii_alphanumeric()) && name.chars().all(is_allowed) {
        return None;
    }
    let cause = format!("{} cannot be part of a plugin's id", quoted(name));
    let advice = "Use only ASCII letters, digits and `._-`, with a letter or a digit first.";
    let joined = name.split_whitespace().collect::<Vec<_>>().join("-").to_lowercase();
    let is_better = joined.starts_with(char::is_alphanumeric) && joined.chars().all(is_allowed);
    let correction = is_better.then(|| Correction::to(node.span, joined));
    Some(Flaw::new(node.span, cause, advice).corrected(correction))
}

fn of_remote_source(source: &Node) -> Option<Flaw> {
    let kind = source.get("source");
    let known = REMOTE_SOURCES.iter().find(|(name, _)| kind.and_then(Node::text) == Some(name));
    let Some((_, needed)) = known else {
        let kinds = listed(REMOTE_SOURCES.iter().map(|(name, _)| format!("`{name}`")), "or");
        let advice = format!("Write a path that starts with `./`, or give {kinds} as `source`.");
        let span = kind.map_or(opening(source), |kind| kind.span);
        return Some(Flaw::new(span, "This is not a known kind of plugin source", advice));
    };
    let is_commit = |sha: &str| {
        sha.len() == 40 && sha.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
    };
    let short = source.get("sha").filter(|sha| !sha.text().is_some_and(is_commit));
    let absent = needed.iter().find(|key| source.get(key).is_none());
    absent.map(|key| schema::missing(key, source)).or_else(|| {
        Some(Flaw::new(short?.span, "`sha` is not a full commit id", "Write all 40 characters."))
    })
}
