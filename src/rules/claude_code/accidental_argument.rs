use super::{AGENT, expanded_by};
use crate::agents::claude_code::body::{declared_arguments, positional_arguments};
use crate::rules::prelude::*;

rule! {
    /// Claude Code replaces `$1` and its relatives where that was not meant.
    ///
    /// It does so in prices, scripts and SQL too, whenever enough words follow the skill's name.
    /// It also counts from zero, so `$1` is the second argument. `$1.50` and `$1,000` are safe.
    /// One finding covers a file; it is info from `$10` up, which needs many words, and in the prose of a
    /// skill that takes no arguments.
    ///
    /// ```diff
    /// @@ .claude/skills/pricing/SKILL.md @@
    ///  ---
    ///  description: Quotes prices.
    ///  ---
    /// -The starter plan costs $2 a month.
    /// +The starter plan costs \$2 a month.
    /// ```
    "accidental-argument", Warning, Check::File(Stage::Body, check)
}

/// A request of more words than this is not typed after a skill's name.
const MOST_ARGUMENTS: usize = 30;
/// Few skills take more without declaring them.
const LIKELY_ARGUMENTS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    /// An amount with its unit, such as `$5 a month`, or one too high for an argument.
    Price,
    /// In prose or in a command line, where the other uses decide.
    Unclear,
    /// A parameter of a script, a query or a regular expression.
    Code,
    Argument,
}

/// Each `$1` and its relatives in a file, with its number.
struct Uses {
    arguments: Vec<(Span, usize, Use)>,
    accidents: Vec<(Span, usize, Use)>,
    declared: usize,
    is_mixed: bool,
}

/// The spans that are taken for no argument, and so lose nothing in a file that is not expanded.
pub(crate) fn literal_dollars(document: &Document) -> Vec<Span> {
    Uses::of(document).map(|uses| uses.literal().collect()).unwrap_or_default()
}

impl Uses {
    fn of(document: &Document) -> Option<Uses> {
        let text = document.text();
        let mut found = positional_arguments(text, document.body_start());
        found.retain(|&(_, index)| index < MOST_ARGUMENTS);
        if found.is_empty() {
            return None;
        }
        let hinted = document
            .field("argument-hint")
            .map_or(0, |hint| hinted_arguments(&text[hint.value.content_span(text)]));
        let names = document.fields().map(declared_arguments).unwrap_or_default();
        let declared = hinted.max(names.len());
        let mut uses: Vec<(Span, usize, Use)> = found
            .into_iter()
            .map(|(span, index)| (span, index, use_of(document, span, index, declared)))
            .collect();
        settle_unclear(&mut uses);
        // Among prices, and with no argument declared, `$1` is one more.
        let is_price_list = declared == 0
            && uses.iter().any(|&(.., used)| used == Use::Price)
            && !text.contains("$ARGUMENTS")
            && document.kind() == Kind::Skill;
        // Nobody starts counting at two.
        let starts_late = uses.iter().all(|&(_, index, used)| used != Use::Argument || index > 1)
            && names.is_empty();
        let (arguments, accidents): (Vec<_>, Vec<_>) = uses
            .into_iter()
            .partition(|&(.., used)| used == Use::Argument && !is_price_list && !starts_late);
        // A script's `$1` beside the skill's own may be the same thing, so neither is rewritten.
        let last_argument = arguments.iter().map(|&(_, index, _)| index).max();
        let is_mixed = accidents
            .iter()
            .any(|&(_, index, used)| used == Use::Code && Some(index) <= last_argument);
        Some(Uses { arguments, accidents, declared, is_mixed })
    }

    /// Only these are moved to a bundled file, by the advice here and by `move-section`.
    fn literal(&self) -> impl Iterator<Item = Span> {
        let is_literal = |&&(_, index, used): &&(Span, usize, Use)| match used {
            Use::Price => true,
            Use::Code => !self.is_mixed,
            Use::Unclear => index != 1 && self.declared == 0,
            Use::Argument => false,
        };
        self.accidents.iter().filter(is_literal).map(|&(span, ..)| span)
    }
}

