"""The recorder's own copies of the agents."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

from recorder.agents import PROGRAMS
from recorder.agents.base import Program
from recorder.case import load, save

PINS = Path(__file__).with_name("package.json")


@dataclass(frozen=True)
class Installation:
    folder: Path

    def program(self, agent: Program) -> Path:
        # npm makes no link in `.bin` for a name that two packages claim.
        package = self.folder / "node_modules" / agent.package
        return package / str(load(package / "package.json")["bin"][agent.program])

    def version(self, agent: Program) -> str | None:
        manifest = self.folder / "node_modules" / agent.package / "package.json"
        return str(load(manifest)["version"]) if manifest.exists() else None

    def update(self, *, newest: bool) -> None:
        """Installs the pinned versions unless they are there, or else the newest."""
        pins = load(PINS)["dependencies"]
        wanted = [
            f"{agent.package}@{'latest' if newest else pins[agent.package]}"
            for agent in PROGRAMS.values()
            if newest or self.version(agent) != pins[agent.package]
        ]
        if wanted:
            self.folder.mkdir(parents=True, exist_ok=True)
            options = ["--prefix", str(self.folder), "--save-exact", "--no-audit", "--no-fund"]
            subprocess.run(["npm", "install", *options, *wanted], check=True)

    def pin(self, agents: list[Program]) -> None:
        pins = load(PINS)
        pins["dependencies"] |= {agent.package: self.version(agent) for agent in agents}
        save(PINS, pins, indent=2)
