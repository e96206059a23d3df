use std::path::PathBuf;

use super::Rule;
use crate::agents::{Effect, Targets};
use crate::syntax::similar::is_plain_typo;
use crate::syntax::{Edit, Span};
use crate::vfs::SharedPath;
use crate::workspace::Severity;

#[derive(Clone)]
pub(crate) struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    pub agents: Targets,
    pub fix: Option<Fix>,
    /// The other file that the message speaks of.
    pub related: Option<PathBuf>,
    /// The other files that bring it about, so that checking one of them reports it too.
    pub causes: Vec<SharedPath>,
    /// How large the thing is that is too large, so that a baseline notices when it grows.
    pub size: Option<usize>,
    /// What a mistake in a configuration file was seen to cost.
    pub effect: Option<Effect>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Fix {
    pub title: String,
    /// Whether it gives the agent what the author plainly wrote, and changes nothing else. One that
    /// picks between two readings is not safe.
    pub safe: bool,
    pub action: Action,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Action {
    Edit(Vec<Edit>),
    SaveAsUtf8,
    MoveTo(PathBuf),
    /// New files, with their texts.
    Create(Vec<(PathBuf, String)>),
}

impl Finding {
    /// Whether it is about a path outside a link.
    pub(crate) fn is_missing_path(&self) -> bool {
        super::references::FOR_PATHS.iter().any(|rule| rule.name == self.rule.name)
    }

    /// Whether `sync` puts it right.
    pub(crate) fn is_for_sync(&self) -> bool {
        self.rule.name == super::placement::UNREACHED.name
    }

    pub(super) fn severity(&mut self, severity: Severity) -> &mut Finding {
        self.severity = severity;
        self
    }

    pub(super) fn agents(&mut self, agents: impl Into<Targets>) -> &mut Finding {
        self.agents = agents.into();
        self
    }

    pub(super) fn size(&mut self, size: usize) -> &mut Finding {
        self.size = Some(size);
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

    /// Safe only if `written` can be nothing but a typo of `meant`. `content` is a letter from
    /// `context` and `models` from `model`, yet each is a word; `_hooks` is switched off on purpose.
    pub(super) fn safe_if_typo(self, written: &str, meant: &str) -> Fix {
        let is_safe = self.safe && is_plain_typo(written, meant);
        self.safe_if(is_safe)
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
