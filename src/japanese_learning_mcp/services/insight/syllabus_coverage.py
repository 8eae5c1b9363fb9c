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
    SELECT j.key, s.item, (SELECT reading FROM items WHERE seq = s.item), s.curve_origin, s.curve_weight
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


def coverage(txn: Txn, target: str) -> Coverage:
    total: Syllabus = {"words": 0, "saved": 0, "remembered": 0}
    curves: dict[int, tuple[int, int, int]] = {}
    for level in EASIEST_FIRST[: EASIEST_FIRST.index(target) + 1]:
        size = _list_of(level).size
        saved = _saved_words(txn, level, curves)
        total["words"] += size
        total["saved"] += saved
    total["remembered"] = min(total["saved"], round(forgetting.remembered(curves.values(), txn.today)))
    return Coverage(total, saved / size)


def _saved_words(txn: Txn, level: str, curves: dict[int, tuple[int, int, int]]) -> int:
    """Count them, and add the curves of their items to `curves`."""
    listed = _list_of(level)
    found = []
    words: set[int] = set()
    for place, seq, reading, origin, weight in txn.rows(_WITH_KEY, (listed.keys_json, keys.SPELLING)):
        spelling = listed.spellings[place]
        is_same = reading == spelling.reading or not readings_conflict(reading, spelling.reading)
        if is_same and spelling.word not in words:
            words.add(spelling.word)
            found.append((seq, origin, weight))
    seqs = {seq for seq, _, _ in found}
    if len(words) < listed.size:
        # Importing a list gives its name to the items that have one of its words in some other spelling.
        for _, seq, _, origin, weight in txn.rows(_WITH_KEY, (as_json([f"{level.lower()}-words"]), keys.SOURCE)):
            if seq not in seqs:
                found.append((seq, origin, weight))
    for seq, origin, weight in found:
        if origin is not None:
            curves[seq] = (origin, 1, weight)
    return min(len(found), listed.size)


@cache
def _list_of(level: str) -> _List:
    from japanese_learning_mcp.syllabus import words

    rows = words.of_level(level)
    spellings = []
    for place, row in enumerate(rows):
        spellings += [_Spelling(spelling_key(each), place, row.reading) for each in (row.expression, *row.spellings)]
    return _List(len(rows), spellings, as_json([spelling.key for spelling in spellings]))
