//! Reads JSON into a [`Tree`].

use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::{CollectOptions, ParseOptions, ast, common::Ranged};

use super::{Entry, MAX_NESTING, Node, Span, Style, SyntaxError, Tree, Value, yaml::too_deep};

/// None of the extensions that the parser allows by default.
pub(crate) const PLAIN: ParseOptions = ParseOptions {
    allow_comments: false,
    allow_trailing_commas: false,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// Plain JSON.
pub(crate) fn parse(source: &str) -> Tree {
    parse_with(source, false, false)
}

/// JSON that may have comments and trailing commas.
pub(crate) fn parse_with_comments(source: &str) -> Tree {
    parse_with(source, true, true)
}

/// JSON that may have comments, but no trailing comma.
pub(crate) fn parse_with_comments_only(source: &str) -> Tree {
    parse_with(source, true, false)
}

fn parse_with(source: &str, allow_comments: bool, allow_trailing_commas: bool) -> Tree {
    let options = ParseOptions { allow_comments, allow_trailing_commas, ..PLAIN };
    let root = jsonc_parser::parse_to_ast(source, &CollectOptions::default(), &options)
        .map_err(|error| {
            let offset = source.floor_char_boundary(error.range().start);
            match error.kind() {
                ParseErrorKind::NestingDepthExceeded => too_deep(offset),
                kind => SyntaxError { offset, message: kind.to_string(), over_limit: false },
            }
        })
        .and_then(|parsed| parsed.value.map(|value| convert(source, value, 0)).transpose());
    match root {
        Ok(root) => Tree { root, error: None },
        Err(error) => Tree { root: None, error: Some(error) },
    }
}

fn convert(source: &str, value: ast::Value<'_>, depth: usize) -> Result<Node, SyntaxError> {
    let span = Span::new(value.start(), value.end());
    if depth > MAX_NESTING {
        return Err(too_deep(span.start));
    }
    let child = |value| convert(source, value, depth + 1);
    let entry = |property: ast::ObjectProp<'_>| {
        let key_span = Span::new(property.name.start(), property.name.end());
        let value = convert(source, property.value, depth + 1)?;
        Ok(Entry { key: property.name.into_string(), key_span, value })
    };
    let value = match value {
        ast::Value::StringLit(text) => Value::Scalar(text.value.into_owned(), Style::Quoted),
        ast::Value::Array(array) => {
            Value::List(array.elements.into_iter().map(child).collect::<Result<_, _>>()?)
        }
        ast::Value::Object(object) => {
            Value::Map(object.properties.into_iter().map(entry).collect::<Result<_, _>>()?)
        }
        _ => Value::Scalar(source[span].to_owned(), Style::Plain),
    };
    Ok(Node::new(span, value))
}
