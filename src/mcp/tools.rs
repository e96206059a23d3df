//! The tools. Each call reads the disk afresh.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::concise::{Choices, parse, shrink, verbatim};
use crate::rules::{self, Checked, Finding, Run};
use crate::search::packet::{DEFAULT_BUDGET, Section, Selection};
use crate::search::{Skills, find, manual_only, rank};
use crate::syntax::text::{counted, excerpt, thousands};
use crate::syntax::{ColumnUnit, LineIndex, MAX_FILE_BYTES};
use crate::vfs::Snapshot;
use crate::vfs::paths::normalize;
use crate::vfs::paths::relative;
use crate::workspace::{Project, Scope, find_root};

const MOST_RESULTS: usize = 5;
const MOST_FINDINGS: usize = 50;
/// The part of the budget that is kept for saying where the skill is and how to go on.
const FOR_REMARKS: usize = 400;

/// The texts of a result, or what the model is told went wrong.
type Outcome = Result<Vec<String>, String>;

#[derive(Clone)]
pub(super) struct Library {
    pub cwd: PathBuf,
    pub skills: Scope,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Format {
    #[default]
    Concise,
    Detailed,
}

#[derive(Deserialize)]
struct Search {
    query: String,
}

#[derive(Deserialize)]
struct Load {
    skill_name: String,
    response_format: Option<Format>,
    section: Option<String>,
    file: Option<String>,
    part: Option<usize>,
}

#[derive(Deserialize)]
struct Shrink {
    raw_json: String,
    response_format: Option<Format>,
    only: Option<Value>,
}

#[derive(Deserialize)]
struct Check {
    path: Option<PathBuf>,
}

/// Each tool's name, description and schema. They are paid for on every turn, so they are terse.
pub(super) fn definitions() -> [(&'static str, &'static str, Value); 4] {
    let (text, format) =
        (json!({"type": "string"}), json!({"type": "string", "enum": ["concise", "detailed"]}));
    let object = |properties: Value, required: &[&str]| {
        json!({
            "type": "object",
            "properties": properties,
            "required": required,
        })
    };
    [
        ("search_skills", "Find skills for a task.", object(json!({"query": text}), &["query"])),
        (
            "load_skill_on_demand",
            "Read a skill, one section, or a bundled file. concise (default) defers what is too \
             long; detailed is whole.",
            object(
                json!({
                    "skill_name": text,
                    "response_format": format,
                    "section": text,
                    "file": text,
                    "part": {"type": "integer"},
                }),
                &["skill_name"],
            ),
        ),
        (
            "format_concise_tool_output",
            "Shrink a JSON list. only: the fields to keep.",
            object(
                json!({
                    "raw_json": text,
                    "response_format": format,
                    "only": {"type": "array", "items": text},
                }),
                &["raw_json"],
            ),
        ),
        (
            "check_skills",
            "Report what agents would drop or misread in a skill, AGENTS.md or folder.",
            object(json!({"path": text}), &[]),
        ),
    ]
}

impl Library {
    /// `None` for a tool that does not exist.
    pub(super) fn call(&self, name: &str, arguments: Value) -> Option<Outcome> {
        fn with<A: DeserializeOwned>(arguments: Value, tool: impl FnOnce(A) -> Outcome) -> Outcome {
            tool(
                serde_json::from_value(arguments)
                    .map_err(|error| format!("wrong arguments: {error}"))?,
            )
        }
        Some(match name {
            "search_skills" => with(arguments, |search| self.search(&search)),
            "load_skill_on_demand" => with(arguments, |load| self.load(&load)),
            "format_concise_tool_output" => with(arguments, |shrink| concise(&shrink)),
            "check_skills" => with(arguments, |check| self.check(check)),
            _ => return None,
        })
    }

    /// The skills that the model may start, and those that only the user may.
    fn skills(&self) -> Result<(Project, Skills, Skills), String> {
        let (project, skills) =
            self.skills.skills(&rules::NAMES).map_err(|error| error.to_string())?;
        let (manual, offered) = manual_only(&project, skills);
        Ok((project, offered, manual))
    }

    fn search(&self, Search { query }: &Search) -> Outcome {
        let (project, skills, _) = self.skills()?;
        let lines: Vec<String> = rank(&project, &skills, query)
            .iter()
            .take(MOST_RESULTS)
            .map(|(skill, _)| format!("- {}: {}", skill.name, excerpt(&skill.description, 200)))
            .collect();
        Ok(vec![if lines.is_empty() { "No skill matches.".to_owned() } else { lines.join("\n") }])
    }

