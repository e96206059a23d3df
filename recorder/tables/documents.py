"""Configuration as plain values: paths in them, and their text in each syntax."""

import json
from collections.abc import Iterator
from typing import Any

from recorder.case import Json

Keys = tuple[str | int, ...]


def text_of(file: str, document: Json) -> str:
    """The document in the syntax of a file of this name."""
    if file.endswith(".toml"):
        return "".join(f"{json.dumps(key)} = {toml(value)}\n" for key, value in document.items())
    if file.endswith(".md"):
        fields = "".join(f"{key}: {json.dumps(value)}\n" for key, value in document.items())
        return f"---\n{fields}---\nCheck the labels.\n"
    return json.dumps(document, indent=1)


def toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)} = {toml(child)}" for key, child in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml, value)) + "]"
    return json.dumps(value)


def type_of(value: Any) -> str:
    names = {bool: "boolean", int: "number", float: "number", str: "string", list: "list", dict: "map"}
    return names.get(type(value), "null")


def children(value: Any) -> list[tuple[str | int, Any]]:
    if isinstance(value, dict):
        return list(value.items())
    return list(enumerate(value)) if isinstance(value, list) else []


def walk(value: Any, keys: Keys = ()) -> Iterator[tuple[Keys, Any]]:
    """Every value below this one, parents first."""
    for key, child in children(value):
        yield (*keys, key), child
        yield from walk(child, (*keys, key))


def matches(pattern: str, keys: Keys) -> bool:
    """In a pattern, `*` stands for any key and `[]` for any item."""
    parts = pattern.split(".") if pattern else []
    return len(parts) == len(keys) and all(
        part == "[]" if isinstance(key, int) else part in ("*", key) for part, key in zip(parts, keys, strict=True)
    )


def missing_from(kept: Any, written: Any, keys: Keys = ()) -> Iterator[Keys]:
    """What was written, and is not in the agent's own copy."""
    if isinstance(written, dict) and isinstance(kept, dict):
        for key, child in written.items():
            yield from missing_from(kept[key], child, (*keys, key)) if key in kept else [(*keys, key)]
    elif isinstance(written, list) and isinstance(kept, list):
        left = list(kept)
        for index, item in enumerate(written):
            if left and (len(left) == len(written) - index or is_part(left[0], item)):
                yield from missing_from(left.pop(0), item, (*keys, index))
            else:
                yield (*keys, index)
    elif isinstance(kept, list | dict) and not kept and written:
        yield keys


def is_part(part: Any, whole: Any) -> bool:
    if isinstance(part, dict) and isinstance(whole, dict):
        return all(key in whole and is_part(child, whole[key]) for key, child in part.items())
    if isinstance(part, list) and isinstance(whole, list):
        return all(any(is_part(item, other) for other in whole) for item in part)
    return bool(part == whole)
