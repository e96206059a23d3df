//! `workspace/executeCommand`. Each command takes a URI in the project as its last argument.

use std::path::{Path, PathBuf};
use std::process::Command;

use gen_lsp_types as lsp;
use serde_json::{Value, json};
use tower_lsp_server::jsonrpc::{Error, Result};

use super::analysis::Tracked;
use super::capabilities::Abilities;
use super::client::{self, refusal};
use super::to_proto;
use super::view::View;
use crate::agents::{Model, Target, Targets};
use crate::cost::{self, Machine, Outcome, Report, Unit, Viewpoint};
use crate::ide::context;
use crate::ide::overview::{self, AgentTotal, SkillRow};
use crate::menu::{Options, Plan};
use crate::syntax::{Source, lines};
use crate::vfs::paths::{is_within, name_of};
use crate::vfs::{Disk, LocalDisk};
use crate::workspace::{Project, config};

const UPDATE_MENU: &str = "skill-lsp.updateMenu";
const RAISE_BUDGET: &str = "skill-lsp.raiseBudget";
const MENU_PRICE: &str = "skill-lsp.menuPrice";
const OVERVIEW: &str = "skill-lsp.overview";
const CONTEXT: &str = "skill-lsp.context";
const COST_PAGE: &str = "skill-lsp.costPage";
pub(super) const SYNC: &str = "skill-lsp.sync";
/// Stands for a code action in a client that takes only commands. Its argument is the edit.
pub(super) const APPLY: &str = "skill-lsp.apply";

pub(super) fn names(abilities: Abilities) -> Vec<&'static str> {
    let apply = (!abilities.action_literals).then_some(APPLY);
    [UPDATE_MENU, OVERVIEW, CONTEXT, COST_PAGE, MENU_PRICE, RAISE_BUDGET, SYNC]
        .into_iter()
        .chain(apply)
        .collect()
}

/// Where a command acts.
struct Site {
    project: Project,
    /// The workspace folder, or the project's root if that lies deeper.
    folder: PathBuf,
    /// The file or folder that the command names.
    named: PathBuf,
}

pub(super) fn execute(view: &View, params: &lsp::ExecuteCommandParams) -> Result<Value> {
    let arguments = params.arguments.as_deref().unwrap_or_default();
    let site = || site(view, arguments.last().and_then(to_proto::path_in).as_ref());
    match params.command.as_str() {
        APPLY => {
            let edit = serde_json::from_value(arguments.first().cloned().unwrap_or_default());
            apply(view, edit.map_err(|error| Error::invalid_params(error.to_string()))?, None)
        }
        UPDATE_MENU => update_menu(view, &site()?),
        SYNC => sync(view, &site()?.project),
        MENU_PRICE => Ok(menu_price(&site()?).into()),
        RAISE_BUDGET => raise_budget(view, &site()?, arguments),
        command => view.session.search(|| {
            let site = site()?;
            // No finding depends on the home folder, so only the report can tell that it is stale.
            let (result, dependencies) = site.project.files.record(|files| {
                report(&site.project.with_files(files.clone()), &site, command, arguments)
            });
            view.session.remember_report(command, &site.project.root, dependencies);
            result
        }),
    }
}

fn site(view: &View, named: Option<&PathBuf>) -> Result<Site> {
    let outside = named.filter(|path| !view.editor.is_in_workspace(path));
    if let Some(named) = outside {
        let is_folder = view.editor.files.is_folder(named);
        let file = if is_folder { named.join(config::FILE_NAME) } else { named.clone() };
        let Tracked { project, root, .. } = view.project_of(&file);
        // No open agent file has brought this repository into the analysis.
        if !project.is_indexed && !root.is_loose {
            let project = view.session.search(|| project.indexed(&root.searched(&project.files)));
            return Ok(Site { folder: root.path, project, named: named.clone() });
        }
        if view.editor.folders.is_empty() && view.analysis.owner_of(named).is_none() {
            return Err(refusal("this file is in no repository; open its folder"));
        }
    }
    let mut paths = named.into_iter().chain(&view.editor.folders);
    let owned = paths.find_map(|path| Some((path, view.analysis.owner_of(path)?)));
    let project = view.projects().find(|it| owned.is_none_or(|(_, root)| it.root == *root));
    let project = project.ok_or_else(|| refusal("no project is open"))?;
    let named = owned.map_or(&project.root, |(path, _)| path).clone();
    Ok(Site { folder: view.folder_of(&project, &named).to_owned(), project, named })
}