fn check(checker: &mut Checker<'_>) {
    let (document, text) = (checker.document, checker.text());
    let Some(agent) = expanded_by(checker) else { return };
    let Some(uses) = Uses::of(document) else { return };
    let is_all_literal = uses.literal().count() == uses.accidents.len();
    let Uses { arguments, accidents, declared, is_mixed } = uses;
    let names = document.fields().map(declared_arguments).unwrap_or_default();
    let takes_none =
        declared == 0 && document.kind() == Kind::Skill && !text.contains("$ARGUMENTS");
    let severity_of = |uses: &[(Span, usize, Use)]| {
        let is_in_prose = |&(span, ..): &(Span, usize, Use)| is_in_prose(document, span);
        if takes_none && uses.iter().all(is_in_prose) { Severity::Info } else { RULE.severity }
    };
    let has_first = arguments.iter().any(|&(_, index, _)| index == 0)
        || text.contains("$ARGUMENTS[0]")
        || names.first().is_some_and(|name| text.contains(&format!("${name}")));
    if let Some(&(span, index, _)) =
        arguments.iter().min_by_key(|&&(_, index, _)| index).filter(|_| !has_first)
    {
        let lowered = arguments
            .iter()
            .map(|&(span, index, _)| Edit::replace(span, format!("${}", index - 1)));
        let message = format!(
            "{agent} counts arguments from zero, so it replaces `${index}` with argument {}. \
             Write `$ARGUMENTS` for all of them, `$0` for the first, or `\\${index}` if no argument is meant.",
            index + 1
        );
        checker.report(span, message).agents(agent).severity(severity_of(&arguments)).fix(
            (index == 1 && !is_mixed)
                .then(|| Fix::guess("Count from `$0`", lowered.collect::<Vec<_>>())),
        );
    }

    let Some(&(span, index, used)) = accidents.iter().min_by_key(|&&(_, index, _)| index > 9)
    else {
        return;
    };
    // Other agents leave the backslash in.
    let is_harmless = checker.targets().only() == Some(AGENT);
    let is_certain = accidents.iter().all(|&(.., used)| used == Use::Price);
    let can_escape =
        !is_mixed && accidents.iter().all(|(span, ..)| !text[..span.start].ends_with('\\'));
    let escapes: Vec<Edit> =
        accidents.iter().map(|&(span, ..)| Edit::insert(span.start, "\\")).collect();
    let advice = if index == 1 && matches!(used, Use::Argument | Use::Unclear) {
        "Write `$ARGUMENTS` if you mean what the user typed, or else `\\$1`.".to_owned()
    } else if is_all_literal && used != Use::Price && document.markdown().is_code(span.start) {
        format!("Write `\\${index}`, or move the code to a bundled file.")
    } else {
        format!("Write `\\${index}`.")
    };
    let arguments = if index == 0 {
        "arguments".to_owned()
    } else {
        format!("{} or more arguments", index + 1)
    };
    let elsewhere = match accidents.len() - 1 {
        0 => String::new(),
        more => format!(" and in {}", counted(more, "other place")),
    };
    let message = format!(
        "When this is called with {arguments}, {agent} replaces `${index}` here{elsewhere}. {advice}"
    );
    checker
        .report(span, message)
        .agents(agent)
        .severity(if index > 9 { Severity::Info } else { severity_of(&accidents) })
        .fix(can_escape.then(|| {
            Fix::safe("Escape the dollar signs", escapes).safe_if(is_harmless && is_certain)
        }));
}

/// A code span that holds nothing else is a word of its sentence.
fn is_in_prose(document: &Document, span: Span) -> bool {
    let markdown = document.markdown();
    markdown.code_block_at(span.start).is_none()
        && markdown
            .code_span_at(span.start)
            .is_none_or(|code| code.content(document.text()) == span)
}

/// One number has one meaning in a file, and where `$1` is an argument, so is `$2`.
fn settle_unclear(uses: &mut [(Span, usize, Use)]) {
    let arguments = uses.iter().filter(|&&(.., used)| used == Use::Argument);
    let Some(mut last) = arguments.map(|&(_, index, _)| index).max() else { return };
    while uses.iter().any(|&(_, index, used)| used == Use::Unclear && index == last + 1) {
        last += 1;
    }
    for (_, index, used) in uses {
        if *used == Use::Unclear && *index <= last {
            *used = Use::Argument;
        }
    }
}

