//! Holds a tree to a table of fields. Every check of a value's shape is made here.

use super::{Cost, Field, Keys, Shape};
use crate::syntax::similar::near_miss;
use crate::syntax::{Entry, Node, Style, Type};

/// A value on the way from the top of a file.
#[derive(Clone, Copy)]
pub(crate) struct Step<'a> {
    /// `None` for the top, and for an item of a list.
    pub entry: Option<&'a Entry>,
    pub node: &'a Node,
    pub field: &'a Field,
}

#[derive(Clone)]
pub(crate) struct Problem<'a> {
    pub kind: ProblemKind,
    pub cost: Cost,
    /// Down to the value, or for a missing key to its map.
    pub steps: Vec<Step<'a>>,
}

#[derive(Clone, Copy)]
pub(crate) enum ProblemKind {
    Wrong,
    Missing(&'static Field),
    /// The key is none of these.
    Unknown(Keys),
    /// The key counts only in the home folder.
    Personal,
}

#[derive(Clone, Copy)]
pub(crate) struct Validator {
    /// Whether a string may stand where this shape is wanted, as a variable may in some agents.
    pub stands_in: fn(&str, Shape) -> bool,
    pub is_personal: bool,
}

impl<'a> Problem<'a> {
    pub(crate) fn last(&self) -> Step<'a> {
        self.steps[self.steps.len() - 1]
    }

    /// The step before the last, which every problem with a key has.
    pub(crate) fn parent(&self) -> Step<'a> {
        self.steps[self.steps.len().saturating_sub(2)]
    }

    /// What the agent drops, if that is less than the file.
    pub(crate) fn dropped(&self) -> Option<Step<'a>> {
        let Cost::Drops(levels) = self.cost else { return None };
        let depth = self.steps.len() + usize::from(matches!(self.kind, ProblemKind::Missing(_)));
        self.steps.get(depth.checked_sub(usize::from(levels) + 1)?).copied()
    }

    /// Makes it cost the value at this step.
    pub(crate) fn drop_to(&mut self, step: usize) {
        let depth = self.steps.len() + usize::from(matches!(self.kind, ProblemKind::Missing(_)));
        self.cost = Cost::Drops(u8::try_from(depth.saturating_sub(step + 1)).unwrap_or(u8::MAX));
    }

    /// The keys from the top down. Lists add nothing.
    pub(crate) fn keys(&self) -> Vec<&'a str> {
        self.steps.iter().filter_map(|step| Some(step.entry?.key.as_str())).collect()
    }
}

impl Validator {
    pub(crate) const PLAIN: Validator = Validator { stands_in: |_, _| false, is_personal: true };

    /// All that is wrong at `top` and below it, in the order of the text.
    pub(crate) fn problems(self, top: Step<'_>) -> Vec<Problem<'_>> {
        let mut walk = Walk { validator: self, steps: Vec::new(), problems: Vec::new() };
        walk.visit(top);
        walk.problems
    }

    /// Whether an agent would lose nothing for this value.
    pub(crate) fn accepts(self, field: &Field, node: &Node) -> bool {
        let problems = self.problems(Step { entry: None, node, field });
        problems
            .iter()
            .all(|it| matches!(it.kind, ProblemKind::Unknown(_)) && it.cost <= Cost::Drops(0))
            && (fits(field.shape, node) || field.cost(node.ty()) != Cost::Nothing)
    }
}

struct Walk<'a> {
    validator: Validator,
    steps: Vec<Step<'a>>,
    problems: Vec<Problem<'a>>,
}

impl<'a> Walk<'a> {
    fn visit(&mut self, step: Step<'a>) {
        let Step { node, field, .. } = step;
        let cost = field.cost(node.ty());
        if cost == Cost::Unknown || node.style() == Some(Style::Recovered) {
            return;
        }
        self.steps.push(step);
        if field.is_personal && !self.validator.is_personal {
            self.note(ProblemKind::Personal, Cost::Drops(0));
        } else if !fits(field.shape, node) {
            let text = node.text().filter(|_| node.ty() == Type::Text);
            // Most agents read `null` as a key that is not there.
            let is_absent = node.ty() == Type::Null
                && cost == Cost::Drops(0)
                && step.entry.is_some()
                && field.entry.is_none();
            if !is_absent && !text.is_some_and(|it| (self.validator.stands_in)(it, field.shape)) {
                self.note(ProblemKind::Wrong, cost);
            }
        } else if is_near_a_suggestion(field.shape, node) {
            self.note(ProblemKind::Wrong, Cost::Documented);
        } else if let Some(keys) = field.shape.keys_in(node).filter(|_| node.ty() == Type::Map) {
            self.visit_map(node, keys);
        } else if let Some(field) = field.shape.item() {
            node.items().iter().for_each(|node| self.visit(Step { entry: None, node, field }));
        }
        self.steps.pop();
    }

