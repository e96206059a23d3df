use super::bare_key;
use super::is_allowed;
use crate::agents::fields;
use crate::agents::fields::validate::mismatch;
use crate::agents::manifests::FlawKind;
use crate::rules::flaws;
use crate::rules::prelude::*;

rule! {
    /// A key is nearly a known field, is another agent's word for it, or belongs elsewhere.
    ///
    /// Agents compare keys exactly and ignore the rest. A misspelt `disable-model-invocation`
    /// leaves a skill free to fire, and `allowed-tools` in a subagent leaves it every tool.
    /// Beside the real field, or where no target reads that either, it is info. In a configuration file
    /// the message says what is lost, and the fix also moves a key that is obsolete or on the wrong level.
    ///
    /// ```diff
    /// @@ .claude/skills/deploy/SKILL.md @@
    ///  ---
    ///  description: Deploys to production.
    /// -disable_model_invocation: true
    /// +disable-model-invocation: true
    ///  ---
    /// ```
    "misspelled-field", Warning, Check::File(Stage::Fields, check)
}

fn check(checker: &mut Checker<'_>) {
    let (text, targets) = (checker.text(), checker.targets());
    flaws::report_kind(checker, FlawKind::Misspelt);
    for table in checker.document.tables().iter().filter(|table| !table.has_costs) {
        let mut taken: Vec<&str> = table.known().map(|(_, field)| field.name).collect();
        for entry in table.unknown().filter(|entry| !is_allowed(checker, entry)).collect::<Vec<_>>()
        {
            let Some(meant) = table.meant_by(&entry.key) else { continue };
            let (is_free, is_mix_up) =
                (!taken.contains(&meant), table.mixed_up(&entry.key).is_some());
            // Beside the real field, another agent's word for it is there for that agent.
            if is_mix_up && (!is_free || is_also_another_kind(checker)) {
                continue;
            }
            let field = fields::find(table.keys.all, meant);
            let fits = field.is_some_and(|field| mismatch(field.shape, &entry.value).is_none());
            let (span, key) = (bare_key(text, entry), excerpt(&entry.key, 60));
            let advice = if is_free {
                format!("Did you mean `{meant}`?")
            } else {
                format!("`{meant}` is set too; keep only that.")
            };
            let is_essential =
                table.format.is_some() && matches!(meant, "name" | "description") && is_free;
            let finding = if is_essential
                && !checker.loss().agents().among(checker.targets()).is_empty()
            {
                checker
                    .report_loss(span, &format!("`{key}` is not a field"), &advice)
                    .severity(RULE.severity)
            } else {
                let readers = field.map(|field| field.readers(checker.targets()));
                let agents = readers
                    .filter(|readers| !readers.without(Target::Spec).is_empty())
                    .unwrap_or(checker.targets())
                    .agents();
                let effect = if meant == "tools" && checker.document.kind().is_subagent() {
                    ", so the subagent gets every tool"
                } else if is_essential
                    && checker.document.kind().is_subagent()
                    && checker.document.kind().facts().needs_fields
                {
                    ", so it drops the subagent"
                } else {
                    ""
                };
                checker
                    .report(span, format!("{} `{key}`{effect}. {advice}", checker.ignoring(agents)))
                    .agents(agents)
            };
            let is_default = matches!(
                (meant, entry.value.text()),
                ("user-invocable", Some("true")) | ("disable-model-invocation", Some("false"))
            );
            // A list under the plural of a field is more likely the author's own.
            let is_own = !fits && entry.key.strip_suffix('s') == Some(meant);
            let is_unread =
                field.is_some_and(|it| it.readers(targets).without(Target::Spec).is_empty());
            if is_default || is_own || is_unread && !is_essential || !is_free {
                finding.severity(Severity::Info);
            }
            if is_free {
                finding.fix(
                    Fix::safe(format!("Rename to `{meant}`"), Edit::replace(span, meant))
                        .safe_if(!is_mix_up && fits)
                        .safe_if_typo(&entry.key, meant),
                );
                taken.push(meant);
            }
        }
    }
}

/// A subagent that is linked in as a skill has the subagent's fields.
fn is_also_another_kind(checker: &Checker<'_>) -> bool {
    let Checker { project, document, .. } = *checker;
    project.files.real_path(&document.path).file_name() != document.path.file_name()
}
