use super::{judged_tables, set_value};
use crate::agents::fields::Table;
use crate::agents::manifests::FlawKind;
use crate::agents::spec;
use crate::rules::flaws;
use crate::rules::not_skills::{is_for_other_tool, is_in_another_skill};
use crate::rules::prelude::*;
use crate::syntax::Type;
use crate::syntax::text::listed;
use crate::workspace::Skill;

rule! {
    /// A required field is absent or empty.
    ///
    /// Without a `description` most agents drop a skill, and Claude Code lists its first line
    /// instead. OpenCode and Gemini CLI need a `name` too; Claude Code does not, so a skill that
    /// is only for Claude Code may leave it out.
    ///
    /// ```diff
    /// @@ skills/notes/SKILL.md @@
    ///  ---
    ///  name: notes
    /// +description: Drafts release notes.
    ///  ---
    /// ```
    "missing-field", Error, Check::File(Stage::Completeness, check)
}

fn check(checker: &mut Checker<'_>) {
    let (document, facts) = (checker.document, checker.document.kind().facts());
    flaws::report_kind(checker, FlawKind::Missing);
    for table in judged_tables(document).iter().filter(|table| table.map.ty() == Type::Map) {
        if checker.is_skill() && table.format.is_some() {
            check_skill(checker, table);
            check_placeholder(checker);
            continue;
        }
        let missing: Vec<&str> = table
            .keys
            .named()
            .filter(|field| field.if_missing.is_some() && lacks(table, field.name))
            .map(|field| field.name)
            .collect();
        let is_described = table.format.is_some()
            && facts.second_description.is_some_and(|key| document.field_text(key).is_some());
        let Some(&first) = missing.first().filter(|_| !is_described) else { continue };
        let names = listed(missing.iter().map(|name| format!("`{name}`")), "or");
        let (agents, span) = (checker.targets().agents(), span_for(document, table, first));
        let is_blank =
            |name: &&str| table.map.get(name).and_then(Node::text).is_some_and(|it| !it.is_empty());
        match table.format {
            Some(_) if facts.needs_fields && missing.iter().all(is_blank) => {
                let message = format!(
                    "The `{first}` is blank, so {} the subagent without one. Fill it in.",
                    agents.doing("list")
                );
                checker.report(span, message).severity(Severity::Warning)
            }
            Some(_) if facts.needs_fields => checker.report(
                span,
                format!("There is no {names}, so {} the subagent. Add it.", agents.doing("drop")),
            ),
            Some(_) if let Some(effect) = checker.without_description() => {
                let message = format!("There is no {names}, so {effect}. Say when to use it.");
                checker.report(span, message).severity(Severity::Warning)
            }
            Some(format) => checker
                .report(
                    span,
                    format!(
                        "There is no {names}, which {} requires for this {}. Add it.",
                        checker.by_documents(agents),
                        format.noun
                    ),
                )
                .severity(Severity::Warning),
            None => checker
                .report(
                    span,
                    format!("This entry has no {names}, so {agents} cannot use it. Add it."),
                )
                .severity(Severity::Warning),
        };
    }
}

fn check_skill(checker: &mut Checker<'_>, table: &Table<'_>) {
    let (document, text) = (checker.document, checker.text());
    let lenient = checker.without_description();
    let (lacks_name, lacks_description) = (lacks(table, "name"), lacks(table, "description"));
    // Whatever else a plugin's skill loses in other agents, it loses for want of a name too.
    // But no missing field costs it all the others.
    let is_incomplete =
        document.field_text("name").is_none() || document.field_text("description").is_none();
    checker.loss_is_explained |= is_incomplete && checker.loss().emptied.is_empty();
    let needs_name = lacks_name && lenient.is_none();
    if let Some(effect) = lenient.filter(|_| lacks_description) {
        if !document.is_manual_only() {
            let message = format!(
                "There is no `description`, so {effect}. Say what the skill does and \
                 when to use it."
            );
            checker
                .report(span_for(document, table, "description"), message)
                .severity(Severity::Warning);
        }
    } else if lacks_description {
        let cause = if needs_name {
            "There is no `name` or `description`"
        } else {
            "There is no `description`"
        };
        let is_page = lacks_name && is_in_another_skill(checker.project, &document.path);
        let finding = checker.report_loss(
            span_for(document, table, "description"),
            cause,
            "Say what the skill does and when to use it.",
        );
        if is_page {
            finding.severity(Severity::Info);
        }
    } else if needs_name && !is_for_other_tool(checker.project, document) {
        let folder = document.folder_name();
        let edit = match (table.map.entry("name"), table.map.entries().first()) {
            (Some(empty), _) => Some(set_value(&empty.value, folder)),
            (None, Some(first))
                if line_at(text, first.key_span.start).start == first.key_span.start =>
            {
                Some(Edit::insert(
                    first.key_span.start,
                    format!("name: {}{}", yaml::scalar(folder), line_ending(text)),
                ))
            }
            _ => None,
        };
        let fix = edit
            .filter(|_| spec::name_problem(folder).is_none())
            // A repository that is one skill can be cloned under any name.
            .map(|edit| {
                Fix::safe(format!("Name it `{folder}`"), edit)
                    .safe_if(document.folder() != checker.project.root)
            });
        let cause = if table.map.entry("name").is_some() {
            "The `name` is empty"
        } else {
            "There is no `name`"
        };
        checker
            .report_loss(span_for(document, table, "name"), cause, "Give it its folder's name.")
            .fix(fix);
    }
}

fn check_placeholder(checker: &mut Checker<'_>) {
    let Some(entry) = checker.document.field("description") else { return };
    let rest = entry.value.text().and_then(|text| text.strip_prefix(Skill::PLACEHOLDER));
    if rest.is_some_and(|rest| rest.starts_with(". Use when")) {
        let message = "This is still the placeholder of a new skill, so the model cannot tell what \
                       the skill is for. Say what it does and when to use it.";
        checker.report(entry.value.span, message).severity(Severity::Warning);
    }
}

/// A misspelt key is another rule's finding.
fn lacks(table: &Table<'_>, name: &str) -> bool {
    match table.map.get(name) {
        Some(value) => {
            value.ty() == Type::Null || value.text().is_some_and(|text| text.trim().is_empty())
        }
        None => !table.unknown().any(|entry| table.meant_by(&entry.key) == Some(name)),
    }
}

fn span_for(document: &Document, table: &Table<'_>, name: &str) -> Span {
    match (table.map.entry(name), table.map.entries().first()) {
        (Some(empty), _) => empty.span(),
        (None, first) if table.format.is_none() => first.map_or(table.map.span, Entry::span),
        _ => document.first_line(),
    }
}
