//! `check --stdin-filename`, which reads no file at that path and writes none.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::{Args, Format, locate, read_baseline, terminal};
use crate::cli::{Status, output, read_any_input, write};
use crate::rules::{self, CheckMode, ProjectFindings, Safety, fix_all};
use crate::syntax::Source;
use crate::vfs::paths::{folder_of, normalize, relative};
use crate::workspace::{Project, Scope, find_root};

pub(super) struct Piped {
    pub scope: Scope,
    pub unsaved: (PathBuf, Arc<Source>),
}

impl Piped {
    pub(super) fn read(cwd: &Path, named: &Path, others: &[PathBuf]) -> Result<Piped> {
        ensure!(others.iter().all(|path| path == "-"), "--stdin-filename takes no other path");
        let path = normalize(&cwd.join(named));
        ensure!(!path.is_dir(), "{} is a folder", named.display());
        let source = read_any_input(None).context("cannot read the input")?;
        let folder = folder_of(&path);
        let root = find_root(folder).unwrap_or(if path.starts_with(cwd) { cwd } else { folder });
        let scope = Scope { root: root.to_owned(), paths: vec![path.clone()] };
        Ok(Piped { scope, unsaved: (path, Arc::new(source)) })
    }

    /// Prints the fixed text or its diff. The findings that are left go to standard error.
    pub(super) fn fix(
        &self,
        cwd: &Path,
        project: &Project,
        safety: Safety,
        args: &Args,
    ) -> Result<Status> {
        let (path, old) = &self.unsaved;
        let project_findings = ProjectFindings::of(project, CheckMode::Report);
        let fixed = project
            .document(path)
            .map(|document| fix_all(project, &project_findings, &document, safety).0);
        let new = fixed.unwrap_or_else(|| Arc::clone(old));
        if args.diff {
            let name = relative(path, cwd);
            output::diff(&write::lines_diff(old.text(), new.text(), &format!("a/{name}"), &name))?;
            return Ok(Status::failed_if(new != *old));
        }
        ensure!(new.is_decoded(), "the input is not UTF-8 text, so it is not fixed");
        output::bytes(&new.bytes())?;
        let project = project.updated(project.files.with_buffers([(path.clone(), Some(new))]));
        let checked = rules::check(
            &project,
            &project_findings.updated(&project, CheckMode::Report),
            path,
            CheckMode::Report,
        );
        let locate =
            |checked| locate(&project.files, path, checked, cwd, &project.root, Format::Concise);
        let found = checked.map(locate).unwrap_or_default();
        let mut left: Vec<_> = found.iter().collect();
        if let Some(mut baseline) = args.baseline.as_deref().map(read_baseline).transpose()? {
            left.retain(|one| !baseline.take(&one.stored_path, &one.fingerprint));
        }
        if !left.is_empty() {
            output::note(&anstream::adapter::strip_str(&terminal::concise(&left)).to_string());
        }
        Ok(Status::failed_if(left.iter().any(|one| args.fail_on.is_reached_by(one.severity))))
    }
}
