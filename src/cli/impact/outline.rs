//! The report's sections and entries, in words that suit a terminal and Markdown alike.

use std::collections::BTreeMap;

use super::Report;
use crate::agents::Targets;
use crate::cli::table::Table;
use crate::cost::StartupChange;
use crate::impact::{Change, Direction, Place, Section, Subject};
use crate::syntax::text::{counted, excerpt, some_of};
use crate::workspace::Severity;

/// How many changed lines are shown with one entry.
const LINES: usize = 12;
/// How many names are given where many things share an entry.
const NAMES: usize = 12;
/// More findings of the level info than this are only counted.
const INFOS: usize = 10;
/// By this many tokens one change can differ between two folders, since estimates are rounded.
const ROUNDING: usize = 2;

pub(super) struct Part {
    pub title: &'static str,
    pub entries: Vec<Entry>,
}

/// Its texts have the user's own between backticks.
pub(super) struct Entry {
    pub direction: Option<Direction>,
    pub noun: String,
    pub name: String,
    pub detail: String,
    /// Where it is, and who sees it.
    pub facts: Vec<String>,
    pub lines: Vec<String>,
}

impl Report<'_> {
    pub(super) fn parts(&self) -> Vec<Part> {
        let part = |changes: &[Change]| {
            let section = changes[0].section;
            let entries = match section {
                Section::Programs => self.programs(changes),
                Section::Approvals | Section::WiderPowers | Section::NarrowerPowers => {
                    self.powers(changes)
                }
                Section::Listings => self.listings(changes),
                Section::Brought | Section::Budget => self.folded(changes),
                _ => changes.iter().map(|change| self.entry(change)).collect(),
            };
            Part { title: title(section), entries }
        };
        self.impact.changes.chunk_by(|a, b| a.section == b.section).map(part).collect()
    }

    pub(super) fn findings_part(&self) -> Option<Part> {
        let infos = self.findings.iter().filter(|it| it.severity <= Severity::Info).count();
        let mut shown: Vec<_> = self.findings.iter().collect();
        shown.retain(|it| it.severity > Severity::Info || infos <= INFOS);
        shown.sort_by_key(|it| std::cmp::Reverse(it.severity));
        let mut entries: Vec<Entry> = shown
            .into_iter()
            .map(|finding| Entry {
                name: finding.fingerprint.rule.name.to_owned(),
                facts: vec![format!("`{}:{}`", finding.path, finding.start.line)],
                ..Entry::plain(finding.severity.name(), &finding.message)
            })
            .collect();
        if infos > INFOS {
            let detail = format!("{}, which `skill-lsp check` lists", counted(infos, "finding"));
            entries.push(Entry::plain("info", &detail));
        }
        let title = if self.caveat.is_some() { "Findings" } else { "New findings" };
        (!entries.is_empty()).then_some(Part { title, entries })
    }

    /// `None` if no agent's start-up has changed. It comes with a sentence on its units.
    pub(super) fn startup_table(&self) -> Option<(Table, String)> {
        let all = &self.impact.startups;
        let is_news = |row: &&StartupChange| {
            let root =
                all.iter().find(|it| it.agent == row.agent).filter(|it| !std::ptr::eq(*it, *row));
            let as_in_root = root.is_some_and(|root| {
                let [own, other] = [row.tokens, root.tokens];
                (own.after + other.before).abs_diff(other.after + own.before) <= ROUNDING
            });
            row.tokens.size() > 0 && !as_in_root
        };
        let changed = || all.iter().filter(is_news);
        let mut table = Table::new(["Agent", ">Before", ">After", ">Change"]);
        for StartupChange { agent, folder, tokens } in changed() {
            let tokenizer = self.project.config.tokenizer_for(*agent);
            let place = match folder {
                Some(folder) if *folder == self.project.root || self.caveat.is_some() => {
                    String::new()
                }
                Some(folder) => format!(" in {}", (self.show)(folder)),
                None => ", with the library installed".to_owned(),
            };
            let figures = [tokens.before, tokens.after].map(|count| tokenizer.show(count));
            table.row(
                [format!("{agent}{place}")].into_iter().chain(figures).chain([tokens.signed()]),
            );
        }
        let agents: Targets = changed().map(|it| it.agent).collect();
        (!agents.is_empty()).then(|| (table, self.project.config.units(agents)))
    }

    fn entry(&self, change: &Change) -> Entry {
        let path = (self.show)(&change.path);
        let is_named_by_path = self.project.show(&change.path) == change.name
            || path.ends_with(&format!("/{}", change.name));
        let mut place = format!("`{path}:{}`", change.line);
        if !change.copies.is_empty() {
            let copies: Vec<_> =
                change.copies.iter().map(|it| format!("`{}`", (self.show)(it))).collect();
            place = format!("{place}, and the same in {}", some_of(&copies, 3));
        }
        let is_pathless = is_named_by_path && change.line == 1 && change.copies.is_empty();
        Entry {
            direction: Some(change.direction),
            noun: change.subject.noun().to_owned(),
            name: if is_named_by_path { path } else { change.name.clone() },
            detail: change.detail.clone(),
            facts: (!is_pathless)
                .then_some(place)
                .into_iter()
                .chain(self.audience(change))
                .collect(),
            lines: first_lines(&change.lines),
        }
    }

    fn audience(&self, change: &Change) -> Option<String> {
        let place = match &change.place {
            Place::Root => String::new(),
            Place::Installed => ", once installed".to_owned(),
            Place::Folders(folders) => {
                let names: Vec<_> =
                    folders.iter().map(|it| format!("`{}`", (self.show)(it))).collect();
                format!(" in {}", some_of(&names, 3))
            }
        };
        (!change.agents.is_empty()).then(|| format!("{}{place}", change.agents))
    }

    /// One entry for all that the same agents list in the same way.
    fn folded(&self, changes: &[Change]) -> Vec<Entry> {
        let key =
            |it: &Change| (it.subject, it.after.clone(), it.detail.clone(), self.audience(it));
        let entry = |group: Vec<&Change>| match group[..] {
            [only] => self.entry(only),
            _ => Entry {
                noun: counted(group.len(), group[0].subject.noun()),
                name: String::new(),
                facts: [names(group.iter().map(|it| &it.name), NAMES)]
                    .into_iter()
                    .chain(self.audience(group[0]))
                    .collect(),
                ..self.entry(group[0])
            },
        };
        grouped(changes, key).map(entry).collect()
    }

    /// The rules of one file that change in the same way share entries.
    fn powers(&self, changes: &[Change]) -> Vec<Entry> {
        let are_alike = |a: &Change, b: &Change| {
            (a.subject, &a.path, &a.detail, a.agents)
                == (Subject::Permission, &b.path, &b.detail, b.agents)
                && b.subject == Subject::Permission
        };
        let entry = |group: &[Change]| match group {
            [only] => self.entry(only),
            _ => Entry {
                noun: counted(group.len(), "permission"),
                name: String::new(),
                detail: format!(
                    "{} ({})",
                    names(group.iter().map(|it| &it.name), NAMES),
                    group[0].detail
                ),
                ..self.entry(&group[0])
            },
        };
        changes.chunk_by(are_alike).flat_map(|group| group.chunks(NAMES)).map(entry).collect()
    }

    /// A skill that comes or goes has one entry, even if its agents list it in different ways.
    fn listings(&self, changes: &[Change]) -> Vec<Entry> {
        let mut number = 0..;
        let key = |it: &Change| {
            let alone = (it.direction == Direction::Changed).then(|| number.next());
            let name = it.name.rsplit(':').next().map(str::to_owned);
            (it.place.clone(), it.subject, name, it.direction, it.lines.clone(), alone)
        };
        let entry = |mut group: Vec<&Change>| {
            let agents: Targets = group.iter().flat_map(|it| it.agents.iter()).collect();
            if group.len() == 1
                || agents.iter().count() < group.iter().map(|it| it.agents.iter().count()).sum()
            {
                return group.into_iter().map(|change| self.entry(change)).collect();
            }
            group.sort_by_key(|it| it.agents.iter().next());
            let clause = |it: &&Change| match it.detail.split_once(", because ") {
                Some((status, reason)) => format!("{status} in {}, because {reason}", it.agents),
                None => format!("{} in {}", it.detail, it.agents),
            };
            let detail = group.iter().map(clause).collect::<Vec<_>>().join("; ");
            vec![self.entry(&Change { agents, detail, ..group[0].clone() })]
        };
        grouped(changes, key).flat_map(entry).collect()
    }

    /// One entry for each folder.
    fn programs(&self, changes: &[Change]) -> Vec<Entry> {
        let folder = |it: &Change| (self.show)(it.path.parent().unwrap_or(&it.path));
        let entry = |group: Vec<&Change>| match group[..] {
            [only] => self.entry(only),
            _ => Entry {
                direction: Some(Direction::Added),
                name: folder(group[0]),
                ..Entry::plain(
                    &format!("{} in", counted(group.len(), Subject::Executable.noun())),
                    &names(group.iter().filter_map(|it| it.name.rsplit('/').next()), NAMES),
                )
            },
        };
        grouped(changes, |it| (folder(it), it.detail.clone())).map(entry).collect()
    }
}

