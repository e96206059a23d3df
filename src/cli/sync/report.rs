//! What `sync` says: who misses what, where versions differ, and the steps.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use crate::agents::{LoadPlan, SKILL_FILE, Target, Targets};
use crate::cli::write::lines_diff;
use crate::sync::{Conflict, Gap, Plan, Replacement, differences};
use crate::syntax::text::{counted, listed, some_of};
use crate::vfs::Proposed;
use crate::vfs::paths::{folder_of, name_of, relative, with_slashes};
use crate::workspace::Project;

/// How many names, and how many lines of one file, are shown.
const NAMED: usize = 5;
const LINES: usize = 30;

pub(super) struct Report<'a> {
    pub cwd: &'a Path,
    pub project: &'a Project,
    pub plan: &'a Plan,
    /// Whether no list of lines is cut short.
    pub is_whole: bool,
}

impl Report<'_> {
    pub(super) fn findings(&self) -> String {
        let Report { project, plan, .. } = *self;
        let origin = if project.config.targets.is_empty() {
            " (set `targets` or --target to choose)"
        } else {
            ""
        };
        let mut text = format!("Targets: {}{origin}\n", self.targets());
        section(&mut text, "", self.sentences(plan.gaps.iter().map(|gap| (gap, ""))));
        let limits = plan.limits.iter().map(|limit| (&limit.gap, limit.reason.as_str()));
        section(&mut text, "Left as it is:", self.sentences(limits));
        plan.conflicts.iter().for_each(|conflict| self.conflict(&mut text, conflict));
        plan.replacements.iter().for_each(|replacement| self.replacement(&mut text, replacement));
        text
    }

    pub(super) fn steps(&self, outcome: Option<&Project>) -> String {
        let mut text = String::new();
        let Some(outcome) = outcome else { return text };
        let step = |(path, entry): (&PathBuf, &Proposed)| match entry {
            Proposed::Link(target) => {
                format!("link {} to {}", self.show(path), with_slashes(target))
            }
            Proposed::Copy(original) => {
                format!("copy {} to {}", self.show(original), self.show(path))
            }
            Proposed::Text(_) if self.project.files.exists(path) => {
                format!("edit {}", self.show(path))
            }
            Proposed::Text(_) => format!("create {}", self.show(path)),
            Proposed::Absent => format!("delete {}", self.show(path)),
        };
        let marked = |(path, entry)| {
            let is_ignored = self.project.is_ignored(PathBuf::as_path(path));
            step((path, entry))
                + if is_ignored { " (git ignores it, so each clone needs its own)" } else { "" }
        };
        section(&mut text, "Steps:", self.plan.steps.iter().map(marked).collect());
        let startup = |(agent, model)| {
            let [before, after] = [self.project, outcome].map(|project| {
                let plan = LoadPlan::in_folder(project, agent, model, &project.root, &[]);
                let tokenizer = project.config.tokenizer_for(plan.agent);
                tokenizer.show(plan.tokens(&tokenizer))
            });
            format!("{agent}: {before} before, {after} after")
        };
        let units = self.project.config.units(self.targets());
        let startups = self.targets().models().map(startup).chain([units]);
        section(&mut text, "Tokens at start-up:", startups.collect());
        text
    }

    pub(super) fn advice(&self) -> &'static str {
        if !self.plan.conflicts.is_empty() {
            "\nName each version to keep with --prefer, or list a file that is meant for one agent under \
             `agent-specific` in skill-lsp.toml.\n"
        } else if !self.plan.steps.is_empty() {
            "\n`skill-lsp sync --write` takes these steps.\n"
        } else if self.plan.limits.is_empty() {
            "\nEvery target gets the same instructions and skills, once each.\n"
        } else {
            "\nEvery target gets all that it can be given.\n"
        }
    }

    fn targets(&self) -> Targets {
        self.project.agents().among(Targets::MODELLED)
    }

    /// One for all the files, and one for all the skills of a folder, that fare alike.
    fn sentences<'g>(&self, gaps: impl Iterator<Item = (&'g Gap, &'g str)>) -> Vec<String> {
        type Key<'g> = (bool, Option<&'g Path>, Vec<Target>, &'g str);
        let mut groups: BTreeMap<Key<'g>, Vec<String>> = BTreeMap::new();
        for (gap, reason) in gaps {
            let skill = gap.path.ends_with(SKILL_FILE).then(|| folder_of(&gap.path));
            let name = skill.map_or_else(|| self.show(&gap.path), |it| name_of(it).to_owned());
            for (is_repeat, agents) in [(false, gap.missing), (true, gap.repeating)] {
                if !agents.is_empty() {
                    let key = (is_repeat, skill.map(folder_of), agents.iter().collect(), reason);
                    groups.entry(key).or_default().push(name.clone());
                }
            }
        }
        let sentence = |((is_repeat, shelf, agents, reason), names): (Key<'g>, Vec<String>)| {
            let (agents, some) = (Targets::from_iter(agents), some_of(&names, NAMED));
            let what = shelf.map_or_else(
                || some.clone(),
                |shelf| {
                    format!("{} in {} ({some})", counted(names.len(), "skill"), self.show(shelf))
                },
            );
            let fact = if is_repeat {
                format!("{} more than one copy of {what}", agents.doing("get"))
            } else {
                format!("{} {what}", agents.doing("lack"))
            };
            if reason.is_empty() { format!("{fact}.") } else { format!("{fact}: {reason}.") }
        };
        groups.into_iter().map(sentence).collect()
    }

    fn conflict(&self, text: &mut String, Conflict { versions, obstacle }: &Conflict) {
        _ = writeln!(text, "\n{} differ.", listed(versions.iter().map(|it| self.show(it)), "and"));
        if let Some(obstacle) = obstacle {
            _ = writeln!(text, "The preferred one cannot replace the rest: {obstacle}.");
        }
        for difference in
            versions[1..].iter().flat_map(|it| differences(self.project, [&versions[0], it]))
        {
            let [old, new] = difference.paths.each_ref().map(|path| self.show(path));
            let texts = difference.sources.each_ref().map(|source| match source {
                Some(source) => source.is_decoded().then(|| source.text().replace("\r\n", "\n")),
                None => Some(String::new()),
            });
            match texts {
                [Some(a), Some(b)] if a != b => {
                    self.add_lines(text, lines_diff(&a, &b, &format!("a/{old}"), &new).lines());
                }
                _ => _ = writeln!(text, "{old} is not the same as {new}."),
            }
        }
    }

    fn replacement(&self, text: &mut String, Replacement { dropped, kept }: &Replacement) {
        for difference in differences(self.project, [dropped, kept]) {
            let (path, kept) = (self.show(&difference.paths[0]), self.show(kept));
            match difference.lost_lines() {
                Some(lost) if !lost.is_empty() => {
                    _ = writeln!(
                        text,
                        "\nKeeping {kept} drops {} of {path}:",
                        counted(lost.len(), "line")
                    );
                    self.add_lines(text, lost.iter().map(|line| format!("-{line}")));
                }
                None if self.project.files.exists(&difference.paths[0]) => {
                    _ = writeln!(text, "\nKeeping {kept} drops {path}.");
                }
                _ => {}
            }
        }
    }

    fn add_lines(
        &self,
        text: &mut String,
        mut lines: impl Iterator<Item = impl std::fmt::Display>,
    ) {
        for line in lines.by_ref().take(if self.is_whole { usize::MAX } else { LINES }) {
            _ = writeln!(text, "{line}");
        }
        if let more @ 1.. = lines.count() {
            _ = writeln!(text, "… and {} that --diff shows", counted(more, "line"));
        }
    }

    fn show(&self, path: &Path) -> String {
        relative(path, self.cwd)
    }
}

fn section(text: &mut String, title: &str, lines: Vec<String>) {
    if !lines.is_empty() {
        let (title, indent) =
            if title.is_empty() { (String::new(), "") } else { (format!("{title}\n"), "  ") };
        _ = write!(text, "\n{title}");
        for line in lines {
            _ = writeln!(text, "{indent}{line}");
        }
    }
}
