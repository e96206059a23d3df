//! The names that a justfile gives to `just`.

use super::{Span, lines};

#[derive(Debug, Default)]
pub(crate) struct Justfile {
    /// Recipes, aliases and modules, each with its lines.
    pub recipes: Vec<(String, Span)>,
    pub imports: Vec<String>,
    /// Whether an unknown name is passed on to the justfile above.
    pub falls_back: bool,
}

pub(crate) fn parse(text: &str) -> Justfile {
    let mut justfile = Justfile::default();
    let mut in_recipe = false;
    for line in lines(text).filter(|line| !line.trim().is_empty()) {
        let span = Span::of(text, line);
        if line.starts_with([' ', '\t']) {
            if let Some((_, recipe)) = justfile.recipes.last_mut().filter(|_| in_recipe) {
                recipe.end = span.end;
            }
            continue;
        }
        let (first, rest) = name_and_rest(line.trim_start_matches('@'));
        let operand = rest.trim_start_matches('?').trim_start();
        let has_colon = rest.match_indices(':').any(|(at, _)| !rest[at..].starts_with(":="));
        in_recipe =
            !first.is_empty() && !operand.starts_with(":=") && (has_colon || rest.ends_with('\\'));
        match first {
            "set" if operand.starts_with("fallback") => {
                justfile.falls_back = !operand.contains("false");
            }
            "import" if operand.starts_with(['\'', '"']) => {
                justfile.imports.extend(operand.split(['\'', '"']).nth(1).map(str::to_owned));
            }
            "alias" | "mod" if operand.starts_with(char::is_alphabetic) => {
                justfile.recipes.push((name_and_rest(operand).0.to_owned(), span));
            }
            "export" | "set" if rest.contains(":=") => in_recipe = false,
            _ if in_recipe => justfile.recipes.push((first.to_owned(), span)),
            _ => {}
        }
    }
    justfile
}

fn name_and_rest(line: &str) -> (&str, &str) {
    let is_part = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
    line.split_at(line.find(|c| !is_part(c)).unwrap_or(line.len()))
}
