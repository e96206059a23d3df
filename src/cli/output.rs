//! Results go to standard output, and everything else to standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::{Serialize, Serializer};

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

/// Prints a value while it is serialised, so that a large one is never held as text.
pub(super) fn json(value: &impl Serialize) -> io::Result<()> {
    let mut stream = WithoutControls(BufWriter::with_capacity(1 << 16, io::stdout().lock()));
    let written = serde_json::to_writer_pretty(&mut stream, value).map_err(io::Error::from);
    unless_hung_up(written.and_then(|()| stream.write_all(b"\n")).and_then(|()| stream.flush()))
}

/// A JSON array whose items are made as they are written.
pub(super) struct Each<Items>(pub Items);

impl<Items: Iterator<Item: Serialize> + Clone> Serialize for Each<Items> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

/// JSON lets DEL and the C1 controls stand raw in a string, and a terminal obeys them.
struct WithoutControls<W>(W);

impl<W: Write> Write for WithoutControls<W> {
    /// serde_json never splits a character between two writes.
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut rest = bytes;
        while let Some(at) = rest.iter().position(|byte| matches!(byte, 0x7f | 0xc2)) {
            self.0.write_all(&rest[..at])?;
            rest = match &rest[at..] {
                [0xc2, code @ 0x80..=0x9f, rest @ ..] | [code @ 0x7f, rest @ ..] => {
                    write!(self.0, "\\u{code:04x}").map(|()| rest)?
                }
                _ => self.0.write_all(&rest[at..=at]).map(|()| &rest[at + 1..])?,
            };
        }
        self.0.write_all(rest).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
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

fn finish(mut stream: impl Write, bytes: &[u8]) -> io::Result<()> {
    unless_hung_up(stream.write_all(bytes).and_then(|()| stream.flush()))
}

/// A reader that has seen enough, such as `head`, is no error.
fn unless_hung_up(written: io::Result<()>) -> io::Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result,
    }
}
