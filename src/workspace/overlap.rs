//! How much text two instruction files share.

use std::path::Path;
use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::Project;
use crate::agents::{Target, Targets};
use crate::syntax::lines;

/// Less than this is a stock phrase, unless the files are hardly longer.
const FEWEST_BYTES: usize = 100;

pub(crate) struct Overlap {
    /// The size of the shared lines, and of the longer file's.
    shared: usize,
    longer: usize,
    /// The first line that only one file has, for each of the two.
    pub own_lines: [Option<String>; 2],
}

impl Overlap {
    /// `None` if they share next to nothing. A line may name its own agent and its own file.
    pub(crate) fn of(project: &Project, a: &Path, b: &Path) -> Option<Overlap> {
        let sources = [project.files.read(a).ok()?, project.files.read(b).ok()?];
        let [a, b] = sources.each_ref().map(|source| {
            let written = lines(source.text()).map(str::trim).filter(|line| !line.is_empty());
            written.map(|line| (without_agents(line), line)).collect::<Vec<_>>()
        });
        let [in_a, in_b] = [&a, &b].map(|own| own.iter().map(|it| &it.0).collect::<FxHashSet<_>>());
        let size = |own: &[(String, &str)]| own.iter().map(|it| it.0.len()).sum::<usize>();
        let shared = a.iter().filter(|it| in_b.contains(&it.0)).map(|it| it.0.len()).sum();
        let own_lines = [(&a, &in_b), (&b, &in_a)].map(|(own, others)| {
            own.iter().find(|it| !others.contains(&it.0)).map(|it| it.1.to_owned())
        });
        let overlap = Overlap { shared, longer: size(&a).max(size(&b)), own_lines };
        (shared >= FEWEST_BYTES || shared > 0 && overlap.is_near_copy()).then_some(overlap)
    }

    fn is_near_copy(&self) -> bool {
        2 * self.shared > self.longer
    }

    /// A file that adds a good part to the other is more likely meant to.
    pub(crate) fn has_drifted(&self) -> bool {
        match self.own_lines {
            [Some(_), Some(_)] => self.is_near_copy(),
            [None, None] => false,
            _ => 4 * self.shared > 3 * self.longer,
        }
    }

    pub(crate) fn percent(&self) -> usize {
        (100 * self.shared / self.longer).min(100)
    }
}

fn without_agents(line: &str) -> String {
    static WORDS: LazyLock<Vec<&str>> = LazyLock::new(|| {
        let profiles = || Targets::MODELLED.iter().map(Target::profile);
        let files = profiles().flat_map(|profile| profile.instruction_paths).copied();
        let names =
            profiles().flat_map(|it| [it.name, it.name.split(' ').next().unwrap_or(it.name)]);
        // A name in small letters is part of many words.
        let names = names.filter(|name| name.starts_with(char::is_uppercase));
        let mut seen = FxHashSet::default();
        files.chain(names).filter(|word| seen.insert(*word)).collect()
    });
    WORDS.iter().fold(line.to_owned(), |line, name| {
        if line.contains(name) { line.replace(name, "") } else { line }
    })
}
