//! `skill-lsp check`.

mod base;
mod github;
mod json;
mod piped;
mod sarif;
mod terminal;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Error, Result};
use clap::ValueEnum;
use indicatif::ProgressBar;
use rustc_hash::FxHashSet;

pub(super) use base::comparison as comparison_with_base;
pub(super) use json::findings as findings_as_json;
use piped::Piped;

use super::agents::choice;
use super::{Status, no_agent_files, output, write};
use crate::agents::{Effect, Target, Targets};
use crate::change::{Bounds, Change, Rejection};
use crate::rules::baseline::{self, Baseline, Fingerprint};
use crate::rules::{Checked, Finding, Run, Safety};
use crate::syntax::text::{counted, some_of};
use crate::syntax::{ColumnUnit, LineIndex, Position, Source, Span, line_ending, shell};
use crate::vfs::Snapshot;
use crate::vfs::paths::{folder_of, normalize, relative};
use crate::workspace::{Project, Scope, Severity, find_root};

/// Later findings come without their lines, which could add up to many times the file.
const DRAWN_PER_FILE: usize = 200;

#[derive(clap::Args)]
pub(super) struct Args {
    /// Files or folders [default: the current folder]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Check standard input as if it were saved at PATH; with --fix, print the fixed text
    #[arg(long, value_name = "PATH", conflicts_with = "write_baseline")]
    stdin_filename: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    #[arg(long, value_delimiter = ',', value_name = "A,B", help = choice("Check for these agents only", Targets::ALL))]
    target: Vec<Target>,
    /// The lowest severity that gives exit status 1
    #[arg(long, value_enum, default_value_t = FailOn::Warning, value_name = "SEVERITY")]
    fail_on: FailOn,
    /// Also warn of each path, script and skill that was there in this git revision and is gone
    #[arg(long, value_name = "REV", overrides_with = "base")]
    base: Option<String>,
    /// With --base, leave out the findings that the revision had too
    #[arg(long, requires = "base", conflicts_with_all = ["write_baseline", "fix", "diff"])]
    only_new: bool,
    /// Apply the safe fixes
    #[arg(long)]
    fix: bool,
    /// With --fix or --diff, also take the fixes that guess at what was meant
    #[arg(long)]
    unsafe_fixes: bool,
    /// Print the fixes as a diff and write nothing
    #[arg(long, conflicts_with = "write_baseline")]
    diff: bool,
    /// Leave out the findings that this file records
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = baseline::DEFAULT_FILE)]
    baseline: Option<PathBuf>,
    /// Record the present findings [default: the --baseline file, or skill-lsp-baseline.json]
    #[arg(long, value_name = "FILE", num_args = 0..=1)]
    #[expect(clippy::option_option, reason = "clap's form for a flag with an optional value")]
    write_baseline: Option<Option<PathBuf>>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Concise,
    Json,
    Sarif,
    Github,
}

#[derive(Clone, Copy, ValueEnum)]
enum FailOn {
    Error,
    Warning,
    Info,
    Never,
}

/// All that a report needs of a finding, and no more: a large library has tens of thousands.
pub(super) struct Reported {
    pub fingerprint: Fingerprint,
    pub severity: Severity,
    agents: Targets,
    effect: Option<Effect>,
    pub message: Box<str>,
    fix: Option<OfferedFix>,
    /// The lines around it and its range in them, for the format that draws them.
    excerpt: Option<Box<(String, Span)>>,
    /// For an unknown field, its name.
    field: Option<Box<str>>,
    /// Of its first line, for SARIF.
    line_hash: (u64, u32),
    /// From the current folder, or for GitHub from the top of the repository.
    pub path: Arc<str>,
    /// From the project's root, as a baseline stores it.
    stored_path: Arc<str>,
    /// Lines and code points, counted from one.
    pub start: Position,
    end: Position,
}

struct OfferedFix {
    title: Box<str>,
    safe: bool,
}

