//! Reads TOML into a [`Tree`]. A table with a header has the header's span.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Entry, MAX_NESTING, Node, Span, Style, SyntaxError, Tree, Value, yaml::too_deep};

pub(crate) fn parse(source: &str) -> Tree {
    let root = DeTable::parse(source)
        .map_err(|error| SyntaxError {
            offset: source.floor_char_boundary(error.span().unwrap_or_default().start),
            message: error.message().to_owned(),
            over_limit: false,
        })
        .and_then(|table| Ok(Node::new(Span::default(), entries(table.into_inner(), 0)?)));
    match root {
        Ok(root) => Tree { root: Some(root), error: None },
        Err(error) => Tree { root: None, error: Some(error) },
    }
}

fn entries(table: DeTable<'_>, depth: usize) -> Result<Value, SyntaxError> {
    let entry = |(key, value): (Spanned<toml::de::DeString<'_>>, _)| {
        let (key_span, value) = (key.span().into(), convert(value, depth + 1)?);
        Ok(Entry { key: key.into_inner().into_owned(), key_span, value })
    };
    let mut entries: Vec<Entry> = table.into_iter().map(entry).collect::<Result<_, _>>()?;
    entries.sort_by_key(|entry| entry.key_span);
    Ok(Value::Map(entries))
}

fn convert(value: Spanned<DeValue<'_>>, depth: usize) -> Result<Node, SyntaxError> {
    let span = Span::from(value.span());
    if depth > MAX_NESTING {
        return Err(too_deep(span.start));
    }
    let plain = |text: String| Value::Scalar(text, Style::Plain);
    let value = match value.into_inner() {
        DeValue::String(text) => Value::Scalar(text.into_owned(), Style::Quoted),
        DeValue::Integer(number) => {
            let decimal = i128::from_str_radix(number.as_str(), number.radix());
            plain(decimal.map_or_else(|_| number.as_str().to_owned(), |it| it.to_string()))
        }
        DeValue::Float(number) => plain(number.as_str().to_owned()),
        DeValue::Boolean(flag) => plain(flag.to_string()),
        DeValue::Datetime(moment) => plain(moment.to_string()),
        DeValue::Array(items) => Value::List(
            items.into_iter().map(|item| convert(item, depth + 1)).collect::<Result<_, _>>()?,
        ),
        DeValue::Table(table) => entries(table, depth)?,
    };
    Ok(Node::new(span, value))
}
