//! The requests that authors keep to try their skills with.

use serde_json::{Deserializer, Value};

pub(crate) struct Prompt {
    pub text: String,
    pub skill: String,
    /// False for a request that the skill must not take.
    pub should_trigger: bool,
}

/// From an `evals.json`, a list of `{query, should_trigger}`, or JSON Lines of such records. A record
/// is for the skill that it or its file names, or else for `owner`.
pub(crate) fn parse(text: &str, owner: Option<&str>) -> Result<Vec<Prompt>, String> {
    let mut prompts = Vec::new();
    for value in Deserializer::from_str(text).into_iter::<Value>() {
        let value = value.map_err(|error| format!("it is not JSON: {error}"))?;
        let lists = [&value, &value["evals"], &value["queries"]].map(Value::as_array);
        let records =
            lists.into_iter().flatten().next().map_or(std::slice::from_ref(&value), Vec::as_slice);
        for record in records {
            let number = prompts.len() + 1;
            let text = first_text(record, ["prompt", "query"])
                .ok_or_else(|| format!("record {number} has no `prompt` or `query`"))?;
            let named =
                [record, &value].into_iter().find_map(|it| first_text(it, ["skill_name", "skill"]));
            let skill = named.or(owner).ok_or_else(|| {
                format!("record {number} has no `skill_name`, and the file is in no skill's folder")
            })?;
            let should_trigger = match &record["should_trigger"] {
                Value::Null => true,
                flag => flag.as_bool().ok_or_else(|| {
                    format!("`should_trigger` of record {number} is not true or false")
                })?,
            };
            prompts.push(Prompt { text: text.to_owned(), skill: skill.to_owned(), should_trigger });
        }
    }
    Ok(prompts)
}

fn first_text<'a>(record: &'a Value, keys: [&str; 2]) -> Option<&'a str> {
    keys.into_iter().find_map(|key| record[key].as_str())
}
