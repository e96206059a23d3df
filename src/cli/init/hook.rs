//! `skill-lsp init --hook`.

use std::path::Path;

use anyhow::{Context, Result};

use super::register;
use crate::agents::Target;
use crate::change::{Bounds, Change};
use crate::cli::{hook, write};
use crate::vfs::Snapshot;
use crate::vfs::paths::relative;
use crate::workspace::Scope;

pub(super) fn set_up(cwd: &Path, path: &Path, agent: Target) -> Result<()> {
    let hook = agent.profile().hook.with_context(|| format!("{agent} has no hooks"))?;
    let root = Scope::of(cwd, path)?.root;
    let files = Snapshot::default().reaching(&root);
    let (path, mut change) =
        (root.join(hook.file), Change::within(Bounds::around(&files, &root, &root)));
    let is_new = register::edit(cwd, &files, &mut change, &path, |text| {
        register::with_hook(agent, hook, text, &hook::command(agent))
    })?;
    write::apply(cwd, &change)?;
    register::report(is_new, agent, &relative(&path, cwd), hook.approval);
    Ok(())
}
