#!/usr/bin/env python3
"""Packs the npm package `skill-lsp`, and the package with the binary for one platform."""

import argparse
import json
import shutil
import subprocess
import tempfile
import tomllib
from collections.abc import Mapping
from pathlib import Path

HERE = Path(__file__).resolve().parent
PLATFORMS = ["linux-x64", "linux-arm64", "darwin-x64", "darwin-arm64", "win32-x64"]
CRATE = tomllib.loads((HERE.parent / "Cargo.toml").read_text(encoding="utf-8"))["package"]


def pack(manifest: Mapping[str, object], files: list[Path], out: Path) -> None:
    shared = {key: CRATE[key] for key in ("version", "description", "license", "keywords")}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "package.json").write_text(json.dumps({**manifest, **shared}, indent=2) + "\n")
        for file in [*files, HERE.parent / "LICENSE"]:
            shutil.copy(file, folder)
        subprocess.run([shutil.which("npm") or "npm", "pack", "--silent", folder], cwd=out, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("platform", choices=PLATFORMS)
    parser.add_argument("out", type=Path)
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    system, processor = options.platform.split("-")
    native = {"name": f"skill-lsp-{options.platform}", "os": [system], "cpu": [processor], "preferUnplugged": True}
    pack(native, [options.binary], options.out)
    launcher = {
        "name": "skill-lsp",
        "bin": {"skill-lsp": "skill-lsp.js"},
        "engines": {"node": ">=18"},
        "optionalDependencies": {f"skill-lsp-{platform}": CRATE["version"] for platform in PLATFORMS},
    }
    pack(launcher, [HERE / "skill-lsp.js", HERE.parent / "README.md"], options.out)


if __name__ == "__main__":
    main()
