//! What can be said of a kind of file, and the usual values.

use std::path::Path;

use super::Kind;
use crate::agents::fields::Format;
use crate::agents::manifests::{Flaw, Packaging};
use crate::agents::{Globs, Loss, Target};
use crate::syntax::{Node, Source};
use crate::vfs::Snapshot;

pub(in crate::agents) const STOPS: &str = "does not start";
pub(in crate::agents) const SKIPS: &str = "skips this whole file";

type Schema = fn(&Node) -> Vec<Flaw>;

#[expect(clippy::struct_excessive_bools, reason = "a table of unrelated facts")]
pub(crate) struct KindFacts {
    /// The one agent that reads it, if there is only one.
    pub owner: Option<Target>,
    pub syntax: Syntax,
    pub format: Option<&'static Format>,
    pub sending: Sending,
    pub homes: &'static [Home],
    /// What another agent takes the same file for.
    pub also_read_as: Option<Kind>,
    /// What its owner's parser loses of it.
    pub loss: Option<fn(&Source) -> Loss>,
    /// What its owner does about a settings file that does not parse.
    pub if_invalid: &'static str,
    /// What its owner does about a wrong value in a fatal field, where that is more than losing it.
    pub if_fatal: Option<&'static str>,
    /// What in the structure of its hooks is fatal.
    pub(in crate::agents) hook_flaws: Option<Schema>,
    /// What becomes of it when no field says when it applies, and what to add.
    pub if_unscoped: &'static str,
    pub refuses_byte_order_mark: bool,
    pub refuses_empty: bool,
    /// Whether another file declares this one, and so gives the keys that it would need on its own.
    pub is_declared: Option<fn(&Snapshot, &Path) -> bool>,
    /// What opens a variable that may stand for any text, so that only its owner can parse the file.
    pub variables: &'static [&'static str],
    /// Whether it describes a plugin, a marketplace or an extension.
    pub is_manifest: bool,
    /// What in it loses a plugin or a part of one.
    pub packaging: Option<&'static Packaging>,
    pub globs: Option<&'static Globs>,
    /// What it is for, if no load plan lists it as that.
    pub purpose: Option<Purpose>,
    /// Whether it is dropped without the fields that it requires.
    pub needs_fields: bool,
    /// Why it is dropped for this `name`.
    pub name_problem: Option<fn(&str) -> Option<String>>,
    /// A field that does in place of `description`.
    pub second_description: Option<&'static str>,
    /// The fields of which one has to say when it applies. With none, any frontmatter does.
    pub scoped_by: &'static [&'static str],
    /// Whether its `skills` field names skills.
    pub preloads_skills: bool,
    /// Whether its owner replaces `$ARGUMENTS` in it, although it expands no skill.
    pub takes_arguments: bool,
    /// What starts a link that leads from the project's folder.
    pub link_scheme: Option<&'static str>,
    /// A key that its owner writes only in the home folder.
    pub home_only_key: Option<&'static str>,
    /// Whether other tools keep plain text in the same folder.
    pub shares_folder: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Command,
    Subagent,
    Rule,
    Instructions,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Syntax {
    Markdown,
    /// The header looks like YAML, and is read line by line.
    MarkdownWithBareHeader,
    Json,
    /// With comments, but without trailing commas.
    JsonWithComments,
    /// With both.
    Jsonc,
    Yaml,
    Toml,
    Text,
}

impl Syntax {
    pub(crate) fn is_json(self) -> bool {
        matches!(self, Syntax::Json | Syntax::JsonWithComments | Syntax::Jsonc)
    }
}

/// When a file's text reaches the model.
#[derive(Clone, Copy)]
pub(crate) enum Sending {
    /// Not for its own sake.
    Never,
    /// At start-up if a load plan says so, and otherwise perhaps later.
    AsPlanned,
    /// On every turn if its fields say so. This is for agents that have no model.
    AlwaysIf(fn(&Node) -> bool),
    /// A line about it on every turn, and the whole when it is used.
    Listed,
    OnUse,
}

/// Where files of a kind lie.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Home {
    /// Any path that ends in this.
    Named(&'static str),
    /// A path that ends in the first is meant as one, and is read only under the second name.
    Misnamed(&'static str, &'static str),
    /// At any depth in this folder, with the ending that a name needs.
    Folder(&'static str, &'static str),
    /// Directly in this folder. A name that starts with `_` is passed over.
    Children(&'static str, &'static str),
    /// An ending that says what a file is wherever it lies, as in a published collection.
    Ending(&'static str),
    /// From the root of a plugin, as is the next.
    PluginFolder(&'static str),
    PluginFile(&'static str),
}

pub(super) const MARKDOWN: KindFacts = KindFacts {
    owner: None,
    syntax: Syntax::Markdown,
    format: None,
    sending: Sending::OnUse,
    homes: &[],
    also_read_as: None,
    loss: None,
    if_invalid: SKIPS,
    if_fatal: None,
    hook_flaws: None,
    if_unscoped: "",
    refuses_byte_order_mark: false,
    refuses_empty: false,
    is_declared: None,
    variables: &[],
    is_manifest: false,
    packaging: None,
    globs: None,
    purpose: None,
    needs_fields: false,
    name_problem: None,
    second_description: None,
    scoped_by: &[],
    preloads_skills: false,
    takes_arguments: false,
    link_scheme: None,
    home_only_key: None,
    shares_folder: false,
};

pub(super) const fn owned(owner: Target, format: &'static Format) -> KindFacts {
    KindFacts { owner: Some(owner), format: Some(format), ..MARKDOWN }
}

pub(super) const fn settings(owner: Target, syntax: Syntax, format: &'static Format) -> KindFacts {
    KindFacts { syntax, sending: Sending::Never, ..owned(owner, format) }
}

/// For a file that defines one agent or command, of which its owner loads many.
pub(super) const fn entry(if_lost: &'static str, mut facts: KindFacts) -> KindFacts {
    (facts.if_invalid, facts.if_fatal) = (if_lost, Some(if_lost));
    facts
}

pub(super) const fn manifest(
    owner: Target,
    format: &'static Format,
    packaging: &'static Packaging,
) -> KindFacts {
    KindFacts {
        is_manifest: true,
        packaging: Some(packaging),
        ..settings(owner, Syntax::Json, format)
    }
}
