//! Whether a command fetches a package of which it names no one version.

use crate::syntax::{Span, shell};

/// The words that fetch a package and run it.
const RUNNERS: [&[&str]; 11] = [
    &["npx"],
    &["bunx"],
    &["bun", "x"],
    &["pnpx"],
    &["pnpm", "dlx"],
    &["yarn", "dlx"],
    &["uvx"],
    &["uv", "tool", "run"],
    &["pipx", "run"],
    &["docker", "run"],
    &["podman", "run"],
];
/// The options whose value is the package, in place of the first argument.
const NAMING: [&str; 3] = ["--package", "--from", "--spec"];
/// The options that take no value. Any other is taken to have one.
const FLAGS: &str = "-y --yes -q --quiet --silent --bun --refresh --isolated --no-cache --native-tls \
                     --prefer-offline --prefer-online --ignore-existing -i -t -it -d --rm --init \
                     --interactive --privileged --read-only";

/// The first such package in a command line.
pub(super) fn unpinned(line: &str) -> Option<String> {
    shell::commands(line, Span::at(0, line.len())).iter().find_map(|command| {
        let words: Vec<&str> = command.words.iter().map(|&word| &line[word]).collect();
        // A runner may follow `cmd /c`, `env` or a script that sets things up.
        (0..words.len().min(4)).find_map(|start| unpinned_in(&words[start..])).map(str::to_owned)
    })
}

fn unpinned_in<'a>(words: &[&'a str]) -> Option<&'a str> {
    let (first, rest) = words.split_first()?;
    let program = first.rsplit(['/', '\\']).next()?.trim_end_matches(".cmd");
    let runner = RUNNERS.iter().find(|it| it[0] == program && rest.starts_with(&it[1..]))?;
    let is_image = matches!(program, "docker" | "podman");
    let mut arguments = rest[runner.len() - 1..].iter().copied();
    let package = loop {
        let word = arguments.next()?;
        let (option, value) = word.split_once('=').map_or((word, None), |(a, b)| (a, Some(b)));
        match option {
            "--no" | "--no-install" | "--offline" => return None,
            _ if !word.starts_with('-') => break word,
            _ if NAMING.contains(&option) || option == "-p" && program == "npx" => {
                break value.or_else(|| arguments.next())?;
            }
            _ if value.is_none() && !FLAGS.split(' ').any(|flag| flag == option) => {
                arguments.next();
            }
            _ => {}
        }
    };
    let is_local = package.starts_with(['.', '/', '$', '~']);
    (!is_local && !is_pinned(package, is_image)).then_some(package)
}

fn is_pinned(package: &str, is_image: bool) -> bool {
    let separators: &[char] = if is_image { &[':'] } else { &['@', '=', '#'] };
    let Some((name, version)) = package.rsplit_once(separators) else { return false };
    let is_hash = version.len() >= 40 && version.bytes().all(|byte| byte.is_ascii_hexdigit());
    let numbers = version.trim_start_matches('v').split(['.', '-']);
    let numbers = numbers.take_while(|part| part.parse::<u64>().is_ok()).count();
    // Only Python's `==` makes a shorter version exact.
    is_hash
        || !name.ends_with(['>', '<', '~', '!'])
            && numbers >= 3 - 2 * usize::from(name.ends_with('='))
}
