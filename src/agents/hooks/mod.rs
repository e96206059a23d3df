//! How each agent runs a program after a tool call, and hands what it prints to the model. All of it
//! was observed in the versions that the models describe, except for the PowerShell tools.

use std::path::PathBuf;

use serde_json::{Value, json};

pub(crate) struct Hook {
    /// The file of a project that registers it.
    pub file: &'static str,
    pub registration: Registration,
    /// What the user has to do before the agent runs it.
    pub approval: &'static str,
    /// JSON pointers to the tool's name and to its arguments.
    pub(super) call: [&'static str; 2],
    /// The tools that can change a file.
    pub(super) tools: &'static [&'static str],
    /// The arguments that hold a file's path, the text that was replaced, and what replaced it.
    pub(super) arguments: [&'static str; 3],
    /// The argument that names the folder in which a command runs.
    pub(super) folder_argument: Option<&'static str>,
    /// A JSON pointer to the file's earlier text.
    pub(super) original: Option<&'static str>,
    pub(super) is_creation: fn(&Value) -> bool,
    pub(super) answer: fn(&str) -> String,
}

pub(crate) enum Registration {
    /// An entry, made from the command and a pattern for the tools, in the list `hooks.EVENT`.
    Setting { event: &'static str, entry: fn(&str, &str) -> Value, version: Option<u32> },
    /// The whole file.
    Script(&'static str),
}

pub(crate) struct Event {
    pub cwd: Option<PathBuf>,
    pub action: ToolAction,
}

pub(crate) enum ToolAction {
    Wrote(PathBuf, Earlier),
    /// A shell command, or a patch.
    Ran {
        text: String,
        /// From the working folder.
        folder: PathBuf,
        is_powershell: bool,
    },
}

/// What an event tells of a file before the call.
#[derive(Debug, Clone)]
pub(crate) enum Earlier {
    Absent,
    Text(String),
    /// Each old text with the one that took its place, in the order of the file.
    Replaced(Vec<[String; 2]>),
    Unknown,
}

/// After this many seconds the agent goes on without an answer.
pub(super) const TIMEOUT: u32 = 10;

pub(super) const CLAUDE_CODE: Hook = Hook {
    file: ".claude/settings.json",
    registration: Registration::Setting {
        event: "PostToolUse",
        entry: |command, tools| group(command, tools, TIMEOUT),
        version: None,
    },
    approval: "",
    call: ["/tool_name", "/tool_input"],
    tools: &["Write", "Edit", "MultiEdit", "Bash", "PowerShell"],
    arguments: ["file_path", "old_string", "new_string"],
    folder_argument: None,
    original: Some("/tool_response/originalFile"),
    is_creation: |event| event["tool_response"]["type"] == "create",
    answer: |text| added_context("PostToolUse", text),
};

pub(super) const CODEX: Hook = Hook {
    file: ".codex/hooks.json",
    approval: "It runs the hook once you have trusted the project, and the hook with /hooks.",
    tools: &["apply_patch", "Bash"],
    original: None,
    ..CLAUDE_CODE
};

pub(super) const GEMINI: Hook = Hook {
    file: ".gemini/settings.json",
    registration: Registration::Setting {
        event: "AfterTool",
        entry: |command, tools| group(command, tools, TIMEOUT * 1000),
        version: None,
    },
    approval: "It runs the hook only in a trusted folder.",
    tools: &["write_file", "replace", "run_shell_command"],
    folder_argument: Some("dir_path"),
    original: Some("/tool_response/returnDisplay/originalContent"),
    is_creation: |event| event["tool_response"]["returnDisplay"]["isNewFile"] == true,
    answer: |text| added_context("AfterTool", text),
    ..CLAUDE_CODE
};

pub(super) const COPILOT: Hook = Hook {
    file: ".github/hooks/skill-lsp.json",
    registration: Registration::Setting {
        event: "postToolUse",
        entry: |command, tools| json!({"type": "command", "matcher": tools, "bash": command, "powershell": command, "timeoutSec": TIMEOUT}),
        version: Some(1),
    },
    approval: "It runs the hook only in a trusted folder.",
    call: ["/toolName", "/toolArgs"],
    tools: &["create", "edit", "apply_patch", "bash", "powershell"],
    arguments: ["path", "old_str", "new_str"],
    folder_argument: None,
    original: None,
    is_creation: |event| event["toolName"] == "create",
    answer: |text| json!({"additionalContext": text}).to_string(),
};

/// It has plugins in place of hooks, so the event is the one that our plugin makes.
pub(super) const OPENCODE: Hook = Hook {
    file: ".opencode/plugins/skill-lsp.js",
    registration: Registration::Script(include_str!("opencode.js")),
    approval: "",
    call: ["/tool", "/args"],
    tools: &["write", "edit", "apply_patch", "bash"],
    arguments: ["filePath", "oldString", "newString"],
    folder_argument: Some("workdir"),
    original: Some("/original"),
    is_creation: |event| event["created"] == true,
    answer: str::to_owned,
};

impl Hook {
    /// The pattern that matches the tools which can change a file.
    pub(crate) fn matcher(&self) -> String {
        self.tools.join("|")
    }

    /// `None` for a call that changes no file.
    pub(crate) fn event(&self, event: &Value) -> Option<Event> {
        let [tool, arguments] = self.call.map(|pointer| event.pointer(pointer));
        let tool = tool?.as_str().filter(|tool| self.tools.contains(tool))?;
        // Arguments may come as JSON in a string, and a patch as bare text.
        let unpacked = arguments?.as_str().and_then(|text| text.parse::<Value>().ok());
        let arguments = unpacked.as_ref().or(arguments)?;
        let [path, old, new] = self.arguments.map(|key| arguments[key].as_str());
        let action = if let Some(path) = path {
            let original = self.original.and_then(|pointer| event.pointer(pointer)?.as_str());
            let earlier = match (original, old.zip(new)) {
                _ if (self.is_creation)(event) => Earlier::Absent,
                (Some(text), _) => Earlier::Text(text.to_owned()),
                (_, Some((old, new))) => Earlier::Replaced(vec![[old, new].map(str::to_owned)]),
                _ => Earlier::Unknown,
            };
            ToolAction::Wrote(path.into(), earlier)
        } else {
            let mut texts = ["command", "patchText", "input"]
                .iter()
                .map(|&key| &arguments[key])
                .chain([arguments]);
            let listed = || {
                let commands = arguments["commands"].as_array()?.iter().filter_map(Value::as_str);
                Some(commands.collect::<Vec<_>>().join("\n"))
            };
            let folder = self.folder_argument.and_then(|key| arguments[key].as_str());
            ToolAction::Ran {
                text: texts.find_map(Value::as_str).map(str::to_owned).or_else(listed)?,
                folder: folder.unwrap_or_default().into(),
                is_powershell: tool.eq_ignore_ascii_case("powershell"),
            }
        };
        Some(Event { cwd: event["cwd"].as_str().map(PathBuf::from), action })
    }

    /// What to print so that the model gets `text`.
    pub(crate) fn answer(&self, text: &str) -> String {
        (self.answer)(text)
    }
}

fn group(command: &str, tools: &str, timeout: u32) -> Value {
    json!({"matcher": tools, "hooks": [{"type": "command", "command": command, "timeout": timeout}]})
}

fn added_context(event: &str, text: &str) -> String {
    json!({"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}).to_string()
}
