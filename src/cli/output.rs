//! Results go to standard output, and everything else to standard error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::syntax::text::printable;

pub(super) const BOLD: Style = Style::new().bold();
pub(super) const DIM: Style = Style::new().dimmed();
pub(super) const RED: Style = AnsiColor::Red.on_default().bold();
pub(super) const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
pub(super) const BLUE: Style = AnsiColor::Blue.on_default().bold();

pub(super) fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

/// Prints `text` byte for byte.
pub(super) fn plain(text: &str) -> io::Result<()> {
    bytes(text.as_bytes())
}

pub(super) fn bytes(bytes: &[u8]) -> io::Result<()> {
    finish(io::stdout().lock(), bytes)
}

/// Prints `text` with its colours, or without them where they are not wanted.
pub(super) fn styled(text: &str) -> io::Result<()> {
    if anstream::AutoStream::choice(&io::stdout()) == anstream::ColorChoice::Never {
        // In one write: the stream would make one for each stretch between two colours.
        return plain(&anstream::adapter::strip_str(text).to_string());
    }
    finish(anstream::stdout().lock(), text.as_bytes())
}

/// Prints a user's text exactly for a program, and with control characters spelt out for a terminal.
pub(super) fn content(text: &str) -> io::Result<()> {
    if !io::stdout().is_terminal() {
        return plain(text);
    }
    plain(
        &text
            .lines()
            .map(|line| printable(&line.replace('\t', "    ")).into_owned() + "\n")
            .collect::<String>(),
    )
}

/// Prints a diff exactly for a program, and with control characters spelt out for a terminal.
pub(super) fn diff(text: &str) -> io::Result<()> {
    if !io::stdout().is_terminal() {
        return plain(text);
    }
    let line = |line: &str| {
        let style = match line.as_bytes().first() {
            Some(b'+') => AnsiColor::Green.on_default(),
            Some(b'-') => AnsiColor::Red.on_default(),
            _ => Style::new(),
        };
        paint(style, printable(line)) + "\n"
    };
    styled(&text.lines().map(line).collect::<String>())
}

pub(super) fn json(value: &impl serde::Serialize) -> io::Result<()> {
    let mut json = serde_json::to_string_pretty(value)? + "\n";
    // JSON lets these controls stand raw in a string, and a terminal obeys them.
    let is_control = |c: char| ('\u{7f}'..='\u{9f}').contains(&c);
    if json.contains(is_control) {
        let escape = |c| if is_control(c) { format!("\\u{:04x}", c as u32) } else { c.to_string() };
        json = json.chars().map(escape).collect();
    }
    plain(&json)
}

pub(super) fn note(message: &str) {
    let lines: Vec<_> = message.lines().map(printable).collect();
    _ = writeln!(anstream::stderr(), "{}", lines.join("\n"));
}

pub(super) fn warning(message: &str) {
    _ = write!(anstream::stderr(), "{} ", paint(YELLOW, "warning:"));
    note(message);
}

pub(super) fn error(message: &str) {
    _ = write!(anstream::stderr(), "{} ", paint(RED, "error:"));
    note(message);
}

/// A spinner that is drawn only on a terminal, and clears itself when dropped.
pub(super) fn progress(doing: &'static str) -> ProgressBar {
    let bar = ProgressBar::new_spinner().with_message(doing).with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(100));
    }
    bar
}

/// Turns a spinner into a count of files.
pub(super) fn count_files(bar: &ProgressBar, doing: &'static str, files: usize) {
    bar.set_message(doing);
    bar.set_length(files as u64);
    if let Ok(style) =
        ProgressStyle::with_template("{spinner} {msg} {human_pos} of {human_len} files")
    {
        bar.set_style(style);
    }
}

/// A reader that has seen enough, such as `head`, is no error.
fn finish(mut stream: impl Write, bytes: &[u8]) -> io::Result<()> {
    match stream.write_all(bytes).and_then(|()| stream.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}
