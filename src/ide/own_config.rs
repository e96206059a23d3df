//! The keys of skill-lsp.toml as a table of fields, made from its schema.

use std::sync::LazyLock;

use serde_json::Value;

use crate::agents::fields::{Bounds, Field, Shape, field};
use crate::rules;
use crate::workspace::config::Config;

pub(super) static SHAPE: LazyLock<Shape> = LazyLock::new(|| {
    let schema = schemars::schema_for!(Config).to_value();
    shape(&schema, &schema)
});

fn shape(schema: &Value, root: &Value) -> Shape {
    if let Some(named) =
        schema["$ref"].as_str().and_then(|it| root.pointer(it.trim_start_matches('#')))
    {
        return shape(named, root);
    }
    let members =
        ["anyOf", "oneOf", "allOf"].into_iter().filter_map(|key| schema[key].as_array()).flatten();
    let members: Vec<Shape> = members
        .filter(|it| it["type"] != "null")
        .flat_map(|it| shape(it, root).alternatives())
        .collect();
    if !members.is_empty() {
        return Shape::Either(members.leak());
    }
    let values = schema["enum"].as_array().into_iter().flatten().chain([&schema["const"]]);
    let values: Vec<&str> = values.filter_map(Value::as_str).map(lasting).collect();
    match schema["type"].as_str().or(schema["type"][0].as_str()) {
        _ if !values.is_empty() => Shape::OneOf(values.leak()),
        Some("string") => Shape::Text,
        Some("boolean") => Shape::Bool,
        Some("integer") => Shape::Number(Bounds::WHOLE),
        Some("number") => Shape::Number(Bounds::NONE),
        Some("array") => {
            Shape::ListOf(Box::leak(Box::new(described("[]", &schema["items"], root))))
        }
        Some("object") => Shape::Fields(fields(schema, root).leak()),
        _ => Shape::Any,
    }
}

fn fields(schema: &Value, root: &Value) -> Vec<Field> {
    let own = schema["properties"].as_object().into_iter().flatten();
    let rest = Some(&schema["additionalProperties"])
        .filter(|it| it.is_object())
        .map(|it| described("*", it, root));
    // The schema says what a rule takes, and not which there are.
    let is_of_rules =
        schema["additionalProperties"]["$ref"].as_str().is_some_and(|it| it.ends_with("/Level"));
    let rules = rules::all().filter(|_| is_of_rules);
    let rules = rules.filter_map(|rule| Some(field(rule.name, rest?.shape, rule.summary())));
    own.map(|(name, child)| described(lasting(name), child, root))
        .chain(rules)
        .chain(rest)
        .collect()
}

fn described(name: &'static str, schema: &Value, root: &Value) -> Field {
    field(name, shape(schema, root), lasting(schema["description"].as_str().unwrap_or_default()))
}

/// The table is made once, and is kept until the process ends.
fn lasting(text: &str) -> &'static str {
    text.to_owned().leak()
}
