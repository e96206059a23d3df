use super::bare_key;
use crate::rules::prelude::*;
use crate::syntax::Type;

rule! {
    /// Claude Code skips this entry of `.mcp.json`.
    ///
    /// An entry without `type` is a stdio server and needs a `command`, so a bare `url` does not
    /// work. A few names are reserved.
    ///
    /// ```diff
    /// @@ .mcp.json @@
    /// -{"mcpServers": {"docs": {"url": "https://docs.example/mcp"}}}
    /// +{"mcpServers": {"docs": {"type": "http", "url": "https://docs.example/mcp"}}}
    /// ```
    "skipped-mcp-server", Warning, Check::File(Stage::Fields, check)
}

fn check(checker: &mut Checker<'_>) {
    let (document, text) = (checker.document, checker.text());
    let owner = document.kind().owner().filter(|_| document.kind() == Kind::ClaudeMcp);
    let Some((agent, servers)) = owner.zip(document.field("mcpServers")) else { return };
    for server in servers.value.entries().iter().filter(|server| server.value.ty() == Type::Map) {
        let has =
            |key| server.value.entries().iter().any(|entry| near_miss(&entry.key, [key]).is_some());
        let needed =
            if server.value.get("type").and_then(Node::text).is_none_or(|kind| kind == "stdio") {
                "command"
            } else {
                "url"
            };
        if agent.profile().reserved_servers.contains(&server.key.as_str()) {
            checker.report(
                bare_key(text, server),
                format!(
                    "{agent} reserves the name `{}` and skips this server. Rename it.",
                    server.key
                ),
            );
        } else if let Some(url) =
            server.value.entry("url").filter(|_| !has("type") && !has("command"))
        {
            let transport = if url.value.text().is_some_and(|url| url.ends_with("/sse")) {
                "sse"
            } else {
                "http"
            };
            checker
                .report(
                    bare_key(text, url),
                    format!(
                        "Without `type`, {agent} takes this for a stdio server and skips it. Add \
                     `\"type\": \"http\"`."
                    ),
                )
                .fix(Fix::guess(
                    format!("Add the type `{transport}`"),
                    Edit::insert(url.key_span.start, format!("\"type\": \"{transport}\", ")),
                ));
        } else if !has(needed) {
            checker.report(
                bare_key(text, server),
                format!("This server has no `{needed}`, so {agent} skips it. Add it."),
            );
        }
    }
}
