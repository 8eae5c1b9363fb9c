"""How many of the built-in lists' words a learner has saved, and how many of those they remember."""

from functools import cache
from typing import NamedTuple

from japanese_learning_mcp.japanese.normalize import readings_conflict, spelling_key
from japanese_learning_mcp.models.tutor_results import Syllabus
from japanese_learning_mcp.services.state import forgetting
from japanese_learning_mcp.store import keys
from japanese_learning_mcp.store.txn import Txn, as_json
from japanese_learning_mcp.syllabus.rows import EASIEST_FIRST

_IS_A_WORD = "s.item_type IN ('vocabulary', 'phrase') AND s.status <> 'archived'"
_WITH_KEY = f"""
    SELECT j.key, (SELECT reading FROM items WHERE seq = s.item), s.item, s.curve_origin, s.curve_weight
    FROM json_each(?) j CROSS JOIN item_keys k ON k.kind = ? AND k.key = j.value
    CROSS JOIN item_state s ON s.item = k.item WHERE {_IS_A_WORD}"""


class Coverage(NamedTuple):
    up_to_level: Syllabus
    # The share of the level's own words that are saved.
    saved_at_level: float


class _Spelling(NamedTuple):
    key: str
    # The word's place in its list, and its reading.
    word: int
    reading: str


class _List(NamedTuple):
    size: int
    spellings: list[_Spelling]
    keys_json: str


class _Saved(NamedTuple):
    item: int
    curve_origin: int | None
    curve_weight: int


def coverage(txn: Txn, target: str) -> Coverage:
    words = saved = 0
    curves: dict[int, tuple[int, int, int]] = {}
    for level in EASIEST_FIRST[: EASIEST_FIRST.index(target) + 1]:
        size = _list_of(level).size
        found = _saved_words(txn, level)[:size]
        words += size
        saved += len(found)
        for seq, origin, weight in found:
            if origin is not None:
                curves[seq] = (origin, 1, weight)
    remembered = round(forgetting.remembered(curves.values(), txn.today))
    return Coverage({"words": words, "saved": saved, "remembered": remembered}, len(found) / size)


def _saved_words(txn: Txn, level: str) -> list[_Saved]:
    listed = _list_of(level)
    by_word: dict[int, _Saved] = {}
    for place, reading, *saved in txn.rows(_WITH_KEY, (listed.keys_json, keys.SPELLING)):
        spelling = listed.spellings[place]
        is_same = reading == spelling.reading or not readings_conflict(reading, spelling.reading)
        if is_same and spelling.word not in by_word:
            by_word[spelling.word] = _Saved(*saved)
    found = list(by_word.values())
    if len(found) < listed.size:
        # Importing a list gives its name to the items that have one of its words in some other spelling.
        counted = {each.item for each in found}
        for _, _, *saved in txn.rows(_WITH_KEY, (as_json([f"{level.lower()}-words"]), keys.SOURCE)):
            if saved[0] not in counted:
                found.append(_Saved(*saved))
    return found


@cache
def _list_of(level: str) -> _List:
    from japanese_learning_mcp.syllabus import words

    rows = words.of_level(level)
    spellings = []
    for place, row in enumerate(rows):
        spellings += [_Spelling(spelling_key(each), place, row.reading) for each in (row.expression, *row.spellings)]
    return _List(len(rows), spellings, as_json([spelling.key for spelling in spellings]))
