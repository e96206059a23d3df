use crate::agents::Glob;
use crate::rules::prelude::*;
use crate::syntax::text::some_of;

rule! {
    /// A pattern in `paths` or `applyTo` matches no file in the project.
    ///
    /// The folder may have been renamed, or `[id]` was meant as a name and is a character class.
    /// This is info, since the files may be yet to come. It is a warning when escaping the brackets
    /// does find files. Files that git ignores do not count, and neither a library nor a
    /// project without code is judged.
    ///
    /// ```diff
    /// @@ .claude/rules/api.md @@
    ///  ---
    /// -paths: src/server/**/*.rs
    /// +paths: src/api/**/*.rs
    ///  ---
    ///  Validate every input.
    /// @@ src/api/users.rs @@
    ///  fn list() {}
    /// ```
    "unmatched-glob", Info, Check::File(Stage::Fields, check)
}

/// Each pattern is tried on every file, so a longer list is not judged.
const MAX_JUDGED: usize = 64;

fn check(checker: &mut Checker<'_>) {
    let project = checker.project;
    let Some(patterns) = checker
        .document
        .patterns(project)
        .filter(|all| all.globs.len() <= MAX_JUDGED && all.base.is_some())
        .filter(|_| project.is_indexed && project.has_code())
    else {
        return;
    };
    let (agent, defects) = (patterns.syntax.agent, (patterns.syntax.defects)(&patterns.all()));
    let matches = |pattern: &str| patterns.match_any(project, &[pattern]);
    let sound = patterns
        .globs
        .iter()
        .enumerate()
        .filter(|(at, _)| defects.iter().all(|(other, _)| other != at));
    let unmatched: Vec<&Glob<'_>> = sound
        .map(|(_, glob)| glob)
        .filter(|glob| !glob.pattern.starts_with('!') && matches(glob.pattern) == Some(false))
        .collect();
    let escaped = |glob: &Glob<'_>| glob.pattern.replace('[', "\\[").replace(']', "\\]");
    let (bracketed, others): (Vec<_>, Vec<_>) = unmatched
        .into_iter()
        .partition(|glob| glob.pattern.contains('[') && matches(&escaped(glob)) == Some(true));
    for glob in bracketed {
        let message = format!(
            "The brackets in `{}` are a character class, so it matches no file in {agent}. Write `'{}'`.",
            excerpt(glob.pattern, 60),
            excerpt(&escaped(glob), 70)
        );
        checker.report(glob.span, message).agents(agent).severity(Severity::Warning);
    }
    let Some(first) = others.first() else { return };
    let names: Vec<String> =
        others.iter().map(|glob| format!("`{}`", excerpt(glob.pattern, 60))).collect();
    let effect = if patterns.match_any(project, &patterns.all()) == Some(false) {
        format!(", so {agent} never loads this")
    } else {
        String::new()
    };
    let message = format!(
        "No file in the project matches {}{effect}. Correct the pattern, or remove it.",
        some_of(&names, 3)
    );
    checker.report(first.span, message).agents(agent);
}
