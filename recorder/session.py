"""Runs an agent with no network and an empty environment, against a mock model."""

import contextlib
import http.server
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

from recorder.agents.base import Agent, Call, Session
from recorder.case import Json, Layout
from recorder.install import Installation

TIME_LIMIT_SECONDS = 180
OFFLINE_FLAG = "--offline"


def restart_offline() -> None:
    """Replaces this process by one in a new network namespace."""
    namespaces = ["--net"] if os.geteuid() == 0 else ["--map-root-user", "--net"]
    again = [sys.executable, "-m", "recorder", OFFLINE_FLAG, *sys.argv[1:]]
    os.execvp("unshare", ["unshare", *namespaces, *again])


def enable_loopback() -> None:
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        raise SystemExit("agents are only run where there is no network")
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)


def converse(
    installation: Installation,
    agent: Agent,
    layout: Layout,
    calls: Sequence[Call] = (),
    extra_arguments: Sequence[str] = (),
) -> Session:
    """One prompt. The model makes one of `calls` on each turn, and then says "ok"."""
    (layout.root / "tmp").mkdir(exist_ok=True)
    with mock_model(agent, calls) as (url, requests):
        launch = agent.launch(layout, url, installation.folder / "cache")
        if launch.first:
            execute(installation.program(agent), launch.first, layout, launch.variables)
        arguments = [*launch.arguments, *extra_arguments]
        output = execute(installation.program(agent), arguments, layout, launch.variables)
    return Session(requests, output)


def execute(program: Path, arguments: list[str], layout: Layout, variables: dict[str, str]) -> str:
    whole, log = environment(layout, variables), layout.root / "tmp" / "output"
    with (
        log.open("wb") as output,
        started([program, *arguments], layout, whole, output, output) as child,
        contextlib.suppress(subprocess.TimeoutExpired),
    ):
        child.wait(TIME_LIMIT_SECONDS)
    return log.read_text(encoding="utf-8", errors="replace")


def environment(layout: Layout, variables: dict[str, str]) -> dict[str, str]:
    tools = [str(Path(found).parent) for tool in ("node", "git") if (found := shutil.which(tool))]
    (layout.root / "tmp").mkdir(exist_ok=True)
    bare = {
        "HOME": str(layout.home),
        "LANG": "C.UTF-8",
        "PATH": ":".join([*tools, "/usr/bin", "/bin"]),
        "PWD": str(layout.cwd),
        "TMPDIR": str(layout.root / "tmp"),
    }
    return bare | variables | layout.variables


@contextlib.contextmanager
def started(
    command: Sequence[Path | str],
    layout: Layout,
    variables: dict[str, str],
    output: IO[bytes] | int,
    errors: IO[bytes] | int,
) -> Iterator[subprocess.Popen[bytes]]:
    """The running program. It has an input only if its output is read."""
    source = subprocess.PIPE if output == subprocess.PIPE else subprocess.DEVNULL
    with subprocess.Popen(
        command, cwd=layout.cwd, env=variables, stdin=source, stdout=output, stderr=errors, start_new_session=True
    ) as child:
        try:
            yield child
        finally:
            # Agents leave helpers of their own running.
            with contextlib.suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)


@contextlib.contextmanager
def mock_model(agent: Agent, calls: Sequence[Call]) -> Iterator[tuple[str, list[Json]]]:
    """The model's address, and the list to which it adds each turn's request."""
    requests: list[Json] = []
    pending = iter(calls)

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["content-length"])) or b"{}")
            call = None
            if agent.is_turn(request) and "count_tokens" not in self.path:
                requests.append(request)
                call = next(pending, None)
            reply = agent.reply(self.path, request, call)
            body = reply.body.encode()
            self.send_response(200)
            self.send_header("content-type", reply.content_type)
            self.send_header("content-length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, format: str, *args: object) -> None:
            """Requests are kept, not printed."""

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()
