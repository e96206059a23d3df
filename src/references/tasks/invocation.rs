//! Reads the command lines of npm, pnpm, Yarn, Bun, make, just and Python's installers.

use crate::syntax::Span;
use crate::workspace::tasks::Runner;

const PNPM_COMMANDS: &str = "access add adduser approve-builds audit bin bugs c cache cat-file cat-index ci clean-install \
    completion config create dedupe deploy deprecate dist-tag dlx docs doctor edit env exec fetch find-hash get help home \
    i ignored-builds import info init install install-test it la licenses link list ll ln login logout ls m multi outdated \
    owner pack patch patch-commit patch-remove peers ping pkg prefix profile prune publish rb rebuild recursive remove repo \
    restart rm root runtime s sbom search self-update server set set-script setup show star stars store team token un \
    uninstall unlink unpublish up update upgrade v version view whoami why with workspace workspaces";
const YARN_COMMANDS: &str = "add audit autoclean bin cache check config constraints create dedupe dlx exec explain \
    generate-lock-entry global help import info init install licenses link list login logout node npm outdated owner pack \
    patch patch-commit plugin policies publish rebuild remove search set stage tag team unlink unplug up upgrade \
    upgrade-interactive version versions why workspaces";
const BUN_COMMANDS: &str = "a add audit build c ci completions create exec feedback help i info init install link \
    outdated patch patch-commit pm publish remove repl rm test unlink update upgrade why x";

pub(super) struct Invocation {
    pub runner: Runner,
    pub names: Vec<Span>,
    pub scope: Scope,
    /// Whether an installed program of that name would be run if there is no script.
    pub may_be_program: bool,
    /// Whether the name follows `run`.
    pub has_run: bool,
    pub is_optional: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    Here,
    Root,
    Everywhere,
    Folder(Span),
    File(Span),
    /// A package's name, its path or a pattern.
    Package(Span),
}

fn has_command(runner: Runner, word: &str) -> bool {
    let commands = match runner {
        Runner::Npm => return !matches!(word, "test" | "start"),
        Runner::Pnpm => PNPM_COMMANDS,
        Runner::Yarn => YARN_COMMANDS,
        Runner::Bun => BUN_COMMANDS,
        Runner::Make | Runner::Just | Runner::Python => "",
    };
    commands.split_ascii_whitespace().any(|command| command == word)
}

impl Invocation {
    /// `None` for a command that runs no task, or has an option that leaves it open which.
    pub(super) fn of(text: &str, words: &[Span]) -> Option<Invocation> {
        use Runner::{Bun, Just, Make, Npm, Pnpm, Yarn};
        let runner = match &text[*words.first()?] {
            "npm" => Npm,
            "pnpm" => Pnpm,
            "yarn" => Yarn,
            "bun" => Bun,
            "make" | "gmake" => Make,
            "just" => Just,
            "pip" | "pip3" | "python" | "python3" | "uv" | "poetry" => Runner::Python,
            _ => return None,
        };
        let may_be_program = matches!(runner, Pnpm | Yarn | Bun);
        let mut found = Invocation {
            runner,
            names: Vec::new(),
            scope: Scope::Here,
            may_be_program,
            has_run: false,
            is_optional: false,
        };
        if runner == Runner::Python {
            return found.with_extras(text, words);
        }
        let mut words = words[1..].iter().copied();
        while let Some(span) = words.next() {
            match &text[span] {
                "--" => break,
                option if option.starts_with('-') => found.take_option(text, span, &mut words)?,
                word if !runner.has_packages() && word.contains('=') => {}
                _ if runner == Make => found.names.push(span),
                _ if !found.names.is_empty() => {}
                "run" | "run-script" if runner != Just && !found.has_run => {
                    found.has_run = true;
                    found.may_be_program &= runner != Pnpm;
                }
                "workspace" if runner == Yarn && !found.has_run => {
                    found.scope = Scope::Package(words.next()?);
                }
                word if !found.has_run && has_command(runner, word) => return None,
                word if runner == Bun && word.contains('.') => return None,
                word => {
                    let name =
                        if runner == Just { word.split("::").next().unwrap_or(word) } else { word };
                    found.names.push(Span::of(text, name));
                    // Only npm reads its own options after the name.
                    if runner != Npm {
                        break;
                    }
                }
            }
        }
        Some(found)
    }

