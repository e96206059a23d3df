use rustc_hash::FxHashSet;

use crate::agents::Import;
use crate::rules::prelude::*;
use crate::sync::{ImportPlace, SpareImport};
use crate::vfs::paths::joined;

rule! {
    /// An import makes an agent send one file twice on every turn.
    ///
    /// Copilot CLI reads AGENTS.md by itself, and again inside a CLAUDE.md that says `@AGENTS.md`.
    /// A CLAUDE.md that is a symbolic link to it is sent once. The same holds for a file that two
    /// instruction files import.
    ///
    /// ```diff
    /// @@ .github/copilot-instructions.md @@
    /// -@../AGENTS.md
    /// +Keep pull requests small.
    /// @@ AGENTS.md @@
    ///  Run the tests.
    /// ```
    "sent-twice", Info, Check::File(Stage::Body, check)
}

fn check(checker: &mut Checker<'_>) {
    let Checker { project, document, .. } = *checker;
    let cwd = document.role.working_folder(project, &document.path);
    for (agent, model) in document.role.loaded_by.models().filter(|_| document.text().contains('@'))
    {
        let loads = project.loads(agent, cwd);
        let sent = || loads.all().iter().filter(|load| load.is_sent);
        let Some(own) = sent().position(|load| *load.path == document.path && load.depth == 0)
        else {
            continue;
        };
        // A file that the agent reads by itself is not the copy, wherever it comes.
        let elsewhere = sent().enumerate().filter(|&(at, load)| at < own || load.depth == 0);
        let elsewhere: FxHashSet<_> = elsewhere.map(|(_, load)| &load.real_path).collect();
        let imported = sent().skip(own + 1).take_while(|load| load.depth > 0);
        let imports = model.imports(document.text(), document.markdown());
        for copy in imported.filter(|load| load.depth == 1 && elsewhere.contains(&load.real_path)) {
            let leads_there =
                |import: &&Import| joined(document.folder(), &import.path) == *copy.path;
            let Some(import) = imports.iter().find(leads_there) else { continue };
            let (tokenizer, text) =
                (project.config.tokenizer_for(agent), project.files.read(&copy.path));
            let tokens = tokenizer.show(tokenizer.count(text.unwrap_or_default().text()));
            let message = format!(
                "{agent} has {} already, so this import sends its {tokens} tokens twice on every turn. {}",
                project.show(&copy.path),
                advice(project, SpareImport::of(project, document, import.span, &copy.path))
            );
            checker.report(import.span, message).agents(agent).related =
                Some(copy.path.to_path_buf());
        }
    }
}

fn advice(project: &Project, import: SpareImport) -> String {
    match import {
        SpareImport::Removable => "Remove it.".to_owned(),
        SpareImport::Alone => {
            "Make this file a link to that one, as `skill-lsp sync` does.".to_owned()
        }
        SpareImport::Needed(agent, Some(ImportPlace { path, line })) => {
            format!("{agent} needs it, so move it to {} as `{line}`.", project.show(&path))
        }
        SpareImport::Needed(agent, None) => {
            format!("{agent} needs it, so keep one instruction file, as `skill-lsp sync` does.")
        }
    }
}
