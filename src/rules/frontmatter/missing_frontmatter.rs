use super::holds_only_fields;
use crate::agents::spec;
use crate::rules::not_skills::is_in_another_skill;
use crate::rules::prelude::*;
use crate::syntax::Frontmatter;
use crate::syntax::frontmatter::split_key;
use crate::vfs::paths::name_of;

rule! {
    /// A skill or an agent has no frontmatter.
    ///
    /// Codex, OpenCode and Gemini CLI drop the skill. Claude Code lists it with its first line,
    /// which seldom says when to use it. An `index.md` among a project's own subagents is info.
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
    let kind = document.kind();
    let needs_one =
        checker.is_skill() || kind.is_subagent() || kind.is_markdown() && kind.is_entry();
    if document.frontmatter.is_some() || !needs_one {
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
        "This frontmatter is TOML, not YAML"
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
    let is_part = checker.is_skill() && is_in_another_skill(checker.project, &document.path);
    let is_index = effect.is_none()
        && name_of(&document.path).trim_start_matches('_').eq_ignore_ascii_case("index.md");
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
    if is_part || is_index {
        finding.severity(Severity::Info);
    }
    finding.fix(skeleton.map(|skeleton| Fix::guess("Add frontmatter", Edit::insert(0, skeleton))));
}
