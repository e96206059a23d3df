//! Asks git's plumbing, in such a way that no hook, filter or monitor runs.

use std::fmt;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, bail};

use crate::vfs::paths::relative;
use crate::vfs::{Node, within_limit};

/// Git sets these for a hook, and they would lead a command in another folder astray.
const HOOK_VARIABLES: [&str; 5] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"];
const NO_MODE: &str = "000000";
const LINK_MODE: &str = "120000";
const SUBMODULE_MODE: &str = "160000";

pub(crate) struct Repository {
    pub(super) top: PathBuf,
    /// Without a `.git`, only the environment says where the objects are.
    has_marker: bool,
    objects: Mutex<Option<Objects>>,
}

/// Why a checkout lacks a revision that may well have been meant.
#[derive(Debug)]
pub(crate) struct Absent(&'static str);

/// What a changed path was. The text is the id of a blob.
pub(super) enum Then {
    Absent,
    /// The same kind of entry, perhaps with other content.
    Other(String),
    Present(Node, String),
}

/// A running `git cat-file --batch`.
struct Objects {
    child: Child,
    requests: ChildStdin,
    replies: BufReader<ChildStdout>,
}

impl Repository {
    /// The checkout at `top`. Nothing is run until it is asked.
    pub(crate) fn at(top: &Path) -> Repository {
        Repository { top: top.to_owned(), has_marker: true, objects: Mutex::default() }
    }

    /// The checkout at `top`, or else the one that git finds from `folder`.
    pub(super) fn open(top: Option<&Path>, folder: &Path) -> Result<Repository> {
        let mut repository = Repository::at(top.unwrap_or(folder));
        if top.is_none() {
            repository.has_marker = false;
            let top = repository.ask(&["rev-parse", "--show-toplevel"])?;
            repository.top = dunce::canonicalize(path_from(top.trim_ascii_end()))?;
        }
        Ok(repository)
    }

    pub(super) fn tree(&self, revision: &str) -> Result<String> {
        let resolve = |name: &str| {
            let id = self.ask(&["rev-parse", "--verify", "--end-of-options", name])?;
            anyhow::Ok(String::from_utf8_lossy(id.trim_ascii()).into_owned())
        };
        let tree = resolve(revision).and_then(|id| resolve(&format!("{id}^{{tree}}")));
        tree.map_err(|error| self.why_absent(revision).map_or(error, |why| Absent(why).into()))
    }

    /// The default branch, and the last commit that `HEAD` shares with it.
    pub(super) fn fork_point(&self) -> Result<(String, String)> {
        let line = |arguments: &[&str]| {
            Some(String::from_utf8_lossy(self.ask(arguments).ok()?.trim_ascii()).into_owned())
        };
        let remote = line(&["symbolic-ref", "--short", "refs/remotes/origin/HEAD"]);
        let usual = ["origin/main", "origin/master", "main", "master"].map(str::to_owned);
        let mut branches = remote.into_iter().chain(usual);
        let found = branches.find_map(|branch| {
            line(&["merge-base", "--end-of-options", "HEAD", &branch]).map(|id| (branch, id))
        });
        found.context("no default branch shares a commit with this one; name a revision")
    }

    /// `None` for what is most likely a typo.
    fn why_absent(&self, revision: &str) -> Option<&'static str> {
        let is_shallow =
            self.ask(&["rev-parse", "--is-shallow-repository"]).ok()?.starts_with(b"true");
        if self.ask(&["rev-parse", "--verify", "HEAD"]).is_err() {
            Some("there is no commit yet")
        } else if is_shallow {
            Some("this shallow clone does not have it")
        } else if revision.starts_with("HEAD~") || revision.starts_with("HEAD^") {
            Some("the history is not that long")
        } else {
            let is_id =
                revision.len() >= 7 && revision.bytes().all(|byte| byte.is_ascii_hexdigit());
            is_id.then_some("this clone does not have that commit")
        }
    }

    /// A file in the last commit.
    pub(crate) fn committed_bytes(&self, path: &Path) -> Option<Vec<u8>> {
        self.ask(&["cat-file", "blob", &format!("HEAD:{}", relative(path, &self.top))]).ok()
    }

    /// The files at or under `path` in the last commit.
    pub(crate) fn committed_files(&self, path: &Path) -> Vec<PathBuf> {
        let listing = self.ask(&[
            "ls-tree",
            "-r",
            "-z",
            "--name-only",
            "HEAD",
            "--",
            &relative(path, &self.top),
        ]);
        records(&listing.unwrap_or_default()).filter_map(|name| self.inside(name)).collect()
    }

    /// Each tracked file's path in `tree` and now, and whether its text is the same.
    pub(super) fn renames(&self, tree: &str) -> Result<Vec<(PathBuf, PathBuf, bool)>> {
        let listing =
            self.compare(&["--find-renames", "--diff-filter=R", "--name-status"], tree)?;
        let rename = |record: &[&[u8]]| match *record {
            [status, from, to] => Some((self.inside(from)?, self.inside(to)?, status == b"R100")),
            _ => None,
        };
        Ok(records(&listing).collect::<Vec<_>>().chunks(3).filter_map(rename).collect())
    }

    /// The files and folders that are neither tracked nor ignored.
    pub(super) fn untracked(&self) -> Result<Vec<PathBuf>> {
        let listing = self.ask(&["ls-files", "-z", "--others", "--exclude-standard"])?;
        Ok(records(&listing).filter_map(|name| self.inside(name)).collect())
    }

    /// The tracked paths that may differ from `tree`.
    pub(super) fn changes(&self, tree: &str) -> Result<Vec<(PathBuf, Then)>> {
        let listing = self.compare(&[], tree)?;
        let change = |pair: &[&[u8]]| {
            let facts: Vec<&str> = str::from_utf8(pair.first()?).ok()?.split([':', ' ']).collect();
            let [_, mode, _, id, _, status] = facts[..] else { return None };
            let then = match (mode, status) {
                (SUBMODULE_MODE, _) | (_, "U") => return None,
                (NO_MODE, _) => Then::Absent,
                (_, "M") => Then::Other(id.to_owned()),
                (LINK_MODE, _) => Then::Present(Node::Link, id.to_owned()),
                _ => Then::Present(Node::File, id.to_owned()),
            };
            Some((self.inside(pair.get(1)?)?, then))
        };
        Ok(records(&listing).collect::<Vec<_>>().chunks(2).filter_map(change).collect())
    }

    /// Each submodule of `tree`, with its commit.
    pub(super) fn submodules(&self, tree: &str) -> Result<Vec<(PathBuf, String)>> {
        let listing = self.ask(&["ls-tree", "-z", "-r", "-d", tree])?;
        let submodule = |record: &[u8]| {
            let rest = record.strip_prefix(SUBMODULE_MODE.as_bytes())?.strip_prefix(b" commit ")?;
            let (id, name) = rest.split_at(memchr::memchr(b'\t', rest)?);
            Some((self.inside(&name[1..])?, String::from_utf8_lossy(id).into_owned()))
        };
        Ok(records(&listing).filter_map(submodule).collect())
    }

    pub(super) fn blob(&self, id: &str) -> io::Result<Vec<u8>> {
        let mut objects = self.objects.lock().unwrap_or_else(PoisonError::into_inner);
        let Objects { requests, replies, .. } = match &mut *objects {
            Some(running) => running,
            none => none.insert(Objects::start(self.git(&["cat-file", "--batch"]))?),
        };
        writeln!(requests, "{id}")?;
        let mut header = String::new();
        replies.read_line(&mut header)?;
        let size = header.split_whitespace().nth(2).and_then(|size| size.parse::<u64>().ok());
        let size = size.ok_or_else(|| io::Error::other("git does not have its content"))?;
        let mut reply = replies.take(size + 1);
        let bytes = within_limit(size).and_then(|size| {
            let mut bytes = vec![0; size];
            reply.read_exact(&mut bytes).map(|()| bytes)
        });
        io::copy(&mut reply, &mut io::sink())?;
        bytes
    }

    fn compare(&self, options: &[&str], tree: &str) -> Result<Vec<u8>> {
        let mut command = self.git(&["diff-index", "-z", "--ignore-submodules=dirty"]);
        command.args(options).args([tree, "--"]);
        self.switch_filters_off(&mut command);
        output_of(command)
    }

    /// Git passes a file through its filter when the time stamp cannot tell whether it changed.
    fn switch_filters_off(&self, command: &mut Command) {
        let listing = self.ask(&["config", "-z", "--name-only", "--get-regexp", r"^filter\."]);
        let listing = String::from_utf8_lossy(&listing.unwrap_or_default()).into_owned();
        let first = std::env::var("GIT_CONFIG_COUNT").ok().and_then(|count| count.parse().ok());
        for (number, key) in (first.unwrap_or(0_usize)..).zip(listing.split_terminator('\0')) {
            command.env(format!("GIT_CONFIG_KEY_{number}"), key);
            command.env(format!("GIT_CONFIG_VALUE_{number}"), "");
            command.env("GIT_CONFIG_COUNT", (number + 1).to_string());
        }
    }

    fn inside(&self, name: &[u8]) -> Option<PathBuf> {
        let path = path_from(name);
        let stays_inside = path.components().all(|part| matches!(part, Component::Normal(_)));
        stays_inside.then(|| self.top.iter().chain(&path).collect())
    }

    fn ask(&self, arguments: &[&str]) -> Result<Vec<u8>> {
        output_of(self.git(arguments))
    }

    fn git(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new("git");
        command.arg("-C").arg(&self.top).args(["-c", "core.fsmonitor="]).args(arguments);
        // A partial clone would fetch what it lacks.
        command.env("GIT_NO_LAZY_FETCH", "1").stdin(Stdio::null());
        for name in HOOK_VARIABLES.iter().filter(|_| self.has_marker) {
            command.env_remove(name);
        }
        command
    }
}

impl fmt::Display for Absent {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.0)
    }
}

impl std::error::Error for Absent {}

impl Objects {
    fn start(mut command: Command) -> io::Result<Objects> {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let (requests, replies) = pipes.ok_or_else(|| io::Error::other("git has no pipes"))?;
        Ok(Objects { child, requests, replies: BufReader::new(replies) })
    }
}

impl Drop for Objects {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

pub(super) fn path_from(bytes: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(bytes).into_owned().into();
}

fn output_of(mut command: Command) -> Result<Vec<u8>> {
    let output = command.output().context("cannot run git")?;
    if !output.status.success() {
        bail!("{}", String::from_utf8_lossy(&output.stderr).trim());
    }
    Ok(output.stdout)
}

fn records(listing: &[u8]) -> impl Iterator<Item = &[u8]> {
    listing.split(|&byte| byte == 0).filter(|record| !record.is_empty())
}
