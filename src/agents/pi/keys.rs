//! pi's configuration files. `keys.txt` has their keys.

use crate::agents::configuration::Configuration;
use crate::agents::fields::KeyTable;

static TABLE: KeyTable = KeyTable::new(include_str!("keys.txt"), HELP, &[]);

pub(in crate::agents) static SETTINGS: Configuration = Configuration {
    unread: &[
        ("mcpServers", "Put the servers in `.pi/mcp.json`."),
        ("hooks", "Write an extension in `.pi/extensions`."),
    ],
    stakes: &[("*", "setting")],
    ..Configuration::new(&TABLE, "settings")
};
pub(in crate::agents) static SERVERS: Configuration = Configuration::new(&TABLE, "servers");

#[rustfmt::skip]
const HELP: &[(&str, &str)] = &[
    ("settings.defaultProvider", "The provider that a session starts with."),
    ("settings.defaultModel", "The model that a session starts with."),
    ("settings.defaultTools", "The built-in tools that the model gets."),
    ("settings.skills", "More folders to take skills from, from this file's folder."),
    ("settings.prompts", "More files or folders of prompt templates."),
    ("settings.extensions", "More files or folders of extensions, which run as it starts."),
    ("settings.packages", "Packages to install, with their extensions, skills and prompts."),
    ("settings.shellCommandPrefix", "What is run before each shell command."),
    ("servers.mcpServers", "The MCP servers by name."),
    ("servers.mcpServers.command", "The program to start, without its arguments."),
    ("servers.mcpServers.url", "A remote server's address."),
    ("servers.mcpServers.exposure", "With `direct` the model gets its tools without looking for them."),
];
