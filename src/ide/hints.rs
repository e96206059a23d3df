//! Inlay hints: what each part of a file costs.

use super::show_tokens;
use crate::agents::{Instruction, Length, Quirk, Target, Targets, with_its_imports};
use crate::cost::{FileCost, Tokens, is_always_loaded};
use crate::menu::Line;
use crate::references::FileReference;
use crate::syntax::text::{counted, thousands};
use crate::syntax::{Span, line_at};
use crate::workspace::config::Hints;
use crate::workspace::{Document, Kind, Project};

pub(crate) struct Hint {
    pub offset: usize,
    pub label: String,
    pub tooltip: &'static str,
}

/// The hints that lie in `range`, in order.
pub(crate) fn hints(
    project: &Project,
    document: &Document,
    shown: Hints,
    range: Span,
) -> Vec<Hint> {
    if !document.kind().is_markdown()
        || document.kind() == Kind::Misnamed
        || document.text().contains('\0')
    {
        return Vec::new();
    }
    let is_on = |choice: Option<bool>| choice.unwrap_or(true);
    let mut hints = Vec::new();
    if range.touches(document.first_line().end)
        && is_on(if is_always_loaded(document) { shown.instructions } else { shown.file })
    {
        hints.push(whole_file(project, document));
    }
    if is_on(shown.description) {
        hints.extend(lengths(project, document));
    }
    if is_on(shown.sections) {
        // Beside the file's tokens, those of a section on the first line would read as a second total.
        let taken = hints.first().map(|hint| hint.offset);
        hints.extend(sections(project, document, range).filter(|hint| Some(hint.offset) != taken));
    }
    if is_on(shown.links) {
        hints.extend(
            document
                .file_references(project)
                .iter()
                .filter(|to| to.whole.meets(range) && is_for_reading(document, to))
                .filter_map(|to| link(project, document, to)),
        );
    }
    if is_on(shown.menu) {
        hints.extend(menu_lines(project, document, range));
    }
    hints.retain(|hint| range.touches(hint.offset));
    hints.sort_by_key(|hint| hint.offset);
    hints
}

pub(super) fn whole_file(project: &Project, document: &Document) -> Hint {
    let tokenizer = &project.config.tokenizer;
    let (label, tooltip) = match FileCost::of(project, document) {
        Some(cost) if is_always_loaded(document) => {
            (every_turn(project, document, cost.always), "Sent to the model with every request.")
        }
        Some(cost) if cost.always.count > 0 => (
            format!(
                "listing {} · file {}",
                tokenizer.show(cost.always.count),
                show_tokens(project, document, cost.on_demand)
            ),
            "The listing is paid for on every turn, and the file each time it is used.",
        ),
        _ => (
            show_tokens(project, document, Tokens::of(tokenizer, document.text())),
            "Paid for when the file is loaded.",
        ),
    };
    Hint { offset: document.first_line().end, label, tooltip }
}

fn every_turn(project: &Project, document: &Document, mut tokens: Tokens) -> String {
    let tokenizer = &project.config.tokenizer;
    let mut imports = 0;
    let role = &document.role;
    // The other readers of a shared file follow no imports, and one agent strips comments.
    let importers: Targets = role.importers.iter().map(|&(agent, _)| agent).collect();
    if let Some((agent, model)) = importers.among(role.loaded_by).models().next() {
        let cwd = role.working_folder(project, &document.path);
        let plan = model.instructions(&project.environment(agent, cwd));
        let real = project.files.real_path(&document.path);
        let own =
            plan.iter().find(|file| file.is_sent() && project.files.real_path(&file.path) == real);
        let loaded = own.map_or(&[][..], |own| with_its_imports(&plan, &own.path));
        let is_own = |file: &Instruction| own.is_some_and(|own| own.path == file.path);
        let counts = loaded.iter().filter(|file| file.is_sent()).map(|file| {
            let saved = project.files.read(&file.path).ok();
            let is_shared = is_own(file) && role.targets.without(agent) != Targets::NONE;
            let whole = saved
                .as_ref()
                .map(|source| source.text())
                .filter(|text| is_shared || text.trim() == file.text);
            Tokens::of(tokenizer, whole.unwrap_or(&file.text))
        });
        imports = loaded.iter().filter(|file| !is_own(file) && file.is_sent()).count();
        tokens = if loaded.is_empty() { tokens } else { counts.sum() };
    }
    let with =
        if imports > 0 { format!(", with {}", counted(imports, "import")) } else { String::new() };
    format!("{} every turn{with}", show_tokens(project, document, tokens))
}

