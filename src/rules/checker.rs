//! Runs the rules on one file. The editor, `check` and MCP all come through here.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashSet;

use super::severity::configured;
use super::{Check, CheckMode, Finding, Fix, ProjectFindings, Rule, Stage, file, suppression};
use crate::agents::manifests::{Flaw, FlawKind};
use crate::agents::{Length, Loss, Quirk, Target, Targets, installer};
use crate::references::Tier;
use crate::syntax::text::listed;
use crate::syntax::{Encoding, Source, Span};
use crate::vfs::paths::{folder_of, name_of};

use crate::workspace::{Document, FileRole, Kind, Project, Severity};

static STAGES: LazyLock<BTreeMap<Stage, Vec<&Rule>>> = LazyLock::new(|| {
    let mut stages: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for rule in super::all() {
        if let Check::File(stage, _) = rule.check {
            stages.entry(stage).or_default().push(rule);
        }
    }
    stages
});

pub(crate) struct Checked {
    /// Empty if the file cannot be read.
    pub source: Arc<Source>,
    pub findings: Vec<Finding>,
}

pub(super) struct Checker<'a> {
    pub project: &'a Project,
    pub document: &'a Document,
    rule: &'static Rule,
    findings: Vec<Finding>,
    loss: OnceCell<Loss>,
    flaws: OnceCell<Vec<Flaw>>,
    lengths: OnceCell<Vec<(Target, Length)>>,
    /// Whether a finding has already said why agents lose the file.
    pub loss_is_explained: bool,
}

/// `None` for a file that no agent reads, or that is gone.
pub(crate) fn check(
    project: &Project,
    project_findings: &ProjectFindings,
    path: &Path,
    mode: CheckMode,
) -> Option<Checked> {
    let role = project.role(path).filter(|role| role.kind != Kind::ImportedText)?;
    if role.targets.is_empty() {
        return unjudged(project, project_findings, path, role, mode);
    }
    match project.files.read(path) {
        Ok(source) => {
            let findings = check_document(
                project,
                project_findings,
                &Document::new(path, role, Arc::clone(&source)),
                mode,
            );
            Some(Checked { source, findings })
        }
        Err(error) => {
            let finding = file::unreadable_file::finding(project, path, &role, &error)?;
            Some(Checked {
                source: Arc::default(),
                findings: configured(project, path, &role, vec![finding], mode),
            })
        }
    }
}

/// An instruction file that is written for no target has one possible finding: that they lack it.
fn unjudged(
    project: &Project,
    project_findings: &ProjectFindings,
    path: &Path,
    role: FileRole,
    mode: CheckMode,
) -> Option<Checked> {
    let source = (role.kind == Kind::Instructions).then(|| project.files.read(path).ok())??;
    let document = Document::new(path, role, Arc::clone(&source));
    let all = project_findings.findings(&document);
    let mut findings: Vec<Finding> = all.filter(Finding::is_for_sync).collect();
    suppression::apply(&document, &mut findings);
    let findings = configured(project, path, &document.role, findings, mode);
    (!findings.is_empty()).then_some(Checked { source, findings })
}

pub(crate) fn check_document(
    project: &Project,
    project_findings: &ProjectFindings,
    document: &Document,
    mode: CheckMode,
) -> Vec<Finding> {
    let mut checker = Checker::new(project, document);
    let is_alias = project.index.file(&document.path).is_some_and(|file| file.alias_of.is_some());
    let is_linked_copy = is_alias && mode == CheckMode::Report;
    let is_complete = !is_linked_copy && checker.run(mode);
    let mut findings = checker.findings;
    if is_complete || is_linked_copy {
        findings.extend(project_findings.findings(document));
    }
    let comments = suppression::apply(document, &mut findings);
    for comment in comments.iter().filter(|_| is_complete && project.is_indexed) {
        findings.extend(file::unused_suppression::findings(project, document, comment));
    }
    super::fixing::withhold_from_undecoded(document, &mut findings);
    configured(project, &document.path, &document.role, findings, mode)
}

