use crate::agents::LoadPlan;
use crate::rules::prelude::*;
use crate::syntax::text::listed;

rule! {
    /// An agent starts with more tokens than `budgets.startup-tokens` allows.
    ///
    /// This counts the instruction files and the skill listing in the project's root, with a
    /// library as if it were installed. They are paid for on every turn.
    ///
    /// ```diff
    /// @@ skill-lsp.toml @@
    ///  budgets.startup-tokens = 10
    /// @@ AGENTS.md @@
    /// -Please remember that it is important to always run all of the tests first.
    /// +Run the tests first.
    /// ```
    "startup-over-budget", Error, Check::Project(check)
}

fn check(project: &Project) -> Vec<Note> {
    let Some(limit) = project.config.budgets.startup_tokens else { return Vec::new() };
    let tokenizer = &project.config.tokenizer;
    let startups = project
        .targets()
        .models()
        .map(|(agent, model)| LoadPlan::of_project(project, agent, model));
    let over: Vec<(usize, LoadPlan)> = startups
        .map(|startup| (startup.tokens(tokenizer), startup))
        .filter(|&(tokens, _)| tokens > limit)
        .collect();
    let Some((_, largest)) = over.iter().max_by_key(|(tokens, _)| *tokens) else {
        return Vec::new();
    };
    let instructions = largest.instructions.iter().map(|file| (file.text.len(), &file.path));
    let skills = largest
        .listing
        .skills
        .iter()
        .filter_map(|skill| Some((skill.entry.len(), skill.path.as_ref()?)));
    let sent: Vec<_> = instructions.chain(skills).filter(|&(size, _)| size > 0).collect();
    let is_checked =
        |path| project.index.file(path).is_some_and(|file| file.place.kind != Kind::ImportedText);
    let Some(&(_, biggest)) = sent.iter().filter(|(_, path)| is_checked(path)).max() else {
        return Vec::new();
    };
    let totals = listed(
        over.iter().map(|(tokens, startup)| {
            format!("{} tokens in {}", tokenizer.show(*tokens), startup.agent)
        }),
        "and",
    );
    let message = format!(
        "Start-up takes {totals}, over the budget of {}. This file adds the most; `skill-lsp \
         context` shows the rest.",
        thousands(limit)
    );
    let agents: Targets = over.iter().map(|(_, startup)| startup.agent).collect();
    let causes = sent.iter().map(|&(_, path)| path.clone()).collect();
    vec![Note { causes, ..Note::new(biggest, Anchor::FirstLine, agents, message) }]
}
