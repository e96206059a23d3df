use super::bare_key;
use crate::agents::claude_code::servers;
use crate::rules::body::and_more;
use crate::rules::prelude::*;
use crate::syntax::Type;

rule! {
    /// Claude Code skips this entry of `.mcp.json`.
    ///
    /// An entry without `type` is a stdio server and needs a `command`, so a bare `url` does not
    /// work. Each of its `args` and `env` values must be a string. A few names are reserved.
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
    let Some((agent, entries)) = owner.zip(document.field("mcpServers")) else { return };
    for server in entries.value.entries().iter().filter(|server| server.value.ty() == Type::Map) {
        let has =
            |key| server.value.entries().iter().any(|entry| near_miss(&entry.key, [key]).is_some());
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
        } else if let Some(needed) = servers::required_field(&server.value).filter(|it| !has(it)) {
            checker.report(
                bare_key(text, server),
                format!("This server has no `{needed}`, so {agent} skips it. Add it."),
            );
        }
        check_values(checker, agent, server);
    }
}

fn check_values(checker: &mut Checker<'_>, agent: Target, server: &Entry) {
    let text = checker.text();
    let values: Vec<&Node> = servers::values_of_wrong_type(&server.value).collect();
    let Some(first) = values.iter().min_by_key(|value| value.span.start) else { return };
    let quote = |value: &&Node| {
        let is_literal = matches!(value.ty(), Type::Number | Type::Bool);
        is_literal.then(|| Edit::replace(value.span, format!("\"{}\"", &text[value.span])))
    };
    let edits: Option<Vec<Edit>> = values.iter().map(quote).collect();
    let message = format!(
        "`{}`{} is not a string, so {agent} skips the server `{}`. Write one, in quotes.",
        excerpt(&text[first.span], 40),
        and_more(values.len()),
        excerpt(&server.key, 40)
    );
    checker.report(first.span, message).fix(edits.map(|edits| Fix::safe("Quote the value", edits)));
}