    fn visit_map(&mut self, map: &'a Node, keys: Keys) {
        // Where the key that picks the variant is wrong, what else is needed cannot be told.
        let tags = keys.conditions.iter().filter_map(|condition| condition.split_once('='));
        let wrong_tag = tags.take(1).find_map(|(key, _)| {
            let (entry, field) = (map.entry(key)?, keys.get(key)?);
            (!fits(field.shape, &entry.value)).then_some((entry, field))
        });
        if let Some((entry, field)) = wrong_tag {
            return self.visit(Step { entry: Some(entry), node: &entry.value, field });
        }
        for field in keys.named().filter(|field| map.get(field.name).is_none()) {
            if let Some(cost) = field.if_missing.filter(|_| field.costs[0] != Cost::Unknown) {
                self.note(ProblemKind::Missing(field), cost);
            }
        }
        for entry in map.effective_entries().filter(|entry| entry.key != "<<") {
            let Some(field) = keys.get(&entry.key) else { continue };
            let step = Step { entry: Some(entry), node: &entry.value, field };
            let cost = match field.shape {
                Shape::Nothing => field.cost(Type::Text),
                // Other keys are normal here, so only a near miss is of note.
                Shape::Any if field.name == "*" => Cost::Nothing,
                _ => {
                    self.visit(step);
                    continue;
                }
            };
            if cost > Cost::Drops(0) || !keys.is_of_another_variant(&entry.key) {
                self.steps.push(step);
                self.problems.push(Problem {
                    kind: ProblemKind::Unknown(keys),
                    cost,
                    steps: self.steps.clone(),
                });
                self.steps.pop();
            }
        }
    }

    fn note(&mut self, kind: ProblemKind, cost: Cost) {
        if cost != Cost::Nothing {
            self.problems.push(Problem { kind, cost, steps: self.steps.clone() });
        }
    }
}

/// Whether the value itself has the shape, whatever is inside it.
pub(crate) fn fits(shape: Shape, node: &Node) -> bool {
    let text = node.text().unwrap_or_default();
    shape.alternatives().filter(|shape| shape.is_for(node.ty())).any(|shape| match shape {
        Shape::Filled | Shape::Tools => !text.is_empty(),
        Shape::Url => url::Url::parse(text).is_ok(),
        Shape::Slug => {
            !text.is_empty()
                && text.bytes().all(|c| matches!(c, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_'))
        }
        Shape::Prefixed(prefix) => text.starts_with(prefix),
        Shape::Only(wanted) => text.eq_ignore_ascii_case(&wanted.to_string()),
        Shape::Number(bounds) => node.number().is_some_and(|number| bounds.admit(number)),
        Shape::OneOf(values) => values.contains(&text),
        Shape::Colour => text
            .strip_prefix('#')
            .is_some_and(|hex| hex.len() == 6 && hex.bytes().all(|byte| byte.is_ascii_hexdigit())),
        _ => true,
    })
}

/// Any id may be a model, but not one that is a typo away from an alias.
fn is_near_a_suggestion(shape: Shape, node: &Node) -> bool {
    let (Shape::Suggested(values), Some(text)) = (shape, node.text()) else { return false };
    near_miss(text.trim(), values.iter().copied())
        .is_some_and(|it| !it.eq_ignore_ascii_case(text.trim()))
}

/// The first value that lacks its shape even for an agent that makes the best of frontmatter: it
/// takes an empty value for none, and any scalar for a string. Named fields are not entered.
pub(crate) fn mismatch(shape: Shape, node: &Node) -> Option<(&Node, Shape)> {
    let text = node.text().map(str::trim);
    let is_made_to_fit = |shape: Shape| match shape {
        Shape::Number(bounds) => {
            text.and_then(|it| it.parse::<u32>().ok()).is_some_and(|it| bounds.admit(it.into()))
        }
        Shape::OneOf(values) => text.is_some_and(|text| values.contains(&text)),
        Shape::Colour => false,
        _ => shape.is_for(Type::Text) && text.is_some(),
    };
    let is_fine = match shape {
        Shape::Flag => node.flag().is_some(),
        Shape::Strings | Shape::Tools | Shape::Globs | Shape::Skills => {
            let is_nested = |item: &&Node| matches!(item.ty(), Type::List | Type::Map);
            return node.one_or_many().iter().find(is_nested).map(|item| (item, shape));
        }
        Shape::ListOf(item) if node.ty() == Type::List => {
            return node.items().iter().find_map(|node| mismatch(item.shape, node));
        }
        _ => {
            node.ty() == Type::Null || fits(shape, node) || shape.alternatives().any(is_made_to_fit)
        }
    };
    (!is_fine || is_near_a_suggestion(shape, node)).then_some((node, shape))
}