impl<'a> Checker<'a> {
    fn new(project: &'a Project, document: &'a Document) -> Checker<'a> {
        let rule = &file::unreadable_file::RULE;
        Checker {
            project,
            document,
            rule,
            findings: Vec::new(),
            loss: OnceCell::new(),
            flaws: OnceCell::new(),
            lengths: OnceCell::new(),
            loss_is_explained: false,
        }
    }

    /// Returns whether the file was usable enough to be checked through.
    fn run(&mut self, mode: CheckMode) -> bool {
        use Stage::{Completeness, Delimiters, Search, Syntax, Usable};
        let mut resume_at = Usable;
        let mut all_fields_parse = true;
        for (&stage, rules) in &*STAGES {
            if stage < resume_at
                || stage == Completeness && !all_fields_parse
                || stage == Search && !self.project.is_indexed
            {
                continue;
            }
            let before = self.findings.len();
            for &rule in rules {
                if let Check::File(_, check) = rule.check
                    && mode.may_see(self.project, rule)
                    && (stage != Usable || self.findings.is_empty())
                {
                    self.rule = rule;
                    check(self);
                }
            }
            match stage {
                _ if self.findings.len() == before => {}
                Usable => return false,
                Delimiters => resume_at = Search,
                Syntax => all_fields_parse = self.sees_all_fields(),
                _ => {}
            }
        }
        true
    }

    /// Whether what is wrong with the syntax hides no field.
    fn sees_all_fields(&self) -> bool {
        let is_sound_json =
            self.document.kind().is_json() && self.document.syntax_error().is_none();
        is_sound_json || self.loss().is_known_to_be_none()
    }

    pub(super) fn text(&self) -> &'a str {
        self.document.text()
    }

    pub(super) fn targets(&self) -> Targets {
        self.document.role.targets
    }

    pub(super) fn is_for(&self, target: Target) -> bool {
        self.targets().has(target)
    }

    /// The targets, but none for a copy in the folder of an agent that has no profile,
    /// as in `.kiro/skills`, unless the targets are chosen. That agent has its own tools and variables.
    pub(super) fn readers(&self) -> Targets {
        let Checker { project, document, .. } = *self;
        let home = document.role.skill_folder.as_deref().map(|skill| folder_of(folder_of(skill)));
        let is_foreign = home.is_some_and(|home| {
            name_of(home).starts_with('.')
                && home.starts_with(&project.root)
                && home != project.root
        }) && document.role.installed_in.is_none()
            && project.config.targets.is_empty();
        if is_foreign { Targets::NONE } else { self.targets() }
    }

    pub(super) fn is_skill(&self) -> bool {
        self.document.kind() == Kind::Skill
    }

    pub(super) fn report(&mut self, span: Span, message: impl Into<String>) -> &mut Finding {
        let (rule, agents, message) = (self.rule, self.targets(), message.into());
        self.findings.push_mut(Finding {
            rule,
            severity: rule.severity,
            span,
            message,
            agents,
            fix: None,
            related: None,
            causes: Vec::new(),
            size: None,
            effect: None,
        })
    }

    /// Takes back what was said within each span, for a finding that knows more. Gives for each
    /// the fix of one that was about all of it.
    pub(super) fn supersede(&mut self, spans: &[Option<Span>]) -> Vec<Option<Fix>> {
        let (text, findings) = (self.text(), &mut self.findings);
        let bare = |span: Span| text[span].trim_matches(['"', '\'']);
        let mut in_order: Vec<(Span, usize)> = findings.iter().map(|it| it.span).zip(0..).collect();
        in_order.sort_unstable();
        let mut stays = vec![true; findings.len()];
        let mut take_back = |span: Span| {
            let from = &in_order[in_order.partition_point(|(own, _)| own.start < span.start)..];
            let near = from.iter().take_while(|(own, _)| own.start <= span.end);
            near.filter(|(own, _)| own.end <= span.end).fold(None, |fix, &(own, number)| {
                stays[number] = false;
                fix.or_else(|| findings[number].fix.take_if(|_| bare(own) == bare(span)))
            })
        };
        let fixes = spans.iter().map(|span| span.and_then(&mut take_back)).collect();
        let mut stays = stays.into_iter();
        findings.retain(|_| stays.next().unwrap_or(true));
        fixes
    }

    /// What to call `agents` in a message that rests on the table of this file's fields.
    pub(super) fn by_documents(&self, agents: Targets) -> String {
        if self.document.kind().owner().is_some() {
            agents.as_documented()
        } else {
            agents.to_string()
        }
    }

    /// `Codex ignores`, in such a message.
    pub(super) fn ignoring(&self, agents: Targets) -> String {
        agents.doing("ignore").replacen(&agents.to_string(), &self.by_documents(agents), 1)
    }

    /// What this file's only target does with it, if it loads the file without a description.
    pub(super) fn without_description(&self) -> Option<String> {
        let (agent, role) = (self.targets().only()?, &self.document.role);
        let effect = agent.model()?.without_description(role.kind, role.plugin.is_some())?;
        Some(format!("{agent} {effect}"))
    }

    /// What `key` has to be, if a target drops this skill for its value.
    pub(super) fn refusal_of(&self, key: &str) -> Option<&'static str> {
        let strict = self.targets().with(Quirk::StrictFields);
        let models =
            strict.models().filter(|&(agent, _)| self.is_skill() && self.loss().dropped.has(agent));
        let mut refused = models.flat_map(|(_, model)| model.refused_fields(&self.document.source));
        refused.find(|&(field, _)| field == key).map(|(_, wanted)| wanted)
    }

    /// Reports a broken reference. Syntax alone matters less in a document that may never be read.
    pub(super) fn report_reference(
        &mut self,
        span: Span,
        tier: Tier,
        message: String,
    ) -> &mut Finding {
        let is_sure =
            tier == Tier::Change || tier == Tier::Syntax && self.document.kind() != Kind::Bundled;
        let severity = if is_sure { self.rule.severity } else { Severity::Info };
        self.report(span, message).severity(severity)
    }

    /// Tells whether a finding so far has reported the target that a span names.
    pub(super) fn is_reported(&self) -> impl Fn(Span) -> bool + use<> {
        let is_about_a_target =
            |finding: &&Finding| super::references::NAME_TARGETS.contains(&finding.rule.name);
        let mut spans: Vec<Span> =
            self.findings.iter().filter(is_about_a_target).map(|it| it.span).collect();
        spans.sort_unstable();
        move |span| {
            spans
                .get(spans.partition_point(|it| it.end <= span.start))
                .is_some_and(|it| it.start < span.end)
        }
    }

    pub(super) fn description_lengths(&self) -> &[(Target, Length)] {
        self.lengths.get_or_init(|| self.project.description_lengths(self.document))
    }

    /// What is wrong with this manifest or configuration, for the rules that share it out.
    pub(super) fn flaws(&self) -> &[Flaw] {
        let Checker { project, document, .. } = *self;
        self.flaws.get_or_init(|| {
            let top = project.repository().unwrap_or(&project.root);
            let manifest = document.kind().facts().packaging.zip(document.fields());
            let mut flaws = document.configuration_flaws();
            let is_declared = document.kind().facts().is_declared;
            if is_declared.is_some_and(|it| it(&project.files, &document.path)) {
                flaws.retain(|flaw| flaw.kind != FlawKind::Missing || !flaw.span.is_empty());
            }
            if let Some((packaging, root)) = manifest {
                // What is fatal in its hooks costs the plugin, and is among the packaging's flaws.
                flaws.retain(|flaw| !flaw.is_fatal);
                let own = packaging.flaws(&project.files, top, &document.path, root);
                let starts: FxHashSet<usize> = own.iter().map(|flaw| flaw.span.start + 1).collect();
                // Nor is a key of which those speak unknown as well.
                flaws.retain(|flaw| !starts.contains(&flaw.span.start));
                flaws.extend(own);
            }
            flaws
        })
    }

    /// What the agents would lose if the file were saved as plain UTF-8.
    pub(super) fn loss(&self) -> &Loss {
        self.loss.get_or_init(|| match &*self.document.source {
            source if source.encoding == Encoding::Utf8 && source.first_malformed().is_none() => {
                self.loss_of(source)
            }
            source => self.loss_of(&Source::new(source.text().to_owned(), Encoding::Utf8)),
        })
    }

    pub(super) fn loss_of(&self, source: &Source) -> Loss {
        let Document { role, .. } = self.document;
        match role.kind {
            Kind::Skill => Loss::of_skill(
                source,
                self.document.folder_name(),
                role.targets.union(role.bystanders),
            ),
            kind if kind.facts().refuses_byte_order_mark
                && source.encoding == Encoding::Utf8WithBom =>
            {
                Loss { judged: role.targets, dropped: role.targets, ..Loss::default() }
            }
            kind => kind.facts().loss.map(|loss| loss(source)).unwrap_or_default(),
        }
    }

    /// Reports `cause` with what the agents' models make of it, which also sets the severity.
    pub(super) fn report_loss(&mut self, span: Span, cause: &str, advice: &str) -> &mut Finding {
        self.loss_is_explained = true;
        let loss = self.loss().clone();
        self.report_given_loss(&loss, span, cause, advice)
    }

    pub(super) fn report_given_loss(
        &mut self,
        loss: &Loss,
        span: Span,
        cause: &str,
        advice: &str,
    ) -> &mut Finding {
        let (targets, kind) = (self.targets(), self.document.kind());
        let noun = kind.format().map_or("file", |format| format.noun);
        let effects = [
            (loss.dropped, "drop", format!("the {noun}")),
            (loss.emptied, "lose", "every field".to_owned()),
        ];
        let effects = effects.iter().filter(|(agents, ..)| !agents.is_empty());
        let effects = listed(
            effects.map(|(agents, verb, what)| format!("{} {what}", agents.doing(verb))),
            "and",
        );
        let unobserved = targets.without(loss.judged).without(Target::Spec);
        let mut lost = None;
        let mut is_skipped = self.is_skipped_by_installer();
        let (severity, effect) = match loss.agents() {
            _ if kind.is_documented_only() => (
                Severity::Warning,
                format!(", so {} may not load the file", targets.as_documented()),
            ),
            _ if !kind.is_markdown() || kind.is_entry() && !loss.dropped.is_empty() => {
                lost = kind.effect_if_invalid();
                let severity = if kind.is_entry() { Severity::Warning } else { Severity::Error };
                let stakes = self.document.stakes();
                (severity, format!(", so {targets} {}{stakes}", kind.facts().if_invalid))
            }
            agents if !agents.among(targets).is_empty() => {
                (Severity::Error, format!(", so {effects}"))
            }
            _ if !unobserved.is_empty() => (
                Severity::Warning,
                format!(", so {} may not load the {noun}", self.by_documents(unobserved)),
            ),
            _ if targets.has(Target::Spec) && is_skipped => {
                is_skipped = false;
                (Severity::Warning, format!(", so {} skips this skill", installer::TARGET))
            }
            _ if targets.has(Target::Spec) => {
                (Severity::Warning, ". The specification does not allow that".to_owned())
            }
            agents if !agents.is_empty() => {
                (Severity::Info, format!(". {} it, but {effects}", targets.doing("accept")))
            }
            _ => (
                Severity::Info,
                format!(". {} it, but stricter readers do not", targets.doing("accept")),
            ),
        };
        let agents = if loss.agents().is_empty() { targets } else { loss.agents() };
        let also = if is_skipped {
            format!(" {} skips it too.", installer::TARGET)
        } else {
            String::new()
        };
        let finding = self.report(span, format!("{cause}{effect}.{also} {advice}"));
        finding.effect = lost;
        finding.severity(severity).agents(agents)
    }

    /// A library is often installed with it, so a message says so even where it is no target.
    fn is_skipped_by_installer(&self) -> bool {
        let Document { role, source, .. } = self.document;
        self.is_skill()
            && role.installed_in.is_none()
            && self.project.config.targets.is_empty()
            && !Loss::of_skill(source, "", installer::TARGET.into()).dropped.is_empty()
    }
}