/// Whether what follows an amount makes it one.
fn has_unit(after: &str) -> bool {
    const PER: [&str; 10] =
        ["mo", "month", "yr", "year", "day", "week", "hr", "hour", "user", "seat"];
    let is_word = |rest: &str, words: &[&str]| {
        let (word, tail) =
            rest.split_at(rest.find(|c: char| !c.is_alphabetic()).unwrap_or(rest.len()));
        let is_path = tail.starts_with(['/', '-', '_'])
            || tail.starts_with('.') && tail[1..].starts_with(char::is_alphanumeric);
        words.contains(&word) && !is_path
    };
    let per = ["/", " a ", " an ", " per "].into_iter().find_map(|per| after.strip_prefix(per));
    let is_amount = |rest: &str| rest.starts_with(|c: char| c.is_ascii_digit());
    per.is_some_and(|rest| is_word(rest, &PER) || is_amount(rest))
        || after
            .strip_prefix(' ')
            .is_some_and(|rest| is_word(rest, &["million", "billion", "USD", "spent", "invested"]))
}

/// `<file> [mode]` has two, and so has `file mode`.
fn hinted_arguments(hint: &str) -> usize {
    let mut depth = 0_usize;
    let separates = |c: char| {
        depth = depth
            .saturating_add_signed(isize::from("[<".contains(c)) - isize::from("]>".contains(c)));
        depth == 0 && c.is_whitespace()
    };
    hint.split(separates).filter(|part| !part.is_empty()).count()
}

fn use_of(document: &Document, span: Span, index: usize, declared: usize) -> Use {
    const NEARBY: usize = 120;
    const OF_MONEY: [&str; 25] = [
        "donate", "refund", "credit", "cost", "costs", "price", "priced", "pricing", "pay", "pays",
        "fee", "fees", "budget", "spend", "charge", "charges", "free", "worth", "save", "per",
        "month", "year", "million", "billion", "usd",
    ];
    let (text, markdown) = (document.text(), document.markdown());
    let (before, after) = span.neighbours(text, NEARBY);
    let is_range = after
        .strip_prefix(['-', '–'])
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit() || c == '$'));
    let near = before.split_whitespace().rev().take(4).chain(after.split_whitespace().take(3));
    let speaks_of_money = near
        .map(|word| word.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase())
        .any(|word| OF_MONEY.contains(&word.as_str()));
    let is_command_line = markdown.code_block_at(span.start).is_none_or(|block| {
        let code = &text[block.span.start
            ..text.floor_char_boundary(block.span.end.min(block.span.start + 40 * NEARBY))];
        matches!(block.language.as_str(), "" | "!" | "sh" | "bash" | "shell" | "zsh" | "text")
            && !code.contains("() {")
            && !code.contains("#!/")
    });
    let takes_arguments = declared > 0 || document.kind() == Kind::ClaudeCommand;
    let in_prose = !markdown.is_code(span.start);
    let may_be_price = is_range || after.starts_with('+') || speaks_of_money && in_prose;
    let is_too_high = index > 9 || may_be_price && index > declared.max(LIKELY_ARGUMENTS);
    if in_prose && (is_too_high || has_unit(after) && (index > declared || declared == 0)) {
        Use::Price
    } else if index > 9 || has_unit(after) || may_be_price && (declared == 0 || index > declared) {
        Use::Unclear
    } else if !is_command_line
        || ["awk", "sed ", "perl ", "replace("].into_iter().any(|program| before.contains(program))
    {
        Use::Code
    } else if index <= declared.max(1)
        && (takes_arguments
            || markdown.code_block_at(span.start).is_none()
                && (index == 0 || is_in_prose(document, span)))
        || declared == 0 && takes_arguments
        || text[document.body_start()..span.start].len() < 4000
            && text[document.body_start()..span.start].contains("$0")
            && !markdown.is_code(span.start)
    {
        Use::Argument
    } else {
        Use::Unclear
    }
}
