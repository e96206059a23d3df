"""What the language server takes to start, and to follow changes."""

import statistics
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path

from library import median_skill, percentile_95, row
from lsp import Server, since

EDITS = 60
# About the pace of fast typing.
PAUSE_SECONDS = 0.03
REWRITE_SECONDS = 0.1


def type_on(server: Server) -> list[float]:
    times = []
    for _ in range(EDITS):
        time.sleep(PAUSE_SECONDS)
        times.append(server.edit(server.text + "x"))
    return times


def typing(commands: list[list[str]], home: Path, folder: Path, runs: int) -> None:
    """Each server is typed into from its first moment, while it is still indexing."""
    skill, _ = median_skill(folder)
    starts: list[list[float]] = [[] for _ in commands]
    edits: list[list[float]] = [[] for _ in commands]
    for _ in range(runs):
        for number, command in enumerate(commands):
            with Server(command, home, folder, skill) as server:
                starts[number].append(since(server.started))
                edits[number] += type_on(server)
    row("Server: start to first diagnostics", "ms", *map(statistics.median, starts))
    row("Server: edit to diagnostics, from the start, 95th percentile", "ms", *map(percentile_95, edits))


def following(command: list[str], home: Path, folder: Path, runs: int) -> None:
    skill, count = median_skill(folder)
    logs = [skill.parent.parent / f"{number}.log" for number in range(runs)]
    folders: list[str] = []
    for log in logs:
        log.write_text("A line.\n")
    with Server(command, home, folder, skill) as server:
        server.wait_for(lambda _: server.is_indexed)

        def cpu(change: Callable[[], object]) -> float:
            before = server.cpu_when_idle()
            change()
            return server.cpu_when_idle() - before

        changes: dict[str, Callable[[], object]] = {
            "deleting a `.log`": lambda: logs.pop().unlink(),
            "a new folder": lambda: folders.append(tempfile.mkdtemp(dir=skill.parent.parent)),
            "a keystroke in a body": lambda: server.edit(server.text + "x"),
            "a keystroke in a name": lambda: server.edit(server.text.replace("name: ", "name: x", 1)),
        }
        size = f"Server, {count:,} skills"
        for label, change in changes.items():
            row(f"{size}: CPU time for {label}", "ms", statistics.median(cpu(change) for _ in range(runs)))
        for made in folders:
            Path(made).rmdir()
        server.cpu_when_idle()
        edits = type_on(server) + type_on(server)
        row(f"{size}: edit to diagnostics, median", "ms", statistics.median(edits))
        row(f"{size}: edit to diagnostics, 95th percentile", "ms", percentile_95(edits))
        other = next(path for path in sorted(folder.rglob("SKILL.md")) if path != skill)
        for method, times in under_churn(server, other).items():
            row(f"{size}: {method} while another skill is rewritten, 95th percentile", "ms", percentile_95(times))


def under_churn(server: Server, other: Path) -> dict[str, list[float]]:
    original, is_over = other.read_text(), threading.Event()

    def rewrite() -> None:
        while not is_over.wait(REWRITE_SECONDS):
            other.write_text(original.replace("description: ", f"description: {time.time_ns()} ", 1))

    server.edit(server.text + "\n\n[itself](SKILL.md)")
    at = {"textDocument": {"uri": server.uri}, "position": {"line": server.text.count("\n"), "character": 12}}
    writer = threading.Thread(target=rewrite)
    writer.start()
    times: dict[str, list[float]] = {"hover": [], "definition": []}
    try:
        for method in [*times] * 100:
            time.sleep(PAUSE_SECONDS)
            sent = time.perf_counter()
            assert server.ask(f"textDocument/{method}", **at)
            times[method].append(since(sent))
    finally:
        is_over.set()
        writer.join()
        other.write_text(original)
    return times
