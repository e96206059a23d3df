mod broken_manifest_path;
mod invalid_manifest;
mod manifest_mismatch;
mod unloaded_component;

use super::prelude::*;
use crate::agents::manifests::FlawKind;

pub(super) static RULES: &[&Rule] = &[
    &invalid_manifest::RULE,
    &broken_manifest_path::RULE,
    &unloaded_component::RULE,
    &manifest_mismatch::RULE,
];

/// Reports the flaws of one kind that the file's agent finds in it.
fn report_flaws(checker: &mut Checker<'_>, kind: FlawKind) {
    let flaws = checker.flaws().iter().filter(|flaw| flaw.kind == kind);
    super::flaws::report(checker, checker.targets(), flaws.cloned().collect());
}
