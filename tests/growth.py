#!/usr/bin/env python3
"""Checks that the work grows linearly, by counting the instructions of the real binary. Needs Valgrind."""

import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

BINARY = Path(__file__).resolve().parent.parent / "target/debug/skill-lsp"
SMALL, LARGE = 75, 450
# Sorting takes a little more than linear work. Comparing all pairs would give six times as much.
MOST_PER_ITEM = 1.3

Files = dict[str, str]


def skill(name: str, body: str = "Do it.", description: str = "") -> str:
    return f"---\nname: {name}\ndescription: {description or f'Handles {name}.'}\n---\n{body}\n"


def missing_siblings(count: int) -> Files:
    return {f"skills/s{n}/SKILL.md": skill(f"s{n}", f"See [it](../gone{n}/SKILL.md).") for n in range(count)}


def unknown_skills(count: int) -> Files:
    return {f".claude/skills/s{n}/SKILL.md": skill(f"s{n}", f"Use the `gone-{n}` skill.") for n in range(count)}


def one_name(count: int) -> Files:
    return {f"skills/s{n}/SKILL.md": skill("same", description="Draws maps of an orchard.") for n in range(count)}


def one_long_file(count: int) -> Files:
    sections = (f"## Step {n}\n\nRead `references/r{n}.md`, then [go on](#step-{n + 1})." for n in range(count))
    return {"a/SKILL.md": skill("a", "\n\n".join(sections)), "a/references/r0.md": "Notes.\n"}


def one_shared_page(count: int) -> Files:
    linking = {f"s{n}/SKILL.md": skill(f"s{n}", f"See [it](../rates.md#rate-{n}).") for n in range(count)}
    return {"rates.md": "".join(f"## Rate {n}\n\nIt is low.\n\n" for n in range(count)), **linking}


def packages(count: int) -> Files:
    files = {"AGENTS.md": "Be brief.\n", "package.json": '{"scripts": {"test": "x"}}'}
    for n in range(count):
        commands = f"`npm run t{n}`, `pnpm --filter p{n} build`, `pnpm -r u{n}`, `npm run odd` and `pnpm tool{n}`"
        paths = f"`src/m{n}/index.ts`, `src/gone/index.ts` and `lib/index.ts`"
        scripts = {"build": "x", "odd" if n % 2 else "even": "x"}
        manifest = {"name": f"p{n}", "scripts": scripts, "dependencies": {f"d{n}": "1"}}
        files[f"packages/p{n}/AGENTS.md"] = f"Edit {paths}, and run {commands}.\n"
        files[f"packages/p{n}/package.json"] = json.dumps(manifest)
        files[f"packages/p{n}/src/lib/index.ts"] = ""
    return files


def one_crowded_package(count: int) -> Files:
    files = {"package.json": json.dumps({"scripts": {f"t{n}": f"x{n}" for n in range(count)}})}
    for n in range(count):
        body = f"Edit `src/f{n}.ts`, `src/gone{n}.ts` and `src/d{n}`, and run `npm run gone{n}`."
        files |= {f".claude/skills/s{n}/SKILL.md": skill(f"s{n}", body), f"src/f{n}.ts": ""}
    return files


def rules(count: int) -> Files:
    files: Files = {}
    for n in range(count):
        files[f".claude/rules/always{n}.md"] = f"Keep rule {n}.\n"
        files[f".claude/rules/r{n}.md"] = f"---\npaths: src/m{n}/**, src/gone{n}/*.ts\n---\nBe brief.\n"
        files[f"src/m{n}/a.ts"] = ""
    return files


def endings(count: int) -> Files:
    files: Files = {}
    for n in range(count):
        patterns = f"**/*.x{n}, src/**/*.{{y{n},z{n}}}, **/gone{n}*"
        files[f".claude/rules/r{n}.md"] = f"---\npaths: '{patterns}'\n---\nBe brief.\n"
        files |= {f"src/m{n}/f{k}.ts": "" for k in range(5)}
    return files


def rules_and_folders(count: int) -> Files:
    nested = {f"src/m{n}/CLAUDE.md": "Be brief.\n" for n in range(count)}
    return rules(count) | nested | {"skills/a/SKILL.md": skill("a")}