    /// `pip install -e ".[a,b]"`, `uv sync --extra a` and `poetry install -E a`.
    fn with_extras(mut self, text: &str, words: &[Span]) -> Option<Invocation> {
        let has = |wanted: &str| words.iter().any(|&word| &text[word] == wanted);
        let takes_options = has("sync") || &text[words[0]] == "poetry" && has("install");
        for pair in words.windows(2) {
            let (before, word) = (&text[pair[0]], &text[pair[1]]);
            let list = match word
                .trim_end_matches(['"', '\''])
                .strip_suffix(']')
                .and_then(|it| it.split_once('['))
            {
                Some((folder, list)) if has("install") && folder.starts_with('.') => {
                    if folder.contains(char::is_alphanumeric) {
                        self.scope = Scope::Folder(Span::of(text, folder));
                    }
                    list
                }
                _ if matches!(word, "--package" | "--project" | "--directory" | "-C") => {
                    return None;
                }
                _ if takes_options && matches!(before, "--extra" | "--extras" | "-E") => word,
                _ => word.strip_prefix("--extra=").filter(|_| takes_options).unwrap_or(&word[..0]),
            };
            let names = list.split([',', ' ']).filter(|name| !name.is_empty());
            self.names.extend(names.map(|name| Span::of(text, name)));
        }
        (!self.names.is_empty()).then_some(self)
    }

    fn take_option(
        &mut self,
        text: &str,
        span: Span,
        rest: &mut impl Iterator<Item = Span>,
    ) -> Option<()> {
        use Runner::{Bun, Just, Make, Npm, Pnpm, Yarn};
        let (option, attached) = text[span]
            .split_once('=')
            .map_or((&text[span], None), |(option, value)| (option, Some(value)));
        let mut value = || {
            attached
                .map(|value| Span::of(text, value.trim_matches(['"', '\''])))
                .or_else(|| rest.next())
        };
        let scope = match (self.runner, option) {
            (Npm | Pnpm, "--prefix")
            | (Npm | Pnpm | Make, "-C")
            | (Pnpm, "--dir")
            | (Yarn | Bun, "--cwd")
            | (Make, "--directory") => Scope::Folder(value()?),
            (Npm, "-w" | "--workspace") | (Pnpm | Bun, "--filter" | "-F") => {
                Scope::Package(value()?)
            }
            (Make | Just, "-f" | "--file" | "--justfile") => Scope::File(value()?),
            (Pnpm, "-w" | "--workspace-root") | (Yarn, "-T" | "--top-level") => Scope::Root,
            (Npm | Bun, "--workspaces" | "-ws" | "--ws") | (Pnpm, "-r" | "--recursive") => {
                Scope::Everywhere
            }
            (_, "--if-present") => {
                self.is_optional = true;
                return Some(());
            }
            (Make, "-j" | "--jobs") => {
                return rest.next().filter(|&next| text[next].parse::<u32>().is_ok()).map(drop);
            }
            (Make, "-n" | "-k" | "-B")
            | (_, "-s" | "--silent" | "--parallel" | "--stream" | "--bun") => return Some(()),
            (Make, _) if option.starts_with("-j") => return Some(()),
            _ => return (self.runner == Npm && !self.names.is_empty()).then_some(()),
        };
        self.scope = match (self.scope, scope) {
            (Scope::Here | Scope::Everywhere, _) => scope,
            (Scope::Package(_), Scope::Everywhere) => self.scope,
            (Scope::Package(_), Scope::Package(_)) => Scope::Everywhere,
            _ => return None,
        };
        Some(())
    }
}