pub(super) fn run(cwd: &Path, args: &Args) -> Result<Status> {
    let piped = args
        .stdin_filename
        .as_ref()
        .map(|named| Piped::read(cwd, named, &args.paths))
        .transpose()?;
    let scopes = match &piped {
        Some(piped) => vec![piped.scope.clone()],
        None => Scope::of_all(cwd, &args.paths)?,
    };
    let safety = if args.unsafe_fixes { Safety::Any } else { Safety::SafeOnly };
    let progress = output::progress("Finding files");
    let unsaved = piped.as_ref().map(|piped| &piped.unsaved);
    let mut runs = Run::with_unsaved(scopes.clone(), &args.target, unsaved)?;
    let files = |runs: &[Run]| runs.iter().map(|run| run.files.len()).sum::<usize>();
    if let Some(folder) =
        scopes.iter().flat_map(|scope| &scope.paths).find(|path| files(&runs) == 0 && path.is_dir())
    {
        return Err(
            ignored_remark(cwd, &scopes, &runs).map_or_else(|| no_agent_files(folder), Error::msg)
        );
    }
    let mut base = args.base.as_deref();
    let mut with_base = |runs: &mut [Run]| {
        if let Some(name) = base
            && !progress.suspend(|| base::attach(runs, name))?
        {
            base = None;
        }
        anyhow::Ok(())
    };
    with_base(&mut runs)?;
    if let Some(piped) = piped.as_ref().filter(|_| args.fix || args.diff) {
        drop(progress);
        return piped.fix(cwd, &runs[0].project, safety, args);
    }
    if args.diff {
        let (change, _, left) = fixes(&scopes, &mut runs, safety);
        drop(progress);
        output::diff(&write::diff(cwd, &change)?)?;
        write::report_left(cwd, &left);
        return Ok(Status::failed_if(!change.is_empty()));
    }
    let mut fixed = 0;
    let mut may_have_fixes = args.fix;
    while may_have_fixes {
        let (change, count, left) = fixes(&scopes, &mut runs, safety);
        write::apply(cwd, &change).map_err(|error| match fixed {
            0 => error,
            _ => error.context("files were fixed and renamed, but in the round after that"),
        })?;
        fixed += count;
        // A file that has just got its right name is read as what it is for the first time.
        may_have_fixes = !change.moves().is_empty();
        if !may_have_fixes {
            progress.suspend(|| write::report_left(cwd, &left));
        }
        runs = Run::of(scopes.clone(), &args.target)?;
        with_base(&mut runs)?;
    }

    output::count_files(&progress, "Checking", files(&runs));
    let by_file = findings(cwd, &scopes[0].root, &runs, args, &progress);
    let mut reported: Vec<&Reported> = by_file.iter().flatten().collect();
    drop(progress);
    if let Some(path) = &args.write_baseline {
        let path = path.as_deref().or(args.baseline.as_deref());
        let path = path.unwrap_or(Path::new(baseline::DEFAULT_FILE));
        return write_baseline(cwd, path, &scopes, &runs, &reported);
    }
    let found = reported.len();
    if let Some(path) = &args.baseline {
        let mut baseline = read_baseline(path)
            .with_context(|| format!("cannot use the baseline {}", path.display()))?;
        reported.retain(|one| !baseline.take(&one.stored_path, &one.fingerprint));
    }
    match args.format {
        Format::Text => {
            terminal::with_snippets(&reported).try_for_each(|text| output::styled(&text))?;
        }
        Format::Concise => output::styled(&terminal::concise(&reported))?,
        Format::Json => output::json(&json::report(&reported, files(&runs)))?,
        Format::Sarif => output::json(&sarif::log(&reported))?,
        Format::Github => output::plain(&github::annotations(&reported))?,
    }
    let has_summary = !report_unchecked(cwd, &scopes, &runs) || files(&runs) + found > 0;
    if !matches!(args.format, Format::Json | Format::Sarif) && has_summary {
        output::note(&terminal::summary(&reported, files(&runs), fixed, found - reported.len()));
        ignored_remark(cwd, &scopes, &runs).as_deref().into_iter().for_each(output::note);
    }
    // The process ends here, and freeing a large index piece by piece takes a while.
    std::mem::forget(runs);
    Ok(Status::failed_if(reported.iter().any(|one| args.fail_on.is_reached_by(one.severity))))
}

