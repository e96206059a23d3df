"""Seeded random projects that mix the files of all agents."""

import json
import posixpath
from collections import Counter
from random import Random

from recorder import prose
from recorder.case import Json

SUBFOLDERS = ["app", "app/src", "src", "src/api"]
SKILL_FOLDERS = [
    *[".claude/skills"] * 3,
    *[".agents/skills"] * 3,
    *[".github/skills", ".codex/skills", ".gemini/skills", ".opencode/skills", ".copilot/skills"],
    *[".pi/skills", ".qwen/skills", ".cline/skills", ".clinerules/skills"],
]
NAMES = [
    *["deploy", "review", "pdf", "sql", "triage", "lint", "docs", "ship", "audit", "bench", "plan"],
    *["release-notes", "api_v2", "Build", "v1.2", "e2e", "i18n", "seo", "db-migrate", "on-call"],
]
INSTRUCTION_FILES = [
    *["AGENTS.md", "CLAUDE.md"] * 3,
    *["GEMINI.md", "GEMINI.md", "CLAUDE.local.md", ".claude/CLAUDE.md", "AGENTS.override.md"],
    *[".github/copilot-instructions.md", "QWEN.md"],
]
HOME_FILES = [
    *[".claude/CLAUDE.md", ".codex/AGENTS.md", ".gemini/GEMINI.md", ".config/opencode/AGENTS.md"],
    *[".copilot/copilot-instructions.md", ".pi/agent/AGENTS.md", ".qwen/QWEN.md", ".agents/AGENTS.md"],
]
NOTES = ["project/docs/style.md", "project/app/notes.md", "project/src/api/guide.md"]
SOURCES = ["src/main.ts", "src/api/users.ts", "app/src/view.ts", "app/src/job.py", "app/README.md"]


def generate(seed: int, size: int) -> Json:
    """A case with `size` projects' worth of files, since starting an agent is what takes the time."""
    project = Project(Random(seed), size)
    for _ in range(size):
        project.add_skills()
        project.add_commands_and_subagents()
        project.add_instructions()
        project.add_rules()
    project.add_marketplace()
    project.add_settings()
    return project.case()


