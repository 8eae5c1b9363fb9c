"""The tables of `japanese/` that the dashboard's script searches by, so that the page and the server share them."""

from collections.abc import Iterable

from japanese_learning_mcp.japanese import inflection, romaji
from japanese_learning_mcp.japanese.characters import folds_touching
from japanese_learning_mcp.japanese.normalize import TILDES, fold
from japanese_learning_mcp.models.dashboard import TableRow

# The CJK Radicals Supplement and the Kangxi Radicals.
_RADICALS = range(0x2E80, 0x2FD6)
_HIRAGANA = range(ord("ぁ"), ord("ゖ") + 1)


def search_tables(rows: Iterable[TableRow]) -> dict[str, object]:
    searched: set[str] = set()
    for row in rows:
        searched.update(row.names, row.meaning_zh or "")
    return {
        "lookalikes": {character: fold(character) for character in (*map(chr, _RADICALS), *TILDES)},
        "characters": folds_touching("".join(searched)),
        "romaji": romaji.tables(),
        "inflections": inflection.rules_of(inflection.standard_endings()),
        "classes": {
            "any": inflection.ANY,
            "ichidan": inflection.ICHIDAN,
            "irregular": (inflection.SURU, inflection.KURU),
            "conjugating": inflection.CONJUGATING,
            "nouns": (inflection.NOUN, inflection.NA_ADJECTIVE, inflection.SURU_NOUN),
        },
        "neverIchidan": _endings_that_are_never_ichidan(),
    }


def _endings_that_are_never_ichidan() -> list[str]:
    endings = [f"{chr(kana)}る" for kana in _HIRAGANA]
    return [ending for ending in endings if inflection.ICHIDAN not in inflection.classes_by_shape(ending)]
