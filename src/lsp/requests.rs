//! One function for each request: convert, ask `ide`, convert back.

use std::path::PathBuf;
use std::sync::{Arc, PoisonError};

use gen_lsp_types as lsp;
use serde_json::json;
use tower_lsp_server::jsonrpc::Result;

use super::analysis::Tracked;
use super::client::{self, refusal};
use super::commands;
use super::to_proto::{self, Lines, markup, symbol_kind};
use super::view::View;
use crate::ide::actions::{ActionKind, CodeAction, Effect, actions};
use crate::ide::symbols::{self, Outline};
use crate::ide::{self, navigation};
use crate::rules::ProjectFindings;
use crate::syntax::Source;
use crate::syntax::text::{counted, some_of};
use crate::workspace::{Document, Kind, Project, config};

/// A document that some agent reads. Other Markdown gets no answers.
struct Subject<'a> {
    view: &'a View,
    project: Project,
    project_findings: Arc<ProjectFindings>,
    document: Document,
}

impl<'a> Subject<'a> {
    fn of(view: &'a View, identifier: &lsp::TextDocumentIdentifier) -> Option<Subject<'a>> {
        let path = to_proto::path(&identifier.uri)?;
        let Tracked { project, project_findings, .. } = view.project_of(&path);
        let document = project.document(&path).filter(|it| it.kind() != Kind::ImportedText)?;
        Some(Subject { view, project, project_findings, document })
    }

    fn at(view: &'a View, place: &lsp::TextDocumentPositionParams) -> Option<(Subject<'a>, usize)> {
        let subject = Subject::of(view, &place.text_document)?;
        let offset = subject.lines().offset(place.position);
        Some((subject, offset))
    }

    fn lines(&self) -> Lines<'_> {
        self.view.converter().lines(&self.document.path, self.document.text())
    }
}

pub(super) fn inlay_hints(
    view: &View,
    params: &lsp::InlayHintParams,
) -> Option<Vec<lsp::InlayHint>> {
    let subject = Subject::of(view, &params.text_document)?;
    let lines = subject.lines();
    let hints = ide::hints::hints(
        &subject.project,
        &subject.document,
        view.editor.hints.or(subject.project.config.hints),
        lines.span(params.range),
    );
    let convert = |hint: ide::hints::Hint| lsp::InlayHint {
        position: lines.position(hint.offset),
        label: lsp::Label::String(hint.label),
        kind: None,
        text_edits: None,
        tooltip: Some(lsp::Tooltip::String(hint.tooltip.to_owned())),
        padding_left: Some(true),
        padding_right: None,
        data: None,
    };
    Some(hints.into_iter().map(convert).collect())
}

pub(super) fn hover(view: &View, params: &lsp::HoverParams) -> Option<lsp::Hover> {
    let place = &params.text_document_position_params;
    let ((span, text), path, source) =
        answer_at(view, place, ide::hover::hover, ide::hover::in_own_config)?;
    Some(lsp::Hover {
        contents: lsp::Contents::MarkupContent(markup(
            text,
            view.session.abilities.markdown_hovers,
        )),
        range: Some(view.converter().lines(&path, source.text()).range(span)),
    })
}

/// The answer for a place in an agent's file or in skill-lsp.toml, with the file and its text.
fn answer_at<T>(
    view: &View,
    place: &lsp::TextDocumentPositionParams,
    in_document: fn(&Project, &Document, usize) -> Option<T>,
    in_own_config: fn(&str, usize) -> Option<T>,
) -> Option<(T, PathBuf, Arc<Source>)> {
    let path = to_proto::path(&place.text_document.uri)?;
    if !path.ends_with(config::FILE_NAME) {
        let (Subject { project, document, .. }, offset) = Subject::at(view, place)?;
        return Some((in_document(&project, &document, offset)?, document.path, document.source));
    }
    let source = view.project_of(&path).project.files.read(&path).ok()?;
    let offset = view.converter().lines(&path, source.text()).offset(place.position);
    Some((in_own_config(source.text(), offset)?, path, source))
}

