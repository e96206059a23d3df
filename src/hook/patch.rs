//! Reads the patch format of `apply_patch`, which several agents have.

use std::path::Path;

use super::Touched;
use crate::agents::hooks::Earlier;
use crate::vfs::paths::normalize;

/// `None` if `text` holds no patch. It may stand inside a shell command.
pub(super) fn touched(text: &str, cwd: &Path) -> Option<Vec<Touched>> {
    let (_, patch) = text.split_once("*** Begin Patch")?;
    let mut touched = Vec::new();
    for line in patch.lines().take_while(|line| !line.starts_with("*** End Patch")) {
        let header = line.strip_prefix("*** ").and_then(|rest| rest.split_once(": "));
        if let Some((verb, path)) = header {
            let path = normalize(&cwd.join(path.trim()));
            match verb {
                "Add File" => touched.push(Touched::Written(path, Earlier::Absent)),
                "Delete File" => touched.push(Touched::Removed(path)),
                "Update File" => {
                    touched
                        .push(Touched::Written(path, Earlier::Replaced(vec![Default::default()])));
                }
                "Move to" => {
                    let from = touched.pop()?.path().to_owned();
                    touched.push(Touched::Moved { from, to: path });
                }
                _ => {}
            }
        } else if let Some(Touched::Written(_, Earlier::Replaced(hunks))) = touched.last_mut() {
            let [old, new] = hunks.last_mut()?;
            let (mark, text) = line.split_at_checked(1).unwrap_or((" ", ""));
            match mark {
                "@" => hunks.push(Default::default()),
                "-" => old.extend([text, "\n"]),
                "+" => new.extend([text, "\n"]),
                " " => [old, new].into_iter().for_each(|side| side.extend([text, "\n"])),
                _ => {}
            }
        }
    }
    Some(touched)
}
