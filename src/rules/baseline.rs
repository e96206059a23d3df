//! The findings that a project has accepted for now. Entries hold no line numbers, so they
//! survive edits elsewhere in the file.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Finding, Rule};
use crate::syntax::text::excerpt;

pub(crate) const DEFAULT_FILE: &str = "skill-lsp-baseline.json";
const VERSION: u32 = 1;
/// How much of a finding's text tells it from others.
const FINGERPRINTED_CHARACTERS: usize = 80;

#[derive(Default)]
pub(crate) struct Baseline(BTreeMap<Key, Sizes>);

/// How many findings were accepted at each size. `None` covers any.
type Sizes = BTreeMap<Option<usize>, usize>;

/// What a baseline knows a finding by, within its file.
pub(crate) struct Fingerprint {
    pub rule: &'static Rule,
    size: Option<usize>,
    /// FNV-1a of the offending text. Stored baselines hold it, so it can never change.
    hash: u64,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Key {
    path: String,
    rule: String,
    fingerprint: String,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    findings: Vec<StoredFinding>,
}

#[derive(Serialize, Deserialize)]
struct StoredFinding {
    #[serde(flatten)]
    key: Key,
    count: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    size: Option<usize>,
}

impl Baseline {
    pub(crate) fn parse(json: &str) -> Result<Baseline, String> {
        let stored: Stored = serde_json::from_str(json).map_err(|error| error.to_string())?;
        if stored.version != VERSION {
            return Err(format!("its version {} needs a newer skill-lsp", stored.version));
        }
        let mut baseline = Baseline::default();
        for StoredFinding { key, count, size } in stored.findings {
            baseline.0.entry(key).or_default().insert(size, count);
        }
        Ok(baseline)
    }

    pub(crate) fn to_json(&self) -> serde_json::Result<String> {
        let findings = self.0.iter().flat_map(|(key, sizes)| {
            sizes.iter().map(|(&size, &count)| StoredFinding { key: key.clone(), count, size })
        });
        Ok(serde_json::to_string_pretty(&Stored {
            version: VERSION,
            findings: findings.collect(),
        })? + "\n")
    }

    pub(crate) fn add(&mut self, path: &str, fingerprint: &Fingerprint) {
        let sizes = self.0.entry(Key::of(path, fingerprint)).or_default();
        *sizes.entry(fingerprint.size).or_default() += 1;
    }

    /// Drops the entries of the paths that are about to be recorded anew.
    pub(crate) fn forget(&mut self, is_renewed: impl Fn(&str) -> bool) {
        self.0.retain(|key, _| !is_renewed(&key.path));
    }

    /// Uses up the entry for this finding, if there is one that it has not outgrown by a tenth.
    pub(crate) fn take(&mut self, path: &str, fingerprint: &Fingerprint) -> bool {
        let covers = |accepted: Option<usize>| {
            accepted
                .zip(fingerprint.size)
                .is_none_or(|(then, now)| now.saturating_sub(then) <= then / 10)
        };
        let sizes = self.0.get_mut(&Key::of(path, fingerprint)).into_iter().flatten();
        let fitting = sizes.filter(|(size, left)| **left > 0 && covers(**size));
        let tightest = fitting.min_by_key(|(size, _)| size.unwrap_or(usize::MAX));
        tightest.map(|(_, left)| *left -= 1).is_some()
    }
}

impl Key {
    fn of(path: &str, fingerprint: &Fingerprint) -> Key {
        Key {
            path: path.to_owned(),
            rule: fingerprint.rule.name.to_owned(),
            fingerprint: fingerprint.digest(),
        }
    }
}

impl Fingerprint {
    pub(crate) fn of(text: &str, finding: &Finding) -> Fingerprint {
        // Where a size limit falls moves with every edit above it.
        let moves = super::budgets::RULES.iter().any(|rule| rule.name == finding.rule.name);
        let offending = if moves {
            String::new()
        } else {
            excerpt(&text[finding.span], FINGERPRINTED_CHARACTERS)
        };
        let hash = offending.bytes().fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        });
        Fingerprint { rule: finding.rule, size: finding.size, hash }
    }

    pub(crate) fn digest(&self) -> String {
        format!("{:016x}", self.hash)
    }
}
