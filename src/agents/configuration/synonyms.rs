//! The words that different agents have for one thing. People carry them from file to file.

const KEYS: &[&[&str]] = &[
    &["mcpServers", "mcp_servers", "mcp-servers", "mcp", "servers"],
    &["env", "environment"],
    &["permissions", "permission"],
    &["url", "httpUrl", "serverUrl", "uri"],
    &["headers", "http_headers"],
    &["args", "arguments"],
    &["type", "transport"],
    &["command", "bash", "run", "cmd", "script"],
    &["prompt", "developer_instructions", "template", "system_prompt", "instructions"],
    &["timeout", "timeoutSec"],
    &["max_turns", "steps", "maxTurns", "max_steps"],
    &["tools", "allowed-tools", "allowedTools"],
    &["includeTools", "enabled_tools"],
    &["excludeTools", "disabled_tools"],
    &["disable", "disabled"],
    &["defaultMode", "defaultApprovalMode", "permissionMode"],
    &["model_reasoning_effort", "effortLevel", "reasoning_effort", "reasoningEffort", "effort"],
    &["hooks", "hook"],
    &["agent", "agents"],
    &["plugin", "plugins"],
    &["provider", "providers"],
    // The events of hooks.
    &["PreToolUse", "BeforeTool", "preToolUse"],
    &["PostToolUse", "AfterTool", "postToolUse"],
    &["UserPromptSubmit", "BeforeAgent", "userPromptSubmitted", "beforeSubmitPrompt"],
    &["Stop", "AfterAgent", "agentStop", "stop"],
    &["PreCompact", "PreCompress", "preCompact"],
];

const VALUES: &[&[&str]] = &[
    &["stdio", "local", "command"],
    &["http", "remote", "streamable-http", "streamableHttp", "sse"],
    &["acceptEdits", "auto_edit"],
    &["bypassPermissions", "yolo"],
    &["allow", "true"],
    &["deny", "false"],
    // Tools.
    &["read_file", "Read"],
    &["write_file", "Write"],
    &["replace", "Edit"],
    &["run_shell_command", "Bash"],
    &["grep_search", "Grep"],
    &["google_web_search", "WebSearch"],
];

/// The other words for a key, the most usual first.
pub(in crate::agents) fn of_key(word: &str) -> impl Iterator<Item = &'static str> {
    among(KEYS, word)
}

pub(in crate::agents) fn of_value(word: &str) -> impl Iterator<Item = &'static str> {
    among(VALUES, word)
}

fn among(groups: &'static [&[&str]], word: &str) -> impl Iterator<Item = &'static str> {
    let is_it = move |other: &&str| other.eq_ignore_ascii_case(word);
    let group = groups.iter().find(|group| group.iter().any(is_it));
    group.into_iter().flat_map(|group| group.iter().copied()).filter(move |other| *other != word)
}
