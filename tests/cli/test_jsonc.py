"""Files are drawn together with what they mean, so each must be accepted: an editor that refuses them fails."""

import json
from typing import NamedTuple

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from japanese_learning_mcp.cli.clients import jsonc
from japanese_learning_mcp.cli.clients.catalog import ENTRY_NAME
from japanese_learning_mcp.cli.clients.configs import ConfigFile

ENTRY = {"command": "C:\\Users\\学生\\python.exe", "args": ["-m", "server"], "env": {}}
PATH = ["servers", ENTRY_NAME]

# What may stand between two tokens.
gaps = st.sampled_from(
    ["", "", " ", "\n  ", "\r\n\t", '// "a": {,\n', "// 暗い /*\r\n", "/* }, // */", '/** "\n**/', "/**/ /* ] */"]
)
scalars = st.one_of(
    st.sampled_from([None, True, False, "https://a/*b*/", ",}", '\\"', "\\"]),
    st.integers(),
    st.floats(allow_nan=False, allow_infinity=False),
    st.text(max_size=5),
)
names = st.sampled_from(["a", "暗い", "//", "}", "", *PATH])
values = st.recursive(
    scalars, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(names, inner, max_size=3), max_leaves=5
)
objects = st.dictionaries(names, values, max_size=3)


class File(NamedTuple):
    text: str
    meaning: dict


def spell(draw, value):
    """`value` as JSON, with comments wherever they may stand, and perhaps trailing commas."""
    if isinstance(value, dict):
        members = [f"{spell(draw, name)}:{spell(draw, member)}" for name, member in value.items()]
        text = "{" + joined(draw, members) + "}"
    elif isinstance(value, list):
        elements = [spell(draw, element) for element in value]
        text = "[" + joined(draw, elements) + "]"
    else:
        text = json.dumps(value, ensure_ascii=draw(st.booleans()))
    return draw(gaps) + text + draw(gaps)


def joined(draw, parts):
    text = ",".join(parts)
    if parts and draw(st.booleans()):
        text += ","
    return text + draw(gaps)


@st.composite
def files(draw, *, has_entry):
    meaning = draw(objects)
    servers = draw(objects)
    meaning.pop("servers", None)
    servers.pop(ENTRY_NAME, None)
    if has_entry:
        servers[ENTRY_NAME] = draw(objects)
    if has_entry or draw(st.booleans()):
        meaning["servers"] = dict(draw(st.permutations(list(servers.items()))))
    meaning = dict(draw(st.permutations(list(meaning.items()))))
    return File(spell(draw, meaning), meaning)


any_file = files(has_entry=False) | files(has_entry=True)


def is_one_insertion(before, after):
    start = 0
    while start < len(before) and before[start] == after[start]:
        start += 1
    return after.endswith(before[start:])


@given(any_file)
def test_a_file_is_read_as_what_it_means(file):
    assert jsonc.loads(file.text) == file.meaning


@given(any_file)
def test_setting_the_entry_changes_no_other_member(file):
    edited = ConfigFile("vscode", file.text).with_entry(ENTRY)
    servers = file.meaning.get("servers", {}) | {ENTRY_NAME: ENTRY}
    assert jsonc.loads(edited) == file.meaning | {"servers": servers}


@given(files(has_entry=False))
def test_a_new_entry_leaves_every_character_that_was_there(file):
    assert is_one_insertion(file.text, jsonc.set_member(file.text, PATH, ENTRY))


@given(files(has_entry=False), values)
def test_replacing_an_entry_leaves_every_character_around_it(file, old):
    with_marker = jsonc.set_member(file.text, PATH, "MARKER")
    with_old = with_marker.replace('"MARKER"', json.dumps(old))
    assert jsonc.set_member(with_old, PATH, "MARKER") == with_marker


