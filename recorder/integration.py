"""Tries skill-lsp's own hook, plugin and MCP servers inside the real agents."""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from recorder.agents.base import Agent, Call, strings
from recorder.case import Json, Layout, laid_out
from recorder.install import Installation
from recorder.session import converse, execute

REPOSITORY = Path(__file__).resolve().parent.parent
SKILL = "---\nname: {name}\ndescription: {description}\n---\nCount every crate twice.\n"
FILES = {
    "project/AGENTS.md": "Build with [the script](scripts/build.sh).\n",
    "project/scripts/build.sh": "true\n",
    "project/skills/stock/SKILL.md": SKILL.format(name="stock", description="Counts stock."),
}


@dataclass(frozen=True)
class Tools:
    """How the mock model writes a file, runs a command and names an MCP tool in one agent."""

    write: Callable[[str, str], Call]
    shell: Callable[[str], Call]
    # Empty where a project cannot register a server.
    mcp: str
    # They answer the questions that a user would be asked.
    arguments: Sequence[str] = ()


def patch(path: str, text: str) -> Call:
    lines = "".join(f"+{line}\n" for line in text.splitlines())
    return Call("apply_patch", f"*** Begin Patch\n*** Add File: {path}\n{lines}*** End Patch")


TOOLS = {
    "claude-code": Tools(
        lambda path, text: Call("Write", {"file_path": path, "content": text}),
        lambda command: Call("Bash", {"command": command}),
        "mcp__skill-lsp__{}",
        ["--permission-mode=acceptEdits", "--allowedTools=mcp__skill-lsp"],
    ),
    "codex": Tools(
        patch,
        lambda command: Call("exec_command", {"cmd": command}),
        "mcp__skill_lsp.{}",
        ["--model=gpt-5.5", "--sandbox=workspace-write", "--dangerously-bypass-hook-trust"],
    ),
    "opencode": Tools(
        lambda path, text: Call("write", {"filePath": path, "content": text}),
        lambda command: Call("bash", {"command": command, "description": "Runs it"}),
        "skill-lsp_{}",
    ),
    "gemini": Tools(
        lambda path, text: Call("write_file", {"file_path": path, "content": text}),
        lambda command: Call("run_shell_command", {"command": command}),
        "mcp_skill-lsp_{}",
        ["--yolo"],
    ),
    "copilot": Tools(
        lambda path, text: Call("create", {"path": path, "file_text": text}),
        lambda command: Call("bash", {"command": command, "description": "Runs it"}),
        "skill-lsp-{}",
        ["--allow-all-tools"],
    ),
    "pi": Tools(
        lambda path, text: Call("write", {"path": path, "content": text}),
        lambda command: Call("bash", {"command": command}),
        "mcp__skill_lsp__{}",
    ),
    "qwen": Tools(
        lambda path, text: Call("write_file", {"file_path": path, "content": text}),
        lambda command: Call("run_shell_command", {"command": command}),
        "mcp__skill-lsp__{}",
        ["--yolo"],
    ),
    "cline": Tools(
        lambda path, text: Call("editor", {"path": path, "new_text": text}),
        lambda command: Call("run_commands", {"commands": [command]}),
        "",
    ),
}


class TrialError(Exception):
    """The model was not sent what it should have been."""


@dataclass(frozen=True)
class Bench:
    installation: Installation
    agent: Agent
    layout: Layout
    binary: Path

    @property
    def tools(self) -> Tools:
        return TOOLS[self.agent.name]

    def ours(self, *arguments: str) -> str:
        done = subprocess.run(
            [self.binary, *arguments], cwd=self.layout.cwd, capture_output=True, text=True, check=True
        )
        return done.stdout

    def requests(self, calls: list[Call]) -> list[str]:
        """The text of the first request, and of the one after each call."""
        session = converse(self.installation, self.agent, self.layout, calls, self.tools.arguments)
        if len(session.requests) <= len(calls):
            raise TrialError(session.output.strip()[-500:])
        return ["\n".join(strings(request)) for request in session.requests]

    def tokens(self, text: str) -> int:
        counted = self.layout.root / "counted" / "AGENTS.md"
        counted.parent.mkdir(exist_ok=True)
        counted.write_text(text, encoding="utf-8")
        return int(json.loads(self.ours("cost", str(counted), "--format", "json"))["files"][0]["always"])


def edits(bench: Bench) -> str:
    """A sound skill, a faulty one, and the removal of a script that AGENTS.md names."""
    calls = []
    for name, description in [("sound", "Fixes an issue."), ("faulty", "Fixes issue #12 at once.")]:
        path = bench.layout.project / "skills" / name / "SKILL.md"
        path.parent.mkdir()
        calls.append(bench.tools.write(str(path), SKILL.format(name=name, description=description)))
    requests = bench.requests([*calls, bench.tools.shell("rm scripts/build.sh")])
    told = [[text.count(mark) for mark in ("this edit caused", "[cut-at-hash]", "[broken-link]")] for text in requests]
    if told[1:4] != [[0, 0, 0], [1, 1, 0], [2, 1, 1]]:
        raise TrialError(f"after each call, the counts of messages and of the two findings were {told[1:]}")
    return "each fault is told once, and the sound edit not at all"