fn lengths(project: &Project, document: &Document) -> Vec<Hint> {
    let lengths = project.description_lengths(document);
    let hint = |key: &str, length: Length, suffix: &str, tooltip| {
        let key = document.field(key)?.key_span;
        let offset = key.end + usize::from(document.text()[key.end..].starts_with(':'));
        Some(Hint {
            offset,
            label: format!(
                "{}/{} chars{suffix}",
                thousands(length.length),
                thousands(length.limit)
            ),
            tooltip,
        })
    };
    let own =
        lengths.iter().min_by_key(|&&(target, length)| (length.limit, target == Target::Spec));
    let own = own.and_then(|&(_, length)| {
        hint("description", length, "", "Characters, against the tightest limit that applies.")
    });
    let joined = lengths.iter().find(|(target, _)| target.has(Quirk::JoinsWhenToUse));
    let joined = joined.and_then(|&(_, length)| {
        hint(
            "when_to_use",
            length,
            " with the description",
            "The two fields are listed as one text.",
        )
    });
    own.into_iter().chain(joined).collect()
}

fn sections<'a>(
    project: &'a Project,
    document: &'a Document,
    range: Span,
) -> impl Iterator<Item = Hint> + 'a {
    let text = document.text();
    let ends = document
        .markdown()
        .main_sections()
        .into_iter()
        .map(|heading| (line_at(text, heading.span.start).end, heading.section));
    ends.filter(move |&(offset, _)| range.touches(offset)).map(|(offset, section)| Hint {
        offset,
        label: tokens(project, project.config.tokenizer.count(&text[section])),
        tooltip: "This section, with those below it.",
    })
}

/// A path into the project's code mostly says where something is, and not that it is to be read.
fn is_for_reading(document: &Document, to: &FileReference) -> bool {
    !to.form.is_plain()
        || document.role.skill_folder.as_ref().is_some_and(|skill| {
            to.base.starts_with(skill) && to.span.start >= document.body_start()
        })
}

fn link(project: &Project, document: &Document, to: &FileReference) -> Option<Hint> {
    let count = project
        .tokens_of(Some(&to.target).filter(|&target| to.exists && *target != document.path)?)?;
    let markdown = document.markdown();
    // A path in a link's label would repeat the link's own hint.
    let next_link =
        markdown.links.get(markdown.links.partition_point(|link| link.span.end <= to.span.start));
    let is_label =
        next_link.is_some_and(|link| link.span.contains(to.span.start) && link.span != to.whole);
    let offset = markdown.code_span_at(to.span.start).map_or(to.whole.end, |code| code.span.end);
    (!is_label).then(|| Hint {
        offset,
        label: tokens(project, count),
        tooltip: "What reading that file costs.",
    })
}

fn menu_lines(project: &Project, document: &Document, range: Span) -> Vec<Hint> {
    let lines = Line::all_in(document);
    let hint = |line: Line<'_>| {
        let count = project.tokens_of(&line.skill_path(project, document)?)?;
        Some(Hint {
            offset: line.span.end,
            label: format!("{} to load", tokens(project, count)),
            tooltip: "What loading this skill costs.",
        })
    };
    lines.filter(|line| range.touches(line.span.end)).filter_map(hint).collect()
}

fn tokens(project: &Project, count: usize) -> String {
    Tokens { count, claude: 0 }.describe(&project.config.tokenizer, false)
}
