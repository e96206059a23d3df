use std::path::PathBuf;

use super::Rule;
use crate::agents::Targets;
use crate::syntax::{Edit, Span};
use crate::workspace::Severity;

#[derive(Clone)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    pub agents: Targets,
    pub fix: Option<Fix>,
    /// The other file that the message speaks of.
    pub related: Option<PathBuf>,
}

#[derive(Debug, Clone)]
pub struct Fix {
    pub title: String,
    /// Whether it is certainly what the author meant.
    pub safe: bool,
    pub action: Action,
}

#[derive(Debug, Clone)]
pub enum Action {
    Edit(Vec<Edit>),
    SaveAsUtf8,
    MoveTo(PathBuf),
    Create(PathBuf, String),
}

impl Finding {
    pub(super) fn severity(&mut self, severity: Severity) -> &mut Finding {
        self.severity = severity;
        self
    }

    pub(super) fn agents(&mut self, agents: impl Into<Targets>) -> &mut Finding {
        self.agents = agents.into();
        self
    }

    pub(super) fn fix(&mut self, fix: impl Into<Option<Fix>>) -> &mut Finding {
        self.fix = fix.into();
        self
    }
}

impl Fix {
    pub(super) fn safe(title: impl Into<String>, action: impl Into<Action>) -> Fix {
        Fix { title: title.into(), safe: true, action: action.into() }
    }

    /// A fix that is only applied when the user asks for it.
    pub(super) fn guess(title: impl Into<String>, action: impl Into<Action>) -> Fix {
        Fix { safe: false, ..Fix::safe(title, action) }
    }

    pub(super) fn safe_if(self, safe: bool) -> Fix {
        Fix { safe, ..self }
    }

    /// Replaces `span` with `text`, and says so.
    pub(super) fn change_to(span: Span, text: &str) -> Fix {
        Fix::safe(format!("Change to `{text}`"), Edit::replace(span, text))
    }
}

impl From<Edit> for Action {
    fn from(edit: Edit) -> Action {
        Action::Edit(vec![edit])
    }
}

impl From<Vec<Edit>> for Action {
    fn from(edits: Vec<Edit>) -> Action {
        Action::Edit(edits)
    }
}
