//! The fields of every kind of file. One table serves checking, hover and completion.

mod hooks;
mod keys;
mod manifests;
mod others;
mod settings;
mod skill;
pub(super) mod tools;

pub(super) use hooks::{GUARD, HANDLER};
pub(crate) use keys::Table;
pub(crate) use manifests::*;
pub(crate) use others::*;
pub(crate) use settings::CLAUDE_SETTINGS;
pub(super) use settings::STRICT_SETTINGS;
pub(crate) use skill::{CLAUDE_COMMAND, SKILL};

use super::{Target, Targets};
use crate::syntax::text::listed;

#[derive(Debug)]
pub(crate) struct Format {
    /// What a file of this format is called in a message.
    pub noun: &'static str,
    pub fields: &'static [Field],
    /// Whether keys outside the table are normal, so that only near misses are reported.
    pub open: bool,
    /// Keys from other formats that people write here, with the one they mean.
    pub mix_ups: &'static [(&'static str, &'static str)],
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Field {
    pub name: &'static str,
    pub shape: Shape,
    pub doc: &'static str,
    /// `None` where the format belongs to one agent.
    pub honoured_by: Option<Targets>,
    pub required: bool,
    /// A wrong value here costs more than the field: the file, the plugin or the agent's start.
    pub fatal: bool,
    /// The field is known, and has no effect in this kind of file.
    pub is_ignored: bool,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Shape {
    Any,
    Text,
    /// `true` or `false`, unquoted.
    Bool,
    /// A plugin's state in the settings: a boolean, or a list that does nothing.
    Switch,
    /// A boolean in any of Claude Code's spellings.
    Flag,
    Number,
    PositiveInteger,
    /// A number above 0, up to 1.
    Share,
    OneOf(&'static [&'static str]),
    /// One of these, or a whole number.
    Level(&'static [&'static str]),
    /// `#RRGGBB`, or one of these.
    Colour(&'static [&'static str]),
    /// A string that is often one of these.
    Suggested(&'static [&'static str]),
    List,
    /// A string or a list of strings, as are the next three.
    Strings,
    Tools,
    Globs,
    Skills,
    Subagent,
    Map,
    Hooks,
    Fields(&'static [Field]),
    /// A map from names of the author's choosing to values of this shape.
    MapOf(&'static Shape),
    ListOf(&'static Shape),
}

impl Shape {
    /// The values to offer.
    pub(crate) fn values(self) -> &'static [&'static str] {
        match self {
            Shape::Bool | Shape::Switch | Shape::Flag => &["true", "false"],
            Shape::OneOf(values)
            | Shape::Level(values)
            | Shape::Colour(values)
            | Shape::Suggested(values) => values,
            _ => &[],
        }
    }

    /// Whether a number is one that this shape allows.
    pub(crate) fn admits(self, number: f64) -> bool {
        match self {
            Shape::PositiveInteger => number > 0.0 && number.fract() == 0.0,
            Shape::Level(_) => number >= 0.0 && number.fract() == 0.0,
            Shape::Share => number > 0.0 && number <= 1.0,
            _ => matches!(self, Shape::Number),
        }
    }

    /// What a value must be, to follow "expected".
    pub(crate) fn expected(self) -> String {
        let quoted = self.values().iter().map(|value| format!("`{value}`"));
        let or = |extra: Option<&str>| listed(quoted.chain(extra.map(str::to_owned)), "or");
        match self {
            Shape::Any => "any value".to_owned(),
            Shape::Text | Shape::Suggested(_) | Shape::Subagent => "a string".to_owned(),
            Shape::Bool | Shape::Switch | Shape::Flag | Shape::OneOf(_) => or(None),
            Shape::Level(_) => or(Some("a whole number")),
            Shape::Colour(_) => or(Some("a quoted `\"#RRGGBB\"`")),
            Shape::Number => "a number".to_owned(),
            Shape::PositiveInteger => "a positive whole number".to_owned(),
            Shape::Share => "a number above 0, up to 1".to_owned(),
            Shape::List | Shape::ListOf(_) => "a list".to_owned(),
            Shape::Strings | Shape::Tools | Shape::Globs | Shape::Skills => {
                "a string or a list of strings".to_owned()
            }
            Shape::Map | Shape::Hooks | Shape::Fields(_) | Shape::MapOf(_) => "a map".to_owned(),
        }
    }
}

pub(crate) fn find(fields: &'static [Field], name: &str) -> Option<&'static Field> {
    fields.iter().find(|field| field.name == name)
}

const fn field(name: &'static str, shape: Shape, doc: &'static str) -> Field {
    Field { name, shape, doc, honoured_by: None, required: false, fatal: false, is_ignored: false }
}

impl Field {
    const fn by(self, targets: &[Target]) -> Field {
        Field { honoured_by: Some(Targets::of(targets)), ..self }
    }

    const fn required(self) -> Field {
        Field { required: true, ..self }
    }

    const fn fatal(self) -> Field {
        Field { fatal: true, ..self }
    }

    const fn ignored(self) -> Field {
        Field { is_ignored: true, ..self }
    }

    /// Which of a file's targets act on this field.
    pub(crate) fn readers(&self, targets: Targets) -> Targets {
        targets.among(self.honoured_by.unwrap_or(Targets::ALL))
    }
}
