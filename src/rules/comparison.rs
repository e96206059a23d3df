//! Which findings a change has brought. `check --only-new` and the hook both ask this.

use std::path::Path;

use super::baseline::{Baseline, Fingerprint};
use super::{CheckMode, Checked, ProjectFindings, check};
use crate::workspace::{Base, Severity};

pub(crate) struct Comparison<'a> {
    pub base: &'a Base,
    /// Those of the base.
    pub project_findings: ProjectFindings,
}

impl Comparison<'_> {
    /// Leaves out what the file had in the base, under whichever name, unless it has become graver.
    pub(crate) fn retain_new(&self, path: &Path, Checked { source, findings }: &mut Checked) {
        if findings.is_empty() {
            return;
        }
        let (before, path) = (&self.base.project, self.base.earlier_path(path));
        let old = (before.files.exists(&path) || before.files.is_link(&path))
            .then(|| check(before, &self.project_findings, &path, CheckMode::Report));
        let Some(old) = old.flatten() else { return };
        let mut known = Baseline::default();
        for finding in &old.findings {
            known.add(finding.severity.name(), &Fingerprint::of(old.source.text(), finding));
        }
        findings.retain(|finding| {
            let fingerprint = Fingerprint::of(source.text(), finding);
            let levels = [Severity::Info, Severity::Warning, Severity::Error].into_iter();
            !levels
                .filter(|&level| level >= finding.severity)
                .any(|level| known.take(level.name(), &fingerprint))
        });
    }
}