pub(super) fn completion(
    view: &View,
    params: &lsp::CompletionParams,
) -> Option<lsp::CompletionResponse> {
    let place = &params.text_document_position_params;
    let (found, path, source) =
        answer_at(view, place, ide::completion::complete, ide::completion::in_own_config)?;
    let lines = view.converter().lines(&path, source.text());
    let (range, cursor) = (lines.range(found.span), lines.position(lines.offset(place.position)));
    let items = found
        .items
        .into_iter()
        .enumerate()
        .map(|(rank, item)| view.converter().completion(item, range, cursor, rank))
        .collect();
    Some(lsp::CompletionResponse::CompletionList(lsp::CompletionList {
        is_incomplete: found.is_partial,
        item_defaults: None,
        apply_kind: None,
        items,
    }))
}

pub(super) fn code_actions(
    view: &View,
    params: &lsp::CodeActionParams,
) -> Option<Vec<lsp::CodeActionResponse>> {
    let subject = Subject::of(view, &params.text_document)?;
    let lines = subject.lines();
    let kind_of = |kind| match kind {
        ActionKind::Fix => lsp::CodeActionKind::QuickFix,
        ActionKind::FixAll => lsp::CodeActionKind::SourceFixAll,
        ActionKind::Extract => lsp::CodeActionKind::RefactorExtract,
        ActionKind::Source => lsp::CodeActionKind::Source,
    };
    let is_wanted = |kind| {
        let name = String::from(kind_of(kind)) + ".";
        params.context.only.as_ref().is_none_or(|only| {
            only.iter().any(|wanted| name.starts_with(&(String::from(wanted.clone()) + ".")))
        })
    };
    let abilities = view.session.abilities;
    let convert = |action: CodeAction| {
        let command = |name: &str, argument| lsp::Command {
            title: action.title.clone(),
            tooltip: None,
            command: name.to_owned(),
            arguments: Some(vec![argument]),
        };
        let mut literal = lsp::CodeAction {
            title: action.title.clone(),
            kind: Some(kind_of(action.kind)),
            diagnostics: action.finding.map(|finding| vec![lines.diagnostic(&finding)]),
            is_preferred: action.is_preferred.then_some(true),
            ..lsp::CodeAction::default()
        };
        match action.effect {
            Effect::Change(change) => {
                literal.edit = Some(view.converter().workspace_edit(&[&change]).ok()?);
            }
            Effect::DropByteOrderMark => literal.edit = Some(without_bom(&subject, &lines)?),
            Effect::Sync => {
                literal.command = Some(command(commands::SYNC, json!(params.text_document.uri)));
            }
            Effect::Refused(_) if !abilities.disabled_actions => return None,
            Effect::Refused(reason) => literal.disabled = Some(lsp::CodeActionDisabled { reason }),
        }
        if abilities.action_literals {
            return Some(lsp::CodeActionResponse::CodeAction(literal));
        }
        let edit = literal.edit.filter(|_| abilities.applies_edits);
        let applying = edit.map(|edit| command(commands::APPLY, json!(edit)));
        applying.or(literal.command).map(lsp::CodeActionResponse::Command)
    };
    let found = actions(
        &subject.project,
        view.folder_of(&subject.project, &subject.document.path),
        &subject.project_findings,
        &subject.document,
        lines.span(params.range),
        &is_wanted,
    );
    Some(found.into_iter().filter_map(convert).collect())
}

/// Only a client that keeps the mark in its text can be told to delete it.
fn without_bom(subject: &Subject<'_>, lines: &Lines<'_>) -> Option<lsp::WorkspaceEdit> {
    let buffer = subject.view.editor.buffers.get(&subject.document.path);
    let uri = &buffer.filter(|buffer| buffer.has_bom())?.uri;
    let edit = lsp::TextEdit {
        range: lsp::Range { start: lsp::Position::default(), end: lines.position(0) },
        new_text: String::new(),
    };
    Some(lsp::WorkspaceEdit {
        changes: Some([(uri.clone(), vec![edit])].into()),
        ..lsp::WorkspaceEdit::default()
    })
}

