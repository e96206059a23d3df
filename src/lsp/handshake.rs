//! Everything up to the reply to `initialize`.

use std::path::PathBuf;
use std::sync::mpsc::Receiver;

use lsp_server::{ErrorCode, Message};
use serde_json::{Value, json};

use super::client::{self, Abilities, Refusal};
use super::{Event, commands, to_proto};
use crate::syntax::ColumnUnit;

pub(super) struct Setup {
    pub abilities: Abilities,
    pub folders: Vec<PathBuf>,
    pub options: Value,
}

/// `None` if the client leaves before it has started.
pub(super) fn initialize(events: &Receiver<Event>) -> Option<Setup> {
    loop {
        match events.recv().ok()? {
            Event::Message(Message::Request(request)) if request.method == "initialize" => {
                let abilities = Abilities::of(&request.params);
                let info = json!({"name": "skill-lsp", "version": env!("CARGO_PKG_VERSION")});
                client::respond(
                    request.id,
                    Ok(json!({"capabilities": capabilities(abilities), "serverInfo": info})),
                );
                return Some(Setup {
                    abilities,
                    folders: folders(&request.params),
                    options: request.params["initializationOptions"].clone(),
                });
            }
            Event::Message(Message::Request(request)) => client::respond(
                request.id,
                Err(Refusal(ErrorCode::ServerNotInitialized, "send `initialize` first".to_owned())),
            ),
            Event::Message(Message::Notification(notification))
                if notification.method == "exit" =>
            {
                return None;
            }
            Event::Malformed => client::report_malformed(),
            Event::EndOfInput => return None,
            _ => {}
        }
    }
}

fn folders(params: &Value) -> Vec<PathBuf> {
    let listed = params["workspaceFolders"].as_array().filter(|folders| !folders.is_empty());
    let uris: Vec<&Value> = listed.map_or_else(
        || vec![&params["rootUri"]],
        |folders| folders.iter().map(|folder| &folder["uri"]).collect(),
    );
    uris.into_iter().filter_map(|uri| to_proto::path(&uri.as_str()?.parse().ok()?)).collect()
}

fn capabilities(abilities: Abilities) -> Value {
    json!({
        "positionEncoding": if abilities.unit == ColumnUnit::Byte { "utf-8" } else { "utf-16" },
        "textDocumentSync": {"openClose": true, "change": 2, "save": {"includeText": false}},
        "inlayHintProvider": true,
        "hoverProvider": true,
        "completionProvider": {"triggerCharacters": ["/", "$", "@", "#", "(", "`", ":"]},
        "codeActionProvider": {
            "codeActionKinds": ["quickfix", "refactor.extract", "source", "source.fixAll"],
        },
        "definitionProvider": true,
        "referencesProvider": true,
        "documentLinkProvider": {"resolveProvider": false},
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
        "renameProvider": {"prepareProvider": true},
        "executeCommandProvider": {"commands": commands::NAMES},
        "workspace": {
            "workspaceFolders": {"supported": true, "changeNotifications": true},
            "fileOperations": {
                "willRename": {"filters": [{"scheme": "file", "pattern": {"glob": "**/*"}}]},
            },
        },
    })
}
