//! What an MCP server's tools cost.

use serde_json::{Value, json};

use crate::tokens::Tokenizer;

pub(crate) struct ServerCost {
    pub name: String,
    /// The most expensive first.
    pub tools: Vec<ToolCost>,
}

pub(crate) struct ToolCost {
    pub name: String,
    /// Its name, description and input schema, as compact JSON.
    pub direct: usize,
    /// Its name on a line, which is all that is sent until a tool search loads it.
    pub deferred: usize,
}

impl ServerCost {
    /// `reply` is a `tools/list` response, its result, or just the list.
    pub(crate) fn of(
        tokenizer: &Tokenizer,
        name: &str,
        reply: &Value,
    ) -> Result<ServerCost, String> {
        let list = [&reply["result"]["tools"], &reply["tools"], reply]
            .into_iter()
            .find_map(Value::as_array);
        let cost = |tool: &Value| {
            let name = tool["name"].as_str().ok_or("a tool has no `name`")?;
            let schema = tool.get("inputSchema").unwrap_or(&tool["input_schema"]);
            let definition = json!({
                "name": name,
                "description": tool["description"].as_str().unwrap_or_default(),
                "input_schema": schema,
            });
            Ok(ToolCost {
                name: name.to_owned(),
                direct: tokenizer.count(&definition.to_string()),
                deferred: tokenizer.count(&format!("{name}\n")),
            })
        };
        let mut tools = list
            .ok_or("it is not a reply to `tools/list`")?
            .iter()
            .map(cost)
            .collect::<Result<Vec<_>, String>>()?;
        tools.sort_by_key(|tool| std::cmp::Reverse(tool.direct));
        Ok(ServerCost { name: name.to_owned(), tools })
    }

    pub(crate) fn direct(&self) -> usize {
        self.tools.iter().map(|tool| tool.direct).sum()
    }

    pub(crate) fn deferred(&self) -> usize {
        self.tools.iter().map(|tool| tool.deferred).sum()
    }
}
