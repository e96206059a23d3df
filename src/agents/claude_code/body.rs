//! What Claude Code replaces in the body of a skill or command when it is invoked.

use crate::agents::expansion::{Expansion, PLUGIN_ROOT, SKILL_DIR, Variable};
use crate::syntax::{Markdown, Node, Span, line_at};

pub(super) const EXPANSION: Expansion = Expansion {
    prefix: "CLAUDE_",
    variables: &VARIABLES,
    declared_arguments,
    positional_arguments,
    inline_commands,
};

/// Replaced only when written with braces.
pub(crate) const VARIABLES: [Variable; 6] = [
    Variable {
        name: SKILL_DIR,
        meaning: "The skill's folder. Not set in commands or hooks.",
        only_in_plugins: false,
    },
    Variable {
        name: "CLAUDE_PROJECT_DIR",
        meaning: "The project's root folder.",
        only_in_plugins: false,
    },
    Variable {
        name: "CLAUDE_SESSION_ID",
        meaning: "The id of the current session.",
        only_in_plugins: false,
    },
    Variable {
        name: "CLAUDE_EFFORT",
        meaning: "The current effort level.",
        only_in_plugins: false,
    },
    Variable { name: PLUGIN_ROOT, meaning: "The plugin's folder.", only_in_plugins: true },
    Variable {
        name: "CLAUDE_PLUGIN_DATA",
        meaning: "The plugin's folder for lasting data.",
        only_in_plugins: true,
    },
];

/// The names under `arguments`, each of which is replaced as `$name`.
pub(crate) fn declared_arguments(fields: &Node) -> Vec<&str> {
    let strings =
        fields.get("arguments").into_iter().flat_map(Node::one_or_many).filter_map(Node::text);
    strings.flat_map(str::split_whitespace).collect()
}

/// Each `$N` that is replaced by the argument N, counted from zero, when there is one.
pub(crate) fn positional_arguments(text: &str, body_start: usize) -> Vec<(Span, usize)> {
    let mut spared = Span::default();
    let mut line = Span::default();
    let argument = |(at, _): (usize, &str)| {
        let start = body_start + at;
        let rest = &text[start + 1..];
        let tail = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let digits = &rest[..rest.len() - tail.len()];
        let index = digits.parse().ok().filter(|_| digits == "0" || !digits.starts_with('0'))?;
        let in_word = tail.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
        let in_number = tail
            .strip_prefix(['.', ','])
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        let escaped = text[..start].ends_with('\\') && !text[..start].ends_with("\\\\");
        if !line.contains(start) {
            line = line_at(text, start);
            spared = awk_programs(&text[line])
                .map_or_else(Span::default, |programs| programs.shifted(line.start));
        }
        (!in_word && !in_number && !escaped && !spared.contains(start))
            .then_some((Span::at(start, digits.len() + 1), index))
    };
    text[body_start..].match_indices('$').filter_map(argument).collect()
}

/// From the first to the last one-line `awk '{…}'` of a line. Such programs are left alone.
fn awk_programs(line: &str) -> Option<Span> {
    let program = |after: &str| {
        let (options, program) = after.split_once("'{")?;
        let (program, _) = program.split_once('\'')?;
        (!options.contains('|')).then(|| Span::of(line, program))
    };
    let mut programs = line.split("awk ").skip(1).filter_map(program);
    let first = programs.next()?;
    Some(Span::new(first.start, programs.last().unwrap_or(first).end))
}

/// Each ``!`command` `` that runs when the skill is invoked. Only a plain code span protects one.
pub(crate) fn inline_commands(text: &str, body_start: usize, markdown: &Markdown) -> Vec<Span> {
    let command = |at: usize| {
        let start = body_start + at;
        let opens = start == body_start || text[..start].ends_with(char::is_whitespace);
        let protected =
            markdown.code_span_at(start).is_some_and(|code| !text[code.span].starts_with("``"));
        let length =
            text[start + 2..].find('`').filter(|&length| opens && !protected && length > 0)?;
        Some(Span::at(start, length + 3))
    };
    memchr::memmem::find_iter(&text.as_bytes()[body_start..], "!`").filter_map(command).collect()
}

/// The text of each inline command, and of each block whose fence is marked with `!`.
pub(crate) fn commands(text: &str, body_start: usize, markdown: &Markdown) -> Vec<Span> {
    let inline = inline_commands(text, body_start, markdown).into_iter();
    let blocks = markdown.code_blocks.iter().filter(|block| block.language == "!");
    let mut all: Vec<Span> = inline.map(|span| Span::new(span.start + 2, span.end - 1)).collect();
    all.extend(blocks.map(|block| block.content));
    all.sort_unstable();
    all
}

/// The first `!` that ends a code span, with the text up to the next span on its line. By public
/// reports, earlier releases ran that text. 2.1.358 does not.
pub(crate) fn former_inline_command(text: &str, markdown: &Markdown) -> Option<Span> {
    markdown.code_spans.windows(2).find_map(|pair| {
        let (closed, next) = (pair[0].span, pair[1].span);
        let is_open = text[closed].ends_with(" !`") && !text[closed.end..next.start].contains('\n');
        is_open.then(|| Span::new(closed.end - 2, next.start + 1))
    })
}

/// The variable that is meant by a made-up one, such as `CLAUDE_SKILL_ROOT`.
pub(crate) fn variable_meant_by(name: &str) -> Option<&'static str> {
    let (start, _) = name
        .rsplit_once('_')
        .filter(|(_, end)| matches!(*end, "ROOT" | "DIR" | "PATH" | "HOME" | "FOLDER"))?;
    let folders = [SKILL_DIR, "CLAUDE_PLUGIN_ROOT", "CLAUDE_PROJECT_DIR"];
    folders.into_iter().find(|known| {
        known.rsplit_once('_').is_some_and(|(own, _)| own == start.trim_end_matches("_BASE"))
    })
}
