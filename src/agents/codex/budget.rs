//! How Codex fits its listing into a budget of estimated tokens.

pub(super) struct Line<'a> {
    pub name: &'a str,
    pub description: &'a str,
    pub path: String,
}

pub(super) struct Fit {
    /// For each line, the bytes of its description that stay, or `None` if the line goes.
    pub kept: Vec<Option<usize>>,
    pub cost: usize,
}

pub(super) fn line(name: &str, description: &str, path: &str) -> String {
    let space = if description.is_empty() { "" } else { " " };
    format!("- {name}: {description}{space}(file: {path})")
}

impl Line<'_> {
    /// A token for every four bytes of the line and its ending, with `kept` bytes of description.
    pub(super) fn cost(&self, kept: usize) -> usize {
        let frame = "- : (file: )\n".len() + usize::from(kept > 0);
        (frame + self.name.len() + kept + self.path.len()).div_ceil(4)
    }
}

pub(super) fn full_cost(lines: &[Line<'_>]) -> usize {
    lines.iter().map(|line| line.cost(line.description.len())).sum()
}

pub(super) fn fit(lines: &[Line<'_>], budget: usize) -> Fit {
    let cost = full_cost(lines);
    if cost <= budget {
        return Fit { kept: lines.iter().map(|line| Some(line.description.len())).collect(), cost };
    }
    let mut left = budget;
    let mut spend = |cost: usize| left.checked_sub(cost).map(|rest| left = rest).is_some();
    let mut kept: Vec<_> = lines.iter().map(|line| spend(line.cost(0)).then_some(0)).collect();
    // If every name fits, the descriptions grow in turns, a code point at a time.
    let mut growing = kept.iter().all(Option::is_some);
    while std::mem::take(&mut growing) {
        for (line, kept) in lines.iter().zip(kept.iter_mut().flatten()) {
            let Some(next) = line.description[*kept..].chars().next() else { continue };
            if spend(line.cost(*kept + next.len_utf8()) - line.cost(*kept)) {
                *kept += next.len_utf8();
                growing = true;
            }
        }
    }
    Fit { kept, cost: budget - left }
}
