use std::collections::BTreeMap;
use std::path::Path;

use crate::agents::Cause;
use crate::references::is_template;
use crate::rules::prelude::*;
use crate::sync::{ImportPlace, stands_apart};
use crate::syntax::text::some_of;
use crate::vfs::paths::{folder_of, relative};
use crate::workspace::{AgentFile, Load};

rule! {
    /// Claude Code never loads this AGENTS.md, because a folder above it has a CLAUDE.md.
    ///
    /// Once any CLAUDE file has loaded, it reads AGENTS.md in no folder, neither at start-up nor
    /// later. A CLAUDE.md beside each one, holding `@AGENTS.md`, brings it back. All the files that
    /// one CLAUDE.md hides give one warning, and the others are marked in the editor. Templates and
    /// example projects are left alone.
    ///
    /// ```diff
    /// @@ CLAUDE.md @@
    ///  Run the tests before you commit.
    /// @@ api/AGENTS.md @@
    ///  Use metric units.
    /// @@ api/CLAUDE.md @@
    /// +@AGENTS.md
    /// ```
    "unloaded-agents-md", Warning, Check::Project(check)
}

fn check(project: &Project) -> Vec<Note> {
    let mut hidden: BTreeMap<_, Vec<&AgentFile>> = BTreeMap::new();
    for file in project.index.of_kind(Kind::Instructions) {
        let (folder, real) = (folder_of(&file.path), project.files.real_path(&file.path));
        if file.role.working_folder(project, &file.path) != folder || stands_apart(project, folder)
        {
            continue;
        }
        // Only an agent that follows imports can be helped.
        let agents = project.agents().without(file.role.loaded_by).models();
        for (agent, _) in agents.filter(|(_, model)| model.limits().import_depth > 0) {
            let loads = project.loads(agent, folder);
            if let Some(Cause::OtherFile(hider)) = loads.find(&real).and_then(Load::cause)
                && !hider.starts_with(folder)
                && !project.is_agent_specific(&file.path)
                && !file.role.importers.iter().any(|&(importer, _)| importer == agent)
                && !project.document(&file.path).is_some_and(|own| is_template(project, &own))
            {
                hidden.entry((hider.clone(), agent)).or_default().push(file);
            }
        }
    }
    let mut notes = Vec::new();
    for ((hider, agent), files) in &hidden {
        let companion = companion(project, *agent, &files[0].path);
        for (index, file) in files.iter().enumerate() {
            let others = if index == 0 { &files[1..] } else { &[] };
            let mut note = note(project, *agent, hider, &companion, &file.path, others);
            note.severity = (index > 0).then_some(Severity::Hint);
            notes.push(note);
        }
    }
    notes
}

/// The way from a hidden file's folder to the file that is to import it.
fn companion(project: &Project, agent: Target, path: &Path) -> String {
    let (folder, usual) = (folder_of(path), agent.profile().instruction_files[0]);
    let place = ImportPlace::find(project, folder, path, agent, &folder.join(usual));
    place.map_or_else(|| usual.to_owned(), |place| relative(&place.path, folder))
}

fn note(
    project: &Project,
    agent: Target,
    hider: &Path,
    companion: &str,
    path: &Path,
    others: &[&AgentFile],
) -> Note {
    let paths: Vec<String> = others.iter().map(|file| project.show(&file.path)).collect();
    let likewise = match &paths[..] {
        [] => String::new(),
        paths => format!(" The same goes for {}.", some_of(paths, 3)),
    };
    let import = format!("@{}", relative(path, folder_of(&path.with_file_name(companion))));
    let message = format!(
        "{agent} never loads this file, because {} exists. Add a {companion} beside it that holds \
         `{import}`.{likewise}",
        project.show(hider)
    );
    let is_free = |path: &&Path| {
        let beside = path.with_file_name(companion);
        !project.files.exists(&beside) && !project.files.is_link(&beside)
    };
    let all = [path].into_iter().chain(others.iter().map(|file| file.path.as_path()));
    let created: Vec<_> = all
        .filter(is_free)
        .map(|path| (path.with_file_name(companion), format!("{import}\n")))
        .collect();
    let title = match created.len() {
        1 => format!("Create a {companion} that imports it"),
        count => format!("Create {count} {companion} files that import these"),
    };
    let mut note = Note::new(path, Anchor::FirstLine, agent, message).related(hider);
    note.fix = (!created.is_empty()).then(|| Fix::guess(title, Action::Create(created)));
    note.causes.extend(others.iter().map(|file| file.path.clone()));
    note
}
