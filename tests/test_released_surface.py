"""A program written against a release must keep working. Never regenerate a `release*.surface.json`."""

import copy
import json
from functools import cache
from importlib import import_module

import pytest

from released import FIXTURES
from scripts.surface import surface

UPPER_BOUNDS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems")
LOWER_BOUNDS = ("minimum", "exclusiveMinimum", "minLength", "minItems")
ACCEPTED_COUNTS = {None: [None, "?", "+", "*"], "?": ["?", "*"], "+": ["+", "*"]}
present_surface = cache(surface)


def surface_of(number):
    return json.loads((FIXTURES / f"release{number}.surface.json").read_text(encoding="utf-8"))


def breaks(old, new):
    """Each way in which `new` offers less than `old`."""
    for mode in ("core", "all"):
        yield from each_of(mode, old[mode]["tools"], new[mode]["tools"], tool_breaks)
        yield from each_of(mode, old[mode]["prompts"], new[mode]["prompts"], prompt_breaks)
        yield from each_of(mode, old[mode]["resources"], new[mode]["resources"], resource_breaks)
    yield from each_of("commands", old["commands"], new["commands"], command_breaks)


def each_of(where, old, new, compare):
    for name in old:
        if name in new:
            yield from compare(f"{where} {name}", old[name], new[name])
        else:
            yield f"{where} {name} is gone"


def tool_breaks(where, old, new):
    yield from input_breaks(where, old["inputSchema"], new["inputSchema"])
    yield from output_breaks(f"{where} result", old["outputSchema"], new.get("outputSchema", {}))
    for promise in ("readOnlyHint", "idempotentHint"):
        if old["annotations"][promise] and not new["annotations"][promise]:
            yield f"{where} has lost {promise}"


def input_breaks(where, old, new):
    """Whatever the old schema accepted, the new one must."""
    for alternative in old.get("anyOf", [old]):
        same_type = [each for each in new.get("anyOf", [new]) if each["type"] == alternative["type"]]
        if same_type:
            yield from narrowings(where, alternative, same_type[0])
        else:
            yield f"{where} no longer takes {alternative['type']}"


def narrowings(where, old, new):
    yield from choice_breaks(where, old.get("enum"), new.get("enum"))
    for bound in UPPER_BOUNDS:
        if new.get(bound, float("inf")) < old.get(bound, float("inf")):
            yield f"{where} has a tighter {bound}"
    for bound in LOWER_BOUNDS:
        if new.get(bound, float("-inf")) > old.get(bound, float("-inf")):
            yield f"{where} has a tighter {bound}"
    for name in set(new.get("required", ())) - set(old.get("required", ())):
        yield f"{where} {name} is newly required"
    yield from each_of(where, old.get("properties", {}), new.get("properties", {}), input_breaks)
    if "items" in old:
        yield from input_breaks(where, old["items"], new["items"])


def choice_breaks(where, old, new):
    if new is not None and (old is None or not set(old) <= set(new)):
        yield f"{where} has fewer choices"


def output_breaks(where, old, new):
    """Whatever the old schema promised, the new one must."""
    if new.get("type") != old["type"]:
        yield f"{where} is no longer {old['type']}"
        return
    for name in set(old.get("required", ())) - set(new.get("required", ())):
        yield f"{where} {name} may now be missing"
    yield from each_of(where, old.get("properties", {}), new.get("properties", {}), output_breaks)
    for inner in ("items", "additionalProperties"):
        if inner in old:
            yield from output_breaks(where, old[inner], new.get(inner, {}))


def prompt_breaks(where, old, new):
    before = {argument["name"]: argument for argument in old["arguments"]}
    after = {argument["name"]: argument for argument in new["arguments"]}
    yield from each_of(where, before, after, lambda *_: ())
    yield from newly_required(where, before, after)


def resource_breaks(where, old, new):
    if new["mimeType"] != old["mimeType"]:
        yield f"{where} is no longer {old['mimeType']}"


def command_breaks(where, old, new):
    yield from each_of(where, old, new, flag_breaks)
    yield from newly_required(where, old, new)


def flag_breaks(where, old, new):
    yield from choice_breaks(where, old["choices"], new["choices"])
    if new["values"] not in ACCEPTED_COUNTS.get(old["values"], [old["values"]]):
        yield f"{where} takes another number of values"
    if old["repeatable"] and not new["repeatable"]:
        yield f"{where} cannot be repeated"