/// The findings of each file that has any, in order.
fn findings(
    cwd: &Path,
    root: &Path,
    runs: &[Run],
    args: &Args,
    progress: &ProgressBar,
) -> Vec<Vec<Reported>> {
    let mut by_file: Vec<Vec<Reported>> = Vec::new();
    for run in runs {
        let comparison = args.only_new.then(|| base::comparison(run)).flatten();
        let keep = |path: &Path, mut checked| {
            progress.inc(1);
            if let Some(comparison) = &comparison {
                comparison.retain_new(path, &mut checked);
            }
            locate(&runs[0].project.files, path, checked, cwd, root, args.format)
        };
        by_file.extend(run.check(keep));
        if args.write_baseline.is_none() {
            by_file.extend(run.check_effects(keep));
        }
    }
    by_file.sort_by(|a, b| a[0].path.cmp(&b[0].path));
    by_file
}

/// Names the files that were asked for and that no agent reads. Returns whether there are any.
fn report_unchecked(cwd: &Path, scopes: &[Scope], runs: &[Run]) -> bool {
    let is_known = |path: &Path| runs.iter().any(|run| run.project.index.file(path).is_some());
    let named = scopes.iter().flat_map(|scope| &scope.paths);
    let unchecked = named.filter(|path| !path.is_dir() && !is_known(path));
    let names: Vec<String> = unchecked.map(|path| relative(path, cwd)).collect();
    if !names.is_empty() {
        let names = some_of(&names, 5);
        output::note(&format!("Skipped {names}: skill-lsp does not check this kind of file."));
    }
    !names.is_empty()
}

/// Says how many files that agents load were left out for `.gitignore`, and how to include them.
fn ignored_remark(cwd: &Path, scopes: &[Scope], runs: &[Run]) -> Option<String> {
    let whole =
        runs.iter().filter(|run| scopes.iter().any(|scope| scope.covers(&run.project.root)));
    let ignored: Vec<_> = whole.flat_map(|run| run.project.loaded_and_ignored()).collect();
    let mut tops: Vec<String> = ignored.iter().map(|(_, top)| relative(top, cwd)).collect();
    tops.dedup();
    let (files, more) = (counted(ignored.len(), "file"), if tops.len() > 3 { " …" } else { "" });
    let paths = tops
        .iter()
        .take(3)
        .map(|it| if shell::needs_quotes(it) { format!("\"{it}\"") } else { it.clone() });
    let paths = paths.collect::<Vec<_>>().join(" ");
    (!ignored.is_empty()).then(|| {
        format!("Left out {files} that agents load and git ignores. To check those too: skill-lsp check . {paths}{more}")
    })
}

impl FailOn {
    fn is_reached_by(self, severity: Severity) -> bool {
        match self {
            FailOn::Error => severity >= Severity::Error,
            FailOn::Warning => severity >= Severity::Warning,
            FailOn::Info => severity >= Severity::Info,
            FailOn::Never => false,
        }
    }
}

/// The change with every fix, how many those are, and what it may not touch. Only the checkouts and
/// projects that were named are changed, though those nested in them are checked too.
fn fixes(scopes: &[Scope], runs: &mut [Run], safety: Safety) -> (Change, usize, Vec<Rejection>) {
    let files = &runs[0].project.files;
    let named = scopes
        .iter()
        .flat_map(|scope| scope.paths.iter().map(|path| Bounds::around(files, &scope.root, path)));
    let (mut change, mut count, mut left) = (Change::within(named.collect()), 0, Vec::new());
    for run in runs {
        let fixed = run.fix(safety, &mut change);
        count += fixed.count;
        left.extend(fixed.left);
    }
    left.dedup();
    (change, count, left)
}

/// A file's findings, for a report that draws no lines.
pub(super) fn located(
    project: &Project,
    path: &Path,
    checked: Checked,
    cwd: &Path,
) -> Vec<Reported> {
    locate(&project.files, path, checked, cwd, &project.root, Format::Json)
}