fn update_menu(view: &View, site: &Site) -> Result<Value> {
    let plan = Plan::for_folder(&site.project, &site.folder, &Options::default())
        .map_err(|error| refusal(error.to_string()))?;
    if plan.change.is_empty() {
        client::show(lsp::MessageType::Info, "The skill menu is up to date.".to_owned());
        return Ok(Value::Null);
    }
    apply(view, view.converter().workspace_edit(&[&plan.change])?, Some("Skill menu"))
}

/// A workspace edit can make no link, so this program's own `sync` writes to the disk.
fn sync(view: &View, project: &Project) -> Result<Value> {
    let is_unsaved = |path: &&PathBuf| {
        let [open, saved] =
            [view.editor.files.read(path).map(|it| Source::clone(&it)), LocalDisk.read(path)];
        !open
            .ok()
            .zip(saved.ok())
            .is_some_and(|(open, saved)| lines(open.text()).eq(lines(saved.text())))
    };
    let mut inside = view.editor.buffers.keys().filter(|path| is_within(path, &project.root));
    if let Some(path) = inside.find(|path| project.role(path).is_some() && is_unsaved(path)) {
        return Err(refusal(format!("save {} first", project.show(path))));
    }
    let run = |program| {
        Command::new(program).args(["sync", "--write"]).current_dir(&project.root).output()
    };
    let output = std::env::current_exe().and_then(run);
    let output =
        output.map_err(|error| refusal(format!("cannot run `skill-lsp sync`: {error}")))?;
    let said = String::from_utf8_lossy(&output.stderr);
    let message =
        format!("{} `skill-lsp sync` shows the details.", said.lines().last().unwrap_or_default());
    if !output.status.success() {
        return Err(refusal(message));
    }
    client::show(lsp::MessageType::Info, message);
    Ok(Value::Null)
}

/// A sentence, if there is no menu yet and an agent already describes its skills.
fn menu_price(Site { project, folder, .. }: &Site) -> Option<String> {
    let plan = Plan::for_folder(project, folder, &Options::default()).ok();
    plan.filter(|plan| plan.with_blocks.is_empty())?;
    let price = Viewpoint { project, folder, library: Vec::new(), machine: None }.menu_price()?;
    Some(format!("The menu {price}."))
}

fn raise_budget(
    view: &View,
    Site { project, folder, .. }: &Site,
    arguments: &[Value],
) -> Result<Value> {
    let (folder, machine) = (cost::working_folder(folder), machine(project, arguments));
    let viewpoint = Viewpoint { project, folder, library: Vec::new(), machine };
    let (agent, model) = agent(project, arguments)?;
    let (title, change) = viewpoint
        .larger_budget(&viewpoint.plan(agent, model))
        .ok_or_else(|| refusal(format!("no setting in this project gives {agent} more room")))?;
    apply(view, view.converter().workspace_edit(&[&change])?, Some(&title))
}

fn option(arguments: &[Value], name: &str) -> Option<bool> {
    arguments.iter().find_map(|argument| argument.get(name)?.as_bool())
}

fn machine(project: &Project, arguments: &[Value]) -> Option<Machine> {
    option(arguments, "home").map(|counts_home| Machine::this_one(project, counts_home))
}

