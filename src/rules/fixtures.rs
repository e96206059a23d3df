//! Test data, which no agent loads and which is often broken on purpose.

use std::path::Path;

use crate::agents::SKILL_FILE;
use crate::vfs::paths::{folder_of, is_within, name_of};
use crate::workspace::Project;

/// Whether the file is test data, and no path that the user named leads into that data.
pub(super) fn is_unnamed_fixture(project: &Project, path: &Path) -> bool {
    let is_skill = |folder: &Path| project.files.is_file(&folder.join(SKILL_FILE));
    let holds_test_data = |folder: &&Path| {
        let name = name_of(folder).trim_matches('_').to_lowercase().replace(['-', '_'], "");
        let is_for_data =
            matches!(name.as_str(), "fixture" | "fixtures" | "testdata" | "testfixtures");
        // A folder of tests has instructions of its own, and so may one of fixtures.
        let is_for_tests = matches!(name.as_str(), "test" | "tests")
            && path.ancestors().skip(1).take_while(|at| at != folder).any(is_skill)
            && !path.strip_prefix(folder).is_ok_and(|rest| rest.to_string_lossy().starts_with('.'));
        let is_group =
            matches!(name_of(folder_of(folder)), "skills" | "commands" | "agents" | "rules");
        (is_for_data || is_for_tests) && !is_group && !is_skill(folder)
    };
    let above = path
        .ancestors()
        .skip(2)
        .take_while(|at| is_within(at, &project.root) && *at != project.root);
    above.filter(holds_test_data).last().is_some_and(|data| {
        !project
            .index
            .walk()
            .roots
            .iter()
            .any(|named| is_within(named, data) && is_within(path, named))
    })
}
