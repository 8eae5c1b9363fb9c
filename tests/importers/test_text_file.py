"""Finding the encoding of a text file, or being told it."""

import pytest

from japanese_learning_mcp.errors import UserError
from japanese_learning_mcp.importers.lists.text_file import read_text
from support import REAL_DATA, Refused, needs_real_data, stored_items

LIST = "見落とす,みおとす,to overlook\n経済,けいざい,economy\n図書館,としょかん,library\n橋,はし,bridge\n"


@pytest.mark.parametrize("header", ["", "単語,読み,意味\n"])
@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("utf-8", "utf-8"),
        ("utf-8-sig", "utf-8"),
        ("utf-16", "utf-16"),
        ("utf-16-le", "utf-16-le"),
        ("utf-16-be", "utf-16-be"),
        ("utf-32", "utf-32"),
        ("cp932", "cp932"),
        ("euc_jp", "euc_jp"),
        ("gbk", "gb18030"),
    ],
)
def test_every_usual_encoding_is_recognised_and_named(tmp_path, encoding, name, header):
    path = tmp_path / "list.csv"
    path.write_bytes((header + LIST).encode(encoding))
    assert read_text(path, None) == (header + LIST, name)
    assert read_text(path, name) == (header + LIST, name)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text", ["橋", "橋\r\n", "★楽譜→がくふ♪", "～ながら\n～ために\n", "猫,cat 😀\n", "# coding: gbk\n見落とす\n経済\n"]
)
def test_short_and_odd_unicode_is_read_as_written(tmp_path, text, encoding):
    path = tmp_path / "list.txt"
    path.write_bytes(text.encode(encoding))
    assert read_text(path, None).text == text


@needs_real_data
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp932", "gbk"])
def test_the_real_jlpt_lists_are_recognised_as_excel_saves_them(tmp_path, encoding):
    for original in (REAL_DATA / "jlpt").glob("*.csv"):
        data = original.read_text(encoding="utf-8").encode(encoding, "replace")
        path = tmp_path / original.name
        path.write_bytes(data)
        assert read_text(path, None).text == data.decode(encoding)


def test_padding_after_the_text_is_dropped_but_a_nul_within_it_is_refused(tmp_path):
    path = tmp_path / "list.csv"
    path.write_bytes(LIST.encode() + b"\x1a\0\0")
    assert read_text(path, "utf-8").text == LIST
    path.write_bytes("橋\n\0箸\n".encode())
    with pytest.raises(UserError, match="line 2 holds a NUL"):
        read_text(path, "utf-8")


def test_a_given_encoding_is_used(load, database):
    load("橋,はし\n", "--encoding", "euc-jp", encoding="euc_jp")
    assert stored_items(database, "expression") == [("橋",)]


@pytest.mark.parametrize(("name", "cause"), [("utf-8", "line 2 is not valid utf-8"), ("klingon", "is unknown")])
def test_a_given_encoding_that_does_not_fit_is_refused(load, name, cause):
    with pytest.raises(Refused, match=cause):
        load("word,reading\n橋,はし\n", "--encoding", name, encoding="cp932")


@pytest.mark.parametrize(("encoding", "is_named"), [("cp932", True), ("utf-8", False)])
def test_a_refusal_names_a_guessed_encoding_other_than_utf8(load, encoding, is_named):
    with pytest.raises(Refused) as refused:
        load(LIST + '箸,はし,"chopsticks\n', encoding=encoding)
    assert (f"It was read as {encoding}" in str(refused.value)) == is_named
