use rustc_hash::FxHashSet;

use super::grouped;
use crate::references::Tier;
use crate::rules::prelude::*;

rule! {
    /// Something that looks like a path leads nowhere, and nothing shows whether it should.
    ///
    /// If it means a file here, the model cannot read it. It may as well be an example, or a file
    /// of another project, which is why this is not a warning.
    ///
    /// ```diff
    /// @@ skill-lsp.toml @@
    ///  rules.unresolved-path = "info"
    /// @@ AGENTS.md @@
    /// -The first version kept `billing/rates.py`.
    /// +The first version kept its own rates.
    /// ```
    "unresolved-path", Hint, Check::File(Stage::Search, check)
}

fn check(checker: &mut Checker<'_>) {
    let Checker { project, document, .. } = *checker;
    let all = document.file_references(project);
    let surer =
        all.iter().filter(|to| to.tier > Some(Tier::Shape)).chain(document.removed_files(project));
    let reported: FxHashSet<_> = surer.map(|to| &to.target).collect();
    let doubtful =
        all.iter().filter(|to| to.tier == Some(Tier::Shape) && !reported.contains(&to.target));
    for mentions in grouped(doubtful, |to| &to.target) {
        let written = excerpt(&document.text()[mentions[0].span], 80);
        checker.report(
            mentions[0].span,
            format!(
                "`{written}` is not in this project. If the model should read it, correct the path."
            ),
        );
    }
}
