//! Whether a sentence needs the thing that it is around, makes it, doubts it or only shows it.

use super::words::{CODE, Word};
use super::{Sentence, is_indefinite, is_joint};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stance {
    /// It is the program of a command, or what an interpreter is given.
    Runs,
    /// The model is told to read, run or follow it.
    Uses,
    /// It is some other argument of a command.
    Passes,
    Neutral,
    Writes,
    /// It may or may not be there.
    Tests,
    Illustrates,
    /// It is said to be gone, or not to be used.
    Denies,
    /// It lies in another repository or project.
    Elsewhere,
}

/// Words after which a path has to be there.
#[rustfmt::skip]
pub(super) const USES: &[&str] = &[
    "read", "reads", "see", "open", "load", "loads", "follow", "consult", "refer", "run", "runs",
    "execute", "call", "invoke", "use", "uses", "using", "with", "via", "against", "following",
    "from", "per", "by", "copy", "import", "edit", "update", "check", "review", "bundled",
    "bundles", "checking", "reading", "prefer",
    "defined", "documented", "described", "lives", "live", "located", "参考", "参见", "详见", "读取", "阅读",
    "运行", "执行", "使用",
];
/// Words after which a path is an output.
#[rustfmt::skip]
pub(super) const WRITES: &[&str] = &[
    "create", "creates", "created", "creating", "write", "writes", "written", "writing", "save",
    "saves", "saved", "generate", "generates", "generated", "output", "outputs", "produce",
    "produces", "emit", "emits", "store", "stores", "record", "append", "export", "download",
    "clone", "cloned", "move", "put", "scaffold", "scaffolds", "persist", "cache",
    "fetches", "downloads",
    "生成", "保存", "写入", "创建",
    "输出",
];
/// What joins a verb of writing to the place that is written.
#[rustfmt::skip]
const DESTINATIONS: &[&str] = &[
    "to", "into", "in", "at", "as", "under", "file", "folder", "directory", ":", "到", "至",
];
/// What may stand between a path and what is said of it.
#[rustfmt::skip]
const COPULAS: &[&str] = &[
    ",", CODE, "and", "or", "(", ":", "file", "files", "script", "folder", "directory", "is", "are",
    "was", "were", "has", "have", "been", "be", "will", "gets", "does", "auto", "automatically",
    "now",
];
/// What stands in a condition in place of the path that it is about.
#[rustfmt::skip]
const UNNAMED: &[&str] = &[
    CODE, "it", "it's", "they", "one", "file", "files", "if", "when", "unless", "where", "does",
    "doesn't", "do", "and", "or",
];
const PRESENCE: &[&str] =
    &["exists", "exist", "present", "available", "installed", "missing", "absent", "存在"];
/// What a verb of writing is only the name of, as in "the download script".
const TOOLS: &[&str] = &["script", "template", "checklist", "guide", "schema", "format"];

impl Stance {
    pub(crate) fn accounts_for_absence(self) -> bool {
        !matches!(self, Stance::Runs | Stance::Uses | Stance::Passes | Stance::Neutral)
    }
}