pub(super) fn definition(
    view: &View,
    params: &lsp::DefinitionParams,
) -> Option<lsp::DefinitionResponse> {
    let (subject, offset) = Subject::at(view, &params.text_document_position_params)?;
    let location = navigation::definition(&subject.project, &subject.document, offset)?;
    Some(lsp::DefinitionResponse::Definition(lsp::Definition::LocationList(
        view.converter().locations(&[location]),
    )))
}

pub(super) fn references(view: &View, params: &lsp::ReferenceParams) -> Option<Vec<lsp::Location>> {
    let (subject, offset) = Subject::at(view, &params.text_document_position_params)?;
    let (document, with_declaration) = (&subject.document, params.context.include_declaration);
    let search = || navigation::references(&subject.project, document, offset, with_declaration);
    Some(view.converter().locations(&view.session.search(search)))
}

pub(super) fn document_links(
    view: &View,
    params: &lsp::DocumentLinkParams,
) -> Option<Vec<lsp::DocumentLink>> {
    let subject = Subject::of(view, &params.text_document)?;
    let lines = subject.lines();
    let convert = |(span, path): (_, PathBuf)| lsp::DocumentLink {
        range: lines.range(span),
        target: view.converter().uri(&path),
        tooltip: None,
        data: None,
    };
    Some(navigation::links(&subject.project, &subject.document).into_iter().map(convert).collect())
}

#[expect(deprecated, reason = "the struct cannot be built without its deprecated field")]
pub(super) fn document_symbols(
    view: &View,
    params: &lsp::DocumentSymbolParams,
) -> Option<lsp::DocumentSymbolResponse> {
    fn nested(lines: &Lines<'_>, outline: Vec<Outline>) -> Vec<lsp::DocumentSymbol> {
        let convert = |symbol: Outline| lsp::DocumentSymbol {
            name: symbol.name,
            detail: symbol.detail,
            kind: symbol_kind(symbol.kind),
            tags: None,
            deprecated: None,
            range: lines.range(symbol.whole),
            selection_range: lines.range(symbol.label),
            children: Some(nested(lines, symbol.children)),
        };
        outline.into_iter().map(convert).collect()
    }
    fn flat(uri: &lsp::Uri, nested: Vec<lsp::DocumentSymbol>) -> Vec<lsp::SymbolInformation> {
        let convert = |symbol: lsp::DocumentSymbol| {
            let own = information(
                symbol.name,
                symbol.kind,
                lsp::Location { uri: uri.clone(), range: symbol.range },
                None,
            );
            [own].into_iter().chain(flat(uri, symbol.children.unwrap_or_default()))
        };
        nested.into_iter().flat_map(convert).collect()
    }
    let subject = Subject::of(view, &params.text_document)?;
    let outline = nested(&subject.lines(), symbols::outline(&subject.project, &subject.document));
    Some(if view.session.abilities.nested_symbols {
        lsp::DocumentSymbolResponse::DocumentSymbolList(outline)
    } else {
        lsp::DocumentSymbolResponse::SymbolInformationList(flat(&params.text_document.uri, outline))
    })
}

#[expect(clippy::unnecessary_wraps, reason = "the protocol's result type")]
pub(super) fn workspace_symbols(
    view: &View,
    params: &lsp::WorkspaceSymbolParams,
) -> Option<lsp::WorkspaceSymbolResponse> {
    let mut all = Vec::new();
    for project in view.projects() {
        let own = symbols::search(&project, &params.query)
            .into_iter()
            .filter(|found| view.analysis.owner_of(&found.path) == Some(&project.root));
        all.extend(own.filter_map(|found| {
            let start = lsp::Position { line: found.line.try_into().ok()?, character: 0 };
            let location = lsp::Location {
                uri: view.converter().uri(&found.path)?,
                range: lsp::Range { start, end: start },
            };
            Some(information(
                found.name,
                symbol_kind(found.kind),
                location,
                Some(project.show(&found.path)),
            ))
        }));
    }
    Some(lsp::WorkspaceSymbolResponse::SymbolInformationList(all))
}

