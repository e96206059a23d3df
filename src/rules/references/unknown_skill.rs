use super::{absence, grouped};
use crate::agents::SKILL_FILE;
use crate::menu::Markers;
use crate::references::{ResolveContext, Tier, skills};
use crate::rules::prelude::*;

rule! {
    /// The text refers to a skill, a command or a subagent of this project that does not exist.
    ///
    /// It was renamed or removed, and the model is sent to look for it. It is a warning after this
    /// plugin's prefix, for a plugin's subagent that lacks the prefix, and for what `check --base`
    /// sees removed. A bare name close to a real one is info, and any other may be someone else's.
    ///
    /// ```diff
    /// @@ .claude/skills/release-notes/SKILL.md @@
    ///  ---
    ///  description: Drafts release notes.
    ///  ---
    /// @@ CLAUDE.md @@
    /// -Before tagging, run /release-note.
    /// +Before tagging, run /release-notes.
    /// ```
    "unknown-skill", Warning, Check::File(Stage::Search, check)
}

fn check(checker: &mut Checker<'_>) {
    let (project, document, text) = (checker.project, checker.document, checker.text());
    unprefixed_subagents(checker);
    let mut unknown = skills::unknown(project, document);
    if unknown.is_empty() {
        return;
    }
    let menus = Markers::find(document).blocks;
    unknown.retain(|&(span, _)| !menus.iter().any(|menu| menu.span.contains(span.start)));
    for mentions in grouped(&unknown, |&(span, _)| &text[span]) {
        let &(first, tier) =
            mentions.iter().rev().copied().max_by_key(|&&(_, tier)| tier).unwrap_or(mentions[0]);
        let name = &text[first];
        if is_workflow(project, document, name) || is_unloaded(project, document, name) {
            continue;
        }
        let renamed = (tier == Tier::Change).then(|| new_name(project, document, name)).flatten();
        let similar = || {
            project
                .index
                .similar_name(name, true)
                .filter(|meant| tier != Tier::Change && !skills::are_siblings(name, meant))
        };
        let meant = renamed.as_deref().or_else(similar);
        let advice = match meant {
            Some(meant) if renamed.is_some() => format!("It is now `{meant}`."),
            Some(meant) => format!("Did you mean `{meant}`?"),
            None => "Correct the name, or remove the reference.".to_owned(),
        };
        let fix = meant.map(|meant| {
            let edits: Vec<Edit> =
                mentions.iter().map(|&&(span, _)| Edit::replace(span, meant)).collect();
            Fix::guess(format!("Change to `{meant}`"), edits)
        });
        let earlier = project
            .base
            .as_ref()
            .filter(|_| tier == Tier::Change)
            .map(|base| (&base.project, name));
        let noun = match earlier.or(meant.map(|meant| (project, meant))) {
            _ if skills::is_subagent_type(text, first) => "subagent",
            Some((project, name)) => noun(project, name),
            None => "skill",
        };
        let effect =
            if tier == Tier::Likely { " in this project" } else { ", so the model cannot use it" };
        let message = format!(
            "The {noun} `{name}`{} {}{effect}. {advice}",
            and_more(mentions.len()),
            absence(tier)
        );
        checker.report_reference(first, tier, message).fix(fix);
    }
}

/// A plugin's subagents are registered under its prefix alone.
fn unprefixed_subagents(checker: &mut Checker<'_>) {
    let (project, document, text) = (checker.project, checker.document, checker.text());
    let Some(plugin) = document.role.plugin.as_deref() else { return };
    let names =
        skills::subagent_types(document).filter(|it| !document.markdown().is_in_sample(it.start));
    let names: Vec<Span> = names.collect();
    for mentions in grouped(&names, |&span| &text[span]) {
        let name = &text[*mentions[0]];
        let named = project.index.subagents().iter().filter(|(own, _)| own == name);
        let roles: Vec<_> =
            named.filter_map(|(_, path)| Some(&project.index.file(path)?.role)).collect();
        let is_own = roles.iter().any(|role| role.plugin.as_deref() == Some(plugin));
        if !is_own
            || roles.iter().any(|role| !role.kind.is_plugin_part())
            || ResolveContext::of(project, document).is_about_project
        {
            continue;
        }
        let full = format!("{}:{name}", project.plugin_name(plugin));
        let message = format!(
            "The subagent `{name}`{} was not found under that name, so the call fails. A plugin's subagent has its prefix: write `{full}`.",
            and_more(mentions.len())
        );
        let edits: Vec<Edit> = mentions.iter().map(|&&span| Edit::replace(span, &full)).collect();
        checker
            .report_reference(*mentions[0], Tier::Syntax, message)
            .fix(Fix::guess(format!("Change to `{full}`"), edits));
    }
}

fn noun(project: &Project, name: &str) -> &'static str {
    if !project.index.skills_named(name).is_empty() {
        "skill"
    } else if project.index.subagents().iter().any(|(own, _)| own == name) {
        "subagent"
    } else {
        "command"
    }
}

/// What the skill that had this name in the base is called now.
fn new_name(project: &Project, document: &Document, name: &str) -> Option<String> {
    let base = project.base.as_ref()?;
    let old = &base.project.index.skill_near(name, &document.path)?.path;
    let moved =
        base.rename_of(project, old).map(|rename| rename.to).filter(|to| to.ends_with(SKILL_FILE));
    Some(project.index.skill_at(moved.as_deref().unwrap_or(old))?.name.clone())
}

/// A file that is there and that the manifest leaves out is reported in the manifest.
fn is_unloaded(project: &Project, document: &Document, name: &str) -> bool {
    let has = |plugin: &std::path::Path, folder| {
        project.files.is_file(&plugin.join(format!("{folder}/{name}.md")))
    };
    project
        .plugin_of(document.folder())
        .is_some_and(|plugin| has(&plugin, "commands") || has(&plugin, "agents"))
}

/// A workflow is started like a skill, under the name that its script declares.
fn is_workflow(project: &Project, document: &Document, name: &str) -> bool {
    let working = document.role.working_folder(project, &document.path);
    // An agent's own folder is laid out like its plugins.
    let hosts = Targets::ALL.whose(|profile| profile.plugin_marker.is_some());
    let own = hosts.iter().filter_map(|agent| Some(working.join(agent.profile().folder?)));
    let owners = project.plugin_of(document.folder()).into_iter().chain(own);
    owners.map(|owner| owner.join("workflows")).any(|folder| {
        let scripts = project
            .files
            .entries(&folder)
            .into_iter()
            .filter_map(|entry| project.files.read(&folder.join(entry.name)).ok());
        scripts.into_iter().any(|script| {
            ['"', '\'', '`']
                .iter()
                .any(|quote| script.text().contains(&format!("{quote}{name}{quote}")))
        })
    })
}
