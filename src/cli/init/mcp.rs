//! `skill-lsp init --mcp`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::register;
use crate::agents::{LoadPlan, Target};
use crate::change::Change;
use crate::cli::{open_project, output, write};
use crate::menu::{self, Loader, Options, Plan};
use crate::vfs::paths::{name_of, relative};
use crate::workspace::{Project, Scope};

pub(super) fn set_up(cwd: &Path, path: &Path, agent: Target) -> Result<()> {
    let (_, project) = open_project(cwd, &Scope::of(cwd, path)?.root)?;
    let registry = agent.profile().mcp.as_ref();
    let registry = registry.with_context(|| format!("{agent} has no known MCP configuration"))?;
    let path = registry.path(&project.files, &project.root);
    // The server must offer the skills that the menu lists.
    let skills = menu::stored_options(&project, &project.root).skills;
    let skills = skills.into_iter().flat_map(|skills| ["--skills".to_owned(), skills]);
    let arguments: Vec<String> = ["mcp".to_owned()].into_iter().chain(skills).collect();

    let (plan, remark) = menu_for(&project, agent)?;
    let (mut change, left) = match plan {
        Some(plan) => (plan.change, plan.left),
        None => (Change::around(&project, &project.root), Vec::new()),
    };
    let menus: Vec<String> = change.written().map(|path| relative(path, cwd)).collect();
    let is_new = register::edit(cwd, &project.files, &mut change, &path, |text| {
        register::with_server(agent, registry, text, &arguments)
    })?;
    write::apply(cwd, &change)?;
    write::report_left(cwd, &left);
    register::report(is_new, agent, &relative(&path, cwd), registry.approval);
    for name in menus {
        output::note(&format!("Wrote the menu in {name}."));
    }
    remark.inspect(|remark| output::note(remark));
    Ok(())
}

/// The menu that helps `agent` and misleads no other, and why it is not one that uses the server.
fn menu_for(project: &Project, agent: Target) -> Result<(Option<Plan>, Option<String>)> {
    if describes_skills(project, agent) {
        let why = format!("{agent} lists the skills itself, so it needs no menu.");
        return Ok((None, Some(why)));
    }
    let plan = |loader| {
        Plan::for_folder(project, &project.root, &Options { loader, ..Options::default() })
    };
    let plain = plan(None)?;
    let written = plain.change.written().map(Path::to_owned);
    let files: Vec<PathBuf> = written.chain(plain.with_blocks.iter().cloned()).collect();
    let readers = |path: &Path| project.role(path).map(|role| role.targets).unwrap_or_default();
    if !files.iter().any(|path| readers(path).has(agent)) {
        return Ok((None, None));
    }
    let lacking = files.iter().find_map(|path| {
        // A file that is not the agent's own is there for others, even if they have left no trace.
        let mut usual =
            agent.profile().instruction_files.iter().filter(|name| name.matches('.').count() == 1);
        let is_own = usual.next() == Some(&name_of(path));
        let others = readers(path).without(agent);
        let others = if is_own { others.among(project.agents_in_use()) } else { others };
        Some((path, others.iter().find(|&other| !has_server(project, other))?))
    });
    Ok(match lacking {
        Some((path, other)) => {
            let path = project.show(path);
            let why = format!(
                "The menu does not name the server, because {other} reads {path} too and lacks it."
            );
            (Some(plain), Some(why))
        }
        None => (Some(plan(Some(Loader::Mcp))?), None),
    })
}

fn describes_skills(project: &Project, agent: Target) -> bool {
    agent.model().is_some_and(|model| {
        let plan = LoadPlan::new(agent, model, &project.environment(agent, &project.root));
        plan.listing.skills.iter().any(|skill| {
            skill.path.is_some() && skill.status.is_listed() && !skill.description.is_empty()
        })
    })
}

fn has_server(project: &Project, agent: Target) -> bool {
    agent.profile().mcp.as_ref().is_some_and(|registry| {
        let source = project.files.read(&registry.path(&project.files, &project.root));
        source.is_ok_and(|source| {
            matches!(register::with_server(agent, registry, source.text(), &[]), Ok(None))
        })
    })
}
