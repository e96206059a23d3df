use std::path::PathBuf;

use crate::references::ResolveContext;
use crate::rules::prelude::*;
use crate::syntax::words::whole_words;
use crate::syntax::{json, toml};

rule! {
    /// The text states a version of Go, Node.js, Python or Rust below the manifest's minimum.
    ///
    /// The model may install that version, or keep to its features. The minimum is `go` in go.mod,
    /// `engines.node`, `requires-python` or `rust-version`. It is info, since a sentence may name an
    /// old version for another reason.
    ///
    /// ```diff
    /// @@ AGENTS.md @@
    /// -Build with Go 1.22 or later.
    /// +Build with Go 1.25 or later.
    /// @@ go.mod @@
    ///  go 1.25.0
    /// ```
    "stale-version", Info, Check::File(Stage::Body, check)
}

struct Language {
    names: &'static [&'static str],
    manifest: &'static str,
    minimum: fn(&str) -> Option<String>,
    /// How many numbers a version has at least, since "Python 3" is none.
    numbers: usize,
}

const LANGUAGES: [Language; 4] = [
    Language { names: &["Go", "Golang"], manifest: "go.mod", minimum: of_go, numbers: 2 },
    Language {
        names: &["Node.js", "NodeJS", "Node"],
        manifest: "package.json",
        minimum: of_node,
        numbers: 1,
    },
    Language { names: &["Python"], manifest: "pyproject.toml", minimum: of_python, numbers: 2 },
    Language { names: &["Rust", "MSRV"], manifest: "Cargo.toml", minimum: of_rust, numbers: 2 },
];

fn check(checker: &mut Checker<'_>) {
    let (project, document, text) = (checker.project, checker.document, checker.text());
    let context = ResolveContext::of(project, document);
    if !context.is_about_project || context.skill.is_some() {
        return;
    }
    for (number, language) in LANGUAGES.iter().enumerate() {
        let names = language.names.iter().flat_map(|name| whole_words(text, name));
        let stated = names
            .filter(|name| name.start >= document.body_start())
            .filter_map(|name| version_after(text, name.end));
        let mut stated: Vec<Span> =
            stated.filter(|&it| numbers(&text[it]).len() >= language.numbers).collect();
        stated.sort_unstable();
        let mut manifests = context
            .working
            .iter()
            .filter(|_| !stated.is_empty())
            .map(|folder| folder.join(language.manifest));
        let minimum_in = |path: PathBuf| {
            let minimum = project.cached((number, path.clone()), |project, (number, path)| {
                (LANGUAGES[*number].minimum)(project.files.read(path).ok()?.text())
            });
            Some((path, minimum?))
        };
        let Some((manifest, minimum)) = manifests.find_map(minimum_in) else { continue };
        let needed = |stated: Span| {
            minimum.split('.').take(numbers(&text[stated]).len()).collect::<Vec<_>>().join(".")
        };
        let is_below = |&stated: &Span| {
            numbers(&text[stated]) < numbers(&needed(stated))
                && document.markdown().code_block_at(stated.start).is_none()
        };
        if let Some(stated) = stated.into_iter().find(is_below) {
            let message = format!(
                "This says {} {}, but {} needs {minimum} or later. If it means the minimum, write `{}`.",
                language.names[0],
                &text[stated],
                project.show(&manifest),
                needed(stated)
            );
            let finding = checker
                .report(stated, message)
                .fix(Fix::change_to(stated, &needed(stated)).safe_if(false));
            finding.related = Some(manifest);
        }
    }
}

/// The number in `Go 1.22`, `**Node**: >= 18` and `| Python | 3.9 |`.
fn version_after(text: &str, name_end: usize) -> Option<Span> {
    let (_, after) = Span::empty(name_end).neighbours(text, 40);
    let is_mark = |c: char| " *`:|>=≥^~(v".contains(c);
    let rest = after.strip_prefix(" version").unwrap_or(after).trim_start_matches(is_mark);
    let end = rest.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(rest.len());
    let is_version = rest.starts_with(|c: char| c.is_ascii_digit()) && rest.len() < after.len();
    is_version.then(|| Span::of(text, rest[..end].trim_end_matches('.')))
}

fn numbers(version: &str) -> Vec<u32> {
    version.split('.').map_while(|number| number.parse().ok()).collect()
}

/// The lowest version that a requirement such as `^18 || >=20` or `>=3.9,<4` allows.
fn lowest(requirement: &str) -> Option<String> {
    let lower_bound = |range: &str| {
        let mut bounds = range.split(',').map(str::trim).filter(|it| !it.starts_with(['<', '!']));
        let bound = bounds.next()?.trim_start_matches(|c: char| "><=^~v ".contains(c));
        Some(numbers(bound.split([' ', '-']).next()?)).filter(|numbers| !numbers.is_empty())
    };
    let least = requirement.split("||").map(lower_bound).min()??;
    Some(least.iter().map(u32::to_string).collect::<Vec<_>>().join("."))
}

fn of_go(text: &str) -> Option<String> {
    lowest(lines(text).find_map(|line| line.strip_prefix("go "))?)
}

fn of_node(text: &str) -> Option<String> {
    lowest(json::parse(text).root?.get("engines")?.get("node")?.text()?)
}

fn of_python(text: &str) -> Option<String> {
    lowest(toml::parse(text).root?.get("project")?.get("requires-python")?.text()?)
}

fn of_rust(text: &str) -> Option<String> {
    let root = toml::parse(text).root?;
    let packages = [root.get("package"), root.get("workspace").and_then(|it| it.get("package"))];
    lowest(packages.into_iter().flatten().find_map(|package| package.get("rust-version")?.text())?)
}
