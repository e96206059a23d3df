//! What an agent may now run, or do without asking.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::sides::Sides;
use super::{Change, Direction, Place, Section, Subject, lines};
use crate::agents::powers::{Power, PowerKind, Strictness};
use crate::agents::{Environment, Kind, LoadPlan, Target};
use crate::syntax::{LineIndex, Source, Span, shell};
use crate::vfs::paths::{folder_of, joined};
use crate::workspace::Project;

/// The files that may hold powers, by agent and real path.
pub(super) type Holders = BTreeMap<(Target, PathBuf), Holder>;

#[derive(Clone)]
pub(super) struct Holder {
    /// As the agent finds it.
    pub path: PathBuf,
    pub content: Content,
    /// The skill, command or subagent during whose use its powers apply.
    pub owner: Option<String>,
    pub place: Place,
}

#[derive(Clone, PartialEq)]
pub(super) enum Content {
    File(Kind),
    /// What a plugin's model has already read from it.
    Read(Vec<Power>),
}

/// What one holder gives its agent.
#[derive(Default)]
pub(super) struct Held {
    /// Each with its line.
    pub powers: Vec<(Power, usize)>,
    /// What the agent does about the whole file, if none of it applies.
    refusal: Option<String>,
}

/// Adds the configuration files, and what the project's plugins declare.
pub(super) fn add_configuration(
    holders: &mut Holders,
    project: &Project,
    touched: &BTreeSet<PathBuf>,
) {
    let library = LoadPlan::library(project, &project.root);
    for (agent, model) in project.modelled().models() {
        let environment =
            Environment { library: &library, ..project.environment(agent, &project.root) };
        let is_live = |path: &Path| project.test_data_around(path).is_none();
        let declared = model.plugin_powers(&environment).into_iter();
        for one in declared.filter(|one| is_live(&one.path)) {
            add_declared(holders, project, agent, &one.path, one.loads.then_some(one.power));
        }
    }
    // A tracked file counts even where `.gitignore` keeps it out of the index.
    let indexed = project.index.files().iter().map(|file| file.path.as_path());
    for path in indexed.chain(touched.iter().map(PathBuf::as_path)) {
        let Some(role) = Kind::of_path(path)
            .and_then(|named| named.kind.configuration().and_then(|_| project.role(path)))
        else {
            continue;
        };
        if !project.files.is_file(path) || project.test_data_around(path).is_some() {
            continue;
        }
        let owner = role
            .kind
            .is_entry()
            .then(|| path.file_stem().unwrap_or_default().display().to_string());
        let also = role
            .kind
            .facts()
            .also_read_as
            .filter(|it| it.owner().is_some_and(|it| project.is_meant_for(it)));
        let readers = role.targets.iter().map(|agent| (agent, role.kind));
        for (agent, kind) in readers.chain(also.and_then(|kind| Some((kind.owner()?, kind)))) {
            let holder = Holder {
                path: path.to_owned(),
                content: Content::File(kind),
                owner: owner.clone(),
                place: Place::Root,
            };
            holders.entry((agent, project.files.real_path(path))).or_insert(holder);
        }
    }
}

pub(super) fn add_declared(
    holders: &mut Holders,
    project: &Project,
    agent: Target,
    path: &Path,
    power: Option<Power>,
) {
    // A plugin at the top of a project shares its `.mcp.json` with that project.
    let place = if folder_of(path) == project.root { Place::Root } else { Place::Installed };
    let new =
        || Holder { path: path.to_owned(), content: Content::Read(Vec::new()), owner: None, place };
    let holder = holders.entry((agent, project.files.real_path(path))).or_insert_with(new);
    if let Content::Read(powers) = &mut holder.content {
        powers.extend(power);
    }
}

