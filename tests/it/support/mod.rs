//! Scratch projects, and the binary run in them.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{fs, str};

use base64::Engine;
use serde_json::Value;
use tempfile::TempDir;

/// A folder that holds `project/`, which is a repository, and an empty `home/`.
pub(crate) struct Sandbox {
    _scratch: TempDir,
    pub base: PathBuf,
    pub root: PathBuf,
}

pub(crate) struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// A sound SKILL.md with `body` after its frontmatter, which takes four lines.
pub(crate) fn skill(name: &str, body: &str) -> String {
    format!("---\nname: {name}\ndescription: Handles {name}.\n---\n{body}")
}

/// The count by the reference tokenizer.
pub(crate) fn tokens(text: &str) -> usize {
    tiktoken_rs::o200k_base_singleton().encode_ordinary(text).len()
}

/// A path in this repository.
pub(crate) fn checked_in(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Each recording with its name, but for those whose files this system's disk cannot hold.
pub(crate) fn recordings() -> impl Iterator<Item = (String, Value)> {
    let entries = fs::read_dir(checked_in("fixtures/recordings")).unwrap().map(Result::unwrap);
    let cases = entries.map(|entry| {
        let case = serde_json::from_slice(&fs::read(entry.path()).unwrap()).unwrap();
        (entry.file_name().into_string().unwrap(), case)
    });
    cases.filter(|(name, _)| match name.as_str() {
        // It has both `CLAUDE.md` and `claude.md`.
        "claude-memory-order.json" => cfg!(target_os = "linux"),
        // It has a folder with a colon in its name.
        "claude-parser.json" => cfg!(unix),
        _ => true,
    })
}

/// The files of a fixture, each of which starts with a `@@ path @@` line.
pub(crate) fn split_fixture(fixture: &str) -> Vec<(String, String)> {
    let mut files: Vec<(String, String)> = Vec::new();
    for line in fixture.trim_start().split_inclusive('\n') {
        match line.trim_end().strip_prefix("@@ ").and_then(|rest| rest.strip_suffix(" @@")) {
            Some(path) => files.push((path.to_owned(), String::new())),
            None => files.last_mut().expect("a fixture starts with `@@ path @@`").1 += line,
        }
    }
    files
}

impl Sandbox {
    pub(crate) fn new(fixture: &str) -> Sandbox {
        let sandbox = Sandbox::without_repository();
        fs::create_dir(sandbox.path(".git")).unwrap();
        for (path, text) in split_fixture(fixture) {
            sandbox.write(&path, text);
        }
        sandbox
    }

    pub(crate) fn without_repository() -> Sandbox {
        // Codex's budget depends on the length of paths, so keep this one short.
        let scratch = tempfile::Builder::new().prefix("c").rand_bytes(8).tempdir().unwrap();
        let base = dunce::canonicalize(scratch.path()).unwrap();
        for folder in ["project", "home"] {
            fs::create_dir(base.join(folder)).unwrap();
        }
        Sandbox { _scratch: scratch, root: base.join("project"), base }
    }

    /// Lays out the `files` of a recording or a fault: text, `{"base64": …}` or `{"link": …}`.
    pub(crate) fn unpack(&self, files: &Value) {
        for (name, content) in files.as_object().into_iter().flatten() {
            let path = format!("../{name}");
            match (content.as_str(), content["link"].as_str()) {
                (Some(text), _) => self.write(&path, self.rooted(text)),
                (_, Some(target)) => self.link(&path, &self.rooted(target)),
                _ => self.write(
                    &path,
                    base64::prelude::BASE64_STANDARD
                        .decode(content["base64"].as_str().unwrap())
                        .unwrap(),
                ),
            }
        }
    }

    /// With slashes, since a backslash would be an escape in JSON.
    pub(crate) fn rooted(&self, text: &str) -> String {
        text.replace("$ROOT", &self.base.to_string_lossy().replace('\\', "/"))
    }

    pub(crate) fn path(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    pub(crate) fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
    }

    pub(crate) fn link(&self, path: &str, target: &str) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        #[cfg(unix)]
        std::os::unix::fs::symlink(target, self.path(path)).unwrap();
        #[cfg(windows)]
        {
            use std::os::windows::fs::{symlink_dir, symlink_file};
            let (link, target) = (self.path(path), target.replace('/', "\\"));
            let is_folder = link.with_file_name(&target).is_dir();
            if is_folder { symlink_dir(target, link) } else { symlink_file(target, link) }.unwrap();
        }
    }

    pub(crate) fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    /// The binary in the project's root, with nothing of this machine's environment but what finds programs.
    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_skill-lsp"));
        command.args(arguments).current_dir(&self.root).env_clear();
        command.envs(["HOME", "USERPROFILE"].map(|name| (name, self.base.join("home"))));
        let kept = ["PATH", "PATHEXT", "SYSTEMROOT"].into_iter();
        command.envs(kept.filter_map(|name| Some((name, std::env::var_os(name)?))));
        command
    }

    pub(crate) fn run(&self, arguments: &[&str]) -> Output {
        Output::of(&mut self.command(arguments), "")
    }

    /// What git prints in a folder of the project.
    pub(crate) fn git(&self, folder: &str, arguments: &str) -> String {
        let mut git = Command::new("git");
        git.current_dir(self.path(folder)).env_clear().env("PATH", std::env::var("PATH").unwrap());
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]);
        let output = Output::of(git.args(arguments.split(' ')), "");
        assert_eq!(output.code, 0, "{arguments}: {}", output.stderr);
        output.stdout
    }

    /// Commits all that git does not ignore in a folder, which becomes a repository if it is none.
    pub(crate) fn commit(&self, folder: &str) {
        for arguments in ["init -q", "add -A", "commit -qm Start"] {
            self.git(folder, arguments);
        }
    }

    /// Runs a command with `--format json`.
    pub(crate) fn json(&self, arguments: &[&str]) -> Value {
        self.run(&[arguments, &["--format", "json"]].concat()).json()
    }

    /// Every file of the project with its bytes.
    pub(crate) fn snapshot(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let entries = ignore::WalkBuilder::new(&self.root)
            .standard_filters(false)
            .build()
            .map(Result::unwrap);
        entries
            .filter_map(|entry| Some((entry.path().to_owned(), fs::read(entry.path()).ok()?)))
            .collect()
    }

    /// After one run with every fix, there must be none left.
    pub(crate) fn assert_fixes_settle(&self, check: &[&str], case: &str) {
        let fixing = self.run(&[check, &["--fix", "--unsafe-fixes", "--format", "json"]].concat());
        let left: Vec<Value> = items(&fixing.json()["findings"])
            .iter()
            .filter(|finding| !finding["fix"].is_null())
            .cloned()
            .collect();
        assert!(left.is_empty(), "{case}: {}\n{:?}", left[0], self.read(text(&left[0]["path"])));
    }

    /// What `check` prints in its concise format.
    pub(crate) fn findings(&self) -> String {
        let output = self.run(&["check", "--format", "concise"]);
        assert!(output.code < 2, "{}", output.stderr);
        output.stdout
    }
}

impl Output {
    pub(crate) fn of(command: &mut Command, input: &str) -> Output {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.to_owned());
        // The binary may rightly stop reading, so a failed write is no failure.
        std::thread::spawn(move || stdin.write_all(input.as_bytes()));
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!stderr.contains("panicked"), "{stderr}");
        Output { code: output.status.code().expect("no signal ends the binary"), stdout, stderr }
    }

    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}: {}{}", self.stdout, self.stderr))
    }
}

/// The items of a JSON array.
pub(crate) fn items(array: &Value) -> &[Value] {
    array.as_array().unwrap_or_else(|| panic!("not an array: {array}"))
}

/// A JSON string.
pub(crate) fn text(string: &Value) -> &str {
    string.as_str().unwrap_or_else(|| panic!("not a string: {string}"))
}