fn locate(
    files: &Snapshot,
    path: &Path,
    Checked { source, findings }: Checked,
    cwd: &Path,
    root: &Path,
    format: Format,
) -> Vec<Reported> {
    if findings.is_empty() {
        return Vec::new();
    }
    let (text, stored_path) = (source.text(), Arc::<str>::from(relative(path, root)));
    let shown = match format {
        Format::Sarif | Format::Github => github::path_in_repository(files, path, cwd),
        Format::Text | Format::Concise | Format::Json => relative(path, cwd),
    };
    let path = if shown == *stored_path { Arc::clone(&stored_path) } else { shown.into() };
    let line_hashes = if format == Format::Sarif { sarif::line_hashes(text) } else { Vec::new() };
    let drawn = if format == Format::Text { DRAWN_PER_FILE } else { 0 };
    let lines = LineIndex::new(text);
    let position = |offset| {
        let Position { line, column } = lines.position(offset, ColumnUnit::CodePoint);
        Position { line: line + 1, column: column + 1 }
    };
    let locate = |(index, finding): (usize, &Finding)| {
        let start = position(finding.span.start);
        Reported {
            start,
            line_hash: line_hashes.get(start.line - 1).copied().unwrap_or_default(),
            end: position(finding.span.end),
            excerpt: (index < drawn)
                .then(|| terminal::excerpt(text, finding.span))
                .flatten()
                .map(Box::new),
            fingerprint: Fingerprint::of(text, finding),
            field: (finding.rule.name == "unknown-field").then(|| text[finding.span].into()),
            severity: finding.severity,
            agents: finding.agents,
            effect: finding.effect,
            message: finding.message.as_str().into(),
            fix: finding
                .fix
                .as_ref()
                .map(|fix| OfferedFix { title: fix.title.as_str().into(), safe: fix.safe }),
            path: Arc::clone(&path),
            stored_path: Arc::clone(&stored_path),
        }
    };
    findings.iter().enumerate().map(locate).collect()
}

fn read_baseline(path: &Path) -> Result<Baseline> {
    Baseline::parse(Source::decode(&std::fs::read(path)?).text()).map_err(Error::msg)
}

/// Renews the entries of what was checked, and keeps those of every other path.
fn write_baseline(
    cwd: &Path,
    path: &Path,
    scopes: &[Scope],
    runs: &[Run],
    reported: &[&Reported],
) -> Result<Status> {
    let (files, file) = (&runs[0].project.files, normalize(&cwd.join(path)));
    let is_no_baseline = || format!("{} is not a baseline, so it is not replaced", path.display());
    let old = files.exists(&file).then(|| files.read(&file)).transpose();
    let old = old.with_context(|| format!("cannot read {}", path.display()))?;
    let mut baseline = match old.as_ref().filter(|old| !old.text().trim().is_empty()) {
        Some(old) => {
            Baseline::parse(old.text()).map_err(Error::msg).with_context(is_no_baseline)?
        }
        None => Baseline::default(),
    };
    let checked: FxHashSet<&Path> =
        runs.iter().flat_map(|run| &run.files).map(AsRef::as_ref).collect();
    baseline.forget(|stored| {
        let path = normalize(&scopes[0].root.join(stored));
        checked.contains(&*path) || scopes.iter().any(|scope| scope.covers(&path))
    });
    for one in reported {
        baseline.add(&one.stored_path, &one.fingerprint);
    }
    let (json, folder) = (baseline.to_json()?, folder_of(&file));
    let mut change =
        Change::within(Bounds::around(files, find_root(folder).unwrap_or(folder), &file));
    let added = match old {
        Some(old) => {
            let new = Source::new(json.replace('\n', line_ending(old.text())), old.encoding);
            change.replace(files, &file, &old, &new)
        }
        None => change.create(files, &file, json),
    };
    added.map_err(|rejection| write::refusal(cwd, &rejection))?;
    write::apply(cwd, &change)?;
    output::note(&format!(
        "Recorded {} in {}.",
        counted(reported.len(), "finding"),
        path.display()
    ));
    Ok(Status::Fine)
}