#[expect(deprecated, reason = "the struct cannot be built without its deprecated field")]
fn information(
    name: String,
    kind: lsp::SymbolKind,
    location: lsp::Location,
    container_name: Option<String>,
) -> lsp::SymbolInformation {
    lsp::SymbolInformation {
        deprecated: None,
        location,
        base_symbol_information: lsp::BaseSymbolInformation {
            name,
            kind,
            tags: None,
            container_name,
        },
    }
}

pub(super) fn prepare_rename(
    view: &View,
    params: &lsp::PrepareRenameParams,
) -> Option<lsp::PrepareRenameResult> {
    let (subject, offset) = Subject::at(view, &params.text_document_position_params)?;
    let (span, _) = navigation::skill_at(&subject.project, &subject.document, offset)?;
    let placeholder = subject.document.text()[span].to_owned();
    Some(lsp::PrepareRenameResult::PrepareRenamePlaceholder(lsp::PrepareRenamePlaceholder {
        range: subject.lines().range(span),
        placeholder,
    }))
}

pub(super) fn rename(
    view: &View,
    params: &lsp::RenameParams,
) -> Result<Option<lsp::WorkspaceEdit>> {
    let Some((subject, offset)) = Subject::at(view, &params.text_document_position_params) else {
        return Ok(None);
    };
    let (span, skill) = navigation::skill_at(&subject.project, &subject.document, offset)
        .ok_or_else(|| refusal("only a skill's name can be renamed"))?;
    let (from, new_name) = (&subject.document.path, params.new_name.trim());
    let renaming = view
        .session
        .search(|| ide::rename::rename(&subject.project, from, Some(span), &skill, new_name))
        .map_err(refusal)?;
    let edit = view.converter().workspace_edit(&[&renaming.change])?;
    if view.session.abilities.moves_first {
        *view.session.own_moves.lock().unwrap_or_else(PoisonError::into_inner) =
            renaming.change.moves().to_vec();
    }
    if !renaming.left.is_empty() {
        let left: Vec<String> =
            renaming.left.iter().map(|why| why.describe(&subject.project.root)).collect();
        client::show(lsp::MessageType::Warning, format!("Left alone: {}.", some_of(&left, 10)));
    }
    if !renaming.uncertain.is_empty() {
        let (locations, _): (Vec<_>, Vec<_>) = renaming.uncertain.into_iter().unzip();
        let converted = view.converter().locations(&locations);
        let places: Vec<String> = locations
            .iter()
            .zip(converted)
            .map(|(at, converted)| {
                format!("{}:{}", subject.project.show(&at.path), converted.range.start.line + 1)
            })
            .collect();
        client::show(
            lsp::MessageType::Info,
            format!(
                "Left alone {} of `{}`: {}.",
                counted(places.len(), "uncertain mention"),
                skill.name,
                some_of(&places, 10)
            ),
        );
    }
    Ok(Some(edit))
}

pub(super) fn will_rename_files(
    view: &View,
    params: &lsp::RenameFilesParams,
) -> Result<Option<lsp::WorkspaceEdit>> {
    let mut own = view.session.own_moves.lock().unwrap_or_else(PoisonError::into_inner);
    let moves: Vec<_> = params
        .files
        .iter()
        .filter_map(|file| to_proto::path(&file.old_uri).zip(to_proto::path(&file.new_uri)))
        .filter(|asked| own.extract_if(.., |own| own == asked).count() == 0)
        .collect();
    drop(own);
    let follow = |project: Project| ide::moves::follow(&project, &moves);
    let projects = view.projects().filter(|_| !moves.is_empty());
    let changes: Vec<_> = projects.map(|project| view.session.search(|| follow(project))).collect();
    let changes: Vec<_> = changes.iter().filter(|change| !change.is_empty()).collect();
    (!changes.is_empty()).then(|| view.converter().workspace_edit(&changes)).transpose()
}