def nested_projects(count: int) -> Files:
    return {f"p{n}/{name}": "# Ours\n" for n in range(count) for name in ("skill-lsp.toml", "AGENTS.md")}


def ignored_outputs(count: int) -> Files:
    files = {".gitignore": "".join(f"/p{n}/out\n/p{n}/made.md\n" for n in range(count))}
    return files | {f"p{n}/SKILL.md": skill(f"p{n}", "Write `out/a.md`.") for n in range(count)}


def broken_hooks(count: int) -> Files:
    handlers = [{"type": "command", "command": f"check {n}", "async": "no"} for n in range(count * 10)]
    return {".claude/settings.json": json.dumps({"hooks": {"PreToolUse": handlers}}, indent=1)}


def broken_servers(count: int) -> Files:
    servers = (f'[mcp_servers.s{n}]\ncomand = "a"\nk{n} = 1\n[mcp_servers.t{n}]\nurl = 1\n' for n in range(count * 3))
    return {".codex/config.toml": "".join(servers)}


def powers(count: int) -> Files:
    hooks = {"Stop": [{"hooks": [{"type": "command", "command": f"npx tool{n}"} for n in range(count)]}]}
    body = "<!-- A remark. -->\n\nRun !`date`."
    skills = {f"skills/s{n}/SKILL.md": skill(f"s{n}", body) for n in range(count)}
    scripts = {f"skills/s{n}/run.sh": "true\n" for n in range(count)}
    manifest = {".claude-plugin/plugin.json": json.dumps({"name": "kit", "hooks": hooks}, indent=1)}
    return skills | scripts | manifest | {".claude/settings.json": json.dumps({"hooks": hooks}, indent=1)}


def sections(count: int) -> Files:
    return {"AGENTS.md": "".join(f"## Part {n}\n\nDo step {n}.\n\n" for n in range(count * 3))}


CASES: list[tuple[str, Callable[[int], Files]]] = [
    ("check", missing_siblings),
    ("check", unknown_skills),
    ("check", one_name),
    ("check", one_long_file),
    ("check", one_shared_page),
    ("check", packages),
    ("check", one_crowded_package),
    ("check", rules),
    ("check", nested_projects),
    ("check", ignored_outputs),
    ("check", broken_hooks),
    ("check", endings),
    ("check", broken_servers),
    ("cost", unknown_skills),
    ("search maps", rules_and_folders),
    ("menu --check", rules_and_folders),
    ("sync --target gemini", packages),
    ("diff HEAD", powers),
    ("inspect .", powers),
    ("context --library", powers),
    ("cost --sections", sections),
]


def instructions(command: str, files: Files) -> int:
    with tempfile.TemporaryDirectory() as scratch:
        git = ["git", "-C", scratch, "-c", "user.name=test", "-c", "user.email=test@example.com"]
        for arguments in (["init", "-q"], ["commit", "-qm", "Start", "--allow-empty"]):
            subprocess.run([*git, *arguments], check=True)
        for name, text in files.items():
            Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, name).write_text(text)
        counter = ["valgrind", "--tool=cachegrind", "--cache-sim=no", f"--cachegrind-out-file={os.devnull}"]
        run = subprocess.run(
            [*counter, BINARY, *command.split(), *([] if " " in command else ["--format", "json"])],
            cwd=scratch,
            # Idle threads spin, which would be counted.
            env={"PATH": os.environ["PATH"], "RAYON_NUM_THREADS": "1"},
            capture_output=True,
            text=True,
            check=False,
        )
    count = re.search(r"I +refs: +([\d,]+)", run.stderr)
    assert count and run.returncode in (0, 1), run.stderr
    return int(count[1].replace(",", ""))


def is_linear(case: tuple[str, Callable[[int], Files]]) -> bool:
    command, project = case
    base, small, large = (instructions(command, project(count)) for count in (2, SMALL, LARGE))
    growth = ((large - base) / (LARGE - 2)) / ((small - base) / (SMALL - 2))
    print(f"{command}, {project.__name__}: each of {LARGE} takes {growth:.2f} times the work of each of {SMALL}")
    return growth <= MOST_PER_ITEM


if __name__ == "__main__":
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        sys.exit(0 if all(list(pool.map(is_linear, CASES))) else 1)
