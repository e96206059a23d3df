//! `workspace/executeCommand`. Each command takes a URI in the project as its last argument.

use gen_lsp_types as lsp;
use serde_json::{Value, json};
use tower_lsp_server::jsonrpc::{Error, Result};

use super::capabilities::Abilities;
use super::client::refusal;
use super::to_proto;
use super::view::View;
use crate::agents::LoadPlan;
use crate::agents::Target;
use crate::cost::{Report, html};
use crate::ide::overview::{self, AgentTotal, Outcome};
use crate::menu::{Options, Plan};
use crate::workspace::Project;

const UPDATE_MENU: &str = "skill-lsp.updateMenu";
const OVERVIEW: &str = "skill-lsp.overview";
const CONTEXT: &str = "skill-lsp.context";
const COST_PAGE: &str = "skill-lsp.costPage";
/// Stands for a code action in a client that takes only commands. Its argument is the edit.
pub(super) const APPLY: &str = "skill-lsp.apply";

pub(super) fn names(abilities: Abilities) -> Vec<&'static str> {
    let apply = (!abilities.action_literals).then_some(APPLY);
    [UPDATE_MENU, OVERVIEW, CONTEXT, COST_PAGE].into_iter().chain(apply).collect()
}

pub(super) fn execute(view: &View, params: &lsp::ExecuteCommandParams) -> Result<Value> {
    let arguments = params.arguments.as_deref().unwrap_or_default();
    let words: Vec<&str> = arguments.iter().filter_map(Value::as_str).collect();
    let project = || {
        let named = arguments.last().and_then(to_proto::path_in);
        let mut paths = named.iter().chain(&view.editor.folders);
        let root = paths.find_map(|path| view.analysis.owner_of(path));
        let found = view.projects().find(|project| root.is_none_or(|root| project.root == *root));
        found.ok_or_else(|| refusal("no project is open"))
    };
    match params.command.as_str() {
        APPLY => {
            let edit = serde_json::from_value(arguments.first().cloned().unwrap_or_default());
            apply(view, edit.map_err(|error| Error::invalid_params(error.to_string()))?, None)
        }
        UPDATE_MENU => update_menu(view, &project()?),
        command => view.session.search(|| report(&project()?, command, &words)),
    }
}

fn update_menu(view: &View, project: &Project) -> Result<Value> {
    let plan = Plan::for_folder(project, &project.root, &Options::default())
        .map_err(|error| refusal(error.to_string()))?;
    if plan.change.is_empty() {
        view.session
            .client
            .show(lsp::MessageType::Info, "The skill menu is up to date.".to_owned());
        return Ok(Value::Null);
    }
    apply(view, view.converter().workspace_edit(&[&plan.change])?, Some("Skill menu"))
}

fn apply(view: &View, edit: lsp::WorkspaceEdit, label: Option<&str>) -> Result<Value> {
    if !view.session.abilities.applies_edits {
        return Err(refusal(
            "this editor does not let a server change files; use the `skill-lsp` command",
        ));
    }
    let params =
        lsp::ApplyWorkspaceEditParams { label: label.map(str::to_owned), edit, metadata: None };
    view.session.client.request::<lsp::ApplyWorkspaceEditRequest>(params);
    Ok(Value::Null)
}

fn report(project: &Project, command: &str, arguments: &[&str]) -> Result<Value> {
    match command {
        OVERVIEW => Ok(overview(project)),
        COST_PAGE => Ok(html::page(project, &Report::new(project, &project.root)).into()),
        CONTEXT => {
            let named = arguments
                .first()
                .filter(|argument| !argument.contains(':'))
                .map(|name| name.parse::<Target>());
            let agent =
                named.transpose().map_err(refusal)?.or(overview::agents(project).iter().next());
            let (agent, model) = agent
                .and_then(|agent| Some((agent, agent.model()?)))
                .ok_or_else(|| refusal("expected claude-code, codex, opencode or gemini"))?;
            let mut startup = LoadPlan::of_project(project, agent, model);
            startup.add_unfound(project);
            Ok(startup.to_markdown(project).into())
        }
        _ => Err(Error::invalid_params(format!("there is no command `{command}`"))),
    }
}

fn overview(project: &Project) -> Value {
    let overview = overview::overview(project);
    let agent = |total: &AgentTotal| {
        json!({
            "id": total.agent,
            "name": total.agent.to_string(),
            "tokens": total.tokens,
            "exact": total.is_exact,
        })
    };
    let fate = |outcome: &Outcome| {
        json!({
            "agent": outcome.agent.to_string(),
            "fate": outcome.fate.label(),
            "reason": outcome.reason,
        })
    };
    let skills = overview.skills.iter().map(|(cost, outcomes)| {
        json!({
            "name": cost.name,
            "uri": to_proto::file_uri(&cost.path),
            "listing": cost.always.count,
            "file": cost.on_demand.count,
            "fates": outcomes.iter().map(fate).collect::<Vec<_>>(),
        })
    });
    json!({
        "root": to_proto::file_uri(&project.root),
        "exact": project.config.tokenizer.is_exact(),
        "agents": overview.agents.iter().map(agent).collect::<Vec<_>>(),
        "skills": skills.collect::<Vec<_>>(),
    })
}