/// The one that the first argument names, or else the project's first.
fn agent(project: &Project, arguments: &[Value]) -> Result<(Target, &'static dyn Model)> {
    let word = arguments.first().and_then(Value::as_str).filter(|word| !word.contains(':'));
    let named = word.map(str::parse::<Target>).transpose().map_err(refusal)?;
    let first = named.map_or_else(|| cost::agents(project), Targets::from).models().next();
    first.ok_or_else(|| refusal(format!("expected {}", Targets::MODELLED.as_choice())))
}

fn apply(view: &View, edit: lsp::WorkspaceEdit, label: Option<&str>) -> Result<Value> {
    if !view.session.abilities.applies_edits {
        return Err(refusal(
            "this editor does not let a server change files; use the `skill-lsp` command",
        ));
    }
    let params =
        lsp::ApplyWorkspaceEditParams { label: label.map(str::to_owned), edit, metadata: None };
    client::apply_edit(&params);
    Ok(Value::Null)
}

fn report(project: &Project, site: &Site, command: &str, arguments: &[Value]) -> Result<Value> {
    let (Site { folder, named, .. }, agents) = (site, cost::agents(project));
    let viewpoint =
        Viewpoint::new(project, cost::working_folder(folder), machine(project, arguments));
    match command {
        OVERVIEW if option(arguments, "allAgents") == Some(true) => {
            Ok(overview(&viewpoint, project.modelled()))
        }
        OVERVIEW => Ok(overview(&viewpoint, agents)),
        COST_PAGE => {
            let inside =
                (*folder != project.root).then(|| project.indexed(std::slice::from_ref(folder)));
            let top = Viewpoint { project: inside.as_ref().unwrap_or(project), ..viewpoint };
            let report = Report::new(&top, folder, agents, Unit::Own).with_library(&top);
            Ok(cost::page(&top, &report, &address).into())
        }
        CONTEXT => {
            let (agent, model) = agent(project, arguments)?;
            let context::Page { text, files, folder, .. } =
                context::page(&viewpoint, agent, model, named);
            let files = files.into_iter().map(|(name, path)| (name, address(&path)));
            Ok(match option(arguments, "files") {
                Some(true) => {
                    json!({"text": text, "folder": name_of(&folder), "files": files.collect::<Value>()})
                }
                _ => text.into(),
            })
        }
        _ => Err(Error::invalid_params(format!("there is no command `{command}`"))),
    }
}

fn address(path: &Path) -> String {
    to_proto::file_uri(path).map(|uri| uri.to_string()).unwrap_or_default()
}

fn overview(viewpoint: &Viewpoint<'_>, agents: Targets) -> Value {
    let (overview, project) = (overview::overview(viewpoint, agents), viewpoint.project);
    let agent = |total: &AgentTotal| {
        json!({
            "id": total.agent,
            "name": total.agent.to_string(),
            "tokens": total.tokens,
            "exact": total.is_exact,
            "ifInstalled": total.if_installed,
            "advice": total.advice,
            "setting": total.setting,
        })
    };
    let skill = |SkillRow { name, listing, file, row }: &SkillRow| {
        let status = |outcome @ Outcome { agent, entry, if_installed }: &Outcome| {
            json!({
                "agent": agent.to_string(),
                "fate": entry.status.label(),
                "reason": entry.reason,
                "overBudget": entry.over_budget,
                "ifInstalled": if_installed,
                "loss": row.is_loss(project, outcome),
            })
        };
        json!({
            "name": name,
            "uri": address(&row.paths[0]),
            "copies": row.paths[1..].iter().map(|path| address(path)).collect::<Value>(),
            "listing": listing,
            "file": file,
            "personal": !is_within(&row.paths[0], &project.root),
            "fates": row.outcomes.iter().map(status).collect::<Vec<_>>(),
        })
    };
    json!({
        "root": address(&project.root),
        "folder": address(viewpoint.folder),
        "name": viewpoint.name(),
        "exact": project.config.tokenizer.is_exact(),
        "units": project.config.units(agents),
        "agents": overview.agents.iter().map(agent).collect::<Vec<_>>(),
        "skills": overview.skills.iter().map(skill).collect::<Vec<_>>(),
    })
}
