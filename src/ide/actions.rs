//! Code actions: fixes, suppressions, the menu, and moving a section.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::extract::{self, Links, Moved};
use crate::agents::Targets;
use crate::change::Change;
use crate::cost::Viewpoint;
use crate::menu::{Markers, Options, Plan};
use crate::rules::suppression::{self, Reach};
use crate::rules::{self, Action, CheckMode, Finding, ProjectFindings, Safety};
use crate::syntax::markdown::Heading;
use crate::syntax::text::{capitalized, some_of};
use crate::syntax::{Edit, Span, line_at};
use crate::workspace::{Document, Kind, Project};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ActionKind {
    Fix,
    FixAll,
    Extract,
    /// About the file as a whole.
    Source,
}

pub(crate) struct CodeAction {
    pub title: String,
    pub kind: ActionKind,
    pub effect: Effect,
    pub finding: Option<Finding>,
    pub is_preferred: bool,
}

pub(crate) enum Effect {
    Change(Change),
    /// Saves the file without its byte order mark, which no edit can say.
    DropByteOrderMark,
    /// Runs `sync --write`, since an editor can make no links.
    Sync,
    /// With the reason.
    Refused(String),
}

/// The actions of the kinds that are `wanted`, for the lines of `range`. The user has opened `folder`.
pub(crate) fn actions(
    project: &Project,
    folder: &Path,
    project_findings: &ProjectFindings,
    document: &Document,
    range: Span,
    wanted: &dyn Fn(ActionKind) -> bool,
) -> Vec<CodeAction> {
    let text = document.text();
    let lines = Span::new(range.whole_lines(text).start, line_at(text, range.end).end);
    let findings = rules::check_document(project, project_findings, document, CheckMode::Editor);
    let here: Vec<&Finding> = findings.iter().filter(|finding| finding.span.meets(lines)).collect();
    let mut actions: Vec<CodeAction> =
        here.iter().filter_map(|finding| fix(project, document, finding)).collect();
    actions.extend(larger_budgets(project, document, &here));
    if here.iter().all(|finding| finding.rule.name != "stale-menu") {
        actions.extend(menu(project, folder, document, lines, wanted));
    }
    let heading = document.markdown().headings.iter().find(|heading| heading.span.meets(lines));
    // The cut of a body that is too large is seldom on a heading.
    let too_large = here.iter().find(|finding| finding.rule.name == "body-too-large");
    let heading = heading.or_else(|| {
        document.markdown().main_sections().into_iter().find(|heading| {
            too_large.is_some_and(|finding| heading.section.contains(finding.span.start))
        })
    });
    if let Some(heading) = heading.filter(|_| wanted(ActionKind::Extract)) {
        actions.extend(move_section(project, document, heading));
    }
    if wanted(ActionKind::FixAll)
        && findings
            .iter()
            .any(|finding| matches!(Safety::SafeOnly.action_of(finding), Some(Action::Edit(_))))
    {
        let (fixed, _) = rules::fix_all(project, project_findings, document, Safety::SafeOnly);
        let change = Change::of_open(project, document, vec![Edit::between(text, fixed.text())]);
        let title = "Apply all safe skill-lsp fixes".to_owned();
        actions
            .extend(change.ok().map(|change| CodeAction::new(title, ActionKind::FixAll, change)));
    }
    let mut rules_seen = FxHashSet::default();
    for finding in here.into_iter().filter(|finding| rules_seen.insert(finding.rule.name)) {
        actions.extend(
            [Reach::Line, Reach::File]
                .into_iter()
                .filter_map(|reach| suppress(project, document, finding, reach)),
        );
    }
    actions.retain(|action| wanted(action.kind));
    actions
}

impl CodeAction {
    fn new(title: String, kind: ActionKind, change: Change) -> CodeAction {
        CodeAction::with_effect(title, kind, Effect::Change(change))
    }

    fn with_effect(title: String, kind: ActionKind, effect: Effect) -> CodeAction {
        CodeAction { title, kind, effect, finding: None, is_preferred: false }
    }
}

fn fix(project: &Project, document: &Document, finding: &Finding) -> Option<CodeAction> {
    if finding.is_for_sync() {
        let title = "Give every target the same instructions and skills".to_owned();
        let action = CodeAction::with_effect(title, ActionKind::Fix, Effect::Sync);
        return Some(CodeAction { finding: Some(finding.clone()), ..action });
    }
    let fix = finding.fix.as_ref()?;
    let (mut change, files) = (Change::around(project, &document.path), &project.files);
    match &fix.action {
        Action::Edit(edits) => change = Change::of_open(project, document, edits.clone()).ok()?,
        Action::MoveTo(path) => change.move_to(files, &document.path, path).ok()?,
        Action::Create(new) => {
            new.iter()
                .try_for_each(|(path, text)| change.create(files, path, text.clone()))
                .ok()?;
        }
        Action::SaveAsUtf8 => {}
    }
    let effect = if fix.action == Action::SaveAsUtf8 {
        Effect::DropByteOrderMark
    } else {
        Effect::Change(change)
    };
    Some(CodeAction {
        finding: Some(finding.clone()),
        is_preferred: fix.safe,
        ..CodeAction::with_effect(fix.title.clone(), ActionKind::Fix, effect)
    })
}

