"""Tries each key of a schema in the agent, with values of every type, and notes what each costs."""

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from recorder.case import Json
from recorder.tables.documents import Keys, type_of
from recorder.tables.probe import Outcome, Subject
from recorder.tables.rows import Row
from recorder.tables.schemas import REFUSED, STRING, alternatives, sample, type_in, usual_variant, values_in

STRANGER = "zork"
TRIALS: Json = {
    "number": 7,
    "string": STRANGER,
    "boolean": True,
    "list": [STRANGER],
    "map": {STRANGER: STRANGER},
    "null": None,
}
FORMATS = {"uri": "url", "slug": "slug", "colour": "colour"}
# Schemas made from JavaScript give this where there is no limit.
NO_LIMIT = 2**53 - 1


@dataclass(frozen=True)
class Place:
    """Where a value stands in an otherwise sound document."""

    keys: Keys
    around: Callable[[Any], Json]
    observe: Callable[[Json], Outcome]

    def at(self, key: str, siblings: Json) -> "Place":
        return replace(self, keys=(*self.keys, key), around=lambda value: self.around(siblings | {key: value}))

    def item(self) -> "Place":
        return replace(self, keys=(*self.keys, 0), around=lambda value: self.around([value]))


class Survey:
    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self.outcomes: dict[tuple[object, str], Outcome] = {}
        self.surveyed: dict[str, Row] = {}

    def table(self) -> Row:
        schema, top = self.subject.schema(), Place((), lambda value: value, self.subject.observe)
        row = Row(self.subject.name, ["map"], notes=dict(self.subject.notes))
        self.describe_map(row, top, schema)
        return self.named(row, top)

    def outcome(self, place: Place, value: Any) -> Outcome:
        document = place.around(value)
        question = (place.observe, json.dumps(document))
        if question not in self.outcomes:
            self.outcomes[question] = place.observe(document)
        return self.outcomes[question]

    def cost(self, place: Place, value: Any) -> str:
        return self.outcome(place, value).cost(place.keys)

    def named(self, row: Row, place: Place) -> Row:
        noun = self.subject.noun(place.keys)
        noun = None if noun == "event" and "map" in row.takes else noun
        return replace(row, notes=row.notes | {"entry": noun}) if noun else row

    def row(self, name: str, place: Place, schema: Json) -> Row:
        options, sound = alternatives(schema), sample(schema)
        if schema == REFUSED:
            return Row(name, ["none"], {"any": self.cost(place, {})})
        if not options:
            return Row(name, ["any"])
        if self.cost(place, sound) != "nothing":
            return self.refused(name, place, schema)
        # Hook events share a schema, and so their rows unless a wrong type tells them apart.
        likeness = json.dumps(schema) + self.cost(place, self.trials(options).get("number", STRANGER))
        is_large = json.dumps(schema).count('"type"') > 10
        if not is_large or likeness not in self.surveyed:
            self.surveyed[likeness] = self.described(place, options, is_tag="is_tag" in schema)
        return self.named(replace(self.surveyed[likeness], name=name), place)

    def refused(self, name: str, place: Place, schema: Json) -> Row:
        """For a key of which the sample is not accepted."""
        at_home = self.subject.observe_at_home
        if at_home and place.observe != at_home and self.cost(place, sample(schema)) == "drops0":
            row = self.row(name, replace(place, observe=at_home), schema)
            return replace(row, notes=row.notes | {"only": "home"})
        print(f"{self.subject.name}: no sound value is known for {place.keys}", file=sys.stderr)
        return Row(name, ["any"])

    def trials(self, options: list[Json]) -> Json:
        """A value of each type that the schema does not have."""
        absent = {type_in(option) for option in options} | ({"null"} if self.subject.file.endswith(".toml") else set())
        return {name: value for name, value in TRIALS.items() if name not in absent}

    def described(self, place: Place, options: list[Json], *, is_tag: bool) -> Row:
        if len(options) > 1 and not self.subject.is_slow:
            options = [one for one in options if one != STRING or self.cost(place, sample(one)) == "nothing"]
        row, trials = Row("", []), self.trials(options)
        if self.subject.is_slow and trials:
            # Code that expects a list may get by with a string.
            is_list = any(type_in(option) == "list" for option in options)
            names = [name for name in trials if name == "string" and is_list] + [next(iter(trials)), list(trials)[-1]]
            costs = {self.cost(place, trials[name]) for name in names}
            row.costs = dict.fromkeys(trials, costs.pop()) if len(costs) == 1 else {}
        row.costs = row.costs or {name: self.cost(place, value) for name, value in trials.items()}
        if row.costs.get("boolean", "nothing") != "nothing" and not self.subject.is_slow:
            row.costs["boolean"] = "nothing" if self.cost(place, False) == "nothing" else row.costs["boolean"]
        self.describe_strings(row, place, [one for one in options if type_in(one) == "string"], is_tag=is_tag)
        for option in options:
            match type_in(option):
                case "boolean" if values_in(option):
                    (value,) = values_in(option)
                    row.takes.append(json.dumps(value))
                    row.costs["boolean"] = self.cost(place, not value)
                case "boolean":
                    row.takes.append("boolean")
                case "number" if sum(type_in(one) == "number" for one in options) > 1:
                    row.takes += [] if "number" in row.takes else ["number"]
                case "number":
                    self.describe_number(row, place, option)
                case "list":
                    row.takes.append("list")
                    if alternatives(option.get("items", {})) and "list" not in row.takes[:-1]:
                        row.rows.append(self.row("[]", place.item(), option["items"]))
                case "map":
                    row.takes.append("map")
                    self.describe_map(row, place, option)
        if_accepted = self.subject.if_accepted if sum(isinstance(key, str) for key in place.keys) == 1 else "nothing"
        row.costs = {
            name: if_accepted if cost == "nothing" and name != "null" else cost for name, cost in row.costs.items()
        }
        return row

    def describe_strings(self, row: Row, place: Place, options: list[Json], *, is_tag: bool) -> None:
        values = [value for option in options for value in values_in(option)]
        if not (is_tag or self.subject.is_slow):
            values = [value for value in values if self.cost(place, value) == "nothing"]
        row.takes += [json.dumps(value) for value in dict.fromkeys(values)]
        row.takes += [f"{prefix}..." for option in options for prefix in option.get("prefixes", [])]
        free = [option for option in options if not values_in(option)]
        form = next((FORMATS[one["format"]] for one in free if one.get("format") in FORMATS), None)
        if options and (form or not free):
            row.costs["string"] = self.cost(place, f"{STRANGER} {STRANGER}")
            if form:
                row.takes.append(form)
        elif free:
            is_tried = not self.subject.is_slow or "minLength" in free[0] or "examples" in free[0]
            if_empty = self.cost(place, "") if is_tried else "nothing"
            row.takes.append("string" if if_empty == "nothing" else "nonempty")
            row.costs |= {} if if_empty == "nothing" else {"string": if_empty}

    def describe_number(self, row: Row, place: Place, schema: Json) -> None:
        def refuses(value: float) -> bool:
            cost = self.cost(place, value)
            if cost != "nothing":
                row.costs.setdefault("number", cost)
            return cost != "nothing"

        least, most = schema.get("minimum", 0), schema.get("maximum", NO_LIMIT)
        sound = sample(schema)
        word = "integer" if refuses(sound - 0.5 if sound == most else sound + 0.5) else "number"
        if refuses(max(least, 0) - 1):
            word += ">0" if least <= 0 and refuses(0) else f">={max(least, 0)}"
        if most < NO_LIMIT and refuses(most + 1):
            word += f"<={most}"
        row.takes.append(word)

    def describe_map(self, row: Row, place: Place, schema: Json) -> None:
        if "variants" not in schema:
            row.rows += self.fields(place, schema, schema.get("properties", {})) + self.rest(place, schema)
            return
        by_condition, shared, usual = schema["variants"], schema["properties"], usual_variant(schema)
        tags = {condition.partition("=")[0] for condition in by_condition if "=" in condition}
        row.notes["variants"] = ",".join(by_condition)
        row.rows += self.fields(place, usual, {k: v | {"is_tag": True} if k in tags else v for k, v in shared.items()})
        every = {key: value for variant in by_condition.values() for key, value in variant["properties"].items()}
        places: dict[str, tuple[Row, list[str]]] = {}
        for index, (condition, variant) in enumerate(by_condition.items()):
            own = {key: value for key, value in variant["properties"].items() if key not in shared}
            if self.cost(place, sample(variant)) != "nothing":
                print(f"{self.subject.name}: no sound value is known for {place.keys}, {condition}", file=sys.stderr)
                row.rows += [Row(key, ["any"], notes={"when": condition}) for key in own]
                continue
            # An earlier condition's key makes the map that variant.
            taken = [*own, *shared, *list(by_condition)[:index]]
            foreign = {key: value for key, value in every.items() if key not in taken}
            rows = (
                self.fields(place, variant, own) + self.conflicts(place, variant, foreign) + self.rest(place, variant)
            )
            for one in rows:
                places.setdefault("\n".join(one.whole()), (one, []))[1].append(condition)
        for one, conditions in places.values():
            when = {} if len(conditions) == len(by_condition) else {"when": ",".join(conditions)}
            row.rows.append(replace(one, notes=one.notes | when))

    def fields(self, place: Place, schema: Json, properties: Json) -> list[Row]:
        base, rows = sample(schema), []
        for key, child in properties.items():
            row = self.row(key, place.at(key, base), child)
            if key in base:
                without = {other: value for other, value in base.items() if other != key}
                cost = self.outcome(place, without).cost((*place.keys, key))
                row = row if cost == "nothing" else replace(row, notes=row.notes | {"missing": cost})
            rows.append(row)
        return rows

    def conflicts(self, place: Place, schema: Json, foreign: Json) -> list[Row]:
        """The keys of other variants that cost more here than a key that no variant has."""
        base = sample(schema)
        usual = self.cost(place.at(STRANGER, base), STRANGER)
        costs = {key: self.cost(place.at(key, base), sample(child)) for key, child in foreign.items()}
        harmless = ("nothing", "drops0", usual) if usual in ("nothing", "drops0", "warns") else ("nothing",)
        return [Row(key, ["none"], {"any": cost}) for key, cost in costs.items() if cost not in harmless]

    def rest(self, place: Place, schema: Json) -> list[Row]:
        """The row for the keys that the schema does not name."""
        other, rest = place.at(schema.get("key", STRANGER), sample(schema)), schema.get("additionalProperties")
        if isinstance(rest, dict) and alternatives(rest):
            row = self.row("*", other, rest)
            return [replace(row, notes=row.notes | {"entry": schema["entry"]}) if "entry" in schema else row]
        if not schema.get("properties"):
            return []
        if schema.get("open"):
            return [Row("*", ["any"])]
        like = next(iter(schema["properties"].values())) if self.subject.noun(other.keys) else {}
        value = schema.get("stranger", sample(like))
        cost = self.cost(other, value)
        # An agent may keep a key that it never reads.
        row = Row("*", ["none"], {type_of(value): "drops0" if cost == "nothing" else cost})
        return [self.named(row, other)]
