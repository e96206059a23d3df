mod broken_manifest_path;
mod invalid_manifest;
mod manifest_mismatch;
mod unloaded_component;

use super::prelude::*;

pub(super) static RULES: &[&Rule] = &[
    &invalid_manifest::RULE,
    &broken_manifest_path::RULE,
    &unloaded_component::RULE,
    &manifest_mismatch::RULE,
];