/// For each agent whose listing has no room for this skill, the setting that makes room.
fn larger_budgets(project: &Project, document: &Document, here: &[&Finding]) -> Vec<CodeAction> {
    let folder = document.role.working_folder(project, &document.path);
    let viewpoint = Viewpoint { project, folder, library: Vec::new(), machine: None };
    let crowded =
        || here.iter().filter(|it| matches!(it.rule.name, "listing-over-budget" | "crowded-out"));
    let action = |(agent, model)| {
        let finding = crowded().find(|finding| finding.agents.has(agent))?;
        let (title, change) = viewpoint.larger_budget(&viewpoint.plan(agent, model))?;
        Some(CodeAction {
            finding: Some(Finding::clone(finding)),
            ..CodeAction::new(title, ActionKind::Fix, change)
        })
    };
    Targets::MODELLED.models().filter_map(action).collect()
}

fn move_section(project: &Project, document: &Document, heading: &Heading) -> Vec<CodeAction> {
    let (moves, when) = match document.kind() {
        Kind::Skill => {
            (vec![("a bundled file", extract::to_reference(project, document, heading))], "")
        }
        kind if kind.is_planned() => {
            let to_rule = extract::to_rule(project, document, heading, &[]);
            let to_skill = extract::to_skill(project, document, heading, Links::Impossible);
            (vec![("a rule", to_rule), ("a skill", to_skill)], " on every turn")
        }
        _ => return Vec::new(),
    };
    let action = |moved: Moved| {
        let title = format!(
            "Move this section to {} (saves {} tokens{when})",
            moved.describe(document.folder()),
            moved.tokenizer.show(moved.saved_tokens)
        );
        CodeAction::new(title, ActionKind::Extract, moved.change)
    };
    let offer = |(place, moved): (&str, Result<Moved, String>)| match moved {
        Ok(moved) => (moved.saved_tokens > 0).then(|| action(moved)),
        Err(reason) => {
            let (title, effect) =
                (format!("Move this section to {place}"), Effect::Refused(capitalized(&reason)));
            Some(CodeAction::with_effect(title, ActionKind::Extract, effect))
        }
    };
    moves.into_iter().filter_map(offer).collect()
}

fn suppress(
    project: &Project,
    document: &Document,
    finding: &Finding,
    reach: Reach,
) -> Option<CodeAction> {
    let change =
        Change::of_open(project, document, vec![suppression::edit_for(document, finding, reach)?])
            .ok()?;
    let place = if reach == Reach::Line { "here" } else { "in this file" };
    let title = format!("Ignore `{}` {place}", finding.rule.name);
    Some(CodeAction {
        finding: Some(finding.clone()),
        ..CodeAction::new(title, ActionKind::Fix, change)
    })
}

fn menu(
    project: &Project,
    folder: &Path,
    document: &Document,
    lines: Span,
    wanted: &dyn Fn(ActionKind) -> bool,
) -> Option<CodeAction> {
    let blocks = Markers::find(document).blocks;
    let is_in_block = blocks.iter().any(|block| block.span.meets(lines));
    let kind = if is_in_block { ActionKind::Fix } else { ActionKind::Source };
    let plan = match document.kind() {
        _ if !wanted(kind) => return None,
        Kind::Skill => Plan::for_folder(project, folder, &Options::default()),
        kind if kind.holds_menus() && !blocks.is_empty() => {
            Plan::for_document(project, document, &Options::default())
        }
        Kind::Instructions
            if project.index.skills().any(|skill| skill.path.starts_with(document.folder())) =>
        {
            Plan::for_document(project, document, &Options::default())
        }
        _ => return None,
    };
    let plan = plan.ok().filter(|plan| !plan.change.is_empty())?;
    let paths = plan.change.written();
    let others: Vec<String> =
        paths.filter(|path| **path != document.path).map(|path| project.show(path)).collect();
    let place =
        if others.is_empty() { String::new() } else { format!(" in {}", some_of(&others, 2)) };
    let verb = if plan.with_blocks.is_empty() { "Insert" } else { "Regenerate" };
    let folder = if document.kind() == Kind::Skill { folder } else { document.folder() };
    let viewpoint = Viewpoint { project, folder, library: Vec::new(), machine: None };
    let price = plan.with_blocks.is_empty().then(|| viewpoint.menu_price()).flatten();
    let price = price.map(|price| format!(" ({price})")).unwrap_or_default();
    Some(CodeAction::new(format!("{verb} the skill menu{place}{price}"), kind, plan.change))
}
