use super::bare_key;
use super::invalid_value::mismatch;
use crate::agents::claude_code::servers;
use crate::agents::fields::MCP_SERVER;
use crate::rules::body::and_more;
use crate::rules::prelude::*;
use crate::syntax::Type;

rule! {
    /// Claude Code skips this entry of `.mcp.json`.
    ///
    /// An entry without `type` is a stdio server and needs a `command`, so a bare `url` does not
    /// work. One value of the wrong type is enough: a number in `args`, `env` or `headers`, a
    /// `timeout` in quotes, or a `null`. A few names are reserved.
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
        let has = |key| server.value.entry_like(key).is_some();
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
    let fields = MCP_SERVER.iter();
    let invalid = fields.filter_map(|field| mismatch(field.shape, server.value.get(field.name)?));
    let invalid: Vec<Span> = invalid.map(|(value, _)| value.span).collect();
    let mut flaws = servers::flaws(&server.value);
    // Those are for `invalid-value` to report.
    flaws.retain(|flaw| !invalid.contains(&flaw.span));
    let Some(first) = flaws.first() else { return };
    let message = format!(
        "{}{}, so {agent} skips the server `{}`. {}",
        first.cause,
        and_more(flaws.len()),
        excerpt(&server.key, 40),
        first.advice
    );
    let corrections: Option<Vec<_>> = flaws.iter().map(|flaw| flaw.correction.as_ref()).collect();
    let fix = corrections.map(|all| {
        let title = if let [one] = all[..] { &one.title } else { "Correct the values' types" };
        let edits: Vec<Edit> = all.iter().flat_map(|one| one.edits.clone()).collect();
        Fix::safe(title, edits).safe_if(all.iter().all(|one| one.is_certain))
    });
    checker.report(first.span, message).fix(fix);
}
