"""What the recorder needs to know of an agent."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from recorder.case import Json, Layout

SKILL_ELEMENT = re.compile(
    r"<name>(.*?)</name>\s*<description>(.*?)</description>\s*<location>(.*?)</location>",
    re.DOTALL,
)


@dataclass(frozen=True)
class Call:
    """A tool call for the mock model to make. Free-form tools take text."""

    tool: str
    arguments: Json | str


@dataclass(frozen=True)
class Launch:
    arguments: list[str]
    variables: dict[str, str]
    # The arguments of a run that has to come before.
    first: list[str] | None = None


@dataclass(frozen=True)
class Reply:
    content_type: str
    body: str


@dataclass(frozen=True)
class Session:
    """The requests of the conversation itself, and what the agent printed."""

    requests: list[Json]
    output: str


class Program:
    """What the recorder installs from npm."""

    name: ClassVar[str]
    package: ClassVar[str]
    program: ClassVar[str]


class Agent(Program, ABC):
    @abstractmethod
    def launch(self, layout: Layout, url: str, cache: Path) -> Launch:
        """Points the agent at the mock model for one prompt, in a project that it trusts."""

    @abstractmethod
    def reply(self, path: str, request: Json, call: Call | None) -> Reply:
        """The model's answer: the call, or else the word "ok"."""

    @abstractmethod
    def sent(self, layout: Layout, session: Session) -> Json:
        """The keys of a recorded run. `later` holds what followed a tool call."""

    def reading(self, file: Path) -> Call:
        raise SystemExit(f"{self.name} has no tool that reads a file, such as {file.name}")

    def is_turn(self, request: Json) -> bool:
        """Whether it belongs to the conversation, unlike a request for a title."""
        return bool(request.get("tools"))


def event_stream(events: Iterable[Json], end: str = "") -> Reply:
    return Reply("text/event-stream", "".join(f"data: {json.dumps(e)}\n\n" for e in events) + end)


def chat_completion(request: Json, call: Call | None) -> Reply:
    delta: Json = {"role": "assistant", "content": "ok"}
    if call:
        function = {"name": call.tool, "arguments": json.dumps(call.arguments)}
        identifier = f"call{len(request['messages'])}"
        calls = [{"index": 0, "id": identifier, "type": "function", "function": function}]
        delta = {"role": "assistant", "tool_calls": calls}
    choices = [
        {"index": 0, "delta": delta},
        {"index": 0, "delta": {}, "finish_reason": "tool_calls" if call else "stop"},
    ]
    events = ({"id": "r", "model": request.get("model"), "choices": [c]} for c in choices)
    return event_stream(events, end="data: [DONE]\n\n")


def strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for child in value.values() if isinstance(value, dict) else value:
            yield from strings(child)


def first_match(pattern: str, texts: Iterable[str]) -> str:
    matches = (re.search(pattern, text, re.DOTALL) for text in texts)
    return next((match[0] for match in matches if match), "")


def skill_elements(texts: Iterable[str]) -> list[tuple[str, str, str]]:
    """The name, description and location of each skill in `<available_skills>`."""
    return SKILL_ELEMENT.findall(first_match(r"<available_skills>\n.*</available_skills>", texts))


def named_files(layout: Layout, pattern: str, text: str) -> list[Json]:
    return [{"path": layout.relative(path), "text": content} for path, content in re.findall(pattern, text, re.DOTALL)]
