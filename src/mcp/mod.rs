//! The MCP server, the wrapper around another, and the probe. No other module knows `rmcp`.

mod messages;
pub(crate) mod probe;
mod tools;
pub(crate) mod wrap;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
    ToolAnnotations,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::Value;

use crate::agents::mcp::lead_in;
use crate::syntax::{Edit, Type};
use crate::workspace::Scope;
use tools::Library;

/// Codex defers tools, and then this is all that its model knows about them.
const INSTRUCTIONS: &str = "This project's skills, loaded on demand. Before a task, find a \
                            matching skill with search_skills and read it with \
                            load_skill_on_demand. format_concise_tool_output shrinks large JSON. \
                            After writing a SKILL.md, AGENTS.md or CLAUDE.md, run check_skills.";

const RELAY_BYTES: usize = 64 << 10;

struct Server(Library);

/// Serves over standard input and output until the input ends.
pub(crate) fn serve(cwd: PathBuf, skills: Scope) -> anyhow::Result<()> {
    block_on(async {
        let (input, mut relayed) = tokio::io::duplex(RELAY_BYTES);
        tokio::spawn(async move {
            let mut lines = messages::lines(tokio::io::stdin());
            while let Ok(Some(line)) = lines.next_segment().await
                && messages::send(&mut relayed, with_raw_json_as_text(line)).await.is_ok()
            {
            }
        });
        match Server(Library { cwd, skills }).serve((input, tokio::io::stdout())).await {
            Ok(running) => _ = running.waiting().await?,
            Err(ServerInitializeError::ConnectionClosed(_)) => {}
            Err(error) => return Err(error.into()),
        }
        Ok(())
    })
}

/// Models pass `raw_json` as a value too, and `rmcp` would round its numbers in decoding them.
fn with_raw_json_as_text(line: Vec<u8>) -> Vec<u8> {
    messages::edited(line, "params", |params, message| {
        let value = params.get("arguments")?.get("raw_json").filter(|it| it.ty() != Type::Text)?;
        Some(vec![Edit::replace(value.span, Value::from(&message[value.span]).to_string())])
    })
}

fn block_on<T>(work: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let result = runtime.block_on(work);
    // A read of standard input cannot be called off.
    runtime.shutdown_background();
    result
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("skill-lsp", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tool = |(name, description, schema): (&'static str, &'static str, Value)| {
            Tool::new(name, description, schema.as_object().cloned().unwrap_or_default())
                .annotate(ToolAnnotations::new().read_only(true))
        };
        Ok(ListToolsResult::with_all_items(tools::definitions().map(tool).into()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let (library, name) = (self.0.clone(), request.name.clone());
        let call = tokio::task::spawn_blocking(move || {
            library.call(&request.name, request.arguments.unwrap_or_default().into())
        });
        match call.await.map_err(|panic| ErrorData::internal_error(panic.to_string(), None))? {
            Some(Ok(texts)) => {
                let lead =
                    context.client_info().and_then(|client| lead_in(&client.name, texts.first()?));
                let texts = lead.map(str::to_owned).into_iter().chain(texts);
                Ok(CallToolResult::success(texts.map(ContentBlock::text).collect()).into())
            }
            Some(Err(message)) => {
                Ok(CallToolResult::error(vec![ContentBlock::text(message)]).into())
            }
            None => Err(ErrorData::invalid_params(format!("there is no tool `{name}`"), None)),
        }
    }
}

/// What to start for a command's first word. Windows looks only for an `.exe`, and `npx` is `npx.cmd`.
fn program(name: &OsStr, folder: &Path) -> PathBuf {
    let found = cfg!(windows).then(|| which::which_in(name, std::env::var_os("PATH"), folder));
    found.and_then(Result::ok).unwrap_or_else(|| name.into())
}
