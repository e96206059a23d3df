//! What the client tells the server.

use gen_lsp_types as lsp;
use lsp_server::Notification;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::buffer::Buffer;
use super::client;
use super::server::Server;
use super::to_proto;
use super::watcher::Touch;

impl Server {
    pub(super) fn on_notification(&mut self, Notification { method, params }: Notification) {
        match method.as_str() {
            "initialized" => self.track_folders(),
            "textDocument/didOpen" => self.with(params, Server::did_open),
            "textDocument/didChange" => self.with(params, Server::did_change),
            "textDocument/didSave" => self.with(params, Server::did_save),
            "textDocument/didClose" => self.with(params, Server::did_close),
            "workspace/didChangeWatchedFiles" => self.with(params, Server::did_change_files),
            "workspace/didChangeWorkspaceFolders" => self.with(params, Server::did_change_folders),
            "workspace/didChangeConfiguration" => {
                self.take_settings(&params["settings"]);
                self.refresh_hints();
            }
            _ => {}
        }
    }

    /// Settings may come bare, or under the server's name.
    pub(super) fn take_settings(&mut self, settings: &Value) {
        let Some(hints) = [&settings["skill-lsp"], &settings["skill_lsp"], settings]
            .into_iter()
            .find_map(|section| section.get("hints"))
        else {
            return;
        };
        // Lua cannot tell an empty map from an empty list, and the struct takes both.
        match serde_json::from_value(hints.clone()) {
            Ok(hints) => self.hints = hints,
            Err(error) => client::show(
                lsp::MessageType::Warning,
                format!("The `hints` setting of skill-lsp is ignored: {error}."),
            ),
        }
    }

    pub(super) fn refresh_hints(&self) {
        if self.abilities.refreshes_hints && !self.buffers.is_empty() {
            client::request("workspace/inlayHint/refresh", ());
        }
    }

    fn with<P: DeserializeOwned>(&mut self, params: Value, handler: impl FnOnce(&mut Server, P)) {
        match serde_json::from_value(params) {
            Ok(params) => handler(self, params),
            Err(error) => client::notify::<lsp::LogMessageNotification>(lsp::LogMessageParams {
                kind: lsp::MessageType::Error,
                message: format!("a notification is ignored: {error}"),
            }),
        }
    }

    fn did_open(&mut self, params: lsp::DidOpenTextDocumentParams) {
        let Some(path) = to_proto::path(&params.text_document.uri) else { return };
        let mut buffer = Buffer::new(params.text_document);
        self.set_buffer(&path, Some(buffer.reload(&path)));
        self.buffers.insert(path.clone(), buffer);
        self.track_file(&path);
        self.on_open(&path);
        self.unchecked.insert(path);
    }

    fn did_change(&mut self, params: lsp::DidChangeTextDocumentParams) {
        let Some(path) = to_proto::path(&params.text_document.text_document_identifier.uri) else {
            return;
        };
        let Some(buffer) = self.buffers.get_mut(&path) else { return };
        buffer.version = params.text_document.version;
        for change in params.content_changes {
            buffer.apply(change, self.abilities.unit);
        }
        let source = buffer.source();
        self.set_buffer(&path, Some(source));
        self.drop_requests_about(&path);
        self.unchecked.insert(path);
    }

    fn did_save(&mut self, params: lsp::DidSaveTextDocumentParams) {
        let uri = params.text_document.uri;
        self.did_touch(&uri, Touch::Saved);
    }

    fn did_change_files(&mut self, params: lsp::DidChangeWatchedFilesParams) {
        for event in params.changes {
            // Neovim reports a new file as changed, so the kind of event says nothing.
            self.did_touch(&event.uri, Touch::Structure);
        }
    }

    fn did_close(&mut self, params: lsp::DidCloseTextDocumentParams) {
        let uri = params.text_document.uri;
        let Some((path, buffer)) =
            to_proto::path(&uri).and_then(|path| self.buffers.remove_entry(&path))
        else {
            return;
        };
        self.set_buffer(&path, None);
        self.unchecked.remove(&path);
        self.drop_requests_about(&path);
        self.on_close(&path, &buffer);
    }

    fn did_touch(&mut self, uri: &lsp::Uri, touch: Touch) {
        if let Some(path) = to_proto::path(uri) {
            self.on_disk_change(&path, touch);
        }
    }

    fn did_change_folders(&mut self, params: lsp::DidChangeWorkspaceFoldersParams) {
        let event = params.event;
        let paths = |folders: &[lsp::WorkspaceFolder]| {
            folders.iter().filter_map(|folder| to_proto::path(&folder.uri)).collect::<Vec<_>>()
        };
        let removed = paths(&event.removed);
        self.folders.retain(|folder| !removed.contains(folder));
        self.folders.extend(paths(&event.added));
        self.forget_unused_projects();
        self.track_folders();
    }
}
