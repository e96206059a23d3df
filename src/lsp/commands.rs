//! `workspace/executeCommand`. Each command takes a URI in the project as its last argument.

use std::sync::Arc;

use gen_lsp_types as lsp;
use lsp_server::{ErrorCode, RequestId};
use serde_json::{Value, json};

use super::client::{self, Refusal};
use super::dispatch::guarded;
use super::server::Server;
use super::to_proto;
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
pub(super) const NAMES: [&str; 4] = [UPDATE_MENU, OVERVIEW, CONTEXT, COST_PAGE];

impl Server {
    pub(super) fn execute_command(&self, id: RequestId, params: Value) {
        let Ok(lsp::ExecuteCommandParams { command, arguments, .. }) =
            serde_json::from_value(params)
        else {
            return client::respond(
                id,
                Err(Refusal(
                    ErrorCode::InvalidParams,
                    "expected a command and its arguments".to_owned(),
                )),
            );
        };
        let arguments: Vec<String> = arguments
            .into_iter()
            .flatten()
            .filter_map(|argument| argument.as_str().map(str::to_owned))
            .collect();
        let named = arguments.last().and_then(|uri| to_proto::path(&uri.parse().ok()?));
        let tracked = named
            .iter()
            .chain(&self.folders)
            .find_map(|path| self.project_of(path))
            .or(self.projects.values().next());
        let Some(project) = tracked.map(|tracked| Arc::clone(&tracked.project)) else {
            return client::respond(id, Err(Refusal::failed("no project is open")));
        };
        if command == UPDATE_MENU {
            return client::respond(id, guarded(|| self.update_menu(&project)).flatten());
        }
        // These read every skill, and must not hold up typing.
        std::thread::spawn(move || {
            client::respond(id, guarded(|| report(&project, &command, &arguments)).flatten());
        });
    }

    fn update_menu(&self, project: &Project) -> Result<Value, Refusal> {
        let plan = Plan::for_folder(project, &project.root, &Options::default())
            .map_err(|error| Refusal::failed(error.to_string()))?;
        if plan.change.is_empty() {
            client::show(lsp::MessageType::Info, "The skill menu is up to date.".to_owned());
        } else {
            let edit = self.converter().workspace_edit(&plan.change)?;
            client::request(
                "workspace/applyEdit",
                lsp::ApplyWorkspaceEditParams {
                    label: Some("Skill menu".to_owned()),
                    edit,
                    metadata: None,
                },
            );
        }
        Ok(Value::Null)
    }
}

fn report(project: &Project, command: &str, arguments: &[String]) -> Result<Value, Refusal> {
    match command {
        OVERVIEW => Ok(overview(project)),
        COST_PAGE => Ok(html::page(project, &Report::new(project, &project.root)).into()),
        CONTEXT => {
            let named = arguments
                .first()
                .filter(|argument| !argument.contains(':'))
                .map(|name| name.parse::<Target>());
            let agent = named
                .transpose()
                .map_err(Refusal::failed)?
                .or(overview::agents(project).iter().next());
            let (agent, model) =
                agent.and_then(|agent| Some((agent, agent.model()?))).ok_or_else(|| {
                    Refusal::failed("expected claude-code, codex, opencode or gemini")
                })?;
            let mut startup = LoadPlan::of_project(project, agent, model);
            startup.add_unfound(project);
            Ok(startup.to_markdown(project).into())
        }
        _ => Err(Refusal(ErrorCode::InvalidParams, format!("there is no command `{command}`"))),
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
