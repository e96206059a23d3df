//! The fields of every kind of file. One table serves checking, hover and completion.

mod keys;
mod manifests;
mod others;
mod recorded;
mod shape;
mod skill;
pub(crate) mod tools;
pub(crate) mod validate;

pub(crate) use keys::Table;
pub(crate) use manifests::*;
pub(crate) use others::*;
pub(crate) use recorded::KeyTable;
pub(crate) use shape::{Bounds, Keys, Shape};
pub(super) use skill::MODELS;
pub(crate) use skill::{CLAUDE_COMMAND, SKILL};

use super::configuration::Configuration;
use super::{Target, Targets};
use crate::syntax::Type;

pub(crate) struct Format {
    /// What a file of this format is called in a message.
    pub noun: &'static str,
    /// Empty if it has a `configuration`, whose table has them.
    written: &'static [Field],
    /// Whether keys outside the table are normal, so that only near misses are reported.
    pub open: bool,
    /// Keys from other formats that people write here, with the one they mean.
    pub mix_ups: &'static [(&'static str, &'static str)],
    pub configuration: Option<&'static Configuration>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Field {
    pub name: &'static str,
    pub shape: Shape,
    pub doc: &'static str,
    /// `None` where the format belongs to one agent.
    pub honoured_by: Option<Targets>,
    /// What its absence costs, if it is required.
    pub if_missing: Option<Cost>,
    /// What a wrong value costs, for each [`Type`] that it may have.
    pub costs: [Cost; 6],
    /// What its value is called, if it is one of several that an agent loads one by one.
    pub entry: Option<&'static str>,
    /// A bit for each variant of its map that has it.
    variants: u16,
    /// It is read only from the file in the home folder.
    pub is_personal: bool,
    /// The field is known, and has no effect in this kind of file.
    pub is_ignored: bool,
}

/// What an agent does about a wrong value, from the least to the most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cost {
    /// It was not tried, nor was anything below it.
    Unknown,
    Nothing,
    /// Its documents do not allow it.
    Documented,
    /// It calls the value invalid, and keeps it.
    Warns,
    /// It drops the value, or the one that is this many levels above it.
    Drops(u8),
    File,
    Stops,
}

impl Format {
    pub(super) const fn configured(noun: &'static str, by: &'static Configuration) -> Format {
        Format { configuration: Some(by), ..format(noun, &[]) }
    }

    pub(super) const fn opened(self) -> Format {
        Format { open: true, ..self }
    }

    pub(crate) fn shape(&self) -> Shape {
        self.configuration.map_or(Shape::Fields(self.written), |it| it.root().shape)
    }

    /// Those at its top.
    pub(crate) fn fields(&self) -> &'static [Field] {
        self.shape().fields()
    }
}

pub(crate) fn find(fields: &'static [Field], name: &str) -> Option<&'static Field> {
    fields.iter().find(|field| field.name == name && name != "*")
}

const fn format(noun: &'static str, written: &'static [Field]) -> Format {
    Format { noun, written, open: false, mix_ups: &[], configuration: None }
}

pub(crate) const fn field(name: &'static str, shape: Shape, doc: &'static str) -> Field {
    Field {
        name,
        shape,
        doc,
        honoured_by: None,
        if_missing: None,
        costs: [Cost::Unknown; 6],
        entry: None,
        variants: Field::IN_ALL,
        is_personal: false,
        is_ignored: false,
    }
}

/// Each item of a list or each value of a map. A wrong one costs what the list or the map does.
pub(super) const fn each(shape: Shape) -> Field {
    field("*", shape, "").fatal()
}

impl Field {
    const IN_ALL: u16 = u16::MAX;

    const fn by(self, targets: &[Target]) -> Field {
        Field { honoured_by: Some(Targets::of(targets)), ..self }
    }

    const fn required(self) -> Field {
        Field { if_missing: Some(Cost::File), ..self }
    }

    /// A wrong value here costs the file.
    const fn fatal(self) -> Field {
        Field { costs: [Cost::File; 6], ..self }
    }

    const fn ignored(self) -> Field {
        Field { is_ignored: true, ..self }
    }

    pub(crate) fn cost(&self, written: Type) -> Cost {
        self.costs[written as usize]
    }

    /// Which of a file's targets act on this field.
    pub(crate) fn readers(&self, targets: Targets) -> Targets {
        let by_profile = targets.whose(|profile| profile.skill_fields.contains(&self.name));
        targets.among(self.honoured_by.unwrap_or(Targets::ALL)).union(by_profile)
    }
}
