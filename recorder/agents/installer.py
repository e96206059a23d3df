"""`npx skills add`, which asks no model: it prints the skills that it offers."""

import re

from recorder.agents.base import Launch, Program
from recorder.case import Json, Layout

ESCAPE_SEQUENCE = re.compile(r"\x1b\[[\d;?]*[A-Za-z]")
SKILL = re.compile(r"^│ {4}(\S.*)\n│\n│ {6}(.*)$", re.MULTILINE)
VERDICTS = ("Available Skills", "No skills found")


class Installer(Program):
    name = "installer"
    package = "skills"
    program = "skills"

    def launch(self, layout: Layout) -> Launch:
        return Launch(["add", str(layout.cwd), "--list"], {"DISABLE_TELEMETRY": "1"})

    def offered(self, output: str) -> Json | None:
        """The keys of a recorded run, or nothing if the program did not get that far."""
        plain = ESCAPE_SEQUENCE.sub("", output)
        skills = [{"name": name, "description": description} for name, description in SKILL.findall(plain)]
        return {"skills": skills, "instructions": []} if any(words in plain for words in VERDICTS) else None
