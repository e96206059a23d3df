//! The behaviours that shared rules and features ask about, so that none of them has to name an agent.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Quirk {
    /// Skills in its own folder follow its rules, and need not follow the specification.
    OwnSkillFormat,
    /// Its models count tokens as Claude does.
    CountsLikeClaude,
    /// It drops a skill for a field of the wrong type, or a description over its limit.
    StrictFields,
    /// It refuses a value in quotes or brackets that goes on without indentation.
    NeedsIndentation,
    /// It runs no skill, and rejects one that the specification or its own limits do not allow.
    ValidatesUploads,

    /// By its documents, it does not find a skill whose name differs from its folder's.
    NameMustMatchFolder,
    /// It lists a skill by its folder's name, and takes `name` for an alias.
    ListsByFolder,
    /// Its limit on instructions is for all of a project's files together.
    InstructionsShareBudget,
    /// It cuts a description at the specification's limit.
    CutsDescriptions,
    /// It lists `description` and `when_to_use` as one text, under one limit.
    JoinsWhenToUse,
    /// It joins an `argument-hint` that YAML took for a list into the string that was meant.
    JoinsHintLists,
    /// With `user-invocable: false`, the user cannot start the skill.
    HidesFromUsers,
    /// It runs the hooks in a skill's frontmatter, as it does those in its settings.
    HooksInFrontmatter,

    /// `$name` starts a skill.
    DollarMentions,
    /// Its own limit on a body stands for the specification's advice on tokens.
    KeepsAdvisedTokens,

    /// The first of its instruction files keeps it from reading AGENTS.md.
    OwnFileHidesShared,
    /// It tries to import every `@word`, and logs each failure.
    ImportsEveryMention,
    /// It imports only files with an extension that it knows for text.
    ImportsOnlyText,
    /// A backslash keeps a space in the path of an import.
    EscapesSpacesInImports,
}