impl Holder {
    /// Only what survives the agent's loading of the file.
    pub(super) fn read(&self, project: &Project, agent: Target) -> Held {
        let Ok(source) = project.files.read(&self.path) else { return Held::default() };
        let mut powers = match &self.content {
            Content::Read(powers) => powers.clone(),
            Content::File(kind) => match powers_of(*kind, agent, &source) {
                Ok(powers) => powers,
                Err(refusal) => return Held { powers: Vec::new(), refusal: Some(refusal) },
            },
        };
        // Two entries of a marketplace may offer the same folder.
        powers.sort_by_key(|power| power.span);
        powers.dedup();
        let index = LineIndex::new(source.text());
        let located = |power: Power| {
            let line = lines::number_at(&index, power.span);
            (power, line)
        };
        Held { powers: powers.into_iter().map(located).collect(), refusal: None }
    }

    pub(super) fn change(
        &self,
        agent: Target,
        old: Option<&Power>,
        new: Option<&Power>,
        line: usize,
    ) -> Option<Change> {
        let power = new.or(old)?;
        let subject = match power.kind {
            PowerKind::Permission => Subject::Permission,
            PowerKind::Hook => Subject::Hook,
            PowerKind::Server => Subject::Mcp,
            PowerKind::InlineCommand => Subject::InlineCommand,
            PowerKind::RemotePlugin => Subject::Plugin,
            PowerKind::Setting => Subject::Setting,
        };
        let section = match (old.map(|it| it.strictness), new.map(|it| it.strictness)) {
            _ if subject == Subject::Setting => Section::Settings,
            (_, Some(new)) if new <= Strictness::Unknown => Section::WiderPowers,
            (Some(old), None) if old >= Strictness::Unknown => Section::WiderPowers,
            (Some(old), Some(new)) if new < old => Section::WiderPowers,
            _ => Section::NarrowerPowers,
        };
        let value = |power: &Power| match power.kind {
            PowerKind::Permission => power.value.clone(),
            _ if power.value.is_empty() => String::new(),
            _ => format!("`{}`", power.value),
        };
        let state = match (old.map(value), new.map(value)) {
            (Some(old), Some(new)) if old == new && old.is_empty() => "changed".to_owned(),
            (Some(old), Some(new)) if old == new => format!("{new}, with other options"),
            (Some(old), Some(new)) => format!("was {old}, now {new}"),
            (Some(old), None) if !old.is_empty() => format!("was {old}"),
            (_, new) => new.unwrap_or_default(),
        };
        let owner = self.owner.as_ref().map(|owner| format!("in `{owner}`"));
        let unpinned = new
            .and_then(|it| it.unpinned.as_ref())
            .map(|it| format!("and does not pin `{it}` to one version"));
        let clauses: Vec<String> = [Some(state).filter(|it| !it.is_empty()), owner, unpinned]
            .into_iter()
            .flatten()
            .collect();
        let shown =
            |power: Option<&Power>| power.map(|it| it.value.clone()).filter(|it| !it.is_empty());
        let change =
            Change::new(section, subject, Direction::of(old, new), &power.name, &self.path, agent);
        Some(Change {
            line,
            before: shown(old),
            after: shown(new),
            place: self.place.clone(),
            ..change.saying(clauses.join(", "))
        })
    }
}

/// `moves` has the earlier real path of each skill, command or subagent that was moved.
pub(super) fn changes(
    sides: &Sides<'_>,
    mut before: Holders,
    after: &Holders,
    moves: &FxHashMap<PathBuf, PathBuf>,
) -> Vec<Change> {
    let mut changes = Vec::new();
    for ((agent, real), new) in after {
        let old = before.remove(&(*agent, real.clone())).or_else(|| {
            let earlier = moves.get(real).cloned().unwrap_or_else(|| sides.earlier_path(real));
            let key = (*agent, earlier);
            (!after.contains_key(&key)).then(|| before.remove(&key)).flatten()
        });
        let is_same = old.as_ref().is_some_and(|old| {
            old.content == new.content && sides.is_untouched(&old.path, &new.path)
        });
        // A skill's own scripts are compared with the rest of its folder.
        if !is_same || new.owner.is_none() {
            changes.extend(compare(sides, *agent, old.as_ref(), Some(new)));
        }
    }
    for ((agent, _), old) in &before {
        changes.extend(compare(sides, *agent, Some(old), None));
    }
    changes
}

