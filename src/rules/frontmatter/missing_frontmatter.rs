use std::path::Path;

use super::holds_only_fields;
use crate::agents::{SKILL_FILE, spec};
use crate::rules::prelude::*;
use crate::syntax::Frontmatter;
use crate::syntax::frontmatter::split_key;
use crate::vfs::paths::{is_within, name_of};

rule! {
    /// A skill or subagent has no frontmatter.
    ///
    /// Codex, OpenCode and Gemini CLI drop the skill. Claude Code lists it with its first line,
    /// which seldom says when to use it.
    ///
    /// ```diff
    /// @@ skills/notes/SKILL.md @@
    /// +---
    /// +name: notes
    /// +description: Drafts release notes.
    /// +---
    ///  List the merged pull requests.
    /// ```
    "missing-frontmatter", Error, Check::File(Stage::Delimiters, check)
}

fn check(checker: &mut Checker<'_>) {
    let document = checker.document;
    if document.frontmatter.is_some() || !checker.is_skill() && !document.kind().is_subagent() {
        return;
    }
    let (text, first) = (document.text(), document.first_line());
    let newline = line_ending(text);
    if split_key(&text[first]).is_some_and(|(key, _)| matches!(key, "name" | "description")) {
        let opened = format!("---{newline}{text}");
        let is_certain = Frontmatter::parse(&opened)
            .is_some_and(|block| holds_only_fields(document.kind(), &opened, &block));
        checker.report_loss(first, "These fields have no `---` line above them", "Add one.").fix(
            Fix::safe("Add the opening `---`", Edit::insert(0, format!("---{newline}")))
                .safe_if(is_certain),
        );
        return;
    }
    let cause = if text.starts_with("+++") {
        "This frontmatter is TOML, which no agent reads"
    } else {
        "This file has no frontmatter"
    };
    let name = spec::valid_name(document.folder_name())
        .filter(|_| checker.is_skill() && !text.starts_with("+++"));
    let skeleton = name.map(|name| {
        format!("---\nname: {}\ndescription:\n---\n\n", yaml::scalar(&name)).replace('\n', newline)
    });
    let advice = "Start the file with `name` and `description` between two `---` lines.";
    let effect =
        checker.without_description().filter(|_| !checker.is_skill() || !text.starts_with("+++"));
    let is_part = checker.is_skill() && is_in_another_skill(checker.project, document);
    let finding = if let Some(effect) = effect {
        let advice = if checker.is_skill() {
            advice
        } else {
            "Give it a `description`, or move it out of the plugin's subagents."
        };
        checker.report(first, format!("{cause}, so {effect}. {advice}")).severity(Severity::Warning)
    } else {
        checker.report_loss(first, cause, advice)
    };
    if is_part {
        finding.severity(Severity::Info);
    }
    finding.fix(skeleton.map(|skeleton| Fix::guess("Add frontmatter", Edit::insert(0, skeleton))));
}

/// Such a SKILL.md is a page of that skill, and is read by its path. One that a plugin or a library
/// keeps in `skills` is meant as a skill.
fn is_in_another_skill(project: &Project, document: &Document) -> bool {
    let is_skill = |at: &Path| project.files.has_entry(at, SKILL_FILE);
    let above = document.folder().ancestors().skip(1);
    let mut above = above.take_while(|at| is_within(at, &project.root) && *at != project.root);
    above.find(|at| name_of(at) == "skills" || is_skill(at)).is_some_and(is_skill)
}
