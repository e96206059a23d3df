use std::path::Path;

use super::bare_key;
use super::unknown_field::move_under_metadata;
use crate::agents::{SKILL_FILE, fields, spec};
use crate::rules::prelude::*;
use crate::syntax::text::capitalized;
use crate::vfs::FileKind;

rule! {
    /// The claude.ai upload and the Skills API reject this skill.
    ///
    /// Only with the `claude-upload` target. They take just the specification's six fields, no
    /// `claude` or `anthropic` in the name, no tags in the description, one SKILL.md, 200 files
    /// and 30 MB.
    ///
    /// ```diff
    /// @@ skill-lsp.toml @@
    ///  targets = ["claude-upload"]
    /// @@ skills/notes/SKILL.md @@
    ///  ---
    ///  name: notes
    /// -description: Drafts notes in a <details> block.
    /// +description: Drafts notes in a details block.
    ///  ---
    /// ```
    "upload-rejected", Error, Check::File(Stage::Fields, check)
}

fn check(checker: &mut Checker<'_>) {
    let (document, text) = (checker.document, checker.text());
    let upload =
        checker.targets().first_with(Quirk::ValidatesUploads).filter(|_| checker.is_skill());
    let Some(upload) = upload else { return };
    let Some(table) = document.tables().into_iter().next() else { return };
    let mut rejections: Vec<(Span, String, Option<Fix>)> = Vec::new();
    for entry in table.map.entries() {
        let field = fields::find(table.keys.all, &entry.key);
        let is_taken = field.map_or_else(
            || table.meant_by(&entry.key).is_some(),
            |field| !field.readers(upload.into()).is_empty(),
        );
        if !is_taken {
            let what = format!("the field `{}`. Move it under `metadata`", excerpt(&entry.key, 60));
            rejections.push((
                bare_key(text, entry),
                what,
                move_under_metadata(document, &table, entry),
            ));
        }
        let Some(value) = entry.value.text() else { continue };
        let reserved = spec::UPLOAD_RESERVED_WORDS
            .into_iter()
            .find(|word| entry.key == "name" && value.to_lowercase().contains(word));
        if let Some(word) = reserved {
            rejections.push((
                entry.value.span,
                format!("a name that contains `{word}`. Rename the skill"),
                None,
            ));
        }
        if let Some(tag) = first_tag(value).filter(|_| entry.key == "description") {
            rejections.push((
                entry.value.span_of(text, tag),
                "a description with anything like a tag in it. Remove the angle brackets"
                    .to_owned(),
                None,
            ));
        }
    }
    rejections.extend(
        archive_problem(checker.project, document.folder())
            .map(|what| (document.first_line(), what, None)),
    );
    for (span, what, fix) in rejections {
        checker
            .report(span, format!("{} rejects {what}.", capitalized(upload.profile().name)))
            .agents(upload)
            .fix(fix);
    }
}

fn first_tag(text: &str) -> Option<Span> {
    text.split('<').skip(1).find_map(|rest| {
        let length =
            rest.find('>').filter(|_| rest.starts_with(|c: char| c.is_alphabetic() || c == '/'))?;
        Some(Span::at(Span::of(text, rest).start - 1, length + 2))
    })
}

fn archive_problem(project: &Project, skill: &Path) -> Option<String> {
    let (mut folders, mut files, mut bytes) = (vec![skill.to_owned()], 0, 0);
    while let Some(folder) = folders.pop() {
        for entry in project.files.entries(&folder).into_iter().filter(|entry| entry.name != ".git")
        {
            let path = folder.join(&entry.name);
            if entry.kind == FileKind::Folder {
                folders.extend((!entry.is_link).then_some(path));
            } else if entry.name == SKILL_FILE && folder != skill {
                return Some(format!(
                    "a skill with a second SKILL.md in it. Rename `{}`",
                    project.show(&path)
                ));
            } else {
                files += 1;
                bytes += project.files.size(&path).unwrap_or(0);
            }
        }
        if files > spec::UPLOAD_MAX_FILES || bytes > spec::UPLOAD_MAX_BYTES {
            return Some(format!(
                "a skill of more than {} files or {} MB. Bundle less",
                spec::UPLOAD_MAX_FILES,
                spec::UPLOAD_MAX_BYTES / 1_000_000
            ));
        }
    }
    None
}