fn compare(
    sides: &Sides<'_>,
    agent: Target,
    old: Option<&Holder>,
    new: Option<&Holder>,
) -> Vec<Change> {
    let Some(holder) = new.or(old) else { return Vec::new() };
    let was = old.map(|it| it.read(sides.before, agent)).unwrap_or_default();
    let is = new.map(|it| it.read(sides.after, agent)).unwrap_or_default();
    let mut changes = Vec::new();
    if let (None, Some(refusal)) = (&was.refusal, &is.refusal) {
        let name = sides.after.show(&holder.path);
        let section = if was.powers.is_empty() { Section::Settings } else { Section::WiderPowers };
        let subject = if was.powers.is_empty() { Subject::Setting } else { Subject::Permission };
        let direction = Direction::of(old, new);
        changes.push(
            Change::new(section, subject, direction, &name, &holder.path, agent).saying(refusal),
        );
    }
    let identity =
        |power: &Power| (power.kind, power.name.clone(), power.value.clone(), power.digest);
    let mut unmatched: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for (position, (power, _)) in was.powers.iter().enumerate() {
        unmatched.entry(identity(power)).or_default().push(position);
    }
    let (mut lost, mut gained): (Vec<_>, Vec<_>) =
        (was.powers.iter().map(Some).collect(), Vec::new());
    for held @ (power, line) in &is.powers {
        match unmatched.get_mut(&identity(power)).and_then(Vec::pop) {
            Some(position) => {
                lost[position] = None;
                changes.extend(with_new_script(sides, agent, holder, power, *line));
            }
            None => gained.push(held),
        }
    }
    let mut namesakes: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for (position, held) in lost.iter().enumerate().rev() {
        if let Some((power, _)) = *held {
            namesakes.entry((power.kind, &power.name)).or_default().push(position);
        }
    }
    for (power, line) in gained {
        let earlier = namesakes.get_mut(&(power.kind, &power.name)).and_then(Vec::pop);
        let earlier = earlier.and_then(|position| lost[position].take()).map(|(power, _)| power);
        changes.extend(holder.change(agent, earlier, Some(power), *line));
    }
    let lost = lost.into_iter().flatten();
    changes.extend(lost.filter_map(|(power, line)| holder.change(agent, Some(power), None, *line)));
    changes
}

/// A hook or a server that is declared as before, and runs a file of the project that has changed.
fn with_new_script(
    sides: &Sides<'_>,
    agent: Target,
    holder: &Holder,
    power: &Power,
    line: usize,
) -> Option<Change> {
    let (project, command) = (sides.after, &power.value);
    let runs = matches!(power.kind, PowerKind::Hook | PowerKind::Server);
    let commands =
        if runs { shell::commands(command, Span::at(0, command.len())) } else { Vec::new() };
    let script = commands.iter().flat_map(|it| &it.words).find_map(|&word| {
        let word = shell::value(command, word);
        // A variable stands for the project's or the plugin's folder, and both are tried.
        let path = if word.starts_with(['$', '/']) { word.split_once('/')?.1 } else { &word };
        let folders =
            holder.path.ancestors().skip(1).take_while(|at| at.starts_with(&project.root));
        let script = folders.map(|at| joined(at, path)).find(|it| project.files.is_file(it))?;
        (!sides.is_untouched(&script, &script) && sides.differ(&script, &script)).then_some(script)
    })?;
    let change = holder.change(agent, Some(power), Some(power), line)?;
    Some(change.saying(format!("runs `{}`, which has changed", project.show(&script))))
}

/// An error says what the agent does about the whole file.
fn powers_of(kind: Kind, agent: Target, source: &Source) -> Result<Vec<Power>, String> {
    let root = kind.survivors(source, false).map_err(|refusal| {
        format!("{agent} {} ({})", refusal.effect, refusal.problem.trim_end_matches('.'))
    })?;
    let text = source.text();
    let mut powers = kind.powers(agent, &root);
    powers.extend(kind.inline_commands(agent, text, lines::body_start(text)));
    Ok(powers)
}