impl Entry {
    fn plain(noun: &str, detail: &str) -> Entry {
        let (noun, detail) = (noun.to_owned(), detail.to_owned());
        Entry {
            direction: None,
            noun,
            name: String::new(),
            detail,
            facts: Vec::new(),
            lines: Vec::new(),
        }
    }
}

/// Where not all fit, the new lines get at least half of the room.
fn first_lines(lines: &[String]) -> Vec<String> {
    let added = lines.iter().filter(|line| !line.starts_with('-')).count();
    let mut room_for_removed = 0..LINES.saturating_sub(added).max(LINES / 2);
    let fits = |line: &&String| {
        lines.len() <= LINES || !line.starts_with('-') || room_for_removed.next().is_some()
    };
    let mut shown: Vec<String> = lines.iter().filter(fits).take(LINES).cloned().collect();
    if let more @ 1.. = lines.len() - shown.len() {
        shown.push(format!("… and {}", counted(more, "more line")));
    }
    shown
}

fn grouped<K: Ord>(
    changes: &[Change],
    mut key: impl FnMut(&Change) -> K,
) -> impl Iterator<Item = Vec<&Change>> {
    let mut groups: BTreeMap<K, Vec<&Change>> = BTreeMap::new();
    for change in changes {
        groups.entry(key(change)).or_default().push(change);
    }
    groups.into_values()
}

fn names(all: impl Iterator<Item = impl AsRef<str>>, shown: usize) -> String {
    let all: Vec<String> = all.map(|name| format!("`{}`", excerpt(name.as_ref(), 200))).collect();
    some_of(&all, shown)
}

fn title(section: Section) -> &'static str {
    match section {
        Section::WiderPowers => "May widen what an agent can do",
        Section::Runs => "Runs without being asked",
        Section::Approvals => "Approved in advance",
        Section::Programs => "Bundled programs",
        Section::HiddenText => "Hidden on a rendered page, and read by the model",
        Section::NarrowerPowers => "Narrows what an agent can do",
        Section::Listings => "Skills, commands and subagents",
        Section::Brought => "What it adds",
        Section::Budget => "Other skills, which share the listing's budget",
        Section::Clashes => "Names that clash",
        Section::Instructions => "Instructions",
        Section::Settings => "Other settings",
        Section::NotInspected => "Not inspected",
    }
}
