//! The top-level `--help`, with the commands in groups. clap has no headings for commands.

use std::fmt::Write;

use clap::Command;

use super::output::{BOLD, paint};

/// A command that none of these names goes into the last.
const GROUPS: [(&str, &[&str]); 5] = [
    ("Understand a project", &["check", "context", "cost", "explain"]),
    ("Review", &["diff", "inspect"]),
    ("Change files", &["sync", "rename", "move-section", "menu"]),
    ("Load on demand", &["search", "show", "concise"]),
    ("Set up", &["init", "serve", "mcp", "hook"]),
];
const START: &str = "Start with `skill-lsp check` in your project. `skill-lsp context` then shows what each agent loads.";

pub(super) fn grouped(command: Command) -> Command {
    let names = || command.get_subcommands().map(Command::get_name);
    let is_grouped = |name: &&str| GROUPS.iter().any(|(_, members)| members.contains(name));
    let width = names().map(str::len).max().unwrap_or(0);
    let mut list = String::new();
    for (position, (heading, members)) in GROUPS.into_iter().enumerate() {
        let rest = names().filter(|name| position == GROUPS.len() - 1 && !is_grouped(name));
        _ = writeln!(list, "{}", paint(BOLD.underline(), format_args!("{heading}:")));
        for one in
            members.iter().copied().chain(rest).filter_map(|name| command.find_subcommand(name))
        {
            let about = one.get_about().map(ToString::to_string).unwrap_or_default();
            _ = writeln!(
                list,
                "  {}  {about}",
                paint(BOLD, format_args!("{:width$}", one.get_name()))
            );
        }
        list.push('\n');
    }
    let options = paint(BOLD.underline(), "Options:");
    command.help_template(format!(
        "{{about}}\n\n{START}\n\n{{usage-heading}} {{usage}}\n\n{list}{options}\n{{options}}{{after-help}}"
    ))
}
