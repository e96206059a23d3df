//! Asks a project's MCP server for its tools.

use std::io;
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use rmcp::RoleClient;
use rmcp::model::{ClientConfig, ErrorCode, Implementation, ProtocolVersion, Tool};
use rmcp::service::{
    ClientInitializeError, ClientLifecycleMode, ClientServiceExt, RxJsonRpcMessage, ServiceError,
    TxJsonRpcMessage,
};
use rmcp::transport::{TokioChildProcess, Transport};
use serde_json::Value;
use tokio::process::Command;
use tokio::sync::{Mutex, OwnedMutexGuard};

use crate::agents::mcp::StdioServer;

/// Lends the process to one attempt, so that it can be asked again and is always ended gently.
struct Lent(OwnedMutexGuard<TokioChildProcess>);

/// The list of tools. The server, and all that it started, has ended when this returns.
pub(crate) fn list_tools(server: &StdioServer, limit: Duration) -> Result<Value> {
    super::block_on(async {
        let mut command = Command::new(super::program(server.command[0].as_ref(), &server.folder));
        command.args(&server.command[1..]).envs(&server.environment).current_dir(&server.folder);
        let started = TokioChildProcess::builder(command).stderr(Stdio::null()).spawn();
        let (process, _) = started.with_context(|| {
            format!("cannot start `{}` in {}", server.written, server.folder.display())
        })?;
        let process = Arc::new(Mutex::new(process));
        let tools = tokio::time::timeout(limit, converse(&process)).await;
        _ = process.lock().await.graceful_shutdown().await;
        let late =
            |_| anyhow!("it did not list its tools within {} s (--probe-timeout)", limit.as_secs());
        Ok(serde_json::to_value(tools.map_err(late)??)?)
    })
}

async fn converse(process: &Arc<Mutex<TokioChildProcess>>) -> Result<Vec<Tool>> {
    let connect = async |version, lifecycle| {
        let mut config = ClientConfig::default();
        config.client_info = Implementation::new("skill-lsp", env!("CARGO_PKG_VERSION"));
        config.protocol_version = version;
        config.serve_with_lifecycle(Lent(Arc::clone(process).lock_owned().await), lifecycle).await
    };
    // `initialize` comes first, because some older servers leave `server/discover` unanswered.
    let client =
        match connect(ProtocolVersion::LATEST_WITH_INITIALIZE, ClientLifecycleMode::Initialize)
            .await
        {
            Err(ClientInitializeError::JsonRpcError(refusal)) => {
                let preferred_versions = vec![ProtocolVersion::LATEST];
                let discovered = connect(
                    ProtocolVersion::LATEST,
                    ClientLifecycleMode::Discover { preferred_versions },
                );
                discovered
                    .await
                    .map_err(|_| anyhow!("it refused `initialize`: {}", refusal.message))?
            }
            Err(
                ClientInitializeError::ConnectionClosed(_)
                | ClientInitializeError::TransportError { .. },
            ) => {
                anyhow::bail!("it ended without an answer")
            }
            connected => connected?,
        };
    if client.peer_info().is_some_and(|server| server.capabilities.tools.is_none()) {
        return Ok(Vec::new());
    }
    match client.list_all_tools().await {
        Err(ServiceError::McpError(error)) if error.code == ErrorCode::METHOD_NOT_FOUND => {
            Ok(Vec::new())
        }
        tools => tools.context("it did not list its tools"),
    }
}

impl Transport<RoleClient> for Lent {
    type Error = io::Error;

    fn send(
        &mut self,
        message: TxJsonRpcMessage<RoleClient>,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.0.send(message)
    }

    fn receive(&mut self) -> impl Future<Output = Option<RxJsonRpcMessage<RoleClient>>> + Send {
        self.0.receive()
    }

    fn close(&mut self) -> impl Future<Output = io::Result<()>> + Send {
        std::future::ready(Ok(()))
    }
}
