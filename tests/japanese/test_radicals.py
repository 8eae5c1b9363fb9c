"""Radicals, as copied from a PDF, become the kanji that they look like."""

import unicodedata

import pytest

from japanese_learning_mcp.japanese.normalize import kanji_in
from japanese_learning_mcp.japanese.radicals import plain_radicals


@pytest.mark.parametrize(
    ("copied", "meant"),
    [
        ("社\u2ed1", "社長"),
        ("\u2ed8空", "青空"),
        ("\u2fad空", "青空"),
        ("関\u2ec4", "関西"),
        ("\u2eddべる", "食べる"),
        ("\u2fb7べる", "食べる"),
        ("国\u2ea0", "国民"),
        ("\u2f47本\u2f08", "日本人"),
        ("\u2fcaい", "黒い"),
        ("江\u2f3e", "江戸"),
        ("\u2ee9\u2f8a", "黄色"),
        ("\u2eed医者", "歯医者"),
        ("\u2ef2", "亀"),
        ("専\u2ed4", "専門"),
    ],
)
def test_a_radical_becomes_its_japanese_kanji(copied, meant):
    assert plain_radicals(copied) == meant


def test_every_radical_but_the_repeat_mark_becomes_one_kanji():
    radicals = "".join(chr(code) for code in range(0x2E81, 0x2FE0) if unicodedata.name(chr(code), ""))
    assert len(kanji_in(plain_radicals(radicals))) == len(radicals) == 114 + 214


def test_other_text_stays_as_it_is():
    text = "黑板と ｶﾀｶﾅ、Ａ①〜长"
    assert plain_radicals(text) == text
