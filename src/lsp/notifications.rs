//! What the client tells the server.

use std::path::PathBuf;
use std::sync::Arc;

use gen_lsp_types as lsp;
use serde_json::Value;

use super::editor::Editor;
use super::session::Session;
use super::to_proto;
use crate::vfs::Touch;
use crate::vfs::paths::folder_of;

pub(super) fn did_open(session: &Arc<Session>, params: lsp::DidOpenTextDocumentParams) {
    let Some(path) = to_proto::path(&params.text_document.uri) else { return };
    session.change(|editor| {
        if !session.disk.is_complete() {
            editor.touch(None);
        }
        editor.open(path, params.text_document);
    });
    session.check_tabs_soon();
}

pub(super) fn did_change(session: &Arc<Session>, params: lsp::DidChangeTextDocumentParams) {
    let lsp::DidChangeTextDocumentParams { text_document: document, content_changes } = params;
    let Some(path) = to_proto::path(&document.text_document_identifier.uri) else { return };
    let unit = session.abilities.unit;
    session.change(|editor| editor.edit(path, document.version, content_changes, unit));
    session.check_tabs_soon();
}

pub(super) fn did_close(session: &Arc<Session>, params: lsp::DidCloseTextDocumentParams) {
    let uri = params.text_document.uri;
    let Some(path) = to_proto::path(&uri) else { return };
    session.change(|editor| editor.close(path));
    session.check_tabs_soon();
}

pub(super) fn did_save(session: &Arc<Session>, params: lsp::DidSaveTextDocumentParams) {
    let uri = params.text_document.uri;
    session.change(|editor| {
        let saved = to_proto::path(&uri).map(|path| (editor.files.real_path(&path), Touch::Entry));
        // Without a watcher, anything may have changed since the last save.
        editor.touch(Some(saved.as_slice()).filter(|_| session.disk.is_complete()));
    });
}

pub(super) fn did_change_files(session: &Arc<Session>, params: lsp::DidChangeWatchedFilesParams) {
    let paths = params.changes.into_iter().filter_map(|event| to_proto::path(&event.uri));
    session.change(|editor| {
        // Neovim reports a new file as changed, so the kind of event says nothing.
        let touch = |path: PathBuf| {
            Some((editor.files.real_path(folder_of(&path)).join(path.file_name()?), Touch::Entry))
        };
        let touches: Vec<_> = paths.filter_map(touch).collect();
        editor.touch(Some(&touches));
    });
}

pub(super) fn did_change_folders(
    session: &Arc<Session>,
    params: lsp::DidChangeWorkspaceFoldersParams,
) {
    let [added, removed] = [params.event.added, params.event.removed]
        .map(|folders| folders.iter().filter_map(|it| to_proto::path(&it.uri)).collect::<Vec<_>>());
    session.change(|editor| {
        editor.folders.retain(|folder| !removed.contains(folder));
        add_folders(session, editor, added);
    });
}

pub(super) fn did_change_settings(
    session: &Arc<Session>,
    params: lsp::DidChangeConfigurationParams,
) {
    let settings = params.settings;
    take_settings(session, &settings);
    if session.abilities.refreshes_hints && !session.editor().buffers.is_empty() {
        session.client.request::<lsp::InlayHintRefreshRequest>(());
    }
}

/// From the parameters of `initialize`.
pub(super) fn take_folders(session: &Session, params: &Value) {
    let listed = params["workspaceFolders"].as_array().filter(|folders| !folders.is_empty());
    let uris: Vec<&Value> = listed.map_or_else(
        || vec![&params["rootUri"]],
        |folders| folders.iter().map(|folder| &folder["uri"]).collect(),
    );
    let folders = uris.into_iter().filter_map(to_proto::path_in).collect();
    session.change(|editor| add_folders(session, editor, folders));
}

/// Settings may come bare, or under the server's name.
pub(super) fn take_settings(session: &Session, settings: &Value) {
    let sections = [&settings["skill-lsp"], &settings["skill_lsp"], settings];
    let Some(hints) = sections.into_iter().find_map(|section| section.get("hints")) else { return };
    // Lua cannot tell an empty map from an empty list, and the struct takes both.
    match serde_json::from_value(hints.clone()) {
        Ok(hints) => session.change(|editor| editor.hints = hints),
        Err(error) => {
            let message = format!("The `hints` setting of skill-lsp is ignored: {error}.");
            let params = lsp::ShowMessageParams { kind: lsp::MessageType::Warning, message };
            session.client.notify_soon("window/showMessage", params);
        }
    }
}

fn add_folders(session: &Session, editor: &mut Editor, folders: Vec<PathBuf>) {
    for folder in &folders {
        editor.files = editor.files.reaching(folder);
        session.disk.cover(&editor.files.real_path(folder));
    }
    editor.folders.extend(folders);
    editor.rearranged_at = editor.number;
}
