//! What a project's manifests say of whose text is whose: its own name, and the skills it took in.

use std::path::Path;
use std::sync::Arc;

use crate::syntax::{Entry, Node, json, toml};
use crate::vfs::paths::{child, name_of};
use crate::workspace::Project;

/// Where `npx skills add` records what it installs.
const LOCK_FILE: &str = "skills-lock.json";

/// Whether the skill in this folder was written without the project in `working` in mind.
pub(super) fn is_vendored(project: &Project, working: &Path, skill: &Path) -> bool {
    let names = project.cached_for(working, |project, working| {
        let lock = project.files.read(&child(working, LOCK_FILE)).ok()?;
        let lock = json::parse(lock.text()).root?;
        let is_remote = |entry: &&Entry| {
            entry.value.get("sourceType").and_then(Node::text).is_some_and(|kind| kind != "local")
        };
        let remote = lock.get("skills")?.entries().iter().filter(is_remote);
        let mut names: Vec<String> = remote.map(|entry| entry.key.clone()).collect();
        names.sort_unstable();
        Some(Arc::<[String]>::from(names))
    });
    names.is_some_and(|names| names.binary_search_by(|it| it.as_str().cmp(name_of(skill))).is_ok())
}

/// The name of the package at the root, in lower case.
pub(super) fn package_name(project: &Project) -> Option<Arc<str>> {
    project.cached((), |project, ()| {
        let read = |file| project.files.read(&child(&project.root, file)).ok();
        let name_in = |table: &Node| Some(table.get("name")?.text()?.to_lowercase());
        let of_json = |file| name_in(&json::parse(read(file)?.text()).root?);
        let of_toml = |file, table| name_in(toml::parse(read(file)?.text()).root?.get(table)?);
        let name = of_json("package.json")
            .or_else(|| of_toml("pyproject.toml", "project"))
            .or_else(|| of_toml("Cargo.toml", "package"))?;
        Some(name.trim_end_matches("-monorepo").into())
    })
}
