//! The files that a shell command plainly removes, moves or writes. Nothing is run or expanded.

use std::path::{Path, PathBuf};

use super::Touched;
use crate::agents::SKILL_FILE;
use crate::agents::hooks::Earlier;
use crate::syntax::{Span, shell};
use crate::vfs::paths::{name_of, normalize};

pub(super) fn touched(text: &str, cwd: &Path) -> Vec<Touched> {
    touched_in_dialect(text, cwd, |words| words)
}

/// `translate` gives the POSIX command that does what another shell's does.
pub(super) fn touched_in_dialect(
    text: &str,
    cwd: &Path,
    translate: fn(Vec<&str>) -> Vec<&str>,
) -> Vec<Touched> {
    let text = with_quotes_on_one_line(text);
    let text = text.as_str();
    let (mut touched, mut folder) = (Vec::new(), cwd.to_owned());
    for command in shell::commands(text, Span::new(0, text.len())) {
        let outputs = command.outputs.iter().filter_map(|&output| resolve(&folder, &text[output]));
        touched.extend(outputs.filter_map(written));
        let words = translate(command.words.iter().map(|&word| &text[word]).collect());
        match words[..] {
            // An agent may report the folder that the command ended in.
            ["cd", .., to] => {
                folder = resolve(&folder, to).filter(|to| to.is_dir()).unwrap_or(folder);
            }
            ["git", "-C", inside, program @ ("rm" | "mv"), ref rest @ ..] => {
                touched.extend(by_program(&folder.join(inside), program, rest));
            }
            ["git", program @ ("rm" | "mv"), ref rest @ ..] | [program, ref rest @ ..] => {
                touched.extend(by_program(&folder, program, rest));
            }
            [] => {}
        }
    }
    touched
}

fn by_program(folder: &Path, program: &str, arguments: &[&str]) -> Vec<Touched> {
    let operands = arguments.iter().filter(|word| !word.starts_with('-'));
    let mut paths = operands.filter_map(|word| resolve(folder, word));
    let is_in_place = || {
        arguments.iter().filter_map(|word| word.strip_prefix('-')).any(|flag| {
            flag.starts_with("-in-place") || !flag.starts_with('-') && flag.contains('i')
        })
    };
    match (name_of(Path::new(program)), arguments) {
        ("rm" | "rmdir" | "unlink" | "trash", _) => paths.map(Touched::Removed).collect(),
        ("Rename-Item", [from, name]) => {
            let moved = |from: PathBuf| Touched::Moved { to: from.with_file_name(name), from };
            resolve(folder, from).map(moved).into_iter().collect()
        }
        ("tee" | "touch" | "truncate", _) => paths.filter_map(written).collect(),
        ("sed" | "perl", _) if is_in_place() => paths.filter_map(written).collect(),
        ("npm" | "pnpm", ["pkg", "set" | "delete", ..]) => {
            written(folder.join("package.json")).into_iter().collect()
        }
        ("find", [top, .., "-name", name, "-delete"]) => {
            let pattern = resolve(folder, &format!("{top}/**/{name}"));
            pattern.map(Touched::Removed).into_iter().collect()
        }
        (program @ ("mv" | "cp"), _) => {
            let Some(target) = paths.next_back() else { return Vec::new() };
            let transfer = |from: PathBuf| {
                let inside = Some(target.join(name_of(&from))).filter(|inside| inside.exists());
                let to = inside.unwrap_or_else(|| target.clone());
                match program {
                    "mv" => Some(Touched::Moved { from, to }),
                    _ => written(to.join(SKILL_FILE)).or_else(|| written(to)),
                }
            };
            paths.filter_map(transfer).collect()
        }
        _ => Vec::new(),
    }
}

/// `None` if the word depends on a variable.
fn resolve(folder: &Path, word: &str) -> Option<PathBuf> {
    let word = word.strip_prefix("$PWD/").unwrap_or(word);
    (!word.contains('$')).then(|| normalize(&folder.join(word.replace("\\ ", " "))))
}

fn written(path: PathBuf) -> Option<Touched> {
    path.is_file().then_some(Touched::Written(path, Earlier::Unknown))
}

/// In a document a quote ends with its line, but in a real command it goes on. The text of a
/// here-document has no quotes.
fn with_quotes_on_one_line(text: &str) -> String {
    let (mut folded, mut quote, mut is_escaped) = (String::new(), None, false);
    for (at, c) in text.char_indices() {
        match (c, quote) {
            _ if std::mem::take(&mut is_escaped) => {}
            ('<', None) if text[at..].starts_with("<<") => return folded + &text[at..],
            ('\\', None | Some('"')) => is_escaped = true,
            ('"' | '\'', None) => quote = Some(c),
            _ => quote = quote.filter(|&open| open != c),
        }
        folded.push(if quote.is_some() && c == '\n' { ' ' } else { c });
    }
    folded
}
