"""The keys that are worth trying, as JSON Schema. What is true of them is for the survey to find.

Beyond the standard there are `examples` (the first is a sound value), `variants` (see `variants`),
`prefixes` (strings may start so), `open` (other keys are normal), `entry` (the noun for their values),
and `key` and `stranger` (a sound name and value for a key that the schema does not list).
"""

from typing import Any

from recorder.case import Json

ANY: Json = {}
STRING: Json = {"type": "string"}
NUMBER: Json = {"type": "number"}
BOOLEAN: Json = {"type": "boolean"}
REFUSED: Json = {"not": {}}
MAP: Json = {"type": "object"}
# Nothing listens there, and the agents have no other network.
ADDRESS = "http://127.0.0.1:9/"
URL: Json = {"type": "string", "format": "uri"}
PROGRAM: Json = {"type": "string", "examples": ["true"]}

TYPES = {"integer": "number", "array": "list", "object": "map"}


def list_of(item: Json) -> Json:
    return {"type": "array", "items": item}


def map_of(value: Json) -> Json:
    return {"type": "object", "additionalProperties": value}


def one_of(*values: str) -> Json:
    return {"type": "string", "enum": list(values)}


def either(*schemas: Json) -> Json:
    return {"anyOf": list(schemas)}


def record(properties: Json, *required: str) -> Json:
    return {"type": "object", "properties": properties, "required": list(required)}


def variants(shared: Json, by_condition: Json) -> Json:
    """A map whose keys depend on the first condition that holds: `key=value`, a key that is there, or `*`."""
    return {"type": "object", "properties": shared, "variants": by_condition}


STRINGS = list_of(STRING)


def resolved(schema: Any, definitions: Json) -> Any:
    """The schema with each reference replaced by what it names."""
    if isinstance(schema, list):
        return [resolved(item, definitions) for item in schema]
    if not isinstance(schema, dict):
        return schema
    if isinstance(schema.get("$ref"), str):
        return resolved(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    return {key: resolved(value, definitions) for key, value in schema.items()}


def type_in(schema: Json) -> str | None:
    name = schema.get("type")
    return TYPES.get(name, name) if isinstance(name, str) else None


def values_in(schema: Json) -> list[Any]:
    return [schema["const"]] if "const" in schema else list(schema.get("enum", []))


def alternatives(schema: Json) -> list[Json]:
    """What a value may be, with at most one map. It is empty if the value may be anything."""
    members = schema.get("anyOf") or schema.get("oneOf")
    if not members:
        return [schema] if type_in(schema) else []
    flat = [one for member in members for one in alternatives(member)]
    maps = [one for one in flat if type_in(one) == "map"]
    others = [one for one in flat if type_in(one) not in ("map", "null")]
    return others + ([joined(maps)] if len(maps) > 1 else maps)


def joined(maps: list[Json]) -> Json:
    """Several maps as one: by the key that tells them apart, or else by a key that each requires."""
    for key in maps[0].get("properties", {}):
        tags = [values_in(one.get("properties", {}).get(key, {})) for one in maps]
        if all(len(tag) == 1 for tag in tags):
            by_tag = {f"{key}={tag}": one for (tag,), one in zip(tags, maps, strict=True)}
            return variants({key: one_of(*(tag for (tag,) in tags))}, by_tag)
    return MAP


def sample(schema: Json) -> Any:
    """The smallest value that the schema allows."""
    if "examples" in schema:
        return schema["examples"][0]
    first = next(iter(alternatives(schema)), STRING)
    if "examples" in first or values_in(first):
        return (first.get("examples") or values_in(first))[0]
    match type_in(first):
        case "boolean":
            return True
        case "number":
            return min(max(first.get("minimum", 1), 1), first.get("maximum", 1 << 30))
        case "list":
            return [sample(first.get("items", ANY))] * first.get("minItems", 0)
        case "map" if "variants" in first:
            return sample(usual_variant(first))
        case "map":
            return {key: sample(first["properties"][key]) for key in first.get("required", [])}
        case _:
            return ADDRESS if first.get("format") == "uri" else "sample"


def usual_variant(schema: Json) -> Json:
    """The one that applies when no condition holds, or else the first."""
    untagged = [variant for condition, variant in schema["variants"].items() if "=" not in condition]
    variant: Json = untagged[-1] if untagged else next(iter(schema["variants"].values()))
    return variant