impl Sentence<'_> {
    pub(crate) fn stance(&self) -> Stance {
        if self.is_labelled_as_example() {
            Stance::Illustrates
        } else if self.doubts_presence() {
            Stance::Tests
        } else {
            self.predicate().or_else(|| self.governor()).unwrap_or(Stance::Neutral)
        }
    }

    /// What an introduction with this stance says of the things below it.
    pub(crate) fn stance_on_what_follows(&self, own: Stance) -> Stance {
        // "Details, examples and checklists" is what some files hold.
        let is_one_of_several = || {
            let mut pairs = self.before.windows(2);
            pairs.any(|words| words[0] == "examples" && matches!(&*words[1], "," | "and" | "or"))
        };
        match own {
            Stance::Neutral | Stance::Uses
                if self.has(&["example", "e.g", "bad", "good", "wrong", "示例"])
                    || self.has(&["examples"]) && !is_one_of_several() =>
            {
                Stance::Illustrates
            }
            stance => stance,
        }
    }

    /// "Example: …", "Example questions: …" and "(e.g. …" cover all that follows them.
    pub(crate) fn is_labelled_as_example(&self) -> bool {
        let is_label =
            |word: &str| matches!(word, "example" | "examples" | "good" | "示例" | "例如");
        let aside = self.before.iter().take_while(|word| *word != ")").position(|word| word == "(");
        matches!(&self.before[..], [.., colon, label] if colon == ":" && is_label(label))
            || matches!(&self.before[..], [.., colon, _, label] if colon == ":" && label == "example")
            || aside.is_some_and(|at| at > 0 && matches!(&*self.before[at - 1], "e.g" | "eg"))
    }

    /// The nearest word before the span that says what is done with it.
    fn governor(&self) -> Option<Stance> {
        let is_negated = |at: usize| {
            let mut earlier = self.before[at + 1..].iter().take(3).take_while(|word| *word != ",");
            earlier.any(|word| matches!(word.as_ref(), "not" | "never" | "don't" | "no" | "avoid"))
        };
        let nearest =
            self.before.iter().map(Word::as_ref).find(|word| !is_joint(word) || *word == ":");
        let is_destination = nearest.is_some_and(|word| DESTINATIONS.contains(&word));
        let words = self.before.iter().map(Word::as_ref).enumerate();
        let mut words = words.filter(|&(_, word)| !is_joint(word)).enumerate();
        words.find_map(|(distance, (at, word))| {
            let earlier = self.before.get(at + 1).map_or("", Word::as_ref);
            Some(match word {
                _ if is_indefinite(word) && distance == 0 => Stance::Illustrates,
                "new" | "named" | "called" if distance <= 1 => Stance::Writes,
                "not" | "no" | "never" | "old" | "former" | "formerly" | "was" | "previously"
                | "than" | "legacy" | "removed" | "deleted" | "remove" | "delete" | "replaces"
                | "without" | "avoid" | "不是" | "旧" | "未发现" | "未找到"
                    if distance <= 1 =>
                {
                    Stance::Denies
                }
                "outside" | "except" if distance == 0 => Stance::Neutral,
                "to" if matches!(earlier, "according" | "conforming" | "adhering") => Stance::Uses,
                "record" if earlier == "of" => return None,
                _ if WRITES.contains(&word)
                    && at > 0
                    && TOOLS.contains(&&*self.before[at - 1])
                    && (word == "output" || matches!(earlier, "the" | "post" | "pre")) =>
                {
                    return None;
                }
                "of" if earlier == "instead" => Stance::Denies,
                "from" if matches!(earlier, "renamed" | "moved" | "migrated") => Stance::Denies,
                "from"
                    if matches!(
                        earlier,
                        "derived" | "adapted" | "ported" | "cloned" | "forked"
                    ) =>
                {
                    Stance::Elsewhere
                }
                "detects" | "autodetects" | "probes" => Stance::Tests,
                "from" if self.before[at..].iter().any(|word| word == "detects") => Stance::Tests,
                "back" if matches!(earlier, "fall" | "falls") && distance <= 1 => Stance::Tests,
                "❌" | "✗" | "wrong" | "bad" | "superseded" | "supersedes" => Stance::Denies,
                "in" | "at" | "under" if distance == 0 && matches!(earlier, "is" | "are") => {
                    Stance::Uses
                }
                "as" if earlier == "such" => Stance::Illustrates,
                "like" | "say" | "如" if distance <= 1 => Stance::Illustrates,
                "example" | "instance" if earlier == "for" => Stance::Illustrates,
                "example" | "examples" if at + 1 == self.before.len() => Stance::Illustrates,
                "e.g" | "eg" | "例如" | "比如" | "示例" | "could" | "might" | "would"
                | "suppose" | "imagine" => Stance::Illustrates,
                "add" | "adds" | "adding" if distance == 0 => Stance::Writes,
                "add" | "place" if is_negated(at) => Stance::Denies,
                "edit" | "update" | "modify" | "change" | "touch" if is_negated(at) => {
                    Stance::Neutral
                }
                "edit" | "update" if earlier == "or" => Stance::Writes,
                "cache" | "store" | "record" if self.before[0] == "(" => return None,
                _ if word.starts_with("output_") && distance == 0 => Stance::Writes,
                "output" | "outputs" if distance > 1 && !matches!(nearest, Some("to" | "into")) => {
                    return None;
                }
                "copy" if distance > 0 && matches!(nearest, Some("to" | "into")) => Stance::Writes,
                _ if USES.contains(&word) && is_negated(at) => Stance::Denies,
                _ if USES.contains(&word) => Stance::Uses,
                // A noun among others, as in "Store, signal or state: `x`".
                _ if at > 0 && self.before[at - 1] == "," && nearest == Some(":") => return None,
                _ if WRITES.contains(&word)
                    && (distance <= 2 || is_destination && distance <= 9) =>
                {
                    Stance::Writes
                }
                _ => return None,
            })
        })
    }

    /// What the words just after the span say that it is.
    pub(super) fn predicate(&self) -> Option<Stance> {
        let is_link = |word: &&str| COPULAS.contains(word);
        let mut rest = self.after.iter().map(Word::as_ref).skip_while(is_link);
        Some(match (rest.next()?, rest.next().unwrap_or_default()) {
            // It is said of the next item.
            (_, CODE) if self.after[0] == "," => return None,
            (
                "generated" | "created" | "written" | "produced" | "gitignored" | "untracked"
                | "ignored",
                _,
            )
            | ("git", "ignored") => Stance::Writes,
            (
                "removed" | "deleted" | "gone" | "renamed" | "replaced" | "deprecated" | "retired",
                _,
            )
            | ("no", "longer")
            | ("not" | "doesn't", "exist") => Stance::Denies,
            ("standalone" | "separate", "repo" | "repository") => Stance::Elsewhere,
            ("would" | "could" | "might" | "etc", _) => Stance::Illustrates,
            _ => return None,
        })
    }

    fn doubts_presence(&self) -> bool {
        let near = |side: &[Word<'_>], count: usize, wanted: &[&str]| {
            let words =
                side.iter().filter(|word| !matches!(word.as_ref(), CODE | "," | "or" | "and"));
            words.take(count).any(|word| wanted.contains(&word.as_ref()))
        };
        let asks = self.has(&["if", "when", "unless", "whether", "where", "如果", "若"]);
        // In "if jobs exist, read `x`" the doubt is about something else.
        let has_other_subject = self.before.windows(2).take(4).enumerate().any(|(at, words)| {
            let subject = || {
                let mut earlier = self.before[at + 2..].iter().map(Word::as_ref);
                earlier.find(|word| !matches!(*word, "is" | "are" | "not" | "already"))
            };
            words[0] == ","
                && PRESENCE.contains(&&*words[1])
                && subject().is_some_and(|subject| !UNNAMED.contains(&subject))
        });
        // Likewise in "read `x` if jobs exist".
        let is_about_other = || {
            let mut words = self.after.iter().map(Word::as_ref);
            words.next().is_some_and(|word| matches!(word, "if" | "when"))
                && words.find(|word| !is_unnamed(word)).is_some_and(|word| {
                    !PRESENCE.contains(&word) && !matches!(word, "not" | "already")
                })
        };
        asks && (near(&self.after, 6, PRESENCE) && !is_about_other()
            || near(&self.before, 5, PRESENCE) && !has_other_subject
            || near(&self.before, 2, &["has", "have", "there", "contains"]))
            || near(&self.before, 2, &["optional", "optionally"])
            || matches!(&self.after[..], [is, not, found, ..] if is == "if" && not == "not" && found == "found")
            || near(&self.after, 2, &["optional"])
            || near(&self.after, 1, &["future", "planned"])
            || self.after.windows(2).any(|pair| {
                pair[0] == "("
                    && matches!(&*pair[1], "future" | "planned" | "todo" | "tbd" | "coming" | "待")
            })
            || near(&self.before, 1, &["for"])
                && near(&self.before, 2, &["look", "looks", "check", "checks", "search"])
    }

    /// "Read `x`. If it is missing, …".
    pub(crate) fn is_doubted_next(&self) -> bool {
        let mut words = self.condition.iter().map(Word::as_ref);
        let is_filler = |word: &&str| is_unnamed(word) && *word != CODE || *word == "not";
        !self.after.iter().any(|word| word == CODE)
            && words.find(|word| !is_filler(word)).is_some_and(|word| PRESENCE.contains(&word))
    }

    /// "Create `x`", "… to `x`" and "`x` is generated".
    pub(crate) fn names_output(&self) -> bool {
        let is_passed = |word: &&str| is_joint(word) || matches!(*word, "the" | "a" | "file");
        let nearest = self.before.iter().map(Word::as_ref).find(|word| !is_passed(word));
        self.predicate() == Some(Stance::Writes)
            || nearest.is_some_and(|word| {
                WRITES.contains(&word) || DESTINATIONS.contains(&word) || word == "new"
            })
    }
}

fn is_unnamed(word: &str) -> bool {
    UNNAMED.contains(&word) || matches!(word, "the" | "this" | "that" | "is" | "are" | "isn't")
}
