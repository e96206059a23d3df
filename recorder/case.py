"""A case: a small project packed as JSON, with what each agent sent for it."""

import base64
import contextlib
import json
import re
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]


@dataclass(frozen=True)
class Layout:
    """One run of a case on disk."""

    root: Path
    repository: Path
    cwd: Path
    variables: dict[str, str]

    @property
    def project(self) -> Path:
        return self.root / "project"

    @property
    def home(self) -> Path:
        return self.root / "home"

    def relative(self, path: str) -> str:
        return path.removeprefix(f"{self.root}/")

    def holds(self, path: str) -> bool:
        return path.startswith((f"{self.project}/", f"{self.home}/"))

    def portable(self, result: Json) -> Json:
        """The result with `$ROOT` in place of the scratch folder."""
        replaced: Json = json.loads(json.dumps(result).replace(str(self.root), "$ROOT"))
        return replaced


def load(path: Path) -> Json:
    content: Json = json.loads(path.read_text(encoding="utf-8"))
    return content


def save(path: Path, content: Json, indent: int = 1) -> None:
    path.write_text(json.dumps(content, indent=indent) + "\n", encoding="utf-8")


def rooted(text: str, root: Path) -> str:
    return re.sub(r"\$ROOT\b", lambda _: str(root), text)


def unpack(files: Json, root: Path) -> None:
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            path.write_bytes(rooted(content, root).encode())
        elif "link" in content:
            path.symlink_to(rooted(content["link"], root))
        else:
            path.write_bytes(base64.b64decode(content["base64"]))


@contextlib.contextmanager
def laid_out(case: Json, run: Json) -> Iterator[Layout]:
    with tempfile.TemporaryDirectory(prefix="c", ignore_cleanup_errors=True) as scratch:
        root = Path(scratch).resolve()
        layout = Layout(
            root=root,
            repository=root / "project" / case["git"],
            cwd=root / "project" / case["cwd"],
            variables={name: rooted(value, root) for name, value in run.get("env", {}).items()},
        )
        unpack(case["files"] | run.get("files", {}), root)
        for folder in (layout.home, layout.cwd):
            folder.mkdir(parents=True, exist_ok=True)
        subprocess.run(["git", "init", "-q", layout.repository], check=True)
        yield layout
