#!/usr/bin/env python3
"""Compares `skill-lsp inspect` with a plain search of real plugins for hooks, servers and inline commands.

The search knows nothing of what Claude Code loads, so each difference is printed to be read.
"""

import argparse
import json
import random
import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from repositories import add_options, chosen

INLINE = re.compile(r"(?:^|\s)!`[^`]+`|^\s*```!\s*$", re.MULTILINE)
FRONTMATTER_HOOK = re.compile(r"^\s+(?:- )?type: ['\"]?(?:command|prompt|agent|http)\b", re.MULTILINE)


def declared(value: Any, keys: tuple[str, ...]) -> Iterator[str]:
    """The kind of each object that starts something, by the keys that lead to it."""
    if isinstance(value, dict) and any(isinstance(value.get(key), str) for key in ("command", "url", "prompt")):
        if "hooks" in keys or {"lspServers", ".lsp.json"} & set(keys):
            yield "hook"
        elif {"mcpServers", ".mcp.json"} & set(keys):
            yield "mcp"
    elif isinstance(value, dict | list):
        for key, child in value.items() if isinstance(value, dict) else (("", item) for item in value):
            yield from declared(child, (*keys, key))


def searched(plugin: Path) -> Counter[tuple[str, str]]:
    found: Counter[tuple[str, str]] = Counter()
    for path in [*plugin.glob("hooks/*.json"), *plugin.glob(".*.json"), plugin / ".claude-plugin/plugin.json"]:
        try:
            content = json.loads(path.read_text(errors="replace"))
        except ValueError:
            continue
        found.update((kind, str(path.relative_to(plugin))) for kind in declared(content, (path.name,)))
    for path in [*plugin.glob("skills/*/SKILL.md"), *plugin.glob("commands/**/*.md")]:
        text, name = path.read_text(errors="replace"), str(path.relative_to(plugin))
        found["inline-command", name] += len(INLINE.findall(text))
        found["hook", name] += len(FRONTMATTER_HOOK.findall(text.partition("\n---")[0]))
    return +found


def inspected(binary: Path, plugin: Path) -> Counter[tuple[str, str]]:
    command = [str(binary), "inspect", ".", "--no-home", "--agent", "claude-code", "--format", "json"]
    changes = json.loads(subprocess.check_output(command, cwd=plugin))["changes"]
    return Counter((it["kind"], it["path"]) for it in changes if it["kind"] in ("hook", "mcp", "inline-command"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_options(parser)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--count", type=int, default=30, help="of plugins, at most three from one repository")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    chance, plugins = random.Random(options.seed), []
    for repository in chosen(options):
        manifests = sorted(repository.folder(options.checkouts).glob("**/.claude-plugin/plugin.json"))
        having = [path.parent.parent for path in manifests if searched(path.parent.parent)]
        plugins += chance.sample(having, min(3, len(having)))
    expected: Counter[str] = Counter()
    listed: Counter[str] = Counter()
    for plugin in chance.sample(plugins, min(options.count, len(plugins))):
        theirs, ours = searched(plugin), inspected(options.binary.resolve(), plugin)
        expected.update(kind for kind, _ in theirs.elements())
        listed.update(kind for kind, _ in (theirs & ours).elements())
        print(plugin.relative_to(options.checkouts), "missed", dict(theirs - ours), "more", dict(ours - theirs))
    print(", ".join(f"{kind}: {listed[kind]} of {count}" for kind, count in sorted(expected.items())))


if __name__ == "__main__":
    main()
