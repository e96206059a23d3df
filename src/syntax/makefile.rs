//! The targets of a makefile, as far as they can be read without running make.

use rustc_hash::FxHashMap;

use super::{Span, lines};

/// Stands for any text: a pattern's stem, or a value that only make could work out.
pub(crate) const ANY: char = '%';
/// How deep variables may refer to variables.
const DEEPEST: usize = 4;
const LONGEST_VALUE: usize = 4096;

#[derive(Debug, Default)]
pub(crate) struct Makefile {
    /// Each name or pattern, and the lines of its rule.
    pub targets: Vec<(String, Span)>,
    pub includes: Vec<String>,
    /// Whether it makes rules as it runs.
    pub is_open: bool,
}

/// `None` for a variable that is set more than once.
type Variables<'a> = FxHashMap<&'a str, Option<&'a str>>;

pub(crate) fn parse(text: &str) -> Makefile {
    let statements = statements(text);
    let mut variables = Variables::default();
    for (name, value) in statements.iter().filter_map(|&line| assignment(uncommented(&text[line])))
    {
        variables.entry(name).and_modify(|known| *known = None).or_insert(value);
    }
    let names = |written: &str| -> Vec<String> {
        let expanded = expand(written, &variables, 0);
        expanded.split_whitespace().filter(|&word| word != "\\").map(str::to_owned).collect()
    };
    let mut makefile = Makefile::default();
    for &span in &statements {
        let line = uncommented(&text[span]);
        let (first, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        makefile.is_open |= line.contains("$(eval") || first.starts_with(".RECIPEPREFIX");
        if matches!(first, "include" | "-include" | "sinclude") {
            makefile.includes.extend(names(rest));
        } else if assignment(line).is_some() || first.starts_with("if") && !line.contains(':') {
        } else if let Some(colon) = outside_variables(line, &[':']) {
            let rule = Span::new(span.start, recipe_end(text, span.end));
            for name in names(line[..colon].trim_end_matches('&')) {
                makefile.is_open |= name == ".DEFAULT";
                makefile.targets.push((name, rule));
            }
        } else {
            let is_remark =
                ["$(error ", "$(warning ", "$(info "].iter().any(|it| line.contains(it));
            makefile.is_open |= line.starts_with('$') && (!is_remark || line.contains("$(call"));
        }
    }
    makefile
}

/// Whether a target's name or pattern covers `name`.
pub(crate) fn matches(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once(ANY) else { return pattern == name };
    let Some(mut left) = name.strip_prefix(start) else { return false };
    let (middle, end) = rest.rsplit_once(ANY).unwrap_or(("", rest));
    for part in middle.split(ANY) {
        let Some((_, after)) = left.split_once(part) else { return false };
        left = after;
    }
    left.ends_with(end)
}

/// The lines outside recipes and definitions, with continued ones joined.
fn statements(text: &str) -> Vec<Span> {
    let mut joined: Vec<Span> = Vec::new();
    for line in lines(text).map(|line| Span::of(text, line)) {
        match joined.last_mut() {
            Some(last) if text[*last].ends_with('\\') => last.end = line.end,
            _ => joined.push(line),
        }
    }
    let mut in_definition = false;
    joined.retain(|&line| {
        match text[line].split_whitespace().next() {
            Some("define") => in_definition = true,
            Some("endef") => in_definition = false,
            _ => return !in_definition && !text[line].starts_with('\t'),
        }
        false
    });
    joined
}

fn recipe_end(text: &str, head_end: usize) -> usize {
    let recipe = lines(&text[head_end..]).skip(1).take_while(|line| line.starts_with('\t'));
    recipe.last().map_or(head_end, |line| Span::of(text, line).end)
}

fn uncommented(line: &str) -> &str {
    line.split('#').next().unwrap_or_default().trim()
}

/// A variable's name, and its value if that is plain.
fn assignment(line: &str) -> Option<(&str, Option<&str>)> {
    let at = outside_variables(line, &[':', '='])?;
    let value = line[at..].trim_start_matches(':').strip_prefix('=')?;
    let name = line[..at].trim_end_matches(['?', '+', '!']).split_whitespace().last()?;
    Some((name, Some(value.trim()).filter(|_| !line[..at].ends_with(['+', '!']))))
}

fn outside_variables(line: &str, wanted: &[char]) -> Option<usize> {
    let mut depth = 0_usize;
    line.find(|c| {
        match c {
            '(' | '{' => depth += 1,
            ')' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && wanted.contains(&c)
    })
}

fn expand(written: &str, variables: &Variables<'_>, depth: usize) -> String {
    let (mut expanded, mut rest) = (String::new(), written);
    while let Some((plain, after)) = rest.split_once('$') {
        expanded.push_str(plain);
        let end = outside_variables(after, &[')', '}']).filter(|_| after.starts_with(['(', '{']));
        let Some(end) = end.filter(|_| expanded.len() < LONGEST_VALUE) else {
            return format!("{expanded}{ANY} {ANY}");
        };
        match variables.get(&after[1..end]) {
            Some(Some(value)) if depth < DEEPEST && value.len() < LONGEST_VALUE => {
                expanded.push_str(&expand(value, variables, depth + 1));
            }
            _ => expanded.push(ANY),
        }
        rest = &after[end + 1..];
    }
    expanded + rest
}