class Project:
    def __init__(self, random: Random, size: int) -> None:
        self.random = random
        # Nested, so that one run passes them all: on the way to its folder, or to the file it reads.
        levels = ["project" + "/pkg" * depth for depth in range(size)]
        subfolders = [f"{levels[-1]}/{folder}" for folder in SUBFOLDERS]
        self.folders = [*levels, *levels, *subfolders]
        self.cwd = random.choice(["project", *levels, f"{levels[-1]}/app", f"{levels[-1]}/src"])
        self.names = [name + suffix for name in NAMES for suffix in ["", *(f"-{n}" for n in range(1, size))]]
        self.sources = [f"{levels[-1]}/{source}" for source in SOURCES]
        self.files: Json = dict.fromkeys(self.sources, "text\n")
        self.skill_names: Counter[str] = Counter()
        self.claude_settings: Json = {}

    def case(self) -> Json:
        cwd = posixpath.relpath(self.cwd, "project")
        below = [source for source in self.sources if source.startswith(f"{self.cwd}/")]
        touch = {"touch": posixpath.relpath(self.random.choice(below), "project")}
        repeated = [name for name, count in self.skill_names.items() if count > 1]
        runs = [
            {"agent": "claude-code", "subagents": [], **touch},
            {"agent": "codex"},
            {"agent": "opencode", "unstable": repeated, **touch},
            # With invalid YAML it takes a nested `name:`, which several skills may share.
            {"agent": "gemini", "unstable": ["inner"], **touch},
            *({"agent": agent, **touch} for agent in ("copilot", "pi", "qwen", "cline")),
        ]
        return {"git": ".", "cwd": cwd, "files": self.files, "runs": runs}

    def times(self, most: int) -> range:
        return range(self.random.randint(0, most))

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def add_skills(self) -> None:
        for _ in range(self.random.randint(8, 24)):
            top = self.random.choice([self.cwd, self.cwd, "home", *self.random.choices(self.folders, k=3)])
            folder = self.random.choice(self.names)
            name = folder if self.chance(0.9) else f"{folder} {self.random.randrange(1000)}"
            group = "group/" if self.chance(0.08) else ""
            path = f"{top}/{self.random.choice(SKILL_FOLDERS)}/{group}{folder}/SKILL.md"
            extra = [prose.scope(self.random, "paths")] if self.chance(0.1) else []
            self.files[path] = prose.described(self.random, name, extra)
            self.skill_names[name] += 1

    def add_commands_and_subagents(self) -> None:
        for kind in ("commands", "agents"):
            for name in self.random.sample(self.names, k=self.random.randrange(4)):
                top = self.random.choice([self.cwd, "project", self.random.choice(self.folders), "home"])
                group = "team/" if self.chance(0.2) else ""
                owner = self.random.choice([".claude", ".claude", ".qwen"])
                self.files[f"{top}/{owner}/{kind}/{group}{name}.md"] = prose.described(self.random, name)

    def add_instructions(self) -> None:
        paths = [f"home/{name}" for name in HOME_FILES if self.chance(0.3)]
        paths += [f"{self.random.choice(self.folders)}/{self.random.choice(INSTRUCTION_FILES)}" for _ in self.times(9)]
        for path in [*NOTES, *paths]:
            self.files[path] = prose.instructions(self.random, self.imports(path))

    def imports(self, importer: str) -> list[str]:
        if importer.startswith("home/"):
            return []
        targets = self.random.sample([*NOTES, "project/AGENTS.md"], k=self.random.choice([0, 0, 1, 2]))
        return [posixpath.relpath(target, posixpath.dirname(importer)) for target in targets]

    def add_rules(self) -> None:
        kinds = [
            (".claude/rules/{}.md", "paths"),
            (".github/instructions/{}.instructions.md", "applyTo"),
            (".qwen/rules/{}.md", "paths"),
            (".clinerules/{}.md", "paths"),
        ]
        for _ in self.times(9):
            place, key = self.random.choice([kinds[0], *kinds])
            top = self.random.choice(["home", self.cwd, *self.random.choices(self.folders, k=4)])
            path = f"{top}/{place.format(self.random.choice(self.names))}"
            header = prose.scope(self.random, key) if self.chance(0.7) else None
            self.files[path] = prose.instructions(self.random, self.imports(path), header)

    def add_marketplace(self) -> None:
        names = self.random.sample(["kit", "ops", "web"], k=self.random.choice([0, 0, 1, 2, 3]))
        if not names:
            return
        entries = [self.add_plugin(name) for name in names]
        marketplace = {"name": "shop", "owner": {"name": "Docs"}, "plugins": entries}
        self.files["project/shop/.claude-plugin/marketplace.json"] = json.dumps(marketplace)
        source = {"source": "directory", "path": "$ROOT/project/shop"}
        self.claude_settings["extraKnownMarketplaces"] = {"shop": {"source": source}}
        self.claude_settings["enabledPlugins"] = {f"{n}@shop": self.chance(0.9) for n in names}

    def add_plugin(self, plugin: str) -> Json:
        """Writes a plugin's files, and gives its entry in the marketplace."""
        places = ["skills/{}/SKILL.md"] * 3 + ["more/{}/SKILL.md", "agents/{}.md", "agents/x/{}.md"]
        places += ["commands/{}.md", "commands/x/{}.md", "extra/{}.md"]
        written = []
        for name in self.random.sample(NAMES, k=self.random.randint(1, 7)):
            written.append(f"./{self.random.choice(places).format(name)}")
            self.files[f"project/shop/{plugin}/{written[-1][2:]}"] = prose.described(self.random, name)
        choices: Json = {
            "skills": ["./more", ["./more/"], "./skills", "more", [posixpath.dirname(written[0])]],
            "commands": ["./extra", ["./commands", "./extra"], [], [written[0]]],
            "agents": [[path for path in written if "extra" in path], [written[0]], "./agents"],
            "version": ["1.0.0", "1.0.0", "next", 1],
            "author": [{"name": "Docs"}, "Docs"],
        }

        def some_fields(probability: float) -> Json:
            return {k: self.random.choice(v) for k, v in choices.items() if self.chance(probability)}

        if self.chance(0.8):
            manifest = {"name": plugin if self.chance(0.8) else "tools"} | some_fields(0.25)
            self.files[f"project/shop/{plugin}/.claude-plugin/plugin.json"] = json.dumps(manifest)
        strictness = {"strict": False} if self.chance(0.15) else {}
        return {"name": plugin, "source": f"./{plugin}"} | some_fields(0.1) | strictness

    def add_settings(self) -> None:
        if self.chance(0.25):
            self.claude_settings["skillListingBudgetFraction"] = self.random.choice([0.0023, 0.0025])
        if self.chance(0.2):
            self.claude_settings["skillOverrides"] = {
                self.random.choice(NAMES): value for value in ("off", "name-only")
            }
        self.files["home/.claude/settings.json"] = json.dumps(self.claude_settings)
        if self.chance(0.7):
            self.files["home/.codex/config.toml"] = "[features]\nomit_skill_descriptions = false\n"
        for top in ("home", self.cwd):
            if self.chance(0.25):
                settings = {
                    "context": {"fileName": self.random.choice(["AGENTS.md", ["CLAUDE.md", "GEMINI.md"]])},
                    "skills": {"disabled": self.random.sample(NAMES, k=3)},
                }
                self.files[f"{top}/{self.random.choice(['.gemini', '.qwen'])}/settings.json"] = json.dumps(settings)
        if self.chance(0.25):
            entries = self.random.sample(["docs/*.md", "notes.md", "**/guide.md", "./README.md"], k=2)
            self.files["project/opencode.json"] = json.dumps({"instructions": entries})
