//! All that a request's handler sees: one state of the editor, and an analysis to go with it.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::timeout;
use tower_lsp_server::jsonrpc::{Error, Result};

use super::analysis::{Analysis, Tracked};
use super::editor::Editor;
use super::session::Session;
use super::to_proto::Converter;
use crate::vfs::{Cancellation, Snapshot};
use crate::workspace::Project;

/// How long a request that is useful without the index waits for it.
const BRIEFLY: Duration = Duration::from_millis(250);
/// How long a quick request waits for changes on disk, which may never cease.
const FOR_THE_DISK: Duration = Duration::from_millis(20);

/// How current the index has to be for a request. Its own document always is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Need {
    Nothing,
    /// With what the user did in other files, if that is soon done.
    Little,
    /// With what the user did in other files.
    Index,
    /// With every change before the request. An edit must never be made from a stale index.
    Everything,
}

pub(super) struct View {
    pub session: Arc<Session>,
    pub editor: Arc<Editor>,
    pub analysis: Arc<Analysis>,
    files: Snapshot,
}

impl View {
    /// For a request about `document` that arrived in the state `editor`.
    pub(super) async fn new(
        session: Arc<Session>,
        mut editor: Arc<Editor>,
        document: Option<&Path>,
        need: Need,
        cancellation: &Cancellation,
    ) -> Result<View> {
        let of_the_user = editor.last_action(document);
        match need {
            Need::Nothing => {}
            Need::Little => _ = timeout(BRIEFLY, session.settle(of_the_user)).await,
            Need::Index => session.settle(of_the_user).await,
            Need::Everything => session.settle(editor.number).await,
        }
        if matches!(need, Need::Little | Need::Index) {
            _ = timeout(FOR_THE_DISK, session.settle(editor.touched_at)).await;
        }
        let analysis = session.analysis();
        if need == Need::Everything && analysis.editor.number > editor.number {
            // The request's positions would point at other text.
            if document.is_some_and(|path| !editor.agrees_on(&analysis.editor, path)) {
                return Err(Error::content_modified());
            }
            editor = Arc::clone(&analysis.editor);
        }
        Ok(View { files: editor.files.cancellable(cancellation), session, editor, analysis })
    }

    pub(super) fn project_of(&self, path: &Path) -> Tracked {
        let mut tracked = self.analysis.project_of(&self.editor, path);
        tracked.project = tracked.project.with_files(self.files.clone());
        tracked
    }

    pub(super) fn projects(&self) -> impl Iterator<Item = Project> {
        let tracked = self.analysis.projects.values();
        tracked.map(|tracked| tracked.project.with_files(self.files.clone()))
    }

    /// The workspace folder around `path`, or the project's root if that lies deeper.
    pub(super) fn folder_of<'a>(&'a self, project: &'a Project, path: &Path) -> &'a Path {
        let around = self.editor.folders.iter().filter(|folder| path.starts_with(folder));
        around.chain([&project.root]).max().unwrap_or(&project.root)
    }

    pub(super) fn converter(&self) -> Converter<'_> {
        Converter { abilities: self.session.abilities, editor: &self.editor }
    }
}
