use schemars::JsonSchema;
use serde::Deserialize;

/// The numbers that change between an agent's releases. `None` means that it has no such limit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Limits {
    /// The release they were seen in.
    pub version: &'static str,
    pub lists_descriptions: bool,
    pub description_limit: Option<usize>,
    pub listing_budget: Option<usize>,
    pub instruction_bytes: Option<usize>,
    pub skill_bytes: Option<usize>,
    pub import_depth: usize,
}

/// Replaces an agent's figures, and wins over the agent's own settings.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Overrides {
    /// The model that the listing budget is derived from (Claude Code and Codex).
    pub model: Option<String>,
    /// Whether the skill listing has descriptions (Codex).
    pub lists_descriptions: Option<bool>,
    /// The longest description that is listed whole, in the agent's unit (Claude Code and Codex).
    pub description_limit: Option<usize>,
    /// The size of the whole listing: columns in Claude Code, estimated tokens in Codex.
    pub listing_budget: Option<usize>,
    /// Bytes of instructions: for each file in Claude Code, for all project files in Codex.
    pub instruction_bytes: Option<usize>,
    /// Bytes of a skill that reach the model once it is used.
    pub skill_bytes: Option<usize>,
    /// How many `@` imports in a row are followed (Claude Code and Gemini CLI).
    pub import_depth: Option<usize>,
}

impl Limits {
    pub(crate) fn with(self, overrides: &Overrides) -> Limits {
        Limits {
            version: self.version,
            lists_descriptions: overrides.lists_descriptions.unwrap_or(self.lists_descriptions),
            description_limit: overrides.description_limit.or(self.description_limit),
            listing_budget: overrides.listing_budget.or(self.listing_budget),
            instruction_bytes: overrides.instruction_bytes.or(self.instruction_bytes),
            skill_bytes: overrides.skill_bytes.or(self.skill_bytes),
            import_depth: overrides.import_depth.unwrap_or(self.import_depth),
        }
    }
}
