import pytest

from japanese_learning_mcp.japanese.romaji import kana_readings, short_sound


@pytest.mark.parametrize(
    ("romaji", "kana"),
    [
        ("matcha", "まっちゃ"),
        ("shimbun", "しんぶん"),
        ("sinbun", "しんぶん"),
        ("Tōkyō", "とうきょう"),
        ("kin'en", "きんえん"),
        ("konnichiwa", "こんにちは"),
    ],
)
def test_each_style_of_romaji_is_read(romaji, kana):
    assert kana in kana_readings(romaji)


@pytest.mark.parametrize("text", ["", "library", "ねこ", "n1"])
def test_other_text_has_no_reading(text):
    assert kana_readings(text) == []


@pytest.mark.parametrize(("kana", "short"), [("とうきょう", "ときょ"), ("せんせい", "せんせい"), ("つづく", "つずく")])
def test_the_short_sound_keeps_what_romaji_would_spell(kana, short):
    assert short_sound(kana) == short
