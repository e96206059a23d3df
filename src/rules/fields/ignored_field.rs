use super::bare_key;
use crate::agents::codex;
use crate::agents::fields::Field;
use crate::rules::prelude::*;

rule! {
    /// A real field has no effect here.
    ///
    /// No target of this file reads it, or it needs another field. Codex, for one, ignores
    /// `disable-model-invocation` and takes that choice from `agents/openai.yaml`.
    ///
    /// ```diff
    /// @@ .claude/skills/survey/SKILL.md @@
    ///  ---
    ///  description: Surveys the code.
    /// +context: fork
    ///  agent: Explore
    ///  ---
    /// ```
    "ignored-field", Warning, Check::File(Stage::Fields, check)
}

fn check(checker: &mut Checker<'_>) {
    let document = checker.document;
    let Some(table) = document.tables().into_iter().next() else { return };
    for (entry, field) in
        table.known().filter(|(_, field)| field.is_ignored || document.kind().is_invocable())
    {
        let (span, readers) = (bare_key(document.text(), entry), field.readers(checker.targets()));
        let is_standard = field.honoured_by.is_some_and(|agents| agents.has(Target::Spec));
        match field.name {
            _ if is_standard || checker.is_for(Target::ClaudeUpload) => {}
            name if field.is_ignored => {
                let message = format!(
                    "{} `{name}` in a plugin's subagent, by its documentation. Remove it, or ship the file for `.claude/agents`.",
                    readers.doing("ignore")
                );
                checker.report(span, message);
            }
            "disable-model-invocation" => still_fires(checker, span, field),
            "paths" if document.kind() == Kind::ClaudeCommand => {
                checker.report(
                    span,
                    "Claude Code ignores `paths` in a command, which is always listed. Make it a \
                     skill.",
                );
            }
            name if readers.is_empty() => {
                let (agents, others) = (checker.targets().agents(), field.readers(Targets::ALL));
                let message = format!(
                    "{} `{name}`; it is a field of {others}. Remove it, or add that target.",
                    agents.doing("ignore")
                );
                checker.report(span, message).severity(Severity::Info).agents(agents);
            }
            name @ ("agent" | "background")
                if table.map.get("context").is_none()
                    && !table
                        .unknown()
                        .any(|entry| table.meant_by(&entry.key) == Some("context")) =>
            {
                let text = document.text();
                let starts_line = line_at(text, entry.key_span.start).start == entry.key_span.start;
                let is_first = name == "agent" || table.map.get("agent").is_none();
                let fix = (starts_line && is_first).then(|| {
                    Fix::guess(
                        "Add `context: fork`",
                        Edit::insert(
                            entry.key_span.start,
                            format!("context: fork{}", line_ending(text)),
                        ),
                    )
                });
                checker
                    .report(
                        span,
                        format!(
                            "Claude Code ignores `{name}` without `context: fork`. Add that, or \
                             remove this."
                        ),
                    )
                    .agents(readers)
                    .fix(fix);
            }
            _ => {}
        }
    }
}

fn still_fires(checker: &mut Checker<'_>, span: Span, field: &Field) {
    let Checker { project, document, .. } = *checker;
    let policy = document.folder().join(codex::POLICY_FILE);
    let has_policy = project
        .files
        .read(&policy)
        .is_ok_and(|policy| codex::unlisted_by_policy(&policy).is_some());
    let readers = field.readers(checker.targets());
    let agents = checker.targets().among(Targets::MODELLED).without(readers);
    if !document.is_manual_only()
        || has_policy
        || agents.is_empty()
        || !agents.has(Target::Codex) && !readers.is_empty()
    {
        return;
    }
    let advice = if agents.has(Target::Codex) {
        "For Codex, set `policy.allow_implicit_invocation: false` in agents/openai.yaml."
    } else {
        "Keep the skill out of this folder."
    };
    let can_create = agents.has(Target::Codex) && !project.files.exists(&policy);
    let content =
        "policy:\n  allow_implicit_invocation: false\n".replace('\n', line_ending(document.text()));
    checker
        .report(
            span,
            format!(
                "{} `{}`, so the model may still start this skill. {advice}",
                agents.doing("ignore"),
                field.name
            ),
        )
        .agents(agents)
        .severity(if document.place.installed_in.is_some() {
            RULE.severity
        } else {
            Severity::Info
        })
        .fix(can_create.then(|| {
            Fix::guess("Create agents/openai.yaml", Action::Create(vec![(policy, content)]))
        }));
}
