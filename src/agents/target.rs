//! The registry of targets, and sets of them.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{Model, Profile, Quirk};
use crate::syntax::text::listed;

macro_rules! registry {
    ($($target:ident => $profile:path,)+) => {
        /// Someone a file is written for.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) enum Target {
            $($target,)+
        }

        impl Target {
            pub(crate) const ALL: [Target; [$(Target::$target),+].len()] = [$(Target::$target),+];

            pub(crate) const fn profile(self) -> &'static Profile {
                match self {
                    $(Target::$target => &$profile,)+
                }
            }
        }
    };
}

registry! {
    Spec => super::spec::PROFILE,
    ClaudeCode => super::claude_code::PROFILE,
    Codex => super::codex::PROFILE,
    OpenCode => super::opencode::PROFILE,
    Gemini => super::gemini::PROFILE,
    Copilot => super::copilot::PROFILE,
    Pi => super::pi::PROFILE,
    Qwen => super::qwen::PROFILE,
    Cline => super::cline::PROFILE,
    Cursor => super::cursor::PROFILE,
    ClaudeUpload => super::spec::UPLOAD,
    Installer => super::installer::PROFILE,
}

impl Target {
    pub(crate) fn id(self) -> &'static str {
        self.profile().id
    }

    pub(crate) fn model(self) -> Option<&'static dyn Model> {
        self.profile().model
    }

    pub(crate) fn has(self, quirk: Quirk) -> bool {
        self.profile().quirks.contains(&quirk)
    }

    /// The folders of a project in which it looks for skills.
    pub(crate) fn skill_folders(self) -> impl Iterator<Item = &'static str> {
        self.profile().skill_folders.iter().map(|folder| folder.path)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.profile().name)
    }
}

impl FromStr for Target {
    type Err = String;

    fn from_str(id: &str) -> Result<Target, String> {
        let found = Target::ALL.into_iter().find(|target| target.id() == id.trim());
        found.ok_or_else(|| format!("expected {}", Targets::ALL.as_choice()))
    }
}

impl Serialize for Target {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.id())
    }
}

impl<'de> Deserialize<'de> for Target {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Target, D::Error> {
        let id = String::deserialize(deserializer)?;
        id.parse().map_err(|advice| de::Error::custom(format!("unknown target `{id}`, {advice}")))
    }
}

impl JsonSchema for Target {
    fn schema_name() -> Cow<'static, str> {
        "Target".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "Someone a file is written for.",
            "type": "string",
            "enum": Target::ALL.map(Target::id).to_vec(),
        })
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Targets(u32);

impl Targets {
    pub(crate) const NONE: Targets = Targets(0);
    pub(crate) const ALL: Targets = Targets::of(&Target::ALL);
    /// The agents whose behaviour was recorded.
    pub(crate) const MODELLED: Targets = Targets::modelled(&Target::ALL);

    pub(crate) const fn of(targets: &[Target]) -> Targets {
        match targets {
            [] => Targets::NONE,
            [first, rest @ ..] => Targets(1 << *first as u32 | Targets::of(rest).0),
        }
    }

    const fn modelled(targets: &[Target]) -> Targets {
        match targets {
            [] => Targets::NONE,
            [first, rest @ ..] if first.profile().model.is_none() || !first.profile().is_agent => {
                Targets::modelled(rest)
            }
            [first, rest @ ..] => Targets(1 << *first as u32 | Targets::modelled(rest).0),
        }
    }

    /// The agents that a project is judged for even if nothing shows that it uses them.
    pub(crate) fn assumed() -> Targets {
        Targets::ALL.whose(|profile| profile.is_assumed)
    }

    /// Those that need no sign of their use to be spoken of.
    pub(crate) fn usual() -> Targets {
        Targets::ALL.whose(|profile| !profile.is_opt_in)
    }

    pub(crate) fn whose(self, is_wanted: impl Fn(&'static Profile) -> bool) -> Targets {
        self.iter().filter(|target| is_wanted(target.profile())).collect()
    }

    pub(crate) fn with(self, quirk: Quirk) -> Targets {
        self.iter().filter(|target| target.has(quirk)).collect()
    }

    pub(crate) fn any_with(self, quirk: Quirk) -> bool {
        !self.with(quirk).is_empty()
    }

    /// For a quirk that is one agent's own format, so that a message can speak of that agent alone.
    pub(crate) fn first_with(self, quirk: Quirk) -> Option<Target> {
        self.with(quirk).iter().next()
    }

    pub(crate) fn lacking(self, quirk: Quirk) -> Targets {
        self.without(self.with(quirk))
    }

    /// The target, if there is exactly one.
    pub(crate) fn only(self) -> Option<Target> {
        self.iter().next().filter(|_| self.0.is_power_of_two())
    }

    pub(crate) fn are_all(self, quirk: Quirk) -> bool {
        !self.is_empty() && self.lacking(quirk).is_empty()
    }

    /// Whether a skill of this name replaces a slash command of one of them.
    pub(crate) fn have_command(self, name: &str) -> bool {
        self.iter().any(|target| (target.profile().has_command)(name))
    }

    pub(crate) fn has(self, target: Target) -> bool {
        !self.among(target).is_empty()
    }

    pub(crate) fn is_empty(self) -> bool {
        self == Targets::NONE
    }

    pub(crate) fn union(self, other: impl Into<Targets>) -> Targets {
        Targets(self.0 | other.into().0)
    }

    pub(crate) fn among(self, other: impl Into<Targets>) -> Targets {
        Targets(self.0 & other.into().0)
    }

    pub(crate) fn without(self, other: impl Into<Targets>) -> Targets {
        Targets(self.0 & !other.into().0)
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Target> {
        Target::ALL.into_iter().filter(move |&target| self.has(target))
    }

    /// These targets without the specification, unless it is the only one.
    pub(crate) fn agents(self) -> Targets {
        if self == Target::Spec.into() { self } else { self.without(Target::Spec) }
    }

    pub(crate) fn models(self) -> impl Iterator<Item = (Target, &'static dyn Model)> {
        self.iter().filter_map(|target| Some((target, target.model()?)))
    }

    /// These targets by the names of the products that their documents are about.
    pub(crate) fn as_documented(self) -> String {
        listed(self.iter().map(|target| target.profile().documented_as), "and")
    }

    /// Their ids, for a sentence that says what may be typed.
    pub(crate) fn as_choice(self) -> String {
        listed(self.iter().map(Target::id), "or")
    }

    /// `Codex drops` or `Codex and OpenCode drop`, for a regular verb.
    pub(crate) fn doing(self, verb: &str) -> String {
        format!("{self} {verb}{}", if self.0.is_power_of_two() { "s" } else { "" })
    }
}

impl From<Target> for Targets {
    fn from(target: Target) -> Targets {
        Targets::of(&[target])
    }
}

impl FromIterator<Target> for Targets {
    fn from_iter<I: IntoIterator<Item = Target>>(targets: I) -> Targets {
        targets.into_iter().fold(Targets::NONE, Targets::union)
    }
}

impl fmt::Display for Targets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&listed(self.iter(), "and"))
    }
}
