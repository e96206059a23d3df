//! What a plugin adds to the skill listing.

use std::sync::Arc;

use super::{Component, Part, Plugin};
use crate::agents::claude_code::description::{self, Invocable};
use crate::agents::claude_code::{ClaudeCode, frontmatter, workflows};
use crate::agents::{Installed, Limits, Listed, LoadStatus};
use crate::syntax::{Encoding, Node, Source};
use crate::vfs::{Query, Snapshot};

impl Plugin {
    /// Its workflows, commands or skills, in the order in which they are listed.
    pub(in crate::agents::claude_code) fn entries(
        &self,
        files: &Snapshot,
        part: Part,
        limits: &Limits,
    ) -> Vec<Listed> {
        let entry = |component: Component| {
            if part == Part::Workflows {
                return workflows::listed(files, &component.path, &format!("{}:", self.name));
            }
            let entry = Entry { plugin: self.name.clone(), part, component, limits: *limits };
            Listed::clone(&files.query(entry))
        };
        self.components(files, part)
            .into_iter()
            .map(entry)
            .map(|listed| self.claim(listed))
            .collect()
    }

    pub(in crate::agents::claude_code) fn claim(&self, listed: Listed) -> Listed {
        listed.of_plugin(&self.name, self.refusal.as_deref())
    }

    pub(in crate::agents::claude_code) fn summary(&self, files: &Snapshot) -> Installed {
        let uncounted = [("hooks", Part::Hooks), ("mcp", Part::McpServers)].into_iter();
        Installed {
            name: self.name.clone(),
            root: self.root.clone(),
            refusal: self.refusal.clone(),
            not_counted: uncounted
                .filter_map(|(what, part)| self.has(files, part).then_some(what))
                .collect(),
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Entry {
    plugin: String,
    part: Part,
    component: Component,
    limits: Limits,
}

impl Query for Entry {
    type Value = Arc<Listed>;

    fn compute(&self, files: &Snapshot) -> Arc<Listed> {
        let Entry { plugin, part, component, limits } = self;
        let source = match &component.content {
            Some(text) => Ok(Arc::new(Source::new(text.clone(), Encoding::Utf8))),
            None => {
                files.read(&component.path).map_err(|error| format!("it cannot be read: {error}"))
            }
        };
        let read = |source: Arc<Source>| {
            let own = component.names_itself.then(|| frontmatter::parse(&source.as_utf8()));
            let own = own.as_ref().and_then(|parsed| parsed.get("name")).and_then(Node::text);
            let name = own.filter(|name| !name.is_empty()).unwrap_or(&component.name);
            let (name, kind) = match part {
                Part::Skills => (cleaned(name), Invocable::Skill),
                _ => (name.to_owned(), Invocable::Command),
            };
            let place =
                description::Place::Plugin { description: component.description.as_deref() };
            let mut reading = description::read(&source, &name, kind, place, limits)?;
            reading.name = format!("{plugin}:{name}");
            reading.alias = reading.alias.map(|alias| format!("{plugin}:{alias}"));
            Ok(Listed::new(&ClaudeCode, &component.path, reading))
        };
        let dropped = |reason| {
            Listed::unlisted(
                format!("{plugin}:{}", component.name),
                &component.path,
                LoadStatus::Dropped,
                reason,
            )
        };
        Arc::new(source.and_then(read).unwrap_or_else(dropped))
    }
}

fn cleaned(name: &str) -> String {
    let units = name.encode_utf16().map(|unit| u8::try_from(unit).map_or('-', char::from));
    units.map(|c| if c.is_ascii_alphanumeric() || c == '_' { c } else { '-' }).collect()
}