@settings(max_examples=300)
@given(files(has_entry=True))
def test_removing_the_entry_changes_no_other_member(file):
    servers = {name: value for name, value in file.meaning["servers"].items() if name != ENTRY_NAME}
    assert jsonc.loads(jsonc.remove_member(file.text, PATH)) == file.meaning | {"servers": servers}


@given(files(has_entry=False))
def test_adding_and_removing_the_entry_gives_back_all_but_the_space_in_an_empty_table(file):
    assume("servers" in file.meaning)
    restored = jsonc.remove_member(jsonc.set_member(file.text, PATH, ENTRY), PATH)
    if file.meaning["servers"]:
        assert restored == file.text
    assert "".join(restored.split()) == "".join(file.text.split())


@given(objects, objects, st.sampled_from([None, 2]))
def test_plain_json_stays_plain_without_the_entry(before, after, indent):
    servers = before | {ENTRY_NAME: ENTRY} | after
    edited = jsonc.remove_member(json.dumps({"servers": servers}, indent=indent), PATH)
    del servers[ENTRY_NAME]
    assert json.loads(edited) == {"servers": servers}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('{\n  "a": 1\n}', "{}"),
        ('{\n  "a": 1,\n  "b": 2\n}', '{\n  "b": 2\n}'),
        ('{\r\n\t"b": 2, // mine\r\n\t"a": 1\r\n}', '{\r\n\t"b": 2 // mine\r\n}'),
        ('{\n  "b": 2,\n  "a": 1,\n}', '{\n  "b": 2,\n}'),
        ('{\n  // above\n  "a": [1 /* inside */]\n}', "{\n  // above\n}"),
        ('{\n  "b": 2,\n  "a": 1, // beside\n  "c": 3\n}', '{\n  "b": 2,\n   // beside\n  "c": 3\n}'),
        ('{ // mine\n"a": 1,"b": 2}', '{ // mine\n"b": 2}'),
        ('{"a": 1,"b": {"a": 2},"a": 3}', '{"b": {"a": 2}}'),
    ],
)
def test_removing_takes_the_members_own_lines_and_one_comma(before, after):
    assert jsonc.remove_member(before, ["a"]) == after


@settings(max_examples=300)
@given(any_file, st.data())
def test_a_damaged_file_is_refused_or_else_edited_right(file, data):
    at = data.draw(st.integers(0, len(file.text) - 1))
    slip = data.draw(st.sampled_from(["", *'{}[]:,"\\/*x']))
    text = file.text[:at] + slip + file.text[at + 1 :]
    try:
        meaning = jsonc.loads(text)
    except ValueError:
        return
    if isinstance(meaning, dict):
        assert jsonc.loads(jsonc.set_member(text, ["new"], ENTRY)) == meaning | {"new": ENTRY}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", '{\n  "a": {\n    "b": 1\n  }\n}\n'),
        ("// mine", '// mine\n{\n  "a": {\n    "b": 1\n  }\n}\n'),
        ('{\r\n\t"c": 2\r\n}', '{\r\n\t"a": {\r\n\t\t"b": 1\r\n\t},\r\n\t"c": 2\r\n}'),
        ('{\n    "a": {}\n}', '{\n    "a": {\n        "b": 1\n    }\n}'),
        ('{"a": null}', '{"a": {\n    "b": 1\n  }}'),
        ('{"a": {"b": 2}, "a": {"b": 3}}', '{"a": {"b": 2}, "a": {"b": 1}}'),
        ('{"\\u0061": {"b": 2}}', '{"\\u0061": {"b": 1}}'),
    ],
)
def test_what_is_written_follows_the_files_own_layout(before, after):
    assert jsonc.set_member(before, ["a", "b"], 1) == after


@pytest.mark.parametrize("text", ["{,}", "[,]", "[1,,]", "[1 2]", "[1/**/2]", "{a: 1}", "['a']", "[0x1]", "{} /* open"])
def test_what_the_clients_would_not_read_is_refused(text):
    with pytest.raises(ValueError):
        jsonc.loads(text)
