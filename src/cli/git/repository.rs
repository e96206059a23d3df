//! Asks git's plumbing, in such a way that no hook, filter or monitor runs.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, bail};

use crate::vfs::{Node, within_limit};

/// Git sets these for a hook, and they would lead a command in another folder astray.
const HOOK_VARIABLES: [&str; 5] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"];
const NO_MODE: &str = "000000";
const LINK_MODE: &str = "120000";
const SUBMODULE_MODE: &str = "160000";

pub(super) struct Repository {
    pub top: PathBuf,
    /// Without a `.git`, only the environment says where the objects are.
    has_marker: bool,
    objects: Mutex<Option<Objects>>,
}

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
    /// The checkout at `top`, or else the one that git finds from `folder`.
    pub(super) fn open(top: Option<PathBuf>, folder: &Path) -> Result<Repository> {
        let (has_marker, top) = (top.is_some(), top.unwrap_or_else(|| folder.to_owned()));
        let mut repository = Repository { top, has_marker, objects: Mutex::default() };
        if !has_marker {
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
        resolve(&format!("{}^{{tree}}", resolve(revision)?))
    }

    /// The files and folders that are neither tracked nor ignored.
    pub(super) fn untracked(&self) -> Result<Vec<PathBuf>> {
        let listing = self.ask(&["ls-files", "-z", "--others", "--exclude-standard"])?;
        Ok(records(&listing).filter_map(|name| self.inside(name)).collect())
    }

    /// The tracked paths that may differ from `tree`.
    pub(super) fn changes(&self, tree: &str) -> Result<Vec<(PathBuf, Then)>> {
        let mut command = self.git(&["diff-index", "-z", "--ignore-submodules=dirty", tree, "--"]);
        self.switch_filters_off(&mut command);
        let listing = output_of(command)?;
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
        for name in HOOK_VARIABLES.iter().filter(|_| self.has_marker) {
            command.env_remove(name);
        }
        command
    }
}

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
