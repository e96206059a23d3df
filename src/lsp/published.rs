//! The diagnostics that the client shows.

use std::path::{Path, PathBuf};

use gen_lsp_types::{Diagnostic, PublishDiagnosticsParams, Uri};
use rustc_hash::FxHashMap;

use super::{client, to_proto};

#[derive(Default)]
pub(super) struct Published {
    files: FxHashMap<PathBuf, File>,
}

#[derive(Default)]
struct File {
    tab: Option<Tab>,
    /// From the check of the whole workspace. They are shown unless the tab has its own.
    listed: Vec<Diagnostic>,
    shown: Option<(Uri, Vec<Diagnostic>)>,
}

pub(super) struct Tab {
    pub uri: Uri,
    pub version: i32,
    /// `None` for a file that no agent reads.
    pub diagnostics: Option<Vec<Diagnostic>>,
}

impl Published {
    /// Each version of an agent file gets an answer, even if that is the same as the last.
    pub(super) fn set_tab(&mut self, path: &Path, tab: Option<Tab>) {
        let file = self.files.entry(path.to_owned()).or_default();
        let version =
            |tab: &Tab| Some((tab.uri.clone(), tab.version)).filter(|_| tab.diagnostics.is_some());
        let (old, new) = (file.tab.as_ref().and_then(version), tab.as_ref().and_then(version));
        file.tab = tab;
        self.send(path, new.is_some() && new != old);
    }

    pub(super) fn set_listed(&mut self, path: &Path, diagnostics: Vec<Diagnostic>) {
        if !diagnostics.is_empty() || self.files.contains_key(path) {
            self.files.entry(path.to_owned()).or_default().listed = diagnostics;
            self.send(path, false);
        }
    }

    fn send(&mut self, path: &Path, is_due: bool) {
        let Some(File { tab, listed, shown }) = self.files.get_mut(path) else { return };
        let publish = |uri: &Uri, version, diagnostics: &[Diagnostic]| {
            let params = PublishDiagnosticsParams::new(uri.clone(), version, diagnostics.to_vec());
            client::notify("textDocument/publishDiagnostics", params);
        };
        let wanted = tab.as_ref().and_then(|tab| tab.diagnostics.as_ref()).unwrap_or(listed);
        let spelt = tab.as_ref().map(|tab| &tab.uri).or(shown.as_ref().map(|(uri, _)| uri));
        let Some(uri) = spelt.cloned().or_else(|| to_proto::file_uri(path)) else { return };
        // A client may take two spellings of one path for two files.
        if let Some((other, _)) = shown.take_if(|(other, _)| *other != uri) {
            publish(&other, None, &[]);
        }
        if is_due || shown.as_ref().map_or(&[][..], |(_, diagnostics)| diagnostics) != *wanted {
            publish(&uri, tab.as_ref().map(|tab| tab.version), wanted);
            *shown = (!wanted.is_empty()).then(|| (uri, wanted.clone()));
        }
        if tab.is_none() && shown.is_none() {
            self.files.remove(path);
        }
    }
}
