"""Whatever the bytes, a parser gives entries within the limits or a clear refusal."""

import io
import json
import os
import zipfile
from contextlib import suppress
from functools import cache

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from benchmarks.anki_files import add_note, add_reviews, collection
from japanese_learning_mcp.cli.clients import jsonc
from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.importers import reading as importing
from japanese_learning_mcp.importers.fields import cells, markup
from japanese_learning_mcp.importers.parsed import Options
from japanese_learning_mcp.japanese import inflection, romaji
from japanese_learning_mcp.japanese.normalize import normalize_expression

fuzz = settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", 300)), suppress_health_check=list(HealthCheck))
PIECES = [
    *"橋 はし 見落[みお]とす （ ） 【 】 [ ] ～ ; , | \" ' 単語 読み 意味 word meaning N3 1 ² 经济 ? 。 < > <b> <rt> <!-- &amp; &#xD800;".split(),
    *"{{c1:: }} :: [sound: sep= #separator:tab #html:true #columns: jlmcp- ① ー ヶ / 、".split(),
    *[
        "\t",
        "\n",
        "\r",
        " ",
        "\u3000",
        "\0",
        "#tags column:2\n",
        "#guid column:1\n",
        '#separator:"\n',
        "<div class=expression>",
    ],
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=40).map("".join)
openings = st.sampled_from(["", "word,reading,meaning\n", "#separator:tab\n#html:true\n", "橋\tはし\tbridge\n"])
damage = st.lists(
    st.tuples(st.floats(0, 1, exclude_max=True), st.binary(min_size=1, max_size=4)), min_size=1, max_size=20
)


def read(path, content):
    path.write_bytes(content)
    with suppress(UserError):
        for entry in importing.read_files([path], Options()).entries:
            assert normalize_expression(entry.expression) and len(entry.expression) <= 200
            assert json.dumps([entry.expression, entry.fields, entry.tags, entry.source], ensure_ascii=False).encode()


def damaged(content, changes):
    data = bytearray(content)
    for place, noise in changes:
        data[int(place * len(data)) : int(place * len(data)) + len(noise)] = noise
    return bytes(data)


@fuzz
@given(openings, texts, st.sampled_from(["utf-8", "utf-16", "gb18030", "cp932"]))
def test_text_files(tmp_path, opening, text, encoding):
    read(tmp_path / "list.txt", (opening + text).encode(encoding, "replace"))


@pytest.fixture
def sound_files(tmp_path):
    with collection(tmp_path / "c.anki2") as col:
        add_reviews(col, [(1_700_000_000_000, add_note(col, "Basic", {"Front": "橋", "Back": "bridge"})[0], 3, 4)])
    book = openpyxl.Workbook()
    book.active.append(["橋", "はし", "bridge"])
    book.save(workbook := io.BytesIO())
    with zipfile.ZipFile(package := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(tmp_path / "c.anki2", "collection.anki21")
    return cache(lambda: [(tmp_path / "c.anki2").read_bytes(), workbook.getvalue(), package.getvalue()])


@fuzz
@given(st.integers(0, 2), damage)
def test_damaged_collections_workbooks_and_packages(tmp_path, sound_files, which, changes):
    read(tmp_path / "damaged", damaged(sound_files()[which], changes))


@fuzz
@given(texts)
def test_markup_cells_romaji_and_inflection_take_any_text(text):
    assert "[sound:a.mp3]" not in markup.plain_text(text + "[sound:a.mp3]", has_html=True)
    assert isinstance(cells.read_word(text, text[::-1]).expression, str)
    assert all(reading for reading in romaji.kana_readings(text)) and all(g.base for g in inflection.deinflect(text))


values = st.recursive(
    st.none() | st.integers() | st.sampled_from(["//", "/* }", '"', "\\", ","]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("abc"), inner, max_size=3),
)


@fuzz
@given(st.dictionaries(st.sampled_from("abc"), values), st.sampled_from([None, 2, "\t"]))
def test_setting_a_json_member_changes_nothing_else(document, indent):
    text = "// first\n" + json.dumps(document, indent=indent) + " /* last */"
    edited = jsonc.set_member(text, ["a", "b"], {"x": 1})
    inner = document.get("a") if isinstance(document.get("a"), dict) else {}
    assert jsonc.loads(edited) == {**document, "a": {**inner, "b": {"x": 1}}}
    assert edited.startswith("// first\n") and edited.endswith("/* last */")
