//! Makes an agent read instruction files of another name, through its own setting.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Options;
use crate::agents::{NamesSetting, Target};
use crate::syntax::Source;
use crate::syntax::setting::{NewValue, with_value};
use crate::vfs::Proposed;
use crate::vfs::paths::name_of;
use crate::workspace::{Kind, Project};

/// The agent's settings file in `folder` with these names, beside those that it has there and in the
/// root. All else in the file stays as it is.
pub(super) fn naming(
    project: &Project,
    folder: &Path,
    agent: Target,
    new: &[String],
) -> Option<(PathBuf, Proposed)> {
    let (NamesSetting { file, keys }, model) =
        (agent.profile().names_setting.as_ref()?, agent.model()?);
    let (path, files) = (folder.join(file), &project.files);
    let configured = |folder| model.configured_names(&project.environment(agent, folder));
    let mut names = configured(folder);
    let earlier = names.len();
    for name in configured(&project.root).into_iter().chain(new.iter().cloned()) {
        names.extend((!names.contains(&name)).then_some(name));
    }
    if names.len() == earlier || project.is_ignored(&path) || files.is_link(&path) {
        return None;
    }
    let old = if files.exists(&path) { files.read(&path).ok()? } else { Arc::default() };
    let text = with_value(&path, old.text(), keys, NewValue::Strings(&names));
    Some((path, Proposed::Text(Source::new(text.filter(|_| old.is_decoded())?, old.encoding))))
}

/// A setting holds for every folder below its own, and so for files that the agent is not to get.
pub(super) fn may_add(
    project: &Project,
    options: &Options,
    agent: Target,
    names: &[String],
) -> bool {
    let is_withheld =
        |(subject, from): &(PathBuf, Target)| *from == agent && project.files.is_folder(subject);
    let is_reserved = |path: &Path| {
        names.iter().any(|name| name == name_of(path)) && project.is_agent_specific(path)
    };
    !options.withheld.keys().any(is_withheld)
        && (project.config.agent_specific.is_empty()
            || !project.index.of_kind(Kind::Instructions).any(|file| is_reserved(&file.path)))
}
