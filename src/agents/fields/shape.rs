//! What a value may be.

use super::Field;
use crate::syntax::text::listed;
use crate::syntax::{Node, Type};

#[derive(Debug, Clone, Copy)]
pub(crate) enum Shape {
    Any,
    /// No value at all: the key does not belong here.
    Nothing,
    Text,
    /// A string that is not empty.
    Filled,
    Url,
    /// Small letters, digits, `-` and `_`.
    Slug,
    /// A string that starts with this.
    Prefixed(&'static str),
    /// `true` or `false`, unquoted.
    Bool,
    Only(bool),
    /// A boolean in any of Claude Code's spellings.
    Flag,
    Number(Bounds),
    OneOf(&'static [&'static str]),
    /// `#RRGGBB`.
    Colour,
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
    /// Claude Code's hooks.
    Hooks,
    /// A map. The field `*` stands for every key that no other names.
    Fields(&'static [Field]),
    /// A map whose fields depend on the first of these conditions that holds: `key=value`, a key
    /// that is there, or `*`. Failing that, on the last that names no value.
    Variants(&'static [&'static str], &'static [Field]),
    ListOf(&'static Field),
    Either(&'static [Shape]),
    /// One from a table that is read when it is first needed.
    Recorded(fn() -> Shape),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Bounds {
    pub is_whole: bool,
    pub least: f64,
    /// Whether `least` itself is too small.
    pub is_above: bool,
    pub most: f64,
}

/// The fields of one map, as they apply to what is written in it.
#[derive(Clone, Copy)]
pub(crate) struct Keys {
    pub all: &'static [Field],
    /// The conditions of its variants, of which there may be none.
    pub conditions: &'static [&'static str],
    pub variant: Option<usize>,
}

impl Bounds {
    pub(crate) const NONE: Bounds =
        Bounds { is_whole: false, least: f64::NEG_INFINITY, is_above: false, most: f64::INFINITY };
    pub(crate) const WHOLE: Bounds = Bounds { is_whole: true, least: 0.0, ..Bounds::NONE };
    pub(super) const POSITIVE: Bounds = Bounds { is_above: true, ..Bounds::WHOLE };

    pub(crate) fn admit(self, number: f64) -> bool {
        (!self.is_whole || number.fract() == 0.0)
            && (number > self.least || number >= self.least && !self.is_above)
            && number <= self.most
    }

    fn expected(self) -> String {
        let Bounds { is_whole, least, is_above, most } = self;
        let noun = if is_whole { "a whole number" } else { "a number" };
        match (least.is_finite(), most.is_finite()) {
            _ if self == Bounds::POSITIVE => "a positive whole number".to_owned(),
            _ if self == Bounds::WHOLE => noun.to_owned(),
            _ if least >= most => format!("the number {most}"),
            (false, false) => noun.to_owned(),
            (false, true) => format!("{noun} up to {most}"),
            (true, false) if is_above => format!("{noun} above {least}"),
            (true, false) => format!("{noun} of at least {least}"),
            (true, true) if is_above => format!("{noun} above {least}, up to {most}"),
            (true, true) => format!("{noun} from {least} to {most}"),
        }
    }
}

impl Shape {
    /// This shape with its structure spelt out.
    pub(crate) fn expanded(self) -> Shape {
        match self {
            Shape::Hooks => crate::agents::claude_code::keys::events(),
            Shape::Recorded(shape) => shape(),
            _ => self,
        }
    }

    /// The shapes of which a value needs one.
    pub(crate) fn alternatives(self) -> impl Iterator<Item = Shape> {
        let (several, one) = match self.expanded() {
            Shape::Either(shapes) => (shapes, None),
            shape => (&[][..], Some(shape)),
        };
        several.iter().copied().chain(one)
    }

    /// The values to offer.
    pub(crate) fn values(self) -> Vec<&'static str> {
        let of_one = |shape| match shape {
            Shape::Bool | Shape::Flag => &["true", "false"][..],
            Shape::Only(true) => &["true"],
            Shape::Only(false) => &["false"],
            Shape::OneOf(values) | Shape::Suggested(values) => values,
            _ => &[],
        };
        self.alternatives().flat_map(of_one).copied().collect()
    }

    /// What its items may be, if it may be a list of some.
    pub(crate) fn item(self) -> Option<&'static Field> {
        self.alternatives()
            .find_map(|it| if let Shape::ListOf(item) = it { Some(item) } else { None })
    }

    /// Its fields in a map of which `value_of` gives the values, if it may be a map with some.
    pub(crate) fn keys<'a>(self, value_of: impl Fn(&str) -> Option<&'a str>) -> Option<Keys> {
        let holds = |condition: &&str| match condition.split_once('=') {
            Some((key, value)) => value_of(key) == Some(value),
            None => *condition == "*" || value_of(condition).is_some(),
        };
        self.alternatives().find_map(|shape| match shape {
            Shape::Fields(all) => Some(Keys { all, conditions: &[], variant: None }),
            Shape::Variants(conditions, all) => {
                let usual = || conditions.iter().rposition(|condition| !condition.contains('='));
                Some(Keys {
                    all,
                    conditions,
                    variant: conditions.iter().position(holds).or_else(usual),
                })
            }
            _ => None,
        })
    }

