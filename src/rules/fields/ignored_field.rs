use super::bare_key;
use crate::agents::fields::Field;
use crate::agents::manifests::FlawKind;
use crate::rules::flaws;
use crate::rules::prelude::*;

rule! {
    /// A real field has no effect here.
    ///
    /// No target of this file reads it, or it needs another field. Codex, for one, ignores
    /// `disable-model-invocation` and takes that choice from `agents/openai.yaml`. It reads `notify`
    /// and `model_providers` only in the home folder. Claude Code ignores `mcpServers` in its settings,
    /// and `"disabled": true` on a server.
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
    flaws::report_kind(checker, FlawKind::Ignored);
    let Some(table) = document.tables().into_iter().next() else { return };
    for (entry, field) in
        table.known().filter(|(_, field)| field.is_ignored || document.kind().is_invocable())
    {
        let (span, readers) = (bare_key(document.text(), entry), field.readers(checker.targets()));
        let is_standard = field.honoured_by.is_some_and(|agents| agents.has(Target::Spec));
        match field.name {
            _ if is_standard || checker.targets().any_with(Quirk::ValidatesUploads) => {}
            // Nothing is lost.
            "permissionMode" if entry.value.text() == Some("default") => {}
            name if field.is_ignored => {
                let message = format!(
                    "{} `{name}` in a plugin's subagent, by its documentation. Remove it, or ship the file for `{}`.",
                    readers.doing("ignore"),
                    Kind::of_subagent(false).home_folder().unwrap_or_default().0
                );
                checker.report(span, message);
            }
            "disable-model-invocation" => still_fires(checker, span, field),
            "paths" if document.kind().is_command() => {
                let message = format!(
                    "{} `paths` in a command, which is always listed. Make it a skill.",
                    checker.targets().doing("ignore")
                );
                checker.report(span, message);
            }
            name if readers.is_empty() && !checker.targets().whose(|it| it.is_agent).is_empty() => {
                let agents = checker.targets().whose(|it| it.is_agent).agents();
                let others = field.readers(Targets::ALL);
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
                            "{} `{name}` without `context: fork`. Add that, or remove this.",
                            readers.doing("ignore")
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
    let is_withheld = Targets::MODELLED.models().any(|(_, model)| {
        model.withheld_by_bundled_file(&project.files, document.folder()).is_some()
    });
    let readers = field.readers(checker.targets());
    let agents = checker.targets().among(Targets::MODELLED).without(readers);
    let policy =
        agents.iter().find_map(|agent| Some((agent, agent.profile().policy_file.as_ref()?)));
    if !document.is_manual_only()
        || is_withheld
        || agents.is_empty()
        || policy.is_none() && !readers.is_empty()
    {
        return;
    }
    let advice = policy.map_or_else(
        || "Keep the skill out of this folder.".to_owned(),
        |(agent, file)| format!("For {agent}, set `{}` in {}.", file.setting, file.path),
    );
    let fix = policy.and_then(|(_, file)| {
        let path =
            Some(document.folder().join(file.path)).filter(|path| !project.files.exists(path))?;
        let content = file.content.replace('\n', line_ending(document.text()));
        Some(Fix::guess(format!("Create {}", file.path), Action::Create(vec![(path, content)])))
    });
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
        .severity(if document.role.installed_in.is_some() { RULE.severity } else { Severity::Info })
        .fix(fix);
}
