"""How many of the built-in lists' words a learner has saved, and how many of those they remember."""

from typing import NamedTuple

from japanese_learning_mcp.models.tutor_results import Syllabus
from japanese_learning_mcp.services.state import forgetting
from japanese_learning_mcp.store.txn import Txn, as_json
from japanese_learning_mcp.syllabus.rows import EASIEST_FIRST

from .listed_words import saved_words

# The rows that `curve_tally` would have for these items alone.
_CURVES = """
    SELECT s.curve_origin, count(*), sum(s.curve_weight) FROM json_each(?) j CROSS JOIN item_state s ON s.item = j.value
    WHERE s.curve_origin IS NOT NULL GROUP BY s.curve_origin"""


class Coverage(NamedTuple):
    up_to_level: Syllabus
    # The share of the level's own words that are saved.
    saved_at_level: float


def coverage(txn: Txn, target: str) -> Coverage:
    levels = saved_words(txn, EASIEST_FIRST[: EASIEST_FIRST.index(target) + 1])
    seqs: set[int] = set()
    for level in levels:
        seqs.update(level.seqs)
    curves = txn.rows(_CURVES, (as_json(sorted(seqs)),))
    up_to_level: Syllabus = {
        "words": sum(level.list_size for level in levels),
        "saved": sum(len(level.seqs) for level in levels),
        "remembered": round(forgetting.remembered(curves, txn.today)),
    }
    return Coverage(up_to_level, len(levels[-1].seqs) / levels[-1].list_size)
