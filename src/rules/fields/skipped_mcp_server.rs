use crate::agents::fields::find;
use crate::agents::manifests::{Correction, Flaw, FlawKind};
use crate::rules::flaws;
use crate::rules::prelude::*;

rule! {
    /// The agent skips this MCP server, and starts the others.
    ///
    /// One value of the wrong type is enough: a number in `args`, `env` or `headers`, a `timeout` in
    /// quotes, or a `null`. In Claude Code an entry without `type` needs a `command`, so a bare `url`
    /// does not work, and a few names are reserved.
    ///
    /// ```diff
    /// @@ .mcp.json @@
    /// -{"mcpServers": {"docs": {"url": "https://docs.example/mcp"}}}
    /// +{"mcpServers": {"docs": {"type": "http", "url": "https://docs.example/mcp"}}}
    /// ```
    "skipped-mcp-server", Warning, Check::File(Stage::Fields, check)
}

fn check(checker: &mut Checker<'_>) {
    let document = checker.document;
    let Some(agent) = document.kind().owner() else { return };
    let servers = agent.profile().mcp.as_ref().and_then(|registry| {
        let known = find(document.kind().configuration()?.root().shape.fields(), registry.key)?;
        document.field(known.name)
    });
    for server in servers.into_iter().flat_map(|all| all.value.entries()) {
        if agent.profile().reserved_servers.contains(&server.key.as_str()) {
            let message = format!(
                "{agent} reserves the name `{}` and skips this server. Rename it.",
                server.key
            );
            checker.report(server.bare_key(), message);
        }
    }
    let all: Vec<&Flaw> = checker.flaws().iter().filter(|it| it.kind == FlawKind::Server).collect();
    let merged = all.chunk_by(|a, b| a.dropped == b.dropped).map(as_one).collect();
    flaws::report(checker, agent.into(), merged);
}

/// The flaws of one server.
fn as_one(all: &[&Flaw]) -> Flaw {
    let [first, _, ..] = all else { return all[0].clone() };
    let corrections: Option<Vec<_>> = all.iter().map(|flaw| flaw.correction.as_ref()).collect();
    let correction = corrections.map(|all| Correction {
        title: "Correct the values' types".to_owned(),
        edits: all.iter().flat_map(|one| one.edits.clone()).collect(),
        is_certain: all.iter().all(|one| one.is_certain),
    });
    Flaw {
        cause: format!("{}{}", first.cause, and_more(all.len())),
        correction,
        ..(*first).clone()
    }
}
