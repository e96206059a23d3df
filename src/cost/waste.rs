//! What a listing spends on copies, and on skills that are never used.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::SystemTime;

use crate::agents::{Listed, LoadPlan, Usage};
use crate::syntax::text::{counted, listed, some_of};
use crate::tokens::Tokenizer;
use crate::workspace::Project;

impl LoadPlan {
    /// The groups of entries that have one name, or that are one text with and without a plugin's prefix.
    pub(crate) fn listed_twice(&self, project: &Project) -> Vec<Vec<&Listed>> {
        let mut by_name: BTreeMap<&str, Vec<&Listed>> = BTreeMap::new();
        for skill in
            self.listing.skills.iter().filter(|it| it.status.is_listed() && it.path.is_some())
        {
            by_name
                .entry(skill.name.rsplit(':').next().unwrap_or_default())
                .or_default()
                .push(skill);
        }
        let mut groups = Vec::new();
        for namesakes in by_name.into_values().filter(|all| all.len() > 1) {
            let is_one_name = namesakes.iter().all(|it| it.name == namesakes[0].name);
            let mut by_text: BTreeMap<Option<u64>, Vec<&Listed>> = BTreeMap::new();
            for skill in namesakes {
                let path = skill.path.as_deref().filter(|_| !is_one_name);
                let digest = path.and_then(|path| Some(project.files.read(path).ok()?.digest()));
                by_text.entry(digest).or_default().push(skill);
            }
            groups.extend(by_text.into_values().filter(|copies| copies.len() > 1));
        }
        groups
    }

    /// A sentence on each skill that is listed twice.
    pub(crate) fn copy_remarks(
        &self,
        project: &Project,
        show: impl Fn(&Path) -> String,
    ) -> Vec<String> {
        let remark = |copies: Vec<&Listed>| {
            let times =
                if copies.len() == 2 { "twice".to_owned() } else { counted(copies.len(), "time") };
            let paths = listed(copies.iter().filter_map(|it| it.path.as_deref()).map(&show), "and");
            format!("{} lists `{}` {times}: {paths}.", self.agent, copies[0].name)
        };
        self.listed_twice(project).into_iter().map(remark).collect()
    }

    /// A sentence on the listed skills that the agent has no use on record for.
    pub(crate) fn unused_remark(&self, tokenizer: &Tokenizer) -> Option<String> {
        let is_unused =
            |it: &&Listed| !it.entry.is_empty() && it.usage.is_some_and(|it| it.count == 0);
        let unused: Vec<&Listed> = self.listing.skills.iter().filter(is_unused).collect();
        let tokens: usize = unused.iter().map(|skill| tokenizer.count(&skill.entry)).sum();
        let names: Vec<String> = unused.iter().map(|skill| format!("`{}`", skill.name)).collect();
        (!unused.is_empty()).then(|| {
            let (tokens, skills) = (tokenizer.show(tokens), counted(unused.len(), "skill"));
            format!(
                "{tokens} tokens of every turn go to {skills} that you have never used: {}.",
                some_of(&names, 5)
            )
        })
    }
}

impl Usage {
    /// `today`, `3 days ago` or `never`.
    pub(crate) fn age(self) -> String {
        let elapsed =
            self.last.map(|last| SystemTime::now().duration_since(last).unwrap_or_default());
        match elapsed.map(|it| usize::try_from(it.as_secs() / 86_400).unwrap_or(usize::MAX)) {
            None => "never".to_owned(),
            Some(0) => "today".to_owned(),
            Some(days) => format!("{} ago", counted(days, "day")),
        }
    }
}
