"""Times a language server over stdio."""

import json
import os
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]
# About the pace of fast typing.
PAUSE_SECONDS = 0.03


@dataclass
class Session:
    """Milliseconds."""

    first_diagnostics: float
    first_hint: float | None
    early_edits: list[float]
    later_edits: list[float]


class Server:
    def __init__(self, command: list[str], home: Path) -> None:
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={"HOME": str(home), "PATH": os.environ["PATH"]},
        )
        self.is_indexed = False

    def send(self, **message: Any) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def wait_for(self, is_wanted: Callable[[Json], bool]) -> Json:
        assert self.process.stdout
        while True:
            length = 0
            while header := self.process.stdout.readline().strip():
                if header.lower().startswith(b"content-length"):
                    length = int(header.split(b":")[1])
            message: Json = json.loads(self.process.stdout.read(length))
            if "method" in message and "id" in message:
                self.send(id=message["id"], result=None)
            if message.get("method") == "$/progress" and message["params"]["value"]["kind"] == "end":
                self.is_indexed = True
            if is_wanted(message):
                return message

    def wait_for_diagnostics(self, uri: str, version: int) -> None:
        def is_wanted(message: Json) -> bool:
            params = message.get("params") or {}
            is_about_it = message.get("method") == "textDocument/publishDiagnostics" and params["uri"] == uri
            return is_about_it and params.get("version") in (None, version)

        self.wait_for(is_wanted)


def measure(command: list[str], home: Path, folder: Path, skill: Path, edits: int) -> Session:
    """Opens `skill` in a new server. It is edited at once, and again when indexing is over."""
    uri, text, version = skill.as_uri(), skill.read_text(), 1
    start = time.perf_counter()
    server = Server(command, home)

    def since(moment: float) -> float:
        return 1000 * (time.perf_counter() - moment)

    def edit(pause: float) -> float:
        nonlocal text, version
        text, version = text + "x", version + 1
        time.sleep(pause)
        sent = time.perf_counter()
        server.send(
            method="textDocument/didChange",
            params={"textDocument": {"uri": uri, "version": version}, "contentChanges": [{"text": text}]},
        )
        server.wait_for_diagnostics(uri, version)
        return since(sent)

    workspace = {"rootUri": folder.as_uri(), "workspaceFolders": [{"uri": folder.as_uri(), "name": "bench"}]}
    server.send(
        id=1,
        method="initialize",
        params={"processId": None, "capabilities": {"window": {"workDoneProgress": True}}, **workspace},
    )
    has_hints = "inlayHintProvider" in server.wait_for(lambda message: message.get("id") == 1)["result"]["capabilities"]
    server.send(method="initialized", params={})
    server.send(
        method="textDocument/didOpen",
        params={"textDocument": {"uri": uri, "languageId": "markdown", "version": 1, "text": text}},
    )
    server.wait_for_diagnostics(uri, version)
    session = Session(since(start), None, [], [])
    if has_hints:
        everything = {"start": {"line": 0, "character": 0}, "end": {"line": 9999, "character": 0}}
        server.send(id=2, method="textDocument/inlayHint", params={"textDocument": {"uri": uri}, "range": everything})
        assert server.wait_for(lambda message: message.get("id") == 2)["result"]
        session.first_hint = since(start)

    while len(session.early_edits) < edits and not server.is_indexed:
        session.early_edits.append(edit(PAUSE_SECONDS / 6))
    if has_hints and not server.is_indexed:
        server.wait_for(lambda _: server.is_indexed)
    session.later_edits = [edit(PAUSE_SECONDS) for _ in range(edits)]
    server.process.kill()
    server.process.wait()
    return session
