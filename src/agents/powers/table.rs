//! The keys that hold powers in each kind of file. `*` is any key, and `[]` any item.

use super::Field::{self, Command, Hooks, LanguageServers, Rules, Servers, Switch, Unclear};
use super::Strictness::{Asks, Denies, Grants};
use crate::agents::{Kind, Target};

type Table = &'static [(&'static str, Field)];

pub(super) fn of(kind: Kind) -> Table {
    match kind {
        Kind::Skill | Kind::ClaudeCommand => &[
            ("allowed-tools", Rules(Grants)),
            ("disallowed-tools", Rules(Denies)),
            ("hooks", Hooks),
        ],
        Kind::ClaudeSubagent => &[
            ("permissionMode", Switch),
            ("disallowedTools", Rules(Denies)),
            ("hooks", Hooks),
            ("mcpServers.[]", Servers),
            ("mcpServers", Servers),
        ],
        Kind::PluginSubagent => &[("disallowedTools", Rules(Denies))],
        Kind::ClaudeSettings => CLAUDE_SETTINGS,
        Kind::PluginLanguageServers => &[("", LanguageServers)],
        Kind::ClaudeMcp | Kind::CopilotMcp | Kind::CursorMcp | Kind::PiMcp => {
            &[("mcpServers", Servers)]
        }
        Kind::VsCodeMcp => &[("servers", Servers)],
        Kind::CodexHooks | Kind::CopilotHooks | Kind::CursorHooks => &[("hooks", Hooks)],
        Kind::CodexConfig | Kind::CodexRole => CODEX_CONFIG,
        Kind::GeminiSettings => GEMINI_SETTINGS,
        Kind::GeminiAgent => &[("mcp_servers", Servers)],
        Kind::CopilotAgent => &[("hooks", Hooks), ("mcp-servers", Servers)],
        Kind::PiSettings => PI_SETTINGS,
        Kind::QwenSettings => QWEN_SETTINGS,
        Kind::OpenCodeConfig => OPENCODE_CONFIG,
        Kind::OpenCodeAgent => &[("permission", Switch), ("tools", Switch)],
        _ => &[],
    }
}

/// For an agent that has fields of its own in a kind of file that it shares.
pub(super) fn of_other_reader(kind: Kind, agent: Target) -> Table {
    match (kind, agent) {
        (Kind::Skill, Target::Qwen) => &[("allowedTools", Rules(Grants)), ("hooks", Hooks)],
        _ => &[],
    }
}

const CLAUDE_SETTINGS: Table = &[
    ("permissions.allow", Rules(Grants)),
    ("permissions.ask", Rules(Asks)),
    ("permissions.deny", Rules(Denies)),
    ("permissions.defaultMode", Switch),
    ("permissions.additionalDirectories", Switch),
    ("permissions.disableBypassPermissionsMode", Switch),
    ("enableAllProjectMcpServers", Switch),
    ("enabledMcpjsonServers", Switch),
    ("disabledMcpjsonServers", Rules(Denies)),
    ("enabledPlugins", Switch),
    ("disableAllHooks", Unclear),
    ("sandbox", Unclear),
    ("hooks", Hooks),
    ("statusLine.command", Command),
    ("fileSuggestion.command", Command),
    ("apiKeyHelper", Command),
    ("awsAuthRefresh", Command),
    ("awsCredentialExport", Command),
    ("otelHeadersHelper", Command),
];

const CODEX_CONFIG: Table = &[
    ("approval_policy", Switch),
    ("sandbox_mode", Switch),
    ("sandbox_workspace_write", Unclear),
    ("default_permissions", Unclear),
    ("permissions", Unclear),
    ("hooks", Hooks),
    ("notify", Command),
    ("mcp_servers", Servers),
];

const GEMINI_SETTINGS: Table = &[
    ("tools.allowed", Rules(Grants)),
    ("tools.exclude", Rules(Denies)),
    ("tools.core", Unclear),
    ("tools.sandbox", Unclear),
    ("general.defaultApprovalMode", Switch),
    ("context.includeDirectories", Switch),
    ("mcp.excluded", Rules(Denies)),
    ("mcp.allowed", Unclear),
    ("hooks", Hooks),
    ("tools.discoveryCommand", Command),
    ("tools.callCommand", Command),
    ("mcp.serverCommand", Command),
    ("mcpServers", Servers),
];

const OPENCODE_CONFIG: Table = &[
    ("permission", Switch),
    ("tools", Switch),
    ("agent.*.permission", Switch),
    ("agent.*.tools", Switch),
    ("plugin.[]", Command),
    ("formatter.*.command", Command),
    ("lsp", LanguageServers),
    ("mcp", Servers),
];

const PI_SETTINGS: Table = &[
    ("defaultTools", Unclear),
    ("extensions.[]", Command),
    ("packages", Switch),
    ("npmCommand", Command),
    ("shellCommandPrefix", Command),
    ("shellPath", Command),
];

const QWEN_SETTINGS: Table = &[
    ("permissions.allow", Rules(Grants)),
    ("permissions.ask", Rules(Asks)),
    ("permissions.deny", Rules(Denies)),
    ("tools.allowed", Rules(Grants)),
    ("tools.exclude", Rules(Denies)),
    ("tools.approvalMode", Switch),
    ("tools.sandbox", Unclear),
    ("context.includeDirectories", Switch),
    ("mcp.excluded", Rules(Denies)),
    ("mcp.allowed", Unclear),
    ("disableAllHooks", Unclear),
    ("hooks", Hooks),
    ("tools.discoveryCommand", Command),
    ("tools.callCommand", Command),
    ("mcp.serverCommand", Command),
    ("mcpServers", Servers),
];
