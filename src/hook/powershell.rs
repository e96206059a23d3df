//! The files that a PowerShell command plainly removes, moves or writes.

use std::path::Path;

use super::{Touched, commands};

/// Each cmdlet with its aliases, after the program that it is read as.
const CMDLETS: [(&str, &str); 6] = [
    ("rm", "remove-item del erase rd ri rm rmdir"),
    ("mv", "move-item mi move mv"),
    ("cp", "copy-item copy cp cpi"),
    ("Rename-Item", "rename-item ren rni"),
    ("tee", "set-content add-content clear-content out-file new-item tee-object ac ni sc tee"),
    ("cd", "set-location push-location cd chdir sl"),
];
const SWITCHES: [&str; 7] =
    ["-recurse", "-force", "-append", "-nonewline", "-passthru", "-verbose", "-noclobber"];

pub(super) fn touched(text: &str, cwd: &Path) -> Vec<Touched> {
    // A backtick joins lines, and a backslash escapes nothing.
    let text = text.replace("`\r\n", " ").replace("`\n", " ").replace('\\', "/");
    commands::touched_in_dialect(&text, cwd, as_posix)
}

fn as_posix(words: Vec<&str>) -> Vec<&str> {
    let name = words.first().map(|word| word.to_lowercase()).unwrap_or_default();
    let known = CMDLETS.iter().find(|(_, names)| names.split(' ').any(|it| it == name));
    let Some(&(program, _)) = known else { return words };
    let (mut paths, mut target, mut rest) = (Vec::new(), None, words.into_iter().skip(1));
    while let Some(word) = rest.next() {
        match word.to_lowercase().as_str() {
            "-path" | "-literalpath" | "-filepath" => {}
            "-destination" | "-newname" => target = rest.next(),
            "-whatif" => return Vec::new(),
            option
                if SWITCHES.contains(&option)
                    || option.starts_with('-') && option.contains(':') => {}
            option if option.starts_with('-') => _ = rest.next(),
            _ => paths.extend(
                word.split(',').map(|it| it.trim_matches(['"', '\''])).filter(|it| !it.is_empty()),
            ),
        }
    }
    // After the path of a file that is written comes its text.
    paths.truncate(if program == "tee" { 1 } else { usize::MAX });
    [program].into_iter().chain(paths).chain(target).collect()
}