def newly_required(where, old, new):
    for name, argument in new.items():
        if argument["required"] and not old.get(name, {}).get("required"):
            yield f"{where} {name} is newly required"


@pytest.mark.parametrize("release", [1, 2])
def test_every_release_is_still_offered_whole(release):
    assert list(breaks(surface_of(release), present_surface())) == []


def test_the_public_python_names_are_there():
    assert import_module("japanese_learning_mcp").__version__
    assert callable(import_module("japanese_learning_mcp.server").main)
    assert callable(import_module("japanese_learning_mcp.init_db").main)


GONE = object()
REVIEW = "all/tools/submit_review"
SESSION_ROW = "all/tools/record_session/inputSchema/properties/reviews/anyOf/0/items"


def with_change(original, path, value):
    changed = parent = copy.deepcopy(original)
    *steps, last = (int(step) if step.isdigit() else step for step in path.split("/"))
    for step in steps:
        parent = parent[step]
    if value is GONE:
        del parent[last]
    else:
        parent[last] = value
    return changed


@pytest.mark.parametrize(
    ("path", "value", "complaint"),
    [
        ("core/tools/search_items", GONE, "core search_items is gone"),
        (f"{REVIEW}/inputSchema/properties/notes", GONE, "all submit_review notes is gone"),
        (f"{REVIEW}/inputSchema/properties/notes/anyOf/1", GONE, "all submit_review notes no longer takes null"),
        (f"{REVIEW}/inputSchema/properties/review_type/enum/0", GONE, "all submit_review review_type has fewer choices"),
        (f"{REVIEW}/inputSchema/properties/item_id/enum", ["a"], "all submit_review item_id has fewer choices"),
        (f"{REVIEW}/inputSchema/properties/score/maximum", 4, "all submit_review score has a tighter maximum"),
        (f"{REVIEW}/inputSchema/properties/score/minimum", 1, "all submit_review score has a tighter minimum"),
        (f"{REVIEW}/inputSchema/required/0", "notes", "all submit_review notes is newly required"),
        (f"{SESSION_ROW}/properties/score", GONE, "all record_session reviews score is gone"),
        (f"{REVIEW}/outputSchema/properties/review/properties/notes", GONE, "all submit_review result review notes is gone"),
        (f"{REVIEW}/outputSchema/properties/action/type", "integer", "all submit_review result action is no longer string"),
        (f"{REVIEW}/outputSchema/required/0", GONE, "all submit_review result action may now be missing"),
        ("all/tools/get_item/annotations/readOnlyHint", False, "all get_item has lost readOnlyHint"),
        ("all/prompts/weekly_review", GONE, "all weekly_review is gone"),
        ("core/prompts/review_today/arguments/0", GONE, "core review_today limit is gone"),
        ("core/prompts/review_today/arguments/0/required", True, "core review_today limit is newly required"),
        ("commands/doctor", GONE, "commands doctor is gone"),
        ("commands/worksheet/--limit", GONE, "commands worksheet --limit is gone"),
        ("commands/backup/-o/required", True, "commands backup -o is newly required"),
        ("commands/import/--status/choices/0", GONE, "commands import --status has fewer choices"),
        ("commands/import/argument 1/values", None, "commands import argument 1 takes another number of values"),
        ("commands/import/--tag/repeatable", False, "commands import --tag cannot be repeated"),
    ],
)  # fmt: skip
def test_each_kind_of_break_is_noticed(path, value, complaint):
    first = surface_of(1)
    assert list(breaks(first, with_change(first, path, value))) == [complaint]


def test_a_lost_resource_is_noticed():
    first = surface_of(1)
    later = copy.deepcopy(first)
    del later["core"]["resources"]["japanese://stats"]
    assert list(breaks(first, later)) == ["core japanese://stats is gone"]


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (f"{REVIEW}/inputSchema/properties/context", {"type": "string"}),
        (f"{REVIEW}/inputSchema/properties/score/maximum", 6),
        (f"{REVIEW}/inputSchema/required", []),
        (f"{REVIEW}/outputSchema/properties/more", {"type": "string"}),
        (f"{REVIEW}/description", "Reworded."),
        ("commands/setup/argument 1/values", "?"),
    ],
)
def test_offering_more_is_no_break(path, value):
    first = surface_of(1)
    assert list(breaks(first, with_change(first, path, value))) == []
