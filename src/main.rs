mod agents;
mod cost;
mod menu;
mod syntax;
mod tokens;
mod workspace;
fn main() {}
