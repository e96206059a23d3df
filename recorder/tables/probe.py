"""Asks a running agent what it keeps of a configuration file."""

import contextlib
import json
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any, ClassVar

from recorder.agents.base import Agent
from recorder.case import Json, Layout, laid_out
from recorder.install import Installation
from recorder.session import environment, started
from recorder.tables.documents import Keys, matches, text_of
from recorder.tables.schemas import ADDRESS

# Agents keep what they load, so their memory grows with each question.
QUESTIONS_PER_START = 150


@dataclass(frozen=True)
class Outcome:
    stops: bool = False
    # The empty path stands for the whole file.
    lost: frozenset[Keys] = frozenset()
    # What the agent calls invalid, and keeps.
    doubted: frozenset[Keys] = frozenset()

    def cost(self, keys: Keys) -> str:
        """What became of the value at `keys`, in the words of a table."""
        above = [len(lost) for lost in self.lost if keys[: len(lost)] == lost]
        if self.stops:
            return "stops"
        if above:
            return "file" if min(above) == 0 else f"drops{len(keys) - min(above)}"
        is_doubted = any(keys[: len(other)] == other[: len(keys)] for other in self.doubted)
        return "warns" if is_doubted else "nothing"


STOPS = Outcome(stops=True)
SKIPPED = Outcome(lost=frozenset([()]))


@dataclass
class Subject:
    """One kind of file."""

    name: str
    file: str
    observe: Callable[[Json], Outcome]
    schema: Callable[[], Json]
    # Patterns of the parts that are lost one by one, each with its noun.
    entries: dict[str, str] = field(default_factory=dict)
    # The same file in the home folder, where it may hold more.
    observe_at_home: Callable[[Json], Outcome] | None = None
    # Whether a question takes so long that types which fare alike are not all tried.
    is_slow: bool = False
    # What to record for a key at the top where the agent does not object.
    if_accepted: str = "nothing"
    notes: dict[str, str] = field(default_factory=dict)
    # The other files without which it is not read.
    beside: dict[str, str] = field(default_factory=dict)

    def noun(self, keys: Keys) -> str | None:
        return next((noun for pattern, noun in self.entries.items() if matches(pattern, keys)), None)


class Channel:
    """JSON messages to a process and from it, a line each or with headers as in LSP."""

    def __init__(self, process: subprocess.Popen[bytes], *, has_headers: bool = False) -> None:
        assert process.stdin and process.stdout
        self.input: IO[bytes] = process.stdin
        self.output: IO[bytes] = process.stdout
        self.has_headers = has_headers
        self.count = 0
        self.notifications: list[Json] = []

    def send(self, message: Json) -> None:
        body = json.dumps(message).encode()
        self.input.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body) if self.has_headers else body + b"\n")
        self.input.flush()

    def receive(self) -> Json:
        line = self.output.readline()
        if not line:
            raise EOFError("the agent has ended")
        if self.has_headers:
            self.output.readline()
            line = self.output.read(int(line.partition(b":")[2]))
        message: Json = json.loads(line) if line.startswith(b"{") else {}
        return message

    def call(self, method: str, parameters: Json) -> Any:
        """The result, or a map with the `error`."""
        self.count += 1
        self.notifications = []
        self.send({"jsonrpc": "2.0", "id": self.count, "method": method, "params": parameters})
        while (message := self.receive()).get("id") != self.count or "method" in message:
            self.notifications.append(message)
        return message.get("result", message)


class Probe(ABC):
    agent: ClassVar[Agent]
    # The folder of its profile, in `src/agents`.
    module: ClassVar[str]
    layout: Layout

    def __init__(self, installation: Installation) -> None:
        self.installation = installation
        self.running = contextlib.ExitStack()
        self.questions = 0
        self.rewrite: Callable[[str], str] = str

    @abstractmethod
    def subjects(self) -> list[Subject]: ...

    @abstractmethod
    def connect(self) -> None:
        """Starts the agent in `layout`."""

    @contextlib.contextmanager
    def opened(self) -> Iterator[list[Subject]]:
        with self.running:
            self.restart()
            yield self.subjects()

    @contextlib.contextmanager
    def rewriting(self, rewrite: Callable[[str], str]) -> Iterator[None]:
        """Each file's text goes through this before the agent sees it."""
        self.rewrite = rewrite
        try:
            yield
        finally:
            self.rewrite = str

    def restart(self) -> None:
        self.running.close()
        self.layout = self.running.enter_context(laid_out({"git": ".", "cwd": ".", "files": {}}, {}))
        self.connect()

    def variables(self) -> dict[str, str]:
        return self.agent.launch(self.layout, ADDRESS.rstrip("/"), self.installation.folder / "cache").variables

    def start(self, *arguments: str, program: Path | str | None = None) -> subprocess.Popen[bytes]:
        command = [program or self.installation.program(self.agent), *arguments]
        variables = environment(self.layout, self.variables())
        return self.running.enter_context(started(command, self.layout, variables, subprocess.PIPE, subprocess.DEVNULL))

    @contextlib.contextmanager
    def written(self, file: str, document: Json, *, in_new_folder: bool = False) -> Iterator[Path]:
        """The working folder, while it has this file. A new folder gets past an agent's cache."""
        self.questions += 1
        if self.questions % QUESTIONS_PER_START == 0:
            self.restart()
        folder = self.layout.project / (f"p{self.questions}" if in_new_folder else "")
        path = folder / file
        earlier = path.read_bytes() if path.exists() else None
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(self.rewrite(text_of(file, document)), encoding="utf-8")
        try:
            yield folder
        finally:
            if earlier is None:
                path.unlink()
            else:
                path.write_bytes(earlier)
