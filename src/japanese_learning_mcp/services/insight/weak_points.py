"""Where the learner keeps going wrong."""

from japanese_learning_mcp.clock import DAY
from japanese_learning_mcp.models.terms import LEECH_LAPSES
from japanese_learning_mcp.models.tutor_results import Leech, MistakeExample, MistakePattern, PassiveItem, WeakPoints
from japanese_learning_mcp.services import views
from japanese_learning_mcp.services.lookup import confusions
from japanese_learning_mcp.store import items
from japanese_learning_mcp.store.findings import REAL_MISTAKE
from japanese_learning_mcp.store.tables import MISTAKES
from japanese_learning_mcp.store.txn import Txn

_PATTERN_SECONDS = 90 * DAY
_PATTERN_MISTAKES = 200


def weak_points(txn: Txn, limit: int = 5) -> WeakPoints:
    """Up to `limit` of each kind."""
    return {
        "confusions": confusions.open_confusions(txn, limit),
        "mistake_patterns": _mistake_patterns(txn, limit),
        "leeches": leeches(txn, limit),
        "passive_items": _passive_items(txn, limit),
    }


def _mistake_patterns(txn: Txn, limit: int) -> list[MistakePattern]:
    """Recent mistakes by type. The example is the latest that has the learner's own words."""
    sql = f"""
        SELECT problem_type, count(*) AS count, coalesce(max(CASE WHEN answered THEN seq END), max(seq)) AS example
        FROM (SELECT seq, problem_type, user_answer IS NOT NULL AS answered FROM mistakes INDEXED BY mistakes_by_time
              WHERE at BETWEEN ? AND ? AND {REAL_MISTAKE} ORDER BY at DESC LIMIT ?)
        GROUP BY problem_type ORDER BY count DESC, example DESC LIMIT ?"""
    groups = txn.rows(sql, (txn.now - _PATTERN_SECONDS, txn.now + DAY, _PATTERN_MISTAKES, limit))
    return [{"problem_type": kind, "count": count, "example": _example(txn, seq)} for kind, count, seq in groups]


def _example(txn: Txn, seq: int) -> MistakeExample:
    mistake = views.mistake(txn, txn.get(MISTAKES, seq))
    return {
        "expression": mistake["expression"],
        "user_answer": mistake["user_answer"],
        "expected_answer": mistake["expected_answer"],
        "explanation": None if mistake["user_answer"] else mistake["explanation"] or mistake["prompt"],
    }


def leeches(txn: Txn, limit: int) -> list[Leech]:
    """The items being learned that have lapsed again and again, the worst first."""
    sql = f"""SELECT item FROM item_state INDEXED BY state_leech
              WHERE status = 'learning' AND lapses >= {LEECH_LAPSES} ORDER BY lapses DESC LIMIT ?"""
    worst = items.load_many(txn, txn.column(sql, (limit,)))
    return [{**views.name(item), "lapses": item.state.lapses} for item in worst]


def _passive_items(txn: Txn, limit: int) -> list[PassiveItem]:
    sql = "SELECT item, passive_gap FROM item_state WHERE passive_gap IS NOT NULL ORDER BY passive_gap DESC LIMIT ?"
    gaps = dict(txn.rows(sql, (limit,)))
    found: list[PassiveItem] = []
    for item in items.load_many(txn, gaps):
        recognition = item.state.mastery["recognition"]
        production = recognition - gaps[item.seq]
        found.append({**views.name(item), "recognition": round(recognition, 2), "production": round(production, 2)})
    return found
