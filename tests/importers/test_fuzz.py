"""Whatever the bytes, a reader gives entries within the limits or a clear refusal."""

import json
import os
import zipfile

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from benchmarks.anki_files import add_note, add_reviews, collection
from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.importers.fields import cells, markup
from japanese_learning_mcp.importers.parsed import Options
from japanese_learning_mcp.importers.reading import read_files
from japanese_learning_mcp.japanese import inflection, romaji
from japanese_learning_mcp.japanese.normalize import normalize_expression
from japanese_learning_mcp.models.terms import WORD_LIMIT

fuzz = settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", 300)), suppress_health_check=list(HealthCheck))
PIECES = [
    *"橋 はし 見落[みお]とす （ ） 【 】 [ ] ～ ; , | \" ' 単語 読み 意味 word meaning N3 1 ² 经济 ? 。 < > <b> <rt> <!-- &amp; &#xD800;".split(),
    *"{{c1:: }} :: [sound: sep= #separator:tab #html:true #columns: jlmcp- ① ー ヶ / 、".split(),
    *"\t\n\r \u3000\0",
    "#tags column:2\n",
    "#guid column:1\n",
    '#separator:"\n',
    "<div class=expression>",
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=40).map("".join)
openings = st.sampled_from(["", "word,reading,meaning\n", "#separator:tab\n#html:true\n", "橋\tはし\tbridge\n"])
# Where in the file, as a share of its length, and the bytes that are written over it there.
scratch = st.tuples(st.floats(0, 1, exclude_max=True), st.binary(min_size=1, max_size=4))


def words_read(path):
    """The words of a file, each checked to be storable, or none if the file is refused."""
    try:
        entries = read_files([path], Options()).entries
    except UserError as refusal:
        assert path.name in str(refusal)
        return []
    for entry in entries:
        assert normalize_expression(entry.expression)
        assert len(entry.expression) <= WORD_LIMIT
        # A lone surrogate raises here, as it would in SQLite.
        json.dumps([entry.expression, entry.fields, entry.tags, entry.source], ensure_ascii=False).encode()
    return [entry.expression for entry in entries]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gb18030", "cp932"])
def test_text_files(tmp_path, encoding):
    path = tmp_path / "list.txt"
    words = []

    @fuzz
    @given(openings, texts)
    def read_any_text(opening, text):
        path.write_bytes((opening + text).encode(encoding, "replace"))
        words.extend(words_read(path))

    read_any_text()
    assert "橋" in words


@pytest.fixture
def sound_files(tmp_path):
    """A folder with a collection, a package and a workbook that each hold the word 橋."""
    with collection(tmp_path / "c.anki2") as col:
        [card] = add_note(col, "Basic", {"Front": "橋", "Back": "bridge"})
        add_reviews(col, [(1_700_000_000_000, card, 3, 4)])
    with zipfile.ZipFile(tmp_path / "deck.apkg", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(tmp_path / "c.anki2", "collection.anki21")
    book = openpyxl.Workbook()
    book.active.append(["橋", "はし", "bridge"])
    book.save(tmp_path / "list.xlsx")
    return tmp_path


@pytest.mark.parametrize("name", ["c.anki2", "deck.apkg", "list.xlsx"])
def test_damaged_collections_packages_and_workbooks(sound_files, name):
    path = sound_files / name
    sound = path.read_bytes()
    assert words_read(path) == ["橋"]

    @fuzz
    @given(st.lists(scratch, min_size=1, max_size=20))
    def read_with_any_damage(scratches):
        data = bytearray(sound)
        for share, noise in scratches:
            start = int(share * len(sound))
            data[start : start + len(noise)] = noise
        path.write_bytes(data)
        words = words_read(path)
        # A zip file has checksums, so damage to it may never show as another word.
        if name != "c.anki2":
            assert words in ([], ["橋"])

    read_with_any_damage()


@fuzz
@given(texts)
def test_markup_cells_romaji_and_inflection_take_any_text(text):
    assert "[sound:a.mp3]" not in markup.plain_text(text + "[sound:a.mp3]", has_html=True)
    assert isinstance(cells.read_word(text, text[::-1]).expression, str)
    assert all(romaji.kana_readings(text))
    assert all(guess.base for guess in inflection.deinflect(text))
