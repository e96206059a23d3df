//! Every test here drives the built binary.

mod bad_input;
mod check;
mod concise;
mod context;
mod cost;
mod cost_base;
mod cutting;
mod faults;
mod generated;
mod hook;
mod load_plan;
mod lsp;
mod mcp;
mod menu;
mod move_section;
mod on_demand;
mod probe;
mod properties;
mod recordings;
mod released;
mod rename;
mod rules;
mod safe_fixes;
mod support;
mod wrap;
mod writes;
