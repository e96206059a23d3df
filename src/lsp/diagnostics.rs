//! Publishing findings.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use gen_lsp_types::{
    Diagnostic, MessageType, PublishDiagnosticsNotification, PublishDiagnosticsParams, Uri,
};

use super::buffer::Buffer;
use super::client;
use super::dispatch::guarded;
use super::server::Server;
use super::to_proto;
use crate::rules::{self, Audience};
use crate::vfs::paths::name_of;
use crate::workspace::Severity;
use crate::workspace::config::{self, ConfigError};

/// What the client shows now, for the files that have anything.
#[derive(Default)]
pub(super) struct Published(BTreeMap<PathBuf, (Uri, Vec<Diagnostic>)>);

impl Published {
    /// Publishes, unless the client has just this already.
    pub(super) fn update(
        &mut self,
        path: &Path,
        buffer: Option<&Buffer>,
        diagnostics: Vec<Diagnostic>,
    ) {
        if self.0.get(path).map_or(&[][..], |(_, shown)| shown) != diagnostics {
            self.send(path, buffer, diagnostics);
        }
    }

    pub(super) fn withdraw(&mut self, path: &Path, uri: Option<&Uri>) {
        if let Some(uri) = self.0.remove(path).map(|(uri, _)| uri).or(uri.cloned()) {
            client::notify::<PublishDiagnosticsNotification>(PublishDiagnosticsParams {
                uri,
                version: None,
                diagnostics: Vec::new(),
            });
        }
    }

    pub(super) fn paths_under(&self, root: &Path) -> Vec<PathBuf> {
        self.0.keys().filter(|path| path.starts_with(root)).cloned().collect()
    }

    fn send(&mut self, path: &Path, buffer: Option<&Buffer>, diagnostics: Vec<Diagnostic>) {
        let earlier = self.0.remove(path).map(|(uri, _)| uri);
        let Some(uri) = buffer
            .map(|buffer| buffer.uri.clone())
            .or(earlier)
            .or_else(|| to_proto::file_uri(path))
        else {
            return;
        };
        if !diagnostics.is_empty() {
            self.0.insert(path.to_owned(), (uri.clone(), diagnostics.clone()));
        }
        client::notify::<PublishDiagnosticsNotification>(PublishDiagnosticsParams {
            uri,
            version: buffer.map(|buffer| buffer.version),
            diagnostics,
        });
    }
}

impl Server {
    /// Checks the edited buffers at once, against the last snapshot.
    pub(super) fn check_buffers(&mut self) {
        while let Some(path) = self.unchecked.pop_first() {
            if let Some(diagnostics) = self.diagnostics_of(&path) {
                self.published.send(&path, self.buffers.get(&path), diagnostics);
            }
            _ = guarded(|| {
                let document =
                    self.project_of(&path).and_then(|tracked| tracked.project.document(&path));
                self.on_edit(&path, document.as_ref());
            });
        }
    }

    pub(super) fn recheck_buffers_under(&mut self, root: &Path) {
        let is_settled = |path: &&PathBuf| {
            path.starts_with(root)
                && !self.unchecked.contains(*path)
                && name_of(path) != config::FILE_NAME
        };
        for (path, buffer) in self.buffers.iter().filter(|(path, _)| is_settled(path)) {
            let diagnostics = self.diagnostics_of(path).unwrap_or_default();
            self.published.update(path, Some(buffer), diagnostics);
        }
    }

    /// Clears the files that are neither open nor in a workspace folder.
    pub(super) fn withdraw_unwanted(&mut self) {
        let is_wanted = |path: &PathBuf| {
            self.buffers.contains_key(path)
                || self.is_in_workspace(path)
                || name_of(path) == config::FILE_NAME && self.project_of(path).is_some()
        };
        for path in
            self.published.0.keys().filter(|path| !is_wanted(path)).cloned().collect::<Vec<_>>()
        {
            self.published.withdraw(&path, None);
        }
    }

    pub(super) fn publish_config_error(&mut self, path: &Path, error: Option<&ConfigError>) {
        let source = self.files.read(path).unwrap_or_default();
        let lines = self.converter().lines(path, source.text());
        let diagnostic = error.map(|error| {
            to_proto::diagnostic(
                lines.range(error.span),
                Severity::Error,
                "invalid-configuration",
                error.message.clone(),
            )
        });
        // Few editors show the diagnostics of a file that is not open.
        if let Some(error) = error
            .filter(|_| !self.published.0.contains_key(path) && !self.buffers.contains_key(path))
        {
            client::show(
                MessageType::Error,
                format!("skill-lsp cannot use its configuration: {error}"),
            );
        }
        self.published.update(path, self.buffers.get(path), Vec::from_iter(diagnostic));
    }

    /// `None` for a file that no agent reads.
    fn diagnostics_of(&self, path: &Path) -> Option<Vec<Diagnostic>> {
        let tracked = self.project_of(path)?;
        let checked =
            guarded(|| rules::check(&tracked.project, &tracked.survey, path, Audience::Editor))
                .ok()??;
        let lines = (!checked.findings.is_empty())
            .then(|| self.converter().lines(path, checked.source.text()));
        Some(
            lines
                .iter()
                .flat_map(|lines| checked.findings.iter().map(|finding| lines.diagnostic(finding)))
                .collect(),
        )
    }
}
