"""Drives a language server over stdio."""

import json
import os
import queue
import subprocess
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

Json = dict[str, Any]
PATIENCE_SECONDS = 120


def since(moment: float) -> float:
    """Milliseconds."""
    return 1000 * (time.perf_counter() - moment)


class Server:
    """A server that has been started in a folder, with one file open."""

    def __init__(self, command: list[str], home: Path, folder: Path, file: Path) -> None:
        self.uri, self.text, self.version, self.requests = file.as_uri(), file.read_text(), 1, 0
        self.is_indexed = False
        self.messages: queue.SimpleQueue[tuple[float, bytes]] = queue.SimpleQueue()
        self.started = self.sent = self.arrived = time.perf_counter()
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env={"HOME": str(home), "PATH": os.environ["PATH"]},
        )
        threading.Thread(target=self.read, daemon=True).start()
        workspace = {"rootUri": folder.as_uri(), "workspaceFolders": [{"uri": folder.as_uri(), "name": "bench"}]}
        edits = {"workspaceEdit": {"documentChanges": True, "resourceOperations": ["create", "rename", "delete"]}}
        abilities = {"window": {"workDoneProgress": True}, "workspace": edits}
        self.ask("initialize", processId=None, capabilities=abilities, **workspace)
        self.send(method="initialized", params={})
        document = {"uri": self.uri, "languageId": "markdown", "version": 1, "text": self.text}
        self.send(method="textDocument/didOpen", params={"textDocument": document})
        self.wait_for_diagnostics()

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()

    def read(self) -> None:
        assert self.process.stdout
        while header := self.process.stdout.readline():
            while self.process.stdout.readline().strip():
                pass
            body = self.process.stdout.read(int(header.split(b":")[1]))
            self.messages.put((time.perf_counter(), body))

    def send(self, **message: Any) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        frame = b"Content-Length: %d\r\n\r\n%s" % (len(body), body)
        self.sent = time.perf_counter()
        self.process.stdin.write(frame)
        self.process.stdin.flush()

    def wait_for(self, is_wanted: Callable[[Json], bool]) -> Json:
        while True:
            self.arrived, body = self.messages.get(timeout=PATIENCE_SECONDS)
            message: Json = json.loads(body or "{}")
            if "method" in message and "id" in message:
                self.send(id=message["id"], result=None)
            if message.get("method") == "$/progress" and message["params"]["value"]["kind"] == "end":
                self.is_indexed = True
            if is_wanted(message):
                return message

    def wait_for_diagnostics(self) -> None:
        def is_wanted(message: Json) -> bool:
            params = message.get("params") or {}
            is_about_it = message.get("method") == "textDocument/publishDiagnostics" and params["uri"] == self.uri
            return is_about_it and params.get("version") in (None, self.version)

        self.wait_for(is_wanted)

    def ask(self, method: str, **params: Any) -> Any:
        self.requests += 1
        self.send(id=self.requests, method=method, params=params)
        answer = self.wait_for(lambda message: "method" not in message and message.get("id") == self.requests)
        assert "result" in answer, f"{method}: {answer}"
        return answer["result"]

    def edit(self, text: str) -> float:
        """The milliseconds from writing the new text to having read its diagnostics."""
        self.text, self.version = text, self.version + 1
        document = {"uri": self.uri, "version": self.version}
        self.send(
            method="textDocument/didChange", params={"textDocument": document, "contentChanges": [{"text": text}]}
        )
        sent = self.sent
        self.wait_for_diagnostics()
        return 1000 * (self.arrived - sent)

    def cpu_when_idle(self) -> float:
        """The milliseconds of CPU time that all its threads have used, once they have stopped."""
        # Linux's clock for the CPU time of another process.
        clock, before = (~self.process.pid << 3) | 2, -1.0
        while (now := 1000 * time.clock_gettime(clock)) - before > 1:
            before = now
            time.sleep(0.5)
        return now
