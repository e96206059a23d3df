use super::bare_key;
use super::is_allowed;
use crate::agents::fields::{self, Table};
use crate::agents::manifests::FlawKind;
use crate::rules::flaws;
use crate::rules::prelude::*;
use crate::syntax::Type;
use crate::syntax::frontmatter::split_key;

rule! {
    /// No agent documents this field.
    ///
    /// Agents ignore it, and the specification's validator and the claude.ai upload reject it.
    /// Keys of your own belong under `metadata`, or in `allow-fields` if another tool reads them.
    ///
    /// In a configuration file the message names the version that lacks the key, since agents add keys
    /// every week. It is more than info only where the agent refuses what it does not know, as Gemini
    /// CLI does in an agent and Codex at the top of hooks.json.
    ///
    /// ```diff
    /// @@ skills/notes/SKILL.md @@
    ///  ---
    ///  name: notes
    ///  description: Drafts release notes.
    /// -author: Release team
    /// +metadata:
    /// +  author: Release team
    ///  ---
    /// ```
    "unknown-field", Info, Check::File(Stage::Fields, check)
}

fn check(checker: &mut Checker<'_>) {
    let document = checker.document;
    flaws::report_kind(checker, FlawKind::Unknown);
    let Some(table) = document.tables().into_iter().next().filter(|it| !it.has_costs) else {
        return;
    };
    let Some(format) = table
        .format
        .filter(|format| !format.open && !checker.targets().any_with(Quirk::ValidatesUploads))
    else {
        return;
    };
    // Lines of pasted prose, such as `user: …`, only look like keys.
    let mut broken = document.frontmatter.iter().flat_map(|block| &block.broken);
    let prose = broken.find(|&&line| split_key(&document.text()[line]).is_none());
    let unknown = table.unknown().filter(|entry| {
        !is_allowed(checker, entry)
            && table.meant_by(&entry.key).is_none()
            && prose.is_none_or(|prose| entry.key_span.start < prose.start)
    });
    for entry in unknown.collect::<Vec<_>>() {
        let has_metadata = fields::find(format.fields(), "metadata").is_some();
        let advice = if has_metadata { "Move it under `metadata`" } else { "Remove it" };
        let agents = checker.targets().agents();
        let message = format!(
            "`{}` is not a known {} field, so {} it. {advice}, or list it in `allow-fields`.",
            excerpt(&entry.key, 60),
            format.noun,
            checker.ignoring(agents)
        );
        checker
            .report(bare_key(document.text(), entry), message)
            .fix(has_metadata.then(|| move_under_metadata(document, &table, entry)).flatten());
    }
}

/// Unsafe, because a tool other than an agent may read the key where it is.
pub(super) fn move_under_metadata(
    document: &Document,
    table: &Table<'_>,
    entry: &Entry,
) -> Option<Fix> {
    const MOST_FIELDS: usize = 100;
    let (text, block) = (document.text(), document.frontmatter.as_ref()?);
    let own = entry.span().whole_lines(text);
    // Moving an anchor past its alias would break the file.
    let has_anchor = text[own].contains(" &") && text[block.content].contains(" *")
        || text[entry.value.span].starts_with('*');
    if table.map.entries().len() > MOST_FIELDS
        || block.error.is_some()
        || own.start != entry.key_span.start
        || has_anchor
    {
        return None;
    }
    let indented = |indent: &str| -> String {
        let line = |line: &str| {
            if line.trim().is_empty() { line.to_owned() } else { format!("{indent}{line}") }
        };
        text[own].split_inclusive('\n').map(line).collect()
    };
    let edits = match table.map.entry("metadata") {
        None => vec![
            Edit::replace(own, format!("metadata:{}{}", line_ending(text), indented("  "))),
            Edit::insert(block.content.end, ""),
        ],
        Some(metadata) if metadata.value.get(&entry.key).is_some() => return None,
        Some(metadata) => {
            let indent = match metadata.value.entries().first() {
                Some(first) => {
                    Some(&text[line_at(text, first.key_span.start).start..first.key_span.start])
                        .filter(|indent| !indent.is_empty() && indent.trim().is_empty())?
                }
                None if metadata.value.ty() == Type::Null && metadata.value.span.is_empty() => "  ",
                None => return None,
            };
            if text[metadata.value.span].starts_with('{') || !super::is_literal(text, metadata) {
                return None;
            }
            vec![
                Edit::delete(own),
                Edit::insert(metadata.span().whole_lines(text).end, indented(indent)),
            ]
        }
    };
    Some(Fix::guess(format!("Move `{}` under `metadata`", excerpt(&entry.key, 60)), edits))
}
