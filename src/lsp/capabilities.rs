//! What the client can do, and what the server offers it.

use serde_json::{Value, json};

use crate::agents::{Target, Targets};
use crate::syntax::ColumnUnit;

#[derive(Clone, Copy)]
pub(super) struct Abilities {
    pub unit: ColumnUnit,
    pub document_changes: bool,
    pub creates_files: bool,
    /// Neovim and Helix hold the text of a file that is not on disk, but do not make its folder.
    pub edits_absent_files: bool,
    pub renames_files: bool,
    /// Helix 25.07 leaves a buffer at its old path when the folder around it is renamed.
    pub strands_buffers: bool,
    /// VS Code can undo a rename from the moved file only if that is edited after the move.
    pub moves_first: bool,
    pub applies_edits: bool,
    pub action_literals: bool,
    pub disabled_actions: bool,
    pub prepares_rename: bool,
    pub markdown_hovers: bool,
    pub markdown_completions: bool,
    pub snippets: bool,
    pub nested_symbols: bool,
    pub progress: bool,
    pub refreshes_hints: bool,
    /// Our own clients ask to be told when a project has changed.
    pub wants_changes: bool,
}

impl Abilities {
    pub(super) fn of(initialize: &Value) -> Abilities {
        let capabilities = &initialize["capabilities"];
        let is_on = |pointer: &str| capabilities.pointer(pointer) == Some(&Value::Bool(true));
        let lists = |pointer: &str, item: &str| {
            capabilities
                .pointer(pointer)
                .and_then(Value::as_array)
                .is_some_and(|items| items.contains(&item.into()))
        };
        Abilities {
            unit: if lists("/general/positionEncodings", "utf-8") {
                ColumnUnit::Byte
            } else {
                ColumnUnit::Utf16
            },
            document_changes: is_on("/workspace/workspaceEdit/documentChanges"),
            creates_files: lists("/workspace/workspaceEdit/resourceOperations", "create"),
            edits_absent_files: matches!(
                initialize["clientInfo"]["name"].as_str(),
                Some("Neovim" | "helix")
            ),
            renames_files: lists("/workspace/workspaceEdit/resourceOperations", "rename"),
            strands_buffers: initialize["clientInfo"]["name"] == "helix",
            moves_first: initialize["initializationOptions"]["movesFirst"] == true,
            applies_edits: is_on("/workspace/applyEdit"),
            action_literals: capabilities["textDocument"]["codeAction"]["codeActionLiteralSupport"]
                .is_object(),
            disabled_actions: is_on("/textDocument/codeAction/disabledSupport"),
            prepares_rename: is_on("/textDocument/rename/prepareSupport"),
            markdown_hovers: lists("/textDocument/hover/contentFormat", "markdown"),
            markdown_completions: lists(
                "/textDocument/completion/completionItem/documentationFormat",
                "markdown",
            ),
            snippets: is_on("/textDocument/completion/completionItem/snippetSupport"),
            nested_symbols: is_on("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            progress: is_on("/window/workDoneProgress"),
            refreshes_hints: is_on("/workspace/inlayHint/refreshSupport"),
            wants_changes: initialize["initializationOptions"]["notifyChanges"] == true,
        }
    }
}

pub(super) fn offered(abilities: Abilities, commands: &[&str]) -> Value {
    let kinds = ["quickfix", "refactor.extract", "source", "source.fixAll"];
    let options_if = |is_understood, options| if is_understood { options } else { json!(true) };
    json!({
        "positionEncoding": if abilities.unit == ColumnUnit::Byte { "utf-8" } else { "utf-16" },
        "textDocumentSync": {"openClose": true, "change": 2, "save": {"includeText": false}},
        "inlayHintProvider": true,
        "hoverProvider": true,
        "completionProvider": {"triggerCharacters": ["/", "$", "@", "#", "(", "`", ":", "\""]},
        "codeActionProvider": options_if(abilities.action_literals, json!({"codeActionKinds": kinds})),
        "definitionProvider": true,
        "referencesProvider": true,
        "documentLinkProvider": {"resolveProvider": false},
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
        "renameProvider": options_if(abilities.prepares_rename, json!({"prepareProvider": true})),
        "experimental": {"agents": Targets::MODELLED.iter().map(Target::id).collect::<Vec<_>>()},
        "executeCommandProvider": {"commands": commands},
        "workspace": {
            "workspaceFolders": {"supported": true, "changeNotifications": true},
            "fileOperations": {
                "willRename": {"filters": [{"scheme": "file", "pattern": {"glob": "**/*"}}]},
            },
        },
    })
}