def hook(bench: Bench) -> str:
    # Some agents also run the hooks of others.
    for name in TOOLS:
        bench.ours("init", "--hook", name)
    return edits(bench)


def plugin(bench: Bench) -> str | None:
    if bench.agent.name != "claude-code":
        return None
    copy = bench.layout.root / "checkout"
    for folder in (".claude-plugin", "plugin"):
        shutil.copytree(REPOSITORY / folder, copy / folder)
    for arguments in [
        ["validate", str(copy)],
        ["validate", str(copy / "plugin")],
        ["marketplace", "add", str(copy)],
        ["install", "skill-lsp@skill-lsp"],
    ]:
        output = execute(bench.installation.program(bench.agent), ["plugin", *arguments], bench.layout, {})
        if "✔" not in output or "passed with" in output:
            raise TrialError(output.strip())
    entry = next(line for line in bench.requests([])[0].splitlines() if line.startswith("- skill-lsp:"))
    outcome = f"valid, {bench.tokens(entry)} tokens at start-up; {edits(bench)}"
    (bench.layout.root / "bin" / "skill-lsp").unlink()
    if not re.search("skill-lsp: (command )?not found", converse(bench.installation, bench.agent, bench.layout).output):
        raise TrialError("nothing says that the program is missing")
    return outcome


def server(bench: Bench) -> str | None:
    if not bench.tools.mcp:
        return None
    bench.ours("init", "--mcp", bench.agent.name)
    load = Call(bench.tools.mcp.format("load_skill_on_demand"), {"skill_name": "stock"})
    shrink = Call(bench.tools.mcp.format("format_concise_tool_output"), {"raw_json": '[{"crates": [41, 42]}]'})
    first, loaded, shrunk = bench.requests([load, shrink])[:3]
    if "every crate twice" in first or "every crate twice" not in loaded:
        raise TrialError("the skill did not reach the model")
    if "[41,42]" not in shrunk:
        raise TrialError("the concise list did not reach the model")
    return "a loaded skill and a concise list reach the model"


def wrapper(bench: Bench) -> str | None:
    if not bench.tools.mcp:
        return None
    issues = REPOSITORY / "fixtures" / "issues.json"
    tracker = f"'{sys.executable}' '{Path(__file__).with_name('tracker.py')}' '{issues}'"
    # The registered `skill-lsp mcp` becomes the tracker, first bare and then wrapped.
    bench.ours("init", "--mcp", bench.agent.name)
    program = bench.layout.root / "bin" / "skill-lsp"
    titles = [issue["title"] for issue in json.loads(issues.read_text(encoding="utf-8"))]
    tool = bench.tools.mcp.format("list_issues")
    outcomes = []
    for label, prefix in [("bare", ""), ("wrapped", f"'{bench.binary}' mcp --wrap --")]:
        program.unlink()
        program.write_text(f"#!/bin/sh\nexec {prefix} {tracker}\n", encoding="utf-8")
        program.chmod(0o755)
        requests = bench.requests([Call(tool, {"limit": 2}), Call(tool, {})])
        for asked, (old, new) in zip((2, len(titles)), pairwise(requests), strict=False):
            seen = sum(new.count(title) > old.count(title) for title in titles)
            if prefix and seen != asked:
                raise TrialError(f"{seen} of {asked} issues reached the model")
            outcomes.append(f"{label}, {bench.tokens(new) - bench.tokens(old):,} tokens with {seen} of {asked} titles")
    return "; ".join(outcomes)


TRIALS: dict[str, Callable[[Bench], str | None]] = {
    "hook": hook,
    "plugin": plugin,
    "server": server,
    "wrapper": wrapper,
}


def attempt(installation: Installation, agent: Agent, trial: str, binary: Path) -> bool:
    """Prints the outcome, if the trial applies to this agent. False if it failed."""
    node = Path(shutil.which("node") or "").parent
    run: Json = {"env": {"PATH": f"$ROOT/bin:{node}:/usr/bin:/bin"}, "files": {"bin/skill-lsp": {"link": str(binary)}}}
    with laid_out({"git": ".", "cwd": ".", "files": FILES}, run) as layout:
        try:
            outcome = TRIALS[trial](Bench(installation, agent, layout, binary))
        except TrialError as error:
            print(f"{trial}, {agent.name}: FAILED: {error}", flush=True)
            return False
    if outcome:
        print(f"{trial}, {agent.name}: {outcome}", flush=True)
    return True