    fn load(&self, load: &Load) -> Outcome {
        let (project, skills, manual) = self.skills()?;
        let skill = find(&project, &skills, &load.skill_name).map_err(|unknown| {
            match find(&project, &manual, &load.skill_name) {
                Ok(skill) => format!("`{}` is manual-only: the user has to start it", skill.name),
                Err(_) => unknown,
            }
        })?;
        // Some models fill every optional string with an empty one.
        let [file, section] = [&load.file, &load.section]
            .map(|given| given.as_deref().filter(|given| !given.is_empty()));
        let selection = Selection::new(&project, skill, file, section)?;
        let budget = DEFAULT_BUDGET - FOR_REMARKS;
        let (text, remark) = match load.part.filter(|&part| part > 0) {
            _ if load.response_format == Some(Format::Detailed) => {
                return Ok(vec![
                    if section.is_some() { selection.text() } else { selection.file_text() }
                        .to_owned(),
                ]);
            }
            None if selection.fits(budget) => (selection.text().to_owned(), None),
            None if section.is_none() && !selection.sections().is_empty() => {
                with_deferred_sections(&selection, budget)
            }
            part => {
                let number = part.unwrap_or(1);
                let (text, count) = selection.part(number, budget)?;
                let next = if number < count {
                    format!(" Call again with part={}.", number + 1)
                } else {
                    String::new()
                };
                (text.to_owned(), Some(format!("This is part {number} of {count}.{next}")))
            }
        };
        let folder = (file.is_none() && section.is_none()).then(|| {
            format!("Paths start from {}/.", excerpt(&relative(skill.folder(), &self.cwd), 200))
        });
        let remarks: Vec<String> = remark.into_iter().chain(folder).collect();
        Ok([text].into_iter().chain((!remarks.is_empty()).then(|| remarks.join("\n"))).collect())
    }

    /// Whether `path` leads into the project, or into the skills that are served.
    fn holds(&self, path: &Path) -> bool {
        let files = Snapshot::default().reaching(&self.cwd);
        let real = files.real_path(&normalize(&self.cwd.join(path)));
        let root = find_root(&self.cwd).unwrap_or(&self.cwd);
        let mut served = self.skills.paths.iter().map(PathBuf::as_path).chain([root]);
        served.any(|folder| real.starts_with(files.real_path(folder)))
    }

    fn check(&self, Check { path }: Check) -> Outcome {
        if let Some(path) = path.as_ref().filter(|path| !self.holds(path)) {
            return Err(format!("`{}` is outside the project", path.display()));
        }
        let scopes =
            Scope::of_all(&self.cwd, path.as_slice()).map_err(|error| error.to_string())?;
        let runs = Run::of(scopes, &[]).map_err(|error| error.to_string())?;
        let files: usize = runs.iter().map(|run| run.files.len()).sum();
        if files == 0 {
            return Err("no agent reads anything at this path".to_owned());
        }
        let describe = |path: &Path, checked: Checked| {
            let (path, lines) = (relative(path, &self.cwd), LineIndex::new(checked.source.text()));
            let line = |finding: &Finding| {
                let at = lines.position(finding.span.start, ColumnUnit::CodePoint);
                (
                    finding.severity,
                    format!(
                        "{path}:{}:{}: {}[{}] {}\n",
                        at.line + 1,
                        at.column + 1,
                        finding.severity.name(),
                        finding.rule.name,
                        finding.message
                    ),
                )
            };
            checked.findings.iter().map(line).collect()
        };
        let mut findings: Vec<_> = runs
            .iter()
            .flat_map(|run| [run.check(describe), run.check_effects(describe)])
            .flatten()
            .flatten()
            .collect();
        findings.sort_by_key(|&(severity, _)| std::cmp::Reverse(severity));
        let mut text: String =
            findings.iter().take(MOST_FINDINGS).map(|(_, line)| line.as_str()).collect();
        _ = write!(
            text,
            "Checked {}: {}.",
            counted(files, "file"),
            counted(findings.len(), "finding")
        );
        if findings.len() > MOST_FINDINGS {
            _ = write!(
                text,
                " The {MOST_FINDINGS} most severe are shown; check a narrower path for the rest."
            );
        }
        Ok(vec![text])
    }
}

/// The whole sections that fit, and the list of the others.
fn with_deferred_sections(selection: &Selection, budget: usize) -> (String, Option<String>) {
    let sections = selection.sections();
    let entry = |section: &Section| {
        format!("\n- {} ({} chars)", section.name, thousands(section.characters))
    };
    let list: usize = sections.iter().map(|section| entry(section).chars().count()).sum();
    let Some(mut room) = budget.checked_sub(list) else {
        let parts = selection.parts(budget);
        return (
            parts[0].to_owned(),
            Some(format!("This is part 1 of {}. Call again with part=2.", parts.len())),
        );
    };
    let (mut text, mut deferred) = (
        String::new(),
        "Deferred sections. To read one, call load_skill_on_demand again with its name as \
         `section`:"
            .to_owned(),
    );
    for section in &sections {
        match (room + entry(section).chars().count()).checked_sub(section.characters) {
            Some(left) => {
                room = left;
                text += &selection.file_text()[section.span];
            }
            None => deferred += &entry(section),
        }
    }
    (text, Some(deferred))
}

fn concise(Shrink { raw_json, response_format, only }: &Shrink) -> Outcome {
    if raw_json.len() as u64 > MAX_FILE_BYTES {
        return Err(format!("the input is over the limit of {} MiB", MAX_FILE_BYTES >> 20));
    }
    let root = parse(raw_json)?;
    if *response_format == Some(Format::Detailed) {
        return Ok(vec![verbatim(&root)]);
    }
    let listed = only
        .iter()
        .flat_map(|only| only.as_array().map_or(std::slice::from_ref(only), Vec::as_slice));
    let only: Vec<String> = listed
        .filter_map(Value::as_str)
        .flat_map(|names| names.split(','))
        .map(|name| name.trim().to_owned())
        .filter(|name| !name.is_empty())
        .collect();
    let concise = shrink(&root, Choices { only: &only, ..Choices::default() })?;
    Ok([concise.json].into_iter().chain(concise.note).collect())
}