    /// Those of all its variants.
    pub(crate) fn fields(self) -> &'static [Field] {
        self.keys(|_| None).map_or(&[], |keys| keys.all)
    }

    pub(crate) fn keys_in(self, map: &Node) -> Option<Keys> {
        self.keys(|key| map.get(key).map(|value| value.text().unwrap_or_default()))
    }

    /// Whether a value of this type is told apart from the other alternatives by it.
    pub(super) fn is_for(self, ty: Type) -> bool {
        match self {
            Shape::Any => true,
            Shape::Nothing => false,
            Shape::Bool | Shape::Only(_) | Shape::Flag => ty == Type::Bool,
            Shape::Number(_) => ty == Type::Number,
            Shape::List | Shape::ListOf(_) => ty == Type::List,
            Shape::Map | Shape::Hooks | Shape::Fields(_) | Shape::Variants(..) => ty == Type::Map,
            Shape::Strings | Shape::Globs | Shape::Skills => matches!(ty, Type::Text | Type::List),
            Shape::Either(_) | Shape::Recorded(_) => self.alternatives().any(|it| it.is_for(ty)),
            _ => ty == Type::Text,
        }
    }

    pub(crate) fn takes(self, ty: Type) -> bool {
        self.alternatives().any(|shape| shape.is_for(ty))
    }

    /// What a value must be, to follow "expected".
    pub(crate) fn expected(self) -> String {
        /// More would bury the rest of a message.
        const MOST_NAMED: usize = 12;
        let of_one = |shape: Shape| match shape {
            Shape::Bool | Shape::Only(_) | Shape::Flag | Shape::OneOf(_) => {
                let values = shape.values();
                let named = values.iter().take(MOST_NAMED).map(|value| format!("`{value}`"));
                let others = values.len().saturating_sub(MOST_NAMED);
                named.chain((others > 0).then(|| format!("one of {others} more"))).collect()
            }
            Shape::Number(bounds) => vec![bounds.expected()],
            Shape::Prefixed(prefix) => vec![format!("a name that starts with `{prefix}`")],
            _ => vec![shape.noun().to_owned()],
        };
        listed(self.alternatives().flat_map(of_one), "or")
    }

    fn noun(self) -> &'static str {
        match self {
            Shape::Any => "any value",
            Shape::Nothing => "nothing",
            Shape::Url => "a whole URL, with its scheme",
            Shape::Slug => "small letters, digits, `-` and `_`",
            Shape::Colour => "a quoted `\"#RRGGBB\"`",
            Shape::Strings | Shape::Tools | Shape::Globs | Shape::Skills => {
                "a string or a list of strings"
            }
            _ if self.is_for(Type::List) => "a list",
            _ if self.is_for(Type::Map) => "a map",
            _ => "a string",
        }
    }
}

impl Keys {
    /// The fields that are read here, without `*`.
    pub(crate) fn named(self) -> impl Iterator<Item = &'static Field> {
        self.applying().filter(|field| field.name != "*" && !matches!(field.shape, Shape::Nothing))
    }

    /// The field that this key has here, or else the one for any other key.
    pub(crate) fn get(self, key: &str) -> Option<&'static Field> {
        let named = |name: &str| self.applying().find(|field| field.name == name);
        named(key).or_else(|| named("*"))
    }

    /// Whether the key has a meaning in another variant.
    pub(crate) fn is_of_another_variant(self, key: &str) -> bool {
        !self.conditions.is_empty() && self.all.iter().any(|field| field.name == key)
    }

    fn applying(self) -> impl Iterator<Item = &'static Field> {
        let applies = move |field: &&Field| {
            field.variants == Field::IN_ALL
                || self.variant.is_some_and(|at| field.variants >> at & 1 == 1)
        };
        self.all.iter().filter(applies)
    }
}
